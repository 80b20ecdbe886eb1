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

	// Detail hides an error, but beside less of it the error shows as bands or as a grid.
	// So a bit is worth less in a smooth block, however steep its slope.
	const (
		slopeShare = 0.03 // how much of a slope counts as detail
		flat       = 0.03 // the detail that rounding leaves in any block
	)
	detail := f.project().NegMulAdd(k.Float(1-slopeShare), spread).Max(k.Float(0)).MulAdd(k.Float(1/float32(16*s.channels)), k.Float(flat))
	usual, smooth := k.FloatParam("price"), detail.Mul(k.FloatParam("smoothPrice"))
	price := usual.Mul(smooth).Div(usual.Add(smooth))
	block.setFloat(blockPrice, price)
	block.setFloat(blockLogPrice, price.Mul(k.Float(1.0/(1<<23))))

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
		return kit.Build(f.channels, func(c int) floats { return kit.ByteOf(word, c).ConvertToFloat32() })
	}
	moments, kept := kit.NewSums(kit.MomentCount(f.channels), k.Float(0)), lanes.NewVar(k.Float(0))
	k.Loop(k.Scalar(16), func(i lanes.Scalar) {
		texel := unpack(i)
		f.block.skip(i, 4).setFloat(blockTexels, texel...)
		moments.Set(color(moments.Get()).Add(texel.Moments()))
		miss := unpack(i.Plus(16)).Sub(texel)
		kept.Set(kept.Get().Add(miss.Dot(miss)))
		if alpha := texel[f.channels-1]; f.lastIsAlpha {
			f.block.skip(i, 1).setFloat(blockPins, pin.Merge(k.Float(1), alpha.Equal(k.Float(0)).Or(alpha.Equal(k.Float(255)))))
		}
	})
	mean, covariance := kit.CovarianceOf(moments.Get(), f.channels, k.Float(1.0/16))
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

// project records how far along the axis the texels lie. It returns the part of their spread that an even slope explains.
func (f fitter) project() floats {
	k, b := f.k, f.block
	mean, axis := b.color(blockMean, f.channels), b.color(blockAxis, f.channels)
	distance := func(y lanes.Scalar, x int) floats { return f.texel(y, x).Sub(mean).Dot(axis) }
	found := kit.NewSums(5, k.Float(0))
	f.eachRow(func(y lanes.Scalar) {
		row, was := color(kit.Build(4, func(x int) floats { return distance(y, x) })), color(found.Get())
		found.Set(color{
			kit.Fold(row, floats.Min).Min(was[0]), kit.Fold(row, floats.Max).Max(was[1]), row.Dot(row).Add(was[2]),
			// The distances sum to zero, so x and y need not be taken from their means.
			row[1:].Dot(color{k.Float(1), k.Float(2), k.Float(3)}).Add(was[3]),
			kit.Fold(row, floats.Add).MulAdd(y.Broadcast().ConvertToFloat32(), was[4]),
		})
	})
	least, greatest, along := found[0].Get(), found[1].Get(), found[2].Get()
	unit := greatest.Max(least.Neg()).MulAdd(k.Float(1.0/126), k.Float(tiny))
	owed := lanes.NewVar(k.Float(0)) // each texel makes up for the rounding of the last
	f.eachRow(func(y lanes.Scalar) {
		b.skip(y, 1).set(blockProfile, kit.JoinBytes(kit.Build(4, func(x int) ints {
			exact := distance(y, x).MulAdd(k.Float(1).Div(unit), owed.Get())
			owed.Set(exact.Sub(exact.RoundToEven()))
			return exact.RoundToInt32().And(k.Int(255))
		})...))
	})
	b.setFloat(blockAlong, along)
	b.setFloat(blockLeast, least)
	b.setFloat(blockGreatest, greatest)
	b.setFloat(blockFirst, distance(k.Scalar(0), 0))
	b.setFloat(blockUnit, unit)
	b.setFloat(blockGain, axis.Scale(unit.Add(unit))...)
	const spreadOfX = 20
	slope := color(found.Get())[3:]
	return slope.Dot(slope).Mul(k.Float(1.0 / spreadOfX))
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
	entry.setFloat(entryStride, step.Dot(step), inverse(step.Dot(step)), middle, spread, inverse(spread), step.Dot(step).Mul(spread))
	entry.setFloat(entryMean, origin.AddScaled(step, middle)...)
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
