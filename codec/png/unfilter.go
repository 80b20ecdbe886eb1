package png

import (
	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/texture"
)

const (
	// A group is the rows that are unfiltered together, one to a lane.
	groupRows = cpu.MaxLanes
	// groupSlack is how far the kernels may reach past the last row of a group.
	groupSlack = 48

	lastFilter = 4 // Paeth
)

// An unfilterer undoes the filters of a group of rows at a time.
//
// A pixel depends on those to its left and above, so the kernel takes one row
// to a lane, each a pixel behind the row above. The lanes therefore write
// before the start and past the end of their rows, which have margins for it.
type unfilterer struct {
	unit, wideUnit int
	buffer         []byte // the row above the group, then the group
	pitch          int

	units, stride int // of a stored row of this pass
	above         []byte
	rows          [groupRows][]byte // the result
}

func newUnfilterer(h *header) unfilterer {
	u := unfilterer{unit: h.layout.unit(), wideUnit: h.layout.wideUnit()}
	u.pitch = (int(h.layout.rowBytes(h.width))/u.unit+groupRows)*u.wideUnit + groupSlack
	u.buffer = buffers.Get((1 + groupRows) * u.pitch)
	return u
}

// startPass prepares for rows of a new size, with zeros above the first.
func (u *unfilterer) startPass(rowBytes int) {
	u.units, u.stride = rowBytes/u.unit, 1+rowBytes
	u.above = u.buffer[:u.units*u.wideUnit]
	clear(u.above)
}

// keepLast saves the group's last row, which may lie in a band, for the next group.
func (u *unfilterer) keepLast(count int) { copy(u.above, u.rows[count-1]) }

// group unfilters the count rows at the start of data. The results last until
// the next call, or until data changes.
func (u *unfilterer) group(data []byte, count int) error {
	var filters [groupRows]int32
	var used int32
	for i := range count {
		if filters[i] = int32(data[i*u.stride]); filters[i] > lastFilter {
			return texture.Invalidf("the image data is damaged: a row has filter type %d", filters[i])
		}
		used |= filters[i]
	}
	if used == 0 && u.unit == u.wideUnit { // usual with a palette
		for i := range count {
			u.rows[i] = data[i*u.stride+1 : (i+1)*u.stride]
		}
		u.keepLast(count)
		return nil
	}
	data = data[:groupRows*u.stride+groupSlack]
	above := u.buffer
	for first, lanes := 0, cpu.Lanes(); first < count; first += lanes {
		n := min(lanes, count-first)
		dst := u.buffer[(1+first)*u.pitch:]
		unfilter(u.unit, dst, data[first*u.stride+1:], above, filters[first:],
			u.pitch-u.wideUnit, u.stride-u.unit, u.units+n-1)
		for i := range n {
			u.rows[first+i] = dst[i*u.pitch:][:len(u.above)]
		}
		above = dst[(n-1)*u.pitch:]
	}
	u.keepLast(count)
	return nil
}
