package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// A source is the texels of a colour block.
type source struct {
	k      *lanes.Kernel
	texels []lanes.Uint8s // red, green, blue and 1, or all zero in a hole
	holey  lanes.Mask32s
	grey   lanes.Mask32s
}

// loadSource declares the texels, and the alpha under which one is a hole.
func loadSource(k *lanes.Kernel) source {
	raw, cut := loadTexels(k), k.WordParam("cut")
	s := source{k: k, texels: kit.Build(16, func(i int) lanes.Uint8s {
		return either(kit.ByteOf(raw[i], 3).Less(cut), k.Uint8(0), raw[i].And(k.Bytes(255, 255, 255, 0)).Or(k.Bytes(0, 0, 0, 1)))
	})}
	s.holey = isZero(kit.ByteOf(reduce(16, lanes.Uint8s.And, func(i int) lanes.Uint8s { return s.texels[i] }), 3))
	s.grey = isZero(reduce(16, lanes.Uint8s.Or, func(i int) lanes.Uint8s { return s.texels[i].Xor(s.texels[i].Shuffle(0, 0, 0, 3)) }).AsInt32s())
	return s
}

// keepGrey gives green and blue the code of red in a grey block, which a search would
// otherwise tint for the sake of its brightness.
func (s source) keepGrey(codes lanes.Uint8s) lanes.Uint8s {
	return codes.Pick(either(s.grey, s.k.Bytes(0, 0, 0, 3), s.k.Bytes(0, 1, 2, 3)))
}

// A term is a texel or a paint as four 16-bit numbers, such that the dot product of a
// texel's and a paint's is their squared distance, less a part that no paint changes.
// With both centred on 128, |t-p|² is -2t·p + 1·(|p|²-normBias) + (|t|²+normBias).
type term [2]lanes.Int16s

// normBias makes the squared length of a centred paint fit 16 bits.
const normBias = 3 * 128 * 128 / 2

func centre(color lanes.Uint8s) term {
	k := color.Kernel()
	return term{color.Shuffle(0, -1, 1, -1).AsInt16s().Sub(k.Int16(128)), color.Shuffle(2, -1, -1, -1).AsInt16s().Sub(k.Int16Pair(128, 0))}
}

func (t term) dot(p term) lanes.Int32s { return plane(t[:]).dot(p[:]) }

func paintTerm(paint lanes.Uint8s) term {
	c := centre(paint)
	return term{c[0], c[1].Or(c.dot(c).Sub(paint.Kernel().Int(normBias)).ShiftAllLeft(16).AsInt16s())}
}

// A target is some texels, ready to be compared with paints. A hole's term is zero.
type target struct {
	terms []term
	rest  lanes.Int32s // the part of the error that no paint changes
}

func newTarget(texels []lanes.Uint8s) (t target) {
	k := texels[0].Kernel()
	t.rest = sumInts(len(texels), func(i int) lanes.Int32s {
		c, weight := centre(texels[i]), kit.ByteOf(texels[i], 3)
		factor := kit.Both(weight).Mul(k.Int16(-2))
		t.terms = append(t.terms, term{c[0].Mul(factor), c[1].Mul(factor).Or(weight.ShiftAllLeft(16).AsInt16s())})
		return c.dot(c).Add(k.Int(normBias)).And(weight.Neg())
	})
	return t
}

// measure returns the exact squared error when each texel takes its nearest paint.
func (t target) measure(p palette) lanes.Int32s {
	paints := kit.Build(4, func(j int) term { return paintTerm(p[j]) })
	return t.rest.Add(sumInts(len(t.terms), func(i int) lanes.Int32s {
		return reduce(4, lanes.Int32s.Min, func(j int) lanes.Int32s { return t.terms[i].dot(paints[j]) })
	}))
}

// indices returns the low word of a block in which each texel takes its nearest paint,
// the first of equals, and each hole is transparent.
func (s source) indices(paint func(texel, index int) lanes.Uint8s) lanes.Int32s {
	k, t := s.k, newTarget(s.texels)
	return reduce(16, lanes.Int32s.Or, func(i int) lanes.Int32s {
		index := reduce(4, lanes.Int32s.Min, func(j int) lanes.Int32s {
			return t.terms[i].dot(paintTerm(paint(i, j))).ShiftAllLeft(2).Or(k.Int(j))
		})
		index = k.Int(hole).Merge(index, isZero(s.texels[i].AsInt32s()))
		return shiftLeft(index.Lookup([]int{0, 1, 1 << 16, 1<<16 | 1}), indexBit(i))
	})
}

func declareMeasure(f *lanes.File) {
	f.PaddedKernel("measureColor", "replaces estimates by exact errors. It leaves the marks of flat blocks.", func(k *lanes.Kernel) {
		b, errors := blockOf(k.In("blocks", lanes.Byte, 8).LoadInterleaved(2)), k.InOut("errors", lanes.Int32, 4)
		texels := loadTexels(k)
		decoded := decodeColor(b, flagParam(k, "punch"))
		err := sumInts(16, func(i int) lanes.Int32s {
			got := decoded(i)
			// The alpha that was decoded is 0 in a hole, and 255 elsewhere.
			off := got.Max(texels[i]).Sub(got.Min(texels[i])).And(got.Shuffle(3, 3, 3, -1))
			halves := plane{off.Shuffle(0, -1, 1, -1).AsInt16s(), off.Shuffle(2, -1, -1, -1).AsInt16s()}
			return halves.dot(halves)
		})
		before := errors.Load()
		errors.Store(before.Merge(err, before.Equal(k.Int(flatMark))))
	})
}

// keepBetter replaces the blocks in memory whose errors are above err.
func keepBetter(blocks, errors lanes.Ptr, b block, err lanes.Int32s) {
	before := errors.Load()
	b.merge(blockOf(blocks.LoadInterleaved(2)), err.Less(before)).store(blocks)
	errors.Store(err.Min(before))
}
