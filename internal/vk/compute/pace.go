package compute

import (
	"time"

	"github.com/texkiln/texkiln/internal/vk"
)

// A deviceClass bounds what is asked of a device at once. The time that blocks take varies a
// thousandfold with their texels, so what was measured is not enough: if flat blocks are followed by
// noise, these must keep a submission well under a watchdog's two seconds on the slowest of the class.
type deviceClass struct {
	batch     int // items in one dispatch
	units     int // in one submission
	workBytes int
	// slots is how many chunks are under way: one copied in, one computed and one copied out. A fast
	// GPU also outruns the goroutine that fills one.
	slots int
}

// leastWorkBytes is what every device can bind, and enough for any program.
const leastWorkBytes = 128 << 20

func (m *Machine) classify() deviceClass {
	const discrete, software = 2, 4 // VkPhysicalDeviceType
	c := deviceClass{batch: 32 << 10, units: 512 << 10, workBytes: 256 << 20, slots: 3}
	switch m.properties.DeviceType {
	case discrete:
		c.batch, c.units, c.slots = 256<<10, 8<<20, 6
		for _, heap := range m.memory.MemoryHeaps[:m.memory.MemoryHeapCount] {
			if heap.Flags&vk.MemoryHeapDeviceLocal != 0 {
				c.workBytes = max(c.workBytes, int(min(heap.Size/16, 1<<30)))
			}
		}
	case software:
		c.batch, c.units = 4<<10, 64<<10
	}
	c.workBytes = int(min(uint32(c.workBytes), m.properties.Limits.MaxStorageBufferRange))
	return c
}

const (
	usualSubmissionTime = 40 * time.Millisecond
	// leastUnits is what a dispatch counts as, however few its items: one wave takes as long as many.
	leastUnits = 256
	firstUnits = 16 * leastUnits
	// leastDispatches is into how many a submission is cut. It lets the pace change within a batch.
	leastDispatches = 4
)

// A pace is how much of a program goes into one submission. A unit is one item in one dispatch.
type pace struct {
	units, most int
	time        time.Duration // that a submission aims to stay under
}

func (p *pace) batch() int { return p.units / leastDispatches }

// note learns from the time that a submission took.
func (p *pace) note(units int, took time.Duration) {
	switch {
	case took > p.time:
		// A driver may compile in a first dispatch, so one slow submission only counts for so much.
		fits := int(float64(units) * float64(p.time) / float64(took))
		p.units = max(min(p.units, fits), p.units/8, leastDispatches*leastUnits)
	case took < p.time/2 && 2*units >= p.units:
		p.units = min(2*p.units, p.most)
	}
}
