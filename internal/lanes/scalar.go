package lanes

// Scalar is one Go int, shared by all lanes: a count, an index or an offset.
type Scalar struct{ v *value }

// linear describes a scalar as base*scale + offset. A constant has no base.
// Addresses absorb the scale and offset, which then cost no instruction.
type linear struct {
	base          *value
	scale, offset int
}

func (x Scalar) terms() linear {
	if x.v.linear != nil {
		return *x.v.linear
	}
	return linear{x.v, 1, 0}
}

func (x Scalar) constant() (int, bool) {
	t := x.terms()
	return t.offset, t.base == nil
}

func (k *Kernel) scalarOp(o op, n []int, args ...*value) Scalar {
	return Scalar{k.pure(scalarClass, instruction{op: o, args: args, n: n})}
}

// Scalar returns a constant, which must fit in 32 bits.
func (k *Kernel) Scalar(n int) Scalar {
	x := k.scalarOp(scalarConstant, []int{n})
	x.v.linear = &linear{offset: n}
	return x
}

func (k *Kernel) evaluate(t linear) Scalar {
	var x Scalar
	switch {
	case t.base == nil || t.scale == 0:
		return k.Scalar(t.offset)
	case t.offset != 0:
		x = k.scalarOp(scalarPlus, []int{t.offset}, k.evaluate(linear{t.base, t.scale, 0}).v)
	case t.scale != 1:
		x = k.scalarOp(scalarTimes, []int{t.scale}, t.base)
	default:
		return Scalar{t.base}
	}
	x.v.linear = &t
	return x
}

// Plus returns x + n.
func (x Scalar) Plus(n int) Scalar {
	t := x.terms()
	return x.v.k.evaluate(linear{t.base, t.scale, t.offset + n})
}

// Times returns x * n.
func (x Scalar) Times(n int) Scalar {
	t := x.terms()
	return x.v.k.evaluate(linear{t.base, t.scale * n, t.offset * n})
}

// Add returns x + y.
func (x Scalar) Add(y Scalar) Scalar {
	k, s, t := x.v.k, x.terms(), y.terms()
	switch {
	case t.base == nil:
		return x.Plus(t.offset)
	case s.base == nil:
		return y.Plus(s.offset)
	case s.base == t.base:
		return k.evaluate(linear{s.base, s.scale + t.scale, s.offset + t.offset})
	}
	sum := k.scalarOp(scalarAdd, nil, x.Plus(-s.offset).v, y.Plus(-t.offset).v)
	return sum.Plus(s.offset + t.offset)
}

// Mul returns x * y.
func (x Scalar) Mul(y Scalar) Scalar {
	if n, fixed := y.constant(); fixed {
		return x.Times(n)
	}
	if n, fixed := x.constant(); fixed {
		return y.Times(n)
	}
	return x.v.k.scalarOp(scalarMul, nil, x.v, y.v)
}

// And returns x & y.
func (x Scalar) And(y Scalar) Scalar { return x.v.k.scalarOp(scalarAnd, nil, x.v, y.v) }

// ShiftRight returns x >> n, keeping the sign.
func (x Scalar) ShiftRight(n int) Scalar { return x.v.k.scalarOp(scalarShiftRight, []int{n}, x.v) }

// Broadcast returns x's low 32 bits in every lane.
func (x Scalar) Broadcast() Int32s {
	if n, fixed := x.constant(); fixed {
		return x.v.k.Int(n)
	}
	return Int32s{x.v.k.op(scalarBroadcast, x.v)}
}

// A comparison is the outcome of a test. Flipping bit 0 gives its opposite.
type comparison int

const (
	equal comparison = iota
	notEqual
	less
	greaterEqual
	greater
	lessEqual
	comparisonCount
)

// Condition is a comparison of scalars, for Kernel.If.
type Condition struct{ test *test }

func (x Scalar) compare(y Scalar, c comparison) Condition {
	in := instruction{op: compareScalars, args: []*value{x.v, y.v}}
	if n, fixed := y.constant(); fixed && (x.v.k.compares == nil || x.v.k.compares(n)) {
		in = instruction{op: compareWithConstant, args: in.args[:1], n: []int{n}}
	}
	return Condition{&test{instruction: in, jump: c}}
}

// Less returns x < y.
func (x Scalar) Less(y Scalar) Condition { return x.compare(y, less) }

// Equal returns x == y.
func (x Scalar) Equal(y Scalar) Condition { return x.compare(y, equal) }

// NotEqual returns x != y.
func (x Scalar) NotEqual(y Scalar) Condition { return x.compare(y, notEqual) }
