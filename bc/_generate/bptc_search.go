package main

import (
	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// An encoder is a series of kernels that share a work record for each block.
// The first fills it; a ranking predicts the error of each choice (a partition,
// or a rotation) that a mode has; a trial encodes the most promising choices,
// and keeps the result where it beats the best so far.
//
// These are the positions of its words. Each is a whole vector wide.
const (
	workTraits  = 0 // ten words that depend on the format
	workTexels  = workTraits + 10
	workKeys    = workTexels + 48 // 64 for 3-bit indices, then 64 for 2-bit indices
	workWinner  = workKeys + 2*64 // the key of the choice that did best in the last trial
	workWords   = workWinner + 1
	choiceWidth = 6
)

type record struct {
	k *lanes.Kernel
	p lanes.Ptr
}

func newRecord(k *lanes.Kernel) record {
	return record{k, k.InOut("work", lanes.Int32.Work(), 4*workWords)}
}

func (r record) word(i int) lanes.Ptr { return r.p.Plus(4 * r.k.Lanes() * i) }

// wordAt returns word i + step*j.
func (r record) wordAt(i, step int, j lanes.Scalar) lanes.Ptr {
	return r.word(i).Add(j.Times(4 * r.k.Lanes() * step))
}

// loadRows returns the words of a block's four rows, and prefetches those of
// the next call: an encoder does too much between its reads for the processor to
// see a stream in them.
func loadRows(k *lanes.Kernel, words int) [][]lanes.Int32s {
	return kit.Each(k.InRows("texels", lanes.Byte, 4*words, 4), func(row lanes.Ptr) []lanes.Int32s {
		row.Plus(4 * words * cpu.MaxLanes).Prefetch(4 * words * k.Lanes())
		return row.LoadInterleaved(words)
	})
}

// wantStage takes each block's error so far, and its loss: the error of dropping its alpha. The thresholds
// are those of package bc's stages. A stage whose modes drop alpha has a lossShare of 1, and others 0.
func wantStage(k *lanes.Kernel) {
	wanted := k.Out("wanted", lanes.Int32, 4)
	err, loss := k.In("errors", lanes.Float32, 4).LoadFloat(), k.In("losses", lanes.Float32, 4).LoadFloat()
	opaqueAbove, opaqueBelow := k.FloatParam("opaqueAbove"), k.FloatParam("opaqueBelow")
	translucentAbove := k.FloatParam("translucentAbove").Add(loss.Mul(k.FloatParam("lossShare")))
	opaque, cutOut := loss.Equal(k.Float(0)), loss.Equal(k.Float(huge))
	above := opaqueAbove.Merge(k.FloatParam("cutOutAbove").Merge(translucentAbove, cutOut), opaque)
	allowed := opaqueBelow.Equal(k.Float(0)).Or(opaque.And(err.Less(opaqueBelow)))
	wanted.Store(k.Int(1).Masked(err.Greater(above).And(allowed)))
}

// rankKey joins an error and a choice. The choice replaces the float's lowest
// bits, so keys are all different and sort as integers.
func rankKey(err lanes.Float32s, choice lanes.Int32s) lanes.Int32s {
	k := err.Kernel()
	return err.Max(k.Float(1)).AsInt32s().AndNot(k.Int(1<<choiceWidth - 1)).Or(choice)
}

func (r record) key(list int, i lanes.Scalar) lanes.Ptr { return r.wordAt(workKeys+64*list, 1, i) }

// A trial holds the parameters that every mode's kernel takes.
type trial struct {
	record
	blocks, errors                   lanes.Ptr // the best encoding so far, and its squared error
	stretches                        lanes.Ptr
	choices, tries, starts, polishes lanes.Scalar
	outlook
}

func newTrial(k *lanes.Kernel) trial {
	return trial{
		newRecord(k), k.InOut("blocks", lanes.Byte, 16), k.InOut("errors", lanes.Float32, 4),
		k.Buffer("stretches", lanes.Float32),
		k.IntParam("choices"), k.IntParam("tries"), k.IntParam("starts"), k.IntParam("polishes"),
		declareOutlook(k),
	}
}

// An outlook says which choices are worth encoding.
type outlook struct{ trust, margin lanes.Float32s }

func declareOutlook(k *lanes.Kernel) outlook {
	return outlook{k.FloatParam("trust").Max(k.Float(1e-9)), k.FloatParam("margin")} // a huge key rules its choice out at any trust
}

// expected returns the error that a choice may reach. The floor is the part that its key leaves out.
func (o outlook) expected(key lanes.Int32s, floor lanes.Float32s) lanes.Float32s {
	return key.AsFloat32s().MulAdd(o.trust, floor)
}

func (o outlook) worth(expected, present lanes.Float32s) lanes.Mask32s {
	return expected.Add(o.margin).Less(present)
}

// wantAgain knows no floor, so it may mark a block that the trial then passes over.
func wantAgain(k *lanes.Kernel) {
	r, wanted, errors, o := newRecord(k), k.Out("wanted", lanes.Int32, 4), k.In("errors", lanes.Float32, 4), declareOutlook(k)
	wanted.Store(k.Int(1).Masked(o.worth(o.expected(r.word(workWinner).Load(), k.Float(0)), errors.LoadFloat())))
}

// An encoding is a candidate block. Packing is put off until some lane keeps it.
type encoding struct {
	err  lanes.Float32s
	pack func() bitString
}

// attempt encodes, if any lane might get below its present error, and keeps
// what is better. A lane whose own expected error is too high keeps nothing, even if
// it turns out better, so that a block's bytes never depend on the blocks that share
// its vector. It returns the error that each lane reached.
func (t trial) attempt(expected lanes.Float32s, encode func() encoding) lanes.Float32s {
	wanted := t.worth(expected, t.errors.LoadFloat())
	reached := lanes.NewVar(t.k.Float(huge))
	t.k.Where(wanted, func() {
		e, present := encode(), t.errors.LoadFloat()
		reached.Set(e.err)
		better := wanted.And(e.err.Less(present))
		t.k.IfAny(better, func() {
			t.errors.StoreFloat(e.err.Merge(present, better))
			t.blocks.StoreInterleaved(e.pack().combine(t.blocks.LoadInterleaved(4),
				func(x, y lanes.Int32s) lanes.Int32s { return x.Merge(y, better) })...)
		})
	})
	return reached.Get()
}

// attemptRanked attempts the choices that have the lowest keys in a list. The
// floor is the part of the error that the keys leave out. Afterwards the list's
// first key is that of the choice which did best, for a more thorough trial.
func (t trial) attemptRanked(list int, floor lanes.Float32s, encode func(choice lanes.Int32s) encoding) {
	k := t.k
	least, winner := lanes.NewVar(k.Int(0)), lanes.NewVar(k.Float(huge).AsInt32s())
	k.Loop(t.tries, func(lanes.Scalar) {
		// Find the lowest key that has not been tried. Those that have are below least,
		// so their unsigned differences from it wrap around and are never the minimum.
		gap := lanes.NewVar(k.Int(-1))
		k.Loop(t.choices, func(i lanes.Scalar) {
			gap.Set(gap.Get().MinUnsigned(t.key(list, i).Load().Sub(least.Get())))
		})
		key := least.Get().Add(gap.Get())
		least.Set(key.Add(k.Int(1)))
		choice := key.And(k.Int(1<<choiceWidth - 1))
		reached := t.attempt(t.expected(key, floor), func() encoding { return encode(choice) })
		winner.Set(winner.Get().Min(rankKey(reached.Sub(floor), choice)))
	})
	t.key(list, k.Scalar(0)).Store(winner.Get())
	t.word(workWinner).Store(winner.Get())
}

// A segment is a pair of endpoints.
type segment [2]color

func (s segment) direction() color { return s[1].Sub(s[0]) }

type segmentVar [2]kit.Vars[lanes.Float32s]

func newSegmentVar(s segment) segmentVar { return segmentVar{kit.NewVars(s[0]), kit.NewVars(s[1])} }

func (v segmentVar) get() segment { return segment{v[0].Get(), v[1].Get()} }

func (v segmentVar) set(s segment) {
	v[0].Set(s[0])
	v[1].Set(s[1])
}

func (v segmentVar) setWhere(s segment, mask lanes.Mask32s) {
	old := v.get()
	v.set(segment{s[0].Merge(old[0], mask), s[1].Merge(old[1], mask)})
}

// stretched returns the segment for a start of the search. The trial's table
// says by how many index steps each endpoint moves outwards.
func (t trial) stretched(s segment, start lanes.Scalar, highest lanes.Float32s) segment {
	k := t.k
	by := func(end int) lanes.Float32s { return t.stretches.Add(start.Times(8)).Plus(4 * end).BroadcastFloat() }
	step := s.direction().Scale(k.Float(1).Div(highest))
	return segment{s[0].AddScaled(step, by(0).Neg()), s[1].AddScaled(step, by(1))}
}

// A weighting is the sums over a subset's texels of 1, w and w*w, where w is the
// interpolation weight, from 0 to 64.
type weighting struct{ n, w, ww lanes.Float32s }

// refit returns the best endpoints for the weights, given the sums of x and w*x.
func (s weighting) refit(x, wx color) segment {
	origin, step := kit.FitLine(s.n, s.w, s.ww, x, wx)
	return segment{origin, origin.AddScaled(step, s.n.Kernel().Float(64))}
}

// rounding returns what it costs to move the endpoints off their best place.
// When the first moves by d, the best place of the second moves by pull*d, and
// the error grows by first*d*d. The second then moving by d adds second*d*d.
func (s weighting) rounding() (pull, first, second lanes.Float32s) {
	k := s.n.Kernel()
	second = s.ww.Add(k.Float(64)) // keeps pull small where the second endpoint hardly counts
	cross := s.w.MulSub(k.Float(64), s.ww)
	pull = cross.Div(second).Neg()
	return pull, cross.MulAdd(pull, s.n.MulSub(k.Float(64*64), cross.MulAdd(k.Float(2), s.ww))), second
}

// huge is more than any error.
const huge = 1e30
