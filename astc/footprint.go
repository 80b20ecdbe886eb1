package astc

import (
	"math"
	"sync"

	spec "github.com/texkiln/texkiln/internal/astcspec"
)

// A footprint has the encoder's tables for one size of block. Each is made when it is first needed.
type footprint struct {
	width, height, texels int
	grids                 []func() *grid // by gridNumber
	smoothing             []func() float32
	menus                 [5][shapeCount]func() *menu // by channels and shape
	patterns              [shapeCount]func() *patternTable
}

var footprints [spec.MaxSide + 1][spec.MaxSide + 1]struct {
	once sync.Once
	*footprint
}

func footprintOf(width, height int) *footprint {
	entry := &footprints[width][height]
	entry.once.Do(func() {
		f := &footprint{width: width, height: height, texels: width * height}
		for number := range gridNumber(width, height) + 1 {
			f.grids = append(f.grids, sync.OnceValue(func() *grid { return f.newGrid(number/gridStride, number%gridStride) }))
			f.smoothing = append(f.smoothing, sync.OnceValue(func() float32 { return f.smoothingOf(number/gridStride, number%gridStride) }))
		}
		for s := range shapeCount {
			f.patterns[s] = sync.OnceValue(func() *patternTable { return f.newPatterns(s.partitions()) })
			for channels := range f.menus {
				f.menus[channels][s] = sync.OnceValue(func() *menu { return f.newMenu(channels, s) })
			}
		}
		entry.footprint = f
	})
	return entry.footprint
}

// small reports whether a block has room for two planes with a weight for each texel, and for useful endpoints.
func (f *footprint) small() bool { return f.texels <= 20 }

// word returns a float as kernels read it from a table of words.
func word(x float32) int32 { return int32(math.Float32bits(x)) }
