package lanes

import (
	"fmt"
	"slices"
	"strings"
)

// fuse merges instructions of b and its inner blocks into their only user.
func (b *block) fuse() {
	for _, v := range b.code {
		if v.live {
			v.fuseLogic()
		}
	}
	// A load may move down to its user, but not past a store.
	movable := map[*value]bool{}
	for _, v := range b.code {
		switch {
		case !v.live:
		case v.body != nil:
			v.body.fuse()
			clear(movable)
		case v.effect:
			clear(movable)
		default:
			movable[v] = v.operand != "" && v.useCount == 1
			v.fuseLoad(movable)
		}
	}
}

// fuseLogic folds a two-operand bitwise operation into v, if v is one too.
func (v *value) fuseLogic() {
	isBinary := func(v *value) bool { return v.logic != 0 && len(v.args) == 2 }
	i := slices.IndexFunc(v.args, func(a *value) bool { return isBinary(a) && a.block == v.block && a.useCount == 1 })
	if i < 0 || !isBinary(v) {
		return
	}
	inner := v.args[i]
	in := [3]uint8{operand2, operand2}
	in[i] = evaluateLogic(inner.logic, [3]uint8{operand0, operand1})
	v.logic = evaluateLogic(v.logic, in)
	v.text, v.args = ternary(v.logic), []*value{inner.args[0], inner.args[1], v.args[1-i]}
	inner.live = false
}

// fuseLoad makes one of v's operands a memory operand, in place of its load.
func (v *value) fuseLoad(movable map[*value]bool) {
	for i, load := range v.args {
		if !movable[load] {
			continue
		}
		var texts []string
		for _, alternative := range parseVariants(v.text) {
			if alternative.memory != i || load.broadcast && !takesBroadcast(alternative.text) {
				continue
			}
			if load.broadcast {
				alternative.text = broadcasting(alternative.text)
			}
			texts = append(texts, alternative.text)
		}
		if texts == nil {
			continue
		}
		// The load's operands take its place in the list.
		v.text = expand(strings.Join(texts, " | "), func(name byte, suffix string) string {
			switch n := int(name - '0'); {
			case n == i:
				return expand(load.operand, func(name byte, _ string) string { return fmt.Sprintf("{%d}", i+int(name-'0')) })
			case n > i && name <= '9':
				return fmt.Sprintf("{%d%s}", n+len(load.args)-1, suffix)
			}
			return "{" + string(name) + suffix + "}"
		})
		v.args, v.logic = slices.Concat(v.args[:i], load.args, v.args[i+1:]), 0
		load.live = false
		return
	}
}
