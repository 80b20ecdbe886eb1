package vulkan

import (
	"math"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// blockError returns how far a device may be from package bc in a channel of a block.
//
// Section 19.5.2 of the Direct3D 11.3 Functional Specification defines BC6H and BC7 to the
// bit. For the others it allows an absolute error, and 3% of the distance between the
// endpoints. One step is added to that, because package bc rounds to eight bits.
func blockError(format pixel.Format, block []byte, channel int) float64 {
	distance := func(a, b, unit float64) float64 { return math.Abs(a-b) / unit }
	switch format.WithSRGB(false) {
	case pixel.BC4, pixel.BC5:
		if ends := block[min(8*channel, len(block)):]; len(ends) > 0 {
			return 1.0/65535 + 0.03*distance(float64(ends[0]), float64(ends[1]), 255) + 1.0/255
		}
	case pixel.BC4S, pixel.BC5S:
		if ends := block[min(8*channel, len(block)):]; len(ends) > 0 {
			return 1.0/32767 + 0.03*distance(float64(int8(ends[0])), float64(int8(ends[1])), 127) + 1.0/127
		}
	case pixel.BC1, pixel.BC2, pixel.BC3, pixel.DXT2, pixel.DXT4:
		if channel < 3 {
			c, ends := pixel.B5G6R5.Info().Channels[channel], block[len(block)-8:]
			return 1.0/255 + 0.03*distance(channelValue(ends[:2], c), channelValue(ends[2:4], c), 1) + 1.0/255
		}
		if format.Info().Channels[3].Bits == 8 { // Only this alpha is interpolated.
			return 1.0/255 + 0.03*distance(float64(block[0]), float64(block[1]), 255) + 1.0/255
		}
		return 1.0 / 255
	}
	if format.IsASTC() { // a device may keep more than the eight bits that package astc gives
		return 1.0 / 255
	}
	if format.MostBits() == 11 { // nor need it extend these to 16
		return 2.0 / 65535
	}
	return 0
}

// knownError returns how far a driver is known to stray from the specification. SwiftShader widens EAC's
// 11 bits with zeros. In the signed formats it also adds the 4 steps that only the unsigned ones have.
func knownError(d *Device, format pixel.Format) float64 {
	switch {
	case !strings.Contains(d.name, "SwiftShader") || format.MostBits() != 11:
		return 0
	case format.Info().Channels[0].Kind == pixel.Snorm:
		return 5.0 / 1023
	}
	return 1.0 / 2047
}

func encodeSRGB(linear float32) float32 {
	if linear <= 0.0031308 {
		return 12.92 * linear
	}
	return float32(1.055*math.Pow(float64(linear), 1/2.4) - 0.055)
}

// Random blocks reach every mode and partition.
func TestBlocksDecodeAsOnTheDevice(t *testing.T) {
	s := newSampler(t, open(t))
	for _, format := range pixel.Formats() {
		if !format.Compressed() {
			continue
		}
		t.Run(format.String(), func(t *testing.T) {
			if !s.device.Supports(format, texture.Flat, 0) {
				t.Skip("the device lacks the format")
			}
			const edge = sampledEdge
			info := format.Info()
			stored, want := texture.NewSurface(format, edge, edge, 1), texture.NewSurface(blocks.Texels(format), edge, edge, 1)
			copy(stored.Pix, noise(2, len(stored.Pix)))
			// Direct3D takes a signed endpoint of -128 for -127. Mesa and Apple do not, so leave it out.
			for i := range stored.Pix {
				if info.Channels[0].Kind == pixel.Snorm && i%8 < 2 && stored.Pix[i] == 0x80 {
					stored.Pix[i]++
				}
			}
			must(t, blocks.CodecOf(format).Decode(want, stored))

			got, rounding := s.fetch(t, flat(format, edge, edge), stored.Pix, 0), 1e-6
			if info.SRGB {
				// Half a step is allowed in the curve, and one more in what goes into it.
				rounding = 1.5 / 255
				for i, c := range got {
					got[i] = [4]float32{encodeSRGB(c[0]), encodeSRGB(c[1]), encodeSRGB(c[2]), c[3]}
				}
			}
			wantSamples(t, got, want, 0, func(texel, channel int) float64 {
				block := stored.Row(texel/edge/info.BlockHeight, 0)[texel%edge/info.BlockWidth*info.BlockBytes:][:info.BlockBytes]
				return blockError(format, block, channel) + rounding + knownError(s.device, format)
			})
		})
	}
}
