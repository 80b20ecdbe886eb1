package lanes

import (
	"fmt"
	"regexp"
	"strings"
)

// A printer spells each op as a template:
//
//	{0} {1}     the operands; {d} is the result
//	%d          the next of the instruction's numbers
//	%s          its comparison
//	{name}      its name
//	@           its address
//
// In assembly there are also:
//
//	{1m}        operand 1 may be in memory
//	{0d}        the instruction overwrites operand 0 with the result
//	{t} {k}     a spare vector or mask register
//	{0x} {0y}   the register's low 128 or 256 bits; {0f} is its F name on Arm
//	{frame}     the register that points at scratch memory
//	a; b        two instructions
//	a | b       alternatives, of which the cheapest is taken
var placeholder = regexp.MustCompile(`\{(\d|d|t|k)([mdxyf]?)\}`)

// computed stands for a template that the printer works out from the instruction's numbers.
const computed = "?"

// fill puts an instruction's numbers and name into its template.
func (in *instruction) fill(template string) string {
	for _, n := range in.n {
		template = strings.Replace(template, "%d", fmt.Sprint(n), 1)
	}
	return strings.ReplaceAll(template, "{name}", in.name)
}

// spellAll gives each instruction of a block, and of the blocks in it, its template.
func (b *block) spellAll(spell func(*instruction) string) {
	for _, t := range b.tests() {
		t.text = spell(&t.instruction)
	}
	for _, v := range b.code {
		if v.body != nil {
			v.body.spellAll(spell)
		} else {
			v.text = spell(&v.instruction)
		}
	}
}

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
