package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

const (
	// forbidden is an error that no saving makes up for.
	forbidden = 1 << 26
	// tiny keeps a divisor from zero.
	tiny = 1.0 / 1024
)

// A fitter fits a ramp in each lane to a block.
type fitter struct {
	shape
	k         *lanes.Kernel
	block     record
	positions lanes.Array[ints] // a word for each row
}

func newFitter(k *lanes.Kernel, s shape, block record) fitter {
	return fitter{s, k, block, lanes.NewArray[ints](k, 4)}
}

func (f fitter) eachRow(body func(y lanes.Scalar)) { f.k.Loop(f.k.Scalar(4), body) }

func (f fitter) texel(y lanes.Scalar, x int) color {
	return f.block.skip(y, 16).color(blockTexels+4*x, f.channels)
}

func (f fitter) setPositions(rows []ints) {
	for y, row := range rows {
		f.positions.Set(y, row)
	}
}

// place gives each texel its nearest position on a line.
func (f fitter) place(origin, span color) {
	k := f.k
	toward := span.Scale(k.Float(float32(f.steps)).Div(span.Dot(span).Max(k.Float(tiny))))
	start := origin.Dot(toward)
	f.eachRow(func(y lanes.Scalar) {
		f.positions.SetAt(y, kit.JoinBytes(kit.Build(4, func(x int) ints {
			return f.texel(y, x).Dot(toward).Sub(start).Clamp(k.Float(0), k.Float(float32(f.steps))).RoundToInt32()
		})...))
	})
}

// anchor moves texel 0 into the first half, if it must lie there.
func (f fitter) anchor() {
	if !f.descends {
		f.positions.Set(0, f.positions.Get(0).AsUint8s().Min(f.k.Bytes(f.steps/2, 255, 255, 255)).AsInt32s())
	}
}

// refit returns the endpoints that suit the positions best.
func (f fitter) refit() []ints {
	k, moments := f.k, kit.NewSums(2+f.channels, f.k.Float(0))
	f.eachRow(func(y lanes.Scalar) {
		total := color(moments.Get())
		for x := range 4 {
			t := f.share(kit.ByteOf(f.positions.GetAt(y), x))
			total = total.AddScaled(append(color{k.Float(1), t}, f.texel(y, x)...), t)
		}
		moments.Set(total)
	})
	m, mean := color(moments.Get()), f.block.color(blockMean, f.channels)
	middle := m[0].Mul(k.Float(1.0 / 16))
	spread := middle.NegMulAdd(m[0], m[1])
	span := m[2:].Sub(mean.Scale(m[0])).Scale(k.Float(1).Div(spread).Masked(spread.Greater(k.Float(tiny))))
	// The second endpoint makes up for the rounding of the first.
	first := f.encodeEnd(mean.AddScaled(span, middle.Neg()))
	origin, _ := f.line([]ints{first, first})
	span = m[2:].Sub(origin.Scale(m[0])).Scale(k.Float(1).Div(m[1].Max(k.Float(tiny))))
	return []ints{first, f.encodeEnd(origin.Add(span))}
}

// weigh returns the squared length of a texel's error.
func (f fitter) weigh(miss color, y lanes.Scalar, x int) floats {
	weighted := append(color{}, miss...)
	if last := f.channels - 1; f.lastIsAlpha {
		weighted[last] = miss[last].Mul(f.block.skip(y, 4).float(blockPins + x))
	}
	return miss.Dot(weighted)
}

// finish writes a candidate with these endpoints, and returns its error.
func (f fitter) finish(candidate record, ends []ints) floats {
	k := f.k
	origin, span := f.line(ends)
	total := lanes.NewVar(k.Float(0))
	if f.descends {
		total.Set(k.Float(0).Merge(k.Float(forbidden), f.inOrder(ends)))
	}
	if f.widens {
		widen := k.Float(257.0 / 256)
		origin, span = kit.Each(origin.Scale(widen), k.Float(-0.5+1.0/512).Add), span.Scale(widen)
	}
	// Decoders round halves up.
	origin = kit.Each(origin, k.Float(tiny).Add)
	f.eachRow(func(y lanes.Scalar) {
		total.Set(total.Get().Add(kit.Fold(kit.Build(4, func(x int) floats {
			decoded := color(kit.Each(origin.AddScaled(span, f.share(kit.ByteOf(f.positions.GetAt(y), x))), floats.RoundToEven))
			return f.weigh(decoded.Sub(f.texel(y, x)), y, x)
		}), floats.Add)))
	})
	candidate.set(rampEnds, ends...)
	candidate.set(rampPositions, kit.Build(4, f.positions.Get)...)
	// A change counts whichever way it goes. Otherwise a low strength would polish the
	// encoder's work, and the error would fall before it rose.
	kept := f.block.float(blockKeptError)
	err := total.Get().Sub(kept).Abs().Add(kept)
	candidate.setFloat(candidateError, err)
	return err
}
