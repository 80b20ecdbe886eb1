package uastc_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/internal/uastcspec"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
	"github.com/texkiln/texkiln/uastc"
)

// randomBlocks returns a row of valid ones, of every mode and pattern.
func randomBlocks(n int) *texture.Texture {
	tex, r := blank(pixel.UASTC, 4*n, 4), seeded(n)
	for block := range slices.Chunk(tex.Data, 16) {
		m, low := uastcspec.Modes[r.IntN(uastcspec.Reserved)], r.Uint64()
		low = low>>m.CodeBits<<m.CodeBits | uint64(m.Code)
		if m.Page != uastcspec.Whole {
			low = low&^((1<<m.ChoiceBits()-1)<<m.ChoiceAt()) | uint64(r.IntN(len(uastcspec.Patterns[m.Page])))<<m.ChoiceAt()
		}
		binary.LittleEndian.PutUint64(block, low)
		binary.LittleEndian.PutUint64(block[8:], r.Uint64())
	}
	return tex
}

// texelsOfBlock returns those of block i of a picture that is one block high.
func texelsOfBlock(rgba []byte, i int) (block []byte) {
	for row := range slices.Chunk(rgba, len(rgba)/4) {
		block = append(block, row[16*i:][:16]...)
	}
	return block
}

func TestRandomBlocksBecomeWhatTheReferenceMakesOfThem(t *testing.T) {
	const n = 4001
	blocks := randomBlocks(n)
	want := reference(t, blocks, pixel.RGBA8, pixel.ASTC4x4, pixel.BC7)
	exact, theirBC7 := want[pixel.RGBA8].Data, texels(t, want[pixel.BC7])
	cputest.EachPath(t, func(t *testing.T) {
		decoded, astc, bc7 := texels(t, blocks), as(t, pixel.ASTC4x4, blocks, 0), as(t, pixel.BC7, blocks, 0)
		ourASTC, ourBC7 := texels(t, astc), texels(t, bc7)
		for i := range n {
			mode := uastcspec.ModeOf(blocks.Data[16*i])
			own, ours := texelsOfBlock(exact, i), texelsOfBlock(ourBC7, i)
			switch theirs := texelsOfBlock(theirBC7, i); {
			case !bytes.Equal(texelsOfBlock(decoded, i), own):
				t.Fatalf("block %d, of mode %d, decodes to %v, not %v", i, mode, texelsOfBlock(decoded, i), own)
			case !bytes.Equal(texelsOfBlock(ourASTC, i), own):
				t.Fatalf("block %d, of mode %d, is %x in ASTC, not %x", i, mode, astc.Data[16*i:][:16], want[pixel.ASTC4x4].Data[16*i:][:16])
			case mode == uastcspec.Solid && !bytes.Equal(ours, own):
				t.Fatalf("block %d, of one colour, is %v in BC7, not %v", i, ours, own)
			case !uastcspec.Modes[mode].HasAlpha() && decibels(ours, own, 3, 3) < 100:
				t.Fatalf("block %d, of mode %d, is not opaque in BC7", i, mode)
			case decibels(ours, theirs, 0, 3) < 34: // p-bits may differ, for the sake of alpha or in a tie
				t.Fatalf("block %d, of mode %d, is %v in BC7, not %v", i, mode, ours, theirs)
			}
		}
		if ours, theirs := decibels(ourBC7, exact, 0, 3), decibels(theirBC7, exact, 0, 3); ours < theirs-0.1 {
			t.Errorf("BC7 keeps %.2f dB, and the reference's %.2f", ours, theirs)
		}
	})
}

func TestInvalidBlocksAreMagenta(t *testing.T) {
	// The reserved mode, and the first pattern that modes 2, 3 and 7 lack.
	for _, start := range []uint32{0x45, 0x1D | 30<<20, 0x03 | 11<<20, 0x07 | 19<<20} {
		block := blank(pixel.UASTC, 4, 4)
		copy(block.Data, binary.LittleEndian.AppendUint32(nil, start))
		copy(block.Data[4:], "any old bits")
		for _, f := range []pixel.Format{pixel.UASTC, pixel.ASTC4x4, pixel.BC7} {
			if got := texels(t, as(t, f, block, 0)); !bytes.Equal(got, bytes.Repeat([]byte{255, 0, 255, 255}, 16)) {
				t.Errorf("%#x is %v in %v", start, got, f)
			}
		}
	}
}

func TestTheCorpusIsReadAsTheReferenceReadsIt(t *testing.T) {
	for _, path := range append(corpus.Files(t, "more/ktx2-uastc/*.ktx2"), corpus.Files(t, "more/basis/*uastc.basis")...) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			tex := must(texkiln.Open(path))
			var want []byte
			if strings.Contains(path, "ZLIB") || !tex.Format.IsBasis() { // the reference has no zlib, and applies no swizzle
				want = texels(t, must(texkiln.Open(path+".want.png")))
			} else {
				want = referenceOf(t, path, tex.Desc, pixel.RGBA8)[pixel.RGBA8].Data
			}
			for at := 0; !tex.Format.IsBasis() && at < len(want); at += 4 {
				copy(want[at+1:], "\x00\x00\xFF") // the one swizzle is r001
			}
			if got := texels(t, tex); !bytes.Equal(got, want) {
				t.Errorf("%v is %.1f dB from the reference", tex.Desc, decibels(got, want, 0, 3))
			}
		})
	}
}

func TestNewerVariantsAreRefusedByName(t *testing.T) {
	for pattern, name := range map[string]string{"ktx2-uastc-hdr/*.ktx2": "UASTC HDR", "ktx2-xuastc/*.ktx2": "XUASTC", "basis/*6x6.basis": "HDR 6x6"} {
		for _, path := range corpus.Files(t, "more/"+pattern) {
			_, err := texkiln.Open(path)
			if lacking, ok := errors.AsType[*texture.FormatError](err); !ok || !strings.Contains(lacking.Format, name) {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

// FuzzBlocks sees that any block means the same in ASTC, whose decoder shares no code with ours, and after it is given hints.
func FuzzBlocks(f *testing.F) {
	for block := range slices.Chunk(randomBlocks(40).Data, 16) {
		f.Add(block)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		block := blank(pixel.UASTC, 4, 4)
		copy(block.Data, data)
		want := texels(t, as(t, pixel.ASTC4x4, block, 0))
		uastc.Hint(block.Data, texkiln.Fast)
		if got := texels(t, block); !bytes.Equal(got, want) {
			t.Errorf("%x is %v, and in ASTC %v", block.Data, got, want)
		}
	})
}
