package lanes

import "github.com/texkiln/texkiln/internal/cpu"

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

func (k *Kernel) scalarOp(f forms, args ...*value) Scalar {
	return Scalar{k.pure(scalarClass, k.template(f, len(args)), args...)}
}

// Scalar returns a constant, which must fit in 32 bits.
func (k *Kernel) Scalar(n int) Scalar {
	v := k.pure(scalarClass, k.template(forms{"%d", "MOVQ $%d, {d}", same, "MOVD $%d, {d}"}.with(n), 0))
	v.linear = &linear{offset: n}
	return Scalar{v}
}

func (k *Kernel) evaluate(t linear) Scalar {
	var x Scalar
	switch {
	case t.base == nil || t.scale == 0:
		return k.Scalar(t.offset)
	case t.offset != 0:
		x = k.scalarOp(forms{"{0} + %d", "LEAQ %d({0}), {d}", same, "ADD $%d, {0}, {d}"}.with(t.offset),
			k.evaluate(linear{t.base, t.scale, 0}).v)
	case t.scale != 1:
		x = k.scalarOp(forms{"{0} * %d", "IMUL3Q $%d, {0m}, {d}", same, "MOVD $%d, {d}; MUL {0}, {d}"}.with(t.scale), t.base)
	default:
		return Scalar{t.base}
	}
	x.v.linear = &t
	return x
}

// Kernel returns the kernel that x belongs to.
func (x Scalar) Kernel() *Kernel { return x.v.k }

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
	sum := k.scalarOp(forms{"{0} + {1}", "LEAQ ({0})({1}*1), {d}", same, "ADD {1}, {0}, {d}"},
		x.Plus(-s.offset).v, y.Plus(-t.offset).v)
	return sum.Plus(s.offset + t.offset)
}

// Sub returns x - y.
func (x Scalar) Sub(y Scalar) Scalar {
	if n, fixed := y.constant(); fixed {
		return x.Plus(-n)
	}
	return x.v.k.scalarOp(forms{"{0} - {1}", "SUBQ {1m}, {0d}", same, "SUB {1}, {0}, {d}"}, x.v, y.v)
}

// Mul returns x * y.
func (x Scalar) Mul(y Scalar) Scalar {
	if n, fixed := y.constant(); fixed {
		return x.Times(n)
	}
	if n, fixed := x.constant(); fixed {
		return y.Times(n)
	}
	return x.v.k.scalarOp(forms{"{0} * {1}", "IMULQ {1m}, {0d} | IMULQ {0m}, {1d}", same, "MUL {1}, {0}, {d}"}, x.v, y.v)
}

// And returns x & y.
func (x Scalar) And(y Scalar) Scalar {
	return x.v.k.scalarOp(forms{"{0} & {1}", "ANDQ {1m}, {0d} | ANDQ {0m}, {1d}", same, "AND {1}, {0}, {d}"}, x.v, y.v)
}

// ShiftRight returns x >> n, keeping the sign.
func (x Scalar) ShiftRight(n int) Scalar {
	return x.v.k.scalarOp(forms{"{0} >> %d", "SARQ $%d, {0d}", same, "ASR $%d, {0}, {d}"}.with(n), x.v)
}

// Min returns the lesser of x and y.
func (x Scalar) Min(y Scalar) Scalar {
	return x.v.k.scalarOp(forms{"min({0}, {1})", "CMPQ {0d}, {1}; CMOVQGT {1}, {d}", same, "CMP {1}, {0}; CSEL LT, {0}, {1}, {d}"}, x.v, y.v)
}

// Max returns the greater of x and y.
func (x Scalar) Max(y Scalar) Scalar {
	return x.v.k.scalarOp(forms{"max({0}, {1})", "CMPQ {0d}, {1}; CMOVQLT {1}, {d}", same, "CMP {1}, {0}; CSEL GT, {0}, {1}, {d}"}, x.v, y.v)
}

// Broadcast returns x's low 32 bits in every lane.
func (x Scalar) Broadcast() Int32s {
	if n, fixed := x.constant(); fixed {
		return x.v.k.Int(n)
	}
	return Int32s{x.v.k.op(forms{"uint32({0})", "VPBROADCASTD {0}, {d}", "VMOVD {0}, {dx}; VPBROADCASTD {dx}, {d}", "VDUP {0}, {d}.S4"}, x.v)}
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
)

var comparisons = [...]forms{
	equal:        {"==", "JEQ", same, "BEQ"},
	notEqual:     {"!=", "JNE", same, "BNE"},
	less:         {"<", "JLT", same, "BLT"},
	greaterEqual: {">=", "JGE", same, "BGE"},
	greater:      {">", "JGT", same, "BGT"},
	lessEqual:    {"<=", "JLE", same, "BLE"},
}

// Condition is a comparison of scalars, for Kernel.If.
type Condition struct{ test *test }

// Not returns the opposite of c.
func (c Condition) Not() Condition {
	return Condition{&test{c.test.text, c.test.args, c.test.jump ^ 1}}
}

func (x Scalar) compare(y Scalar, c comparison) Condition {
	k := x.v.k
	// Go's Arm assembler takes only small immediates without a spare register.
	if n, fixed := y.constant(); fixed && (k.path != cpu.NEON || n >= 0 && n < 4096) {
		return Condition{&test{k.template(forms{"{0} %s %d", "CMPQ {0m}, $%d", same, "CMP $%d, {0}"}.with(n), 1), []*value{x.v}, c}}
	}
	return Condition{&test{k.template(forms{"{0} %s {1}", "CMPQ {0}, {1m}", same, "CMP {1}, {0}"}, 2), []*value{x.v, y.v}, c}}
}

// Less returns x < y.
func (x Scalar) Less(y Scalar) Condition { return x.compare(y, less) }

// Equal returns x == y.
func (x Scalar) Equal(y Scalar) Condition { return x.compare(y, equal) }

// NotEqual returns x != y.
func (x Scalar) NotEqual(y Scalar) Condition { return x.compare(y, notEqual) }
