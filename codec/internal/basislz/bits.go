// Package basislz reads and writes BasisLZ, the lossless coding of ETC1S blocks in KTX2 and
// .basis files. It follows the appendix "BasisLZ/ETC1S Bitstream Specification" of KTX 2.0.
package basislz

import "encoding/binary"

var le = binary.LittleEndian

// padding is the zero bytes that follow a reader's data, so that it can always load a word.
const padding = 8

// A bitReader reads from the lowest bit of each byte. Past the end it reads zeros, and remembers that.
type bitReader struct {
	data []byte // with padding
	at   uint64
}

// peek returns at least the next 56 bits.
func (r *bitReader) peek() uint64 {
	return le.Uint64(r.data[min(r.at>>3, uint64(len(r.data)-padding)):]) >> (r.at & 7)
}

func (r *bitReader) bits(n int) int {
	x := r.peek() & (1<<n - 1)
	r.at += uint64(n)
	return int(x)
}

func (r *bitReader) overrun() bool { return r.at > 8*uint64(len(r.data)-padding) }

// symbol reads a code. One that the table lacks counts as an overrun.
func (r *bitReader) symbol(t *decodeTable) int {
	entry := t.entries[r.peek()&t.mask]
	r.skip(entry)
	return int(entry >> 8)
}

// skip moves past the code of a table's entry.
func (r *bitReader) skip(entry uint32) { r.at += uint64(entry&31) << (entry & unassigned) }

// count reads a number in chunks of so many bits, each followed by one that says whether there are more.
func (r *bitReader) count(chunk int) (n int64) {
	for shift := 0; shift < 32; shift += chunk {
		n |= int64(r.bits(chunk)) << shift
		if r.bits(1) == 0 {
			break
		}
	}
	return n
}

// A bitWriter writes what a bitReader reads.
type bitWriter struct {
	data    []byte
	pending uint64
	n       int
}

func (w *bitWriter) bits(x, n int) {
	w.pending |= uint64(x) << (w.n & 63)
	if w.n += n; w.n >= 32 {
		w.data, w.pending, w.n = le.AppendUint32(w.data, uint32(w.pending)), w.pending>>32, w.n-32
	}
}

func (w *bitWriter) count(n, chunk int) {
	for ; n>>chunk > 0; n >>= chunk {
		w.bits(n&(1<<chunk-1)|1<<chunk, chunk+1)
	}
	w.bits(n, chunk+1)
}

func (w *bitWriter) finish() []byte {
	return le.AppendUint32(w.data, uint32(w.pending))[:len(w.data)+(w.n+7)/8]
}
