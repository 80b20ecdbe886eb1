package astc_test

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/texkiln/texkiln/astc"
	spec "github.com/texkiln/texkiln/internal/astcspec"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// randomBlocks returns noise in which every block mode occurs. Most noise is
// illegal, so the other blocks get modes that fit the footprint, or are void extents.
func randomBlocks(r *rand.Rand, f pixel.Format, columns, rows int) texture.Surface {
	width, height := sides(f)
	s := texture.NewSurface(f, columns*width, rows*height, 1)
	fill(r, s.Pix)
	for i := range columns * rows {
		block := s.Pix[16*i:]
		word := binary.LittleEndian.Uint64(block)
		switch {
		case i%2 == 0:
			word = word&^0x7FF | uint64(i/2%spec.BlockModes)
		case i%32 == 1:
			word = word&^0x1FF | 0x1FC | [...]uint64{0, 3 << 10, 1<<64 - 1<<10}[r.IntN(3)]
			for at := 9; at < 16; at += 2 {
				if word&(1<<9) != 0 {
					block[at] &^= 4 // infinity and NaN are undefined
				}
			}
		default:
			for {
				word = r.Uint64()
				if m, ok := spec.ParseBlockMode(int(word & 0x7FF)); ok && m.Width <= width && m.Height <= height {
					break
				}
			}
		}
		binary.LittleEndian.PutUint64(block, word)
	}
	return s
}

var magentaHalves = []byte{0, 0x3C, 0, 0, 0, 0x3C, 0, 0x3C}

func TestRandomBlocksDecodeAsInAstcenc(t *testing.T) {
	for _, f := range footprints() {
		blocks := randomBlocks(seeded(int(f)), hdrOf(f), 64, 64)
		want := astcenc(t, blocks)
		illegal := 0
		for texel := range slices.Chunk(want, 8) {
			// The error colour may be NaNs or magenta, and astcenc chose NaNs.
			if texel[1]&0x7C == 0x7C {
				copy(texel, magentaHalves)
				illegal++
			}
		}
		if share := float64(8*illegal) / float64(len(want)); share < 0.2 || share > 0.8 {
			t.Errorf("%v: %.2f of the blocks are illegal", f, share)
		}
		compare(t, blocks, want, 0)
		blocks.Format = f.WithSRGB(true)
		compare(t, blocks, astcenc(t, blocks), 0)
		// Older versions of astcenc round linear values by way of half floats.
		blocks.Format = f
		compare(t, blocks, astcenc(t, blocks), 1)
	}
}

func compare(t *testing.T, blocks texture.Surface, want []byte, tolerance int) {
	t.Helper()
	for at, got := range decode(t, blocks).Pix {
		if d := int(got) - int(want[at]); d > tolerance || d < -tolerance {
			t.Errorf("%s: got %#x, want %#x", blockAt(blocks, at), got, want[at])
			return
		}
	}
}

// A half float is the 16-bit result cut to 11 bits, and a linear byte is the same result cut to 8.
func TestLinearBytesAreTheTopOfTheHalves(t *testing.T) {
	for _, f := range []pixel.Format{pixel.ASTC5x4, pixel.ASTC8x8} {
		blocks := randomBlocks(seeded(1), f, 64, 64)
		for block := range slices.Chunk(blocks.Pix, 16) {
			if astc.HasHDR(block) {
				clear(block)
			}
		}
		hdr := blocks
		hdr.Format = hdrOf(f)
		var want []byte
		for half := range slices.Chunk(decode(t, hdr).Pix, 2) {
			h := int(binary.LittleEndian.Uint16(half))
			want = append(want, byte(min((h&0x3FF|0x400)>>(17-h>>10), 255)))
		}
		compare(t, blocks, want, 0)
	}
}

func TestHasHDR(t *testing.T) {
	constant := func(hdr byte) []byte {
		return []byte{0xFC, 0xFD | hdr<<1, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0, 0, 0, 0, 0, 0, 0, 0}
	}
	many := bytes.Repeat(constant(0), 3000)
	if astc.HasHDR(nil) || astc.HasHDR(many) || !astc.HasHDR(append(many, constant(1)...)) {
		t.Error("constant blocks are misjudged")
	}
	for mode := range 16 {
		want := slices.Contains([]int{2, 3, 7, 11, 14, 15}, mode)
		block := make([]byte, 16)
		binary.LittleEndian.PutUint32(block, uint32(0x42|mode<<13)) // 4x4 weights of two bits
		if astc.HasHDR(block) != want {
			t.Errorf("endpoint mode %d is HDR: %v", mode, !want)
		}
		if block[0] = 0; astc.HasHDR(block) {
			t.Errorf("an illegal block with endpoint mode %d counts as HDR", mode)
		}
	}
}

// Surfaces end at an unreadable page, and their padding must survive.
func TestDecodingAnySizeOnEveryPath(t *testing.T) {
	for f := pixel.ASTC4x4; f.IsASTC(); f++ {
		r := seeded(int(f))
		whole := randomBlocks(r, f, 35, 4)
		want := decode(t, whole)
		sizes := [][2]int{{whole.Width, whole.Height}, {1, 1}, {whole.Width - 1 - r.IntN(30), whole.Height - 1 - r.IntN(4)}}
		cputest.EachPath(t, func(t *testing.T) {
			for _, size := range sizes {
				blocks, texels := guarded(t, f, size[0], size[1]), guarded(t, want.Format, size[0], size[1])
				expected := texels
				expected.Pix = slices.Clone(texels.Pix)
				for z := range 2 {
					blocks.Slice(z).CopyFrom(whole)
					expected.Slice(z).CopyFrom(want)
				}
				if err := astc.Decode(texels, blocks); err != nil || !bytes.Equal(texels.Pix, expected.Pix) {
					t.Errorf("%v at %v differs (error: %v)", f, size, err)
				}
			}
		})
	}
}

// guarded returns two slices of noise with padded rows.
func guarded(t *testing.T, f pixel.Format, width, height int) texture.Surface {
	s := texture.Surface{Format: f, Width: width, Height: height, Depth: 2, Pitch: f.Pitch(width) + 5}
	s.SlicePitch = s.Pitch * f.Rows(height)
	s.Pix = cputest.Guarded[byte](t, 2*s.SlicePitch-5)
	fill(seeded(width), s.Pix)
	return s
}

// A block decodes alike alone and among others, which share its vector.
func FuzzDecode(f *testing.F) {
	for i := range 6 {
		f.Add(byte(7*i+i%3), randomBlocks(seeded(i), pixel.ASTC4x4, 9, 1).Pix)
	}
	f.Fuzz(func(t *testing.T, which byte, data []byte) {
		format := pixel.ASTC4x4 + pixel.Format(which)%(pixel.ASTC12x12HDR-pixel.ASTC4x4+1)
		width, height := sides(format)
		blocks := texture.NewSurface(format, width, height*max(min(len(data)/16, 40), 1), 1)
		copy(blocks.Pix, data)
		together := decode(t, blocks)
		for y := 0; y < blocks.Height; y += height {
			if alone := decode(t, blocks.Box(0, y, 0, width, height, 1)); !bytes.HasPrefix(together.Pix[y*together.Pitch:], alone.Pix) {
				t.Errorf("%s decodes otherwise alone", blockAt(blocks, y*together.Pitch))
			}
		}
	})
}

func TestDecodeDoesNotAllocate(t *testing.T) {
	blocks := randomBlocks(seeded(1), pixel.ASTC6x5, 40, 3).Box(0, 0, 0, 235, 14, 1)
	texels := decode(t, blocks)
	if n := testing.AllocsPerRun(3, func() { _ = astc.Decode(texels, blocks) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
