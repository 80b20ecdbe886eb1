// Package assemble builds cubes, arrays, volumes and chains of mips out of
// pictures, packs the channels of several into one, and takes textures apart.
//
// Nothing here compresses or makes mips: pass a result to [texkiln.Convert].
// Inputs of one format are copied byte for byte, blocks included. Otherwise all
// are converted to a format that holds each of them. Inputs of different sizes are
// brought to the largest width and height, or to those of the options.
// A colour space that all declare stays in the result's notes; if they differ, all are taken to sRGB.
package assemble

//go:generate go run ./_generate

import (
	"context"
	"fmt"
	"math"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/turn"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Options are common to all that is assembled. The zero value is the default.
type Options struct {
	// Width and Height are what inputs of different sizes are brought to. With only one
	// given, the aspect is kept. Inputs of one size stay as they are, unless they are
	// the faces of a cube and not square.
	Width, Height int
	// The others are as in [texkiln.Options].
	Kind    texkiln.Kind
	Filter  texkiln.Filter
	Threads int
	Limits  texture.Limits
}

// An InputError says which input does not fit.
type InputError struct {
	Index int // from 0
	Err   error
}

func (e *InputError) Error() string { return fmt.Sprintf("input %d: %v", e.Index+1, e.Err) }

// Unwrap returns the cause.
func (e *InputError) Unwrap() error { return e.Err }

func misfit(index int, format string, args ...any) error {
	return &InputError{index, texture.Invalidf(format, args...)}
}

// Cube makes a cube of six square faces, in the order +X, -X, +Y, -Y, +Z, -Z.
// Each further six add a cube to an array. Levels that all faces have are kept.
func Cube(ctx context.Context, faces []*texture.Texture, opts Options) (*texture.Texture, error) {
	faces, desc, err := opts.stacked(ctx, faces, true)
	switch {
	case err != nil:
		return nil, err
	case desc.Shape != texture.Flat || desc.Width != desc.Height:
		return nil, misfit(0, "a cube's face must be a square picture, not %v", faces[0].Desc)
	case desc.Items%6 != 0:
		return nil, texture.Invalidf("a cube has 6 faces, not %d", desc.Items)
	}
	desc.Shape = texture.Cube
	return opts.stack(ctx, desc, faces)
}

// Array joins pictures, cubes or arrays. Levels that all have are kept.
func Array(ctx context.Context, elements []*texture.Texture, opts Options) (*texture.Texture, error) {
	elements, desc, err := opts.stacked(ctx, elements, false)
	if err != nil {
		return nil, err
	}
	if desc.Shape == texture.Volume {
		return nil, misfit(0, "volumes cannot be in an array")
	}
	return opts.stack(ctx, desc, elements)
}

// Volume makes a volume of one level from its slices, front to back.
func Volume(ctx context.Context, slices []*texture.Texture, opts Options) (*texture.Texture, error) {
	slices, desc, err := opts.stacked(ctx, slices, false)
	if err != nil {
		return nil, err
	}
	if desc.Shape != texture.Flat {
		return nil, misfit(0, "a volume's slice must be a picture, not %v", slices[0].Desc)
	}
	// An array of one level has the bytes of a volume.
	desc.Levels = 1
	t, err := opts.stack(ctx, desc, slices)
	if err != nil {
		return nil, err
	}
	t.Shape, t.Depth, t.Items = texture.Volume, t.Items, 1
	if err := opts.Limits.Check(t.Desc); err != nil {
		return nil, err
	}
	return t, nil
}

// Mips makes a chain from the top levels of its inputs. Each must be half the
// size of the one before, rounded down. The chain may stop early.
func Mips(ctx context.Context, levels []*texture.Texture, opts Options) (*texture.Texture, error) {
	levels, err := allUpright(ctx, levels)
	if err != nil {
		return nil, err
	}
	desc := levels[0].Desc
	desc.Levels = len(levels)
	for l, t := range levels {
		want := desc
		want.Width, want.Height, want.Depth = desc.Size(l)
		if full := texture.FullChain(desc.Width, desc.Height, desc.Depth); l >= full {
			return nil, misfit(l, "a texture of %s has only %d levels", extent(desc), full)
		}
		if extent(t.Desc) != extent(want) || t.Items != want.Items {
			return nil, misfit(l, "it is %s, but level %d must be %s", extent(t.Desc), l, extent(want))
		}
	}
	return opts.gather(ctx, desc, levels, func(out, t *texture.Texture, level int) {
		for item := range t.Items {
			out.Surface(item, level).CopyFrom(t.Surface(item, 0))
		}
	})
}

// Extract returns one picture of a texture, and shares its bytes. Face f of cube
// c is item 6c+f, and slice counts only in a volume.
func Extract(t *texture.Texture, item, level, slice int) (*texture.Texture, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	_, _, depth := t.Size(max(level, 0))
	for _, part := range [...]struct {
		name         string
		index, count int
	}{{"item", item, t.Items}, {"level", level, t.Levels}, {"slice", slice, depth}} {
		if part.index < 0 || part.index >= part.count {
			return nil, texture.Invalidf("there is no %s %d: the last is %d", part.name, part.index, part.count-1)
		}
	}
	s := t.Surface(item, level).Slice(slice)
	desc := t.Desc
	desc.Shape, desc.Width, desc.Height, desc.Depth, desc.Items, desc.Levels = texture.Flat, s.Width, s.Height, 1, 1, 1
	return &texture.Texture{Desc: desc, Data: s.Pix[:s.SlicePitch:s.SlicePitch], Notes: t.Notes}, nil
}

// allUpright validates inputs, and returns them in a new list without any Exif orientation.
func allUpright(ctx context.Context, inputs []*texture.Texture) ([]*texture.Texture, error) {
	if len(inputs) == 0 {
		return nil, texture.Invalidf("there are no inputs")
	}
	turned := make([]*texture.Texture, len(inputs))
	for i, t := range inputs {
		var err error
		if turned[i], err = upright(ctx, t); err != nil {
			return nil, &InputError{i, err}
		}
	}
	return turned, nil
}

func upright(ctx context.Context, t *texture.Texture) (*texture.Texture, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	if way := turn.Upright(t.Notes.Orientation); way != (turn.Turn{}) && t.Format.Info().BlockWidth == 1 {
		return texture.ReadAll(ctx, way.Source(t))
	}
	return t, nil
}

// extent puts a size and a shape in words.
func extent(d texture.Desc) string {
	text := fmt.Sprintf("%dx%d", d.Width, d.Height)
	switch d.Shape {
	case texture.Volume:
		return fmt.Sprintf("%sx%d", text, d.Depth)
	case texture.Cube, texture.Line:
		return fmt.Sprintf("%s (%v)", text, d.Shape)
	}
	return text
}

// stacked brings inputs to one size, and describes their array if they have one shape.
func (o Options) stacked(ctx context.Context, inputs []*texture.Texture, square bool) ([]*texture.Texture, texture.Desc, error) {
	inputs, err := o.sameSize(ctx, inputs, square)
	if err != nil {
		return nil, texture.Desc{}, err
	}
	desc := inputs[0].Desc
	desc.Items = 0
	for i, t := range inputs {
		if extent(t.Desc) != extent(desc) {
			return nil, desc, misfit(i, "it is %s, but the first input is %s", extent(t.Desc), extent(desc))
		}
		desc.Items, desc.Levels = desc.Items+t.Items, min(desc.Levels, t.Levels)
	}
	desc.Levels = min(desc.Levels, texture.FullChain(desc.Width, desc.Height, desc.Depth))
	return inputs, desc, nil
}

func (o Options) stack(ctx context.Context, desc texture.Desc, inputs []*texture.Texture) (*texture.Texture, error) {
	next := 0
	return o.gather(ctx, desc, inputs, func(out, t *texture.Texture, _ int) {
		for item := range t.Items {
			for level := range out.Levels {
				out.Surface(next, level).CopyFrom(t.Surface(item, level))
			}
			next++
		}
	})
}

// gather makes a texture, and has place fill it from each input in its format.
func (o Options) gather(ctx context.Context, desc texture.Desc, inputs []*texture.Texture,
	place func(out, input *texture.Texture, index int),
) (*texture.Texture, error) {
	alike, space := true, inputs[0].Notes.Space
	for _, t := range inputs {
		samePalette := t.Palette == desc.Palette || t.Palette != nil && desc.Palette != nil && *t.Palette == *desc.Palette
		alike = alike && t.Format == desc.Format && t.Premultiplied == desc.Premultiplied && samePalette && t.Notes.Space == space
	}
	if !alike {
		desc.Format, desc.Premultiplied, desc.Palette, space = widest(inputs...), false, nil, texture.Space{}
	}
	out, err := o.allocate(desc, space)
	if err != nil {
		return nil, err
	}
	for i, t := range inputs {
		if !alike {
			t, err = o.convert(ctx, t, texkiln.Options{Format: desc.Format, MipLevels: min(t.Levels, desc.Levels), Kind: o.Kind})
		}
		if err != nil {
			return nil, &InputError{i, err}
		}
		place(out, t, i)
	}
	return out, ctx.Err()
}

// allocate returns a texture whose every byte the caller must write.
func (o Options) allocate(desc texture.Desc, space texture.Space) (*texture.Texture, error) {
	if err := o.Limits.Check(desc); err != nil {
		return nil, err
	}
	data, err := alloc.Dirty(desc.Bytes())
	if err != nil {
		return nil, err
	}
	return &texture.Texture{Desc: desc, Data: data, Notes: texture.Notes{Space: space}}, nil
}

// convert changes a texture that already exists, and gives it straight alpha.
func (o Options) convert(ctx context.Context, t *texture.Texture, to texkiln.Options) (*texture.Texture, error) {
	to.Threads, to.Limits = o.Threads, texture.Limits{MaxEdge: math.MaxInt32, MaxBytes: o.Limits.MaxBytes}
	if t.Premultiplied {
		to.Alpha = texkiln.Unpremultiply
	}
	return texkiln.Convert(ctx, t, to)
}

// widest returns an uncompressed format of four channels that holds the values of all inputs.
func widest(inputs ...*texture.Texture) pixel.Format {
	var bits uint8
	floats, signed, srgb := false, true, true
	integers, negatives := true, false
	for _, t := range inputs {
		info := t.Format.Info()
		bits = max(bits, t.Format.MostBits())
		red := info.Channels[0].Kind
		floats, signed, srgb = floats || red.IsFloat(), signed && red == pixel.Snorm, srgb && info.SRGB
		integers, negatives = integers && t.Format.IsInteger(), negatives || red == pixel.Sint
	}
	switch {
	case integers && negatives:
		return pixel.RGBA32I
	case integers && bits > 16:
		return pixel.RGBA32UI
	case integers && bits > 8:
		return pixel.RGBA16UI
	case integers:
		return pixel.RGBA8UI
	case floats || bits > 16:
		return pixel.RGBA32F
	case signed:
		return pixel.RGBA16S
	case bits > 8:
		return pixel.RGBA16
	}
	return pixel.RGBA8.WithSRGB(srgb)
}
