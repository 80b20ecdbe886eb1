package lanes

import "slices"

// A target may compute on a lane's two halves as variables of their own. Joining
// them is recorded after every operation, and dropped if nothing uses the whole word.

func (v *value) isJoined() bool { return v.op == joinHalves }

// half returns the low half of v for 0, and the high one for 1.
func (v *value) half(i int) *value {
	if v.isJoined() {
		return v.args[i]
	}
	return v.convert([...]op{lowHalf, highHalf}[i])
}

// onHalves records an instruction once for each half of its operands.
func (k *Kernel) onHalves(in instruction) *value {
	var results [2]*value
	for i := range results {
		one := in
		one.args = make([]*value, len(in.args))
		for j, a := range in.args {
			one.args[j] = a.half(i)
		}
		results[i] = k.pure(vectorClass, one)
	}
	return k.op(joinHalves, results[:]...)
}

// staysInHalves reports whether a bitwise operation can spare its operands their joining.
func staysInHalves(args []*value) bool {
	whole := func(v *value) bool { return !v.isJoined() && v.op != constant }
	return slices.ContainsFunc(args, (*value).isJoined) && !slices.ContainsFunc(args, whole)
}
