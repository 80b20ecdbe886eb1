package etc

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// The pieces put each block beside other blocks than the whole surface does, which is
// more than a batch wide.
func TestSameBytesOnEveryPathAndInAnyPieces(t *testing.T) {
	eachQuality(t, allFormats, func(t *testing.T, format pixel.Format, q Quality) {
		src := varied(format, 1110, 6)
		want := encoded(t, src, format, q)
		cputest.EachPath(t, func(t *testing.T) {
			got := texture.NewSurface(format, src.Width, src.Height, 1)
			for _, box := range [][4]int{{0, 0, 4, 6}, {4, 0, 12, 6}, {16, 0, 1094, 4}, {16, 4, 1094, 2}} {
				piece := func(s texture.Surface) texture.Surface { return s.Box(box[0], box[1], 0, box[2], box[3], 1) }
				if err := Encode(piece(got), piece(src), q); err != nil {
					t.Fatal(err)
				}
			}
			if !bytes.Equal(got.Pix, want.Pix) {
				t.Error("the bytes differ")
			}
		})
	})
}

func TestNothingPastASurfaceIsTouched(t *testing.T) {
	texelMemory, blockMemory := cputest.Guarded[byte](t, 1<<14), cputest.Guarded[byte](t, 1<<14)
	atEnd := func(memory []byte, s texture.Surface) texture.Surface {
		s.Pix = append(memory[len(memory)-len(s.Pix):][:0], s.Pix...)
		return s
	}
	eachFormat(t, allFormats, func(t *testing.T, format pixel.Format) {
		for _, size := range [][2]int{{1, 1}, {3, 7}, {32, 4}, {64, 8}, {65, 5}, {128, 4}} {
			src := varied(format, size[0], size[1])
			texels, blocks := atEnd(texelMemory, src), atEnd(blockMemory, randomBlocks(format, size[0], size[1]))
			if err := errors.Join(Encode(blocks, texels, Normal), Decode(texels, blocks)); err != nil {
				t.Fatal(err)
			}
			if !bytes.Equal(blocks.Pix, encoded(t, src, format, Normal).Pix) {
				t.Errorf("%v: the blocks depend on what was there before", size)
			}
			checkDecoding(t, blocks)
		}
	})
}

func TestRGBXIsOpaque(t *testing.T) {
	eachQuality(t, colorFormats, func(t *testing.T, format pixel.Format, q Quality) {
		rgbx := varied(format, 70, 10)
		rgba := painted(format, 70, 10, func(x, y int) texel { c := at(rgbx, x, y); return texel{c[0], c[1], c[2], 255} })
		rgbx.Format = pixel.RGBX8
		if !bytes.Equal(encoded(t, rgbx, format, q).Pix, encoded(t, rgba, format, q).Pix) {
			t.Error("the fourth byte changes the blocks")
		}
	})
}

func TestBytesEncodeAsTheirWords(t *testing.T) {
	eachQuality(t, []pixel.Format{pixel.EACR11, pixel.EACRG11}, func(t *testing.T, format pixel.Format, q Quality) {
		rgba := varied(pixel.ETC2RGBA, 70, 10)
		words := painted(format, 70, 10, func(x, y int) texel { c := at(rgba, x, y); return texel{257 * c[0], 257 * c[1]} })
		if !bytes.Equal(encoded(t, rgba, format, q).Pix, encoded(t, words, format, q).Pix) {
			t.Error("the blocks differ")
		}
	})
}

func TestNoAllocation(t *testing.T) {
	eachQuality(t, allFormats, func(t *testing.T, format pixel.Format, q Quality) {
		texels, blocks := varied(format, 67, 5), texture.NewSurface(format, 67, 5, 1)
		if n := testing.AllocsPerRun(2, func() {
			if err := errors.Join(Encode(blocks, texels, q), Decode(texels, blocks)); err != nil {
				t.Fatal(err)
			}
		}); n > 0 {
			t.Errorf("%v allocations", n)
		}
	})
}

func TestRefusals(t *testing.T) {
	surface := func(format pixel.Format, width int) texture.Surface { return texture.NewSurface(format, width, 8, 1) }
	blocks, rgba := surface(pixel.ETC1, 8), surface(pixel.RGBA8, 8)
	for want, err := range map[string]error{
		"BC1 is not an ETC or EAC format":              Encode(surface(pixel.BC1, 8), rgba, Fast),
		"the texels of EAC-R11 must be R16, not RGBA8": Decode(rgba, surface(pixel.EACR11, 8)),
		"is 8x8x1 but its texels are 9x8x1":            Encode(blocks, surface(pixel.RGBA8, 9), Fast),
		"quality 9":                                    Encode(blocks, rgba, 9),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
