package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/offload"
	"github.com/texkiln/texkiln/internal/produce"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/texture"
)

// A converter holds the flags of "texkiln convert".
type converter struct {
	con     *console
	options texkiln.Options
	device  offload.Choice
	output  output
	exclude []string

	update, inPlace, dryRun, keepExtension, quiet, json bool
}

func convertCommand(con *console) *cobra.Command {
	c := converter{con: con}
	cmd := &cobra.Command{
		Use:   "convert INPUT...",
		Short: "Convert pictures, folders or patterns to textures, or textures back to pictures",
		Long: `Convert pictures to textures with mip levels, or textures to other textures or back to pictures.

An input is a file, a folder (its tree is kept), a quoted pattern such as 'art/**/*.png', or - for
standard input. With no flags the size and the format are kept, and each output is a DDS beside its input.`,
		Example: `  texkiln convert rock.png -f bc7
  texkiln convert leaf.png -f bc3 --alpha-coverage 0.5 -o leaf.ktx2 --zstd 9
  texkiln convert art -o build/ -f auto --whole-blocks --update
  texkiln convert mod/textures --in-place --max-size 2048 --dry-run
  texkiln convert bricks-height.png --height-amplitude 8 --edge wrap -f bc5 -o bricks-normal.dds
  texkiln convert sky.hdr --tone-map filmic -o sky.png
  texkiln convert - -f bc1 <rock.png >rock.dds`,
		Args: takes(1, 0, "files, folders or patterns"),
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	f := cmd.Flags()
	c.output.flags(cmd, "output `PATH`: a file, a folder ending in /, or - (default beside the input)")
	c.output.typeFlag(cmd, "dds, or the target's")
	f.BoolVarP(&c.update, "update", "u", false, "convert only where the source, the flags or the version changed; never replace anyone else's work")
	f.BoolVar(&c.inPlace, "in-place", false, "replace the inputs that need it, keeping their names, format, tag and whether they have mips")
	f.BoolVarP(&c.dryRun, "dry-run", "n", false, "say what would be done, and write nothing")
	f.StringArrayVar(&c.exclude, "exclude", nil, "pass over files and folders that match a `PATTERN`; may be repeated")
	f.BoolVar(&c.keepExtension, "keep-extension", false, "name outputs as rock.png.dds, so that rock.png and rock.jpg do not clash")
	optionFlags(cmd, &c.options)
	deviceFlags(cmd, &c.device)
	writeFlags(cmd, &c.output.options)
	cmd.PreRunE = func(*cobra.Command, []string) error { return reconcile(&c.output.options, &c.options) }
	f.BoolVarP(&c.quiet, "quiet", "q", false, "print only warnings and errors")
	f.BoolVar(&c.json, "json", false, "print a JSON object for each file")
	return cmd
}

func (c *converter) run(ctx context.Context, args []string) error {
	if err := c.options.Validate(); err != nil {
		return err
	}
	closeDevice, err := useDevice(&c.options, c.device)
	if err != nil {
		return err
	}
	defer closeDevice()
	if c.inPlace {
		return c.runInPlace(ctx, args)
	}
	maker := &produce.Run{Update: c.update, Force: c.output.force}
	plan, err := c.plan(ctx, args, maker)
	if err != nil {
		return err
	}
	maker.Program = programName()
	jobs, recipe := plan.Jobs, c.settings().Fingerprint()
	for i := range jobs {
		jobs[i].Recipe = recipe
	}

	log := c.newLog(plan)
	c.each(ctx, jobs, log, func(ctx context.Context, job batch.Job, progress func(float64), done func(outcome)) {
		c.convert(ctx, maker, job, progress, done)
	})
	faults := maker.Finish(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for _, fault := range faults {
		c.con.notef("texkiln: warning: cannot keep the record that --update needs: %v", fault)
	}
	return log.summarise()
}

func (c *converter) newLog(plan *batch.Plan) *convertLog {
	many := len(plan.Jobs) != 1 || plan.Jobs[0].Found || len(plan.Skips) > 0
	log := &convertLog{con: c.con, quiet: c.quiet, json: c.json, dryRun: c.dryRun, many: many}
	log.passOver(plan.Skips)
	return log
}

// each does the jobs on all cores, under a progress bar.
func (c *converter) each(ctx context.Context, jobs []batch.Job, log *convertLog, do func(context.Context, batch.Job, func(float64), func(outcome))) {
	var total int64
	for _, job := range jobs {
		total += job.Weight()
	}
	defer log.showProgress(total)()
	work.Jobs(ctx, c.options.Threads, len(jobs), func(ctx context.Context, i int) {
		progress := jobs[i].Progress(log.Advance)
		do(ctx, jobs[i], progress, func(result outcome) {
			if result.err == nil || ctx.Err() == nil {
				log.add(jobs[i], result)
			}
		})
		progress(1)
	})
}

func (c *converter) settings() *bake.Settings {
	return &bake.Settings{Options: c.options, File: c.output.options}
}

// An outcome is what became of one file.
type outcome struct {
	bake.Outcome
	err     error
	current bool
	// why is the reason for the work, or for none. before describes a file that is changed in place.
	why    string
	before texture.Desc
}

// convert brings one output up to date. It may call done after it has returned, but before the run finishes.
func (c *converter) convert(ctx context.Context, maker *produce.Run, job batch.Job, progress func(float64), done func(outcome)) {
	if job.Err != nil {
		done(outcome{err: inInput(job.Input, adviseOnForeign(job))})
		return
	}
	out := c.output
	out.path = job.Output
	conversion := bake.Conversion{Settings: *c.settings(), Open: c.con.files().Open, Inputs: []string{job.Input}, Output: job.Output}
	conversion.Options.Progress = progress
	defer conversion.Close()
	begin := func() (func(io.Writer) error, error) {
		defer c.con.guarding.Wait()
		return conversion.Begin(ctx)
	}
	if c.dryRun {
		status, why, err := produce.Converted, "", error(nil)
		if job.Output != batch.Stream {
			status, why, err = maker.Preview(ctx, job, begin)
		}
		if status == produce.Converted && !conversion.Stored.Format.Valid() {
			err = conversion.Predict(ctx)
		}
		done(outcome{Outcome: conversion.Outcome, err: out.explain(err), current: status == produce.Current, why: why})
		return
	}
	if job.Output == batch.Stream {
		fill, err := begin()
		if err == nil {
			err = out.write(ctx, c.con, fill)
		}
		done(outcome{Outcome: conversion.Outcome, err: err})
		return
	}
	maker.Do(ctx, job, begin, func(status produce.Status, err error) {
		done(outcome{Outcome: conversion.Outcome, err: out.explain(err), current: status == produce.Current})
	})
}

func adviseOnForeign(job batch.Job) error {
	if _, foreign := errors.AsType[*batch.ForeignError](job.Err); foreign {
		return fmt.Errorf("%w; --exclude '*%s' passes over them", job.Err, filepath.Ext(job.Input))
	}
	return job.Err
}
