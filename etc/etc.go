package etc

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

// Texels returns the uncompressed format that an ETC or EAC format is encoded from
// and decoded to, or [pixel.Unknown] for any other. EAC's 11 bits are extended to 16.
func Texels(format pixel.Format) pixel.Format {
	switch format.WithSRGB(false) {
	case pixel.ETC1, pixel.ETC2RGB, pixel.ETC2RGBA1, pixel.ETC2RGBA:
		return pixel.RGBA8
	case pixel.EACR11:
		return pixel.R16
	case pixel.EACR11S:
		return pixel.R16S
	case pixel.EACRG11:
		return pixel.RG16
	case pixel.EACRG11S:
		return pixel.RG16S
	}
	return pixel.Unknown
}

// Takes reports whether [Encode] takes other texels for a format than its [Texels]:
// those that are not signed are also made from [pixel.RGBA8] and [pixel.RGBX8].
func Takes(format, texels pixel.Format) bool {
	return format.IsETC() && !format.IsSigned() && (texels.WithSRGB(false) == pixel.RGBA8 || texels == pixel.RGBX8)
}

// Effort returns about how long encoding a texel takes, as a multiple of the time
// for converting one between uncompressed formats.
func Effort(_ pixel.Format, quality Quality) int {
	if quality == Fast {
		return 3
	}
	return 16
}

// Encode compresses src into dst, which has the same size. The format of src
// is [Texels] of that of dst, or another that it [Takes].
// The sRGB tags of both are ignored: values are compressed as they are stored.
// With punch-through alpha, a texel whose alpha is under 128 becomes transparent black.
// It works on the calling goroutine and does not allocate.
func Encode(dst, src texture.Surface, quality Quality) error {
	if quality > Best {
		return texture.Invalidf("quality %d is not Fast, Normal or Best", quality)
	}
	e := encoder{format: dst.Format.WithSRGB(false), texels: Texels(dst.Format), plans: plansUpTo(quality)}
	if Takes(dst.Format, src.Format) {
		e.texels = src.Format.WithSRGB(false)
	}
	if err := check(&dst, &src, e.texels); err != nil {
		return err
	}
	var w blockwalk.Walker
	for w.Start(&dst, &src, true); w.Next(); {
		e.encode(w.Run())
	}
	return nil
}

// Decode decompresses src into dst, which has the same size and the format
// [Texels] of that of src. An ETC1 block whose colours overflow, which that format
// leaves undefined, is read as ETC2. It works on the calling goroutine and does not allocate.
func Decode(dst, src texture.Surface) error {
	if err := check(&src, &dst, Texels(src.Format)); err != nil {
		return err
	}
	format := src.Format.WithSRGB(false)
	var w blockwalk.Walker
	for w.Start(&src, &dst, false); w.Next(); {
		switch r := w.Run(); format {
		case pixel.ETC2RGBA:
			decodeRGBA(r.Blocks, r.Texels, r.Pitch, r.N)
		case pixel.EACR11:
			decodeRUnsigned(r.Blocks, r.Texels, r.Pitch, r.N)
		case pixel.EACR11S:
			decodeRSigned(r.Blocks, r.Texels, r.Pitch, r.N)
		case pixel.EACRG11:
			decodeRGUnsigned(r.Blocks, r.Texels, r.Pitch, r.N)
		case pixel.EACRG11S:
			decodeRGSigned(r.Blocks, r.Texels, r.Pitch, r.N)
		default:
			decodeRGB(r.Blocks, r.Texels, r.Pitch, flag(format == pixel.ETC2RGBA1), r.N)
		}
	}
	return nil
}

func check(blocks, texels *texture.Surface, want pixel.Format) error {
	if !blocks.Format.IsETC() {
		return texture.Unsupportedf("%v is not an ETC or EAC format", blocks.Format)
	}
	return blockwalk.Check(blocks, texels, want)
}

// flag turns a condition into a kernel's parameter.
func flag(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}
