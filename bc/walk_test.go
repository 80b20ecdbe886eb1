package bc

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var blockFormats = []pixel.Format{
	pixel.BC1, pixel.BC2, pixel.BC3, pixel.BC4, pixel.BC4S, pixel.BC5, pixel.BC5S, pixel.BC6H, pixel.BC6HS, pixel.BC7,
}

func eachFormat(t *testing.T, formats []pixel.Format, test func(*testing.T, pixel.Format)) {
	for _, format := range formats {
		t.Run(format.String(), func(t *testing.T) { test(t, format) })
	}
}

// varied returns texels whose blocks range from flat to noisy in each channel,
// and reach the extremes, so that neighbouring lanes take different branches.
func varied(format pixel.Format, width, height, depth int) texture.Surface {
	s, blocks := noise(format, width, height, depth, 1), noise(pixel.RGBA32F, width/4+1, height*depth/4+1, 1, 2)
	size := format.Pitch(1)
	for i, b := range s.Pix {
		x, y, c := i%s.Pitch/size, i/s.Pitch, i%size
		block := blocks.Row(y/4, 0)[x/4*16:]
		value := int(block[c])*5/4 - 32 + int(int8(b))>>(block[8]%8)*int(block[9]%4)/2
		s.Pix[i] = uint8(min(max(value, 0), 255))
		switch kind := block[10] % 4; {
		case c == 3 && kind < 2:
			s.Pix[i] = 255
		case size == 4 && c%3 != 0 && block[11] < 32: // grey
			s.Pix[i] = s.Pix[i-1]
		}
	}
	return s
}

const filler = 0xA5

// padded returns a surface of filler with odd pitches, which ends where memory does.
func padded(memory []byte, format pixel.Format, width, height, depth int) texture.Surface {
	s := texture.Surface{Format: format, Width: width, Height: height, Depth: depth, Pitch: format.Pitch(width) + 3}
	s.SlicePitch = s.Pitch*format.Rows(height) + 5
	s.Pix = memory[len(memory)-(s.SlicePitch*depth-8):]
	for i := range s.Pix {
		s.Pix[i] = filler
	}
	return s
}

// wholeBlocks pads texels as the package promises to.
func wholeBlocks(s texture.Surface, width int) texture.Surface {
	out, size := texture.NewSurface(s.Format, width, (s.Height+3)&^3, s.Depth), s.Format.Pitch(1)
	inside := func(i, n int) int {
		if i < n {
			return i
		}
		if n%4 == 0 || i >= (n+3)&^3 {
			return 0
		}
		return n&^3 + []int{1: 0, 2: i % 2, 3: 1}[n%4]
	}
	for z := range s.Depth {
		for y := range out.Height {
			from, to := s.Row(inside(y, s.Height), z), out.Row(y, z)
			for x := range width {
				copy(to[x*size:][:size], from[inside(x, s.Width)*size:])
			}
		}
	}
	return out
}

// Any size and pitch must give the bytes that whole vectors of whole blocks
// give, and touch nothing else.
func TestEverySize(t *testing.T) {
	texelMemory, blockMemory, wantMemory := cputest.Guarded[byte](t, 1<<15), cputest.Guarded[byte](t, 1<<15), make([]byte, 1<<15)
	same := func(t *testing.T, got, whole texture.Surface) {
		t.Helper()
		want := padded(wantMemory, got.Format, got.Width, got.Height, got.Depth)
		want.CopyFrom(whole.Box(0, 0, 0, got.Width, got.Height, got.Depth))
		if !bytes.Equal(got.Pix, want.Pix) {
			t.Fatalf("%v %dx%dx%d on %v has wrong bytes", got.Format, got.Width, got.Height, got.Depth, cpu.Active())
		}
	}
	eachFormat(t, blockFormats, func(t *testing.T, format pixel.Format) {
		source := varied(Texels(format), 130, 9, 2)
		for width := 1; width <= 130; width++ {
			height, depth := 1+width*7%9, 1+width%5/4
			src := source.Box(0, 0, 0, width, height, depth)
			wantBlocks := encoded(t, wholeBlocks(src, (width+63)&^63), format, Fast)
			wantTexels := decoded(t, wantBlocks)
			for _, path := range cpu.Available() {
				restore := cpu.Use(path)
				texels, blocks := padded(texelMemory, src.Format, width, height, depth), padded(blockMemory, format, width, height, depth)
				texels.CopyFrom(src)
				if err := errors.Join(Encode(blocks, texels, Fast), Decode(texels, blocks)); err != nil {
					t.Error(err)
				}
				restore()
				same(t, blocks, wantBlocks)
				same(t, texels, wantTexels)
			}
		}
	})
}

// Strips and columns put each block beside other blocks than the whole surface does.
func TestSameBytesOnEveryPathAndInAnyPieces(t *testing.T) {
	eachFormat(t, blockFormats, func(t *testing.T, format pixel.Format) {
		src := varied(Texels(format), 86, 22, 1)
		for _, q := range qualities {
			want := encoded(t, src, format, q)
			cputest.EachPath(t, func(t *testing.T) {
				got := texture.NewSurface(format, src.Width, src.Height, 1)
				for _, box := range [][4]int{{0, 0, 86, 4}, {0, 4, 4, 18}, {4, 4, 12, 18}, {16, 4, 70, 8}, {16, 12, 70, 10}} {
					piece := func(s texture.Surface) texture.Surface { return s.Box(box[0], box[1], 0, box[2], box[3], 1) }
					if err := Encode(piece(got), piece(src), q); err != nil {
						t.Fatal(err)
					}
				}
				if !bytes.Equal(got.Pix, want.Pix) {
					t.Errorf("%s differs", qualityNames[q])
				}
			})
		}
	})
}

func TestRGBXIsOpaque(t *testing.T) {
	formats := slices.DeleteFunc(slices.Clone(blockFormats), func(f pixel.Format) bool { return Texels(f) != pixel.RGBA8 })
	eachFormat(t, formats, func(t *testing.T, format pixel.Format) {
		rgbx, rgba := varied(pixel.RGBX8, 70, 10, 1), varied(pixel.RGBA8, 70, 10, 1)
		for i := 3; i < len(rgba.Pix); i += 4 {
			rgba.Pix[i] = 255
		}
		for _, q := range qualities {
			if !bytes.Equal(encoded(t, rgbx, format, q).Pix, encoded(t, rgba, format, q).Pix) {
				t.Errorf("%s: the fourth byte changes the blocks", qualityNames[q])
			}
		}
	})
}

func TestAliasesHaveTheSameBytes(t *testing.T) {
	src := varied(pixel.RGBA8, 20, 12, 1)
	for alias, format := range map[pixel.Format]pixel.Format{
		pixel.DXT2: pixel.BC2, pixel.DXT4: pixel.BC3, pixel.BC1SRGB: pixel.BC1, pixel.BC2SRGB: pixel.BC2, pixel.BC3SRGB: pixel.BC3,
	} {
		got, want := encoded(t, src, alias, Fast), encoded(t, src, format, Fast)
		if !bytes.Equal(got.Pix, want.Pix) || !bytes.Equal(decoded(t, got).Pix, decoded(t, want).Pix) {
			t.Errorf("%v differs from %v", alias, format)
		}
	}
}

func TestNoAllocation(t *testing.T) {
	eachFormat(t, blockFormats, func(t *testing.T, format pixel.Format) {
		texels, blocks := varied(Texels(format), 67, 5, 1), texture.NewSurface(format, 67, 5, 1)
		for _, q := range qualities {
			if n := testing.AllocsPerRun(2, func() {
				if err := errors.Join(Encode(blocks, texels, q), Decode(texels, blocks)); err != nil {
					t.Fatal(err)
				}
			}); n > 0 {
				t.Errorf("%s makes %v allocations", qualityNames[q], n)
			}
		}
	})
}

func TestRefusals(t *testing.T) {
	surface := func(format pixel.Format, width int) texture.Surface { return texture.NewSurface(format, width, 8, 1) }
	bc1, rgba := surface(pixel.BC1, 8), surface(pixel.RGBA8, 8)
	short := func(s texture.Surface) texture.Surface { s.Pix = s.Pix[1:]; return s }
	for _, c := range []struct {
		got, kind error
		text      string
	}{
		{Encode(rgba, rgba, Fast), texture.ErrUnsupported, "RGBA8 is not a block format"},
		{Decode(texture.Surface{}, texture.Surface{}), texture.ErrUnsupported, "unknown is not a block format"},
		{Encode(surface(pixel.BC4, 8), rgba, Fast), texture.ErrUnsupported, "the texels of BC4 must be R8, not RGBA8"},
		{Decode(surface(pixel.RGBX8, 8), bc1), texture.ErrUnsupported, "the texels of BC1 must be RGBA8, not RGBX8"},
		{Encode(bc1, surface(pixel.RGBA8, 7), Fast), texture.ErrInvalid, "the BC1 surface is 8x8x1 but its texels are 7x8x1"},
		{Encode(bc1, short(rgba), Fast), texture.ErrInvalid, "a RGBA8 surface of 8x8x1 needs 256 bytes but has 255"},
		{Decode(rgba, short(bc1)), texture.ErrInvalid, "a BC1 surface of 8x8x1 needs 32 bytes but has 31"},
		{Encode(bc1, rgba, 3), texture.ErrInvalid, "quality 3 is not Fast, Normal or Best"},
	} {
		if !errors.Is(c.got, c.kind) || c.got.Error() != c.text {
			t.Errorf("got %v, want %q", c.got, c.text)
		}
	}
}

// Any bytes are valid blocks, and decode alike on every path.
func FuzzDecode(f *testing.F) {
	for i, format := range blockFormats {
		f.Add(uint8(i), uint8(9), encoded(f, varied(Texels(format), 10, 8, 1), format, Fast).Pix)
	}
	f.Fuzz(func(t *testing.T, which, width uint8, data []byte) {
		src := texture.Surface{Format: blockFormats[int(which)%len(blockFormats)], Width: 1 + int(width), Depth: 1, Pix: data}
		src.Pitch = src.Format.Pitch(src.Width)
		if src.Height = len(data)/src.Pitch*4 - len(data)%4; src.Height < 1 {
			return
		}
		want := decoded(t, src)
		if slices.Contains(rampFormats, src.Format) {
			want = referenceDecode(src)
		}
		for _, path := range cpu.Available() {
			restore := cpu.Use(path)
			got := decoded(t, src)
			restore()
			if !bytes.Equal(got.Pix, want.Pix) {
				t.Fatalf("%v is wrong on %v", src.Format, path)
			}
		}
	})
}

// BenchmarkShapes shows what the walker costs where vectors are not whole.
func BenchmarkShapes(b *testing.B) {
	for _, size := range [][2]int{{1, 1}, {16, 16}, {64, 4}, {4, 16384}, {1, 16384}, {16384, 1}, {1001, 63}} {
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			src, dst := noise(pixel.RGBX8, size[0], size[1], 1, 1), texture.NewSurface(pixel.BC1, size[0], size[1], 1)
			for b.Loop() {
				if err := Encode(dst, src, Fast); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.N*size[0]*size[1])/1e6/b.Elapsed().Seconds(), "MP/s")
		})
	}
}
