package ktx2_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/codec/ktx2"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// vulkanNames are Vulkan's names for the formats that are written. A name says all
// that the descriptor must.
var vulkanNames = map[uint32]string{
	2: "R4G4B4A4_UNORM_PACK16", 4: "R5G6B5_UNORM_PACK16", 8: "A1R5G5B5_UNORM_PACK16", 9: "R8_UNORM", 10: "R8_SNORM",
	13: "R8_UINT", 14: "R8_SINT", 16: "R8G8_UNORM", 17: "R8G8_SNORM", 20: "R8G8_UINT", 21: "R8G8_SINT", 23: "R8G8B8_UNORM",
	29: "R8G8B8_SRGB", 30: "B8G8R8_UNORM", 36: "B8G8R8_SRGB", 37: "R8G8B8A8_UNORM", 38: "R8G8B8A8_SNORM", 41: "R8G8B8A8_UINT",
	42: "R8G8B8A8_SINT", 43: "R8G8B8A8_SRGB", 44: "B8G8R8A8_UNORM", 50: "B8G8R8A8_SRGB", 58: "A2R10G10B10_UNORM_PACK32",
	64: "A2B10G10R10_UNORM_PACK32", 68: "A2B10G10R10_UINT_PACK32", 70: "R16_UNORM", 71: "R16_SNORM", 74: "R16_UINT",
	75: "R16_SINT", 76: "R16_SFLOAT", 77: "R16G16_UNORM", 78: "R16G16_SNORM", 81: "R16G16_UINT", 82: "R16G16_SINT",
	83: "R16G16_SFLOAT", 91: "R16G16B16A16_UNORM", 92: "R16G16B16A16_SNORM", 95: "R16G16B16A16_UINT", 96: "R16G16B16A16_SINT",
	97: "R16G16B16A16_SFLOAT", 98: "R32_UINT", 99: "R32_SINT", 100: "R32_SFLOAT", 101: "R32G32_UINT", 102: "R32G32_SINT",
	103: "R32G32_SFLOAT", 104: "R32G32B32_UINT", 105: "R32G32B32_SINT", 106: "R32G32B32_SFLOAT", 107: "R32G32B32A32_UINT",
	108: "R32G32B32A32_SINT", 109: "R32G32B32A32_SFLOAT", 122: "B10G11R11_UFLOAT_PACK32", 123: "E5B9G9R9_UFLOAT_PACK32",
	124: "D16_UNORM", 125: "X8_D24_UNORM_PACK32", 126: "D32_SFLOAT", 133: "BC1_RGBA_UNORM_BLOCK", 134: "BC1_RGBA_SRGB_BLOCK",
	135: "BC2_UNORM_BLOCK", 136: "BC2_SRGB_BLOCK", 137: "BC3_UNORM_BLOCK", 138: "BC3_SRGB_BLOCK", 139: "BC4_UNORM_BLOCK",
	140: "BC4_SNORM_BLOCK", 141: "BC5_UNORM_BLOCK", 142: "BC5_SNORM_BLOCK", 143: "BC6H_UFLOAT_BLOCK", 144: "BC6H_SFLOAT_BLOCK",
	145: "BC7_UNORM_BLOCK", 146: "BC7_SRGB_BLOCK", 1000340000: "A4R4G4B4_UNORM_PACK16",
	147: "ETC2_R8G8B8_UNORM_BLOCK", 148: "ETC2_R8G8B8_SRGB_BLOCK", 149: "ETC2_R8G8B8A1_UNORM_BLOCK", 150: "ETC2_R8G8B8A1_SRGB_BLOCK",
	151: "ETC2_R8G8B8A8_UNORM_BLOCK", 152: "ETC2_R8G8B8A8_SRGB_BLOCK", 153: "EAC_R11_UNORM_BLOCK", 154: "EAC_R11_SNORM_BLOCK",
	155: "EAC_R11G11_UNORM_BLOCK", 156: "EAC_R11G11_SNORM_BLOCK",
}

func init() {
	for i, size := range strings.Fields("4x4 5x4 5x5 6x5 6x6 8x5 8x6 8x8 10x5 10x6 10x8 10x10 12x10 12x12") {
		vulkanNames[uint32(157+2*i)] = "ASTC_" + size + "_UNORM_BLOCK"
		vulkanNames[uint32(158+2*i)] = "ASTC_" + size + "_SRGB_BLOCK"
		vulkanNames[uint32(1000066000+i)] = "ASTC_" + size + "_SFLOAT_BLOCK"
	}
}

// A field is a run of bits of one channel: red 0, green 1, blue 2, depth 14 or alpha 15.
type field struct{ channel, offset, bits uint32 }

// blockLayouts are from section 5.6 of the Khronos Data Format Specification.
var blockLayouts = map[string]struct {
	model  int
	fields []field
}{
	"BC1": {128, []field{{1, 0, 64}}}, "BC2": {129, []field{{15, 0, 64}, {0, 64, 64}}}, "BC3": {130, []field{{15, 0, 64}, {0, 64, 64}}},
	"BC4": {131, []field{{0, 0, 64}}}, "BC5": {132, []field{{0, 0, 64}, {1, 64, 64}}},
	"BC6H": {133, []field{{0, 0, 128}}}, "BC7": {134, []field{{0, 0, 128}}}, "ASTC": {162, []field{{0, 0, 128}}},
	"ETC2_R8G8B8": {161, []field{{2, 0, 64}}}, "ETC2_R8G8B8A1": {161, []field{{2, 0, 64}, {15, 0, 64}}},
	"ETC2_R8G8B8A8": {161, []field{{15, 0, 64}, {2, 64, 64}}},
	"EAC_R11":       {161, []field{{0, 0, 64}}}, "EAC_R11G11": {161, []field{{0, 0, 64}, {1, 64, 64}}},
}

// fieldsOf reads the channels from a name. That of a packed format starts at the top bit.
func fieldsOf(name string) (fields []field, bits uint32) {
	parts := regexp.MustCompile(`([RGBADEX])(\d+)`).FindAllStringSubmatch(name, -1)
	if strings.Contains(name, "_PACK") {
		slices.Reverse(parts)
	}
	for _, part := range parts {
		n, _ := strconv.Atoi(part[2])
		if channel, ok := map[string]uint32{"R": 0, "G": 1, "B": 2, "D": 14, "A": 15}[part[1]]; ok {
			fields = append(fields, field{channel, bits, uint32(n)})
		}
		bits += uint32(n)
	}
	return fields, bits
}

// sampleWords follows the sections on a sample's qualifiers, sampleLower and sampleUpper.
func sampleWords(f field, numeric string) []uint32 {
	const linear, exponent, signed, float, one, minusOne = 0x10, 0x20, 0x40, 0x80, 0x3F800000, 0xBF800000
	words := func(qualifiers, offset, bits, lower, upper uint32) []uint32 {
		return []uint32{(qualifiers|f.channel)<<24 | (bits-1)<<16 | offset, 0, lower, upper}
	}
	plain := func(qualifiers, lower, upper uint32) []uint32 {
		return words(qualifiers, f.offset, f.bits, lower, upper)
	}
	full := uint32(uint64(1)<<min(f.bits, 32) - 1)
	switch {
	case numeric == "UFLOAT" && f.bits == 9:
		return append(plain(0, 0, 8448), words(exponent, 27, 5, 15, 31)...)
	case numeric == "SNORM" && f.bits == 64:
		return plain(signed, 1<<31, math.MaxInt32)
	case numeric == "SRGB" && f.channel == 15:
		return plain(linear, 0, full)
	}
	return map[string][]uint32{
		"UNORM": plain(0, 0, full), "SRGB": plain(0, 0, full), "SNORM": plain(signed, -(full / 2), full/2),
		"UINT": plain(0, 0, 1), "SINT": plain(signed, math.MaxUint32, 1),
		"UFLOAT": plain(float, 0, one), "SFLOAT": plain(float|signed, minusOne, one),
	}[numeric]
}

// descriptorOf builds a descriptor and a typeSize by the two specifications.
func descriptorOf(name string, premultiplied bool) (descriptor []byte, typeSize uint32) {
	numeric := regexp.MustCompile(`[US](NORM|INT|FLOAT)|SRGB`).FindString(name)
	fields, bits := fieldsOf(name)
	model, edges := 1, uint32(0)
	if block, ok := blockLayouts[regexp.MustCompile(`^((ETC2|EAC)_)?[^_]+`).FindString(name)]; ok {
		model, fields, edges, typeSize = block.model, block.fields, 0x303, 1
		bits = fields[len(fields)-1].offset + fields[0].bits
		var width, height uint32
		if _, err := fmt.Sscanf(name, "ASTC_%dx%d", &width, &height); err == nil {
			edges = (height-1)<<8 | (width - 1)
		}
	} else if typeSize = fields[0].bits / 8; strings.Contains(name, "_PACK") {
		typeSize = bits / 8
	}
	primaries, transfer, flags := 1, 1, 0
	if numeric == "SRGB" {
		transfer = 2
	} else if strings.HasSuffix(numeric, "INT") || fields[0].channel == 14 {
		primaries, transfer = 0, 0
	}
	if premultiplied {
		flags = 1
	}
	var samples []uint32
	for _, f := range fields {
		samples = append(samples, sampleWords(f, numeric)...)
	}
	size := uint32(24 + 4*len(samples))
	return build([]uint32{4 + size, 0, size<<16 | 2}, model, primaries, transfer, flags, []uint32{edges, bits / 8, 0}, samples), typeSize
}

func TestEveryDescriptor(t *testing.T) {
	for _, format := range slices.DeleteFunc(pixel.Formats(), pixel.Format.IsBasis) {
		if ktx2.Nearest(format) != format {
			continue
		}
		t.Run(format.String(), func(t *testing.T) {
			tex := codectest.Random(t, texture.Desc{Format: format, Width: 4, Height: 4, Items: 1, Levels: 1})
			var out bytes.Buffer
			if err := ktx2.Encode(&out, tex, ktx2.Options{}); err != nil {
				t.Fatal(err)
			}
			file := out.Bytes()
			word := func(at int) uint32 { return binary.LittleEndian.Uint32(file[at:]) }
			name, ok := vulkanNames[word(12)]
			if !ok {
				t.Fatalf("VkFormat %d has no name in this test", word(12))
			}
			got := file[word(48):][:word(52)]
			if want, typeSize := descriptorOf(name, format.Info().Premultiplied); !bytes.Equal(got, want) || word(16) != typeSize {
				t.Errorf("%s has typeSize %d and\n%x, want %d and\n%x", name, word(16), got, typeSize, want)
			}

			// Early versions called integers and depths linear BT.709, and their files must open too.
			if got[14] == 0 {
				got[13], got[14] = 1, 1
				r, err := ktx2.NewReader(codectest.File(file), texture.ReadOptions{})
				if err != nil {
					t.Fatal(err)
				}
				texels := make([]byte, len(tex.Data))
				if err := r.ReadRows(t.Context(), 0, 0, 0, texels); err != nil || r.Describe().Format != format || !bytes.Equal(texels, tex.Data) {
					t.Errorf("tagged as colour, it reads as %v %x, %v", r.Describe(), texels, err)
				}
			}
		})
	}
}
