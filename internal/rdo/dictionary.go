package rdo

import "unsafe"

// A dictionary holds ramps that have been written. Those that are equal in some
// words, its key, share one slot, which has the place of the latest.
type dictionary struct {
	key   ramp // has ones in those words
	slots []ramp
	// entries has the same ramps as the kernels scan them, in rows.
	entries []int32
	used    int
	hand    int // the next slot to consider giving up
	// index finds a slot by the hash of its key. A collision only leaves two slots with one key.
	index [1 << indexBits]uint16
}

const (
	indexBits = 12
	rowWords  = entryWords * columns
)

// reset empties the dictionary. Its size is a multiple of columns.
func (d *dictionary) reset(size int, key ramp) {
	d.key, d.used, d.hand = key, 0, 0
	d.slots = append(d.slots[:0], make([]ramp, size)...)
	d.entries = append(d.entries[:0], make([]int32, size*entryWords)...)
	clear(d.index[:])
}

func (d *dictionary) rows() int { return (d.used + columns - 1) / columns }

func (d *dictionary) words() []uint32 { return unsafe.Slice(&d.slots[0][0], rampWords*len(d.slots)) }

// entry returns a slot's entry, whose words are columns apart.
func (d *dictionary) entry(slot int) []int32 {
	return d.entries[uint(slot)/columns*rowWords+uint(slot)%columns:]
}

// find returns the slot that has a ramp's key, or else one to fill.
func (d *dictionary) find(r *ramp) (slot int, known bool) {
	var hash uint64
	for i := range r {
		hash = (hash<<23 | hash>>41) + uint64(r[i]&d.key[i])
	}
	indexed := &d.index[mix(hash, 0)>>(64-indexBits)]
	slot = int(*indexed)
	var differences uint32
	for i, word := range &d.slots[slot] {
		differences |= (word ^ r[i]) & d.key[i]
	}
	if differences == 0 && slot < d.used {
		return slot, true
	}
	slot = d.vacate()
	*indexed = uint16(slot)
	return slot, false
}

// vacate returns a new slot, or else the one of a few that has been unused longest.
func (d *dictionary) vacate() int {
	if d.used < len(d.slots) {
		d.used++
		return d.used - 1
	}
	const few = 8
	oldest := uint64(1) << 63
	for i, place := range d.entry(d.hand)[rampPlace*columns:][:few] {
		oldest = min(oldest, uint64(place)*few+uint64(i))
	}
	slot := d.hand + int(oldest%few)
	if d.hand += few; d.hand == len(d.slots) {
		d.hand = 0
	}
	return slot
}

// fill puts a ramp, whose entry is the first of a row, in a slot. If that starts a row it
// fills the rest too, so that the kernels meet no entry that has never been written.
func (d *dictionary) fill(slot int, r *ramp, row *[rowWords]int32) {
	last := slot
	if slot == d.used-1 && slot%columns == 0 {
		last += columns - 1
	}
	for ; slot <= last; slot++ {
		d.slots[slot] = *r
		entry := (*[rowWords - columns + 1]int32)(d.entry(slot))
		for i := 0; i < len(entry); i += columns {
			entry[i] = row[i]
		}
	}
}

// touch records that the block at a place has a slot's key.
func (d *dictionary) touch(slot int, place uint32) {
	place = max(place, d.slots[slot][rampPlace])
	d.slots[slot][rampPlace], d.entry(slot)[rampPlace*columns] = place, int32(place)
}

// mix adds a word to a hash, whose top bits are the best.
func mix(hash, word uint64) uint64 { return (hash ^ hash>>29 ^ word) * 0x9E3779B97F4A7C15 }
