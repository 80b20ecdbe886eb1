package main

import (
	"github.com/texkiln/texkiln/internal/lanes"
	"github.com/texkiln/texkiln/internal/lanes/kit"
)

// reduce combines f of 0 to n-1.
func reduce[T any](n int, combine func(T, T) T, f func(i int) T) T {
	result := f(0)
	for i := 1; i < n; i++ {
		result = combine(result, f(i))
	}
	return result
}

func sumInts(n int, f func(i int) lanes.Int32s) lanes.Int32s { return reduce(n, lanes.Int32s.Add, f) }

// shiftLeft shifts right, with zeros, if n is negative.
func shiftLeft(x lanes.Int32s, n int) lanes.Int32s {
	switch {
	case n < 0:
		return x.ShiftAllRightUnsigned(-n)
	case n > 0:
		return x.ShiftAllLeft(n)
	}
	return x
}

// either returns a where the mask is set, and b elsewhere.
func either(mask lanes.Mask32s, a, b lanes.Uint8s) lanes.Uint8s {
	return a.AsInt32s().Merge(b.AsInt32s(), mask).AsUint8s()
}

func isZero(x lanes.Int32s) lanes.Mask32s { return x.Equal(x.Kernel().Int(0)) }

// flagParam declares a parameter that is 0 or 1.
func flagParam(k *lanes.Kernel, name string) lanes.Mask32s {
	return k.WordParam(name).Greater(k.Int(0))
}

// A plane holds a 16-bit number for each texel of a block, row by row. Word j has
// texels 2j and 2j+1.
type plane []lanes.Int16s

const planeWords = 8

func (p plane) dot(q plane) lanes.Int32s {
	return sumInts(len(p), func(j int) lanes.Int32s { return p[j].DotProductPairs(q[j]) })
}

// fold returns the sums of the low halves and of the high ones.
func (p plane) fold() lanes.Int16s { return kit.Fold(p, lanes.Int16s.Add) }

// extreme returns the least number or the greatest, as pick is Min or Max.
func (p plane) extreme(pick func(a, b lanes.Int16s) lanes.Int16s) lanes.Int32s {
	x := kit.Fold(p, pick)
	return pick(x, kit.Both(x.AsInt32s())).AsInt32s().ShiftAllRight(16)
}

// from returns how far each number is from x.
func (p plane) from(x lanes.Int16s) plane {
	return kit.Each(p, func(word lanes.Int16s) lanes.Int16s { return word.Sub(x).Abs() })
}

// above returns the fold of what each number, which is not negative, has more than x.
func (p plane) above(x lanes.Int16s) lanes.Int16s {
	return plane(kit.Each(p, func(word lanes.Int16s) lanes.Int16s { return word.SubSaturatedUnsigned(x) })).fold()
}

// planeOf returns one byte of each texel.
func planeOf(texels []lanes.Uint8s, c int) plane {
	return kit.Build(len(texels)/2, func(j int) lanes.Int16s {
		return texels[2*j].Shuffle(c, -1, -1, -1).Or(texels[2*j+1].Shuffle(-1, -1, c, -1)).AsInt16s()
	})
}

// loadTexels declares four rows of RGBA8 texels, and returns a block's sixteen, row by row.
func loadTexels(k *lanes.Kernel) (texels []lanes.Uint8s) {
	for _, row := range k.InStrip("texels", lanes.Byte, 16, 4) {
		for _, word := range row.LoadInterleaved(4) {
			texels = append(texels, word.AsUint8s())
		}
	}
	return texels
}

// A winner is the candidate with the least error so far.
type winner struct {
	err   lanes.Var[lanes.Int32s]
	words []lanes.Var[lanes.Int32s]
}

// unreached is more than the error of any colour block, and twice it is still positive.
const unreached = 1 << 29

func newWinner(err lanes.Int32s, words ...lanes.Uint8s) winner {
	return winner{lanes.NewVar(err), kit.Build(len(words), func(i int) lanes.Var[lanes.Int32s] { return lanes.NewVar(words[i].AsInt32s()) })}
}

// noWinner returns a winner of so many words that any candidate beats.
func noWinner(k *lanes.Kernel, words int) winner {
	return newWinner(k.Int(unreached), kit.Build(words, func(int) lanes.Uint8s { return k.Uint8(0) })...)
}

func (w winner) word(i int) lanes.Uint8s { return w.words[i].Get().AsUint8s() }

func (w winner) offer(err lanes.Int32s, words ...lanes.Uint8s) {
	better := err.Less(w.err.Get())
	for i, v := range w.words {
		v.Set(words[i].AsInt32s().Merge(v.Get(), better))
	}
	w.err.Set(err.Min(w.err.Get()))
}

// A steps is a list of records, from the caller, that a kernel works through.
type steps struct {
	start lanes.Ptr
	count lanes.Scalar
}

func stepsParam(k *lanes.Kernel, name string, element lanes.Element) steps {
	return steps{k.Buffer(name, element), k.IntParam(name + "Count")}
}

// each calls body with each record of so many words.
func (s steps) each(k *lanes.Kernel, words int, body func(record lanes.Ptr)) {
	k.Loop(s.count, func(i lanes.Scalar) { body(s.start.Add(i.Times(4 * words))) })
}

// moveBias is added to each byte of a move, so that it can be negative.
const moveBias = 8

// moved adds the move at p to four codes, and keeps them between 0 and tops.
func moved(codes lanes.Uint8s, p lanes.Ptr, tops lanes.Uint8s) lanes.Uint8s {
	return codes.Add(p.Broadcast().AsUint8s()).SubSaturated(codes.Kernel().Uint8(moveBias)).Min(tops)
}
