package bc

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// rampFormats are BC1 to BC5.
var rampFormats = []pixel.Format{pixel.BC1, pixel.BC2, pixel.BC3, pixel.BC4, pixel.BC4S, pixel.BC5, pixel.BC5S}

// between returns the nearest level to the point at a position between two
// codes, which are fractions of top.
func between(a, b, position, steps, top int) uint8 {
	return uint8(int(math.Floor(float64(255*(a*(steps-position)+b*position))/float64(steps*top) + 0.5)))
}

// referenceColor follows the Khronos Data Format Specification, "S3TC Compressed Texture Image Formats".
func referenceColor(block []byte, i int, bc1 bool) (texel [4]uint8) {
	first, last := int(binary.LittleEndian.Uint16(block)), int(binary.LittleEndian.Uint16(block[2:]))
	index := block[4+i/4] >> (i % 4 * 2) & 3
	steps, position := 3, []int{0, 3, 1, 2}[index]
	if bc1 && first <= last {
		if index == 3 {
			return texel
		}
		steps, position = 2, []int{0, 2, 1}[index]
	}
	for c, field := range [][2]int{{11, 31}, {5, 63}, {0, 31}} {
		texel[c] = between(first>>field[0]&field[1], last>>field[0]&field[1], position, steps, field[1])
	}
	texel[3] = 255
	return texel
}

// referenceValue follows the same specification's "RGTC Compressed Texture Image Formats".
func referenceValue(block []byte, i int, signed bool) uint8 {
	first, last, least, greatest := int(block[0]), int(block[1]), 0, 255
	if signed {
		first, last, least, greatest = int(int8(block[0])), int(int8(block[1])), -127, 127
	}
	index, steps := binary.LittleEndian.Uint64(block)>>(16+3*i)&7, 7
	if first <= last {
		if index >= 6 {
			return uint8([]int{least, greatest}[index-6])
		}
		steps = 5
	}
	return between(max(first, least), max(last, least), []int{0, steps, 1, 2, 3, 4, 5, 6}[index], steps, 255)
}

// referenceDecode decodes a slice of BC1 to BC5 one texel at a time.
func referenceDecode(src texture.Surface) texture.Surface {
	dst := texture.NewSurface(Texels(src.Format), src.Width, src.Height, 1)
	size, signed := dst.Format.Pitch(1), dst.Format.Info().Channels[0].Kind == pixel.Snorm
	for n := range src.Width * src.Height {
		x, y := n%src.Width, n/src.Width
		block, i := src.Row(y/4, 0)[src.Format.Pitch(x&^3):], y%4*4+x%4
		var texel [4]uint8
		switch src.Format {
		case pixel.BC1:
			texel = referenceColor(block, i, true)
		case pixel.BC2:
			texel = referenceColor(block[8:], i, false)
			texel[3] = block[i/2] >> (i % 2 * 4) & 15 * 17
		case pixel.BC3:
			texel = referenceColor(block[8:], i, false)
			texel[3] = referenceValue(block, i, false)
		default:
			for c := range size {
				texel[c] = referenceValue(block[8*c:], i, signed)
			}
		}
		copy(dst.Pix[n*size:], texel[:size])
	}
	return dst
}

func TestDecodersFollowTheSpecification(t *testing.T) {
	eachFormat(t, rampFormats, func(t *testing.T, format pixel.Format) {
		src := noise(format, 256, 256, 1, 3)
		if format == pixel.BC4 || format == pixel.BC4S { // every pair of endpoints, with every index
			src = noise(format, 1024, 1024, 1, 3)
			for i := range 1 << 16 {
				copy(src.Pix[8*i:], []byte{byte(i), byte(i >> 8), 0x88, 0xC6, 0xFA})
			}
		}
		want := referenceDecode(src)
		cputest.EachPath(t, func(t *testing.T) {
			if !bytes.Equal(decoded(t, src).Pix, want.Pix) {
				t.Error("texels differ")
			}
		})
	})
}

// firstSurface returns the first slice of a DDS file, if it is BC1 to BC5.
func firstSurface(t *testing.T, path string) (texture.Surface, bool) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	word := func(at int) uint32 { return binary.LittleEndian.Uint32(data[at:]) }
	s := texture.Surface{Format: pixel.FromD3D(word(84)), Width: int(word(16)), Height: int(word(12)), Depth: 1, Pix: data[128:]}
	switch fourCC := string(data[84:88]); fourCC {
	case "DX10":
		s.Format, s.Pix = pixel.FromDXGI(word(128)).WithSRGB(false), data[148:]
	case "BC4U", "BC4S", "BC5U", "BC5S":
		s.Format, _ = pixel.Parse(strings.TrimSuffix(fourCC, "U"))
	}
	s.Pitch = s.Format.Pitch(s.Width)
	return s, slices.Contains(rampFormats, s.Format)
}

// The corpus's pictures come from two other decoders. Pillow widens codes
// before it interpolates and then rounds down, so it is up to 2 off. Signed
// values are drawn from 0 to 255, which rounds them twice.
func TestDecodersMatchTheCorpus(t *testing.T) {
	compared := map[pixel.Format]bool{}
	for pattern, tolerance := range map[string]int{"dds/image-dds/[bn]*.dds": 0, "dds/pillow/*.dds": 2} {
		for _, path := range corpus.Files(t, pattern) {
			src, ok := firstSurface(t, path)
			if _, err := os.Stat(path + ".want.png"); err != nil || !ok || strings.Contains(filepath.Base(path), "BC3n") {
				continue
			}
			got, want := decoded(t, src), readPNG(t, path+".want.png")
			size, signed := got.Format.Pitch(1), got.Format.Info().Channels[0].Kind == pixel.Snorm
			for i, b := range got.Pix {
				value, tolerance := int(b), tolerance
				if signed {
					value, tolerance = ((int(int8(b))+127)*255+127)/254, max(tolerance, 1)
				}
				if d := value - int(want.Pix[i/size*4+i%size]); max(d, -d) > tolerance {
					t.Errorf("%s: byte %d is off by %d", filepath.Base(path), i, d)
					break
				}
			}
			compared[src.Format] = true
		}
	}
	if len(compared) != len(rampFormats) {
		t.Errorf("compared only %v", compared)
	}
}
