package lanes

// Uint8s holds four unsigned bytes in each lane; byte 0 is the lowest.
type Uint8s struct{ v *value }

// Uint8 returns the low 8 bits of n in every byte.
func (k *Kernel) Uint8(n int) Uint8s { return k.Bytes(n, n, n, n) }

// Bytes returns four bytes, the lowest first, in every lane.
func (k *Kernel) Bytes(a, b, c, d int) Uint8s { return Uint8s{k.splat(packBytes(a, b, c, d))} }

// Kernel returns the kernel that x belongs to.
func (x Uint8s) Kernel() *Kernel { return x.v.k }

// Add returns x + y, wrapping.
func (x Uint8s) Add(y Uint8s) Uint8s { return apply(add8, x, y) }

// Sub returns x - y, wrapping.
func (x Uint8s) Sub(y Uint8s) Uint8s { return apply(sub8, x, y) }

// SubSaturated returns x - y, limited to 0.
func (x Uint8s) SubSaturated(y Uint8s) Uint8s { return apply(subSaturated8, x, y) }

// Min returns the lesser of x and y.
func (x Uint8s) Min(y Uint8s) Uint8s { return apply(min8, x, y) }

// Max returns the greater of x and y.
func (x Uint8s) Max(y Uint8s) Uint8s { return apply(max8, x, y) }

// Average returns (x + y + 1) / 2.
func (x Uint8s) Average(y Uint8s) Uint8s { return apply(average8, x, y) }

// Greater returns x > y.
func (x Uint8s) Greater(y Uint8s) Mask8s {
	if !x.v.k.has(greater8) {
		return x.Min(y).Equal(x).Not()
	}
	return compare[Uint8s](greater8, x.v, y.v)
}

// LessEqual returns x <= y.
func (x Uint8s) LessEqual(y Uint8s) Mask8s { return x.Greater(y).Not() }

// Equal returns x == y.
func (x Uint8s) Equal(y Uint8s) Mask8s { return compare[Uint8s](equal8, x.v, y.v) }

// halves widens bytes 0 and 2, and bytes 1 and 3, to 16 bits.
func (x Uint8s) halves() (even, odd Int16s) {
	return x.AsInt16s().And(x.v.k.Int16(0xFF)), x.AsInt16s().ShiftAllRightUnsigned(8)
}

func (x Uint8s) signedHalves() (even, odd Int16s) {
	return x.AsInt16s().ShiftAllLeft(8).ShiftAllRight(8), x.AsInt16s().ShiftAllRight(8)
}

// DotProductPairsSaturated multiplies x by the signed bytes of y and adds
// neighbouring products, limited to -32768..32767.
func (x Uint8s) DotProductPairsSaturated(y Uint8s) Int16s {
	if x.v.k.has(dotBytePairs) {
		return Int16s(apply(dotBytePairs, x, y))
	}
	xEven, xOdd := x.halves()
	yEven, yOdd := y.signedHalves()
	return xEven.Mul(yEven).AddSaturated(xOdd.Mul(yOdd))
}

// DotProductQuads multiplies x by the signed bytes of y and adds each lane's
// four products exactly. Where no pair can saturate, DotProductPairsSaturated
// followed by DotProductPairs with ones is cheaper.
func (x Uint8s) DotProductQuads(y Uint8s) Int32s {
	xEven, xOdd := x.halves()
	yEven, yOdd := y.signedHalves()
	return xEven.DotProductPairs(yEven).Add(xOdd.DotProductPairs(yOdd))
}

// Shuffle returns bytes a, b, c and d of each lane. -1 gives a zero.
func (x Uint8s) Shuffle(a, b, c, d int) Uint8s {
	k, from := x.v.k, [4]int{a, b, c, d}
	switch {
	case min(a, b, c, d) < -1 || max(a, b, c, d) > 3:
		panic("lanes: a lane has bytes 0 to 3")
	case from == [4]int{0, 1, 2, 3}:
		return x
	case max(a, b, c, d) < 0:
		return k.Uint8(0)
	case k.has(shuffleLane):
		return Uint8s{k.opWith(shuffleLane, from[:], x.v)}
	}
	return Uint8s{k.shuffleBytes(x.v, func(i int) int {
		if from[i%4] < 0 {
			return -1
		}
		return i&12 + from[i%4]
	})}
}

// Pick returns, for each byte of indices, the byte of x's lane that its low two bits name.
func (x Uint8s) Pick(indices Uint8s) Uint8s {
	k := x.v.k
	if k.has(pickInLane) {
		return apply(pickInLane, x, indices)
	}
	laneStart := Uint8s{k.constantBytes(func(i int) int { return i & 12 })}
	return apply(pickBytes, x, indices.And(k.Uint8(3)).Or(laneStart))
}

// PickFromBroadcast is a quicker Pick, for an x that is the same in every lane and indices under 4.
func (x Uint8s) PickFromBroadcast(indices Uint8s) Uint8s {
	if x.v.k.has(pickInLane) {
		return x.Pick(indices)
	}
	return apply(pickBytes, x, indices)
}

// Lookup returns the table's entry for the low four bits of each byte.
func (x Uint8s) Lookup(table [16]byte) Uint8s {
	k := x.v.k
	if k.has(lookUpBytes) {
		entries := make([]int, len(table))
		for i, b := range table {
			entries[i] = int(b)
		}
		return Uint8s{k.opWith(lookUpBytes, entries, x.v)}
	}
	return apply(pickBytes, Uint8s{k.constantBytes(func(i int) int { return int(table[i%16]) })}, x.And(k.Uint8(15)))
}

// And returns x & y.
func (x Uint8s) And(y Uint8s) Uint8s { return Uint8s(Int32s(x).And(Int32s(y))) }

// Or returns x | y.
func (x Uint8s) Or(y Uint8s) Uint8s { return Uint8s(Int32s(x).Or(Int32s(y))) }

// Xor returns x ^ y.
func (x Uint8s) Xor(y Uint8s) Uint8s { return Uint8s(Int32s(x).Xor(Int32s(y))) }

// Merge returns x where mask is set and y elsewhere.
func (x Uint8s) Merge(y Uint8s, mask Mask8s) Uint8s { return merge(blend8, keep8, x, y, mask) }

// AsInt32s reads each lane as one integer.
func (x Uint8s) AsInt32s() Int32s { return Int32s(x) }

// AsInt16s reads each lane as two halves.
func (x Uint8s) AsInt16s() Int16s { return Int16s(x) }
