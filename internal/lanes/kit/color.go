package kit

import "github.com/texkiln/texkiln/internal/lanes"

// A Color is a point or a direction in each lane, with any number of channels.
type Color []lanes.Float32s

// Add returns a + b.
func (a Color) Add(b Color) Color {
	return Build(len(a), func(c int) lanes.Float32s { return a[c].Add(b[c]) })
}

// Sub returns a - b.
func (a Color) Sub(b Color) Color {
	return Build(len(a), func(c int) lanes.Float32s { return a[c].Sub(b[c]) })
}

// Scale returns a*s.
func (a Color) Scale(s lanes.Float32s) Color { return Each(a, s.Mul) }

// AddScaled returns a + b*s.
func (a Color) AddScaled(b Color, s lanes.Float32s) Color {
	return Build(len(a), func(c int) lanes.Float32s { return b[c].MulAdd(s, a[c]) })
}

// Dot returns the dot product.
func (a Color) Dot(b Color) lanes.Float32s {
	sum := a[0].Mul(b[0])
	for c := 1; c < len(a); c++ {
		sum = a[c].MulAdd(b[c], sum)
	}
	return sum
}

// Merge returns a in the mask's lanes and b elsewhere.
func (a Color) Merge(b Color, mask lanes.Mask32s) Color {
	return Build(len(a), func(c int) lanes.Float32s { return a[c].Merge(b[c], mask) })
}

// A Matrix is symmetric, and stored as its rows.
type Matrix []Color

// Symmetric returns the n by n matrix whose entries for i <= j come from f.
func Symmetric(n int, f func(i, j int) lanes.Float32s) Matrix {
	return Build(n, func(i int) Color {
		return Build(n, func(j int) lanes.Float32s { return f(min(i, j), max(i, j)) })
	})
}

// Times returns the product of m and v.
func (m Matrix) Times(v Color) Color { return Each(m, v.Dot) }

// WidestRow returns the row of the channel that varies most. As a first guess
// at the principal axis it finds edges between colours of equal brightness
// too, which grey would not.
func (m Matrix) WidestRow() Color {
	row, widest := m[0], m[0][0]
	for c := 1; c < len(m); c++ {
		row, widest = m[c].Merge(row, m[c][c].Greater(widest)), widest.Max(m[c][c])
	}
	return row
}

// PrincipalAxis returns the direction in which texels with the covariance m
// spread most, by power iteration. Its length is at most about 1, and zero for
// a flat block.
func (m Matrix) PrincipalAxis(iterations int) Color {
	k, axis, trace := m[0][0].Kernel(), m.WidestRow(), m[0][0]
	for c := 1; c < len(m); c++ {
		trace = trace.Add(m[c][c])
	}
	shrink := k.Float(1).Div(trace.Max(k.Float(1e-6)))
	axis = axis.Scale(shrink)
	for range iterations {
		axis = m.Times(axis).Scale(shrink)
	}
	return axis
}

// FitLine returns the line, origin + step*t, that is nearest to n texels x at
// given positions t, by least squares. Its arguments are the sums of 1, t, t*t,
// x and t*x. If all positions are equal, step is zero and origin is the mean.
func FitLine(n, t, tt lanes.Float32s, x, tx Color) (origin, step Color) {
	k := n.Kernel()
	spread := n.MulSub(tt, t.Mul(t))
	inverse := k.Float(1).Div(spread).Masked(spread.Greater(k.Float(1e-3)))
	step = Build(len(x), func(c int) lanes.Float32s { return n.MulSub(tx[c], t.Mul(x[c])).Mul(inverse) })
	return x.AddScaled(step, t.Neg()).Scale(k.Float(1).Div(n)), step
}
