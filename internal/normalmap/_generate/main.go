// Command _generate writes the kernels of package normalmap.
package main

import "github.com/texkiln/texkiln/internal/lanes"

func main() {
	f := lanes.NewFile("normal")
	f.Kernel("pickChannel", "copies one channel of float texels.", pickChannel)
	f.Kernel("luminance", "weighs the colour of float texels.", luminance)
	f.Kernel("normals", "makes float texels from three rows of heights, which start one texel to the left.",
		func(k *lanes.Kernel) { normals(k, false) })
	f.Kernel("occludedNormals", "is normals, with occlusion in alpha.",
		func(k *lanes.Kernel) { normals(k, true) })
	f.Write()
}

func pickChannel(k *lanes.Kernel) {
	dst, texel := k.Out("dst", lanes.Byte, 4), k.In("src", lanes.Byte, 16).LoadInterleaved(4)
	channel, picked := k.WordParam("channel"), texel[0]
	for c := 1; c < 4; c++ {
		picked = texel[c].Merge(picked, channel.Equal(k.Int(c)))
	}
	dst.Store(picked)
}

func luminance(k *lanes.Kernel) {
	dst, texel := k.Out("dst", lanes.Byte, 4), k.In("src", lanes.Byte, 16).LoadInterleaved(4)
	r, g, b := texel[0].AsFloat32s(), texel[1].AsFloat32s(), texel[2].AsFloat32s()
	dst.StoreFloat(r.MulAdd(k.Float(0.2125), g.MulAdd(k.Float(0.7154), b.Mul(k.Float(0.0721)))))
}

func normals(k *lanes.Kernel, occlusion bool) {
	dst := k.Out("dst", lanes.Byte, 16)
	var height [3][3]lanes.Float32s // by column, then row
	for x, name := range [...]string{"left", "middle", "right"} {
		for y, row := range k.InRows(name, lanes.Byte, 4, 3) {
			height[x][y] = row.LoadFloat()
		}
	}
	amplitude, scale, bias := k.FloatParam("amplitude"), k.FloatParam("scale"), k.FloatParam("bias")
	zero, one := k.Float(0), k.Float(1)
	// A slope's square must be finite, and a height that is no number gives none.
	slope := func(rise, per lanes.Float32s) lanes.Float32s {
		s := rise.Mul(amplitude.Mul(per))
		return zero.Merge(s.Clamp(k.Float(-1e18), k.Float(1e18)), s.IsNaN())
	}

	across, down := height[0][0].Sub(height[2][0]), height[0][0].Sub(height[0][2])
	for i := 1; i < 3; i++ {
		across = across.Add(height[0][i].Sub(height[2][i]))
		down = down.Add(height[i][0].Sub(height[i][2]))
	}
	dx, dy := slope(across, k.Float(1.0/6)), slope(down, k.Float(1.0/6))
	z := scale.Div(dx.MulAdd(dx, dy.MulAdd(dy, one)).Sqrt())

	alpha := one
	if occlusion {
		rise := zero
		for i := range 9 {
			if i != 4 {
				rise = rise.Add(height[i/3][i%3].Sub(height[1][1]).Max(zero))
			}
		}
		d := slope(rise, k.Float(1.0/8)).Max(zero)
		alpha = one.Sub(d.Div(d.MulAdd(d, one).Sqrt()))
	}
	dst.StoreInterleaved(dx.MulAdd(z, bias).AsInt32s(), dy.MulAdd(z, bias).AsInt32s(), z.Add(bias).AsInt32s(), alpha.AsInt32s())
}
