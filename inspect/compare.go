// Package inspect shows what is in a texture, and measures how far two differ.
package inspect

//go:generate go run ./_generate

import (
	"cmp"
	"context"
	"math"

	"github.com/texkiln/texkiln/internal/alloc"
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
// the sRGB curve, as a conversion would.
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

	g, parts := pipeline.NewGraph(a.Format, b.Format), make([][]tally, a.Items)
	texels := max(stripTexels, leastRows*width)
	if m.tiny = width < 8 || height < 8; m.tiny {
		texels = tinyRows * width
	}
	for item := range a.Items {
		var floats [2]*pipeline.Sheet
		for i, t := range [...]*texture.Texture{a, b} {
			floats[i] = g.Convert(g.Surface(t.Surface(item, opts.Level), texels), pixel.RGBA32F, false, m.passes[i])
		}
		parts[item] = pipeline.Reduce(g, pipeline.Reach{Below: 4}, func(t *tally, w pipeline.Window) {
			var difference texture.Surface
			if result.Difference != nil {
				difference = result.Difference.Surface(item, 0).Slice(w.Z)
			}
			m.band(t, w, difference)
		}, floats[:]...)
	}
	if err := g.Run(ctx, opts.Threads); err != nil {
		return Comparison{}, err
	}
	var total tally
	for _, strips := range parts {
		for i := range strips {
			total.add(&strips[i])
		}
	}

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

// shownColors counts the channels of colour that a format shows. Grey shows in all three.
func shownColors(f pixel.Format) int {
	if f.Class() == pixel.Luminance {
		return 3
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

// The planes that sumBlocks writes.
const (
	sumA = iota
	sumB
	sumSquares
	sumErrors
	worstError
	brightest
	planes
)

// A tally holds totals for each channel.
type tally struct {
	planes          [planes][4]float64
	similarity      [4]float64
	texels, windows float64
}

func (t *tally) add(other *tally) {
	t.texels, t.windows = t.texels+other.texels, t.windows+other.windows
	for c := range 4 {
		t.similarity[c] += other.similarity[c]
		t.planes[sumErrors][c] += other.planes[sumErrors][c]
		t.planes[worstError][c] = max(t.planes[worstError][c], other.planes[worstError][c])
		t.planes[brightest][c] = max(t.planes[brightest][c], other.planes[brightest][c])
	}
}

func (t *tally) score(channels string, peak float64) Score {
	s := Score{Channels: channels}
	var errors float64
	for c, name := range "RGBA" {
		for _, wanted := range channels {
			if name == wanted {
				errors, s.SSIM, s.MaxError = errors+t.planes[sumErrors][c], s.SSIM+t.similarity[c], max(s.MaxError, t.planes[worstError][c])
			}
		}
	}
	n := float64(len(channels))
	s.PSNR, s.SSIM = 10*math.Log10(peak*peak*n*t.texels/errors), s.SSIM/(n*t.windows)
	return s
}

const (
	// A strip also sums the four rows below it, so it should have several times as many.
	stripTexels, leastRows = 16 << 10, 16
	// tinyRows are taken as one window, in a picture that is too thin to hold any.
	tinyRows = 128
)

type measure struct {
	passes        [2]pipeline.Pass
	gains         [3]float32
	width, height int
	tiny          bool
}

// band tallies a strip of two pictures, and the windows that start in it.
func (m *measure) band(t *tally, w pipeline.Window, diff texture.Surface) {
	width, top, tiny := m.width, w.Y, m.tiny
	blocks := (width + 3) / 4
	pitch := 4 * blocks
	memory := alloc.BorrowScratch(4 * (2*planes + 1 + 2*16) * pitch)
	defer alloc.Return(memory)
	rest := alloc.Floats(*memory)
	take := func(n int) (part []float32) {
		part, rest = rest[:n], rest[n:]
		return part
	}
	above, sums, scores, padded := take(planes*pitch), take(planes*pitch), take(pitch), [2][]float32{take(16 * pitch), take(16 * pitch)}

	for y := top; y < min(top+w.Height+4, m.height); y += 4 {
		n := min(4, m.height-y)
		a, b := wholeBlocks(w.Rows(0, y, n), padded[0]), wholeBlocks(w.Rows(1, y, n), padded[1])
		above, sums = sums, above
		sumBlocks(sums, pitch, a, 4*pitch, b, 4*pitch, blocks)
		if windows := width/4 - 1; y > top && n == 4 && !tiny {
			similarity(scores, above, pitch, above[4:], pitch, sums, pitch, sums[4:], pitch, 1.0/64, 4*windows)
			t.windows += float64(windows)
			addChannels(&t.similarity, scores[:4*windows])
		}
		if y == top+w.Height {
			break // the next band's rows only complete our last windows
		}

		t.texels += float64(n * width)
		addChannels(&t.planes[sumErrors], sums[sumErrors*pitch:][:pitch])
		maxChannels(&t.planes[worstError], sums[worstError*pitch:][:pitch])
		maxChannels(&t.planes[brightest], sums[brightest*pitch:][:pitch])
		for p := sumA; tiny && p < sumErrors; p++ {
			addChannels(&t.planes[p], sums[p*pitch:][:pitch])
		}
		for row := 0; diff.Pix != nil && row < n; row++ {
			difference(diff.Row(y+row, 0), a[4*pitch*row:], b[4*pitch*row:], m.gains[0], m.gains[1], m.gains[2], width)
		}
	}
	if tiny {
		t.asOneWindow()
	}
}

// wholeBlocks returns up to four rows of floats as whole 4x4 blocks. If they are not,
// it copies them to room and pads them with zeros, which add nothing to any sum.
func wholeBlocks(s texture.Surface, room []float32) []float32 {
	if s.Height == 4 && s.Width%4 == 0 {
		return alloc.Floats(s.Pix)
	}
	clear(room)
	for y := range s.Height {
		copy(room[y*len(room)/4:], alloc.Floats(s.Row(y, 0)))
	}
	return room
}

// asOneWindow gives an SSIM to a band that is too thin to hold a window.
func (t *tally) asOneWindow() {
	var whole, none [planes * 4]float32
	for i := range whole {
		whole[i] = float32(t.planes[i/4][i%4])
	}
	var scores [4]float32
	similarity(scores[:], whole[:], 4, none[:], 4, none[:], 4, none[:], 4, float32(1/t.texels), 4)
	t.windows++
	addChannels(&t.similarity, scores[:])
}

func addChannels(total *[4]float64, values []float32) {
	r, g, b, a := total[0], total[1], total[2], total[3]
	for v := values; len(v) >= 4; v = v[4:] {
		r, g, b, a = r+float64(v[0]), g+float64(v[1]), b+float64(v[2]), a+float64(v[3])
	}
	*total = [4]float64{r, g, b, a}
}

func maxChannels(most *[4]float64, values []float32) {
	for i, v := range values {
		if float64(v) > most[i&3] {
			most[i&3] = float64(v)
		}
	}
}
