package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// A slope is the sum of a channel's texels, and their moments about the block's centre in
// half texels. These are orthogonal, so each lessens a plane's squared error on its own.
type slope struct{ sum, x, y lanes.Float32s }

// planarRounding is about what rounding the texels of a plane adds to its error.
const planarRounding = 3 * 16 / 12

func slopeOf(p plane) slope {
	k, q := p[0].Kernel(), p.quarters()
	row := func(y int) lanes.Int16s { return p[2*y].Add(p[2*y+1]) }
	return slope{
		kit.AddHalves(q.fold()).ConvertToFloat32(),
		plane{q[0].Add(q[2]), q[1].Add(q[3])}.dot(plane{k.Int16Pair(-3, -1), k.Int16Pair(1, 3)}).ConvertToFloat32(),
		plane{row(3).Sub(row(0)), row(2).Sub(row(1))}.dot(plane{k.Int16(3), k.Int16(1)}).ConvertToFloat32(),
	}
}

// idealGain returns what the plane of least squares takes off the sum of the texels' squares.
func (s slope) idealGain() lanes.Float32s {
	k := s.sum.Kernel()
	return s.sum.Mul(s.sum).Mul(k.Float(1.0 / 16)).Add(kit.Color{s.x, s.y}.Dot(kit.Color{s.x, s.y}).Mul(k.Float(1.0 / 80)))
}

// corners returns the codes of that plane's origin, and of its corners four texels across and down.
func (s slope) corners(bits int) lanes.Uint8s {
	k := s.sum.Kernel()
	across, down := s.x.Mul(k.Float(0.1)), s.y.Mul(k.Float(0.1))
	origin := s.sum.Mul(k.Float(1.0 / 16)).Sub(across.Add(down).Mul(k.Float(3.0 / 8)))
	return quantize(kit.Color{origin, origin.Add(across), origin.Add(down)}, k.Float(float32(int(1)<<bits-1)))
}

// gain is idealGain for the plane with some corners, in eight bits.
func (s slope) gain(corners lanes.Uint8s) lanes.Float32s {
	k, c := s.sum.Kernel(), colorOf(corners)
	across, down := c[1].Sub(c[0]), c[2].Sub(c[0])
	off := slope{
		c[0].Mul(k.Float(16)).Add(across.Add(down).Mul(k.Float(6))).Sub(s.sum),
		across.Mul(k.Float(10)).Sub(s.x), down.Mul(k.Float(10)).Sub(s.y),
	}
	return s.idealGain().Sub(off.idealGain())
}

func declarePlanar(f *lanes.File) {
	f.PaddedKernel("searchPlanar", "moves the corners of each channel's plane, and replaces the blocks that it improves on.", func(k *lanes.Kernel) {
		blocks, errors := k.InOut("blocks", lanes.Byte, 8), k.InOut("errors", lanes.Int32, 4)
		texels, moves := loadTexels(k), stepsParam(k, "moves", lanes.Uint32)
		total := k.Int(0)
		corners := kit.Build(3, func(c int) lanes.Uint8s {
			want := planeOf(texels, c)
			best := newWinner(k.Int(unreached), slopeOf(want).corners(planarBits[c]))
			moves.each(k, 1, func(move lanes.Ptr) {
				codes := moved(best.word(0), move, k.Uint8(1<<planarBits[c]-1))
				got := planarChannel(widen(codes, planarBits[c]))
				off := plane(kit.Build(planeWords, func(j int) lanes.Int16s { return got[j].Sub(want[j]) }))
				best.offer(off.dot(off), codes)
			})
			total = total.Add(best.err.Get())
			return best.word(0)
		})
		keepBetter(blocks, errors, packPlanar(corners), total)
	})
}
