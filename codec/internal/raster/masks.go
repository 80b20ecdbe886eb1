package raster

import (
	"encoding/binary"
	"math/bits"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Masks pick red, green, blue and alpha from a little-endian texel.
type Masks [4]uint32

// MasksOf returns the masks of a format of up to 32 bits.
func MasksOf(f pixel.Format) Masks {
	var m Masks
	for i, c := range f.Info().Channels {
		m[i] = uint32((uint64(1)<<c.Bits - 1) << c.Shift)
	}
	return m
}

// Layout returns the unsigned format in which texels of size bytes with these
// masks are delivered, and the conversion, if they are not stored in it. Three
// equal colour masks mean grey.
func (m Masks) Layout(size int) (pixel.Format, Convert, error) {
	widest := 0
	for _, mask := range m {
		field := uint64(mask >> bits.TrailingZeros32(mask))
		if field&(field+1) != 0 || bits.Len32(mask) > 8*size {
			return 0, nil, texture.Invalidf("the channel mask %#x is not one run of bits in a %d-bit texel", mask, 8*size)
		}
		widest = max(widest, bits.Len64(field))
	}
	if widest == 0 {
		return 0, nil, texture.Invalidf("every channel mask is zero")
	}
	class, want := pixel.Plain, m
	if m[0] != 0 && m[0] == m[1] && m[0] == m[2] {
		class, want = pixel.Luminance, Masks{m[0], 0, 0, m[3]}
	}
	for _, f := range pixel.Formats() {
		if info := f.Info(); info.Class == class && info.BlockBytes == size && unsigned(info) && MasksOf(f) == want {
			return f, nil, nil
		}
	}
	format := pixel.RGBA8
	if widest > 8 {
		format = pixel.RGBA16
	} else if m[3] == 0 {
		format = pixel.RGBX8
	}
	return format, m.widen(size, format.Pitch(1)/4), nil
}

func unsigned(info pixel.Info) bool {
	for _, c := range info.Channels {
		if c.Kind != pixel.Absent && c.Kind != pixel.Unorm {
			return false
		}
	}
	return true
}

// widen converts to four channels of depth bytes each.
func (m Masks) widen(size, depth int) Convert {
	// A channel is the top 16 bits of its field, at most, looked up in a table.
	var shifts [4]uint
	var tables [4][]uint16
	full := uint32(1)<<(8*depth) - 1
	for c, mask := range m {
		shifts[c] = uint(max(bits.TrailingZeros32(mask), bits.Len32(mask)-16) % 32)
		top := mask >> shifts[c]
		tables[c] = make([]uint16, top+1)
		for code := range top {
			tables[c][code+1] = uint16(((code+1)*full + top/2) / top)
		}
	}
	if m[3] == 0 {
		tables[3][0] = uint16(full)
	}
	return func(dst, src []byte) {
		m, shifts, tables := m, shifts, tables
		for ; len(dst) > 0; dst, src = dst[4*depth:], src[size:] {
			t := load(src)
			r, g := uint64(tables[0][t&m[0]>>(shifts[0]&31)]), uint64(tables[1][t&m[1]>>(shifts[1]&31)])
			b, a := uint64(tables[2][t&m[2]>>(shifts[2]&31)]), uint64(tables[3][t&m[3]>>(shifts[3]&31)])
			if depth == 1 {
				binary.LittleEndian.PutUint32(dst, uint32(r|g<<8|b<<16|a<<24))
			} else {
				binary.LittleEndian.PutUint64(dst, r|g<<16|b<<32|a<<48)
			}
		}
	}
}

// load returns the word that src starts with, or as much of it as there is.
func load(src []byte) uint32 {
	if len(src) < 4 {
		var word [4]byte
		copy(word[:], src)
		return binary.LittleEndian.Uint32(word[:])
	}
	return binary.LittleEndian.Uint32(src)
}
