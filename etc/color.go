package etc

import (
	"github.com/texkiln/texkiln/internal/blockwalk"
	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/pixel"
)

// A mode is a way to store a block's colour, or for T and H two that are searched together.
type mode uint8

const (
	differential mode = iota // two halves, whose base colours have five bits and are near each other
	individual               // two halves, with any base colours of four bits
	pairs                    // T and H: two colours of four bits, and any texel may take either
	planar                   // a gradient
	bare                     // differential and not marked opaque, which makes the small modifier 0
)

// has reports whether a format has a mode.
func has(format pixel.Format, m mode) bool {
	switch format {
	case pixel.ETC1:
		return m == differential || m == individual
	case pixel.ETC2RGBA1:
		return m != individual // its bit says whether the block is opaque
	}
	return m != bare
}

// colorRowBytes is the size of a block's row of texels.
const colorRowBytes = 16

// colorErrors are the squared errors of a batch's blocks.
type colorErrors struct {
	errors [batchBlocks]int32
	// The first fit's estimates tell which blocks another mode may help.
	tints, planarErrors [batchBlocks]int32
}

// A colorBatch is blocks on their way through the stages.
type colorBatch struct {
	blockwalk.Run
	*colorErrors
	format pixel.Format
	cut    uint32 // the alpha under which a texel is a hole
}

func (e *encoder) encodeColor(r blockwalk.Run) {
	punch := e.format == pixel.ETC2RGBA1
	b := colorBatch{Run: r, colorErrors: &e.colorErrors, format: e.format, cut: 128 * flag(punch && e.texels != pixel.RGBX8)}
	fitColor(r.Blocks, b.errors[:], b.tints[:], b.planarErrors[:], r.Texels, r.Pitch, flag(has(e.format, individual)), flag(has(e.format, planar)), r.N)
	if b.cut > 0 {
		markHoles(b.errors[:], b.tints[:], b.planarErrors[:], r.Texels, r.Pitch, b.cut, r.N)
		b.improve(&holesStage)
	}
	b.encodeFlat()
	for i := range e.plans {
		if i == 1 { // Fast makes do with estimates, but what follows must improve on the truth
			measureColor(r.Blocks, b.errors[:], r.Texels, r.Pitch, flag(punch), r.N)
		}
		for j := range e.plans[i].color {
			if s := &e.plans[i].color[j]; has(e.format, s.mode) {
				b.improve(s)
			}
		}
	}
}

// improve gathers the blocks that a stage wants into full vectors, and runs it on those.
func (b *colorBatch) improve(s *stage) {
	var wanted [batchBlocks]uint8
	n := 0
	for i, err := range b.errors[:b.N] {
		if err > s.above && s.wants(err, b.tints[i], b.planarErrors[i]) {
			wanted[n], n = uint8(i), n+1
		}
	}
	if n == 0 {
		return
	}
	const pitch = cpu.MaxLanes * colorRowBytes
	var texels [4 * pitch]byte
	var blocks [cpu.MaxLanes * partBytes]byte
	var errors [cpu.MaxLanes]int32
	for first := 0; first < n; first += cpu.MaxLanes {
		chosen := wanted[first:min(n, first+cpu.MaxLanes)]
		for lane, i := range chosen {
			for y := range 4 {
				*(*[colorRowBytes]byte)(texels[y*pitch+lane*colorRowBytes:]) = [colorRowBytes]byte(b.Texels[y*b.Pitch+int(i)*colorRowBytes:])
			}
			errors[lane], *part(blocks[:], lane) = b.errors[i], *part(b.Blocks, int(i))
		}
		switch s.mode {
		case pairs:
			searchPairs(blocks[:], errors[:], texels[:], pitch, b.cut, s.cuts, len(s.cuts)/2, s.trials, len(s.trials)/2, s.moves, len(s.moves)/2, len(chosen))
		case planar:
			searchPlanar(blocks[:], errors[:], texels[:], pitch, s.moves, len(s.moves), len(chosen))
		default:
			searchHalves(blocks[:], errors[:], texels[:], pitch, b.cut, flag(s.mode == individual),
				s.shifts, len(s.shifts), s.stride, s.moves, len(s.moves), int(flag(s.bothFlips)), len(chosen))
		}
		for lane, i := range chosen {
			b.errors[i], *part(b.Blocks, int(i)) = errors[lane], *part(blocks[:], lane)
		}
	}
}

func part(blocks []byte, i int) *[partBytes]byte { return (*[partBytes]byte)(blocks[i*partBytes:]) }
