package rdo

import "slices"

// A dictionary holds ramps that have been written, as entries for the kernels. Those that
// are equal in some words, its key, share one entry, which has the place of the latest.
type dictionary struct {
	entries     []int32
	keys        []ramp // with the other words zero
	first, last int    // the words of the key
	size        int
	hand        int // the next slot to consider giving up
	// slots finds a key by its hash. A collision only leaves two entries with one key.
	slots [1 << slotBits]uint16
}

const slotBits = 12

func (d *dictionary) reset(size, first, last int) {
	d.entries, d.keys, d.first, d.last, d.size, d.hand = d.entries[:0], d.keys[:0], first, last, size, 0
	clear(d.slots[:])
}

// rows returns how many rows of entries there are. The end of the last may be zeros.
func (d *dictionary) rows() int { return len(d.entries) / (entryWords * columns) }

// entry returns a slot's words, which are columns apart.
func (d *dictionary) entry(slot int) []int32 {
	return d.entries[uint(slot)/columns*(entryWords*columns)+uint(slot)%columns:]
}

func (d *dictionary) place(slot int) *int32 { return &d.entry(slot)[entryPlace*columns] }

// note records that the block at a place has a ramp. If its key is new, it returns the entry to fill.
func (d *dictionary) note(r *ramp, place int) (entry []int32) {
	var key ramp
	var hash uint64
	for i := d.first; i <= d.last; i++ {
		key[i], hash = r[i], mix(hash, uint64(r[i]))
	}
	known := &d.slots[hash>>(64-slotBits)]
	slot := int(*known)
	if slot >= len(d.keys) || d.keys[slot] != key {
		slot = d.vacate()
		d.keys[slot], *known, entry = key, uint16(slot), d.entry(slot)
	}
	*d.place(slot) = int32(place)
	return entry
}

// vacate returns a new slot, or else the one of a few that has been unused longest.
func (d *dictionary) vacate() int {
	if slot := len(d.keys); slot < d.size {
		if d.keys = append(d.keys, ramp{}); slot%columns == 0 {
			d.entries = append(d.entries, make([]int32, entryWords*columns)...)
		}
		return slot
	}
	const few = 8
	places := d.entry(d.hand)[entryPlace*columns:][:few]
	slot := d.hand + slices.Index(places, slices.Min(places))
	d.hand = (d.hand + few) % d.size
	return slot
}

// mix adds a word to a hash, whose top bits are the best.
func mix(hash, word uint64) uint64 { return (hash ^ hash>>29 ^ word) * 0x9E3779B97F4A7C15 }
