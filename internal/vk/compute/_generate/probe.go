package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
)

// checks are the results of the probe.
var checks = []struct {
	name  string
	value func(x, y, z floats) floats
}{
	{"Add", func(x, y, _ floats) floats { return x.Add(y) }},
	{"Sub", func(x, y, _ floats) floats { return x.Sub(y) }},
	{"Mul", func(x, y, _ floats) floats { return x.Mul(y) }},
	{"MulAdd", floats.MulAdd},
	{"Div", func(x, y, _ floats) floats { return x.Div(y) }},
	{"Sqrt", func(x, _, _ floats) floats { return x.Sqrt() }},
	{"Min", func(x, y, _ floats) floats { return x.Min(y) }},
	{"Max", func(x, y, _ floats) floats { return x.Max(y) }},
	{"Greater", func(x, y, z floats) floats { return z.Masked(x.Greater(y)) }},
	{"GreaterEqual", func(x, y, z floats) floats { return z.Masked(x.GreaterEqual(y)) }},
	{"Equal", func(x, y, z floats) floats { return z.Masked(x.Equal(y)) }},
	{"RoundToEven", func(x, _, _ floats) floats { return x.RoundToEven() }},
	{"Floor", func(x, _, _ floats) floats { return x.Floor() }},
	{"ConvertToFloat32", func(x, y, _ floats) floats { return x.AsInt32s().Xor(y.AsInt32s().ShiftAllLeft(9)).ConvertToFloat32() }},

	// These tempt a compiler to fuse, to reorder, or to multiply by a reciprocal.
	{"Unfused", func(x, y, z floats) floats { return z.Mul(y).Add(x) }},
	{"InOrder", func(x, _, _ floats) floats { k := x.Kernel(); return x.Add(k.Float(3)).Add(k.Float(-3)) }},
	{"Negated", floats.NegMulAdd},
	{"ByConstant", func(x, _, _ floats) floats { return x.Div(x.Kernel().Float(7)) }},
	{"InverseRoot", func(_, y, _ floats) floats { return y.Kernel().Float(1).Div(y.Sqrt()) }},
	{"AboveZero", func(x, _, _ floats) floats { return x.Max(x.Kernel().Float(0)) }},
}

func declareProbe(f *lanes.File, shaders *lanes.Shaders) {
	for i, c := range checks {
		f.Constant("check"+c.name, "is the place of a result of probe.", i)
	}
	f.Constant("checks", "is the number of probe's results.", len(checks))
	shaders.Also(f, func() {
		f.PaddedKernel("probe", "does each operation that a device may get wrong, on three operands.", func(k *lanes.Kernel) {
			results, x := k.Out("results", lanes.Uint32, 4*len(checks)), k.In("operands", lanes.Float32, 12).LoadInterleaved(3)
			var all []ints
			for _, c := range checks {
				all = append(all, c.value(x[0].AsFloat32s(), x[1].AsFloat32s(), x[2].AsFloat32s()).AsInt32s())
			}
			results.StoreInterleaved(all...)
		})
	})
}
