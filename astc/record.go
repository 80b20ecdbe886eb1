package astc

import (
	_ "embed"
	"slices"

	"github.com/texkiln/texkiln/internal/blockwalk"
	"github.com/texkiln/texkiln/internal/lanes/lane"
	"github.com/texkiln/texkiln/internal/lanes/script"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Only a program that calls Record links these.
//
//go:embed shaders_gen.bin
var shaders string

// recordedBlocks is how many a GPU holds at once. Each needs about 400 bytes beside its texels.
const recordedBlocks = 64 << 10

// Record returns an encoder as a GPU runs it. It is for package gpu/vulkan/compress, and of no use to others.
func Record(format, texels pixel.Format, how texture.Encoding) (blockwalk.Recording, error) {
	if err := checkEncoding(format, how.Quality); err != nil {
		return blockwalk.Recording{}, err
	}
	tile := func(src texture.Surface) tiling {
		return newTiling(&texture.Surface{Format: format, Width: src.Width, Height: src.Height}, &src)
	}
	// Each lane is given its own block as if it were the only one, so all numbers and offsets stay zero.
	e := &encoder{lanes: 1}
	e.setUp(tile(texture.Surface{Format: texels}), texels == pixel.RGBX8, how.ExactAlpha)
	size := e.stagedSize
	s := script.New(shaders, min(recordedBlocks, blockwalk.RecordedTexelBytes/size), encodeSlots)
	s.Ways = (e.width - 1) * (e.height - 1)
	e.record, e.staged = s, make([]byte, size)
	s.Input, s.Output = s.Array(e.staged, size, 1), s.Array(e.packed[:], blockBytes, 1)
	s.Array(e.recordBytes(), recordBytes, 1)
	s.Array(lane.Bytes(e.kinds[:]), 4, 1)
	s.Array(lane.Bytes(e.wants[:]), 4, 1)
	s.Array(lane.Bytes(e.scores[:]), 4*scoreWords, 1)
	s.Array(lane.Bytes(e.found[:]), 4*candidateSize*mostFound, 1)

	e.survey(0)
	s.IfAny(lane.Bytes(e.kinds[:]), int(slices.Max(kinds[:])), func(kind int) {
		e.eachStage(int32(kind), how.Quality, e.recordStage)
		e.want(int32(kind), -1)
		s.Select(lane.Bytes(e.wants[:]), func() { packBlocks(s, e.work, e.packed[:], e.recordBytes(), e.order[:], 1) })
	})
	return blockwalk.Recording{Script: s, Stage: func(input []byte, src texture.Surface, first, n int) {
		t := tile(src)
		for blocks := range blockwalk.Stretches(t.columns, t.rows, first, n) {
			for i := range blocks.N {
				t.stage(input[(blocks.Done+i)*size:][:size], t.tile(blocks.Column+i, blocks.Row, blocks.Z))
			}
		}
	}}, nil
}

// recordStage is runStage for a GPU. A block tries its candidates one after another, so that no two lanes share its record.
func (e *encoder) recordStage(s *stage) {
	e.setShape(s.shape)
	options := e.menu.options
	if e.onlyFull(s) {
		options = options[:e.menu.full]
	}
	e.record.Select(lane.Bytes(e.wants[:]), func() {
		for i := range e.propose(s, 1) {
			e.record.Sort(lane.Bytes(e.candidates(i)[gridAt:]), len(e.grids)-1, func(grid int) {
				if slices.ContainsFunc(options, func(option int32) bool { return int(option&0xFF) == grid }) {
					e.try(i, 1, e.grids[grid](), s)
				}
			})
		}
	})
}
