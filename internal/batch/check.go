package batch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// ErrInPlace is the fault of a job whose output is its input.
var ErrInPlace = errors.New("the output would replace its own input")

// A Clash is a pair of inputs that would give one output.
type Clash struct{ First, Second Job }

func (c *Clash) Error() string {
	text := fmt.Sprintf("%s and %s would both become %s", c.First.Input, c.Second.Input, c.First.Output)
	if a, b := c.First.Output, c.Second.Output; a != b && strings.EqualFold(a, b) {
		text += " where letter case is ignored"
	}
	return text
}

// Check returns the jobs worth doing, and the reasons, if any, for doing none:
// a [*Clash], or an output that is an input.
//
// It drops a job that is there twice, and a file that was only found and is
// itself an output, since an earlier run made it.
func Check(jobs []Job) (kept []Job, faults []error) {
	existing := make([]fs.FileInfo, len(jobs))
	outputs := fileSet{}
	for i, job := range jobs {
		if job.Err == nil && job.Output != Stream {
			existing[i], _ = os.Stat(job.Output)
			outputs.add(existing[i], job.Input)
		}
	}

	taken, folders := map[string]Job{}, map[string]string{}
	for _, job := range jobs {
		maker, isOutput := outputs.find(job.Info)
		switch {
		case isOutput && job.Found:
			continue
		case isOutput && maker == job.Input:
			faults = append(faults, fmt.Errorf("%s: %w", job.Input, ErrInPlace))
		case isOutput:
			faults = append(faults, fmt.Errorf("%s is an input, and the output of %s would replace it", job.Input, maker))
		}
		if job.Err == nil && len(jobs) > 1 {
			dir, name := filepath.Split(job.Output)
			if folders[dir] == "" {
				folders[dir] = realPath(dir + ".")
			}
			// Files move between systems, so letter case tells no outputs apart on any.
			key := strings.ToLower(filepath.Join(folders[dir], name))
			if first, clashes := taken[key]; clashes {
				if !os.SameFile(first.Info, job.Info) || filepath.Base(first.Output) != name {
					faults = append(faults, &Clash{first, job})
				}
				continue
			}
			taken[key] = job
		}
		kept = append(kept, job)
	}
	return kept, faults
}

// InPlace reports whether the output and the input are one file, under any names.
func (j Job) InPlace() bool {
	out, err := os.Stat(j.Output)
	if err != nil || !out.Mode().IsRegular() || j.Output == Stream || j.Input == Stream {
		return false
	}
	in, err := os.Stat(j.Input)
	return err == nil && os.SameFile(in, out)
}

// Current reports whether the output exists and is no older than the input.
func (j Job) Current() bool {
	out, err := os.Stat(j.Output)
	return err == nil && j.Info != nil && out.Mode().IsRegular() && out.Size() > 0 && !out.ModTime().Before(j.Info.ModTime())
}

// Changed reports whether the input was written to since it was found.
func (j Job) Changed() bool {
	if j.Info == nil || !j.Info.Mode().IsRegular() {
		return false
	}
	now, err := os.Stat(j.Input)
	return err == nil && stampOf(now) != stampOf(j.Info)
}

// A fileSet maps regular files, whatever their names, to texts. Identities can
// only be compared in pairs, so a stamp narrows the search.
type fileSet map[stamp][]member

type member struct {
	info fs.FileInfo
	text string
}

type stamp struct{ size, time int64 }

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

func (s fileSet) add(info fs.FileInfo, text string) {
	if info != nil && info.Mode().IsRegular() {
		s[stampOf(info)] = append(s[stampOf(info)], member{info, text})
	}
}

func (s fileSet) find(info fs.FileInfo) (string, bool) {
	if info != nil {
		for _, m := range s[stampOf(info)] {
			if os.SameFile(m.info, info) {
				return m.text, true
			}
		}
	}
	return "", false
}
