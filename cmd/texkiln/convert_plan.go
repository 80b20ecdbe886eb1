package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/gltf"
	"github.com/texkiln/texkiln/internal/produce"
)

// plan finds the inputs and names their outputs, and refuses the lot if they would harm one another.
func (c *converter) plan(ctx context.Context, args []string, maker *produce.Run) (*batch.Plan, error) {
	out := &c.output
	if out.path == "" && len(args) == 1 && args[0] == batch.Stream {
		out.path = batch.Stream
	}
	finder := pictureFinder()
	if bake.TakesModels(c.options) {
		finder.Known = func(extension string) bool { return bake.IsPicture(extension) || gltf.IsModel(extension) }
	}
	if finder.Exclude = c.exclude; out.path != batch.Stream && out.path != "" {
		finder.Avoid = []string{out.path}
	}
	plan := finder.Search(ctx, args)
	several := len(plan.Jobs) != 1 || plan.Jobs[0].Found || errors.Is(plan.Jobs[0].Err, batch.ErrNoMatch)
	maker.Begin(ctx, plan)

	name := c.nameOneOutput
	if out.path == "" || isFolder(out.path) || several && out.path != batch.Stream && !bake.IsPicture(filepath.Ext(out.path)) {
		name = c.nameOutputs
	}
	if err := name(plan); err != nil {
		return nil, err
	}
	for i, job := range plan.Jobs {
		plan.Jobs[i] = bake.WithModelFiles(job)
	}
	c.options.For = out.extension
	if several {
		out.advice = "--update replaces it if texkiln made it and it is out of date, and --force in any case"
	}
	return plan, c.refuse(plan.Check())
}

// nameOneOutput is for an -o that names a file.
func (c *converter) nameOneOutput(plan *batch.Plan) error {
	out := &c.output
	if len(plan.Jobs) > 1 {
		return usagef("there are %s but -o %s is one file; end it in / for a folder", count(len(plan.Jobs), "input"), out.path)
	}
	for i := range plan.Jobs {
		plan.Jobs[i].Output, plan.Jobs[i].Found = out.path, false
	}
	if len(plan.Jobs) == 1 && gltf.IsModel(plan.Jobs[0].Input) {
		if out.path != batch.Stream && !gltf.IsModel(out.path) && !isSpecial(out.path) {
			return usagef("%s: a model's output must end in .glb or .gltf, and a folder's name in /", out.path)
		}
		return c.con.reserve(out.path)
	}
	return cmp.Or(out.settleType(bake.Extension(c.options)), c.con.reserve(out.path))
}

// nameOutputs names each output after its input.
func (c *converter) nameOutputs(plan *batch.Plan) error {
	c.output.extension = strings.ToLower(cmp.Or(c.output.extension, bake.Extension(c.options)))
	if bake.IsTexture(c.output.extension) && !c.keepExtension {
		passOverTwins(plan)
	}
	for i := range plan.Jobs {
		job := &plan.Jobs[i]
		if job.Input == batch.Stream {
			return usagef("standard input has no name to give an output; convert it alone, with -o FILE or -o -")
		}
		job.NameOutput(c.nameFor(*job))
	}
	return nil
}

// passOverTwins drops each texture that was found beside a picture of its name.
// Both would give one output, and the picture is most likely the original.
func passOverTwins(plan *batch.Plan) {
	stem := func(job batch.Job) string { return strings.TrimSuffix(job.Input, filepath.Ext(job.Input)) }
	pictures := map[string]bool{}
	for _, job := range plan.Jobs {
		if job.Err == nil && !bake.IsTexture(filepath.Ext(job.Input)) && !gltf.IsModel(job.Input) {
			pictures[stem(job)] = true
		}
	}
	plan.PassOver(batch.Twin, func(job batch.Job) bool { return bake.IsTexture(filepath.Ext(job.Input)) && pictures[stem(job)] })
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return path != batch.Stream && (err == nil && info.IsDir() || strings.HasSuffix(filepath.ToSlash(path), "/"))
}

func (c *converter) nameFor(job batch.Job) string {
	name := job.Input
	if c.output.path != "" {
		name = batch.Below(c.output.path, job.Relative)
	}
	if !c.keepExtension {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	if gltf.IsModel(job.Input) {
		return name + gltf.Binary
	}
	return name + c.output.extension
}

func (c *converter) refuse(faults []error) error {
	if len(faults) == 0 {
		return nil
	}
	advice := "name another output with -o"
	for _, fault := range faults {
		if _, clash := errors.AsType[*batch.Clash](fault); clash {
			advice = "rename an input, or use --exclude or --keep-extension"
		}
	}
	last := len(faults) - 1
	for _, fault := range faults[:last] {
		c.con.fail(fault)
	}
	return fmt.Errorf("%w; nothing was converted: %s", faults[last], advice)
}
