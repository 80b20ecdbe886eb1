package raster

import (
	"encoding/binary"
	"slices"

	"github.com/texkiln/texkiln/pixel"
)

var le = binary.LittleEndian

// Unpack converts fields of 1, 2 or 4 bits, the first in a byte's highest bits,
// to bytes that hold field*scale ^ flip.
func Unpack(depth int, scale, flip byte) Convert {
	perByte := 8 / depth
	var table [256]uint64
	for b := range table {
		for i := range perByte {
			table[b] |= uint64(byte(b)<<(i*depth)>>(8-depth)*scale^flip) << (8 * i)
		}
	}
	return func(dst, src []byte) {
		for ; len(dst) >= 8; dst, src = dst[perByte:], src[1:] {
			le.PutUint64(dst, table[src[0]])
		}
		for i := range dst {
			dst[i] = byte(table[src[i/perByte]] >> (i % perByte * 8))
		}
	}
}

// AddAlpha16 converts texels of three 16-bit channels, or of one that is grey,
// to four channels with a constant alpha.
func AddAlpha16(channels int, alpha uint16) Convert {
	top := uint64(alpha) << 48
	return func(dst, src []byte) {
		if channels == 3 {
			pairs := len(dst) / 16
			addAlphaToPairs(dst, src, uint32(alpha)<<16, pairs)
			dst, src = dst[16*pairs:], src[12*pairs:]
		}
		for ; len(dst) >= 8; dst, src = dst[8:], src[2*channels:] {
			rgb := uint64(le.Uint16(src)) * 0x1_0001_0001
			if channels == 3 {
				rgb = uint64(le.Uint32(src)) | uint64(le.Uint16(src[4:]))<<32
			}
			le.PutUint64(dst, rgb|top)
		}
	}
}

// Lookup converts indices of size bytes to the colours that they pick.
func Lookup(size int, colors [][4]byte) Convert {
	return func(dst, src []byte) {
		for ; len(dst) >= 4; dst, src = dst[4:], src[size:] {
			*(*[4]byte)(dst) = colors[int(src[0])|int(src[size-1])<<(8*size-8)]
		}
	}
}

// Repeat fills dst with copies of a texel, which is not part of dst.
func Repeat(dst, texel []byte) {
	for n := copy(dst, texel); n < len(dst); n *= 2 {
		copy(dst[n:], dst[:n])
	}
}

// Spread copies samples of a size, which lie some steps apart, until dst ends.
func Spread(dst []byte, dstStep int, src []byte, srcStep, size int) {
	for i, j := 0, 0; i < len(dst); i, j = i+dstStep, j+srcStep {
		switch size {
		case 1:
			dst[i] = src[j]
		case 2:
			*(*[2]byte)(dst[i:]) = [2]byte(src[j:])
		default:
			*(*[4]byte)(dst[i:]) = [4]byte(src[j:])
		}
	}
}

// HasAlpha reports whether any texel of 2 or 4 bytes has a bit of its alpha set.
func HasAlpha(texels []byte, format pixel.Format) bool {
	mask, size := uint64(MasksOf(format)[3]), format.Pitch(1)
	for shift := 8 * size; shift < 64; shift *= 2 {
		mask |= mask << shift
	}
	var seen uint64
	for ; len(texels) >= 32; texels = texels[32:] {
		seen |= le.Uint64(texels) | le.Uint64(texels[8:]) | le.Uint64(texels[16:]) | le.Uint64(texels[24:])
	}
	for i, b := range texels {
		seen |= uint64(b) << (i % 8 * 8)
	}
	return seen&mask != 0
}

// Opaque reports whether every entry of a palette is. Nil is opaque white.
func Opaque(p *pixel.Palette) bool {
	return p == nil || !slices.ContainsFunc(p[:], func(c [4]byte) bool { return c[3] != 255 })
}
