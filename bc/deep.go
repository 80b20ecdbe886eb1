package bc

import (
	"cmp"
	"encoding/binary"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// DecodeDeep decompresses one slice of DXT2 or DXT4 into [pixel.RGBA16] of the same size.
// It is slower than [Decode], whose rounding to bytes would grow when colour is divided by alpha.
func DecodeDeep(dst, src texture.Surface) error {
	if !src.Format.Info().Premultiplied || dst.Format != pixel.RGBA16 || dst.Width != src.Width || dst.Height != src.Height {
		return texture.Invalidf("%dx%d %v cannot be decoded to %dx%d %v", src.Width, src.Height, src.Format, dst.Width, dst.Height, dst.Format)
	}
	if err := cmp.Or(dst.Validate(), src.Validate()); err != nil {
		return err
	}
	le := binary.LittleEndian
	for y := range dst.Height {
		blocks, row := src.Pix[y/4*src.Pitch:], dst.Row(y, 0)
		for x := range dst.Width {
			alphas, colors, i := le.Uint64(blocks[x/4*16:]), le.Uint64(blocks[x/4*16+8:]), y%4*4+x%4
			step := [...]uint64{0, 3, 1, 2}[colors>>(32+2*i)&3]
			channel := func(shift int, top uint64) uint64 {
				return deepBlend(colors>>shift&top, colors>>(16+shift)&top, top, step, 3)
			}
			alpha := alphas >> (4 * i) & 15 * 0x1111
			if src.Format == pixel.DXT4 {
				alpha = rampAlpha(alphas&255, alphas>>8&255, alphas>>(16+3*i)&7)
			}
			le.PutUint64(row[8*x:], channel(11, 31)|channel(5, 63)<<16|channel(0, 31)<<32|alpha<<48)
		}
	}
	return nil
}

// deepBlend returns, in 16 bits, the value some steps of the way between two codes of which top stands for 1.
func deepBlend(first, last, top, step, steps uint64) uint64 {
	return ((first*(steps-step)+last*step)*0xFFFF + top*steps/2) / (top * steps)
}

func rampAlpha(first, last, index uint64) uint64 {
	switch {
	case index < 2:
		return deepBlend(first, last, 255, index, 1)
	case first > last:
		return deepBlend(first, last, 255, index-1, 7)
	case index < 6:
		return deepBlend(first, last, 255, index-1, 5)
	}
	return (index - 6) * 0xFFFF
}
