package batch

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/internal/filestamp"
)

// ErrInPlace is the fault of a job whose output is its input.
var ErrInPlace = errors.New("the output would replace its own input")

// A Clash is a pair of inputs that would give one output.
type Clash struct{ First, Second Job }

func (c *Clash) Error() string {
	text := fmt.Sprintf("%s and %s would both become %s", c.First.Input, c.Second.Input, c.First.Output)
	if c.First.Input == c.Second.Input {
		text = fmt.Sprintf("%s would become %s in two ways", c.First.Input, c.First.Output)
	}
	if a, b := c.First.Output, c.Second.Output; a != b && strings.EqualFold(a, b) {
		text += " where letter case is ignored"
	}
	return text
}

// Check returns the reasons, if any, for doing none of the jobs: a [*Clash], or an
// output that is an input.
//
// It drops a job that is there twice, and passes over a file that was only found
// and is itself an output.
func (p *Plan) Check() (faults []error) {
	makers := make(map[identity]string, len(p.Jobs))
	stampEach(p.Jobs, func(job *Job) {
		if job.Err == nil && job.Output != Stream && !job.OutputStamp.IsFile() {
			job.OutputStamp, _ = filestamp.Of(job.Output)
		}
	})
	for i := range p.Jobs {
		job := &p.Jobs[i]
		// Where two jobs would write a file, the one that does not read it says more.
		if id := identify(job.OutputStamp); job.OutputStamp.IsFile() && (makers[id] == "" || id != identify(job.Stamp)) {
			makers[id] = job.Input
		}
	}

	kept, taken := p.Jobs[:0], make(map[string]int, len(p.Jobs))
	for _, job := range p.Jobs {
		maker, isOutput := makers[identify(job.Stamp)]
		switch {
		case isOutput && job.Found && maker == job.Input:
			p.Skips = append(p.Skips, Skip{job.Input, OwnOutput})
			continue
		case isOutput && job.Found:
			p.Skips = append(p.Skips, Skip{job.Input, OthersOutput})
			continue
		case isOutput && maker == job.Input:
			faults = append(faults, fmt.Errorf("%s: %w", job.Input, ErrInPlace))
		case isOutput:
			faults = append(faults, fmt.Errorf("%s is an input, and the output of %s would replace it", job.Input, maker))
		}
		for _, part := range job.Parts {
			if maker, isOutput := makers[identify(part.Stamp)]; isOutput {
				faults = append(faults, fmt.Errorf("%s is an input, and the output of %s would replace it", part.Path, maker))
			}
		}
		if job.Err == nil && len(p.Jobs) > 1 {
			// Files move between systems, so letter case tells no outputs apart on any.
			key := strings.ToLower(p.Real(job.Output))
			if at, clashes := taken[key]; clashes {
				first := kept[at]
				twice := job.Stamp.IsFile() && identify(first.Stamp) == identify(job.Stamp) && first.Recipe == job.Recipe && slices.Equal(first.Parts, job.Parts)
				if !twice || filepath.Base(first.Output) != filepath.Base(job.Output) {
					faults = append(faults, &Clash{first, job})
				}
				continue
			}
			taken[key] = len(kept)
		}
		kept = append(kept, job)
	}
	p.Jobs = kept
	return faults
}

// An identity is one file, under any names. Some network shares give every file
// one number, so the size and the time count too.
type identity struct {
	device, inode  uint64
	size, modified int64
}

func identify(s filestamp.Stamp) identity { return identity{s.Device, s.Inode, s.Size, s.Modified} }
