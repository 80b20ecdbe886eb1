package lanes

import (
	"slices"
	"strings"
)

// Portable Go computes on a lane's two halves as int16 variables. Joining them
// is recorded after every operation, and dropped if nothing uses the whole word.

const joinHalves = "uint32(uint16({0})) | uint32({1})<<16"

func (v *value) isJoined() bool { return v.text == joinHalves }

// half returns the low half of v for 0, and the high one for 1.
func (v *value) half(i int) *value {
	if v.isJoined() {
		return v.args[i]
	}
	return v.convert([...]string{"int16({0})", "int16({0} >> 16)"}[i])
}

// onHalves records an expression over int16 once for each half of its operands.
func (k *Kernel) onHalves(text string, args []*value) *value {
	results := make([]*value, 2)
	for i := range results {
		halves := make([]*value, len(args))
		for j, a := range args {
			halves[j] = a.half(i)
		}
		results[i] = k.pure(vectorClass, text, halves...)
	}
	return k.pure(vectorClass, joinHalves, results...)
}

// eachHalf marks a portable form as one for onHalves.
const eachHalf = "each half: "

// staysInHalves reports whether a bitwise operation can spare its operands their joining.
func staysInHalves(args []*value) bool {
	whole := func(v *value) bool { return !v.isJoined() && !strings.HasPrefix(v.text, "uint32(0x") }
	return slices.ContainsFunc(args, (*value).isJoined) && !slices.ContainsFunc(args, whole)
}
