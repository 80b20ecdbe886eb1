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
	"github.com/texkiln/texkiln/internal/produce"
	"github.com/texkiln/texkiln/internal/work"
)

// A converter holds the flags of "texkiln convert".
type converter struct {
	con     *console
	options texkiln.Options
	output  output
	exclude []string

	update, keepExtension, quiet, json bool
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
  texkiln convert bricks-height.png --height-amplitude 8 --edge wrap -f bc5 -o bricks-normal.dds
  texkiln convert sky.hdr --tone-map filmic -o sky.png
  texkiln convert - -f bc1 <rock.png >rock.dds`,
		Args: takes(1, 0, "files, folders or patterns"),
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	f := cmd.Flags()
	c.output.flags(cmd, "output `PATH`: a file, a folder ending in /, or - (default beside the input)")
	c.output.typeFlag(cmd, "dds")
	f.BoolVarP(&c.update, "update", "u", false, "convert only where the source, the flags or the version changed; never replace anyone else's work")
	f.StringArrayVar(&c.exclude, "exclude", nil, "pass over files and folders that match a `PATTERN`; may be repeated")
	f.BoolVar(&c.keepExtension, "keep-extension", false, "name outputs as rock.png.dds, so that rock.png and rock.jpg do not clash")
	optionFlags(cmd, &c.options)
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
	maker := &produce.Run{Update: c.update, Force: c.output.force}
	plan, err := c.plan(ctx, args, maker)
	if err != nil {
		return err
	}
	maker.Recipe, maker.Program = c.settings().Fingerprint(), programName()
	jobs := plan.Jobs

	// A file's share of the bar is its size, with something for being a file at all.
	weight := func(job batch.Job) int64 { return 4096 + job.Stamp.Size }
	var total int64
	for _, job := range jobs {
		total += weight(job)
	}
	advance, endProgress := func(int64) {}, func() {}
	if !c.quiet {
		advance, endProgress = c.con.progress(total)
	}
	log := convertLog{converter: c, many: len(jobs) != 1 || jobs[0].Found || len(plan.Skips) > 0}
	log.passOver(plan.Skips)
	work.Jobs(ctx, c.options.Threads, len(jobs), func(ctx context.Context, i int) {
		var shown int64
		progress := func(done float64) {
			n := int64(done * float64(weight(jobs[i])))
			advance(n - shown)
			shown = n
		}
		c.convert(ctx, maker, jobs[i], progress, func(result outcome) {
			if result.err == nil || ctx.Err() == nil {
				log.add(jobs[i], result)
			}
		})
		progress(1)
	})
	faults := maker.Finish(ctx)
	endProgress()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	for _, fault := range faults {
		c.con.notef("texkiln: warning: cannot keep the record that --update needs: %v", fault)
	}
	return log.summarise()
}

func (c *converter) settings() *bake.Settings {
	return &bake.Settings{Options: c.options, File: c.output.options}
}

// An outcome is what became of one file.
type outcome struct {
	bake.Outcome
	err     error
	current bool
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
	if job.Output == batch.Stream {
		fill, err := begin()
		if err == nil {
			err = out.write(ctx, c.con, fill)
		}
		done(outcome{Outcome: conversion.Outcome, err: err})
		return
	}
	maker.Do(ctx, job, begin, func(status produce.Status, err error) {
		done(outcome{conversion.Outcome, out.explain(err), status == produce.Current})
	})
}

func adviseOnForeign(job batch.Job) error {
	if _, foreign := errors.AsType[*batch.ForeignError](job.Err); foreign {
		return fmt.Errorf("%w; --exclude '*%s' passes over them", job.Err, filepath.Ext(job.Input))
	}
	return job.Err
}
