// This program generates the kernels between floats and Radiance's RGBE.
package main

import "github.com/texkiln/texkiln/internal/lanes"

func main() {
	f := lanes.NewFile("rgbe")
	f.Kernel("decodePlanes", "turns four planes of RGBE into RGBA32F, times gain.", func(k *lanes.Kernel) {
		dst := k.Out("dst", lanes.Byte, 16)
		planes := k.InRows("planes", lanes.Byte, 1, 4)
		var rgbe [4]lanes.Int32s
		for c, plane := range planes {
			rgbe[c] = plane.LoadBytes(1)
		}
		decode(k, dst, rgbe, k.FloatParam("gain"))
	})
	f.Kernel("decodeTexels", "turns RGBE texels into RGBA32F, times gain.", func(k *lanes.Kernel) {
		dst := k.Out("dst", lanes.Byte, 16)
		texel := k.In("src", lanes.Byte, 4).Load()
		var rgbe [4]lanes.Int32s
		for c := range rgbe {
			rgbe[c] = texel.ShiftAllRightUnsigned(8 * c).And(k.Int(255))
		}
		decode(k, dst, rgbe, k.FloatParam("gain"))
	})
	f.Kernel("encodePlanes", "turns RGBA32F into four planes of RGBE. NaN and negative values become zero.", encode)
	f.Write()
}

// decode stores (mantissa + 0.5) * 2^(exponent - 136) * gain, and zero where the exponent is.
func decode(k *lanes.Kernel, dst lanes.Ptr, rgbe [4]lanes.Int32s, gain lanes.Float32s) {
	power := rgbe[3].Sub(k.Int(1)).Max(k.Int(0)).ShiftAllLeft(23).AsFloat32s() // 2^(exponent - 128)
	channel := func(mantissa lanes.Int32s) lanes.Int32s {
		return mantissa.ConvertToFloat32().Add(k.Float(0.5)).Mul(k.Float(1.0 / 256)).Mul(power).Mul(gain).AsInt32s()
	}
	dst.StoreInterleaved(channel(rgbe[0]), channel(rgbe[1]), channel(rgbe[2]), k.Float(1).AsInt32s())
}

func encode(k *lanes.Kernel) {
	planes := k.OutRows("planes", lanes.Byte, 1, 4)
	texel := k.In("src", lanes.Byte, 16).LoadInterleaved(4)
	var rgb [3]lanes.Float32s
	for c := range rgb {
		rgb[c] = texel[c].AsFloat32s().Clamp(k.Float(0), k.Float(0x1.FFp126))
	}
	// The largest channel gets a mantissa of 128 to 255. One below 2^-110 is black.
	biased := rgb[0].Max(rgb[1]).Max(rgb[2]).AsInt32s().ShiftAllRight(23)
	lit := biased.Greater(k.Int(16))
	scale := k.Int(134 + 127).Sub(biased).ShiftAllLeft(23).Masked(lit).AsFloat32s()
	for c := range rgb {
		planes[c].StoreBytes(1, rgb[c].Mul(scale).ConvertToInt32())
	}
	planes[3].StoreBytes(1, biased.Add(k.Int(2)).Masked(lit))
}
