package lanes

func bitwise(o op, xs ...Int32s) Int32s {
	if args := valuesOf(xs); staysInHalves(args) {
		return Int32s{args[0].k.onHalves(instruction{op: o, args: args})}
	}
	return apply(o, xs...)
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
func (x Int32s) And(y Int32s) Int32s { return bitwise(and, x, y) }

// Or returns x | y.
func (x Int32s) Or(y Int32s) Int32s {
	if other, ok := besideZero(x, y); ok {
		return other
	}
	return bitwise(or, x, y)
}

// Xor returns x ^ y.
func (x Int32s) Xor(y Int32s) Int32s {
	if other, ok := besideZero(x, y); ok {
		return other
	}
	return bitwise(xor, x, y)
}

// AndNot returns x &^ y.
func (x Int32s) AndNot(y Int32s) Int32s { return bitwise(andNot, x, y) }

// BitSelect returns x's bits where bits has ones, and y's elsewhere.
func (x Int32s) BitSelect(y, bits Int32s) Int32s {
	k := x.v.k
	switch word, _ := bits.v.splatWord(); {
	case k.has(bitSelect):
		return bitwise(bitSelect, x, y, bits)
	case k.has(blendHalves) && (word == 0xFFFF || word == 0xFFFF0000):
		halves := int(word&1|word>>30&2) * 0x55
		return Int32s{k.opWith(blendHalves, []int{halves, 0xFF ^ halves}, x.v, y.v)}
	}
	return x.And(bits).Or(y.AndNot(bits))
}
