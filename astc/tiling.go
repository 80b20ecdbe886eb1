package astc

import (
	"unsafe"

	"github.com/texkiln/texkiln/texture"
)

// A tiling pairs the blocks of one surface with the texels of another.
type tiling struct {
	blocks, picture         texture.Surface
	blockWidth, blockHeight int
	columns, rows           int // of blocks
	texelBytes              int
	srgb                    bool
}

func newTiling(blocks, texels *texture.Surface) tiling {
	info := blocks.Format.Info()
	return tiling{
		*blocks, *texels, info.BlockWidth, info.BlockHeight,
		blocks.Format.Pitch(blocks.Width) / blockBytes, blocks.Format.Rows(blocks.Height), texels.Format.Pitch(1), info.SRGB,
	}
}

// A tile is where a block and its texels start in their surfaces.
type tile struct {
	block, texel  int
	width, height int // without what lies past the surface's edge
}

func (t *tiling) tile(column, row, z int) tile {
	x, y := column*t.blockWidth, row*t.blockHeight
	return tile{
		z*t.blocks.SlicePitch + row*t.blocks.Pitch + column*blockBytes, z*t.picture.SlicePitch + y*t.picture.Pitch + x*t.texelBytes,
		min(t.blockWidth, t.picture.Width-x), min(t.blockHeight, t.picture.Height-y),
	}
}

// cacheLine is in words.
const cacheLine = 16

// aligned returns room from its first whole cache line on, or every vector would straddle two.
func aligned(room []int32) []int32 {
	return room[-uintptr(unsafe.Pointer(&room[0]))/4%cacheLine:]
}
