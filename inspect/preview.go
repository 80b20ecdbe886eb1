package inspect

import (
	"context"
	"fmt"
	"image"
	"math"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/assemble"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// PreviewOptions control [Preview]. The zero value is the default.
type PreviewOptions struct {
	// Title goes before the texture's description.
	Title string
	// Exposure, ToneMap and Threads are as in [texkiln.Options].
	Exposure float64
	ToneMap  texkiln.ToneMap
	Threads  int
}

// The longer sides of the pictures on a sheet, in pixels.
const (
	topLevelSide   = 512
	leastLevelSide = 64
	channelSide    = 192
	itemSide       = 160
)

// mostItems bounds the faces, elements or slices on a sheet.
const mostItems = 48

// Preview draws a labelled sheet: the levels and channels of a texture's first
// picture, and its faces, elements or slices, with alpha over a checkerboard.
// Small pictures are magnified without smoothing.
func Preview(ctx context.Context, t *texture.Texture, opts PreviewOptions) (*image.RGBA, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	p := previewer{ctx: ctx, t: t, opts: opts}
	title := t.String()
	if opts.Title != "" {
		title = opts.Title + ": " + title
	}
	if t.Premultiplied {
		title += ", premultiplied"
	}
	sections := []section{{"Levels", p.levels()}, {"Channels", p.channels()}}
	if t.Items*t.Depth > 1 {
		sections = append(sections, p.items())
	}
	if p.err != nil {
		return nil, p.err
	}
	return drawSheet(title, sections), nil
}

// A previewer makes tiles, and remembers the first failure.
type previewer struct {
	ctx  context.Context
	t    *texture.Texture
	opts PreviewOptions
	err  error
}

// thumbnail returns a picture whose longer side is at most side, and more than half of it.
func (p *previewer) thumbnail(item, level, slice, side int, separateAlpha bool) *image.NRGBA {
	width, height, _ := p.t.Size(level)
	scale, filter := float64(side)/float64(max(width, height)), texkiln.Box
	if scale >= 1 {
		scale, filter = math.Floor(scale), texkiln.Point
	}
	picture, err := assemble.Extract(p.t, item, level, slice)
	if err == nil {
		picture, err = texkiln.Convert(p.ctx, picture, texkiln.Options{
			Format: pixel.RGBA8, For: "png", Scale: scale, Filter: filter, SeparateAlpha: separateAlpha,
			Exposure: p.opts.Exposure, ToneMap: p.opts.ToneMap, Threads: p.opts.Threads,
		})
	}
	if err != nil {
		p.err = err
		return &image.NRGBA{}
	}
	return &image.NRGBA{Pix: picture.Data, Stride: 4 * picture.Width, Rect: image.Rect(0, 0, picture.Width, picture.Height)}
}

func (p *previewer) levels() (tiles []tile) {
	for level := range p.t.Levels {
		width, height, _ := p.t.Size(level)
		tiles = append(tiles, tile{
			fmt.Sprintf("%d: %dx%d", level, width, height),
			p.thumbnail(0, level, 0, max(topLevelSide>>level, leastLevelSide), false),
		})
	}
	return tiles
}

func (p *previewer) channels() (tiles []tile) {
	source := p.thumbnail(0, 0, 0, channelSide, true)
	show := func(label string, r, g, b int) {
		m := image.NewNRGBA(source.Rect)
		for at := 0; at < len(m.Pix); at += 4 {
			m.Pix[at], m.Pix[at+1], m.Pix[at+2], m.Pix[at+3] = source.Pix[at+r], source.Pix[at+g], source.Pix[at+b], 255
		}
		tiles = append(tiles, tile{label, m})
	}
	colors := shownColors(p.t.Format)
	if p.t.Format.Class() == pixel.Luminance {
		show("grey", 0, 0, 0)
		colors = 0
	}
	for c, name := range []string{"red", "green", "blue"}[:colors] {
		show(name, c, c, c)
	}
	if p.t.Format.HasAlpha() {
		show("alpha", 3, 3, 3)
		if colors > 0 {
			show("without alpha", 0, 1, 2)
		}
	}
	return tiles
}

// items shows the top level of each face, element or slice, or of an even spread of them.
func (p *previewer) items() section {
	t, total := p.t, p.t.Items*p.t.Depth
	s := section{heading: [...]string{texture.Flat: "Elements", texture.Cube: "Faces", texture.Volume: "Slices", texture.Line: "Elements"}[t.Shape]}
	shown := min(total, mostItems)
	if shown < total {
		s.heading += fmt.Sprintf(" (%d of %d)", shown, total)
	}
	for i := range shown {
		at := i * (total - 1) / (shown - 1)
		label := fmt.Sprint(at)
		if t.Shape == texture.Cube {
			at = i
			if label = [...]string{"+X", "-X", "+Y", "-Y", "+Z", "-Z"}[at%6]; t.Items > 6 {
				label = fmt.Sprintf("cube %d %s", at/6, label)
			}
		}
		s.tiles = append(s.tiles, tile{label, p.thumbnail(at/t.Depth, 0, at%t.Depth, itemSide, false)})
	}
	return s
}
