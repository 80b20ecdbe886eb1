package batch

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/texkiln/texkiln/internal/filestamp"
)

// Stream is the name of standard input and of standard output.
const Stream = "-"

// A Job is one input and what becomes of it.
type Job struct {
	Input string
	// Relative is Input's path below the folder or pattern that gave it, or else its last element.
	Relative string
	// Found says that a folder or a pattern gave the input, not its own name.
	Found bool
	// Stamp is Input's when it was found. It is zero for a stream, and if Err is set.
	Stamp filestamp.Stamp
	// Err says why the input cannot be read.
	Err error

	Output string
	// OutputStamp is Output's when the plan was checked. It is zero if there was no such file.
	OutputStamp filestamp.Stamp
}

// NameOutput sets an output whose extension the user did not spell. A file that
// has that name with the extension in capitals is the output, on every system.
func (j *Job) NameOutput(path string) {
	extension := filepath.Ext(path)
	spellings := []string{extension}
	if upper := strings.ToUpper(extension); len(upper) > 2 {
		spellings = append(spellings, upper, upper[:2]+extension[2:])
	}
	if own := filepath.Ext(j.Input); strings.EqualFold(own, extension) {
		spellings = append(spellings, own)
	}
	for _, spelling := range spellings {
		j.Output = strings.TrimSuffix(path, extension) + spelling
		if j.OutputStamp, _ = filestamp.Of(j.Output); j.OutputStamp.IsFile() {
			return
		}
	}
	j.Output = path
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

// Changed reports whether the input was written to since it was stamped.
func (j Job) Changed() bool {
	if !j.Stamp.IsFile() {
		return false
	}
	now, err := filestamp.Of(j.Input)
	return err == nil && (now.Size != j.Stamp.Size || now.Modified != j.Stamp.Modified)
}
