package texkiln_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// onCube returns where a place on a face is, by table 8.19 of OpenGL 4.6. Both s and t run from -1 to 1.
func onCube(face int, s, t float64) [3]float64 {
	return [6][3]float64{{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}[face]
}

func cubeOf(t *testing.T, edge int, value func(face int, at [3]float64) float64) *texture.Texture {
	cube, err := texture.New(texture.Desc{Format: pixel.R32F, Shape: texture.Cube, Width: edge, Height: edge})
	if err != nil {
		t.Fatal(err)
	}
	centre := func(i int) float64 { return float64(2*i+1)/float64(edge) - 1 }
	for i := range alloc.Floats(cube.Data) {
		face := i / edge / edge
		alloc.Floats(cube.Data)[i] = float32(value(face, onCube(face, centre(i%edge), centre(i/edge%edge))))
	}
	return cube
}

func TestWideMipFiltersCrossFaces(t *testing.T) {
	// A triangle gives the texel past the edge a sixteenth of the weight. Only the half of +X towards +Y is lit.
	lit := cubeOf(t, 16, func(face int, at [3]float64) float64 {
		if face == 0 && at[1] > 0 {
			return 16
		}
		return 0
	})
	out := convert(t, lit, texkiln.Options{MipFilter: texkiln.Triangle})
	for _, c := range []struct {
		face, x, y int
		want       float32
	}{{4, 7, 1, 1}, {4, 7, 6, 0}, {5, 0, 1, 1}, {2, 7, 3, 1}, {3, 7, 3, 0}, {0, 0, 1, 15}, {1, 0, 1, 0}} {
		if got := alloc.Floats(out.Surface(c.face, 1).Row(c.y, 0))[c.x]; got != c.want {
			t.Errorf("texel %d,%d of face %d is %v, not %v", c.x, c.y, c.face, got, c.want)
		}
	}
	blocks := convert(t, cubeOf(t, 20, func(_ int, at [3]float64) float64 { return math.Abs(at[0] * at[2]) }), texkiln.Options{Format: pixel.BC1, MipLevels: 1})
	out = convert(t, blocks, texkiln.Options{MipFilter: texkiln.Kaiser})
	if out.Levels != 5 || !bytes.Equal(out.Surface(3, 0).Pix, blocks.Surface(3, 0).Pix) {
		t.Errorf("the top level of %v is not the source's", out.Desc)
	}
}

func TestCubeMipsAreThoseOfPicturesAwayFromTheEdges(t *testing.T) {
	cube := convert(t, cubeOf(t, 32, func(_ int, at [3]float64) float64 { return 0.5 + 0.5*math.Sin(40*at[0]+23*at[1]) }), texkiln.Options{Format: pixel.RGBA8, Swizzle: "r10r", MipLevels: 1})
	array := &texture.Texture{Desc: cube.Desc, Data: cube.Data, Notes: cube.Notes}
	array.Shape = texture.Flat
	for _, opts := range []texkiln.Options{
		{Kind: texkiln.Data}, {Kind: texkiln.Color}, {Kind: texkiln.Color, Exposure: 2},
		{Kind: texkiln.Color, Format: pixel.RGBA8SRGB, ToneMap: texkiln.Filmic, Alpha: texkiln.Premultiply},
	} {
		opts.MipFilter = texkiln.Triangle
		got, want := convert(t, cube, opts).Surface(4, 1), convert(t, array, opts).Surface(4, 1)
		for i, w := range want.Row(8, 0)[16:48] {
			if g := got.Row(8, 0)[16+i]; max(g, w)-min(g, w) > 1 {
				t.Fatalf("with %v, byte %d is %d, not %d", opts.Recipe(), i, g, w)
			}
		}
	}
}

func TestWeldedEdgesMatch(t *testing.T) {
	source := cubeOf(t, 20, func(face int, at [3]float64) float64 { return float64(face) + at[0] + 3*at[1] + 9*at[2] })
	for _, opts := range []texkiln.Options{{WeldEdges: true}, {WeldEdges: true, MipFilter: texkiln.Lanczos}} {
		out := convert(t, source, opts)
		for level := 1; level < out.Levels; level++ {
			// Texels that meet fall on one point when a face's first and last are put on its edges.
			edge, _, _ := out.Size(level)
			seen := map[[3]float64]float32{}
			for i := range 6 * edge * edge {
				place := func(i int) float64 { return float64(2*i+1-edge) / float64(max(edge-1, 1)) }
				at, got := onCube(i/edge/edge, place(i%edge), place(i/edge%edge)), alloc.Floats(out.Surface(i/edge/edge, level).Pix)[i%(edge*edge)]
				if edge == 1 {
					at = [3]float64{}
				}
				if want, met := seen[at]; met && got != want {
					t.Fatalf("in level %d, %v and %v meet at %v", level, got, want, at)
				}
				seen[at] = got
			}
		}
		if mean := alloc.Floats(out.Surface(0, out.Levels-1).Pix)[0]; math.Abs(float64(mean)-2.5) > 0.2 {
			t.Errorf("the last level is %v, not the mean of 2.5", mean)
		}
	}
}
