package exr

import (
	"math"
	"slices"
	"sync"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/internal/lanes/lane"
)

// toLinear undoes DWA's curve, which is a power up to 1 and a logarithm above it.
var toLinear = sync.OnceValue(func() *valueTable {
	const gamma = 2.2
	t := new(valueTable)
	for h := uint32(1); h < halfInfinity; h++ {
		x := float64(lane.FromHalf(h))
		if x <= 1 {
			x = math.Log(x) + 1
		}
		t[h] = uint16(lane.ToHalf(float32(math.Exp(gamma * min(x-1, 8)))))
		t[h|halfSign] = t[h] | halfSign
	}
	return t
})

// batchBlocks is how many blocks of a row are transformed together, so that they stay in the cache.
const batchBlocks = cpu.MaxLanes

// A spectrum holds what remains of a chunk's coefficients, and the batch that is being transformed.
type spectrum struct {
	ac, dc []uint16
	blocks []uint16  // a batch for each of three planes
	floats []float32 // the same, as eight rows
}

// expandLossy reads the planes that DWA stores as blocks of 8x8 frequencies.
func (d *decoder) expandLossy(groups [][]*plane, h *dwaHeader, ac, dc []byte) (err error) {
	if h.ACDeflated == 1 {
		ac, err = d.inflate(ac, 2*int(h.ACCount))
	} else {
		ac, err = d.expandHuffman(ac, int(h.ACCount))
	}
	if err == nil {
		dc, err = d.inflate(dc, 2*int(h.DCCount))
	}
	if err == nil {
		dc, err = d.unpredict(dc)
	}
	if err != nil {
		return err
	}
	const values = 3 * 64 * batchBlocks
	scratch, err := d.buffer((4 + 2) * values)
	if err != nil {
		return err
	}
	s := spectrum{alloc.Shorts(ac), alloc.Shorts(dc), alloc.Shorts(scratch[4*values:]), alloc.Floats(scratch[:4*values])}
	for _, group := range groups {
		if err := d.expandGroup(&s, group); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) expandGroup(s *spectrum, group []*plane) error {
	wanted := slices.ContainsFunc(group, func(p *plane) bool { return p.wanted })
	for _, p := range group {
		if wanted {
			data, err := d.buffer(p.bytes())
			if err != nil {
				return err
			}
			p.take(data)
		}
	}
	across, down := (group[0].width+7)/8, (group[0].height+7)/8
	for y := range down {
		for x := 0; x < across; x += batchBlocks {
			n := min(batchBlocks, across-x)
			if !s.unpack(s.dc[y*across+x:], across*down, len(group), n) {
				return errShort
			}
			if wanted {
				s.transform(group, 8*x, 8*y, n)
			}
		}
	}
	s.dc = s.dc[len(group)*across*down:]
	return nil
}

// unpack fills n blocks of each plane, and reports whether there were coefficients enough.
// The first of a block is in dc, where planes lie a pitch apart.
func (s *spectrum) unpack(dc []uint16, pitch, planes, n int) bool {
	clear(s.blocks[:planes*64*batchBlocks])
	ac := s.ac
	for i := range n {
		for c := range planes {
			block := (*[64]uint16)(s.blocks[64*(c*batchBlocks+i):])
			block[0] = dc[c*pitch+i]
			used := scatter(block, ac)
			if used == 0 {
				return false
			}
			ac = ac[used:]
		}
	}
	s.ac = ac
	return true
}

// scatter fills the rest of a block of zeros, and returns how much of ac it took, or zero if that is too short.
//
// Inlined, its loop would run out of registers.
//
//go:noinline
func scatter(block *[64]uint16, ac []uint16) int {
	const zeros = 0xFF00 // plus how many, or none for the rest of the block
	at := uint32(1)
	for i, value := range ac {
		// Runs come at random, so they are told from values without a branch.
		isRun := uint32((zeros - 1 - int32(value)) >> 31)
		block[at%64] = value &^ uint16(isRun)
		if at += 1 + uint32(uint8(value-1))&isRun; at >= 64 {
			return i + 1
		}
	}
	return 0
}

// transform turns n blocks into the values of their planes from a corner on.
func (s *spectrum) transform(group []*plane, x, y, n int) {
	const pitch, size = 8 * batchBlocks, 64 * batchBlocks
	for c := range group {
		inverseDCT(s.floats[c*size:], pitch, s.blocks[c*size:], n)
	}
	if len(group) == 3 {
		undoYCbCr(s.floats, size, size)
	}
	var halves [2 * size]byte
	for c, p := range group {
		floatsToHalves(halves[:], s.floats[c*size:], size)
		width, isCurved := min(8*n, p.width-x), len(group) == 3 || !p.perceptual
		for i, row := range p.rows[y:min(y+8, p.height)] {
			dst, src := row[x*p.kind.size():], halves[2*i*pitch:][:2*width]
			switch {
			case p.kind == half && isCurved:
				toLinear().apply(dst, src)
			case p.kind == half:
				copy(dst, src)
			case isCurved:
				toLinear().apply(src, src)
				fallthrough
			default:
				halvesToFloats(dst, src, width)
			}
		}
	}
}
