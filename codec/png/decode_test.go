package png

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
)

func TestEveryLayout(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		rng := seeded()
		for _, l := range layouts {
			for i := range 24 {
				width, height := 1+rng.IntN(5+5*i), 1+rng.IntN(5+2*i)
				file := randomSample(rng, l, width, height, byte(i%2), i%4 > 1).file(1 + rng.IntN(500))
				name := fmt.Sprintf("%+v at %dx%d, variant %d", l, width, height, i%4)
				got, quirks, err := decode(file)
				if err != nil || len(quirks) > 0 {
					t.Fatalf("%s: error %v, quirks %q", name, err, quirks)
				}
				checkAgainstStandard(t, name, file, got)
			}
		}
	})
}

func TestFormats(t *testing.T) {
	for _, c := range []struct {
		colour, depth byte
		plain, keyed  pixel.Format
	}{
		{grey, 2, pixel.L8, pixel.LA8}, {grey, 16, pixel.L16, pixel.RGBA16}, {greyAlpha, 8, pixel.LA8, pixel.LA8},
		{rgb, 8, pixel.RGBX8, pixel.RGBA8}, {rgb, 16, pixel.RGBA16, pixel.RGBA16}, {indexed, 4, pixel.P8, pixel.P8},
	} {
		for i, want := range []pixel.Format{c.plain, c.keyed} {
			got, _, err := decode(randomSample(seeded(), *findLayout(c.colour, c.depth), 3, 3, 0, i == 1).file(99))
			if err != nil || got.Format != want {
				t.Errorf("colour type %d with %d bits is not %v (error %v)", c.colour, c.depth, want, err)
			}
		}
	}
}

// Row 0 holds every pair of up-left and up. Row 1 has Paeth's filter, with
// differences that make left take every value over the 256 runs.
func TestPaethOnEveryTriple(t *testing.T) {
	distance := func(a, b int) int { return max(a-b, b-a) }
	above := make([]byte, 2<<16)
	for i := range 1 << 16 { // in pixels of four bytes
		at := i/4*8 + i%4
		above[at], above[at+4] = byte(i>>8), byte(i)
	}
	h := &header{width: len(above) / 4, layout: findLayout(rgba, 8)}
	u := newUnfilterer(h)
	data := make([]byte, groupRows*(1+len(above))+groupSlack)
	copy(data[1:], above)
	data[1+len(above)] = lastFilter
	for left := range 256 {
		want := bytes.Repeat([]byte{byte(left)}, len(above))
		row := data[2+len(above):]
		for i := range want {
			a, b, c := 0, int(above[i]), 0
			if i >= 4 {
				a, c = left, int(above[i-4])
			}
			p, nearest := a+b-c, c
			if pa, pb, pc := distance(p, a), distance(p, b), distance(p, c); pa <= pb && pa <= pc {
				nearest = a
			} else if pb <= pc {
				nearest = b
			}
			row[i] = byte(left - nearest)
		}
		u.startPass(len(above))
		if err := u.group(data, 2); err != nil || !bytes.Equal(u.rows[1], want) {
			t.Fatalf("with %d on the left the row differs (error %v)", left, err)
		}
	}
}

// The kernels reach past a group's rows, but not past the room that is made for them.
func TestUnfilteringStaysWithinItsBuffers(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		for _, l := range layouts {
			if l.depth < 8 {
				continue
			}
			const maxWidth = 130
			buffer := cputest.Guarded[byte](t, len(newUnfilterer(&header{width: maxWidth, layout: &l}).buffer))
			data := cputest.Guarded[byte](t, groupRows*(1+maxWidth*l.unit())+groupSlack)
			for width := 1; width <= maxWidth; width++ {
				u := newUnfilterer(&header{width: width, layout: &l})
				u.buffer = buffer[len(buffer)-len(u.buffer):]
				u.startPass(width * l.unit())
				rows := data[len(data)-groupRows*u.stride-groupSlack:]
				copy(rows, bytes.Repeat([]byte{2}, len(rows))) // Up, and two more than the row above
				if err := u.group(rows, groupRows); err != nil || u.rows[groupRows-1][(width-1)*u.wideUnit] != 2*groupRows {
					t.Fatalf("%+v at width %d: last row %v (error %v)", l, width, u.rows[groupRows-1], err)
				}
			}
		}
	})
}

func TestExpandingStaysWithinARow(t *testing.T) {
	cputest.EachPath(t, func(t *testing.T) {
		const maxWidth = 130
		src, dst, spread := cputest.Guarded[byte](t, 8*maxWidth), cputest.Guarded[byte](t, 8*maxWidth), cputest.Guarded[byte](t, maxWidth+spreadSlack)
		last := func(b []byte, n int) []byte { return b[len(b)-n:] }
		for _, l := range layouts {
			for i := range 2 * maxWidth {
				h := &header{width: 1 + i/2, layout: &l}
				if i%2 == 1 && l.keyed != pixel.Unknown {
					h.transparency = []byte{0, 1, 0, 1, 0, 1}
				}
				e, row := newExpander(h), last(src, h.width*l.wideUnit())
				if l.depth < 8 {
					size := int(l.rowBytes(h.width))
					e.bytes, row = last(spread, len(e.bytes)), last(src, size+1)[:size]
				}
				out := last(dst, h.describe().Format.Pitch(h.width))
				out[0] = 1
				if e.expand(out, row, h.width); out[0] != 0 {
					t.Fatalf("%+v at width %d does not keep black", l, h.width)
				}
			}
		}
	})
}
