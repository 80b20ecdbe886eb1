package main

import (
	"slices"

	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// The traits of a BC7 block in its work record.
const (
	bc7AlphaLoss  = workTraits + iota // the error of decoding every alpha as 255; huge for a cut-out
	bc7OddBias                        // see bc7Line
	bc7Tinted                         // not zero unless every texel is grey
	bc7Pins                           // pinClear, pinOpaque or both, if alpha varies and has those values, which must stay exact
	bc7AlphaExtra                     // by how much the weight of alpha's error is above 1
)

const pinClear, pinOpaque = 1, 2

// pinned reports whether a block has any of some pins.
func (r record) pinned(pins int) lanes.Mask32s {
	return r.word(bc7Pins).Load().And(r.k.Int(pins)).NotEqual(r.k.Int(0))
}

// cutOut reports whether a block has alphas of 0 and 255 and no others, or a pinned 0.
// Only modes 4 and 5, where alpha has endpoints and indices of its own, are sure to keep
// those values exact, so such a block is encoded in no other mode.
func (r record) cutOut() lanes.Mask32s {
	return r.word(bc7AlphaLoss).LoadFloat().Equal(r.k.Float(huge))
}

func (r record) bc7Pair(j lanes.Scalar, channels int) []lanes.Int16s {
	return kit.Build(channels, func(c int) lanes.Int16s { return r.wordAt(workTexels+planeLen*c, 1, j).Load().AsInt16s() })
}

// startBC7 also gives each block's error so far, and its bc7AlphaLoss.
func startBC7(k *lanes.Kernel) {
	r, blocks := newRecord(k), k.Out("blocks", lanes.Byte, 16)
	errors, losses := k.Out("errors", lanes.Float32, 4), k.Out("losses", lanes.Float32, 4)
	planes := splitPlanes(loadRows(k, 4))
	planes[3] = kit.Each(planes[3], kit.Both(k.WordParam("leastAlpha")).Or)
	for i, x := range slices.Concat(planes...) {
		r.word(workTexels + i).Store(x.AsInt32s())
	}
	// differs is not zero if two planes differ anywhere.
	differs := func(p, q plane) lanes.Int32s {
		return kit.Fold(newPlane(func(j int) lanes.Int16s { return p[j].Xor(q[j]) }), lanes.Int16s.Or).AsInt32s()
	}
	r.word(bc7Tinted).Store(differs(planes[0], planes[1]).Or(differs(planes[0], planes[2])))

	gap := plane(kit.Each(planes[3], k.Int16(255).Sub))
	loss := gap.dot(gap).ConvertToFloat32()
	// Alpha shares the p-bits, so only ones give 255 and only zeros give 0.
	opaque, unseen := loss.Equal(k.Float(0)), loss.Equal(k.Float(16*255*255))
	r.word(bc7OddBias).StoreFloat(k.Float(-huge).Merge(k.Float(huge).Masked(unseen), opaque))
	cutOut := gap.dot(planes[3]).Equal(k.Int(0)).AndNot(opaque.Or(unseen))
	pins := lanes.NewVar(k.Int(0))
	k.If(k.IntParam("pin").NotEqual(k.Scalar(0)), func() {
		k.Where(opaque.Or(unseen).Not(), func() {
			has := func(further func(x, y lanes.Int16s) lanes.Int16s, value float32, pin int) lanes.Int32s {
				return k.Int(pin).Masked(planes[3].extreme(further).Equal(k.Float(value)))
			}
			pins.Set(has(lanes.Int16s.Min, 0, pinClear).Or(has(lanes.Int16s.Max, 255, pinOpaque)))
		})
	})
	r.word(bc7Pins).Store(pins.Get())
	alphaWeight := k.FloatParam("alphaWeight")
	r.word(bc7AlphaExtra).StoreFloat(alphaWeight.Sub(k.Float(1)))
	// A small weight must not make it cheap to turn a wholly clear block opaque.
	loss = loss.Merge(loss.Mul(alphaWeight), unseen)
	loss = k.Float(huge).Merge(loss, cutOut.Or(pins.Get().And(k.Int(pinClear)).NotEqual(k.Int(0))))
	r.word(bc7AlphaLoss).StoreFloat(loss)
	losses.StoreFloat(loss)

	first := kit.Each(planes, func(p plane) lanes.Int32s { return p[0].AsInt32s().And(k.Int(0xFF)) })
	varies := kit.Fold(kit.Build(4, func(c int) lanes.Int32s {
		return differs(planes[c], newPlane(func(int) lanes.Int16s { return kit.Both(first[c]) }))
	}), lanes.Int32s.Or)
	errors.StoreFloat(k.Float(huge).Masked(varies.NotEqual(k.Int(0))))
	blocks.StoreInterleaved(flatBC7(first)...)
}

// flatBC7 returns an exact block of one colour. Mode 5 has all 8 bits of alpha.
// A value that its 7 bits of colour lack lies a third of the way from one
// neighbour to the other, after rounding.
func flatBC7(texel []lanes.Int32s) bitString {
	k := texel[0].Kernel()
	var ends [2][]lanes.Int32s
	for c, x := range texel {
		first, second := x, x
		if c < 3 {
			first = x.AndNot(k.Int(1)).Or(x.ShiftAllRight(7))
			second = first.Add(x.Sub(first).ShiftAllLeft(1))
		}
		ends[0], ends[1] = append(ends[0], first), append(ends[1], second)
	}
	thirds := bitString{k.Int(0x55555555), k.Int(0)}
	return bc7Modes[5].pack(k.Int(0), shape{}, [][2][]lanes.Int32s{ends}, thirds, zeroBits(k, 2))
}

// pack lays a block out. ends holds each subset's endpoints, expanded to eight bits.
func (m bc7Mode) pack(choice lanes.Int32s, p shape, ends [][2][]lanes.Int32s, firstIndices, indices bitString) bitString {
	k := choice.Kernel()
	b := bitString{k.Int(1 << m.number), k.Int(0), k.Int(0), k.Int(0)}
	b.put(m.number+1, m.choiceBits(), choice)
	for s := range ends {
		for e, end := range ends[s] {
			for c, x := range end {
				bits := m.channelBits(c)
				b.put(m.channelAt(c)+(2*s+e)*bits, bits, x.ShiftAllRight(8-bits))
			}
			if e < m.pBits {
				b.put(m.channelAt(4)+s*m.pBits+e, 1, bitString{end[0]}.field(7-m.color, 1))
			}
		}
	}
	if m.firstIndex > 0 {
		b.putString(m.firstIndicesAt(), 16*m.firstIndex-1, firstIndices.squeezeIndices(p, k.Int(m.firstIndex)))
	}
	b.putString(m.indicesAt(), 128-m.indicesAt(), indices.squeezeIndices(p, k.Int(m.index)))
	return b
}

func (m bc7Mode) try(k *lanes.Kernel) {
	t := newTrial(k)
	switch {
	case m.rotation > 0:
		t.attemptRanked(3-m.index, k.Float(0), func(choice lanes.Int32s) encoding { return m.encodeRotated(t, choice) })
	case m.subsets > 1:
		t.attemptRanked(3-m.index, m.alphaLoss(t), func(choice lanes.Int32s) encoding { return m.encodePartitioned(t, choice) })
	default:
		t.attempt(m.alphaLoss(t), func() encoding { return m.encodeWhole(t) })
	}
}

// alphaLoss returns the error that no endpoints of a mode without rotation avoid.
func (m bc7Mode) alphaLoss(t trial) lanes.Float32s {
	if m.alpha > 0 {
		return t.k.Float(huge).Masked(t.cutOut().Or(t.pinned(pinOpaque)))
	}
	return t.word(bc7AlphaLoss).LoadFloat()
}

// line returns the format of a line through all the channels that the mode has.
func (m bc7Mode) line(t trial) bc7Line {
	l := bc7Line{
		channels: 3 + min(m.alpha, 1), precision: m.precision(0), pBits: m.pBits,
		indexBits: t.k.Int(m.index), oddBias: t.word(bc7OddBias).LoadFloat(),
	}
	if m.alpha > 0 {
		l.alphaError = func(errors color) lanes.Float32s { return errors[3] }
	}
	return l
}

func (m bc7Mode) encodeWhole(t trial) encoding {
	zero := t.k.Int(0)
	fit := m.line(t).gather(func(j lanes.Scalar) []lanes.Int16s { return t.bc7Pair(j, 4) }, nil).fit(t, zero)
	return encoding{fit.err, func() bitString { return m.pack(zero, shape{}, [][2][]lanes.Int32s{fit.ends}, nil, fit.indices) }}
}

func (m bc7Mode) encodePartitioned(t trial, number lanes.Int32s) encoding {
	k, p, line := t.k, lookupShape(m.subsets, number), m.line(t)
	// The subsets take turns in a loop, which keeps the code short.
	inputs, ends := lanes.NewArray[lanes.Int32s](k, 2*m.subsets), lanes.NewArray[lanes.Int32s](k, 8*m.subsets)
	for s := range m.subsets {
		members, anchor := p.subset(k, s)
		inputs.Set(2*s, members)
		inputs.Set(2*s+1, anchor)
	}
	indices, err := kit.NewVars(zeroBits(k, 2)), lanes.NewVar(m.alphaLoss(t))
	k.Loop(k.Scalar(m.subsets), func(s lanes.Scalar) {
		members, anchor := inputs.GetAt(s.Times(2)), inputs.GetAt(s.Times(2).Plus(1))
		fit := line.gather(func(j lanes.Scalar) []lanes.Int16s { return t.bc7Pair(j, line.channels) }, &members).fit(t, anchor)
		for i, x := range slices.Concat(fit.ends[:]...) {
			ends.SetAt(s.Times(8).Plus(i), x)
		}
		indices.Set(fit.indices.combine(indices.Get(), lanes.Int32s.Or))
		err.Set(err.Get().Add(fit.err))
	})
	return encoding{err.Get(), func() bitString {
		return m.pack(number, p, kit.Build(m.subsets, func(s int) [2][]lanes.Int32s {
			x := kit.Build(2*line.channels, func(i int) lanes.Int32s { return ends.Get(8*s + i) })
			return [2][]lanes.Int32s{x[:line.channels], x[line.channels:]}
		}), nil, indices.Get())
	}}
}

// encodeRotated fits one line to three channels and another to the fourth. The
// choice says which channel trades places with alpha, and in mode 4 which line
// gets the wider indices.
func (m bc7Mode) encodeRotated(t trial, choice lanes.Int32s) encoding {
	k, zero := t.k, t.k.Int(0)
	rotated := func(j lanes.Scalar) []lanes.Int16s {
		x := t.bc7Pair(j, 4)
		alpha := x[3].AsInt32s()
		for c := range 3 {
			trades := choice.And(k.Int(3)).Equal(k.Int(c + 1))
			x[c], x[3] = alpha.Merge(x[c].AsInt32s(), trades).AsInt16s(), x[c].AsInt32s().Merge(x[3].AsInt32s(), trades).AsInt16s()
		}
		return x
	}
	selection := zero
	if m.selection > 0 {
		selection = choice.ShiftAllRight(2)
	}
	// alphaAmong picks the error of whichever channel holds alpha. Channel c does so under rotation first+c.
	alphaAmong := func(first int) func(color) lanes.Float32s {
		return func(errors color) lanes.Float32s {
			return kit.Fold(kit.Build(len(errors), func(c int) lanes.Float32s {
				return errors[c].Masked(choice.And(k.Int(3)).Equal(k.Int(first + c)))
			}), lanes.Float32s.Add)
		}
	}
	three := bc7Line{channels: 3, precision: m.color, indexBits: k.Int(m.firstIndex).Add(selection), alphaError: alphaAmong(1)}.
		gather(func(j lanes.Scalar) []lanes.Int16s { return rotated(j)[:3] }, nil).fit(t, zero)
	one := bc7Line{channels: 1, precision: m.alpha, indexBits: k.Int(m.index).Sub(selection), alphaError: alphaAmong(0)}.
		gather(func(j lanes.Scalar) []lanes.Int16s { return rotated(j)[3:] }, nil).fit(t, zero)
	return encoding{three.err.Add(one.err), func() bitString {
		ends := [2][]lanes.Int32s{append(three.ends[0], one.ends[0]...), append(three.ends[1], one.ends[1]...)}
		pick := func(x, y lanes.Int32s) lanes.Int32s { return x.Merge(y, selection.Equal(zero)) }
		return m.pack(choice, shape{}, [][2][]lanes.Int32s{ends}, three.indices.combine(one.indices, pick), one.indices.combine(three.indices, pick))
	}}
}

func rankBC7Rotations(k *lanes.Kernel) {
	r := newRecord(k)
	sums := sumPairs(k, kit.MomentCount(4), func(j lanes.Scalar) []lanes.Int32s {
		return kit.Moments(r.bc7Pair(j, 4), kit.AddHalves, lanes.Int16s.DotProductPairs)
	})
	_, plain := kit.CovarianceOf(sums, 4, k.Float(1.0/16))
	// Weighing alpha's error is the same as stretching alpha.
	stretch := r.word(bc7AlphaExtra).LoadFloat().Add(k.Float(1)).Sqrt()
	m := kit.Symmetric(4, func(i, j int) lanes.Float32s {
		entry := plain[i][j]
		for _, channel := range [...]int{i, j} {
			if channel == 3 {
				entry = entry.Mul(stretch)
			}
		}
		return entry
	})
	grey := r.word(bc7Tinted).Load().Equal(k.Int(0))
	for rotation := range 4 {
		alone := (rotation + 3) % 4
		rest := slices.Delete(upTo(0, 4), alone, alone+1)
		whole, excess := kit.Symmetric(3, func(i, j int) lanes.Float32s { return m[rest[i]][rest[j]] }).Spread()
		key := func(list, choice, threeBits, oneBits int) {
			predicted := m[alone][alone].MulAdd(k.Float(indexLoss[oneBits]), predictError(whole, excess, threeBits))
			if rotation > 0 { // a colour channel on its own would tint grey
				predicted = k.Float(huge).Merge(predicted, grey.Or(r.cutOut()).Or(r.pinned(pinOpaque)))
			}
			r.key(list, k.Scalar(choice)).Store(rankKey(predicted, k.Int(choice)))
		}
		key(0, rotation, 2, 3)
		key(0, rotation+4, 3, 2)
		key(1, rotation, 2, 2)
	}
}

// A bc7Ranking ranks the partitions of the modes that have so many subsets and channels.
type bc7Ranking struct {
	name, modes       string
	subsets, channels int
	tiers             [][]int
}

// straightEdges are the partitions that a quick search looks at: each cut between
// rows or columns, and diagonals of several slopes.
var straightEdges = []int{0, 1, 2, 13, 14, 15, 3, 6, 7, 10, 16, 19, 21, 23, 26, 29}

var edgesFirst = [][]int{straightEdges, slices.DeleteFunc(upTo(0, 64), func(n int) bool { return slices.Contains(straightEdges, n) })}

var bc7Rankings = []bc7Ranking{
	{"Halves", "modes 1 and 3", 2, 3, edgesFirst},
	{"Thirds", "modes 0 and 2", 3, 3, [][]int{upTo(0, 16), upTo(16, 64)}}, // mode 0 has only the first 16
	{"AlphaHalves", "mode 7", 2, 4, edgesFirst},
}

func (g bc7Ranking) rank(k *lanes.Kernel) {
	r := newRecord(k)
	r.rankPartitions(g.channels, func(i lanes.Scalar) color {
		half := i.And(k.Scalar(planeLen)).Times(16 / planeLen).Broadcast()
		return kit.Each(r.bc7Pair(i.And(k.Scalar(planeLen-1)), g.channels), func(x lanes.Int16s) lanes.Float32s {
			return x.AsInt32s().ShiftRight(half).And(k.Int(0xFF)).ConvertToFloat32()
		})
	}, g.subsets, g.tiers)
}
