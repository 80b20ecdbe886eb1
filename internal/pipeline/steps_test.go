package pipeline

import (
	"io"
	"slices"
	"testing"

	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// numbered returns an R8 surface in which each row holds its number.
func numbered(width, height int) texture.Surface {
	s := texture.NewSurface(pixel.R8, width, height, 1)
	for i := range s.Pix {
		s.Pix[i] = byte(i / width)
	}
	return s
}

func TestAMapSeesItsHaloAcrossStripsAndEdges(t *testing.T) {
	const height = 50
	src, dst, g := numbered(8, height), texture.NewSurface(pixel.R8, 8, height, 1), NewGraph()
	err := g.Items(t.Context(), 3, 1, func(int) {
		g.Store(Target{Surface: dst}, g.Map(src, Reach{Above: 5, Edge: recipe.Wrap}, func(strip texture.Surface, w Window) {
			for y := range w.Height {
				for x := range strip.Width {
					strip.Row(y, 0)[x] = w.Row(0, w.Y+y-5)[4*x]
				}
			}
		}, g.Convert(g.Surface(src, 1), pixel.RGBA8, false, Pass{})), Pass{})
	})
	for y := range height {
		if got := dst.Row(y, 0)[7]; err != nil || int(got) != (y+height-5)%height {
			t.Fatalf("row %d came from %d (error %v)", y, got, err)
		}
	}
}

func TestAReduceOfTwoSheetsHoldsFewStripsAndTasks(t *testing.T) {
	const items = 100
	src, g := numbered(8, 200), NewGraph()
	var tops []byte
	mostHeld, mostTasks := 0, 0
	err := g.Items(t.Context(), 1, items, func(int) {
		a, b := g.Convert(g.Surface(src, 1), pixel.RGBA8, false, Pass{}), g.Convert(g.Surface(src, 1), pixel.BGRA8, false, Pass{})
		Reduce(g, Reach{}, func(top *byte, w Window) {
			held := 0
			for i := range a.strips {
				if a.strips[i].memory != nil {
					held++
				}
			}
			*top, mostHeld = w.Row(1, w.Y)[0], max(mostHeld, held)
		}, func(top *byte) { tops = append(tops, *top) }, a, b)
		mostTasks = max(mostTasks, len(g.tasks))
	})
	var want []byte
	for y := 0; y < 200; y += 4 {
		want = append(want, byte(y))
	}
	if err != nil || !slices.Equal(tops, slices.Repeat(want, items)) || mostHeld != 1 || mostTasks > 5000 {
		t.Errorf("%d parts, with %d strips and %d tasks at once (error %v)", len(tops), mostHeld, mostTasks, err)
	}
}

func TestThePeakOfStripsIsForeseen(t *testing.T) {
	src := blank{texture.Desc{Format: pixel.RGBA8, Width: 4096, Height: 4096, Depth: 1, Items: 1, Levels: 1}}
	for name, c := range map[string]struct {
		side   int
		dither recipe.Dither
		whole  bool
	}{"converting": {4096, recipe.NoDither, false}, "halving": {2048, recipe.NoDither, false}, "to a thumbnail": {4, recipe.NoDither, true}, "diffusing": {4096, recipe.Diffusion, true}} {
		g, out := NewGraph(), texture.Desc{Format: pixel.B5G6R5, Width: c.side, Height: c.side}
		g.Store(TargetOf(NewStream(io.Discard, out), out, 0, 0), g.Read(src, 0, stripTexels), Pass{Filter: resample.Triangle, Dither: c.dither})
		if peak := g.peak(4); c.whole != (peak >= src.Bytes()) || !c.whole && peak > src.Bytes()/4 {
			t.Errorf("%s: %d bytes of a source of %d", name, peak, src.Bytes())
		}
	}
}
