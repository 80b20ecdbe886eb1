// Package bc compresses and decompresses the block formats BC1 to BC7.
package bc

import (
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A Quality trades speed for accuracy.
type Quality uint8

// The qualities.
const (
	Normal Quality = iota
	Fast
	Best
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

// Encode compresses src into dst, which has the same size. The format of src
// is [Texels] of that of dst; [pixel.RGBX8] may stand in for [pixel.RGBA8].
// It works on the calling goroutine and does not allocate.
func Encode(dst, _ texture.Surface, _ Quality) error {
	return texture.Unsupportedf("cannot encode %v", dst.Format)
}

// Decode decompresses src into dst, which has the same size and the format
// [Texels] of that of src. It works on the calling goroutine and does not allocate.
func Decode(_, src texture.Surface) error {
	return texture.Unsupportedf("cannot decode %v", src.Format)
}
