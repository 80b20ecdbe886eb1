package batch

import (
	"os"
	"path/filepath"
	"slices"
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
	// Parts are the further inputs of a texture that is assembled.
	Parts []Part
	// Recipe stands for every option that bears on the output's bytes.
	Recipe string
	// Force lets the output replace any file.
	Force bool

	Output string
	// OutputStamp is Output's when the plan was checked. It is zero if there was no such file.
	OutputStamp filestamp.Stamp
}

// A Part is an input, and its stamp when it was found.
type Part struct {
	Path  string
	Stamp filestamp.Stamp
}

// Inputs returns Input and then the other parts.
func (j Job) Inputs() []Part { return append([]Part{{j.Input, j.Stamp}}, j.Parts...) }

// Paths returns those of [Job.Inputs].
func (j Job) Paths() (paths []string) {
	for _, input := range j.Inputs() {
		paths = append(paths, input.Path)
	}
	return paths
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

// Changed reports whether an input was written to since it was stamped.
func (j Job) Changed() bool {
	return slices.ContainsFunc(j.Inputs(), func(input Part) bool {
		if !input.Stamp.IsFile() {
			return false
		}
		now, err := filestamp.Of(input.Path)
		return err == nil && (now.Size != input.Stamp.Size || now.Modified != input.Stamp.Modified)
	})
}

// Restamped returns the job with the stamps that its files have now.
func (j Job) Restamped() Job {
	j.Stamp, _ = filestamp.Of(j.Input)
	j.OutputStamp, _ = filestamp.Of(j.Output)
	j.Parts = slices.Clone(j.Parts)
	for i := range j.Parts {
		j.Parts[i].Stamp, _ = filestamp.Of(j.Parts[i].Path)
	}
	return j
}

// Weight is the job's share of a progress bar: its size, with something for being a file at all.
func (j Job) Weight() int64 {
	weight := 4096 + j.Stamp.Size
	for _, part := range j.Parts {
		weight += part.Stamp.Size
	}
	return weight
}

// Progress returns a function that takes the share of the job that is done, and advances by its weight.
func (j Job) Progress(advance func(int64)) func(done float64) {
	var shown int64
	weight := j.Weight()
	return func(done float64) {
		n := int64(done * float64(weight))
		advance(n - shown)
		shown = n
	}
}
