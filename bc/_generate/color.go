package main

import "github.com/texkiln/texkiln/internal/lanes"

// A color is a point or a direction in each lane, with any number of channels.
type color []lanes.Float32s

// build returns f(0) to f(n-1).
func build[T any](n int, f func(i int) T) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = f(i)
	}
	return all
}

// each returns f of every element.
func each[S, T any](xs []S, f func(S) T) []T {
	return build(len(xs), func(i int) T { return f(xs[i]) })
}

// fold combines values pairwise, which keeps the chain of dependencies short.
func fold[T any](xs []T, f func(T, T) T) T {
	if len(xs) == 1 {
		return xs[0]
	}
	return f(fold(xs[:len(xs)/2], f), fold(xs[len(xs)/2:], f))
}

func (a color) add(b color) color {
	return build(len(a), func(c int) lanes.Float32s { return a[c].Add(b[c]) })
}

func (a color) sub(b color) color {
	return build(len(a), func(c int) lanes.Float32s { return a[c].Sub(b[c]) })
}

func (a color) scale(s lanes.Float32s) color { return each(a, s.Mul) }

// addScaled returns a + b*s.
func (a color) addScaled(b color, s lanes.Float32s) color {
	return build(len(a), func(c int) lanes.Float32s { return b[c].MulAdd(s, a[c]) })
}

func (a color) dot(b color) lanes.Float32s {
	sum := a[0].Mul(b[0])
	for c := 1; c < len(a); c++ {
		sum = a[c].MulAdd(b[c], sum)
	}
	return sum
}

// merge returns a in the mask's lanes and b elsewhere.
func (a color) merge(b color, mask lanes.Mask32s) color {
	return build(len(a), func(c int) lanes.Float32s { return a[c].Merge(b[c], mask) })
}

// A matrix is symmetric, and stored as its rows.
type matrix []color

// symmetric returns the n by n matrix whose entries for i <= j come from f.
func symmetric(n int, f func(i, j int) lanes.Float32s) matrix {
	return build(n, func(i int) color {
		return build(n, func(j int) lanes.Float32s { return f(min(i, j), max(i, j)) })
	})
}

func (m matrix) times(v color) color { return each(m, v.dot) }

// widestRow returns the row of the channel that varies most. As a first guess
// at the principal axis it finds edges between colours of equal brightness
// too, which grey would not.
func (m matrix) widestRow() color {
	row, widest := m[0], m[0][0]
	for c := 1; c < len(m); c++ {
		row, widest = m[c].merge(row, m[c][c].Greater(widest)), widest.Max(m[c][c])
	}
	return row
}

// principalAxis returns the direction in which texels with the covariance m
// spread most, by power iteration. Its length is at most about 1, and zero for
// a flat block.
func (m matrix) principalAxis(iterations int) color {
	k, axis, trace := m[0][0].Kernel(), m.widestRow(), m[0][0]
	for c := 1; c < len(m); c++ {
		trace = trace.Add(m[c][c])
	}
	shrink := k.Float(1).Div(trace.Max(k.Float(1e-6)))
	axis = axis.scale(shrink)
	for range iterations {
		axis = m.times(axis).scale(shrink)
	}
	return axis
}

// fitLine returns the line, origin + step*t, that is nearest to n texels x at
// given positions t, by least squares. Its arguments are the sums of 1, t, t*t,
// x and t*x. If all positions are equal, step is zero and origin is the mean.
func fitLine(n, t, tt lanes.Float32s, x, tx color) (origin, step color) {
	k := n.Kernel()
	spread := n.MulSub(tt, t.Mul(t))
	inverse := k.Float(1).Div(spread).Masked(spread.Greater(k.Float(1e-3)))
	step = build(len(x), func(c int) lanes.Float32s { return n.MulSub(tx[c], t.Mul(x[c])).Mul(inverse) })
	return x.addScaled(step, t.Neg()).scale(k.Float(1).Div(n)), step
}
