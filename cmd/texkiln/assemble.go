package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/assemble"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/option"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/texture"
)

var (
	assemblies = option.Names{"cube", "array", "volume", "mips", "channels"}
	layouts    = option.Names{
		assemble.HorizontalCross: "cross", assemble.VerticalCross: "v-cross", assemble.UprightCross: "v-cross-upright",
		assemble.HorizontalStrip: "strip", assemble.VerticalStrip: "v-strip", assemble.LatLong: "lat-long",
	}
)

// An assembler holds the flags of "texkiln assemble".
type assembler struct {
	con     *console
	options texkiln.Options
	output  output
	layout  assemble.Layout
	// inputKey is the colour key for hand-made levels. Keying the assembled chain would remake them.
	inputKey uint32
}

func assembleCommand(con *console) *cobra.Command {
	a := assembler{con: con}
	cmd := &cobra.Command{
		Use:   "assemble cube|array|volume|mips|channels INPUT... -o FILE",
		Short: "Build a cube, an array, a volume or a chain of mips, or pack channels",
		Long: `Build one texture from several pictures, then convert it as "texkiln convert" would.

  cube      six faces in the order +X -X +Y -Y +Z -Z, or one cross, strip or lat-long picture
  array     pictures or cubes of one size
  volume    slices, front to back
  mips      levels, largest first; those that are missing are made from the last
  channels  red, green, blue and alpha in turn, each FILE (its red or grey), FILE:g, FILE:rgb, 0 or 1

Inputs in alphabetical order, as a pattern gives them, are put in the order of their numbers
(2 before 10), or of their faces if they end in px, nx, ... or posx, negx, ...
A cube's faces may also end in right, left, top, bottom, front and back, which is their order.`,
		Example: `  texkiln assemble cube px.png nx.png py.png ny.png pz.png nz.png -f bc7 -o sky.dds
  texkiln assemble cube panorama.hdr --width 512 -f bc6h -o sky.ktx2
  texkiln assemble volume 'smoke/*.png' -o smoke.dds
  texkiln assemble channels ao.png rough.png metal.png -f bc7 -o orm.dds
  texkiln assemble channels color.png:rgb mask.png -o cutout.png`,
		Args: takes(2, 0, "what to build, and then its inputs"),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return assemblies, cobra.ShellCompDirectiveNoFileComp
			}
			return nil, cobra.ShellCompDirectiveDefault
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.run(cmd.Context(), strings.ToLower(args[0]), args[1:])
		},
	}
	a.output.flags(cmd, "output `FILE`, or -")
	a.output.typeFlag(cmd, "dds")
	choiceFlag(cmd, &a.layout, "layout", "`LAYOUT` of a cube in one picture: %s (default by its proportions)", layouts)
	optionFlags(cmd, &a.options)
	writeFlags(cmd, &a.output.options)
	cmd.PreRunE = func(*cobra.Command, []string) error { return reconcile(&a.output.options, &a.options) }
	return cmd
}

func (a *assembler) run(ctx context.Context, what string, args []string) error {
	if _, err := assemblies.Index(what); err != nil {
		return usageError{err}
	}
	if err := cmp.Or(a.options.Validate(), a.output.require(".dds")); err != nil {
		return err
	}
	build := a.join
	if what == "channels" {
		build, a.options.Kind = a.pack, cmp.Or(a.options.Kind, texkiln.Data)
	}
	if what == "mips" {
		a.inputKey, a.options.ColorKey = a.options.ColorKey, 0
	}
	t, names, err := build(ctx, what, args)
	if bad, ok := errors.AsType[*assemble.InputError](err); ok {
		err = inInput(names[bad.Index], bad.Err)
	}
	if err != nil {
		return err
	}

	var result outcome
	opts := a.options
	opts.For, opts.Report = a.output.extension, func(r texkiln.Report) { result.report = r }
	if t, err = texkiln.Convert(ctx, t, opts); err != nil {
		return inFile(a.output.path, err)
	}
	if result.stored, err = a.output.save(ctx, a.con, t, opts.Threads); err != nil {
		return err
	}
	for _, warning := range result.report.Warnings {
		a.con.warn(a.output.path, advise(warning))
	}
	if len(names) > 6 {
		names = []string{names[0], names[1], "...", names[len(names)-1]}
	}
	a.con.resultf("%s", describe(strings.Join(slices.Compact(names), " "), a.output.path, result))
	return nil
}

func (a *assembler) assembly() assemble.Options {
	return assemble.Options{Kind: a.options.Kind, Threads: a.options.Threads, Limits: a.options.Limits}
}

// join builds all but packed channels, and returns the names of the inputs too.
func (a *assembler) join(ctx context.Context, what string, args []string) (*texture.Texture, []string, error) {
	var names []string
	for _, job := range pictureFinder().Find(ctx, args) {
		if job.Err != nil {
			return nil, nil, inInput(job.Input, job.Err)
		}
		// What a folder holds from an earlier run is no input.
		if job.Output = a.output.path; !job.Found || !job.InPlace() {
			names = append(names, job.Input)
		}
	}
	if what != "cube" {
		batch.Order(names)
	} else if err := batch.OrderFaces(names, len(names) > len(args)); err != nil {
		return nil, nil, usagef("%w; name the files one by one, in the order +X -X +Y -Y +Z -Z", err)
	}
	folds := what == "cube" && len(names) == 1
	if a.layout != assemble.ByAspect && !folds {
		return nil, nil, usagef("--layout is for a cube from one picture")
	}
	inputs, err := a.load(ctx, names)
	if err != nil {
		return nil, nil, err
	}
	if folds {
		t, err := assemble.Fold(ctx, inputs[0], a.layout, a.assembly())
		return t, names, inInput(names[0], err)
	}
	t, err := map[string]func(context.Context, []*texture.Texture, assemble.Options) (*texture.Texture, error){
		"cube": assemble.Cube, "array": assemble.Array, "volume": assemble.Volume, "mips": assemble.Mips,
	}[what](ctx, inputs, a.assembly())
	return t, names, err
}

// pack builds a texture of packed channels, and returns the name of each channel's source too.
func (a *assembler) pack(ctx context.Context, _ string, args []string) (*texture.Texture, []string, error) {
	var names, files []string
	var letters []byte
	var sources []int
	for _, arg := range args {
		file, picked := arg, "r"
		if colon := strings.LastIndexByte(arg, ':'); arg == "0" || arg == "1" {
			file, picked = "", arg
		} else if colon > 0 && colon < len(arg)-1 && strings.Trim(arg[colon+1:], "rgba") == "" {
			file, picked = arg[:colon], arg[colon+1:]
		}
		if file != "" {
			files = append(files, file)
		}
		for i := range len(picked) {
			names, letters, sources = append(names, cmp.Or(file, arg)), append(letters, picked[i]), append(sources, len(files)-1)
		}
	}
	if len(letters) > 4 || len(files) == 0 || a.layout != assemble.ByAspect {
		return nil, nil, usagef("channels takes one to four channels, at least one of them from a file, and no --layout")
	}
	inputs, err := a.load(ctx, files)
	if err != nil {
		return nil, nil, err
	}
	var channels [4]assemble.Channel
	for c, letter := range letters {
		channels[c] = assemble.Channel{Name: letter, From: inputs[max(sources[c], 0)]}
	}
	t, err := assemble.Pack(ctx, channels, a.assembly())
	return t, names, err
}

// load reads the inputs on all cores, each in a format that a GPU can sample.
func (a *assembler) load(ctx context.Context, names []string) ([]*texture.Texture, error) {
	if err := a.output.prepare(a.con, names...); err != nil {
		return nil, err
	}
	inputs, errs := make([]*texture.Texture, len(names)), make([]error, len(names))
	work.Jobs(ctx, a.options.Threads, len(names), func(ctx context.Context, i int) {
		opts := texkiln.Options{Kind: texkiln.Data, ColorKey: a.inputKey, Threads: a.options.Threads, Limits: a.options.Limits, KeepZeroAlpha: a.options.KeepZeroAlpha}
		errs[i] = a.con.load(ctx, batch.Job{Input: names[i]}, opts, func(r *codec.Reader) (err error) {
			opts.MipLevels = r.Describe().Levels
			inputs[i], err = texkiln.Convert(ctx, r, opts)
			return err
		})
	})
	return inputs, cmp.Or(ctx.Err(), cmp.Or(errs...))
}
