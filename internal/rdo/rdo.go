package rdo

//go:generate go run ./_generate

import (
	"math"
	"math/bits"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// Effort is the time for a texel, as a multiple of the time to convert one.
const Effort = 64

// BandRows returns the height of the bands to cut a surface into: a power of two. Each
// band starts with nothing to look back on, so lower ones would save less.
func BandRows(width int) int {
	const texels = 256 << 10
	return 4 << max(bits.Len(uint(texels/4/width))-1, 0)
}

// Supports reports whether [Optimize] takes a format.
func Supports(f pixel.Format) bool { return formats[f.WithSRGB(false)] != nil }

// quickFrom has the slow encoders, and the strength from which so many of their blocks
// are replaced that encoding them quickly costs little.
var quickFrom = map[pixel.Format]float64{pixel.UASTC: 2, pixel.BC7: 4}

// DraftQuality returns the quality at which to encode the blocks for [Optimize].
func DraftQuality(f pixel.Format, strength float64, quality recipe.Quality) recipe.Quality {
	if from, slow := quickFrom[f.WithSRGB(false)]; slow && strength >= from && quality == recipe.Normal {
		return recipe.Fast
	}
	return quality
}

// Optimize rewrites the blocks of one band but for its twins. They were encoded from texels in
// a format that their encoder takes. The strength is above 0 and at most 10. Alphas of 0 and 255
// that are exact stay so. The result depends on nothing but the arguments.
func Optimize(encoded, texels texture.Surface, twins Twins, strength float64, quality recipe.Quality) error {
	if !Supports(encoded.Format) {
		return texture.Unsupportedf("%v has no rate-distortion encoding", encoded.Format)
	}
	codec := blocks.CodecOf(encoded.Format)
	decoded := texture.Surface{Format: codec.Texels(encoded.Format), Width: encoded.Width, Height: encoded.Height, Depth: 1}
	decoded.Pitch = decoded.Format.Pitch(decoded.Width)
	decoded.SlicePitch = decoded.Pitch * decoded.Height
	memory, err := alloc.Borrow(decoded.SlicePitch)
	if err != nil {
		return err
	}
	defer alloc.Return(memory)
	decoded.Pix = (*memory)[:decoded.SlicePitch]
	if err := codec.Decode(decoded, encoded); err != nil {
		return err
	}
	// A lower strength would make prices too small to divide by.
	const least = 1.0 / 1024
	scale := float32(max(strength, least) * math.Sqrt(max(strength, least)))
	o := optimizers.Get().(*optimizer)
	defer optimizers.Put(o)
	for _, p := range formats[encoded.Format.WithSRGB(false)] {
		o.run(job{p, encoded, texels, decoded, twins, quality, scale})
	}
	return nil
}
