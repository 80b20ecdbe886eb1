package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/builder"
	"github.com/texkiln/texkiln/internal/offload"
	"github.com/texkiln/texkiln/internal/option"
	"github.com/texkiln/texkiln/internal/project"
	"github.com/texkiln/texkiln/internal/report"
)

// A projectBuilder holds the flags of "texkiln build".
type projectBuilder struct {
	con *console
	builder.Builder
	explain                          []string
	report                           string
	check, watch, ninja, quiet, json bool
}

func buildCommand(con *console) *cobra.Command {
	b := projectBuilder{con: con}
	cmd := &cobra.Command{
		Use:   "build [FILE]",
		Short: "Build a whole project's textures, as " + project.Name + " says",
		Long: `Convert what has changed in a project, and remove the outputs that it no longer makes.

FILE is ` + project.Name + ` unless another, or a folder, is named. "texkiln init" writes a first one:

  input = "art"
  output = "build"
  target = "desktop"   # any long flag of convert may be a key

  [[rule]]             # every rule that matches applies, in order
  match = "ui/**"
  format = "rgba8"     # or skip = true, copy = true, or assemble = "cube"
  mip-levels = 1`,
		Example: `  texkiln build
  texkiln build --dry-run --explain art/ui/button.png
  texkiln build --watch
  texkiln build --cache ~/.cache/texkiln --report build/report.html
  texkiln build --emit ninja >build.ninja`,
		RunE: func(cmd *cobra.Command, args []string) error { return b.run(cmd.Context(), args) },
	}
	f := cmd.Flags()
	f.BoolVarP(&b.DryRun, "dry-run", "n", false, "say what would be done and why, and write nothing")
	f.StringArrayVar(&b.explain, "explain", nil, "a dry run for one source `FILE`, with the rules that apply to it; may be repeated")
	f.BoolVar(&b.check, "check", false, "a dry run that fails if anything is out of date")
	f.BoolVarP(&b.watch, "watch", "w", false, "go on converting files as they are saved")
	f.StringArrayVar(&b.Only, "only", nil, "build only the target with a `NAME`; may be repeated")
	f.StringVar(&b.Cache, "cache", "", "keep results in a `FOLDER` that checkouts and machines may share")
	f.StringVar(&b.report, "report", "", "write a page of thumbnails, formats and PSNR to an HTML `FILE`")
	funcFlag(cmd, "emit", "print the work for another `PROGRAM` to do: ninja", func(text string) error {
		_, err := option.Names{"ninja"}.Index(text)
		b.ninja = true
		return err
	}, "ninja")
	f.BoolVar(&b.Force, "force", false, "also replace outputs that were edited, or that the project did not make")
	parsedFlag(cmd, &b.Threads, "threads", "use at most `N` cores (default all); the result is the same", option.Between(0, 4096))
	deviceFlags(cmd, &b.Processor)
	f.BoolVarP(&b.quiet, "quiet", "q", false, "print only warnings and errors")
	f.BoolVar(&b.json, "json", false, "print a JSON object for each file")
	return cmd
}

// takeArguments finds the project file. In a dry run, an argument may also be a picture to explain.
func (b *projectBuilder) takeArguments(args []string) error {
	for _, arg := range args {
		switch {
		case project.IsArt(arg) && b.DryRun:
			b.explain = append(b.explain, arg)
		case project.IsArt(arg):
			return usagef("%s is a picture, and build takes a project file; with --dry-run it says which rules apply to it", arg)
		case b.Path != "":
			return usagef("build takes one project file, but got %s and %s", b.Path, arg)
		case isFolder(arg):
			b.Path = filepath.Join(arg, project.Name)
		default:
			b.Path = arg
		}
	}
	b.Path, b.DryRun = cmp.Or(b.Path, project.Name), b.DryRun || b.check || b.explain != nil
	switch {
	case b.DryRun && (b.watch || b.report != ""):
		return usagef("--dry-run, --explain and --check write nothing, so they cannot go with --watch or --report")
	case b.ninja && (b.DryRun || b.watch || b.json || b.report != ""):
		return usagef("--emit builds nothing, so it cannot go with --dry-run, --check, --watch, --report or --json")
	case b.report != "" && !report.Replaceable(b.report):
		return output{path: b.report, force: b.Force}.vacant()
	}
	return nil
}

func (b *projectBuilder) run(ctx context.Context, args []string) error {
	if err := b.takeArguments(args); err != nil {
		return err
	}
	b.Program, b.GPUs = programName(), new(offload.Pool)
	defer b.GPUs.Close()
	if b.watch {
		return b.explainFaults(b.keepBuilding(ctx))
	}
	build, err := b.Plan(ctx)
	if err == nil && build.UsesGPU() {
		needVulkan()
	}
	switch {
	case err != nil:
		return b.explainFaults(err)
	case b.ninja:
		return b.emit(build)
	case b.explain != nil:
		if err := b.explainSources(ctx, build); err != nil {
			return err
		}
	}
	log := b.newLog(build)
	log.begin()
	if err := b.build(ctx, build, log); err != nil {
		return err
	}
	return cmp.Or(b.writeReport(ctx, build, log), log.summarise())
}

func (b *projectBuilder) build(ctx context.Context, build *builder.Build, log *buildLog) error {
	b.con.guarding.Wait()
	endProgress := log.showProgress(build.Weight())
	warnings := build.Run(ctx, log)
	if endProgress(); ctx.Err() == nil {
		log.warnOf(warnings)
	}
	return ctx.Err()
}

func (b *projectBuilder) writeReport(ctx context.Context, build *builder.Build, log *buildLog) error {
	if b.report == "" || build.DryRun {
		return nil
	}
	endProgress := log.showProgress(build.Weight())
	rows := build.Measure(ctx, log.failures, log.Advance)
	endProgress()
	return output{path: b.report}.explain(report.Write(ctx, b.report, b.Path, rows, b.Force))
}

func (b *projectBuilder) emit(build *builder.Build) error {
	b.newLog(build).warnOf(build.Idle)
	program, err := os.Executable()
	if err != nil {
		return fmt.Errorf("cannot tell Ninja where texkiln is: %w", err)
	}
	text, err := build.Ninja(program)
	if err == nil {
		_, err = b.con.out.Write(text)
	}
	return err
}

func (b *projectBuilder) keepBuilding(ctx context.Context) error {
	first, hastened, failing := true, false, false
	return b.Watch(ctx, func(pass builder.Pass) {
		if pass.Err != nil {
			if failing = true; ctx.Err() == nil {
				b.con.fail(b.explainFaults(pass.Err))
			}
			return
		}
		if first && pass.UsesGPU() {
			needVulkan()
		}
		log := b.newLog(pass.Build)
		if log.hasty, log.onlyNews = pass.Hasty, !first; !pass.Hasty {
			log.begin()
		}
		if b.build(ctx, pass.Build, log) != nil {
			return
		}
		if hastened = hastened || log.changes() > 0; pass.Hasty {
			return
		}
		if first || hastened || failing || log.failed > 0 {
			if err := b.writeReport(ctx, pass.Build, log); err != nil && ctx.Err() == nil {
				b.con.fail(err)
			}
		}
		if first || failing || log.changes()+log.failed > 0 {
			_ = log.summarise() // it has said what failed
		}
		if first && !log.quiet {
			b.con.notef("watching %s; Ctrl-C ends it", pass.Project.Input)
		}
		first, hastened, failing = false, false, log.failed > 0
	})
}

// explainFaults prints all but the last of the reasons for building nothing, and returns that.
func (b *projectBuilder) explainFaults(err error) error {
	faults, ok := errors.AsType[project.Faults](err)
	if !ok {
		if errors.Is(err, fs.ErrNotExist) && b.Path == project.Name {
			return fmt.Errorf("%w; 'texkiln init' writes a first one", err)
		}
		return err
	}
	for i, err := range faults {
		if fault, ok := errors.AsType[*project.Fault](err); ok && fault.Typed != "" {
			faults[i] = fmt.Errorf("%w%s", err, suggest(fault.Typed, fault.Known))
		} else if clash, ok := errors.AsType[*batch.Clash](err); ok && clash.First.Input != clash.Second.Input {
			faults[i] = fmt.Errorf("%w; rename or skip one, or set keep-extension = true", err)
		}
		if i < len(faults)-1 {
			b.con.fail(faults[i])
		}
	}
	return fmt.Errorf("%w (nothing was built)", faults[len(faults)-1])
}

// explainSources narrows a build to some sources, and says what the project makes of each.
func (b *projectBuilder) explainSources(ctx context.Context, build *builder.Build) error {
	explanations, err := build.Narrow(ctx, b.explain)
	if b.json {
		return err // the records have the rules' lines
	}
	for _, e := range explanations {
		b.con.resultf("%s matches %s", e.Source, count(len(e.Rules), "rule"))
		for _, rule := range e.Rules {
			b.con.resultf("  %s:%d: %v", b.Path, rule.Line, rule)
		}
		for _, o := range e.Outputs {
			switch {
			case o.Err != nil:
				b.con.resultf("  %s cannot be made: %v", o.Job.Output, o.Err)
			case !o.Treatment.Copy:
				b.con.resultf("  %s", describe(abridge(o.Job.Paths()), o.Job.Output, outcome{Outcome: o.Outcome}))
				b.con.resultf("    with %s", cmp.Or(strings.Join(o.Treatment.Flags, " "), "no flags"))
			}
		}
	}
	return err
}
