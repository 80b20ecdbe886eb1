package main

import (
	"slices"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// BC6H interpolates the bits of half floats as integers, scaled to fill 16 bits.
// That is close to a logarithm, so errors there are relative errors. The work
// record holds texels on that scale, less the block's mean.
const (
	bc6hMean   = workTraits // three words each
	bc6hLeast  = workTraits + 3
	bc6hMost   = workTraits + 6
	bc6hTinted = workTraits + 9
)

// overshoot is how much further from zero than any texel an endpoint may lie.
// Least squares would go much further, and on this scale that makes fireflies.
const overshoot = 192 // a tenth of a stop, or a fifth if signed

func (r record) bc6hColor(at int) color {
	return kit.Build(3, func(c int) lanes.Float32s { return r.word(at + c).LoadFloat() })
}

// finite returns two half floats as signed integers. NaN becomes zero, infinity
// the largest number, and a negative number zero unless the format is signed.
func finite(x lanes.Int32s, signed lanes.Mask32s) lanes.Int32s {
	k := x.Kernel()
	size, sign := x.AsInt16s().And(k.Int16(0x7FFF)), x.AsInt16s().ShiftAllRight(15)
	size = size.Min(k.Int16(0x7BFF)).Masked(size.Less(k.Int16(0x7C01)))
	return size.Xor(sign).Sub(sign).Max(k.Int(0x80008000).Masked(signed).AsInt16s()).AsInt32s()
}

func startBC6H(k *lanes.Kernel) {
	r, errors := newRecord(k), k.Out("errors", lanes.Float32, 4)
	rows, signed := loadRows(k, 8), signedParam(k)
	scale := k.Float(32.0/31).Merge(k.Float(64.0/31), signed)
	var texels []color
	var tints []lanes.Int32s
	for _, row := range rows {
		for words := range slices.Chunk(row, 2) {
			x := kit.Build(3, func(c int) lanes.Int32s {
				return finite(words[c/2], signed).ShiftAllLeft(16 - c%2*16).ShiftAllRight(16)
			})
			tints = append(tints, x[0].Xor(x[1]), x[0].Xor(x[2]))
			texels = append(texels, kit.Each(x, func(x lanes.Int32s) lanes.Float32s {
				// Decoding rounds towards zero, so the aim is half a step further out.
				half := k.Float(.5).AsInt32s().Or(x.And(k.Int(0x80000000))).AsFloat32s()
				return x.ConvertToFloat32().Add(half).Mul(scale)
			}))
		}
	}
	mean := kit.Fold(texels, color.Add).Scale(k.Float(1.0 / 16))
	for c := range mean {
		r.word(bc6hMean + c).StoreFloat(mean[c])
		channel := kit.Each(texels, func(x color) lanes.Float32s { return x[c] })
		r.word(bc6hLeast + c).StoreFloat(kit.Fold(channel, lanes.Float32s.Min).Min(k.Float(0)).Sub(k.Float(overshoot)))
		r.word(bc6hMost + c).StoreFloat(kit.Fold(channel, lanes.Float32s.Max).Max(k.Float(0)).Add(k.Float(overshoot)))
		for i := range texels {
			r.word(workTexels + 3*i + c).StoreFloat(texels[i][c].Sub(mean[c]))
		}
	}
	r.word(bc6hTinted).Store(kit.Fold(tints, lanes.Int32s.Or))
	errors.StoreFloat(k.Float(huge))
}

func (r record) bc6hTexel(i lanes.Scalar) color {
	return kit.Build(3, func(c int) lanes.Float32s { return r.wordAt(workTexels+c, 3, i).LoadFloat() })
}

func rankBC6H(k *lanes.Kernel) {
	r := newRecord(k)
	r.rankPartitions(3, r.bc6hTexel, 2, kit.Each(edgesFirst, func(tier []int) []int {
		return slices.DeleteFunc(slices.Clone(tier), func(number int) bool { return number >= 32 })
	}))
}

func tryBC6H(k *lanes.Kernel, subsets int) {
	t := newTrial(k)
	signed := signedParam(k)
	if subsets == 1 {
		t.attempt(k.Float(0), func() encoding { return bc6hSearch{t, signed, shape{}, k.Int(0)}.run() })
		return
	}
	t.attemptRanked(0, k.Float(0), func(number lanes.Int32s) encoding {
		return bc6hSearch{t, signed, shapeOf(number.Lookup(shapeWords(2, 1)[:32])), number}.run()
	})
}

// A bc6hSearch looks for the best mode and endpoints for one partition. The
// subsets cannot be fitted apart, as in BC7, because they share the mode.
type bc6hSearch struct {
	trial
	signed lanes.Mask32s
	shape  shape
	number lanes.Int32s
}

func (s bc6hSearch) subsets() int { return 1 + len(s.shape.members) }

func (s bc6hSearch) indexBits() int { return bc6hIndexBits(s.subsets()) }

func (s bc6hSearch) modes() []bc6hMode {
	return slices.DeleteFunc(slices.Clone(bc6hModes), func(m bc6hMode) bool { return m.subsets != s.subsets() })
}

// quantize picks the most precise mode whose differences reach the endpoints,
// with some slack, and rounds the endpoints for it. It returns them as stored,
// in the order r0 g0 b0 r1..., and as decoded.
func (s bc6hSearch) quantize(ideal []segment, weights []weighting, slack lanes.Float32s) (format lanes.Int32s, stored []lanes.Int32s, decoded []segment) {
	k := s.k
	mean, least, most := s.bc6hColor(bc6hMean), s.bc6hColor(bc6hLeast), s.bc6hColor(bc6hMost)
	inRange := func(x color) color {
		return kit.Build(3, func(c int) lanes.Float32s { return x[c].Clamp(least[c], most[c]) })
	}
	var ends []color
	for _, e := range ideal {
		ends = append(ends, inRange(e[0].Add(mean)), inRange(e[1].Add(mean)))
	}
	reach := kit.Build(3, func(c int) lanes.Float32s {
		return kit.Fold(kit.Each(ends[1:], func(e color) lanes.Float32s { return e[c].Sub(ends[0][c]).Abs() }), lanes.Float32s.Max).Mul(slack)
	})
	format = s.modes()[0].format(k)
	for _, m := range s.modes()[1:] {
		format = m.format(k).Merge(format, kit.Fold(kit.Build(3, func(c int) lanes.Mask32s {
			return reach[c].Less(k.Float(float32((int(1)<<(m.widths[c]-1) - 1) << (16 - m.precision))))
		}), lanes.Mask32s.And))
	}

	f := bc6hFormat{format, s.signed}
	largest, _ := f.largest()
	perStep := f.precision().Add(k.Int(127 - 16)).ShiftAllLeft(23).AsFloat32s()
	// Unequal limits would tint grey.
	grey, narrowest := s.word(bc6hTinted).Load().Equal(k.Int(0)), kit.Fold(kit.Build(3, f.width), lanes.Int32s.Min)
	round := func(x color) color {
		rounded := make(color, 3)
		for c := range x {
			q := x[c].Abs().Add(k.Float(.5)).Mul(perStep).ConvertToInt32().MinUnsigned(largest)
			q = q.Neg().Masked(s.signed).Merge(q, x[c].Less(k.Float(0)))
			if len(stored) >= 3 {
				limit := kit.LowBits(narrowest.Merge(f.width(c), grey).Sub(k.Int(1))).Merge(k.Int(0xFFFF), f.hasDifferences())
				q = q.Clamp(stored[c].Add(limit.Not()), stored[c].Add(limit))
			}
			stored, rounded[c] = append(stored, q), f.expand(q).ConvertToFloat32()
		}
		return rounded
	}
	for i := range ideal {
		pull, _, _ := weights[i].rounding()
		first := round(ends[2*i])
		second := round(inRange(ends[2*i+1].AddScaled(first.Sub(ends[2*i]), pull)))
		decoded = append(decoded, segment{first.Sub(mean), second.Sub(mean)})
	}
	return format, stored, decoded
}

func (s bc6hSearch) run() encoding {
	k := s.k
	subsets := kit.Build(s.subsets(), s.gather)
	flatten := func(segments []segment) []lanes.Float32s {
		return slices.Concat(kit.Each(segments, func(e segment) color { return slices.Concat(e[:]...) })...)
	}
	ends := kit.NewVars(flatten(kit.Each(subsets, bc6hSubset.extent)))
	format, stored, indices := lanes.NewVar(k.Int(0)), kit.NewSums(len(ends), k.Int(0)), kit.NewVars(zeroBits(k, 2))
	least := lanes.NewVar(k.Float(huge))
	k.Loop(s.starts, func(i lanes.Scalar) {
		for n, subset := range subsets {
			best := ends.Get()[6*n:]
			subset.assign(subset.facingAnchor(s.stretched(segment{best[:3], best[3:6]}, i, subset.highest())))
		}
		// Every other start tries a mode that does not quite reach.
		slack := k.FloatTable([]float32{1, .8}).Add(i.And(k.Scalar(1)).Times(4)).BroadcastFloat()
		weights := kit.Each(subsets, bc6hSubset.weighting)
		nextFormat, nextStored, next := s.quantize(kit.Each(subsets, bc6hSubset.refit), weights, slack)
		err, nextIndices := k.Float(0), zeroBits(k, 2)
		for n, subset := range subsets {
			e, bits := subset.assign(next[n])
			err, nextIndices = err.Add(e), nextIndices.combine(bits, lanes.Int32s.Or)
		}
		k.Where(err.Less(least.Get()), func() {
			least.Set(err)
			ends.Set(flatten(next))
			format.Set(nextFormat)
			stored.Set(nextStored)
			indices.Set(nextIndices)
		})
	})
	return encoding{least.Get(), func() bitString { return s.pack(bc6hFormat{format.Get(), s.signed}, stored.Get(), indices.Get()) }}
}

func (s bc6hSearch) pack(f bc6hFormat, stored []lanes.Int32s, indices bitString) bitString {
	k := s.k
	for i := 3; i < len(stored); i++ {
		stored[i] = stored[i].Sub(stored[i%3].Masked(f.hasDifferences()))
	}
	fields := bitString(kit.Build(3*s.subsets(), func(i int) lanes.Int32s {
		return weave(stored[i/3*6+i%3], stored[i/3*6+3+i%3])[0]
	}))
	head := kit.NewVars(zeroBits(k, 3))
	for _, m := range s.modes() {
		k.Where(f.word.Equal(m.format(k)), func() {
			b := fields.shuffled(3, m.places(), 1)
			b.put(0, m.codeBits(), k.Int(m.code))
			head.Set(b)
		})
	}
	b, at := bitString(append(head.Get(), k.Int(0))), bc6hIndicesAt(s.subsets())
	b.put(bc6hPartitionAt, 5, s.number)
	b.putString(at, 128-at, indices.squeezeIndices(s.shape, k.Int(s.indexBits())))
	return b
}
