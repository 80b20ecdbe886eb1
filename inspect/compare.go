// Package inspect shows what is in a texture, and measures how far two differ.
package inspect

//go:generate go run ./_generate

import (
	"cmp"
	"context"
	"math"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// CompareOptions control [Compare]. The zero value is the default.
type CompareOptions struct {
	Level int
	// DifferenceGain, if not zero, asks for a picture of the differences, multiplied by it.
	DifferenceGain float64
	// Threads bounds the goroutines at work. Zero means one a core.
	Threads int
}

// A Score says how near one or more channels are.
type Score struct {
	// Channels names them, such as "R" or "RGB".
	Channels string
	// PSNR is in decibels, and infinite if nothing differs.
	PSNR float64
	// SSIM is the mean over windows of 8x8 texels that lie 4 apart. 1 is equal.
	SSIM float64
	// MaxError is the greatest difference, where 1 is the range of a normalised format.
	MaxError float64
}

// A Comparison is the result of [Compare].
type Comparison struct {
	// Channels has a score for each colour channel that both textures have, and
	// then for alpha if either has it.
	Channels []Score
	// Color is over those colour channels together, and All over alpha as well.
	Color, All Score
	// Peak is PSNR's signal: 1, or the first texture's greatest value if that is more.
	Peak float64
	// Difference is an opaque RGBA8 texture of one level, or nil if none was asked for.
	Difference *texture.Texture
}

// Compare measures one level of b against that of a, over all items and slices.
//
// Values are compared as stored, with straight alpha. Signed ones are brought to
// 0 to 1, and float colour that is compared with other colour is put through
// the sRGB curve, as a conversion would. So too, if the two declare different
// colour spaces, colour is first taken to sRGB.
func Compare(ctx context.Context, a, b *texture.Texture, opts CompareOptions) (Comparison, error) {
	if err := cmp.Or(a.Validate(), b.Validate()); err != nil {
		return Comparison{}, err
	}
	if last := min(a.Levels, b.Levels) - 1; opts.Level < 0 || opts.Level > last {
		return Comparison{}, texture.Invalidf("there is no level %d in both: the last is %d", opts.Level, last)
	}
	if a.Width != b.Width || a.Height != b.Height || a.Depth != b.Depth || a.Items != b.Items {
		return Comparison{}, texture.Invalidf("the sizes differ: %v against %v", a.Desc, b.Desc)
	}
	if a.Notes.Space != b.Notes.Space {
		var errA, errB error
		a, errA = inSRGB(ctx, a, opts.Threads)
		b, errB = inSRGB(ctx, b, opts.Threads)
		if err := cmp.Or(errA, errB); err != nil {
			return Comparison{}, err
		}
	}
	colors, alpha := min(shownColors(a.Format), shownColors(b.Format)), a.Format.HasAlpha() || b.Format.HasAlpha()
	m := measure{passes: [2]pipeline.Pass{reading(a.Format, b.Format), reading(b.Format, a.Format)}}
	var result Comparison
	width, height, depth := a.Size(opts.Level)
	m.width, m.height = width, height
	if opts.DifferenceGain != 0 {
		for c := range m.gains {
			if c < colors || colors == 0 {
				m.gains[c] = float32(opts.DifferenceGain)
			}
		}
		var err error
		result.Difference, err = texture.New(texture.Desc{Format: pixel.RGBA8, Shape: a.Shape, Width: width, Height: height, Depth: depth, Items: a.Items})
		if err != nil {
			return Comparison{}, err
		}
	}

	m.tiny = width < 8 || height < 8
	g := pipeline.NewGraph(a.Format, b.Format)
	err := g.Items(ctx, opts.Threads, a.Items, func(item int) {
		var floats [2]*pipeline.Sheet
		for i, t := range [...]*texture.Texture{a, b} {
			floats[i] = g.Convert(g.Surface(t.Surface(item, opts.Level), min(stripTexels, tinyRows*width)), pixel.RGBA32F, false, m.passes[i])
		}
		// Row y of this sheet, where y is a multiple of 4, holds the sums of the blocks
		// in rows y to y+3. The other rows are unused.
		like := texture.Surface{Format: pixel.R32F, Width: planes * m.pitch(), Height: height, Depth: depth}
		sums := g.Map(like, pipeline.Reach{}, func(sums texture.Surface, w pipeline.Window) {
			var difference texture.Surface
			if result.Difference != nil {
				difference = result.Difference.Surface(item, 0).Slice(w.Z)
			}
			m.sum(sums, difference, w)
		}, floats[:]...)
		pipeline.Reduce(g, pipeline.Reach{Below: 4}, m.tally, m.add, sums)
	})
	if err != nil {
		return Comparison{}, err
	}

	total := &m.total
	result.Peak = max(1, total.planes[brightest][0], total.planes[brightest][1], total.planes[brightest][2])
	all := "RGB"[:colors]
	if alpha {
		all += "A"
	}
	for i := range all {
		result.Channels = append(result.Channels, total.score(all[i:i+1], result.Peak))
	}
	result.Color, result.All = total.score(cmp.Or(all[:colors], all), result.Peak), total.score(all, result.Peak)
	return result, nil
}

// inSRGB returns a texture that declares no colour space, with the channels that t has.
func inSRGB(ctx context.Context, t *texture.Texture, threads int) (*texture.Texture, error) {
	if t.Notes.Space == (texture.Space{}) {
		return t, nil
	}
	asStored := &texture.Texture{Desc: t.Desc, Data: t.Data, Notes: t.Notes}
	asStored.Notes.Orientation = 0
	opts := texkiln.Options{Format: blocks.Texels(t.Format), MipLevels: t.Levels, Threads: threads}
	if t.Format.Class() == pixel.Indexed {
		opts.Format = pixel.RGBA8
	}
	opts.Limits = texture.Limits{MaxEdge: math.MaxInt32, MaxBytes: math.MaxInt64} // it is in memory already
	return texkiln.Convert(ctx, asStored, opts)
}

// shownColors counts the channels in which a format's colour is seen once it is read.
func shownColors(f pixel.Format) int {
	switch f.Class() {
	case pixel.Luminance:
		return 3
	case pixel.Depth:
		return 1 // the stencil is not read
	}
	return f.ColorChannels()
}

// reading returns the pass that makes the values of a format comparable with another's.
func reading(f, other pixel.Format) (pass pipeline.Pass) {
	if f.IsFloat() && other.Info().Channels[0].Kind == pixel.Unorm && shownColors(f) == 3 && shownColors(other) == 3 {
		pass.Out = pipeline.SRGB
	}
	unsigned := rows.Identity()
	for c, ch := range f.Info().Channels {
		if ch.Kind == pixel.Snorm {
			unsigned[c].Scale, unsigned[c].Bias, pass.Store = 0.5, 0.5, &unsigned
		}
	}
	return pass
}
