package lanes

import (
	"math"
	"strings"

	"github.com/texkiln/texkiln/internal/cpu"
)

// Mask holds a truth value for each element of a T.
type Mask[T Int32s | Int16s | Uint8s] struct{ v *value }

// Mask32s is a mask of whole lanes, for Int32s and Float32s.
type Mask32s = Mask[Int32s]

// Mask16s is a mask of halves.
type Mask16s = Mask[Int16s]

// Mask8s is a mask of bytes.
type Mask8s = Mask[Uint8s]

// elementSpelling returns the two ways in which x86 mnemonics name T's element.
func elementSpelling[T Int32s | Int16s | Uint8s]() (letter, bits string) {
	switch any(T{}).(type) {
	case Int16s:
		return "W", "16"
	case Uint8s:
		return "B", "8"
	}
	return "D", "32"
}

// greaterThan and equalTo spell AVX-512's integer comparisons.
func greaterThan(op string) string { return op + " $6, {1m}, {0}, {d} | " + op + " $1, {0m}, {1}, {d}" }
func equalTo(op string) string     { return op + " $0, {1m}, {0}, {d} | " + op + " $0, {0m}, {1}, {d}" }

// opposite turns those comparisons into their opposites.
var opposite = strings.NewReplacer("$6,", "$2,", "$1,", "$5,", "$0,", "$4,")

func compare[T Int32s | Int16s | Uint8s](f forms, x, y T) Mask[T] {
	return Mask[T]{valueOf(x).k.maskOp(f, valueOf(x), valueOf(y))}
}

func (m Mask[T]) combine(n Mask[T], avx512 string, asVectors func(x, y Int32s) Int32s) Mask[T] {
	if m.v.class == maskClass {
		return Mask[T]{m.v.k.pure(maskClass, avx512, m.v, n.v)}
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
	return m.combine(n, "KANDQ {1}, {0}, {d}", Int32s.And)
}

// Or returns the elements set in m or n.
func (m Mask[T]) Or(n Mask[T]) Mask[T] { return m.combine(n, "KORQ {1}, {0}, {d}", Int32s.Or) }

// Xor returns the elements set in just one of m and n.
func (m Mask[T]) Xor(n Mask[T]) Mask[T] { return m.combine(n, "KXORQ {1}, {0}, {d}", Int32s.Xor) }

// AndNot returns the elements set in m but not in n.
func (m Mask[T]) AndNot(n Mask[T]) Mask[T] {
	return m.combine(n, "KANDNQ {0}, {1}, {d}", Int32s.AndNot)
}

// Not returns the elements not set in m.
func (m Mask[T]) Not() Mask[T] {
	k := m.v.k
	var v *value
	switch {
	case m.v.complement != nil:
		return Mask[T]{m.v.complement}
	case m.v.class != maskClass:
		v = Int32s(m).Xor(Int32s{k.splat(math.MaxUint32)}).v
	case strings.HasPrefix(m.v.text, "VPCMP") && opposite.Replace(m.v.text) != m.v.text:
		return Mask[T]{k.pure(maskClass, opposite.Replace(m.v.text), m.v.args...)}
	default:
		v = k.pure(maskClass, "KNOTQ {0}, {d}", m.v)
	}
	v.complement = m.v
	return Mask[T]{v}
}

func merge[T Int32s | Int16s | Uint8s](x, y T, m Mask[T]) T {
	k := m.v.k
	letter, _ := elementSpelling[T]()
	switch {
	case valueOf(x) == valueOf(y):
		return x
	case m.v.complement != nil:
		return merge(y, x, m.Not())
	case valueOf(y).isZero():
		return masked(x, m)
	case k.path == cpu.Portable || k.path == cpu.NEON:
		return T(Int32s(x).BitSelect(Int32s(y), Int32s(m)))
	case k.path == cpu.AVX2 && valueOf(x).isZero():
		return masked(y, m.Not())
	}
	f := forms{avx512: "VPBLENDM" + letter + " {0m}, {1}, {2}, {d}", avx2: "VPBLENDVB {2}, {0m}, {1}, {d}"}
	if letter == "D" {
		f.avx2 = blendBySign
	}
	return wrap[T](k.op(f, valueOf(x), valueOf(y), m.v))
}

const blendBySign = "VBLENDVPS {2}, {0m}, {1}, {d}"

func masked[T Int32s | Int16s | Uint8s](x T, m Mask[T]) T {
	switch {
	case m.v.class == maskClass:
		_, bits := elementSpelling[T]()
		return wrap[T](m.v.k.pure(vectorClass, "VMOVDQU"+bits+".Z {0m}, {1}, {d}", valueOf(x), m.v))
	case m.v.complement != nil:
		return T(Int32s(x).AndNot(Int32s(m.Not())))
	}
	return T(Int32s(x).And(Int32s(m)))
}
