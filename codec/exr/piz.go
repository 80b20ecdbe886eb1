package exr

import (
	"math/bits"

	"github.com/texkiln/texkiln/internal/alloc"
)

// A valueTable replaces each value of 16 bits by another.
type valueTable [1 << 16]uint16

// apply fills dst from src, which may be the same bytes. Whole words take half as many loads and stores.
func (t *valueTable) apply(dst, src []byte) {
	i := 0
	for dst = dst[:len(src)]; i+8 <= len(src); i += 8 {
		w := le.Uint64(src[i : i+8])
		le.PutUint64(dst[i:i+8], uint64(t[uint16(w)])|uint64(t[uint16(w>>16)])<<16|uint64(t[uint16(w>>32)])<<32|uint64(t[w>>48])<<48)
	}
	for ; i < len(src); i += 2 {
		le.PutUint16(dst[i:], t[le.Uint16(src[i:])])
	}
}

// expandPIZ reads a bitmap of the 16-bit values that occur, and the Huffman-coded
// wavelet transform of their ranks, plane by plane. A float counts as two values.
func (d *decoder) expandPIZ(src []byte) error {
	if len(src) < 8 {
		return errShort
	}
	first, last := int(le.Uint16(src)), int(le.Uint16(src[2:]))
	size := max(last-first+1, 0)
	if last >= len(valueTable{})/8 || len(src) < 8+size {
		return errShort
	}
	valueBits := 16
	if d.listValues(src[4:][:size], 8*first) <= 1<<14 {
		valueBits = 14
	}
	coded, src := int64(le.Uint32(src[4+size:])), src[8+size:]
	if coded > int64(len(src)) {
		return errShort
	}
	data, err := d.expandHuffman(src[:coded], d.plain/2)
	if err != nil {
		return err
	}
	for i := range d.planes {
		p := &d.planes[i]
		if values := data[:p.bytes()]; p.wanted {
			wavelet{alloc.Shorts(values), p.width, p.height, p.kind.size() / 2, valueBits}.undo()
			d.values.apply(values, values)
		}
		data = p.take(data)
	}
	return nil
}

// listValues makes the table from a bitmap that starts at a value, and returns how many occur. Zero always does.
func (d *decoder) listValues(bitmap []byte, first int) int {
	if d.values == nil {
		d.values = new(valueTable)
	}
	n := 1
	for i, b := range bitmap {
		for ; b != 0; b &= b - 1 {
			if value := first + 8*i + bits.TrailingZeros8(b); value > 0 {
				d.values[n] = uint16(value)
				n++
			}
		}
	}
	// What an earlier chunk left must not show in a damaged one.
	for i := n; i < len(d.values) && d.values[i] != 0; i++ {
		d.values[i] = 0
	}
	return n
}

// A wavelet is a plane in which pairs of values have been replaced by their mean and their
// difference, across and then down, and the same done to the means for as long as both sides allow.
type wavelet struct {
	values        []uint16
	width, height int
	perSample     int // the values in a sample, each of which is a plane of its own
	bits          int // 14, if sums do not overflow, or 16
}

func (w wavelet) undo() {
	pitch := w.width * w.perSample
	for reach := 1 << bits.Len(uint(min(w.width, w.height))) / 4; reach >= 1; reach /= 2 {
		gap, squares := reach*w.perSample, w.width/(2*reach)
		y := 0
		for ; y+2*reach <= w.height; y += 2 * reach {
			upper, lower := w.values[y*pitch:][:pitch], w.values[(y+reach)*pitch:][:pitch]
			// The kernels take the fine levels, which have nearly all of the work.
			if !undoSquares([2]int{w.bits, gap}, upper, lower, 1<<(16*w.perSample)-1, squares) {
				for x := 0; x < 2*gap*squares; x += gap {
					w.split(upper[x:], lower[x:])
				}
				w.splitAcross(upper, gap, squares)
				w.splitAcross(lower, gap, squares)
			}
			if w.width&reach != 0 {
				w.split(upper[2*gap*squares:], lower[2*gap*squares:])
			}
		}
		if w.height&reach != 0 {
			w.splitAcross(w.values[y*pitch:], gap, squares)
		}
	}
}

func (w *wavelet) splitAcross(row []uint16, gap, pairs int) {
	for x := 0; x < 2*gap*pairs; x += 2 * gap {
		w.split(row[x:], row[x+gap:])
	}
}

// split turns the first samples of two slices from a mean and a difference into the pair that has them.
func (w *wavelet) split(first, second []uint16) {
	for i, difference := range second[:w.perSample] {
		if w.bits == 14 {
			second[i] = first[i] - uint16(int16(difference)>>1)
			first[i] = second[i] + difference
		} else {
			second[i] = first[i] - difference>>1
			first[i] = second[i] + difference + 0x8000
		}
	}
}
