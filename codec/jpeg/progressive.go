package jpeg

import "math/bits"

// firstDC decodes the high bits of a DC coefficient (T.81, G.1.2.1).
func (s *scan) firstDC(b *block, p *scanPart) {
	r := s.bits
	c := r.fill(&r.window)
	e := p.dc.table.lookup(c.bits)
	if e.step() == badStep {
		r.fail()
	}
	p.prediction += e.value(c.bits)
	b[0] = p.prediction << (s.shift & 15)
	r.cursor = c.drop(e.length())
}

// refineDC decodes one more bit of a DC coefficient.
func (s *scan) refineDC(b *block) {
	c := s.bits.fill(&s.bits.window)
	b[0] |= int16(c.peek(1)) << (s.shift & 15)
	s.bits.cursor = c.drop(1)
}

// startEndRun reads the length of a run of blocks that have no new
// coefficients, after e's code. The current block is the first of them.
func (s *scan) startEndRun(c cursor, e entry) cursor {
	if e.step() == badStep {
		s.bits.fail()
		return c
	}
	n := (e.step() - endStep) & 15
	s.endRun = 1<<n + int(c.peek(n)) - 1
	return c.drop(n)
}

// firstAC decodes the high bits of a band of coefficients (G.1.2.2), and returns
// a bit for each that is not zero.
func (s *scan) firstAC(b *block, table *huffmanTable) (nonzero uint64) {
	r := s.bits
	c := r.fill(&r.window)
	for k := s.first - 1; k < s.last; {
		e := table.short[c.bits>>(64-lookupBits)]
		c = c.fill(&r.window)
		if e == longStep<<8 {
			e = table.search(c.bits)
		}
		value := e.value(c.bits)
		c = c.drop(e.length())
		if k += e.step(); k > s.last {
			if e.step() >= endStep {
				c = s.startEndRun(c, e)
			} else if value != 0 {
				r.fail()
			}
			break
		}
		if value != 0 {
			b[k%blockSize] = value << (s.shift & 15)
			nonzero |= 1 << (k % blockSize)
		}
	}
	r.cursor = c
	return nonzero
}

// refineAC decodes one more bit of a band of coefficients (G.1.2.3), of which
// old marks those that are not zero. It returns the ones that join them.
//
// Runs count only zeros, and each old coefficient on the way has a correction
// bit. Those are collected, and applied in one loop at the end.
func (s *scan) refineAC(b *block, table *huffmanTable, old uint64) (added uint64) {
	r := s.bits
	c := r.fill(&r.window)
	var corrections uint64
	k := s.first
	if s.endRun > 0 {
		s.endRun--
	} else {
		for zeros := s.band() &^ old; k <= s.last; {
			e := table.lookup(c.bits)
			value := e.value(c.bits)
			if c = c.drop(e.length()); e.step() >= endStep {
				c = s.startEndRun(c, e)
				break
			}
			run := e.step() - 1
			zeros = dropLowest(zeros, run)
			if zeros == 0 || uint16(value+1) > 2 {
				r.fail()
				break
			}
			at := uint(bits.TrailingZeros64(zeros))
			zeros &= zeros - 1
			b[at%blockSize] = value << (s.shift & 15)
			added |= uint64(value&1) << (at % blockSize)
			passed := at - k - run
			if passed > minFilledBits-maxCodeBits-1 {
				c, corrections = r.appendBits(c, corrections, passed)
			} else {
				c, corrections = c.drop(passed), corrections<<(passed&63)|c.peek(passed)
			}
			c, k = c.fill(&r.window), at+1
		}
	}
	r.cursor, corrections = r.appendBits(c, corrections, uint(bits.OnesCount64(old>>k)))

	corrections <<= uint(64-bits.OnesCount64(old)) & 63
	for bit := int16(1) << (s.shift & 15); old != 0; old, corrections = old&(old-1), corrections<<1 {
		v := &b[bits.TrailingZeros64(old)%blockSize]
		sign := *v >> 15
		*v += (bit&int16(int64(corrections)>>63) ^ sign) - sign // away from zero
	}
	return added
}

// dropLowest clears the lowest n set bits of x. Most runs are short, and for
// those it has no branch to mispredict.
func dropLowest(x uint64, n uint) uint64 {
	for ; n > 3; n-- {
		x &= x - 1
	}
	one := x & (x - 1)
	two := one & (one - 1)
	return [4]uint64{x, one, two, two & (two - 1)}[n]
}

// appendBits shifts up to 63 bits into the low end of word.
func (r *bitReader) appendBits(c cursor, word uint64, n uint) (cursor, uint64) {
	if n > minFilledBits {
		c, word = r.appendBits(c, word, n-minFilledBits)
		n = minFilledBits
	}
	c = c.fill(&r.window)
	return c.drop(n), word<<(n&63) | c.peek(n)
}
