package lanes

import "math"

// Mask holds a truth value for each element of a T.
type Mask[T Int32s | Int16s | Uint8s] struct{ v *value }

// Mask32s is a mask of whole lanes, for Int32s and Float32s.
type Mask32s = Mask[Int32s]

// Mask16s is a mask of halves.
type Mask16s = Mask[Int16s]

// Mask8s is a mask of bytes.
type Mask8s = Mask[Uint8s]

func compare[T Int32s | Int16s | Uint8s](o op, x, y *value) Mask[T] {
	if k := x.k; k.maskClass() == maskClass {
		return Mask[T]{k.maskOp(o, x, y)}
	}
	return Mask[T]{x.k.op(o, x, y)}
}

// maskOp records a pure operation whose result is in a mask register.
func (k *Kernel) maskOp(o op, args ...*value) *value {
	return k.pure(maskClass, instruction{op: o, args: args})
}

// opposites are the comparisons that need no further instruction to be negated.
var opposites = map[op]op{
	greater32: notGreater32, greater16: notGreater16, greater8: notGreater8,
	equal32: notEqual32, equal16: notEqual16, equal8: notEqual8,
}

func (m Mask[T]) combine(n Mask[T], o op, asVectors func(x, y Int32s) Int32s) Mask[T] {
	if m.v.class == maskClass {
		return Mask[T]{m.v.k.maskOp(o, m.v, n.v)}
	}
	return Mask[T](asVectors(Int32s(m), Int32s(n)))
}

// And returns the elements set in both m and n.
func (m Mask[T]) And(n Mask[T]) Mask[T] {
	switch {
	case n.v.complement != nil:
		return m.AndNot(n.Not())
	case m.v.complement != nil:
		return n.AndNot(m.Not())
	}
	return m.combine(n, maskAnd, Int32s.And)
}

// Or returns the elements set in m or n.
func (m Mask[T]) Or(n Mask[T]) Mask[T] { return m.combine(n, maskOr, Int32s.Or) }

// AndNot returns the elements set in m but not in n.
func (m Mask[T]) AndNot(n Mask[T]) Mask[T] { return m.combine(n, maskAndNot, Int32s.AndNot) }

// Not returns the elements not set in m.
func (m Mask[T]) Not() Mask[T] {
	k := m.v.k
	var v *value
	switch {
	case m.v.complement != nil:
		return Mask[T]{m.v.complement}
	case m.v.class != maskClass:
		v = Int32s(m).Xor(Int32s{k.splat(math.MaxUint32)}).v
	case opposites[m.v.op] != noOp:
		return Mask[T]{k.maskOp(opposites[m.v.op], m.v.args...)}
	default:
		v = k.maskOp(maskNot, m.v)
	}
	v.complement = m.v
	return Mask[T]{v}
}

// merge takes the ops that blend and keep elements of T's width.
func merge[T Int32s | Int16s | Uint8s](blend, keep op, x, y T, m Mask[T]) T {
	k := m.v.k
	switch {
	case valueOf(x) == valueOf(y):
		return x
	case m.v.complement != nil:
		return merge(blend, keep, y, x, m.Not())
	case valueOf(y).isZero():
		return masked(keep, x, m)
	case !k.has(blend):
		return T(Int32s(x).BitSelect(Int32s(y), Int32s(m)))
	case m.v.class != maskClass && valueOf(x).isZero():
		return masked(keep, y, m.Not())
	}
	return wrap[T](k.op(blend, valueOf(x), valueOf(y), m.v))
}

func masked[T Int32s | Int16s | Uint8s](keep op, x T, m Mask[T]) T {
	switch {
	case m.v.class == maskClass:
		return wrap[T](m.v.k.op(keep, valueOf(x), m.v))
	case m.v.complement != nil:
		return T(Int32s(x).AndNot(Int32s(m.Not())))
	}
	return T(Int32s(x).And(Int32s(m)))
}
