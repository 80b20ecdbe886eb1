package rows

import (
	"encoding/binary"

	"github.com/texkiln/texkiln/pixel"
)

// A Shuffle converts between formats whose channels are whole bytes, giving what
// unpacking and packing would.
type Shuffle struct {
	sizes int
	// Each holds four bytes. Byte i of a new texel is old[Pick[i]]&Keep[i] | Set[i].
	Pick, Keep, Set uint32
}

// NewShuffle returns the shuffle between two formats, if there is one.
func NewShuffle(dst, src pixel.Format, rules Rules) (Shuffle, bool) {
	to, from := dst.Info(), src.Info()
	if !bytewise(to) || !bytewise(from) || to.Class == pixel.Luminance && from.Class != pixel.Luminance {
		return Shuffle{}, false
	}
	in := from.Channels
	if in[1].Kind == pixel.Absent && (from.Class == pixel.Luminance || rules == Usual) {
		in[1], in[2] = in[0], in[0]
	}
	s := Shuffle{sizes: 10*from.BlockBytes + to.BlockBytes}
	if rules == Usual {
		s.Set = 0xFFFFFFFF
	}
	for c, out := range to.Channels {
		if out.Kind == pixel.Absent {
			continue
		}
		s.Set &^= 0xFF << out.Shift
		switch {
		case in[c].Kind != pixel.Absent:
			s.Pick |= uint32(in[c].Shift/8) << out.Shift
			s.Keep |= 0xFF << out.Shift
		case c == 3 || rules == Legacy && in[0].Kind != pixel.Absent:
			s.Set |= 0xFF << out.Shift
		}
	}
	return s, true
}

func bytewise(info pixel.Info) bool {
	for _, c := range info.Channels {
		if c.Kind != pixel.Absent && (c.Kind != pixel.Unorm || c.Bits != 8) {
			return false
		}
	}
	return info.Class == pixel.Plain || info.Class == pixel.Luminance
}

// Apply converts n texels.
func (s Shuffle) Apply(dst, src []byte, n int) { shuffle(s.sizes, dst, src, s.Pick, s.Keep, s.Set, n) }

// HalfMaker returns a function that turns n texels into RGBA16F in one pass, as
// stored or through the quick sRGB curve. It is nil unless they are four bytes each.
func HalfMaker(format pixel.Format, toLight bool) func(dst, src []byte, n int) {
	s, ok := NewShuffle(pixel.RGBA8, format, Usual)
	if !ok || format.Pitch(1) != 4 {
		return nil
	}
	kernel := bytesToHalves
	if toLight {
		kernel = bytesToLightHalves
	}
	return func(dst, src []byte, n int) { kernel(dst, src, s.Pick, s.Keep, s.Set, n) }
}

// Expander returns a function that turns n texels of an indexed format into RGBA8.
func Expander(format pixel.Format, palette *pixel.Palette) func(dst, src []byte, n int) {
	var entries [256]uint32
	for i, e := range orWhite(palette) {
		entries[i] = binary.LittleEndian.Uint32(e[:])
	}
	lookUp := lookUp1
	if format == pixel.PA8 {
		lookUp = lookUp2
	}
	return func(dst, src []byte, n int) { lookUp(dst, src, entries[:], n) }
}

// Indexer returns a function that turns n texels of RGBA8 into an indexed format,
// taking the first of the nearest entries. Where the format has an alpha of its
// own, that of the entries does not count.
func Indexer(format pixel.Format, palette *pixel.Palette) func(dst, src []byte, n int) {
	nearest, alphaWeight := nearest1, int32(1)
	if format == pixel.PA8 {
		nearest, alphaWeight = nearest2, 0
	}
	pair := func(low, high int32) int32 { return -32*low&0xFFFF | -32*high<<16 }
	terms := make([]int32, 0, 3*256)
	palette = orWhite(palette)
	for i, e := range palette {
		if i > 0 && e == palette[i-1] {
			continue
		}
		r, g, b, a := int32(e[0]), int32(e[1]), int32(e[2]), int32(e[3])*alphaWeight
		terms = append(terms, pair(r, b), pair(g, a), (r*r+g*g+b*b+a*a)<<8|int32(i))
	}
	return func(dst, src []byte, n int) { nearest(dst, src, terms, len(terms)/3, n) }
}

func orWhite(p *pixel.Palette) *pixel.Palette {
	if p == nil {
		return pixel.NewPalette()
	}
	return p
}

// A Light goes between sRGB bytes and linear light in one pass. It gives what
// unpacking or packing with the quick curve would.
type Light struct {
	key     int
	shuffle Shuffle
}

// LightReader returns the Light that unpacks a format, and weighs it if asked, or nil if there is none.
func LightReader(format pixel.Format, weigh bool) *Light {
	shuffle, ok := NewShuffle(pixel.RGBA8, format, Usual)
	return newLight(shuffle, ok, format.Pitch(1), weigh)
}

// LightWriter returns the Light that packs a format, or nil if there is none.
func LightWriter(format pixel.Format) *Light {
	shuffle, ok := NewShuffle(format, pixel.RGBA8, Usual)
	return newLight(shuffle, ok, format.Pitch(1), false)
}

func newLight(shuffle Shuffle, ok bool, size int, weigh bool) *Light {
	switch {
	case ok && size == 4 && weigh:
		return &Light{41, shuffle}
	case ok && size >= 3 && !weigh:
		return &Light{10 * size, shuffle}
	}
	return nil
}

// Unpack reads n texels.
func (l *Light) Unpack(dst Row, src []byte, n int) {
	unpackLight(l.key, dst.Data, dst.Pitch, src, l.shuffle.Pick, l.shuffle.Keep, l.shuffle.Set, n)
}

// Halve reads n means of 2x2 texels, of a format of four bytes.
func (l *Light) Halve(dst Row, upper, lower []byte, n int) {
	halveLight(l.key, dst.Data, dst.Pitch, upper, lower, l.shuffle.Pick, l.shuffle.Keep, l.shuffle.Set, n)
}

// Pack writes n texels.
func (l *Light) Pack(dst []byte, src Row, rounding *Rounding, n int) {
	packLight(l.key, dst, src.Data, src.Pitch, rounding[:], l.shuffle.Pick, l.shuffle.Keep, l.shuffle.Set, n)
}
