package assemble

import (
	"cmp"
	"context"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/turn"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A Layout is a way to lay a cube out as one picture.
type Layout uint8

// The layouts. A cross has +Z in the middle, +Y above it and +X to its right.
const (
	// ByAspect is whichever of the others has the picture's proportions, and never UprightCross.
	ByAspect Layout = iota
	// HorizontalCross is 4 faces by 3, with -Z at the right end.
	HorizontalCross
	// VerticalCross is 3 by 4, with -Z at the bottom and upside down, so that it joins -Y.
	VerticalCross
	// HorizontalStrip and VerticalStrip hold +X, -X, +Y, -Y, +Z and -Z in turn.
	HorizontalStrip
	VerticalStrip
	// LatLong is a panorama of latitude by longitude, 2 by 1, with +Z in the
	// middle. Its faces are a quarter of its width, unless [Options.Width] is set.
	LatLong
	// UprightCross is VerticalCross with -Z the right way up.
	UprightCross
)

const minusZ = 5

var layouts = [...]struct {
	columns, rows int
	cells         [6][2]int // the column and row of each face
}{
	HorizontalCross: {4, 3, [6][2]int{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {3, 1}}},
	VerticalCross:   {3, 4, [6][2]int{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {1, 3}}},
	UprightCross:    {3, 4, [6][2]int{{2, 1}, {0, 1}, {1, 0}, {1, 2}, {1, 1}, {1, 3}}},
	HorizontalStrip: {6, 1, [6][2]int{{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}, {5, 0}}},
	VerticalStrip:   {1, 6, [6][2]int{{0, 0}, {0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}}},
	LatLong:         {columns: 2, rows: 1},
}

func (l Layout) fits(width, height int) bool {
	return width%layouts[l].columns == 0 && height == width/layouts[l].columns*layouts[l].rows
}

// cell returns the part of a picture that holds a face.
func (l Layout) cell(picture texture.Surface, face int) texture.Surface {
	edge, at := picture.Width/layouts[l].columns, layouts[l].cells[face]
	return picture.Box(at[0]*edge, at[1]*edge, 0, edge, edge, 1)
}

// Fold makes a cube of one level from the top level of a picture. A compressed
// picture is decoded.
func Fold(ctx context.Context, picture *texture.Texture, layout Layout, opts Options) (*texture.Texture, error) {
	picture, err := upright(ctx, picture)
	if err != nil {
		return nil, err
	}
	width, height := picture.Width, picture.Height
	for l := HorizontalCross; layout == ByAspect && l <= LatLong; l++ {
		if l.fits(width, height) {
			layout = l
		}
	}
	switch {
	case layout > UprightCross:
		return nil, texture.Invalidf("layout %d is not one of the constants", layout)
	case picture.Items*picture.Depth > 1:
		return nil, texture.Invalidf("%v is more than one picture", picture.Desc)
	case layout == ByAspect:
		return nil, texture.Invalidf("%dx%d is not a cross (4:3 or 3:4), a strip (6:1 or 1:6) or a lat-long picture (2:1)", width, height)
	case layout != LatLong && !layout.fits(width, height):
		return nil, texture.Invalidf("%dx%d is not %d by %d square faces", width, height, layouts[layout].columns, layouts[layout].rows)
	}
	space := picture.Notes.Space
	if picture, err = opts.separateTexels(ctx, picture); err != nil {
		return nil, err
	}

	desc := picture.Desc
	desc.Shape, desc.Items, desc.Levels, desc.Width = texture.Cube, 6, 1, width/layouts[layout].columns
	if layout == LatLong {
		desc.Width = cmp.Or(opts.Width, (width+3)/4)
	}
	desc.Height = desc.Width
	cube, err := opts.allocate(desc, space)
	if err != nil {
		return nil, err
	}
	if layout == LatLong {
		return cube, opts.project(ctx, cube, picture.Surface(0, 0))
	}
	for face := range 6 {
		layout.copyFace(cube.Surface(face, 0), layout.cell(picture.Surface(0, 0), face), face)
	}
	return cube, nil
}

// Unfold lays out one level of one cube of a texture as a cross or a strip.
// [ByAspect] means [HorizontalCross]. The bytes of the empty corners are zero.
func Unfold(ctx context.Context, t *texture.Texture, cube, level int, layout Layout, opts Options) (*texture.Texture, error) {
	layout = max(layout, HorizontalCross)
	switch err := t.Validate(); {
	case err != nil:
		return nil, err
	case t.Shape != texture.Cube || t.Width != t.Height:
		return nil, texture.Invalidf("%v is not a cube of square faces", t.Desc)
	case layout == LatLong || layout > UprightCross:
		return nil, texture.Unsupportedf("a cube unfolds only to a cross or a strip")
	case cube < 0 || cube >= t.Items/6:
		return nil, texture.Invalidf("there is no cube %d: the last is %d", cube, t.Items/6-1)
	}
	var out *texture.Texture
	for face := range 6 {
		picture, err := Extract(t, 6*cube+face, level, 0)
		if err == nil {
			picture, err = opts.separateTexels(ctx, picture)
		}
		if err == nil && out == nil {
			desc := picture.Desc
			desc.Width, desc.Height = desc.Width*layouts[layout].columns, desc.Height*layouts[layout].rows
			if out, err = opts.allocate(desc, t.Notes.Space); err == nil {
				clear(out.Data)
			}
		}
		if err != nil {
			return nil, err
		}
		layout.copyFace(layout.cell(out.Surface(0, 0), face), picture.Surface(0, 0), face)
	}
	return out, nil
}

func (l Layout) copyFace(dst, src texture.Surface, face int) {
	upsideDown := l == VerticalCross && face == minusZ
	if upsideDown {
		turn.Turn{FlipX: true, FlipY: true}.Copy(dst, src, 0)
	} else {
		dst.CopyFrom(src)
	}
}

// separateTexels returns a picture in a format whose texels share no bytes and need no palette.
func (o Options) separateTexels(ctx context.Context, t *texture.Texture) (*texture.Texture, error) {
	if info := t.Format.Info(); info.BlockWidth == 1 && info.Class != pixel.Indexed {
		return t, nil
	}
	return o.convert(ctx, t, texkiln.Options{Format: widest(t), MipLevels: 1, Kind: texkiln.Data})
}
