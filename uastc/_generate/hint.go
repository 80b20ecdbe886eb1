package main

import (
	"github.com/texkiln/texkiln/internal/etcspec"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
	spec "github.com/texkiln/texkiln/internal/uastcspec"
)

// Hints let a transcoder make BC1, ETC1 and ETC2's alpha with no search. They are
// chosen here by doing what the specification says that a transcoder does with them.

// decoded is the colours of a block's texels.
type decoded struct {
	k      *lanes.Kernel
	stored lanes.Array[floats]
}

func (d decoded) at(i lanes.Scalar) color {
	return kit.Build(3, func(c int) floats { return d.stored.GetAt(i.Times(3).Plus(c)) })
}

func byteAt(g grid, i int) ints { return field(g[i/4].AsInt32s(), 8*(i%4), 8) }

// A cheapest keeps the hint with the least error.
type cheapest struct {
	err  lanes.Var[floats]
	hint lanes.Var[ints]
}

func newCheapest(k *lanes.Kernel) cheapest {
	return cheapest{lanes.NewVar(k.Float(huge)), lanes.NewVar(k.Int(0))}
}

func (c cheapest) offer(err floats, hint ints) {
	c.hint.Set(hint.Merge(c.hint.Get(), err.Less(c.err.Get())))
	c.err.Set(err.Min(c.err.Get()))
}

func hint(k *lanes.Kernel) {
	blocks := k.InOut("blocks", lanes.Byte, 16)
	b, biases := readBlock(blocks.LoadInterleaved(4)), k.IntParam("biases")
	channels, d := kit.Build(4, b.channel), decoded{k, lanes.NewArray[floats](k, 16*3)}
	for i := range 16 * 3 {
		d.stored.Set(i, byteAt(channels[i%3], i/3).ConvertToFloat32())
	}
	few := b.has(func(m mode) bool { return m.FewHints })
	direct, fromWeights := b.bc1Hints(d)
	etc1 := d.etc1Hints(few, biases)
	eac, hasAlpha := lanes.NewVar(k.Int(0)), b.has(mode.HasAlpha)
	k.Where(hasAlpha, func() { eac.Set(eacHints(channels[alpha])) })

	all := field(etc1, 0, 8).Or(eac.Get().ShiftAllLeft(8)).ShiftAllLeft(1).
		Merge(etc1.Or(eac.Get().ShiftAllLeft(13)).ShiftAllLeft(2).Or(k.Int(2).Masked(fromWeights)), few).Or(k.Int(1).Masked(direct))
	start := b.get(func(m mode) int { return m.CodeBits })
	room := kit.LowBits(b.get(mode.ChoiceAt)).AndNot(kit.LowBits(start)).Masked(b.solid.Not())
	second := lanes.NewVar(b.bits[1])
	k.Where(is(b.number, spec.Solid), func() {
		second.Set(field(b.bits[1], 0, solidColorAt).Or(solidETC1Hints(d.at(k.Scalar(0))).ShiftAllLeft(solidColorAt)))
	})
	blocks.StoreInterleaved(all.ShiftLeft(start).BitSelect(b.bits[0], room), second.Get(), b.bits[2], b.bits[3])
}

// onGrid returns the nearest number from 0 to highest for a level of 0 to 255.
func onGrid(x, highest floats) floats {
	k := x.Kernel()
	return x.Mul(highest.Mul(k.Float(1.0/255))).RoundToEven().Clamp(k.Float(0), highest)
}

// widen repeats the bits of a number from 0 to highest, which is 15, 31 or 63, to eight.
func widen(x, highest floats) floats {
	k := x.Kernel()
	unit := k.Float(256).Div(highest.Add(k.Float(1)))
	return x.Mul(unit.Mul(unit).MulAdd(k.Float(1.0/256), unit)).Floor()
}

// bc1Slack is how much more error than a full encoding's a short cut may have.
const bc1Slack = 1.08

// bc1Hints reports where BC1 can take the block's endpoints and weights as they are, and where its weights.
func (b block) bc1Hints(d decoded) (direct, fromWeights mask) {
	k := b.k
	first, _ := b.planes()
	thirds := b.mapWeights(first, 5, func(stored, bits int) int { // the specification's table, in the order of the colours
		starts := [...][]int{1: {1, 1, 1}, 2: {1, 2, 3}, 3: {2, 4, 6}, 4: {3, 8, 13}, 5: {6, 16, 26}}[bits]
		return oneIf(stored >= starts[0]) + oneIf(stored >= starts[1]) + oneIf(stored >= starts[2])
	})
	places := lanes.NewArray[floats](k, 16)
	for i := range 16 {
		places.Set(i, byteAt(thirds, i).ConvertToFloat32())
	}
	round := func(x color) color {
		return kit.Build(3, func(c int) floats {
			highest := k.Float([]float32{31, 63, 31}[c])
			return widen(onGrid(x[c], highest), highest)
		})
	}
	// These sums, over the texels x at places t, give the error of any line.
	type sums struct {
		t, tt, xx floats
		x, tx     color
	}
	add := func(place func(i lanes.Scalar, x color) floats) sums {
		vars := kit.NewSums(9, k.Float(0))
		k.Loop(k.Scalar(16), func(i lanes.Scalar) {
			x := d.at(i)
			t := place(i, x)
			vars.Set(append(append(color{t, t.Mul(t), x.Dot(x)}, x...), x.Scale(t)...).Add(vars.Get()))
		})
		v := vars.Get()
		return sums{v[0], v[1], v[2], v[3:6], v[6:]}
	}
	errorOf := func(s sums, ends segment) floats {
		origin, step := ends[0], ends[1].Sub(ends[0]).Scale(k.Float(1.0/3))
		squares := origin.Dot(origin).MulAdd(k.Float(16), step.Dot(step).Mul(s.tt))
		return origin.Dot(step).MulSub(s.t, origin.Dot(s.x).Add(step.Dot(s.tx))).MulAdd(k.Float(2), squares.Add(s.xx))
	}
	refit := func(s sums) segment {
		origin, step := kit.FitLine(k.Float(16), s.t, s.tt, s.x, s.tx)
		return segment{round(origin), round(origin.AddScaled(step, k.Float(3)))}
	}
	nearestOn := func(ends segment) sums {
		place := scale{highest: k.Float(3)}.placer(ends)
		return add(func(_ lanes.Scalar, x color) floats { return place(x).RoundToEven() })
	}
	var own segment
	for c := range 3 {
		low, high := halves(b.ends(0, c))
		own = segment{append(own[0], low.ConvertToFloat32()), append(own[1], high.ConvertToFloat32())}
	}
	given := add(func(i lanes.Scalar, _ color) floats { return places.GetAt(i) })
	fitted := refit(given)
	// A full encoding is taken to be two more rounds, from the better start that the block itself gives.
	again := nearestOn(refit(nearestOn(fitted)))
	full := errorOf(again, refit(again)).Min(errorOf(given, fitted)).Mul(k.Float(bc1Slack))
	// That is no guide for a block of several lines, or of one colour in BC1, for which encoders have tables.
	direction := fitted[1].Sub(fitted[0])
	oneLine := b.has(func(m mode) bool { return m.Subsets()*m.Planes == 1 }).And(direction.Dot(direction).Greater(k.Float(0)))
	return oneLine.And(errorOf(given, segment{round(own[0]), round(own[1])}).Less(full)), oneLine.And(errorOf(given, fitted).Less(full))
}

// biasOrder lists the values of ETCBI, the most useful first. The first changes nothing.
var biasOrder = []int{13, 29, 27, 31, 30, 26, 0, 2, 5, 6, 7, 11, 15, 18, 19, 20, 21, 24, 8, 28, 10, 3, 16, 14, 17, 1, 25, 4, 22, 9, 12, 23}

// biasSteps returns what a value of ETCBI adds to each channel of each half.
func biasSteps(bias int) [6]float32 {
	if steps, special := map[int][6]float32{
		2: {0: -1}, 5: {1: -1}, 6: {2: -1}, 7: {0: 1}, 11: {1: 1}, 15: {2: 1},
		18: {3: -1}, 19: {4: -1}, 20: {5: -1}, 21: {3: 1}, 24: {4: 1}, 8: {5: 1},
		10: {-2, -2, -2, -2, -2, -2}, 27: {-1, -1, -1}, 28: {1, 1, 1, -1, -1, -1}, 29: {3: 1, 1, 1}, 30: {3: -1, -1, -1}, 31: {1, 1, 1},
	}[bias]; special {
		return steps
	}
	r, g, b := float32(bias%3-1), float32(bias/3%3-1), float32(bias/9%3-1)
	return [6]float32{r, g, b, r, g, b}
}

// biased is "Applying ETCBI" for one channel.
func biased(x, step, highest floats) floats {
	k := x.Kernel()
	moved := x.Add(step)
	moved = x.Sub(step).Merge(moved, moved.Less(k.Float(0)))
	fromZero := k.Float(3).Merge(step.Add(k.Float(1)), step.Less(k.Float(-1)))
	return fromZero.Merge(x.Add(step).Sub(k.Float(1)).Merge(moved, x.Equal(highest)), x.Equal(k.Float(0)))
}

// etc1Halves is the two halves of each lane's block. A modifier moves a texel only
// along grey, so besides the sums, only its brightness is needed, and the luma by which a transcoder picks the modifier.
type etc1Halves struct {
	brightness, luma lanes.Array[floats]
	means            [2]color
	offGrey          floats // the part of the error that no colours or tables change
}

func (d decoded) split(flipped mask) etc1Halves {
	k := d.k
	h := etc1Halves{brightness: lanes.NewArray[floats](k, 16), luma: lanes.NewArray[floats](k, 16), offGrey: k.Float(0)}
	for half := range h.means {
		sums := kit.NewSums(4, k.Float(0))
		k.Loop(k.Scalar(8), func(j lanes.Scalar) {
			i := j.Plus(8 * half)
			x := d.at(i).Merge(d.at(i.And(k.Scalar(3)).Times(4).Add(i.ShiftRight(2))), flipped)
			h.brightness.SetAt(i, brightness(x))
			h.luma.SetAt(i, luma(x))
			sums.Set(append(x, chroma(x)).Add(sums.Get()))
		})
		h.means[half] = color(sums.Get()[:3]).Scale(k.Float(1.0 / 8))
		h.offGrey = h.offGrey.Add(chroma(h.means[half]).NegMulAdd(k.Float(8), sums.Get()[3]))
	}
	return h
}

func brightness(x color) floats { return kit.Fold(x, floats.Add).Mul(x[0].Kernel().Float(1.0 / 3)) }

func luma(x color) floats {
	return x.Dot(kit.Each([]float32{54.0 / 256, 183.0 / 256, 19.0 / 256}, x[0].Kernel().Float))
}

// chroma returns the squared distance from grey.
func chroma(x color) floats { return brightness(x).NegMulAdd(kit.Fold(x, floats.Add), x.Dot(x)) }

// try returns the error with a mode and a bias, and the best tables.
func (h etc1Halves) try(differential, unbiased mask, steps func(i int) floats) (err floats, tables ints) {
	k := h.offGrey.Kernel()
	highest := k.Float(31).Merge(k.Float(15), differential)
	bases := kit.Build(2, func(half int) color {
		return kit.Build(3, func(c int) floats {
			x := onGrid(h.means[half][c], highest)
			return x.Merge(biased(x, steps(3*half+c), highest), unbiased)
		})
	})
	for c, first := range bases[0] {
		bases[1][c] = bases[1][c].Clamp(first.Sub(k.Float(4)), first.Add(k.Float(3))).Merge(bases[1][c], differential)
	}
	err, tables = h.offGrey, k.Int(0)
	for half, base := range bases {
		base = kit.Each(base, func(x floats) floats { return widen(x, highest) })
		errors := kit.NewSums(len(etcspec.SmallModifiers), k.Float(0))
		k.Loop(k.Scalar(8), func(j lanes.Scalar) {
			lead := h.luma.GetAt(j.Plus(8 * half)).Sub(luma(base))
			distance := h.brightness.GetAt(j.Plus(8 * half)).Sub(brightness(base))
			distance = distance.Neg().Merge(distance, lead.Less(k.Float(0)))
			for t, sum := range errors {
				small, large := float32(etcspec.SmallModifiers[t]), float32(etcspec.LargeModifiers[t])
				miss := distance.Sub(k.Float(small)).Sub(k.Float(large - small).Masked(lead.Abs().Greater(k.Float((large + small) / 2))))
				sum.Set(miss.MulAdd(miss, sum.Get()))
			}
		})
		best := kit.Fold(kit.Build(len(errors), func(t int) ints { return errors[t].Get().AsInt32s().AndNot(k.Int(7)).Or(k.Int(t)) }), ints.Min)
		err = best.AndNot(k.Int(7)).AsFloat32s().MulAdd(k.Float(3), chroma(h.means[half].Sub(base)).MulAdd(k.Float(8), err))
		tables = tables.Or(field(best, 0, 3).ShiftAllLeft(3 * half))
	}
	return err, tables
}

// etc1Hints returns ETC1F, ETC1D, ETCI0, ETCI1 and ETCBI. It tries both flips in both modes, and then some biases.
func (d decoded) etc1Hints(unbiased mask, biases lanes.Scalar) ints {
	k, best := d.k, newCheapest(d.k)
	var steps []float32
	for _, bias := range biasOrder {
		row := biasSteps(bias)
		steps = append(steps, row[:]...)
	}
	try := func(h etc1Halves, shape ints, turn lanes.Scalar) {
		err, tables := h.try(is(field(shape, 1, 1), 1), unbiased, func(i int) floats {
			return k.FloatTable(steps).Add(turn.Times(24)).Plus(4 * i).BroadcastFloat()
		})
		best.offer(err, shape.Or(tables.ShiftAllLeft(2)).Or(k.Table(biasOrder).Add(turn.Times(4)).Broadcast().ShiftAllLeft(8)))
	}
	k.Loop(k.Scalar(2), func(flip lanes.Scalar) {
		h := d.split(is(flip.Broadcast(), 1))
		k.Loop(k.Scalar(2), func(differential lanes.Scalar) { try(h, flip.Add(differential.Times(2)).Broadcast(), k.Scalar(0)) })
	})
	k.If(k.Scalar(0).Less(biases), func() {
		shape := field(best.hint.Get(), 0, 2)
		h := d.split(is(field(shape, 0, 1), 1))
		k.Loop(biases, func(i lanes.Scalar) { try(h, shape, i.Plus(1)) })
	})
	return best.hint.Get()
}

// solidETC1Hints returns ETC1D, ETC1I, ETC1S, ETC1R, ETC1G and ETC1B for one colour.
func solidETC1Hints(x color) ints {
	k := x[0].Kernel()
	best := newCheapest(k)
	// ETC1S counts the modifiers from the lowest.
	modifiers := kit.Build(32, func(i int) float32 {
		small, large := etcspec.SmallModifiers[i%8], etcspec.LargeModifiers[i%8]
		return float32([]int{-large, -small, small, large}[i/8])
	})
	k.Loop(k.Scalar(64), func(i lanes.Scalar) {
		hint, err := i.Broadcast(), k.Float(0)
		modifier, highest := k.FloatTable(modifiers).Add(i.ShiftRight(1).Times(4)).BroadcastFloat(), field(hint, 0, 1).LookupFloat([]float32{15, 31})
		for c, level := range x {
			// Black and white are reached by going past them.
			wanted := k.Float(255).Merge(level.Sub(modifier).Masked(level.Greater(k.Float(0))), level.Equal(k.Float(255)))
			base := onGrid(wanted, highest)
			miss := widen(base, highest).Add(modifier).Clamp(k.Float(0), k.Float(255)).Sub(level)
			hint, err = hint.Or(base.ConvertToInt32().ShiftAllLeft(6+5*c)), miss.MulAdd(miss, err)
		}
		best.offer(err, hint)
	})
	return best.hint.Get()
}

// eacHints returns ETC2T and ETC2M. Each table is tried with the two multipliers around the one that spans the alphas.
func eacHints(alphas grid) ints {
	const flatHints = 13 | 1<<4
	k := alphas[0].Kernel()
	extreme := func(further func(x, y lanes.Uint8s) lanes.Uint8s) floats {
		x := kit.Fold(alphas, further)
		x = further(x, x.Shuffle(2, 3, 0, 1))
		return field(further(x, x.Shuffle(1, 0, 3, 2)).AsInt32s(), 0, 8).ConvertToFloat32()
	}
	least := extreme(lanes.Uint8s.Min)
	span, best := extreme(lanes.Uint8s.Max).Sub(least), newCheapest(k)
	var modifiers []int
	for _, row := range etcspec.EACModifiers {
		modifiers = append(modifiers, row[:]...)
	}
	varies := span.Greater(k.Float(0))
	k.IfAny(varies, func() {
		k.Loop(k.Scalar(2*len(etcspec.EACModifiers)), func(i lanes.Scalar) {
			table := i.ShiftRight(1)
			row := kit.Build(4, func(j int) ints { return k.Table(modifiers).Add(table.Times(16)).Plus(4 * j).Broadcast() })
			largest := row[3].ConvertToFloat32()
			unit := span.Div(largest.MulAdd(k.Float(2), k.Float(1)))
			base := allBytes(unit.MulAdd(largest.Add(k.Float(1)), least).RoundToInt32())
			multiplier := unit.ConvertToInt32().Add(i.And(k.Scalar(1)).Broadcast()).Clamp(k.Int(1), k.Int(15))
			full := k.Uint8(255)
			var palette []lanes.Uint8s
			for _, modifier := range row {
				up := modifier.AsInt16s().Mul(multiplier.AsInt16s()).AsInt32s()
				palette = append(palette, base.Xor(full).SubSaturated(allBytes(up)).Xor(full), base.SubSaturated(allBytes(up.Add(multiplier))))
			}
			best.offer(kit.Fold(kit.Each(alphas, func(x lanes.Uint8s) ints {
				miss := kit.Fold(kit.Each(palette, func(p lanes.Uint8s) lanes.Uint8s { return x.SubSaturated(p).Or(p.SubSaturated(x)) }), lanes.Uint8s.Min).Min(k.Uint8(127))
				return miss.DotProductPairsSaturated(miss).DotProductPairs(k.Int16(1))
			}), ints.Add).ConvertToFloat32(), table.Broadcast().Or(multiplier.ShiftAllLeft(4)))
		})
	})
	return best.hint.Get().Merge(k.Int(flatHints), varies)
}
