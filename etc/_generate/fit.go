package main

import (
	"github.com/texkiln/texkiln/internal/etcspec"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// flatMark stands in place of the error of a block that has one colour, or only holes.
const flatMark = -1

func total(a kit.Color) lanes.Float32s { return kit.Fold(a, lanes.Float32s.Add) }

// tint returns the squared distance from the line of greys, which no modifier can lessen.
func tint(a kit.Color) lanes.Float32s {
	return a.Dot(a).Sub(total(a).Mul(total(a)).Mul(a[0].Kernel().Float(1.0 / 3)))
}

func colorOf(color lanes.Uint8s) kit.Color {
	return kit.Build(3, func(c int) lanes.Float32s { return kit.ByteOf(color, c).ConvertToFloat32() })
}

func lighter(color kit.Color, by lanes.Float32s) kit.Color { return color.Add(kit.Color{by, by, by}) }

// quantize returns the nearest codes from 0 to top.
func quantize(color kit.Color, top lanes.Float32s) lanes.Uint8s {
	k := top.Kernel()
	return kit.JoinBytes(kit.Build(3, func(c int) lanes.Int32s {
		return color[c].Mul(top.Mul(k.Float(1.0/255))).Clamp(k.Float(0), top).RoundToInt32()
	})...).AsUint8s()
}

// drawTogether moves two colours of five bits equally, until the second is -4 to 3 from the first.
func drawTogether(first, second lanes.Uint8s) (_, _ lanes.Uint8s) {
	k := first.Kernel()
	halve := func(x lanes.Uint8s) lanes.Uint8s { return x.Average(k.Uint8(0)) }
	first = first.Add(halve(second.SubSaturated(first.Add(k.Uint8(3))))).Sub(halve(first.SubSaturated(second.Add(k.Uint8(4)))))
	return first, second.Min(first.Add(k.Uint8(3))).Max(first.SubSaturated(k.Uint8(4)))
}

// tooFar returns bits that are set unless the differential mode can hold two colours.
func tooFar(first, second lanes.Uint8s) lanes.Int32s {
	k := first.Kernel()
	return second.Add(k.Uint8(4)).Sub(first).AsInt32s().And(k.Int(0xF8F8F8))
}

// brightness is the sum of red, green and blue. If nothing is clamped, it alone decides which modifier is nearest.
func brightness(planes []plane) plane {
	return kit.Build(len(planes[0]), func(j int) lanes.Int16s { return planes[0][j].Add(planes[1][j]).Add(planes[2][j]) })
}

func brightnessOf(color lanes.Uint8s) lanes.Int16s {
	return kit.Both(kit.AddHalves(color.DotProductPairsSaturated(color.Kernel().Bytes(1, 1, 1, 0))))
}

// bestTable returns the table whose modifiers take most off the squared error of eight texels,
// and how much. spread is their distances in brightness from the base. Each gains by the small
// modifier, and more by the large one in proportion to what it has above the middle of the two.
// number turns a function of a table's modifiers into a constant.
func bestTable(spread plane, number func(table int, of func(small, large int) int) lanes.Int32s) (table, gain lanes.Int32s) {
	key := reduce(8, lanes.Int32s.Max, func(t int) lanes.Int32s {
		pair := func(of func(small, large int) int) lanes.Int16s {
			return number(t, func(small, large int) int { return of(small, large) * 0x10001 }).AsInt16s()
		}
		bySmall := spread.fold().DotProductPairs(pair(func(small, _ int) int { return 8 * 2 * small }))
		byLarge := spread.above(pair(middleOf)).DotProductPairs(pair(func(small, large int) int { return 8 * 2 * (large - small) }))
		return bySmall.Add(byLarge).Add(number(t, func(small, _ int) int { return t - 8*8*3*small*small }))
	})
	return key.And(key.Kernel().Int(7)), key.ShiftAllRight(3)
}

// middleOf returns the brightness above which the large modifier is the nearer.
func middleOf(small, large int) int { return 3 * (small + large) / 2 }

// tableEntry returns a function of each lane's own table, in both halves.
func tableEntry(table lanes.Int32s, of func(small, large int) int) lanes.Int16s {
	return table.Lookup(kit.Build(8, func(t int) int { return of(etcspec.SmallModifiers[t], etcspec.LargeModifiers[t]) * 0x10001 })).AsInt16s()
}

// nearestModifiers returns the brightness that each texel's modifier adds.
func nearestModifiers(bright plane, base lanes.Int16s, table lanes.Int32s) plane {
	small := tableEntry(table, func(small, _ int) int { return 3 * small })
	more := tableEntry(table, func(small, large int) int { return 3 * (large - small) })
	return kit.Each(bright, func(word lanes.Int16s) lanes.Int16s {
		off := word.Sub(base)
		sign := off.ShiftAllRight(15)
		return small.Add(more.Masked(off.Abs().Greater(tableEntry(table, middleOf)))).Xor(sign).Sub(sign)
	})
}

// halfWords lists the words of a plane in each half of a block: upright, then flipped.
var halfWords = [2][2][]int{{{0, 2, 4, 6}, {1, 3, 5, 7}}, {{0, 2, 1, 3}, {4, 6, 5, 7}}}

// quarters returns the folds of the top left, top right, bottom left and bottom right texels.
func (p plane) quarters() plane {
	return plane{p[0].Add(p[2]), p[1].Add(p[3]), p[4].Add(p[6]), p[5].Add(p[7])}
}

// half returns the words of a half of each lane's own flip.
func (p plane) half(h int, flipped lanes.Mask32s) plane {
	return kit.Build(4, func(j int) lanes.Int16s {
		upright, across := p[halfWords[0][h][j]], p[halfWords[1][h][j]]
		if j/2 == h { // the corner that is in this half either way
			return across
		}
		return across.AsInt32s().Merge(upright.AsInt32s(), flipped).AsInt16s()
	})
}

// A quickHalf is a half's table, and the base colour that suits it.
type quickHalf struct {
	bright plane
	base   kit.Color
	table  lanes.Int32s
	gain   lanes.Float32s // what they take off the sum of the texels' squares
}

// fitHalf chooses a table as if the base lay midway between the darkest texel and the
// lightest, and then gives it the base of least squares for those modifiers.
func fitHalf(bright plane, sum kit.Color) quickHalf {
	k := sum[0].Kernel()
	middle := kit.Both(bright.extreme(lanes.Int16s.Min).Add(bright.extreme(lanes.Int16s.Max)).ShiftAllRight(1))
	table, gain := bestTable(bright.from(middle), func(t int, of func(small, large int) int) lanes.Int32s {
		return k.Int(of(etcspec.SmallModifiers[t], etcspec.LargeModifiers[t]))
	})
	added := kit.AddHalves(nearestModifiers(bright, middle, table).fold()).ConvertToFloat32()
	base := lighter(sum, added.Mul(k.Float(-1.0/3))).Scale(k.Float(1.0 / 8))
	// The mean is off from the middle, and the new base takes back all of that but what the modifiers add.
	off := total(sum).Sub(middle.AsInt32s().ShiftAllRight(16).ConvertToFloat32().Mul(k.Float(8)))
	byBase := sum.Dot(sum).Mul(k.Float(1.0 / 8)).Add(added.Mul(added.Sub(off.Add(off))).Mul(k.Float(1.0 / 24)))
	return quickHalf{bright, base, table, gain.ConvertToFloat32().Add(byBase)}
}

// indicesByBrightness returns the low word of a block, as if no paint were clamped.
func indicesByBrightness(halves []quickHalf, bases []lanes.Uint8s, flipped lanes.Mask32s) lanes.Int32s {
	k := bases[0].Kernel()
	gather := func(set func(off, middle lanes.Int16s) lanes.Mask16s) lanes.Int32s {
		return kit.AddHalves(reduce(planeWords, lanes.Int16s.Or, func(n int) lanes.Int16s {
			h, j := n/4, n%4
			bits := kit.Build(2, func(flip int) lanes.Int32s {
				i := 2 * halfWords[flip][h][j]
				return k.Int16Pair(1<<indexBit(i), 1<<indexBit(i+1)).AsInt32s()
			})
			if j/2 != h {
				bits[1] = bits[1].Merge(bits[0], flipped)
			}
			return bits[1].AsInt16s().Masked(set(halves[h].bright[j].Sub(brightnessOf(bases[h])), tableEntry(halves[h].table, middleOf)))
		}))
	}
	large := gather(func(off, middle lanes.Int16s) lanes.Mask16s { return off.Abs().Greater(middle) })
	darker := gather(func(off, _ lanes.Int16s) lanes.Mask16s { return off.Less(k.Int16(0)) })
	return sameHalves(large, darker, 0)
}

// fitHalves returns a block of two halves, and what it takes off the sum of the texels' squares.
func fitHalves(planes []plane, mayBeIndividual lanes.Mask32s) (b block, gain lanes.Float32s) {
	k := planes[0][0].Kernel()
	ofQuarters := func(f func(q plane) lanes.Int16s) kit.Color {
		return kit.Build(3, func(c int) lanes.Float32s { return kit.AddHalves(f(planes[c].quarters())).ConvertToFloat32() })
	}
	sum := ofQuarters(plane.fold)
	across := ofQuarters(func(q plane) lanes.Int16s { return q[0].Add(q[2]).Sub(q[1].Add(q[3])) })
	down := ofQuarters(func(q plane) lanes.Int16s { return q[0].Add(q[1]).Sub(q[2].Add(q[3])) })
	// The halves should differ as much as they can, above all in tint, which no index can follow.
	contrast := func(d kit.Color) lanes.Float32s { return d.Dot(d).Sub(total(d).Mul(total(d)).Mul(k.Float(0.9 / 3))) }
	flipped := contrast(down).Greater(contrast(across))
	first := sum.Add(down.Merge(across, flipped)).Scale(k.Float(0.5))
	bright := brightness(planes)
	halves := []quickHalf{fitHalf(bright.half(0, flipped), first), fitHalf(bright.half(1, flipped), sum.Sub(first))}

	// Five bits reach from 33 below to 25 above, and a little further is still better than four bits.
	apart := reduce(3, lanes.Float32s.Max, func(c int) lanes.Float32s { return halves[1].base[c].Sub(halves[0].base[c]).Add(k.Float(4)).Abs() })
	individual := mayBeIndividual.And(apart.Greater(k.Float(38)))
	codes := kit.Each(halves, func(h quickHalf) lanes.Uint8s { return quantize(h.base, k.Float(15).Merge(k.Float(31), individual)) })
	var near [2]lanes.Uint8s
	near[0], near[1] = drawTogether(codes[0], codes[1])
	var bases []lanes.Uint8s
	gain = k.Float(0)
	for i, h := range halves {
		codes[i] = either(individual, codes[i], near[i])
		bases = append(bases, widenHalf(codes[i], individual))
		codes[i] = codes[i].Or(h.table.ShiftAllLeft(24).AsUint8s())
		off := colorOf(bases[i]).Sub(h.base)
		gain = gain.Add(h.gain).Sub(off.Dot(off).Mul(k.Float(8)))
	}
	return packHalves(codes[0], codes[1], individual, flipped, isZero(k.Int(1)), indicesByBrightness(halves, bases, flipped)), gain
}

func declareFit(f *lanes.File) {
	f.Constant("flatMark", "stands in place of the error of a block that has one colour, or only holes.", flatMark)
	f.Constant("unreached", "is the error of a block that has yet to be encoded, or of a mode that it may not use.", unreached)
	f.Constant("moveBias", "is added to each byte of a move.", moveBias)
	f.PaddedKernel("fitColor", "encodes blocks in one pass, as if they were opaque. It estimates their errors, their squared differences in tint, and the least that they can have as planes.", fitColor)
	f.PaddedKernel("markHoles", "corrects what fitColor says of the blocks that have holes, so that what lies under those has no say.", markHoles)
}

func fitColor(k *lanes.Kernel) {
	blocks, errors := k.Out("blocks", lanes.Byte, 8), k.Out("errors", lanes.Int32, 4)
	tints, planarErrors := k.Out("tints", lanes.Int32, 4), k.Out("planarErrors", lanes.Int32, 4)
	texels := loadTexels(k)
	mayBeIndividual, mayBePlanar := flagParam(k, "individual"), flagParam(k, "planar")

	planes := kit.Build(3, func(c int) plane { return planeOf(texels, c) })
	squares := sumInts(3, func(c int) lanes.Int32s { return planes[c].dot(planes[c]) })
	sums := kit.Each(planes, func(p plane) lanes.Int32s { return kit.AddHalves(p.quarters().fold()) })
	// Sixteen times the squared distances from the mean.
	scatter := squares.ShiftAllLeft(4).Sub(sumInts(3, func(c int) lanes.Int32s { return plane{sums[c].AsInt16s()}.dot(plane{sums[c].AsInt16s()}) }))
	flat := isZero(scatter)
	errors.Store(k.Int(flatMark))
	tints.Store(k.Int(0))
	planarErrors.Store(k.Int(unreached))
	block{k.Int(0), k.Int(0)}.store(blocks)

	k.IfAny(flat.Not(), func() {
		errorAfter := func(gain lanes.Float32s) lanes.Int32s { return squares.Sub(gain.ConvertToInt32()).Max(k.Int(0)) }
		halves, gain := fitHalves(planes, mayBeIndividual)
		halves.store(blocks)
		halvesErr := k.Int(flatMark).Merge(errorAfter(gain), flat)
		errors.Store(halvesErr)

		bright := brightness(planes)
		tinted := squares.Add(squares).Add(squares).Sub(bright.dot(bright)) // three times the texels' squared tints
		meanTint := tint(kit.Each(sums, lanes.Int32s.ConvertToFloat32)).Mul(k.Float(1.0 / 16))
		tints.Store(tinted.ConvertToFloat32().Mul(k.Float(1.0 / 3)).Sub(meanTint).ConvertToInt32())

		// Green has a bit more than red and blue in a plane, so that would tint a grey block.
		slopes := kit.Each(planes, slopeOf)
		least := errorAfter(kit.Fold(kit.Each(slopes, slope.idealGain), lanes.Float32s.Add)).Merge(k.Int(unreached), mayBePlanar.AndNot(isZero(tinted)))
		planarErrors.Store(least)
		// Rounding the corners always costs something, and the halves are often better than their estimate.
		hopeful := least.Add(least.ShiftAllRight(2)).Add(k.Int(24)).Less(halvesErr)
		k.IfAny(hopeful, func() {
			corners := kit.Build(3, func(c int) lanes.Uint8s { return slopes[c].corners(planarBits[c]) })
			gains := kit.Build(3, func(c int) lanes.Float32s { return slopes[c].gain(widen(corners[c], planarBits[c])) })
			err := errorAfter(kit.Fold(gains, lanes.Float32s.Add)).Add(k.Int(planarRounding))
			better := hopeful.And(err.Less(halvesErr))
			packPlanar(corners).merge(halves, better).store(blocks)
			errors.Store(err.Merge(halvesErr, better))
		})
	})
}

func markHoles(k *lanes.Kernel) {
	errors, tints, planarErrors := k.InOut("errors", lanes.Int32, 4), k.InOut("tints", lanes.Int32, 4), k.InOut("planarErrors", lanes.Int32, 4)
	texels, cut := loadTexels(k), k.WordParam("cut")
	some, all := kit.ByteOf(kit.Fold(texels, lanes.Uint8s.Min), 3).Less(cut), kit.ByteOf(kit.Fold(texels, lanes.Uint8s.Max), 3).Less(cut)
	errors.Store(k.Int(flatMark).Merge(k.Int(unreached).Merge(errors.Load(), some), all))
	for _, p := range []lanes.Ptr{tints, planarErrors} {
		p.Store(k.Int(unreached).Merge(p.Load(), some))
	}
}
