package vulkan

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/texkiln/texkiln/internal/vk"
)

func TestChoiceOfMemory(t *testing.T) {
	const host, deviceCoherentAMD, lazy = visible | coherent, 0xc0, 0x10
	for name, c := range map[string]struct {
		flags []uint32
		want  [vk.Purposes]uint32 // device, dynamic, upload, read back
	}{
		"discrete, with a type that has no properties": {[]uint32{0, local, host, host | cached, local | host}, [...]uint32{1, 4, 2, 3}},
		"discrete, with the vendor's own types":        {[]uint32{local | deviceCoherentAMD, local, host, local | host, host | cached}, [...]uint32{1, 3, 2, 4}},
		"discrete, with no window on video memory":     {[]uint32{local, host | cached, host}, [...]uint32{0, 2, 2, 1}},
		"discrete, with all host memory cached":        {[]uint32{local, local | host, host | cached}, [...]uint32{0, 1, 2, 2}},
		"integrated":                                   {[]uint32{local | host, local | host | cached}, [...]uint32{0, 0, 0, 1}},
		"mobile, cached but not coherent":              {[]uint32{local | lazy, local | host, local | visible | cached}, [...]uint32{1, 1, 1, 2}},
		"software":                                     {[]uint32{local | host | cached}, [...]uint32{0, 0, 0, 0}},
	} {
		properties := vk.PhysicalDeviceMemoryProperties{MemoryTypeCount: uint32(len(c.flags))}
		for i, flags := range c.flags {
			properties.MemoryTypes[i].PropertyFlags = flags
		}
		types := memoryTypes(&properties)
		for p := range vk.Purposes {
			if got := rank(types, ^uint32(0), p)[0].index; got != c.want[p] {
				t.Errorf("%s: purpose %d gets type %d, want %d", name, p, got, c.want[p])
			}
			if slices.ContainsFunc(rank(types, ^uint32(1<<c.want[p]), p), func(m *memoryType) bool { return m.index == c.want[p] }) {
				t.Errorf("%s: purpose %d gets a type that the resource rules out", name, p)
			}
		}
	}
}

func TestSpansNeverOverlapAndMergeAgain(t *testing.T) {
	const size = 1 << 16
	var list freeList
	list.insert(&span{size: size})
	var live []*span
	taken := make([]bool, size)
	random := rand.New(rand.NewPCG(1, 1))
	release := func(i int) {
		clear(taken[live[i].offset:][:live[i].size])
		list.give(live[i])
		live = slices.Delete(live, i, i+1)
	}
	fullest := 0
	for range 20000 {
		want, alignment := 1+random.Uint64N(700), uint64(1)<<random.IntN(9)
		s := list.take(want, alignment)
		if s == nil {
			release(random.IntN(len(live)))
			continue
		}
		bytes := taken[s.offset:][:s.size]
		if s.size != want || s.offset%alignment != 0 || slices.Contains(bytes, true) {
			t.Fatalf("%d bytes aligned to %d got %d at %d", want, alignment, s.size, s.offset)
		}
		for i := range bytes {
			bytes[i] = true
		}
		live = append(live, s)
		fullest = max(fullest, len(live))
	}
	// About 187 spans of the average size fill the block.
	if fullest < 140 {
		t.Errorf("only %d spans ever fitted", fullest)
	}
	for len(live) > 0 {
		release(random.IntN(len(live)))
	}
	if list.take(size, 1) == nil {
		t.Error("the free spans did not merge into one")
	}
}
