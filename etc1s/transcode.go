package etc1s

import (
	"github.com/texkiln/texkiln/etc"
	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// transcoders turn n blocks into those of another format. Both slices have room for whole vectors.
var transcoders = map[pixel.Format]func(dst, blocks []byte, n int){
	pixel.ETC1: toETC1, pixel.ETC2RGB: toETC1, pixel.ETC2RGBA: toETC2, pixel.BC7: toBC7, pixel.ASTC4x4: toASTC,
}

// Transcodes reports whether [Transcode] turns one format into another.
func Transcodes(to, from pixel.Format) bool {
	return from.WithSRGB(false) == pixel.ETC1S && transcoders[to.WithSRGB(false)] != nil
}

// batch is how many blocks are worked on at a time, where they must be copied.
const batch = 4 * cpu.MaxLanes

// Transcode turns ETC1S straight into ETC1, ETC2 RGB or RGBA, BC7 or ASTC 4x4 of the same size.
// ETC's colour is exact, and so are alphas of 0 and 255 in every format that has alpha.
// It works on the calling goroutine.
func Transcode(dst, src texture.Surface) error {
	if !Transcodes(dst.Format, src.Format) {
		return texture.Unsupportedf("%v is not transcoded to %v", src.Format, dst.Format)
	}
	if dst.Width != src.Width || dst.Height != src.Height || dst.Depth != src.Depth {
		return texture.Invalidf("the ETC1S surface is %dx%dx%d but the %v one is %dx%dx%d",
			src.Width, src.Height, src.Depth, dst.Format, dst.Width, dst.Height, dst.Depth)
	}
	for _, s := range [...]*texture.Surface{&dst, &src} {
		if err := s.Validate(); err != nil {
			return err
		}
	}
	transcode, size := transcoders[dst.Format.WithSRGB(false)], dst.Format.Pitch(1)
	columns, rows := (src.Width+3)/4, (src.Height+3)/4
	whole := columns &^ (cpu.MaxLanes - 1)
	var rest [2][16 * cpu.MaxLanes]byte
	for row := range rows * src.Depth {
		to, from := dst.Row(row%rows, row/rows), src.Row(row%rows, row/rows)
		if transcode(to, from, whole); whole < columns {
			copy(rest[0][:], from[16*whole:])
			transcode(rest[1][:], rest[0][:], columns-whole)
			copy(to[size*whole:size*columns], rest[1][:])
		}
	}
	return nil
}

func toETC1(dst, blocks []byte, n int) {
	for i := range n {
		*(*[8]byte)(dst[8*i:]) = [8]byte(blocks[16*i:])
	}
}

// toETC2 has alpha encoded anew, beside a black that takes no searching, and then puts the colour in.
func toETC2(dst, blocks []byte, n int) {
	const pitch = 16 * batch
	var texels [4 * pitch]byte
	for at := 0; at < n; at += batch {
		count := min(batch, n-at)
		decodeBlocks(blocks[16*at:], texels[:], pitch, count)
		for i := 0; i < len(texels); i += 8 {
			le.PutUint64(texels[i:], le.Uint64(texels[i:])&0xFF000000FF000000)
		}
		from, to := texture.NewSurface(pixel.RGBA8, 4*count, 4, 1), texture.NewSurface(pixel.ETC2RGBA, 4*count, 4, 1)
		from.Pix, from.Pitch, from.SlicePitch, to.Pix = texels[:], pitch, len(texels), dst[16*at:]
		_ = etc.Encode(to, from, etc.Normal) // the surfaces are valid
	}
	for i := range n {
		*(*[8]byte)(dst[16*i+8:]) = [8]byte(blocks[16*i:])
	}
}
