package lanes

import (
	"fmt"
	"strings"

	"github.com/texkiln/texkiln/internal/cpu"
)

// The truth tables of a bitwise operation's own operands, as VPTERNLOG numbers them.
const (
	operand0 = 0xF0
	operand1 = 0xCC
	operand2 = 0xAA
)

func bitwise(f forms, table uint8, xs ...Int32s) Int32s {
	if staysInHalves(unwrapAll(xs)) {
		f.portable = eachHalf + f.portable
	}
	result := apply(f, xs...)
	if result.v.k.path == cpu.AVX512 {
		result.v.logic = table
	}
	return result
}

// besideZero returns one operand if the other is the constant zero, as it is
// at the start of an unrolled sum.
func besideZero[T Vector](x, y T) (other T, ok bool) {
	if valueOf(x).isZero() {
		return y, true
	}
	return x, valueOf(y).isZero()
}

// And returns x & y.
func (x Int32s) And(y Int32s) Int32s {
	return bitwise(forms{"{0} & {1}", commutes("VPANDD"), commutes("VPAND"), "and"}, operand0&operand1, x, y)
}

// Or returns x | y.
func (x Int32s) Or(y Int32s) Int32s {
	if other, ok := besideZero(x, y); ok {
		return other
	}
	return bitwise(forms{"{0} | {1}", commutes("VPORD"), commutes("VPOR"), "orr"}, operand0|operand1, x, y)
}

// Xor returns x ^ y.
func (x Int32s) Xor(y Int32s) Int32s {
	if other, ok := besideZero(x, y); ok {
		return other
	}
	return bitwise(forms{"{0} ^ {1}", commutes("VPXORD"), commutes("VPXOR"), "eor"}, operand0^operand1, x, y)
}

// AndNot returns x &^ y.
func (x Int32s) AndNot(y Int32s) Int32s {
	return bitwise(forms{"{0} &^ {1}", "VPANDND {0m}, {1}, {d}", "VPANDN {0m}, {1}, {d}", "bic"}, operand0&^operand1, x, y)
}

// BitSelect returns x's bits where bits has ones, and y's elsewhere.
func (x Int32s) BitSelect(y, bits Int32s) Int32s {
	if k := x.v.k; k.path == cpu.AVX2 {
		if word, _ := bits.v.splatWord(); word == 0xFFFF || word == 0xFFFF0000 {
			halves := int(word&1|word>>30&2) * 0x55
			return apply(forms{avx2: "VPBLENDW $%d, {0m}, {1}, {d} | VPBLENDW $%d, {1m}, {0}, {d}"}.with(halves, 0xFF^halves), x, y)
		}
		return x.And(bits).Or(y.AndNot(bits))
	}
	const table = operand0&operand2 | operand1&^operand2
	return bitwise(forms{"{1} ^ ({0}^{1})&{2}", ternary(table), "",
		"bsl {2d}, {0}, {1} | bit {1d}, {0}, {2} | bif {0d}, {1}, {2}"}, table, x, y, bits)
}

// evaluateLogic applies a truth table to three others.
func evaluateLogic(table uint8, in [3]uint8) uint8 {
	var out uint8
	for bit := range 8 {
		row := in[0]>>bit&1<<2 | in[1]>>bit&1<<1 | in[2]>>bit&1
		out |= table >> row & 1 << bit
	}
	return out
}

// ternary lists VPTERNLOGD for a truth table, with the operands in every order.
func ternary(table uint8) string {
	var variants []string
	for _, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		var in [3]uint8
		in[order[0]], in[order[1]], in[order[2]] = operand0, operand1, operand2
		variants = append(variants, fmt.Sprintf("VPTERNLOGD $%#x, {%dm}, {%d}, {%dd}", evaluateLogic(table, in), order[2], order[1], order[0]))
	}
	return strings.Join(variants, " | ")
}
