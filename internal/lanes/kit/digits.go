package kit

// Trits returns the five digits that eight bits stand for in ASTC's "Integer Sequence Encoding".
func Trits(code int) []int {
	c, t3, t4 := code&31, code>>5&3, code>>7
	switch {
	case code>>2&7 == 7:
		c, t3, t4 = code>>5<<2|code&3, 2, 2
	case t3 == 3:
		t3, t4 = code>>7, 2
	}
	switch {
	case c&3 == 3:
		return []int{min(c>>2&3, 2), c >> 4, 2, t3, t4}
	case c>>2&3 == 3:
		return []int{c & 3, 2, 2, t3, t4}
	}
	return []int{c & 3, c >> 2 & 3, c >> 4, t3, t4}
}

// Quints returns the three digits that seven bits stand for there.
func Quints(code int) []int {
	c, q2 := code&31, code>>5
	switch {
	case code&0x67 == 7:
		return []int{4, 4, 4}
	case code&0x67 == 6:
		return []int{4, 4, code >> 3}
	case code&6 == 6:
		c, q2 = code&0x19|^code>>4&6, 4
	}
	if c&7 == 5 {
		return []int{c >> 3, 4, q2}
	}
	return []int{c & 7, c >> 3, q2}
}
