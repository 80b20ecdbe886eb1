package etc1s

//go:generate go run ./_generate

import (
	"encoding/binary"

	"github.com/texkiln/texkiln/internal/blockwalk"
	"github.com/texkiln/texkiln/internal/codebook"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

var le = binary.LittleEndian

// Texels returns [pixel.RGBA8] for ETC1S, which is encoded from that and decoded to it, or else [pixel.Unknown].
func Texels(format pixel.Format) pixel.Format {
	if format.WithSRGB(false) == pixel.ETC1S {
		return pixel.RGBA8
	}
	return pixel.Unknown
}

// Effort returns about how long [Encode] takes for a texel, as a multiple of the time
// for converting one between uncompressed formats.
func Effort(pixel.Format, recipe.Quality) int { return 16 }

// Encode gives each block of dst its own best endpoint and selector, at any quality, with no regard
// for the size of a file. src has the same size, and is [pixel.RGBA8] or [pixel.RGBX8].
// Alphas of 0 and 255 stay exact. It works on the calling goroutine.
func Encode(dst, src texture.Surface, _ recipe.Quality) error {
	if err := checkSource(&dst, &src); err != nil {
		return err
	}
	var texels [batch * blockBytes]byte
	var endpoints [batch]uint32
	var errors errorTable
	columns, rows := (src.Width+3)/4, (src.Height+3)/4
	for row := range rows * src.Depth {
		out := dst.Pix[row/rows*dst.SlicePitch+row%rows*dst.Pitch:]
		for x := 0; x < columns; x += batch {
			n := min(batch, columns-x)
			for half := range 2 {
				gather(texels[:n*blockBytes], &src, x, row%rows, row/rows, half == 1)
				thorough.fit(endpoints[:], texels[:], half == 1, n)
				for i, e := range endpoints[:n] {
					endpoint := codebook.Endpoint(e)
					errors.measure(texels[i*blockBytes:], new(paletteOf(endpoint)), plainly)
					putBlock(out[16*(x+i)+8*half:], endpoint, errors.nearest())
				}
			}
		}
	}
	return nil
}

func checkSource(blocks, texels *texture.Surface) error {
	if texels.Format == pixel.RGBX8 {
		return check(blocks, texels, pixel.RGBX8)
	}
	return check(blocks, texels, pixel.RGBA8)
}

func check(blocks, texels *texture.Surface, want pixel.Format) error {
	if Texels(blocks.Format) == pixel.Unknown {
		return texture.Unsupportedf("%v is not ETC1S", blocks.Format)
	}
	return blockwalk.Check(blocks, texels, want)
}

func putBlock(dst []byte, e codebook.Endpoint, s codebook.Selector) {
	le.PutUint64(dst, uint64(e.Word())|uint64(s.Word())<<32)
}

// Decode decompresses src into dst, which has the same size and is [pixel.RGBA8].
// It works on the calling goroutine and does not allocate.
func Decode(dst, src texture.Surface) error {
	if err := check(&src, &dst, pixel.RGBA8); err != nil {
		return err
	}
	var w blockwalk.Walker
	for w.Start(&src, &dst, false); w.Next(); {
		r := w.Run()
		decodeBlocks(r.Blocks, r.Texels, r.Pitch, r.N)
	}
	return nil
}

// IsOpaque reports whether every texel of some blocks has an alpha of 255.
func IsOpaque(blocks []byte) bool {
	for opaque := codebook.Opaque; len(blocks) >= 16; blocks = blocks[16:] {
		alpha := le.Uint64(blocks[8:])
		if alpha == opaque {
			continue
		}
		shades, selector := codebook.EndpointOf(uint32(alpha)).Shades(1), codebook.SelectorOf(uint32(alpha>>32))
		for texel := range 16 {
			if shades[selector.Shade(texel)] != 255 {
				return false
			}
		}
		opaque = alpha
	}
	return true
}
