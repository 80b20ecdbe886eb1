package d3dx_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/pixel"
)

func TestClosestFormat(t *testing.T) {
	// Each format gives way to the next on a device that lacks it and those before.
	for _, names := range [][]string{
		// These are D3DX's own choices.
		{"R8G8B8", "X8R8G8B8"}, {"L8", "X8R8G8B8"}, {"P8", "A8R8G8B8"}, {"A8L8", "A8R8G8B8"}, {"A8R3G3B2", "A8R8G8B8"},
		{"DXT1", "A8R8G8B8"}, {"DXT3", "A8R8G8B8"}, {"DXT5", "A8R8G8B8"},
		{"R3G3B2", "X4R4G4B4", "X1R5G5B5", "R5G6B5"}, {"X1R5G5B5", "R5G6B5"},
		{"L16", "A16B16G16R16", "A2R10G10B10"}, {"CxV8U8", "X8L8V8U8", "V8U8"},
		// These are the smallest formats that lose nothing.
		{"A4L4", "A4R4G4B4"}, {"A8", "A8L8"}, {"X8R8G8B8", "X8B8G8R8", "A8R8G8B8"}, {"YUY2", "X8R8G8B8"},
		{"R32F", "G32R32F", "A32B32G32R32F"}, {"D16", "D24X8"}, {"BC6H", "A16B16G16R16F"}, {"BC5S", "V8U8"},
		{"RGB9E5", "A16B16G16R16F"}, {"RGBA8UI", "A16B16G16R16F"}, {"RGBA16UI", "A32B32G32R32F"}, {"R16", "G16R16"},
		{"BC7-sRGB", "BC7", "BGRA8-sRGB", "A8R8G8B8"},
	} {
		var lacks []d3dx.Format
		for _, name := range names {
			want := must(d3dx.ParseFormat(name))
			r, err := d3dx.CheckTextureRequirements(deviceWithout(lacks...), req{Format: must(d3dx.ParseFormat(names[0]))})
			if err != nil || r.Format != want {
				t.Errorf("%s without %v gave %v, %v; want %v", names[0], lacks, r.Format, err, want)
			}
			lacks = append(lacks, want)
		}
	}
	const d15s1 = 73
	for in, want := range map[req]d3dx.Format{
		{}:                     d3dx.FormatA8R8G8B8,
		{Format: d3dx.Default}: d3dx.FormatA8R8G8B8,
		{Format: d3dx.FormatDXT5, Usage: d3dx.UsageRenderTarget}: d3dx.FormatA8R8G8B8,
		{Format: d15s1, Usage: d3dx.UsageDepthStencil}:           d3dx.FormatD24S8,
		{Format: d3dx.FormatL8, Pool: d3dx.PoolScratch}:          d3dx.FormatL8,
	} {
		if r, err := d3dx.CheckTextureRequirements(deviceWithout(d3dx.FormatL8), in); err != nil || r.Format != want {
			t.Errorf("%+v gave %v, %v; want %v", in, r.Format, err, want)
		}
	}
}

// Where bits must go, as few as possible do.
func TestClosestFormatOnASixteenBitDevice(t *testing.T) {
	dev := memory.New(must(memory.Lookup("16-bit")))
	for in, want := range map[d3dx.Format]d3dx.Format{
		d3dx.FormatX8R8G8B8: d3dx.FormatR5G6B5, d3dx.FormatL8: d3dx.FormatR5G6B5, d3dx.FormatDXT1: d3dx.FormatA1R5G5B5,
		d3dx.FormatA8R8G8B8: d3dx.FormatA4R4G4B4, d3dx.FormatDXT3: d3dx.FormatA4R4G4B4, d3dx.FormatA8: d3dx.FormatA4R4G4B4,
	} {
		if r, err := d3dx.CheckTextureRequirements(dev, req{Format: in}); err != nil || r.Format != want {
			t.Errorf("%v gave %v, %v; want %v", in, r.Format, err, want)
		}
	}
}

// sampled returns the bits of each channel that a shader sees of a format.
func sampled(f pixel.Format) (bits [4]uint8) {
	for i, c := range f.Info().Channels {
		bits[i] = c.Bits
	}
	switch f.Class() {
	case pixel.Luminance:
		bits[1], bits[2] = bits[0], bits[0]
	case pixel.Indexed:
		bits = [4]uint8{8, 8, 8, 8}
	}
	return bits
}

// keepsChannels reports whether every channel of one format has a place of its own in another.
func keepsChannels(from, to pixel.Format) bool {
	has, gets := sampled(from), sampled(to)
	for i := range has {
		if has[i] > 0 && gets[i] == 0 {
			return false
		}
	}
	grey := from.Class() == pixel.Luminance || from == pixel.A8
	return (grey || to.Class() != pixel.Luminance) && (from.Class() == pixel.Depth) == (to.Class() == pixel.Depth)
}

// keepsValues reports whether one format has another's kind of number, and as many bits in each channel.
func keepsValues(from, to pixel.Format) bool {
	has, gets := sampled(from), sampled(to)
	for i := range has {
		if gets[i] < has[i] {
			return false
		}
	}
	kind := func(f pixel.Format) pixel.Kind { return max(f.Info().Channels[0].Kind, pixel.Unorm) }
	return kind(from) == kind(to)
}

// unasked reports whether Microsoft's page lets a format be chosen for a caller who asked for another.
func unasked(f pixel.Format) bool {
	info := f.Info()
	fourCC, special := info.D3D > 0xFF, []pixel.Format{pixel.P8, pixel.PA8, pixel.UV8Cx, pixel.RGB10A2XR, pixel.D16Lockable}
	return info.D3D != 0 && !fourCC && info.BlockBytes != 3 && !slices.Contains(special, f)
}

func TestClosestFormatLosesNothingThatADeviceCanKeep(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 400 {
		share := random.Float64()
		has := slices.DeleteFunc(pixel.Formats(), func(pixel.Format) bool { return random.Float64() > share })
		dev := memory.New(memory.Options{Formats: has})
		for _, want := range slices.DeleteFunc(pixel.Formats(), pixel.Format.IsBasis) {
			r, err := d3dx.CheckTextureRequirements(dev, req{Format: d3dx.FormatOf(want)})
			got := r.Format.Pixel()
			if want.WithSRGB(false) == pixel.ETC1 && !slices.Contains(has, want) && got.WithSRGB(false) == pixel.ETC2RGB && slices.Contains(has, got) {
				continue
			}
			if twin := want.WithSRGB(false); slices.Contains(has, want) || slices.Contains(has, twin) {
				if got != want && (got != twin || slices.Contains(has, want)) {
					t.Fatalf("%v became %v, %v on a device with %v", want, got, err, has)
				}
				continue
			}
			usable := slices.DeleteFunc(slices.Clone(has), func(f pixel.Format) bool { return !unasked(f) || !keepsChannels(want, f) })
			lossless := slices.ContainsFunc(usable, func(f pixel.Format) bool { return keepsValues(want, f) })
			var fault string
			switch {
			case len(usable) == 0 && errors.Is(err, d3dx.ErrNotAvailable):
			case !slices.Contains(has, got) || !slices.Contains(usable, got.WithSRGB(false)):
				fault = "is missing, drops a channel or was not to be chosen"
			case lossless && !keepsValues(want, got):
				fault = "loses bits or range for no reason"
			case got.Info().SRGB != (want.Info().SRGB && slices.Contains(has, got.WithSRGB(true)) && got.WithSRGB(true).Info().SRGB):
				fault = "has the wrong sRGB tag"
			}
			if fault != "" {
				t.Fatalf("%v became %v (%v), which %s, on a device with %v", want, got, err, fault, has)
			}
		}
	}
}
