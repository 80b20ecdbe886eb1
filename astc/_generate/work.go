package main

import "github.com/texkiln/texkiln/internal/lanes"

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

func declareWork(k *lanes.Kernel) slots { return slots{k, k.OutBuffer("work", lanes.Int32)} }

func (s slots) from(i int) slots { return slots{s.k, s.start.Plus(4 * s.k.Lanes() * i)} }

func (s slots) at(i lanes.Scalar) slots { return slots{s.k, s.start.Add(i.Times(4 * s.k.Lanes()))} }

func (s slots) int(i int) ints { return s.from(i).start.Load() }

func (s slots) setInt(i int, x ints) { s.from(i).start.Store(x) }

func (s slots) float(i int) floats { return s.from(i).start.LoadFloat() }

func (s slots) setFloat(i int, x floats) { s.from(i).start.StoreFloat(x) }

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
