package astcspec

import "slices"

// Digits returns the trits or quints that a group's code stands for ("Integer Sequence Encoding").
func (r Range) Digits(code int) []int {
	if r.Radix == 3 {
		return trits(code)
	}
	return quints(code)
}

// Codes gives the least code for each group of trits or quints, which is read as a number with the
// first lowest. Where a sequence ends early, that code's missing bits are zero.
func (r Range) Codes() []int {
	_, bits := r.Group()
	codes := make([]int, 1<<bits)
	for code := len(codes) - 1; code >= 0; code-- {
		number := 0
		for _, digit := range slices.Backward(r.Digits(code)) {
			number = number*r.Radix + digit
		}
		codes[number] = code
	}
	return codes
}

func trits(code int) []int {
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

func quints(code int) []int {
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
