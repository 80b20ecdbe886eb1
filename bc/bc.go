package bc

//go:generate go run ./_generate

import (
	"github.com/texkiln/texkiln/internal/blockwalk"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// A Quality trades speed for accuracy. The zero value is [Normal].
type Quality = recipe.Quality

// The qualities.
const (
	Normal = recipe.Normal
	Fast   = recipe.Fast
	Best   = recipe.Best
)

// Texels returns the uncompressed format that a block format is encoded from
// and decoded to, or [pixel.Unknown] if it is not a block format.
func Texels(format pixel.Format) pixel.Format {
	switch format.WithSRGB(false) {
	case pixel.BC1, pixel.BC2, pixel.BC3, pixel.DXT2, pixel.DXT4, pixel.BC7:
		return pixel.RGBA8
	case pixel.BC4:
		return pixel.R8
	case pixel.BC4S:
		return pixel.R8S
	case pixel.BC5:
		return pixel.RG8
	case pixel.BC5S:
		return pixel.RG8S
	case pixel.BC6H, pixel.BC6HS:
		return pixel.RGBA16F
	}
	return pixel.Unknown
}

// Effort returns about how long encoding a texel takes, as a multiple of the time
// for converting one between uncompressed formats.
func Effort(format pixel.Format, quality Quality) int {
	if quality != Fast || isBPTC(format.WithSRGB(false)) {
		return 16
	}
	return 2
}

// Encode compresses src into dst, which has the same size. The format of src
// is [Texels] of that of dst; [pixel.RGBX8] may stand in for [pixel.RGBA8].
// The sRGB tags of both are ignored: values are compressed as they are stored.
// It works on the calling goroutine and does not allocate.
func Encode(dst, src texture.Surface, quality Quality) error {
	return encode(dst, src, task{quality: quality})
}

// EncodeColor is [Encode] for texels whose alpha is coverage. In BC7 too, alphas of
// 0 and 255 then stay exact in every block, at some cost to the colour beside soft edges.
func EncodeColor(dst, src texture.Surface, quality Quality) error {
	return encode(dst, src, task{quality: quality, pinAlpha: true})
}

// Weights multiply the squared errors of red, green and blue. Only their ratios count, down to 1 in 256.
type Weights = recipe.Weights

// TakesWeights reports whether [EncodeAs] heeds them in a format: BC1 to BC3.
func TakesWeights(format pixel.Format) bool {
	return Texels(format) == pixel.RGBA8 && format.WithSRGB(false) != pixel.BC7
}

// EncodeAs is [Encode] with all that an encoding asks for, as far as the format heeds it.
// [Fast] measures no error in BC1 to BC3, so with weights it acts as [Normal].
func EncodeAs(dst, src texture.Surface, how texture.Encoding) error {
	t, err := taskOf(dst.Format, how)
	if err != nil {
		return err
	}
	return encode(dst, src, t)
}

func taskOf(format pixel.Format, how texture.Encoding) (task, error) {
	const most = 256
	t := task{quality: how.Quality, pinAlpha: how.ExactAlpha}
	switch weighted := how.Weights != (Weights{}) && TakesWeights(format); {
	case weighted && !how.Weights.Valid():
		return t, texture.Invalidf("the weights %v are not all finite and at least 0", how.Weights)
	case weighted:
		if t.weights = how.Weights; t.quality == Fast {
			t.quality = Normal
		}
	case how.AlphaWeight > 0:
		t.alphaWeight = min(max(how.AlphaWeight, 1./most), most)
	case how.AlphaWeight != 0:
		return t, texture.Invalidf("the weight of alpha is %v, and not at least 0", how.AlphaWeight)
	}
	return t, nil
}

// encoding returns t for making a format from some texels.
func (t task) encoding(format, texels pixel.Format) (task, error) {
	if t.quality > Best {
		return t, texture.Invalidf("quality %d is not Fast, Normal or Best", t.quality)
	}
	t.opaque = texels == pixel.RGBX8 && Texels(format) == pixel.RGBA8
	t.encode, t.pinAlpha = true, t.pinAlpha && !t.opaque
	return t, nil
}

func encode(dst, src texture.Surface, t task) error {
	t, err := t.encoding(dst.Format, src.Format)
	if err != nil {
		return err
	}
	if t.opaque {
		src.Format = pixel.RGBA8
	}
	return walk(&dst, &src, t)
}

// Decode decompresses src into dst, which has the same size and the format
// [Texels] of that of src. It works on the calling goroutine and does not allocate.
func Decode(dst, src texture.Surface) error {
	return walk(&src, &dst, task{})
}

// walk does a task to every block of a surface.
func walk(blocks, texels *texture.Surface, t task) error {
	if err := blockwalk.Check(blocks, texels, Texels(blocks.Format)); err != nil {
		return err
	}
	t.format = blocks.Format.WithSRGB(false)
	var w blockwalk.Walker
	for w.Start(blocks, texels, t.encode); w.Next(); {
		next := w.Run()
		if r := (run{next.Blocks, next.Texels, next.Pitch, next.N}); t.hasStages() {
			t.encodeInStages(r, w.TakeRows(), blocks.Pitch)
		} else {
			t.do(r)
		}
	}
	return nil
}
