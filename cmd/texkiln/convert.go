package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/texture"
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
	f.BoolVarP(&c.update, "update", "u", false, "convert only where the output is missing or older than its input, and replace it")
	f.StringArrayVar(&c.exclude, "exclude", nil, "pass over files and folders that match a `PATTERN`; may be repeated")
	f.BoolVar(&c.keepExtension, "keep-extension", false, "name outputs as rock.png.dds, so that rock.png and rock.jpg do not clash")
	optionFlags(cmd, &c.options)
	writeFlags(cmd, &c.output.options)
	f.BoolVarP(&c.quiet, "quiet", "q", false, "print only warnings and errors")
	f.BoolVar(&c.json, "json", false, "print a JSON object for each file")
	return cmd
}

func (c *converter) run(ctx context.Context, args []string) error {
	if err := c.options.Validate(); err != nil {
		return err
	}
	jobs, err := c.plan(ctx, args)
	if err != nil {
		return err
	}
	if c.options.Threads > 0 && len(jobs) > 1 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(min(c.options.Threads, runtime.GOMAXPROCS(0))))
	}

	// A file's share of the bar is its size, with something for being a file at all.
	weight := func(job batch.Job) int64 { return 4096 + sizeOf(job) }
	var total int64
	for _, job := range jobs {
		total += weight(job)
	}
	advance, endProgress := func(int64) {}, func() {}
	if !c.quiet {
		advance, endProgress = c.con.progress(total)
	}
	log := convertLog{converter: c, many: len(jobs) != 1 || jobs[0].Found}
	batch.Run(ctx, len(jobs), c.options.Threads, func(i int, share *batch.Share) {
		var shown int64
		progress := func(done float64) {
			n := int64(done * float64(weight(jobs[i])))
			advance(n - shown)
			shown = n
		}
		if result := c.convert(ctx, jobs[i], share, progress); result.err == nil || ctx.Err() == nil {
			log.add(jobs[i], result)
		}
		progress(1)
	})
	endProgress()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return log.summarise()
}

// plan finds the inputs and names their outputs, and refuses the lot if they would harm one another.
func (c *converter) plan(ctx context.Context, args []string) ([]batch.Job, error) {
	out := &c.output
	if out.path == "" && len(args) == 1 && args[0] == batch.Stream {
		out.path = batch.Stream
	}
	finder := batch.Finder{Known: isPicture, Exclude: c.exclude}
	if out.path != batch.Stream {
		finder.Avoid = out.path
	}
	jobs := finder.Find(ctx, args)
	several := len(jobs) != 1 || jobs[0].Found || errors.Is(jobs[0].Err, batch.ErrNoMatch)

	if out.path == "" || isFolder(out.path) || several && out.path != batch.Stream && !isPicture(filepath.Ext(out.path)) {
		out.extension = strings.ToLower(cmp.Or(out.extension, ".dds"))
		if kind, _ := codec.TypeOf(out.extension); kind.HoldsTextures() && !c.keepExtension {
			jobs = c.withoutEarlierOutputs(jobs)
		}
		for i := range jobs {
			if jobs[i].Input == batch.Stream {
				return nil, usagef("standard input has no name to give an output; convert it alone, with -o FILE or -o -")
			}
			jobs[i].Output = c.nameFor(jobs[i])
		}
	} else {
		if len(jobs) != 1 {
			return nil, usagef("there are %s but -o %s is one file; end it in / for a folder", count(len(jobs), "input"), out.path)
		}
		if err := cmp.Or(out.settleType(".dds"), c.con.reserve(out.path)); err != nil {
			return nil, err
		}
		jobs[0].Output, jobs[0].Found = out.path, false
	}
	c.options.For = out.extension
	if several {
		out.advice = "--update replaces it if it is out of date, and --force in any case"
	}
	out.force = out.force || c.update

	jobs, faults := batch.Check(jobs)
	return jobs, c.refuse(faults)
}

// withoutEarlierOutputs drops each texture that was found beside a picture of its
// name, where a run with no -o would have put it.
func (c *converter) withoutEarlierOutputs(jobs []batch.Job) []batch.Job {
	split := func(job batch.Job) (stem, extension string, isTexture bool) {
		extension = filepath.Ext(job.Input)
		kind, _ := codec.TypeOf(extension)
		return strings.TrimSuffix(job.Input, extension), extension, kind.HoldsTextures()
	}
	pictures, surprises := map[string]bool{}, 0
	for _, job := range jobs {
		if stem, _, isTexture := split(job); !isTexture {
			pictures[stem] = true
		}
	}
	jobs = slices.DeleteFunc(jobs, func(job batch.Job) bool {
		stem, extension, isTexture := split(job)
		earlier := job.Found && isTexture && pictures[stem]
		if earlier && (c.output.path != "" || extension != c.output.extension) {
			surprises++
		}
		return earlier
	})
	if surprises > 0 {
		c.con.notef("texkiln: warning: passed over %s beside a picture of the same name; --keep-extension converts both", count(surprises, "texture"))
	}
	return jobs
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

// An outcome is what became of one file.
type outcome struct {
	err     error
	current bool
	stored  texture.Desc
	report  texkiln.Report
}

func (c *converter) convert(ctx context.Context, job batch.Job, share *batch.Share, progress func(float64)) (result outcome) {
	if c.update && job.Current() {
		return outcome{current: true}
	}
	opts, out := c.options, c.output
	opts.Progress, opts.Report, out.path = progress, func(r texkiln.Report) { result.report = r }, job.Output
	if result.err = cmp.Or(inInput(job.Input, job.Err), out.vacant()); result.err != nil {
		return result
	}
	t, err := c.con.load(ctx, job, share, &opts, func(ctx context.Context, r *codec.Reader, opts texkiln.Options) (*texture.Texture, error) {
		return texkiln.Convert(ctx, r, opts)
	})
	if result.err = err; err == nil {
		result.stored, result.err = out.save(ctx, c.con, t, opts.Threads)
	}
	return result
}
