package astc

//go:generate go run ./_generate

import (
	"slices"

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

const blockBytes = 16

// Texels returns the uncompressed format that an ASTC format is encoded from
// and decoded to, or [pixel.Unknown] if it is not ASTC.
func Texels(format pixel.Format) pixel.Format {
	switch {
	case !format.IsASTC():
		return pixel.Unknown
	case format.IsFloat():
		return pixel.RGBA16F
	}
	return pixel.RGBA8
}

// Effort returns about how long encoding a texel takes, as a multiple of the time
// for converting one between uncompressed formats.
func Effort(pixel.Format, Quality) int { return 16 }

// Encode compresses src into dst, which has the same size. The format of src is
// [pixel.RGBA8], or [pixel.RGBX8] for opaque texels. Its sRGB tag is ignored: values
// are compressed as they are stored. HDR formats are refused. It works on the
// calling goroutine, in memory that later calls use again.
func Encode(dst, src texture.Surface, quality Quality) error {
	return checkAndEncode(dst, src, quality, false)
}

// EncodeColor is [Encode] for texels whose alpha is coverage. At 4x4 and 5x4, every alpha of 0
// or 255 stays exact. Larger blocks have no room for that, and are as from Encode.
func EncodeColor(dst, src texture.Surface, quality Quality) error {
	return checkAndEncode(dst, src, quality, true)
}

func checkEncoding(format pixel.Format, quality Quality) error {
	if quality > Best {
		return texture.Invalidf("quality %d is not Fast, Normal or Best", quality)
	}
	if Texels(format) == pixel.RGBA16F {
		return texture.Unsupportedf("%v can be read but not written: there is no encoder for HDR ASTC (BC6H stores HDR)", format)
	}
	return nil
}

func checkAndEncode(dst, src texture.Surface, quality Quality, exactAlpha bool) error {
	if err := checkEncoding(dst.Format, quality); err != nil {
		return err
	}
	opaque := src.Format == pixel.RGBX8
	if opaque {
		src.Format = pixel.RGBA8
	}
	if err := blockwalk.Check(&dst, &src, Texels(dst.Format)); err != nil {
		return err
	}
	encode(newTiling(&dst, &src), quality, opaque, exactAlpha)
	return nil
}

// Decode decompresses src into dst, which has the same size and the format
// [Texels] of that of src. An illegal block becomes magenta, and so do HDR texels
// in a format that is not HDR. It works on the calling goroutine and does not allocate.
func Decode(dst, src texture.Surface) error {
	if err := blockwalk.Check(&src, &dst, Texels(src.Format)); err != nil {
		return err
	}
	d := decoder{tiling: newTiling(&src, &dst)}
	d.decode()
	return nil
}

// HasHDR reports whether any of some ASTC blocks, of any footprint, is HDR. A
// file that does not say whether it is HDR can be told by this.
func HasHDR(blocks []byte) bool {
	var marks [1024]byte
	for chunk := range slices.Chunk(blocks, len(marks)*blockBytes) {
		n := len(chunk) / blockBytes
		markHDR(marks[:], chunk, n)
		if slices.Contains(marks[:n], 1) {
			return true
		}
	}
	return false
}
