package lanes

import (
	"fmt"
	"slices"
	"strings"
)

// x86 can do the work of two instructions in one, where the first has no other user.

// The truth tables of a bitwise operation's own operands, as VPTERNLOG numbers them.
const (
	operand0 = 0xF0
	operand1 = 0xCC
	operand2 = 0xAA
)

var truthTables = map[op]uint8{
	and: operand0 & operand1, or: operand0 | operand1, xor: operand0 ^ operand1, andNot: operand0 &^ operand1,
}

// fuseLogic makes one ternaryLogic of v and a bitwise operand of it, if v is bitwise too.
func (v *value) fuseLogic() {
	i := slices.IndexFunc(v.args, func(a *value) bool { return truthTables[a.op] != 0 && a.block == v.block && a.useCount == 1 })
	if i < 0 || truthTables[v.op] == 0 {
		return
	}
	inner := v.args[i]
	in := [3]uint8{operand2, operand2}
	in[i] = evaluateLogic(truthTables[inner.op], [3]uint8{operand0, operand1})
	table := evaluateLogic(truthTables[v.op], in)
	v.instruction = instruction{op: ternaryLogic, args: []*value{inner.args[0], inner.args[1], v.args[1-i]}, n: []int{int(table)}}
	inner.live = false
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

// spellTernary lists VPTERNLOGD for a truth table, with the operands in every order.
func spellTernary(table uint8) string {
	var variants []string
	for _, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		var in [3]uint8
		in[order[0]], in[order[1]], in[order[2]] = operand0, operand1, operand2
		variants = append(variants, fmt.Sprintf("VPTERNLOGD $%#x, {%dm}, {%d}, {%dd}", evaluateLogic(table, in), order[2], order[1], order[0]))
	}
	return strings.Join(variants, " | ")
}

// fuseLoads turns the loads of b and its inner blocks into their users' memory
// operands. A load may move down to its user, but not past a store.
func (m *machine) fuseLoads(b *block) {
	movable := map[*value]bool{}
	for _, v := range b.code {
		switch {
		case !v.live:
		case v.body != nil:
			m.fuseLoads(v.body)
			clear(movable)
		case v.effect:
			clear(movable)
		default:
			movable[v] = (v.op == load || v.op == broadcast && m.broadcastWord != "") && v.useCount == 1
			for i, operand := range v.args {
				if movable[operand] && m.fuseLoad(v, i) {
					break
				}
			}
		}
	}
}

// fuseLoad reports whether v's template could take operand i from memory, and now does.
func (m *machine) fuseLoad(v *value, i int) bool {
	loaded := v.args[i]
	var texts []string
	for _, alternative := range parseVariants(v.text) {
		switch {
		case alternative.memory != i:
		case loaded.op == load:
			texts = append(texts, alternative.text)
		case takesBroadcast(alternative.text):
			texts = append(texts, broadcasting(alternative.text))
		}
	}
	if texts == nil {
		return false
	}
	// The load's operands take its place in the list.
	v.text = expand(strings.Join(texts, " | "), func(name byte, suffix string) string {
		switch n := int(name - '0'); {
		case n == i:
			return m.spellAddress(loaded.at, i+len(loaded.args))
		case n > i && name <= '9':
			return fmt.Sprintf("{%d%s}", n+len(loaded.args)-1, suffix)
		}
		return "{" + string(name) + suffix + "}"
	})
	v.args, loaded.live = slices.Concat(v.args[:i], loaded.args, v.args[i+1:]), false
	return true
}
