package basislz

import (
	"errors"
	"math/bits"
	"slices"
)

const longestCode, longestLengthCode = 16, 7

// lengthOrder is the order in which the code for lengths is itself sent.
var lengthOrder = [...]int{17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16}

// runs describes the symbols after the lengths: two for zeros, and two that repeat the last length.
var runs = [...]struct{ least, bits int }{{3, 3}, {11, 7}, {3, 2}, {7, 7}}

const firstRun, firstRepeat = longestCode + 1, 2

// canonical returns the codes that have some lengths, reversed as they are in the stream (RFC 1951, 3.2.2).
// It reports false if there are more than fit.
func canonical(lengths []uint8) ([]uint16, bool) {
	var counts, next [longestCode + 2]int
	for _, n := range lengths {
		counts[n]++
	}
	for n := 1; n <= longestCode; n++ {
		next[n+1] = 2 * (next[n] + counts[n])
	}
	codes := make([]uint16, len(lengths))
	for symbol, n := range lengths {
		codes[symbol] = bits.Reverse16(uint16(next[n])) >> (16 - n)
		next[n]++
	}
	return codes, next[longestCode+1] <= 2<<longestCode
}

// A decodeTable has an entry for every string of bits as long as its longest code: a symbol, over a byte with its length.
type decodeTable struct {
	entries []uint32
	mask    uint64
}

// unassigned marks an entry that no code starts. Shifting a length by it moves a reader past any end.
const unassigned = 32

var errBadTable = errors.New("a Huffman table is damaged")

func newDecodeTable(lengths []uint8) (decodeTable, error) {
	codes, fit := canonical(lengths)
	if !fit {
		return decodeTable{}, errBadTable
	}
	// Codes are put in from the shortest. Doubling the table between lengths repeats them far faster than striding does.
	var firsts [longestCode + 1]int32
	nexts, longest := make([]int32, len(lengths)+1), uint8(0) // chains of the symbols of each length, counted from 1
	for symbol, n := range lengths {
		nexts[symbol+1], firsts[n], longest = firsts[n], int32(symbol+1), max(longest, n)
	}
	entries := append(make([]uint32, 0, 1<<longest), unassigned|31)
	for n := uint8(1); n <= longest; n++ {
		entries = append(entries, entries...)
		for link := firsts[n]; link > 0; link = nexts[link] {
			entries[codes[link-1]] = uint32(link-1)<<8 | uint32(n)
		}
	}
	return decodeTable{entries, uint64(len(entries) - 1)}, nil
}

// tables reads Huffman tables, one after another.
func (r *bitReader) tables(all ...*decodeTable) error {
	for _, t := range all {
		lengths, err := r.lengths()
		if err != nil {
			return err
		}
		if *t, err = newDecodeTable(lengths); err != nil {
			return err
		}
	}
	return nil
}

func (r *bitReader) lengths() ([]uint8, error) {
	symbols := r.bits(14)
	if symbols == 0 { // Basis Universal writes no more of a table that is never used
		return nil, nil
	}
	var ofLengths [len(lengthOrder)]uint8
	sent := r.bits(5)
	if sent < 1 || sent > len(lengthOrder) {
		return nil, errBadTable
	}
	for _, symbol := range lengthOrder[:sent] {
		ofLengths[symbol] = uint8(r.bits(3))
	}
	table, err := newDecodeTable(ofLengths[:])
	if err != nil {
		return nil, err
	}
	lengths := make([]uint8, 0, min(symbols, 8*len(r.data)))
	for len(lengths) < symbols && !r.overrun() {
		symbol := r.symbol(&table)
		length, n := uint8(symbol), 1
		if run := symbol - firstRun; run >= 0 {
			if length, n = 0, runs[run].least+r.bits(runs[run].bits); run >= firstRepeat {
				if len(lengths) == 0 || lengths[len(lengths)-1] == 0 {
					return nil, errBadTable
				}
				length = lengths[len(lengths)-1]
			}
		}
		for range n {
			lengths = append(lengths, length)
		}
	}
	if len(lengths) != symbols || r.overrun() {
		return nil, errBadTable
	}
	return lengths, nil
}

// An encodeTable is a Huffman code.
type encodeTable struct {
	lengths []uint8
	codes   []uint16
}

// newEncodeTable returns a code for symbols that occur so often. It has at least one, as transcoders demand.
func newEncodeTable(counts []int, longest int) encodeTable {
	var leaves []int64 // a count, over 16 bits of symbol
	used := 1
	for symbol, n := range counts {
		if n > 0 {
			leaves, used = append(leaves, int64(n)<<16|int64(symbol)), symbol+1
		}
	}
	slices.Sort(leaves)
	t := encodeTable{lengths: make([]uint8, used)}
	if len(leaves) <= 1 {
		t.lengths[used-1] = 1
	}
	// The rarest symbols are taken for commoner, until the tree is shallow enough.
	for floor := int64(1); len(leaves) > 1; floor += (floor + 1) / 2 {
		if depths := huffmanDepths(leaves, floor); slices.Max(depths) <= longest {
			for i, leaf := range leaves {
				t.lengths[uint16(leaf)] = uint8(depths[i])
			}
			break
		}
	}
	t.codes, _ = canonical(t.lengths)
	return t
}

// huffmanDepths returns the depth of each of some sorted leaves. Inner nodes are made in rising order, so two queues do.
func huffmanDepths(leaves []int64, floor int64) []int {
	n := len(leaves)
	weights, parents := make([]int64, 2*n-1), make([]int, 2*n-1)
	for i, leaf := range leaves {
		weights[i] = max(leaf>>16, floor)
	}
	leaf, inner := 0, n
	for node := n; node < len(weights); node++ {
		for range 2 {
			least := &inner
			if leaf < n && (inner == node || weights[leaf] <= weights[inner]) {
				least = &leaf
			}
			weights[node], parents[*least] = weights[node]+weights[*least], node
			*least++
		}
	}
	depths := parents // the root's is zero, and every parent comes after its children
	for node := len(depths) - 2; node >= 0; node-- {
		depths[node] = depths[parents[node]] + 1
	}
	return depths[:n]
}

func (w *bitWriter) symbol(t *encodeTable, symbol int) {
	w.bits(int(t.codes[symbol]), int(t.lengths[symbol]))
}

// table writes a code for symbols that occur so often, and returns it.
func (w *bitWriter) table(counts []int) encodeTable {
	t := newEncodeTable(counts, longestCode)
	var ofLengths [len(lengthOrder)]int
	eachRun(t.lengths, func(symbol, _, _ int) { ofLengths[symbol]++ })
	small := newEncodeTable(ofLengths[:], longestLengthCode)
	sent := len(lengthOrder)
	for ofLengths[lengthOrder[sent-1]] == 0 {
		sent--
	}
	w.bits(len(t.lengths), 14)
	w.bits(sent, 5)
	for _, symbol := range lengthOrder[:sent] {
		if ofLengths[symbol] == 0 {
			w.bits(0, 3)
		} else {
			w.bits(int(small.lengths[symbol]), 3)
		}
	}
	eachRun(t.lengths, func(symbol, extra, bits int) {
		w.symbol(&small, symbol)
		w.bits(extra, bits)
	})
	return t
}

// eachRun gives the symbols that spell some lengths, each with the bits that follow it.
func eachRun(lengths []uint8, put func(symbol, extra, bits int)) {
	for at := 0; at < len(lengths); {
		length, run, n := lengths[at], 0, 1
		if length != 0 {
			run = firstRepeat
		}
		for long := runs[run+1]; at+n < len(lengths) && lengths[at+n] == length && n < long.least+1<<long.bits-1; {
			n++
		}
		if n >= runs[run+1].least {
			run++
		}
		if n < runs[run].least || length != 0 && (at == 0 || lengths[at-1] != length) {
			put(int(length), 0, 0)
			at++
			continue
		}
		put(firstRun+run, n-runs[run].least, runs[run].bits)
		at += n
	}
}
