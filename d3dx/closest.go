package d3dx

import (
	"slices"

	"github.com/texkiln/texkiln/pixel"
)

// Microsoft's page on D3DXCheckTextureRequirements gives the aims of replacing
// a format, but not their order. The order here is the one that yields every
// choice that D3DX is known to make.

// criteria rank the formats that have all the wanted channels. Less is better,
// and each one only breaks the ties of those before it.
var criteria = [...]func(want, got layout) int{
	changeOfNumbers,  // L16 becomes A2R10G10B10 sooner than a float format
	worstShareLost,   // A8R3G3B2 becomes A8R8G8B8, not A4R4G4B4
	allBitsLost,      // X8R8G8B8 becomes R5G6B5 sooner than X1R5G5B5
	channelsAdded,    // X1R5G5B5 becomes R5G6B5, not A1R5G5B5
	spareColourBits,  // R3G3B2 becomes X4R4G4B4 sooner than X1R5G5B5
	bytesOfTexel,     // L8 with a colour key becomes A8L8, not A8R8G8B8
	changeOfRGBOrder, // X8B8G8R8 with a colour key becomes A8B8G8R8
}

// closest returns want, or else the best of the formats that can take its
// place. It returns [pixel.Unknown] if the device supports none.
func closest(want pixel.Format, supports func(pixel.Format) bool) pixel.Format {
	first := []pixel.Format{want, want.WithSRGB(false)}
	if want == pixel.UV8Cx {
		first[1] = pixel.UVLX8 // as D3DX does, though V8U8 would hold as much
	}
	if want.WithSRGB(false) == pixel.ETC1 { // its blocks are also ETC2's
		first = slices.Insert(append(first, pixel.ETC2RGB), 1, pixel.ETC2RGB.WithSRGB(want.Info().SRGB))
	}
	if i := slices.IndexFunc(first, supports); i >= 0 {
		return first[i]
	}
	return substitute(want, layoutOf(want), supports)
}

// withAlpha returns the format for a file's texels once a colour key has made
// some of them transparent.
func withAlpha(f pixel.Format) pixel.Format {
	switch {
	case f.HasAlpha(), f.Class() == pixel.Depth:
		return f
	case f == pixel.B5G6R5:
		return pixel.BGR5A1 // one bit of green is not worth twice the memory
	}
	keyed := layoutOf(f)
	keyed.bits[alpha] = 1
	return substitute(f, keyed, func(pixel.Format) bool { return true })
}

// substitute returns the supported format that best holds a layout. It keeps
// the sRGB tag of the original if it can, since a GPU samples by the tag.
func substitute(original pixel.Format, want layout, supports func(pixel.Format) bool) pixel.Format {
	best := pixel.Unknown
	for _, f := range replacements {
		got := layoutOf(f)
		better := want.fitsIn(got) && (best == pixel.Unknown || prefers(want, got, layoutOf(best)))
		if better && supports(f) {
			best = f
		}
	}
	if tagged := best.WithSRGB(original.Info().SRGB); best.Valid() && supports(tagged) {
		return tagged
	}
	return best
}

// replacements are the formats that a caller can be given without asking for
// them. That rules out what Direct3D 9 lacks, FourCC, palette and 24-bit formats,
// and two that are made for one purpose: a display's, and one to lock.
var replacements = slices.DeleteFunc(pixel.Formats(), func(f pixel.Format) bool {
	info := f.Info()
	ordinary := info.Class == pixel.Plain || info.Class == pixel.Luminance || info.Class == pixel.Depth
	special := f == pixel.RGB10A2XR || f == pixel.D16Lockable
	return !ordinary || special || info.D3D == 0 || info.BlockBytes == 3
})

const alpha = 3 // the index of that channel

// A layout is what the texels of a format hold once they are decoded.
type layout struct {
	numbers  pixel.Kind // Unorm, Snorm, Float, or an integer kind
	bits     [4]int     // of red, green, blue and alpha, or of depth and stencil
	bytes    int
	grey     bool // red, green and blue are one stored channel
	depth    bool
	redFirst bool // the order is ABGR, not Direct3D's usual ARGB
}

func layoutOf(f pixel.Format) layout {
	info := f.Info()
	red, blue := info.Channels[0], info.Channels[2]
	l := layout{
		numbers: red.Kind, bytes: info.BlockBytes, grey: info.Class == pixel.Luminance, depth: info.Class == pixel.Depth,
		redFirst: info.Class == pixel.Plain && red.Shift < blue.Shift,
	}
	for i, c := range info.Channels {
		l.bits[i] = int(c.Bits)
		if info.Class == pixel.Block && i != alpha && c.Bits > 0 {
			l.bits[i] = max(l.bits[i], 8) // colours between the endpoints are finer than those
		}
	}
	switch {
	case l.grey:
		l.bits[1], l.bits[2] = l.bits[0], l.bits[0]
	case info.Class == pixel.Indexed:
		l.numbers, l.bits = pixel.Unorm, [4]int{8, 8, 8, 8}
	case red.Kind == pixel.Absent:
		l.numbers = pixel.Unorm
	case red.Kind == pixel.Ufloat, red.Kind == pixel.Biased:
		l.numbers = pixel.Float
	}
	return l
}

// fitsIn reports whether got has a place for each of the wanted channels.
func (want layout) fitsIn(got layout) bool {
	for i := range want.bits {
		if want.bits[i] > 0 && got.bits[i] == 0 {
			return false
		}
	}
	mixesColours := got.grey && !want.grey && want.bits[0] > 0
	return !mixesColours && got.depth == want.depth
}

// prefers reports whether a is a better replacement than b.
func prefers(want, a, b layout) bool {
	for _, cost := range criteria {
		if costA, costB := cost(want, a), cost(want, b); costA != costB {
			return costA < costB
		}
	}
	return false
}

// changeOfNumbers ranks the wanted kind first. Floats come next, since any
// value stays what it was; the others shift or clip it.
func changeOfNumbers(want, got layout) int {
	return slices.Index([]pixel.Kind{want.numbers, pixel.Float, pixel.Unorm, pixel.Snorm}, got.numbers)
}

// significand gives the bits of a whole number that a float of some size keeps.
var significand = [...]int{16: 11, 32: 24}

// bitsGained is negative for a channel that loses bits, and zero for one that is not wanted.
func bitsGained(want, got layout) (gained [4]int) {
	for i, bits := range got.bits {
		if got.numbers == pixel.Float && want.numbers != pixel.Float {
			bits = significand[bits]
		}
		if want.bits[i] > 0 {
			gained[i] = bits - want.bits[i]
		}
	}
	return gained
}

// worstShareLost is the percentage of its bits that the worst channel loses.
func worstShareLost(want, got layout) (percent int) {
	for i, gained := range bitsGained(want, got) {
		if gained < 0 {
			percent = max(percent, -100*gained/want.bits[i])
		}
	}
	return percent
}

func allBitsLost(want, got layout) (lost int) {
	for _, gained := range bitsGained(want, got) {
		lost += max(-gained, 0)
	}
	return lost
}

func channelsAdded(want, got layout) (added int) {
	if got.grey {
		got.bits[1], got.bits[2] = 0, 0
	}
	for i := range got.bits {
		if got.bits[i] > 0 && want.bits[i] == 0 {
			added++
		}
	}
	return added
}

func spareColourBits(want, got layout) (spare int) {
	gains := bitsGained(want, got)
	for _, gained := range gains[:alpha] {
		spare += max(gained, 0)
	}
	return spare
}

func bytesOfTexel(_, got layout) int { return got.bytes }

func changeOfRGBOrder(want, got layout) int {
	if got.redFirst != want.redFirst {
		return 1
	}
	return 0
}
