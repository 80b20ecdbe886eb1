package astc_test

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/astc"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var qualities = []astc.Quality{astc.Fast, astc.Normal, astc.Best}

func encode(t testing.TB, f pixel.Format, texels texture.Surface, quality astc.Quality) texture.Surface {
	t.Helper()
	blocks := texture.NewSurface(f, texels.Width, texels.Height, texels.Depth)
	if err := astc.Encode(blocks, texels, quality); err != nil {
		t.Fatal(err)
	}
	return blocks
}

// sampler returns blocks of many kinds: up to three ramps of colour that meet along
// straight edges, with little noise or much, and with every kind of alpha, grey or not.
func sampler(seed int, f pixel.Format, columns, rows int) texture.Surface {
	width, height := sides(f)
	s, r := texture.NewSurface(pixel.RGBA8, columns*width, rows*height, 1), seeded(seed)
	for i := range columns * rows {
		var ramps [3][4][3]int
		steep, noise, regions := 1<<r.IntN(6), 1<<r.IntN(9)/(1+7*r.IntN(2))+1, 1+r.IntN(3)
		for j := range 12 {
			ramps[j/4][j%4] = [3]int{r.IntN(300) - 22, r.IntN(steep) - steep/2, r.IntN(steep) - steep/2}
		}
		dx, dy := r.IntN(5), r.IntN(5)
		for y := range height {
			for x := range width {
				texel := s.Pix[(i/columns*height+y)*s.Pitch+4*(i%columns*width+x):][:4]
				for c, ramp := range ramps[(x*dx+y*dy)/(2*width)%regions] {
					texel[c] = byte(min(max(ramp[0]+x*ramp[1]+y*ramp[2]+r.IntN(noise), 0), 255))
				}
				if i%3 == 0 {
					texel[1], texel[2] = texel[0], texel[0]
				}
				texel[3] = [...]byte{255, 255, 0, texel[3], texel[3] >> 7 * 255}[i%5]
			}
		}
	}
	return s
}

// eachBlock visits the texels of each whole block of two surfaces.
func eachBlock(f pixel.Format, a, b texture.Surface, visit func(i int, a, b [][]byte)) {
	width, height := sides(f)
	columns := a.Width / width
	for i := range columns * (a.Height / height) {
		texels := func(s texture.Surface) (all [][]byte) {
			box := s.Box(i%columns*width, i/columns*height, 0, width, height, 1)
			for y := range height {
				all = slices.AppendSeq(all, slices.Chunk(box.Row(y, 0), 4))
			}
			return all
		}
		visit(i, texels(a), texels(b))
	}
}

func squaredError(a, b [][]byte) (sum int) {
	for i := range a {
		for c := range a[i] {
			d := int(a[i][c]) - int(b[i][c])
			sum += d * d
		}
	}
	return sum
}

func all(texels [][]byte, holds func([]byte) bool) bool {
	return !slices.ContainsFunc(texels, func(texel []byte) bool { return !holds(texel) })
}

var guarantees = map[string]func(texel []byte) bool{
	"grey":   func(texel []byte) bool { return texel[0] == texel[1] && texel[1] == texel[2] },
	"opaque": func(texel []byte) bool { return texel[3] == 255 },
	"clear":  func(texel []byte) bool { return texel[3] == 0 },
}

func TestGuaranteesAndThatAstcencAgrees(t *testing.T) {
	for i, f := range footprints() {
		f = f.WithSRGB(i%2 == 1)
		src, errs := sampler(i, f, 30, 10), map[int]int{}
		for _, quality := range qualities {
			blocks := encode(t, f, src, quality)
			eachBlock(f, src, decode(t, blocks), func(i int, want, got [][]byte) {
				for name, holds := range guarantees {
					if all(want, holds) && !all(got, holds) {
						t.Errorf("%v %v: block %d is no longer %s", f, quality, i, name)
					}
				}
				err := squaredError(want, got)
				if before, ok := errs[i]; ok && err > before {
					t.Errorf("%v %v: the error of block %d rose from %d to %d", f, quality, i, before, err)
				}
				errs[i] = err
				// An illegal or wrongly packed block would do worse than its mean colour. The allowance is for rounding.
				if flat := errorOfMean(want); float64(err) > 1.05*flat+float64(4*len(want)) {
					t.Errorf("%v %v: block %d has the error %d, and its mean %.0f", f, quality, i, err, flat)
				}
			})
			if quality == astc.Best {
				t.Run(f.String(), func(t *testing.T) {
					blocks.Format = f.WithSRGB(true)
					compare(t, blocks, astcenc(t, blocks), 0)
				})
			}
		}
	}
}

func errorOfMean(texels [][]byte) (err float64) {
	for c := range 4 {
		var sum, squares float64
		for _, texel := range texels {
			sum, squares = sum+float64(texel[c]), squares+float64(texel[c])*float64(texel[c])
		}
		err += squares - sum*sum/float64(len(texels))
	}
	return err
}

func TestOneColourIsExact(t *testing.T) {
	for _, f := range []pixel.Format{pixel.ASTC4x4, pixel.ASTC5x5SRGB, pixel.ASTC12x10} {
		width, height := sides(f)
		src := texture.NewSurface(pixel.RGBA8, 256*width-1, height+1, 1)
		for at := range src.Pix {
			src.Pix[at] = byte(at % src.Pitch / 4 / width * (1 + 2*(at%4)))
		}
		for _, quality := range qualities {
			compare(t, encode(t, f, src, quality), src.Pix, 0)
		}
	}
}

// Pictures that the format can hold exactly, or nearly, must come out so.
func TestSimplePicturesSurvive(t *testing.T) {
	for _, c := range []struct {
		name      string
		largest   int // texels in a block
		tolerance int
		texel     func(x, y int) [4]int
	}{
		{"ramp", 144, 2, func(x, _ int) [4]int { return [4]int{2 * x, 40 + x, 200 - x, 255} }},
		{"two ramps", 144, 2, func(x, y int) [4]int { return [4]int{x, x, 2 * y, 255} }},
		{"alpha ramp", 144, 2, func(x, y int) [4]int { return [4]int{x, x, x, 2 * y} }},
		{"text", 64, 0, func(x, y int) [4]int { ink := 255 * ((x*x + y*y*y) / 3 % 2); return [4]int{ink, ink, ink, 255} }},
	} {
		src := texture.NewSurface(pixel.RGBA8, 120, 120, 1)
		for at := range src.Pix {
			src.Pix[at] = byte(c.texel(at%src.Pitch/4, at/src.Pitch)[at%4])
		}
		t.Run(c.name, func(t *testing.T) {
			for _, f := range footprints() {
				if width, height := sides(f); width*height <= c.largest {
					compare(t, encode(t, f.WithSRGB(true), src, astc.Normal), src.Pix, c.tolerance)
				}
			}
		})
	}
}

func TestSameBytesOnEveryPath(t *testing.T) {
	for i, f := range footprints() {
		f = f.WithSRGB(i%2 == 0)
		src, quality := sampler(100+i, f, 15, 1), qualities[2-i%3/2]
		if f == pixel.ASTC4x4SRGB { // its options often tie, and the path decides which is tried first
			src = sampler(i, f, 30, 10)
		}
		want := encode(t, f, src, quality)
		cputest.EachPath(t, func(t *testing.T) {
			if !bytes.Equal(encode(t, f, src, quality).Pix, want.Pix) {
				t.Errorf("%v %v differs", f, quality)
			}
		})
	}
}

func TestBlocksDependOnTheirOwnTexelsAlone(t *testing.T) {
	for f, quality := range map[pixel.Format]astc.Quality{pixel.ASTC4x4: astc.Best, pixel.ASTC5x5: astc.Fast, pixel.ASTC8x6SRGB: astc.Normal} {
		width, height := sides(f)
		src := sampler(7, f, 53, 21) // more than a batch
		whole := encode(t, f, src, quality)
		for x := 0; x < src.Width; x += 7 * width {
			for y := 0; y < src.Height; y += height {
				part := encode(t, f, src.Box(x, y, 0, min(7*width, src.Width-x), height, 1), quality)
				if !bytes.HasPrefix(whole.Box(x, y, 0, width, height, 1).Pix, part.Pix) {
					t.Errorf("%v: the blocks at %d,%d differ alone", f, x, y)
				}
			}
		}
	}
}

// Surfaces end at an unreadable page, their padding must survive, and RGBX8 is opaque.
func TestEncodingAnySize(t *testing.T) {
	for i, f := range footprints() {
		for _, size := range [][2]int{{1, 1}, {2, 13}, {25 + i, 7}} {
			src, blocks := guarded(t, pixel.RGBX8, size[0], size[1]), guarded(t, f, size[0], size[1])
			want := blocks
			want.Pix = slices.Clone(blocks.Pix)
			// The same texels, opaque and with their edges repeated to whole blocks.
			width, height := sides(f)
			padded := texture.NewSurface(pixel.RGBA8, f.Pitch(size[0])/16*width, f.Rows(size[1])*height, 2)
			for at := 0; at < len(padded.Pix); at += 4 {
				x, y := min(at%padded.Pitch/4, size[0]-1), min(at%padded.SlicePitch/padded.Pitch, size[1]-1)
				copy(padded.Pix[at:], src.Row(y, at/padded.SlicePitch)[4*x:][:3])
				padded.Pix[at+3] = 255
			}
			want.CopyFrom(encode(t, f, padded, astc.Fast))
			if err := astc.Encode(blocks, src, astc.Fast); err != nil || !bytes.Equal(blocks.Pix, want.Pix) {
				t.Errorf("%v at %v differs (error: %v)", f, size, err)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	surface := func(f pixel.Format, width int) texture.Surface { return texture.NewSurface(f, width, 6, 1) }
	blocks, texels, short := surface(pixel.ASTC6x6, 6), surface(pixel.RGBA8, 6), surface(pixel.ASTC6x6, 6)
	short.Pix = short.Pix[:15]
	for _, c := range []struct {
		err, kind error
		says      string
	}{
		{astc.Encode(surface(pixel.ASTC6x6HDR, 6), surface(pixel.RGBA16F, 6), astc.Normal), texture.ErrUnsupported, "ASTC-6x6-HDR"},
		{astc.Encode(surface(pixel.BC7, 6), texels, astc.Normal), texture.ErrUnsupported, "BC7"},
		{astc.Encode(blocks, surface(pixel.R8, 6), astc.Normal), texture.ErrUnsupported, "R8"},
		{astc.Encode(blocks, texels, math.MaxUint8), texture.ErrInvalid, "quality"},
		{astc.Encode(short, texels, astc.Normal), texture.ErrInvalid, "16 bytes"},
		{astc.Decode(texels, short), texture.ErrInvalid, "16 bytes"},
		{astc.Decode(surface(pixel.RGBA8, 5), blocks), texture.ErrInvalid, "5x6"},
		{astc.Decode(texels, surface(pixel.ASTC6x6HDR, 6)), texture.ErrUnsupported, "RGBA16F"},
	} {
		if !errors.Is(c.err, c.kind) || !strings.Contains(c.err.Error(), c.says) {
			t.Errorf("got %v, want %v that says %q", c.err, c.kind, c.says)
		}
	}
}

func TestColorKeepsClearAndOpaqueTexels(t *testing.T) {
	for _, f := range []pixel.Format{pixel.ASTC4x4, pixel.ASTC4x4SRGB, pixel.ASTC5x4, pixel.ASTC5x4SRGB} {
		src, errs := sampler(int(f), f, 60, 30), map[int]int{}
		for _, quality := range qualities {
			blocks := texture.NewSurface(f, src.Width, src.Height, 1)
			if err := astc.EncodeColor(blocks, src, quality); err != nil {
				t.Fatal(err)
			}
			eachBlock(f, src, decode(t, blocks), func(i int, want, got [][]byte) {
				for j := range want {
					if alpha := want[j][3]; (alpha == 0 || alpha == 255) && got[j][3] != alpha {
						t.Fatalf("%v %v: in block %d, an alpha of %d became %d", f, quality, i, alpha, got[j][3])
					}
				}
				if before, ok := errs[i]; ok && squaredError(want, got) > before {
					t.Errorf("%v %v: the error of block %d rose", f, quality, i)
				}
				errs[i] = squaredError(want, got)
			})
		}
	}
}
