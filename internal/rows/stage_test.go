package rows

import (
	"math"
	"testing"

	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
)

func TestCurvesFollowTheirFormulas(t *testing.T) {
	decode := func(x float64) float64 {
		if x <= 0.04045 {
			return x / 12.92
		}
		return math.Pow((x+0.055)/1.055, 2.4)
	}
	encode := func(x float64) float64 {
		if x <= 0.0031308 {
			return x * 12.92
		}
		return 1.055*math.Pow(x, 1/2.4) - 0.055
	}
	cputest.EachPath(t, func(t *testing.T) {
		for _, c := range []struct {
			name                    string
			stage                   Stage
			formula                 func(float64) float64
			top, absolute, relative float64
		}{
			{"FromSRGB", FromSRGB, decode, 4, 0, 2e-6},
			{"ToSRGB", ToSRGB, encode, 100, 0, 2e-6},
			{"QuickFromSRGB", QuickFromSRGB, decode, 1, 0, 1.0 / 3000},
			{"QuickToSRGB", QuickToSRGB, encode, 1, 1.0 / 30 / 255, 0},
			{"FromGamma", FromGamma, func(x float64) float64 { return math.Pow(x, 2.2) }, 2, 1e-4, 0},
			{"ToGamma", ToGamma, func(x float64) float64 { return math.Pow(x, 1/2.2) }, 2, 3e-4, 0},
		} {
			const n = 4097
			row := newRow(n)
			for x := range n {
				row.Plane(0)[x] = float32(c.top * math.Pow(float64(x)/(n-1), 2))
				row.Plane(3)[x] = row.Plane(0)[x]
			}
			Stages{c.stage}.Apply(row, n)
			for x := range n {
				in, got := float64(row.Plane(3)[x]), float64(row.Plane(0)[x])
				if want := c.formula(in); !(math.Abs(got-want) <= c.absolute+c.relative*want) {
					t.Errorf("%s(%v) = %v, want %v", c.name, in, got, want)
					break
				}
			}
		}
	})
}

func TestStages(t *testing.T) {
	type texel = [4]float32
	nan := float32(math.NaN())
	swap := Remap{{2, 1, 0}, {1, -1, 1}, {0, 1, 0}, {0, 0, 1}}
	cputest.EachPath(t, func(t *testing.T) {
		for name, c := range map[string]struct {
			stages   Stages
			in, want texel
		}{
			"scrub":             {Stages{Scrub(1e6)}, texel{nan, -3e6, float32(math.Inf(1)), 2}, texel{0, -1e6, 65504, 2}},
			"premultiply":       {Stages{Premultiply}, texel{1, 0.5, 0, 0.5}, texel{0.5, 0.25, 0, 0.5}},
			"unpremultiply":     {Stages{Unpremultiply(1)}, texel{0.75, 0.25, 0, 0.5}, texel{1, 0.5, 0, 0.5}},
			"unpremultiply 0":   {Stages{Unpremultiply(1)}, texel{0.75, 0.25, 0, 0}, texel{}},
			"clear keeps color": {Stages{Weigh, Unweigh}, texel{1, 0.25, 0.001, 0}, texel{1, 0.25, 0.001, 0}},
			"rebuild Z":         {Stages{RebuildZ(Span{0, 1})}, texel{0.8, 0.5, 0, 0.3}, texel{0.8, 0.5, 0.9, 0.3}},
			"normalize":         {Stages{Normalize(Span{-1, 1})}, texel{0.3, 0, 0.4, 0.3}, texel{0.6, 0, 0.8, 0.3}},
			"grey is no normal": {Stages{Normalize(Span{0, 1})}, texel{0.5, 0.5, 0.6, 1}, texel{0.5, 0.5, 0.6, 1}},
			"nor is black":      {Stages{Normalize(Span{0, 1})}, texel{0, 0, 0, 1}, texel{0, 0, 0, 1}},
			"reinhard":          {Stages{Reinhard}, texel{3, 3, 3, 0.3}, texel{0.75, 0.75, 0.75, 0.3}},
			"filmic":            {Stages{Filmic}, texel{-1, 1 / 0.6, 1e30, 0.3}, texel{0, 2.54 / 3.16, 1, 0.3}},
			"remap":             {swap.Stages(), texel{0.1, 0.25, 0.3, 0.4}, texel{0.3, 0.75, 0.1, 1}},
			"remap twice":       {swap.Then(swap).Stages(), texel{0.1, 0.25, 0.3, 0.4}, texel{0.1, 0.25, 0.3, 1}},
			"key hits":          {Stages{Key(pixel.B5G6R5, 0x00FB0003)}, texel{1, 0, 0, 1}, texel{}},
			"key misses":        {Stages{Key(pixel.RGBA8, 0x00FF0000)}, texel{1, 0, 0, 1}, texel{1, 0, 0, 1}},
		} {
			row := rowOf(c.in)
			c.stages.Apply(row, 1)
			for i, v := range row.texel(0) {
				if !(math.Abs(float64(v-c.want[i])) <= 1e-6) {
					t.Errorf("%s: %v became %v, want %v", name, c.in, row.texel(0), c.want)
					break
				}
			}
		}
	})
}
