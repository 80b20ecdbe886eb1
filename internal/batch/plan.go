package batch

import (
	"path/filepath"
	"slices"
)

// A Plan is what a command's arguments come to.
type Plan struct {
	Jobs  []Job
	Skips []Skip
	Folders

	// searched holds the patterns that were looked for below each real folder.
	searched map[string][]Pattern
}

// A Skip is a picture that is passed over.
type Skip struct {
	Input string
	Why   Reason
}

// A Reason says why a picture is passed over.
type Reason uint8

// The reasons.
const (
	Excluded       Reason = iota
	ExcludedFolder        // which stands for the pictures in it, since it is not entered
	Hidden
	Made         // an earlier run made it from one of this run's inputs
	OthersOutput // this run would write it for another input
	OwnOutput    // this run would write it for itself
	Twin         // it is a texture beside a picture of its name
	Ruled        // a rule of a project skips it
	LeftAlone    // a target's game needs it as it is
	Unfit        // its kind of file cannot be written, or cannot hold the format
)

// PassOver takes out the jobs that a function picks among those that were only found.
func (p *Plan) PassOver(why Reason, pick func(Job) bool) {
	p.Jobs = slices.DeleteFunc(p.Jobs, func(job Job) bool {
		picked := job.Found && job.Err == nil && pick(job)
		if picked {
			p.Skips = append(p.Skips, Skip{job.Input, why})
		}
		return picked
	})
}

// Searched reports whether a folder or a pattern among the arguments takes in a
// real path, be that file excluded or gone.
func (p *Plan) Searched(path string) bool {
	var below []string
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		below = slices.Insert(below, 0, filepath.Base(path))
		for _, wanted := range p.searched[dir] {
			for depth := range below {
				if wanted.Matches(filepath.Join(below[:depth+1]...)) {
					return true
				}
			}
		}
	}
	return false
}
