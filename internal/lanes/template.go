package lanes

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/texkiln/texkiln/internal/cpu"
)

// forms holds an operation's template for each path.
//
// In a template {0}, {1}, ... are the operands and {d} is the result. The
// portable form is an expression over uint32, float32 and int or, after
// eachHalf, over int16. In assembly:
//
//	{1m}        operand 1 may be in memory
//	{0d}        the instruction overwrites operand 0 with the result
//	{t} {k}     a spare vector or mask register
//	{0x} {0y}   the register's low 128 or 256 bits; {0f} is its F name on Arm
//	a; b        two instructions
//	a | b       alternatives, of which the cheapest is taken
//
// A lower-case mnemonic is NEON, destination first, encoded by neon.go. A bare
// mnemonic takes the operands in order, the last possibly from memory.
type forms struct{ portable, avx512, avx2, neon string }

// same, as the AVX2 form, repeats the AVX-512 one.
const same = "="

// commutes is the x86 form of an instruction whose two operands can swap.
func commutes(mnemonic string) string {
	return mnemonic + " {1m}, {0}, {d} | " + mnemonic + " {0m}, {1}, {d}"
}

// with fills in the forms' formatting verbs.
func (f forms) with(args ...int) forms {
	for _, s := range []*string{&f.portable, &f.avx512, &f.avx2, &f.neon} {
		for _, a := range args {
			*s = strings.Replace(*s, "%d", fmt.Sprint(a), 1)
		}
	}
	return f
}

func (f forms) on(path cpu.Path) string {
	if f.avx2 == same {
		f.avx2 = f.avx512
	}
	return [...]string{cpu.Portable: f.portable, cpu.AVX512: f.avx512, cpu.AVX2: f.avx2, cpu.NEON: f.neon}[path]
}

// template returns the form for k's path, with a bare mnemonic spelt out.
func (k *Kernel) template(f forms, operands int) string {
	text := f.on(k.path)
	switch {
	case text == "" || strings.ContainsAny(text, " {") || k.path == cpu.Portable:
		return text
	case k.path == cpu.NEON:
		return text + [...]string{1: " {d}, {0}", 2: " {d}, {0}, {1}"}[operands]
	}
	return text + [...]string{1: " {0m}, {d}", 2: " {1m}, {0}, {d}"}[operands]
}

// op records a pure operation with a vector result.
func (k *Kernel) op(f forms, args ...*value) *value {
	text, halved := strings.CutPrefix(k.template(f, len(args)), eachHalf)
	if halved {
		return k.onHalves(text, args)
	}
	return k.pure(vectorClass, text, args...)
}

// maskOp records a pure operation whose result is a mask.
func (k *Kernel) maskOp(f forms, args ...*value) *value {
	if k.path == cpu.AVX512 {
		return k.pure(maskClass, k.template(f, len(args)), args...)
	}
	return k.op(f, args...)
}

// handle is the underlying type of everything that a kernel computes with.
type handle = struct{ v *value }

// Value is any vector, mask or Scalar.
type Value interface{ ~handle }

// Vector is any vector.
type Vector interface {
	Float32s | Int32s | Int16s | Uint8s
}

func valueOf[T Value](x T) *value { return handle(x).v }

func wrap[T Value](v *value) T { return T(handle{v}) }

// apply records a pure operation whose operands and result have one type.
func apply[T Vector](f forms, xs ...T) T {
	args := make([]*value, len(xs))
	for i, x := range xs {
		args[i] = valueOf(x)
	}
	return wrap[T](args[0].k.op(f, args...))
}

var placeholder = regexp.MustCompile(`\{(\d|d|t|k)([mdxyf]?)\}`)

// A variant is one alternative of an assembly template.
type variant struct {
	text         string
	memory, tied int // operand numbers, or -1
}

func parseVariants(text string) []variant {
	var variants []variant
	for alternative := range strings.SplitSeq(text, " | ") {
		v := variant{alternative, -1, -1}
		for _, m := range placeholder.FindAllStringSubmatch(alternative, -1) {
			switch m[2] {
			case "m":
				v.memory = int(m[1][0] - '0')
			case "d":
				v.tied = int(m[1][0] - '0')
			}
		}
		variants = append(variants, v)
	}
	return variants
}

// expand replaces each placeholder by what operand returns for its name and suffix.
func expand(text string, operand func(name byte, suffix string) string) string {
	return placeholder.ReplaceAllStringFunc(text, func(s string) string {
		return operand(s[1], s[2:len(s)-1])
	})
}
