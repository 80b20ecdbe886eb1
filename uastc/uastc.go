package uastc

//go:generate go run ./_generate

import (
	"cmp"

	"github.com/texkiln/texkiln/internal/blockwalk"
	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

const blockBytes = 16

// Texels returns the format that UASTC is encoded from and decoded to, or [pixel.Unknown] for any other format.
func Texels(format pixel.Format) pixel.Format {
	if format.WithSRGB(false) != pixel.UASTC {
		return pixel.Unknown
	}
	return pixel.RGBA8
}

// Decode decompresses src into dst, which is [pixel.RGBA8] of the same size. An invalid block
// is magenta. Like Basis Universal's own transcoder, it rounds alike whatever the sRGB tag.
func Decode(dst, src texture.Surface) error {
	if err := blockwalk.Check(&src, &dst, Texels(src.Format)); err != nil {
		return err
	}
	var w blockwalk.Walker
	for w.Start(&src, &dst, false); w.Next(); {
		r := w.Run()
		decodeBlocks(r.Texels, r.Pitch, r.Blocks, r.N)
	}
	return nil
}

// HasAlpha reports whether any texel of some blocks is less than opaque.
func HasAlpha(blocks []byte) bool {
	const pitch = cpu.MaxLanes * 16
	var stage [cpu.MaxLanes * blockBytes]byte
	var texels [4 * pitch]byte
	for len(blocks) >= blockBytes {
		n := copy(stage[:], blocks) / blockBytes
		decodeBlocks(texels[:], pitch, stage[:], n)
		for y := range 4 {
			for at := 3; at < 16*n; at += 4 {
				if texels[y*pitch+at] != 255 {
					return true
				}
			}
		}
		blocks = blocks[n*blockBytes:]
	}
	return false
}

// Transcodes reports whether [Transcode] can make one format of another.
func Transcodes(to, from pixel.Format) bool {
	to = to.WithSRGB(false)
	return Texels(from) != pixel.Unknown && (to == pixel.ASTC4x4 || to == pixel.BC7)
}

// Transcode turns the blocks of src into those of dst, which has the same size, with no search.
// ASTC 4x4 loses nothing. BC7 loses a little, but keeps endpoints whose alpha is 0 or 255.
func Transcode(dst, src texture.Surface) error {
	switch {
	case !Transcodes(dst.Format, src.Format):
		return texture.Unsupportedf("%v cannot be transcoded to %v", src.Format, dst.Format)
	case dst.Width != src.Width || dst.Height != src.Height || dst.Depth != src.Depth:
		return texture.Invalidf("the surfaces are %dx%dx%d and %dx%dx%d", src.Width, src.Height, src.Depth, dst.Width, dst.Height, dst.Depth)
	}
	if err := cmp.Or(dst.Validate(), src.Validate()); err != nil {
		return err
	}
	convert := toBC7
	if dst.Format.IsASTC() {
		convert = toASTC
	}
	for z := range src.Depth {
		for y := range src.Format.Rows(src.Height) {
			row := src.Row(y, z)
			convert(dst.Row(y, z), row, len(row)/blockBytes)
		}
	}
	return nil
}
