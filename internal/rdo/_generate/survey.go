package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// survey has a block in each lane.
func (s shape) survey(k *lanes.Kernel) {
	block := ownRecord(k, k.OutBuffer("blocks", lanes.Int32))
	f := newFitter(k, s, block)
	spread := f.readTexels(k.In("texels", lanes.Uint32, 64), k.In("decoded", lanes.Uint32, 64), k.FloatParam("pin"))

	// An error that is large beside a block's own detail shows as bands or as a
	// grid, so in a smooth block a bit is worth less than usual.
	const flat = 0.03 // stands for the variance of a flat block
	usual, smooth := k.FloatParam("price"), spread.MulAdd(k.Float(1/float32(16*s.channels)), k.Float(flat)).Mul(k.FloatParam("smoothPrice"))
	block.setFloat(blockPrice, usual.Mul(smooth).Div(usual.Add(smooth)))

	f.project()
	f.fitAnew()
}

// readTexels records the texels, their mean and axis, and the error so far. It returns their spread.
func (f fitter) readTexels(texels, decoded lanes.Ptr, pin floats) floats {
	k := f.k
	words := lanes.NewArray[ints](k, 32)
	for i, word := range append(texels.LoadInterleaved(16), decoded.LoadInterleaved(16)...) {
		words.Set(i, word)
	}
	unpack := func(i lanes.Scalar) color {
		word := words.GetAt(i)
		return kit.Build(f.channels, func(c int) floats { return byteOf(word, c).ConvertToFloat32() })
	}
	moments, kept := newSum(k, kit.MomentCount(f.channels)), lanes.NewVar(k.Float(0))
	k.Loop(k.Scalar(16), func(i lanes.Scalar) {
		texel := unpack(i)
		f.block.skip(i, 4).setFloat(blockTexels, texel...)
		moments.set(moments.get().Add(texel.Moments()))
		miss := unpack(i.Plus(16)).Sub(texel)
		kept.Set(kept.Get().Add(miss.Dot(miss)))
		if alpha := texel[f.channels-1]; f.lastIsAlpha {
			f.block.skip(i, 1).setFloat(blockPins, pin.Merge(k.Float(1), alpha.Equal(k.Float(0)).Or(alpha.Equal(k.Float(255)))))
		}
	})
	mean, covariance := kit.CovarianceOf(moments.get(), f.channels, k.Float(1.0/16))
	spread, _ := covariance.Spread()
	axis := color{k.Float(1)}
	if f.channels > 1 {
		axis = covariance.PrincipalAxis(3)
		axis = axis.Scale(k.Float(1).Div(axis.Dot(axis).Max(k.Float(1e-30)).Sqrt()))
	}
	if f.descends {
		// Green decides the order of the endpoints if their reds are equal.
		rising := axis[0].MulAdd(k.Float(8), axis[f.channels/2]).Greater(k.Float(0))
		axis = axis.Scale(k.Float(-1).Merge(k.Float(1), rising))
	}
	f.block.setFloat(blockKeptError, kept.Get())
	f.block.setFloat(blockSpread, spread)
	f.block.setFloat(blockMean, mean...)
	f.block.setFloat(blockAxis, axis...)
	return spread
}

// project records how far along the axis the texels lie.
func (f fitter) project() {
	k, b := f.k, f.block
	mean, axis := b.color(blockMean, f.channels), b.color(blockAxis, f.channels)
	distance := func(y lanes.Scalar, x int) floats { return f.texel(y, x).Sub(mean).Dot(axis) }
	found := newSum(k, 3)
	f.eachRow(func(y lanes.Scalar) {
		row, was := color(kit.Build(4, func(x int) floats { return distance(y, x) })), found.get()
		found.set(color{kit.Fold(row, floats.Min).Min(was[0]), kit.Fold(row, floats.Max).Max(was[1]), row.Dot(row).Add(was[2])})
	})
	least, greatest, along := found[0].Get(), found[1].Get(), found[2].Get()
	unit := greatest.Max(least.Neg()).MulAdd(k.Float(1.0/127), k.Float(tiny))
	total := lanes.NewVar(k.Int(0))
	f.eachRow(func(y lanes.Scalar) {
		row := kit.Build(4, func(x int) ints { return distance(y, x).Mul(k.Float(1).Div(unit)).RoundToInt32() })
		total.Set(total.Get().Add(kit.Fold(row, ints.Add)))
		b.skip(y, 1).set(blockProfile, joinBytes(kit.Each(row, k.Int(255).And)))
	})
	b.setFloat(blockAlong, along)
	b.setFloat(blockLeast, least)
	b.setFloat(blockGreatest, greatest)
	b.setFloat(blockFirst, distance(k.Scalar(0), 0))
	b.setFloat(blockUnit, unit)
	b.setFloat(blockTotal, total.Get().ConvertToFloat32())
}

// fitAnew gives the block a ramp of its own.
func (f fitter) fitAnew() {
	b := f.block
	mean, axis := b.color(blockMean, f.channels), b.color(blockAxis, f.channels)
	from, to := b.float(blockLeast), b.float(blockGreatest)
	if !f.descends {
		turns := b.float(blockFirst).Mul(f.k.Float(2)).Greater(from.Add(to))
		from, to = to.Merge(from, turns), from.Merge(to, turns)
	}
	f.place(mean.AddScaled(axis, from), axis.Scale(to.Sub(from)))
	ends := f.refit()
	f.place(f.line(ends))
	f.anchor()
	f.finish(b, ends)
}

// describe has an entry in each lane.
func (s shape) describe(k *lanes.Kernel) {
	entry := ownRecord(k, k.OutBuffer("entries", lanes.Int32))
	origin, span := s.line(entry.words(rampEnds, 2))
	step := span.Scale(k.Float(1 / float32(s.steps)))
	rows := entry.words(rampPositions, 4)
	total := dot(rows, kit.Build(4, func(int) ints { return k.Int(0x01010101) }))
	middle := total.Mul(k.Float(1.0 / 16))
	spread := middle.NegMulAdd(total, dot(rows, rows))
	inverse := func(x floats) floats { return k.Float(1).Div(x).Masked(x.Greater(k.Float(0))) }
	entry.setFloat(entryStride, step.Dot(step), inverse(step.Dot(step)), middle, spread, inverse(spread))
	entry.setFloat(entryOrigin, origin...)
	entry.setFloat(entryStep, step...)
}

// dot returns the sum of each position times a signed byte.
func dot(positions, factors []ints) floats {
	pairs := kit.Build(4, func(y int) lanes.Int16s {
		return positions[y].AsUint8s().DotProductPairsSaturated(factors[y].AsUint8s())
	})
	return kit.Fold(pairs, lanes.Int16s.Add).DotProductPairs(factors[0].Kernel().Int16(1)).ConvertToFloat32()
}
