package lanes

import (
	"fmt"
	"slices"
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
	result := apply(f, xs...)
	if result.v.k.path == cpu.AVX512 {
		result.v.logic = table
	}
	return result
}

// And returns x & y.
func (x Int32s) And(y Int32s) Int32s {
	return bitwise(forms{"{0} & {1}", commutes("VPANDD"), commutes("VPAND"), "and"}, operand0&operand1, x, y)
}

// Or returns x | y.
func (x Int32s) Or(y Int32s) Int32s {
	switch {
	case x.v == y.v || y.v.isZero():
		return x
	case x.v.isZero():
		return y
	}
	return bitwise(forms{"{0} | {1}", commutes("VPORD"), commutes("VPOR"), "orr"}, operand0|operand1, x, y)
}

// Xor returns x ^ y.
func (x Int32s) Xor(y Int32s) Int32s {
	return bitwise(forms{"{0} ^ {1}", commutes("VPXORD"), commutes("VPXOR"), "eor"}, operand0^operand1, x, y)
}

// AndNot returns x &^ y.
func (x Int32s) AndNot(y Int32s) Int32s {
	return bitwise(forms{"{0} &^ {1}", "VPANDND {0m}, {1}, {d}", "VPANDN {0m}, {1}, {d}", "bic"}, operand0&^operand1, x, y)
}

// BitSelect returns x's bits where bits has ones, and y's elsewhere.
func (x Int32s) BitSelect(y, bits Int32s) Int32s {
	if x.v.k.path == cpu.AVX2 {
		return x.And(bits).Or(y.AndNot(bits))
	}
	const table = operand0&operand2 | operand1&^operand2
	return bitwise(forms{"lane.Select({0}, {1}, {2})", ternary(table), "",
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

// fuseLogic folds into v a two-operand bitwise operation that only v uses.
func (v *value) fuseLogic(useCount map[*value]int) {
	if v.logic == 0 || len(v.args) != 2 {
		return
	}
	i := slices.IndexFunc(v.args, func(a *value) bool {
		return a.logic != 0 && len(a.args) == 2 && a.block == v.block && useCount[a] == 1
	})
	if i < 0 {
		return
	}
	inner := v.args[i]
	in := [3]uint8{operand2, operand2}
	in[i] = evaluateLogic(inner.logic, [3]uint8{operand0, operand1})
	v.logic = evaluateLogic(v.logic, in)
	v.text, v.args = ternary(v.logic), []*value{inner.args[0], inner.args[1], v.args[1-i]}
	inner.live = false
}
