// Command _generate writes the kernels of package inspect.
package main

import "github.com/texkiln/texkiln/internal/lanes"

// The planes of sums, as package inspect numbers them.
const (
	sumA = iota
	sumB
	sumSquares
	sumErrors
	worstError
	brightest
	planes
)

func main() {
	f := lanes.NewFile("compare")
	f.Kernel("sumBlocks", "sums each channel over 4x4 blocks of two pictures of float texels.", sumBlocks)
	f.Kernel("similarity", "gives the SSIM of windows, from the sums over their four quarters. scale is 1 over their texels.", similarity)
	f.Kernel("difference", "makes RGBA8 texels from the distance between float texels. That in alpha shows as grey.", difference)
	f.Write()
}

// finite bounds a float, NaN included, so that sums of squares cannot overflow.
func finite(word lanes.Int32s) lanes.Float32s {
	k := word.Kernel()
	return word.AsFloat32s().Clamp(k.Float(-1e15), k.Float(1e15))
}

func sumBlocks(k *lanes.Kernel) {
	dst := k.OutRows("dst", lanes.Float32, 16, planes)
	a, b := k.InRows("a", lanes.Float32, 64, 4), k.InRows("b", lanes.Float32, 64, 4)
	var sums [planes][4]lanes.Float32s
	for p := range sums {
		sums[p] = [4]lanes.Float32s{k.Float(0), k.Float(0), k.Float(0), k.Float(0)}
	}
	for row := range 4 {
		rowA, rowB := a[row].LoadInterleaved(16), b[row].LoadInterleaved(16)
		for i := range 16 {
			x, y, c := finite(rowA[i]), finite(rowB[i]), i%4
			gap := x.Sub(y)
			sums[sumA][c], sums[sumB][c] = sums[sumA][c].Add(x), sums[sumB][c].Add(y)
			sums[sumSquares][c] = x.MulAdd(x, y.MulAdd(y, sums[sumSquares][c]))
			sums[sumErrors][c] = gap.MulAdd(gap, sums[sumErrors][c])
			sums[worstError][c], sums[brightest][c] = sums[worstError][c].Max(gap.Abs()), sums[brightest][c].Max(x)
		}
	}
	for p, s := range sums {
		dst[p].StoreInterleaved(s[0].AsInt32s(), s[1].AsInt32s(), s[2].AsInt32s(), s[3].AsInt32s())
	}
}

func similarity(k *lanes.Kernel) {
	dst := k.Out("dst", lanes.Float32, 4)
	var mean [sumErrors + 1]lanes.Float32s
	for i, quarter := range [...]string{"topLeft", "topRight", "bottomLeft", "bottomRight"} {
		for p, plane := range k.InRows(quarter, lanes.Float32, 4, len(mean)) {
			if i == 0 {
				mean[p] = plane.LoadFloat()
			} else {
				mean[p] = mean[p].Add(plane.LoadFloat())
			}
		}
	}
	scale := k.FloatParam("scale")
	for p := range mean {
		mean[p] = mean[p].Mul(scale)
	}
	// Wang's two terms, each as 1 less a share, so that equal windows give exactly 1:
	// 2ab is a² + b² - (a-b)², for the means as for the deviations from them.
	zero, one, c1, c2 := k.Float(0), k.Float(1), k.Float(0.01*0.01), k.Float(0.03*0.03)
	a, b := mean[sumA], mean[sumB]
	squares, shift := a.MulAdd(a, b.Mul(b)), a.Sub(b).Mul(a.Sub(b))
	luminance := one.Sub(shift.Div(squares.Add(c1)))
	structure := one.Sub(mean[sumErrors].Sub(shift).Max(zero).Div(mean[sumSquares].Sub(squares).Max(zero).Add(c2)))
	dst.StoreFloat(luminance.Mul(structure).Clamp(one.Neg(), one))
}

func difference(k *lanes.Kernel) {
	dst := k.Out("dst", lanes.Byte, 4)
	a, b := k.In("a", lanes.Float32, 16).LoadInterleaved(4), k.In("b", lanes.Float32, 16).LoadInterleaved(4)
	gap := func(c int) lanes.Float32s { return finite(a[c]).Sub(finite(b[c])).Abs() }
	texel := k.Int(0xFF000000)
	for c, name := range [...]string{"redGain", "greenGain", "blueGain"} {
		value := gap(c).Max(gap(3)).Mul(k.FloatParam(name)).Clamp(k.Float(0), k.Float(1))
		texel = texel.Or(value.Mul(k.Float(255)).RoundToInt32().ShiftAllLeft(8 * c))
	}
	dst.Store(texel)
}
