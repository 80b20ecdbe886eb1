package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/assemble"
	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/option"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/texture"
)

// An extractor holds the flags of "texkiln extract".
type extractor struct {
	con     *console
	options texkiln.Options
	output  output
	layout  assemble.Layout
	all     bool
	// given reports whether a flag was on the command line.
	given func(flag string) bool
	part
}

// A part is one picture of a texture.
type part struct{ element, face, level, slice int }

func extractCommand(con *console) *cobra.Command {
	e := extractor{con: con}
	cmd := &cobra.Command{
		Use:   "extract FILE -o OUTPUT",
		Short: "Take a level, face, element or slice out of a texture, or unfold a cube",
		Long: `Take a level, face, element or slice out of a texture, or unfold a cube. Each counts from 0.
Blocks that go to a file that holds them are copied, not compressed again.`,
		Example: `  texkiln extract rock.dds --level 3 -o small.png
  texkiln extract sky.dds --face +y -o up.hdr
  texkiln extract sky.dds --unfold cross -o cross.png
  texkiln extract smoke.dds --all --level 0 -o slices/`,
		Args: takes(1, 1, "one file"),
		RunE: func(cmd *cobra.Command, args []string) error { return e.run(cmd.Context(), args[0]) },
	}
	e.given = cmd.Flags().Changed
	e.output.flags(cmd, "output `FILE`, or with --all a folder")
	e.output.typeFlag(cmd, "png")
	parsedFlag(cmd, &e.level, "level", "mip `LEVEL`", natural)
	parsedFlag(cmd, &e.element, "item", "`ELEMENT` of an array", natural)
	faces := option.Names{"+x", "-x", "+y", "-y", "+z", "-z"}
	parsedFlag(cmd, &e.face, "face", "`FACE` of a cube: +x, -x, +y, -y, +z or -z, or px, nx, ...", func(text string) (int, error) {
		if at := slices.Index(batch.Faces[:], strings.ToLower(text)); at >= 0 {
			return at, nil
		}
		return faces.Index(text)
	}, faces...)
	parsedFlag(cmd, &e.slice, "slice", "`SLICE` of a volume", natural)
	unfoldings := slices.Clone(bake.Layouts)
	unfoldings[assemble.LatLong] = ""
	choiceFlag(cmd, &e.layout, "unfold", "lay a cube out in a `LAYOUT`: %s", unfoldings)
	cmd.Flags().BoolVar(&e.all, "all", false, "write every picture that the flags above leave open, each to a file of its own")
	recipeFlags(cmd, &e.options, toneKeys...)
	resourceFlags(cmd, &e.options.Threads, &e.options.Limits)
	writeFlags(cmd, &e.output.options)
	cmd.PreRunE = func(*cobra.Command, []string) error { return reconcile(&e.output.options, &e.options) }
	return cmd
}

func (e *extractor) run(ctx context.Context, path string) error {
	switch err := e.options.Validate(); {
	case err != nil:
		return err
	case e.layout != assemble.ByAspect && e.given("face"):
		return usagef("--unfold takes every face, so it cannot go with --face")
	case e.all && (e.output.path == "" || e.output.path == batch.Stream || !isFolder(e.output.path) && bake.IsPicture(filepath.Ext(e.output.path))):
		return usagef("--all needs a folder: -o FOLDER/")
	case e.all:
		e.output.extension = cmp.Or(e.output.extension, ".png")
	default:
		if err := e.output.require(".png"); err != nil {
			return err
		}
	}
	t, err := e.con.read(ctx, path, texture.ReadOptions{Limits: e.options.Limits, Threads: e.options.Threads})
	if err != nil {
		return err
	}
	if t.Shape != texture.Cube && e.given("face") {
		return inInput(path, fmt.Errorf("%v is not a cube, so it has no faces", t.Desc))
	}
	if last := t.Items/t.Shape.Faces() - 1; e.element > last {
		return inInput(path, fmt.Errorf("there is no item %d: the last is %d", e.element, last))
	}

	parts := e.parts(t.Desc)
	outputs, results := make([]output, len(parts)), make([]outcome, len(parts))
	for i, p := range parts {
		if outputs[i] = e.output; e.all {
			outputs[i].path = filepath.Join(e.output.path, e.name(path, t.Desc, p))
		}
		if err := outputs[i].prepare(e.con, path); err != nil {
			return err
		}
	}
	work.Jobs(ctx, e.options.Threads, len(parts), func(ctx context.Context, i int) {
		opts := e.options
		opts.For, opts.MipLevels = e.output.extension, 1
		picture, err := e.picture(ctx, t, parts[i], opts)
		if results[i].err = inInput(path, err); err == nil {
			results[i].Stored, results[i].err = outputs[i].save(ctx, e.con, picture, opts.Threads)
		}
	})
	for i, result := range results {
		if err := cmp.Or(ctx.Err(), result.err); err != nil {
			return err
		}
		e.con.resultf("%s -> %s: %v", path, outputs[i].path, result.Stored)
	}
	e.warnOfOthers(path, t.Desc)
	return nil
}

// warnOfOthers says where the first of several pictures was taken because no flag chose.
func (e *extractor) warnOfOthers(path string, desc texture.Desc) {
	_, _, depth := desc.Size(e.level)
	for _, choice := range [...]struct {
		flag  string
		count int
	}{{"item", desc.Items / desc.Shape.Faces()}, {"face", desc.Shape.Faces()}, {"slice", depth}} {
		if !e.all && choice.count > 1 && e.leavesOpen(choice.flag) {
			e.con.warn(path, fmt.Sprintf("only the first of %d %ss is kept; --%[2]s picks one, and --all takes each", choice.count, choice.flag))
		}
	}
}

// leavesOpen reports whether the command line makes no choice for a flag.
func (e *extractor) leavesOpen(flag string) bool {
	return !e.given(flag) && (flag != "face" || e.layout == assemble.ByAspect)
}

func (e *extractor) picture(ctx context.Context, t *texture.Texture, p part, opts texkiln.Options) (*texture.Texture, error) {
	picture, err := assemble.Extract(t, p.element*t.Shape.Faces()+p.face, p.level, p.slice)
	if err == nil && e.layout != assemble.ByAspect {
		picture, err = assemble.Unfold(ctx, t, p.element, p.level, e.layout, assemble.Options{Threads: opts.Threads, Limits: opts.Limits})
	}
	if err != nil {
		return nil, err
	}
	return texkiln.Convert(ctx, picture, opts)
}

// parts lists the pictures that the flags ask for.
func (e *extractor) parts(desc texture.Desc) (parts []part) {
	span := func(flag string, value, count int) []int {
		if !e.all || !e.leavesOpen(flag) {
			return []int{value}
		}
		all := make([]int, count)
		for i := range all {
			all[i] = i
		}
		return all
	}
	for _, element := range span("item", e.element, desc.Items/desc.Shape.Faces()) {
		for _, face := range span("face", e.face, desc.Shape.Faces()) {
			for i, level := range span("level", e.level, desc.Levels) {
				// A slice that the smaller levels lack is no fault.
				if _, _, depth := desc.Size(level); i == 0 || e.slice < depth {
					for _, slice := range span("slice", e.slice, depth) {
						parts = append(parts, part{element, face, level, slice})
					}
				}
			}
		}
	}
	return parts
}

// name returns a name such as "sky-level2-px.png".
func (e *extractor) name(path string, desc texture.Desc, p part) string {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	if path == batch.Stream {
		name = "texture"
	}
	if desc.Items > desc.Shape.Faces() {
		name += fmt.Sprintf("-item%d", p.element)
	}
	if desc.Levels > 1 {
		name += fmt.Sprintf("-level%d", p.level)
	}
	if desc.Shape == texture.Volume {
		name += fmt.Sprintf("-slice%d", p.slice)
	}
	if desc.Shape == texture.Cube && e.layout == assemble.ByAspect {
		name += "-" + batch.Faces[p.face]
	}
	return name + e.output.extension
}
