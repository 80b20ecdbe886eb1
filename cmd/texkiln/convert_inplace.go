package main

import (
	"context"
	"slices"

	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/inplace"
)

// runInPlace is run for --in-place.
func (c *converter) runInPlace(ctx context.Context, args []string) error {
	switch {
	case c.output.path != "" || c.output.extension != "" || c.keepExtension:
		return usagef("--in-place keeps each file's name and type, so it cannot go with -o, --type or --keep-extension")
	case slices.Contains(args, batch.Stream):
		return usagef("standard input cannot be changed in place")
	}
	finder := pictureFinder()
	finder.Exclude = c.exclude
	plan := finder.Search(ctx, args)
	changer := &inplace.Run{Settings: *c.settings(), Force: c.output.force, DryRun: c.dryRun}
	changer.Begin(ctx, plan)
	c.con.guarding.Wait()

	log := c.newLog(plan)
	log.inPlace = true
	c.each(ctx, plan.Jobs, log, func(ctx context.Context, job batch.Job, progress func(float64), done func(outcome)) {
		if job.Err != nil {
			done(outcome{err: inInput(job.Input, job.Err)})
			return
		}
		result, err := changer.Do(ctx, job, progress)
		o := outcome{Outcome: result.Outcome, err: output{path: job.Input}.explain(err), current: !result.Changed, before: result.Before}
		if result.Resumed {
			o.why = "an unfinished run with these flags has changed it"
		}
		done(o)
	})
	if changer.Finish(ctx.Err() == nil && log.failed == 0); ctx.Err() != nil {
		return ctx.Err()
	}
	return log.summarise()
}
