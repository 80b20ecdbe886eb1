package raster

import (
	"math"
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
	// Writers leave the alpha mask of 32-bit texels in place when they write smaller ones.
	if bits.TrailingZeros32(m[3]) >= 8*size {
		m[3] = 0
	}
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
	return format, m.converter(size, format.Pitch(1)/4), nil
}

func unsigned(info pixel.Info) bool {
	for _, c := range info.Channels {
		if c.Kind != pixel.Absent && c.Kind != pixel.Unorm {
			return false
		}
	}
	return true
}

// converter returns the way to four channels of depth bytes each.
func (m Masks) converter(size, depth int) Convert {
	full := uint32(1)<<(8*depth) - 1
	var fields []uint32
	for _, mask := range m {
		shift := max(bits.TrailingZeros32(mask), bits.Len32(mask)-16) % 32 // only the top 16 bits count
		fields = append(fields, mask, uint32(shift), math.Float32bits(float32(full)/float32(max(mask>>shift, 1))))
	}
	var fill uint32
	if m[3] == 0 {
		fill = full << (32 - 8*depth)
	}
	return func(dst, src []byte) { widen([2]int{size, depth}, dst, src, fields, fill, len(src)/size) }
}
