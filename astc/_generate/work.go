package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// A layout hands out the slots of a work buffer, in which kernels pass their
// results to each other. A slot holds one vector.
type layout struct{ size int }

// take returns the first of n new slots.
func (l *layout) take(n int) int {
	l.size += n
	return l.size - n
}

// slots is a position in a work buffer.
type slots struct {
	k     *lanes.Kernel
	start lanes.Ptr
}

func declareWork(k *lanes.Kernel) slots { return slots{k, k.OutBuffer("work", lanes.Int32.Work())} }

func (s slots) from(i int) slots { return slots{s.k, s.start.Plus(4 * s.k.Lanes() * i)} }

func (s slots) at(i lanes.Scalar) slots { return slots{s.k, s.start.Add(i.Times(4 * s.k.Lanes()))} }

func (s slots) int(i int) ints { return s.from(i).start.Load() }

func (s slots) setInt(i int, x ints) { s.from(i).start.Store(x) }

func (s slots) float(i int) floats { return s.from(i).start.LoadFloat() }

func (s slots) setFloat(i int, x floats) { s.from(i).start.StoreFloat(x) }

func (s slots) color(i, channels int) color {
	return kit.Build(channels, func(c int) floats { return s.float(i + c) })
}

func (s slots) setColor(i int, x color) {
	for c := range x {
		s.setFloat(i+c, x[c])
	}
}

func (s slots) mask(i int) mask { return s.int(i).Less(s.k.Int(0)) }

func (s slots) setMask(i int, m mask) { s.setInt(i, s.k.Int(-1).Masked(m)) }

// gather reads each lane from a slot of its own, given as that slot's number times the lane count.
func (s slots) gather(scaled ints) ints { return s.start.Gather(scaled.Add(s.k.LaneIndex())) }

func bitField(x ints, at, n int) ints {
	return x.ShiftAllRightUnsigned(at).And(x.Kernel().Int(1<<n - 1))
}

func is(x ints, n int) mask { return x.Equal(x.Kernel().Int(n)) }

func above(x ints, n int) mask { return x.Greater(x.Kernel().Int(n)) }

// isOneOf reports whether x, which is under 32, is among some numbers.
func isOneOf(x ints, numbers ...int) mask {
	set := 0
	for _, n := range numbers {
		set |= 1 << (31 - n)
	}
	return x.Kernel().Int(set).ShiftLeft(x).Less(x.Kernel().Int(0))
}

// times multiplies numbers whose product is under 65536, faster than Mul.
func times(x, y ints) ints { return x.AsInt16s().Mul(y.AsInt16s()).AsInt32s() }

// A tally is some running sums.
type tally []lanes.Var[floats]

func newTally(k *lanes.Kernel, n int) tally {
	return kit.Build(n, func(int) lanes.Var[floats] { return lanes.NewVar(k.Float(0)) })
}

func (t tally) add(i int, x floats) { t[i].Set(t[i].Get().Add(x)) }

func (t tally) addProduct(i int, x, y floats) { t[i].Set(x.MulAdd(y, t[i].Get())) }

func (t tally) sums() color { return kit.Each(t, lanes.Var[floats].Get) }

func sum(xs color) floats { return kit.Fold(xs, floats.Add) }

// reciprocal returns 1/x for a positive x, and stays finite for any other.
func reciprocal(x floats) floats { return x.Kernel().Float(1).Div(x.Max(x.Kernel().Float(1e-12))) }
