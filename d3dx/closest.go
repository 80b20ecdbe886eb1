package d3dx

import (
	"math"

	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/pixel"
)

// candidates are the formats that may replace another, in the order that breaks
// ties. A FourCC or a palette is used only when it is asked for.
var candidates = [...]pixel.Format{
	pixel.BGR8, pixel.BGRA8, pixel.BGRX8, pixel.RGBA8, pixel.RGBX8, pixel.B5G6R5, pixel.BGR5X1, pixel.BGR5A1,
	pixel.B2G3R3, pixel.B2G3R3A8, pixel.BGRA4, pixel.BGRX4, pixel.BGR10A2, pixel.RGB10A2, pixel.RGBA16, pixel.RG16,
	pixel.A8, pixel.LA8, pixel.LA4, pixel.L8, pixel.L16,
	pixel.R16F, pixel.RG16F, pixel.RGBA16F, pixel.R32F, pixel.RG32F, pixel.RGBA32F,
	pixel.RGBA8S, pixel.RGBA16S, pixel.RG8S, pixel.RG16S, pixel.UVLX8, pixel.U5V5L6, pixel.UVW10A2,
	pixel.D16, pixel.D24X8, pixel.D24S8, pixel.D32F,
}

// A swap leads from one format to another.
type swap struct{ from, to pixel.Format }

// swapped returns where the first swap from f leads, or else otherwise.
func swapped(swaps []swap, f, otherwise pixel.Format) pixel.Format {
	for _, s := range swaps {
		if s.from == f {
			return s.to
		}
	}
	return otherwise
}

// standIns replace a format that the device lacks, best first. If it lacks
// those too, the search starts from the first.
var standIns = [...]swap{
	{pixel.L8, pixel.BGRX8}, {pixel.LA8, pixel.BGRA8}, {pixel.LA4, pixel.BGRA4}, {pixel.L16, pixel.RGBA16},
	{pixel.P8, pixel.BGRA8}, {pixel.PA8, pixel.BGRA8},
	{pixel.UV8Cx, pixel.UVLX8}, {pixel.UV8Cx, pixel.RG8S},
	{pixel.RGB10A2XR, pixel.RGBA16F},
}

// alphaForms are what a colour key makes of a file's format, where the search
// would find another.
var alphaForms = [...]swap{
	{pixel.L8, pixel.LA8}, {pixel.L16, pixel.RGBA16}, {pixel.RGBX8, pixel.RGBA8},
	{pixel.RG8S, pixel.RGBA8S}, {pixel.R8S, pixel.RGBA8S}, {pixel.UV8Cx, pixel.RGBA8S},
	{pixel.BC4S, pixel.RGBA8S}, {pixel.BC5S, pixel.RGBA8S},
}

// closest returns the format nearest to want that a device supports, or
// [pixel.Unknown].
func closest(want pixel.Format, supports func(pixel.Format) bool) pixel.Format {
	if supports(want) {
		return want
	}
	if want.Info().SRGB {
		return closest(want.WithSRGB(false), supports)
	}
	for _, s := range standIns {
		if s.from == want && supports(s.to) {
			return s.to
		}
	}
	return profileOf(swapped(standIns[:], want, want)).nearest(supports)
}

// withAlpha returns the format nearest to f that can hold a keyed texel.
func withAlpha(f pixel.Format) pixel.Format {
	if f.HasAlpha() || f.Class() == pixel.Depth {
		return f
	}
	want := profileOf(f)
	want.bits[alpha] = 1
	keepsRed := func(c pixel.Format) bool { return profileOf(c).bits[0] >= want.bits[0] }
	return swapped(alphaForms[:], f, want.nearest(keepsRed).WithSRGB(f.Info().SRGB))
}

const alpha = 3 // the index of that channel

// A profile is what the search knows of a format.
type profile struct {
	kind  pixel.Kind // Unorm, Snorm or Float
	class pixel.Class
	bits  [4]int
	is24  bool
}

func profileOf(f pixel.Format) profile {
	if f.Compressed() {
		f = bc.Texels(f)
	}
	info := f.Info()
	p := profile{kind: max(info.Channels[0].Kind, pixel.Unorm), is24: info.BlockBytes == 3}
	if info.Class == pixel.Luminance || info.Class == pixel.Depth {
		p.class = info.Class
	}
	for i, c := range info.Channels {
		p.bits[i] = int(c.Bits)
		if c.Kind == pixel.Uint && p.class != pixel.Depth || c.Kind == pixel.Sint {
			p.bits[i] = 32 // Direct3D 9 has no integers, and halves would round them
		}
	}
	if p.kind != pixel.Unorm && p.kind != pixel.Snorm {
		p.kind = pixel.Float
	}
	return p
}

func (want profile) nearest(allowed func(pixel.Format) bool) pixel.Format {
	best, least := pixel.Unknown, math.MaxInt
	for _, f := range candidates {
		if penalty := want.penalty(profileOf(f)); penalty < least && allowed(f) {
			best, least = f, penalty
		}
	}
	return best
}

// penalty says how badly got replaces want. It is [math.MaxInt] if it cannot.
func (want profile) penalty(got profile) int {
	if got.is24 && !want.is24 || (got.class == pixel.Depth) != (want.class == pixel.Depth) {
		return math.MaxInt
	}
	total := 0
	if got.kind != want.kind || got.class != want.class {
		total = 512
	}
	for i, weight := range [...]int{2, 2, 2, 1} {
		switch {
		case want.bits[i] > 0 && got.bits[i] == 0:
			return math.MaxInt
		case want.bits[i] == 0 && got.bits[i] > 0:
			total += 32
		}
		surplus := got.bits[i] - want.bits[i]
		total += weight * max(surplus, -8*surplus)
	}
	return total
}
