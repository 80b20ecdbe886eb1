package astc

import (
	"cmp"
	"slices"

	spec "github.com/texkiln/texkiln/internal/astcspec"
	"github.com/texkiln/texkiln/internal/cpu"
)

// A patternTable lists the distinct partition patterns of a footprint for
// siftPatterns. Those with the shortest borders come first, since pictures have them most.
type patternTable struct {
	words       []int32
	count, runs int
}

type pattern struct {
	seed, border int
	labels       [spec.MaxTexels]uint8
	sizes        [3]int
}

func (f *footprint) newPatterns(partitions int) *patternTable {
	var patterns []*pattern
	seen := map[[spec.MaxTexels]uint8]bool{}
	lanes := cpu.Lanes()
	work := make([]int32, encodeSlots*lanes)
	for first := 0; first < spec.Seeds; first += lanes {
		for lane := range lanes {
			work[choiceSlot*lanes+lane] = int32(first + lane)
		}
		labelTexels(nil, partitions, work, f.width, f.height, choiceSlot)
		for lane := range lanes {
			p := f.readPattern(work[memberSlots*lanes+lane:], lanes)
			if p.seed = first + lane; p.sizes[partitions-1] > 0 && !seen[p.labels] {
				patterns, seen[p.labels] = append(patterns, p), true
			}
		}
	}
	slices.SortStableFunc(patterns, func(a, b *pattern) int { return cmp.Compare(a.border, b.border) })

	t := &patternTable{count: len(patterns), runs: (f.texels + 15) / 16}
	for _, p := range patterns {
		t.words = append(t.words, int32(p.seed))
		for _, size := range p.sizes {
			t.words = append(t.words, word(1/float32(max(size, 1))))
		}
		for run := range t.runs {
			for label := 1; label < partitions; label++ {
				for quad := 4 * run; quad < 4*run+4; quad++ {
					t.words = append(t.words, p.sumSlot(quad, label))
				}
			}
		}
	}
	return t
}

// readPattern numbers the partitions as they appear, so that patterns which differ only in that are equal.
func (f *footprint) readPattern(members []int32, lanes int) *pattern {
	p := new(pattern)
	var order []int32
	for i := range f.texels {
		partition := members[i*lanes] + 2*members[(spec.MaxTexels+i)*lanes]
		if !slices.Contains(order, partition) {
			order = append(order, partition)
		}
		label := uint8(slices.Index(order, partition))
		p.labels[i] = label
		p.sizes[label]++
		if i%f.width > 0 && p.labels[i-1] != label {
			p.border++
		}
		if i >= f.width && p.labels[i-f.width] != label {
			p.border++
		}
	}
	return p
}

// sumSlot returns where sumQuads stores the sum of those of four texels that have a label.
func (p *pattern) sumSlot(quad, label int) int32 {
	subset := 0
	for j, own := range p.labels[4*quad:][:4] {
		if int(own) == label {
			subset |= 1 << j
		}
	}
	if subset == 0 {
		return 0 // the quad may lie past the block
	}
	return int32(16*quad + subset)
}
