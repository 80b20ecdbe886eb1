package lanes

// Int16s holds two 16-bit integers in each lane. Arithmetic wraps, and is
// signed, unless the method's name says otherwise.
type Int16s struct{ v *value }

// Int16 returns the low 16 bits of n in every element.
func (k *Kernel) Int16(n int) Int16s { return k.Int16Pair(n, n) }

// Int16Pair returns lo and hi in the two halves of every lane.
func (k *Kernel) Int16Pair(lo, hi int) Int16s {
	return Int16s{k.splat(uint32(lo)&0xFFFF | uint32(hi)<<16)}
}

// Kernel returns the kernel that x belongs to.
func (x Int16s) Kernel() *Kernel { return x.v.k }

// Add returns x + y.
func (x Int16s) Add(y Int16s) Int16s {
	if other, ok := besideZero(x, y); ok {
		return other
	}
	return apply(add16, x, y)
}

// Sub returns x - y.
func (x Int16s) Sub(y Int16s) Int16s { return apply(sub16, x, y) }

// AddSaturated returns x + y, limited to -32768..32767.
func (x Int16s) AddSaturated(y Int16s) Int16s { return apply(addSaturated16, x, y) }

// SubSaturated returns x - y, limited to -32768..32767.
func (x Int16s) SubSaturated(y Int16s) Int16s { return apply(subSaturated16, x, y) }

// AddSaturatedUnsigned returns x + y, limited to 65535.
func (x Int16s) AddSaturatedUnsigned(y Int16s) Int16s { return apply(addSaturatedUnsigned16, x, y) }

// SubSaturatedUnsigned returns x - y, limited to 0.
func (x Int16s) SubSaturatedUnsigned(y Int16s) Int16s { return apply(subSaturatedUnsigned16, x, y) }

// Mul returns the low 16 bits of x * y.
func (x Int16s) Mul(y Int16s) Int16s { return apply(mul16, x, y) }

// MulHigh returns x * y >> 16.
func (x Int16s) MulHigh(y Int16s) Int16s { return apply(mulHigh16, x, y) }

// MulHighUnsigned returns x * y >> 16.
func (x Int16s) MulHighUnsigned(y Int16s) Int16s { return apply(mulHighUnsigned16, x, y) }

// MulHighRounded returns the low 16 bits of (x*y + 1<<14) >> 15.
func (x Int16s) MulHighRounded(y Int16s) Int16s { return apply(mulHighRounded16, x, y) }

// Min returns the lesser of x and y.
func (x Int16s) Min(y Int16s) Int16s { return apply(min16, x, y) }

// Max returns the greater of x and y.
func (x Int16s) Max(y Int16s) Int16s { return apply(max16, x, y) }

// Abs returns the magnitude of x, to be read as unsigned.
func (x Int16s) Abs() Int16s { return apply(abs16, x) }

// DotProductPairs returns the sum of each lane's two products.
func (x Int16s) DotProductPairs(y Int16s) Int32s {
	if k := x.v.k; k.has(dotHalves) {
		return Int32s{k.op(dotHalves, x.v.half(0), y.v.half(0), x.v.half(1), y.v.half(1))}
	}
	return Int32s(apply(dotPairs, x, y))
}

// ShiftAllLeft returns x << n.
func (x Int16s) ShiftAllLeft(n int) Int16s { return shiftAll(shiftLeft16, x, n, 16) }

// ShiftAllRight returns x >> n, copying the sign.
func (x Int16s) ShiftAllRight(n int) Int16s { return shiftAll(shiftRight16, x, n, 16) }

// ShiftAllRightUnsigned returns x >> n, filling with zeros.
func (x Int16s) ShiftAllRightUnsigned(n int) Int16s { return shiftAll(shiftRightUnsigned16, x, n, 16) }

// Greater returns x > y.
func (x Int16s) Greater(y Int16s) Mask16s { return compare[Int16s](greater16, x.v, y.v) }

// Less returns x < y.
func (x Int16s) Less(y Int16s) Mask16s { return y.Greater(x) }

// Equal returns x == y.
func (x Int16s) Equal(y Int16s) Mask16s { return compare[Int16s](equal16, x.v, y.v) }

// And returns x & y.
func (x Int16s) And(y Int16s) Int16s { return Int16s(Int32s(x).And(Int32s(y))) }

// Or returns x | y.
func (x Int16s) Or(y Int16s) Int16s { return Int16s(Int32s(x).Or(Int32s(y))) }

// Xor returns x ^ y.
func (x Int16s) Xor(y Int16s) Int16s { return Int16s(Int32s(x).Xor(Int32s(y))) }

// AndNot returns x &^ y.
func (x Int16s) AndNot(y Int16s) Int16s { return Int16s(Int32s(x).AndNot(Int32s(y))) }

// Merge returns x where mask is set and y elsewhere.
func (x Int16s) Merge(y Int16s, mask Mask16s) Int16s { return merge(blend16, keep16, x, y, mask) }

// Masked returns x where mask is set and zero elsewhere.
func (x Int16s) Masked(mask Mask16s) Int16s { return masked(keep16, x, mask) }

// AsInt32s reads each lane as one integer.
func (x Int16s) AsInt32s() Int32s { return Int32s(x) }

// AsUint8s reads each lane as four bytes.
func (x Int16s) AsUint8s() Uint8s { return Uint8s(x) }
