package bake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/assemble"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/option"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/texture"
)

// A Whole is what several pictures become.
type Whole uint8

// The wholes.
const (
	Alone Whole = iota
	Cube
	Array
	Volume
	Mips
	Channels
)

// The names of the wholes, and of the layouts of a cube in one picture.
var (
	Wholes  = option.Names{Cube: "cube", Array: "array", Volume: "volume", Mips: "mips", Channels: "channels"}
	Layouts = option.Names{
		assemble.HorizontalCross: "cross", assemble.VerticalCross: "v-cross", assemble.UprightCross: "v-cross-upright",
		assemble.HorizontalStrip: "strip", assemble.VerticalStrip: "v-strip", assemble.LatLong: "lat-long",
	}
)

// An Assembly says how inputs become one texture. The zero value takes one input as it is.
type Assembly struct {
	What Whole
	// Layout is that of a cube in one picture.
	Layout assemble.Layout
	// Picks give red, green, blue and alpha in turn. Each is "0" or "1", or else some
	// letters of "rgba" that are taken from the next input.
	Picks []string
}

func (a Assembly) text() string {
	if a.What == Alone {
		return ""
	}
	return fmt.Sprintln(Wholes[a.What], Layouts.Of(uint8(a.Layout)), a.Picks)
}

// IsConstant reports whether a pick takes nothing from an input.
func IsConstant(pick string) bool { return pick == "0" || pick == "1" }

// ParsePicks reads the sources of packed channels, each FILE, FILE:LETTERS, 0 or 1.
func ParsePicks(args []string) (picks, files []string, err error) {
	for _, arg := range args {
		file, pick := arg, "r"
		if colon := strings.LastIndexByte(arg, ':'); IsConstant(arg) {
			file, pick = "", arg
		} else if colon > 0 && colon < len(arg)-1 && strings.Trim(arg[colon+1:], "rgba") == "" {
			file, pick = arg[:colon], arg[colon+1:]
		}
		if picks = append(picks, pick); !IsConstant(pick) {
			files = append(files, file)
		}
	}
	if len(strings.Join(picks, "")) > 4 || len(files) == 0 {
		return nil, nil, errors.New("channels takes one to four channels, at least one of them from a file")
	}
	return picks, files, nil
}

// Order puts names in the order of the whole, as [batch.Order] and [batch.OrderFaces] do.
func (a Assembly) Order(names []string, found bool) error {
	if a.What == Cube {
		return batch.OrderFaces(names, found)
	}
	batch.Order(names)
	return nil
}

// Check reports a layout that has no use with so many inputs.
func (a Assembly) Check(inputs int) error {
	if a.Layout != assemble.ByAspect && (a.What != Cube || inputs != 1) {
		return errors.New("--layout is for a cube from one picture")
	}
	return nil
}

var joiners = [...]func(context.Context, []*texture.Texture, assemble.Options) (*texture.Texture, error){
	Cube: assemble.Cube, Array: assemble.Array, Volume: assemble.Volume, Mips: assemble.Mips,
}

// build makes the whole, and fits the options that it will be converted with.
func (a Assembly) build(ctx context.Context, open Opener, names []string, opts *texkiln.Options) (t *texture.Texture, err error) {
	load := texkiln.Options{Kind: opts.Kind, Threads: opts.Threads, Limits: opts.Limits, KeepZeroAlpha: opts.KeepZeroAlpha, Layer: opts.Layer}
	switch a.What {
	case Channels:
		opts.Kind, load.Kind = cmp.Or(opts.Kind, texkiln.Data), texkiln.Data
	case Mips:
		load.ColorKey, opts.ColorKey = opts.ColorKey, 0 // keying the chain would remake its levels
	}
	parts, err := loadParts(ctx, open, names, load)
	if err != nil {
		return nil, err
	}
	how := assemble.Options{Width: opts.Width, Height: opts.Height, Filter: opts.Filter, Kind: opts.Kind, Threads: opts.Threads, Limits: opts.Limits}
	switch {
	case a.What == Channels:
		var channels [4]assemble.Channel
		channels, names = a.channels(parts, names)
		t, err = assemble.Pack(ctx, channels, how)
	case a.What == Cube && len(parts) == 1:
		how.Width = 0 // a panorama is sampled at its own size, and filtered to another
		t, err = assemble.Fold(ctx, parts[0], a.Layout, how)
	default:
		t, err = joiners[a.What](ctx, parts, how)
	}
	if bad, ok := errors.AsType[*assemble.InputError](err); ok {
		return nil, InInput(names[bad.Index], bad.Err)
	}
	if err != nil {
		return nil, InInput(names[0], err)
	}
	// The whole means what its first part does. But the name of a face says only which way it looks.
	if a.What != Channels {
		if t.Notes = parts[0].Notes; a.What == Cube && len(parts) > 1 {
			t.Notes.Name = ""
		}
	}
	return t, nil
}

// channels returns the source of each channel, and the name of each source.
func (a Assembly) channels(parts []*texture.Texture, files []string) (channels [4]assemble.Channel, names []string) {
	part := -1
	for _, pick := range a.Picks {
		if !IsConstant(pick) {
			part++
		}
		for _, letter := range []byte(pick) {
			channels[len(names)] = assemble.Channel{Name: letter, From: parts[max(part, 0)]}
			names = append(names, files[max(part, 0)])
		}
	}
	return channels, names
}

// loadParts reads the inputs on all cores, each in a format that a GPU can sample.
func loadParts(ctx context.Context, open Opener, names []string, load texkiln.Options) ([]*texture.Texture, error) {
	parts, errs := make([]*texture.Texture, len(names)), make([]error, len(names))
	_ = work.Each(ctx, load.Threads, len(names), func(w *work.Worker, i int) error { // the only error is the context's
		errs[i] = open.With(w.Context(), names[i], ReadOptions(load), func(src texture.Source) (err error) {
			opts := load
			opts.MipLevels = src.Describe().Levels
			parts[i], err = texkiln.Convert(w.Context(), src, opts)
			return err
		})
		return nil
	})
	return parts, cmp.Or(ctx.Err(), cmp.Or(errs...))
}
