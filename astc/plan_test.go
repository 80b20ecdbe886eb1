package astc

import (
	"slices"
	"testing"
	"unsafe"

	spec "github.com/texkiln/texkiln/internal/astcspec"
	"github.com/texkiln/texkiln/pixel"
)

// The kernels check no bounds, so the plans and the tables must keep within theirs.
func TestPlansFitTheKernels(t *testing.T) {
	if unsafe.Sizeof(record{}) != recordBytes {
		t.Errorf("a record has %d bytes, and packBlocks reads %d", unsafe.Sizeof(record{}), recordBytes)
	}
	for format := pixel.ASTC4x4; format.IsASTC(); format += pixel.ASTC5x4 - pixel.ASTC4x4 {
		f := footprintOf(format.Info().BlockWidth, format.Info().BlockHeight)
		for i, s := range slices.Concat(f.plan()[:]...) {
			if s.choices > mostChoices || s.tries > mostCandidates || s.choices*s.tries > mostFound || 4*s.stretches > len(insets) || s.finals < 1 {
				t.Errorf("%v: stage %d asks too much", format, i)
			}
			if s.shape.partitions() > 1 && (s.buckets < s.choices || s.buckets > min(mostBuckets, s.patterns, f.patterns[s.shape]().count)) {
				t.Errorf("%v: stage %d has %d buckets", format, i, s.buckets)
			}
			if s.atOnce && s.choices*s.tries != 1 {
				t.Errorf("%v: stage %d has more candidates than lanes", format, i)
			}
			for channels := s.shape.planes(); channels <= 4; channels++ {
				m := f.menus[channels][s.shape]()
				if len(m.options) == 0 || len(m.options) > 1<<keyBits || s.atOnce && m.full == 0 {
					t.Errorf("%v: stage %d has %d options for %d channels", format, i, len(m.options), channels)
				}
				if n := len(spec.Budgets(channels, s.shape.partitions())); n > spec.MostBudgets {
					t.Errorf("stage %d has %d budgets for %d channels", i, n, channels)
				}
			}
		}
	}
}
