package inflate

import "math/bits"

const (
	maxCodeBits = 15
	shortBits   = 11
	shortSize   = 1 << shortBits

	literalCount, distanceCount = 288, 32
)

// An entry says what a code stands for. Zero is a code that is long, or impossible.
//
//	bits 0-7    the length of the code and its extra bits together
//	bits 8-11   the length of the code
//	bits 12-14  its kind
//	bits 16-31  the literal, or what the extra bits are added to
type entry uint32

const (
	isLiteral entry = 1 << (12 + iota)
	isMatch         // a length or a distance
	isEnd
)

func (e entry) length() uint  { return uint(uint8(e)) }
func (e entry) literal() byte { return byte(e >> 16) }

// value returns a length or a distance, given bits that start with its code.
func (e entry) value(b uint64) int { return int(e>>16) + int(b&(1<<(e&63)-1)>>(e>>8&15)) }

// The meanings of the symbols, as entries for codes of no length (RFC 1951, section 3.2.5).
var literalMeanings, distanceMeanings = func() (literals [literalCount]entry, distances [distanceCount]entry) {
	// A run of symbols has as many extra bits each, and the next run one more.
	ranges := func(meanings []entry, least, run entry) {
		for i := range meanings {
			extra := max(entry(i)/run, 1) - 1
			meanings[i] = isMatch | least<<16 | extra
			least += 1 << extra
		}
	}
	for i := range entry(256) {
		literals[i] = isLiteral | i<<16
	}
	literals[256], literals[285] = isEnd, isMatch|258<<16
	ranges(literals[257:285], 3, 4)
	ranges(distances[:30], 1, 2)
	return literals, distances
}()

// A code decodes one alphabet.
type code struct {
	short  [shortSize]entry
	counts [maxCodeBits + 1]int // of the codes of each length
	sorted [literalCount]entry  // in the order of their codes
}

// build makes the canonical code that has these lengths, and reports whether there is one.
func (c *code) build(lengths []byte, meanings []entry) bool {
	clear(c.counts[:])
	for _, n := range lengths {
		c.counts[n]++
	}
	var next [maxCodeBits + 2]int
	room := 1
	for n := 1; n <= maxCodeBits; n++ {
		if room = 2*room - c.counts[n]; room < 0 {
			return false
		}
		next[n+1] = next[n] + c.counts[n]
	}
	for symbol, n := range lengths {
		if e := meanings[symbol]; n > 0 {
			if e != 0 {
				e += entry(n) * 0x101
			}
			c.sorted[next[n]] = e
			next[n]++
		}
	}
	// The table for codes of one bit more is two copies of itself, and those codes.
	c.short[0] = 0
	sorted, word := c.sorted[:], uint16(0)
	for n := 1; n <= shortBits; n, word = n+1, word<<1 {
		copy(c.short[1<<(n-1):], c.short[:1<<(n-1)])
		for _, e := range sorted[:c.counts[n]] {
			c.short[bits.Reverse16(word)>>(16-n)] = e
			word++
		}
		sorted = sorted[c.counts[n]:]
	}
	return true
}

// search finds a code of any length.
func (c *code) search(b uint64) entry {
	rank, before := 0, 0 // among the codes of a length; the codes that are shorter
	for _, count := range c.counts[1:] {
		if rank, b = rank<<1|int(b&1), b>>1; rank < count {
			return c.sorted[before+rank]
		}
		rank, before = rank-count, before+count
	}
	return 0
}

// fixedCodes builds the codes of section 3.2.6.
func (z *Inflater) fixedCodes() {
	var lengths [literalCount + distanceCount]byte
	symbol := 0
	for _, run := range [...]struct{ end, bits int }{{144, 8}, {256, 9}, {280, 7}, {literalCount, 8}, {len(lengths), 5}} {
		for ; symbol < run.end; symbol++ {
			lengths[symbol] = byte(run.bits)
		}
	}
	z.buildCodes(lengths[:], literalCount)
}

func (z *Inflater) buildCodes(lengths []byte, literals int) bool {
	return z.literals.build(lengths[:literals], literalMeanings[:]) && z.distances.build(lengths[literals:], distanceMeanings[:])
}

// readCodes reads the codes of a block (section 3.2.7), and reports whether they are possible.
func (z *Inflater) readCodes() bool {
	literals, distances, stated := z.take(5)+257, z.take(5)+1, z.take(4)+4
	order := [...]byte{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	var ofLengths [len(order)]byte
	for _, symbol := range order[:stated] {
		ofLengths[symbol] = byte(z.take(3))
	}
	if !z.distances.build(ofLengths[:], literalMeanings[:]) {
		return false
	}
	const longestRun = 138
	lengths := make([]byte, 0, literalCount+distanceCount+longestRun)
	for len(lengths) < literals+distances {
		e := z.distances.short[z.peek()%shortSize]
		z.in = z.in.drop(e.length())
		length, times := e.literal(), 1
		switch {
		case e == 0 || length == 16 && len(lengths) == 0:
			return false
		case length == 16:
			length, times = lengths[len(lengths)-1], 3+z.take(2)
		case length == 17:
			length, times = 0, 3+z.take(3)
		case length == 18:
			length, times = 0, 11+z.take(7)
		}
		for range times {
			lengths = append(lengths, length)
		}
	}
	return len(lengths) == literals+distances && z.buildCodes(lengths, literals)
}
