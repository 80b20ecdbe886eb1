package main

import (
	"fmt"
	"math/bits"

	"github.com/texkiln/texkiln/internal/lanes"
)

// The filter types other than None.
const (
	sub = 1 + iota
	up
	average
	paeth
)

func declareUnfilter(f *lanes.File) {
	var cases []lanes.Case
	for _, unit := range []int{1, 2, 3, 4, 6, 8} {
		name := fmt.Sprint("unfilter", unit)
		cases = append(cases, lanes.Case{Key: fmt.Sprint(unit), Kernel: name})
		f.Func(name, fmt.Sprintf("is unfilter for pixels of %d bytes.", unit), func(k *lanes.Kernel) { unfilter(k, unit) })
	}
	f.Switch("unfilter", "undoes the filters of one row a lane, and adds opaque alpha to RGB. Lane i starts i pixels before its row, "+
		"at i times the pitch, and takes at least steps pixels.", "int", cases)
}

// unfilter runs a wavefront: as each lane is one pixel behind the lane before
// it, the pixel above is the one that that lane has just finished.
func unfilter(k *lanes.Kernel, unit int) {
	dst := k.OutBuffer("dst", lanes.Byte)
	src := k.Buffer("src", lanes.Byte)
	above := k.Buffer("above", lanes.Byte)
	filter := newFilter(k.Buffer("filters", lanes.Int32).Load())
	dstPitch, srcPitch, steps := k.IntParam("dstPitch"), k.IntParam("srcPitch"), k.IntParam("steps")

	wide, opaque := unit, 0
	switch unit {
	case 3:
		wide, opaque = 4, 0xFF000000
	case 6:
		wide, opaque = 8, 0xFFFF0000
	}
	pixels := 16 / wide // in one turn of the loop
	words := (wide + 3) / 4
	left, upLeft := lanes.NewArray[lanes.Uint8s](k, words), lanes.NewArray[lanes.Uint8s](k, words)
	for w := range words {
		left.Set(w, k.Uint8(0))
		upLeft.Set(w, k.Uint8(0))
	}

	k.Loop(steps.Plus(pixels-1).ShiftRight(log2(pixels)), func(turn lanes.Scalar) {
		stored := src.Add(turn.Times(pixels * unit)).LoadPitched(srcPitch)
		x := turn.Times(pixels).Broadcast().Sub(k.LaneIndex())
		result := [4]lanes.Int32s{k.Int(0), k.Int(0), k.Int(0), k.Int(0)}
		for w := range words {
			a, c := left.Get(w), upLeft.Get(w)
			for p := range pixels {
				// Before its row starts a lane must produce zeros, as the filters assume.
				delta := wordAt(stored, p*unit+4*w).Masked(x.Greater(k.Int(-p - 1)))
				at := p*wide + 4*w
				b := a.AsInt32s().ShiftLanesUp(above.Add(turn.Times(16)).Plus(at).Broadcast()).AsUint8s()
				a, c = delta.AsUint8s().Add(filter.predict(a, b, c)), b

				out := a.AsInt32s()
				if wide < 4 {
					out = out.And(k.Int(1<<(8*wide) - 1)).ShiftAllLeft(at % 4 * 8)
				} else if w == words-1 {
					out = out.Or(k.Int(opaque))
				}
				result[at/4] = result[at/4].Or(out)
			}
			left.Set(w, a)
			upLeft.Set(w, c)
		}
		dst.Add(turn.Times(16)).StorePitched(dstPitch, result[:])
	})
}

func log2(n int) int { return bits.TrailingZeros(uint(n)) }

// wordAt returns the four bytes from an offset in each lane's words.
func wordAt(words []lanes.Int32s, offset int) lanes.Int32s {
	i, shift := offset/4, offset%4*8
	if shift == 0 {
		return words[i]
	}
	word := words[i].ShiftAllRightUnsigned(shift)
	if i+1 < len(words) {
		word = word.Or(words[i+1].ShiftAllLeft(32 - shift))
	}
	return word
}

// A filter says, for each lane, which neighbours its row is predicted from.
type filter struct {
	left, up, upLeft lanes.Uint8s // all ones or zero
	average          lanes.Mask32s
}

func newFilter(kind lanes.Int32s) filter {
	k := kind.Kernel()
	is := func(t int) lanes.Mask32s { return kind.Equal(k.Int(t)) }
	ones := func(m lanes.Mask32s) lanes.Uint8s { return k.Int(-1).Masked(m).AsUint8s() }
	return filter{ones(is(sub).Or(is(paeth))), ones(is(up).Or(is(paeth))), ones(is(paeth)), is(average)}
}

// predict gives None, Sub and Up as Paeth with the other neighbours zero.
func (f filter) predict(left, up, upLeft lanes.Uint8s) lanes.Uint8s {
	nearest := paethPredictor(left.And(f.left), up.And(f.up), upLeft.And(f.upLeft))
	return mean(left, up).AsInt32s().Merge(nearest.AsInt32s(), f.average).AsUint8s()
}

// paethPredictor returns whichever of a, b and c is nearest to a+b-c, without
// leaving eight bits. That is c only when c lies in the middle third between a
// and b; otherwise it is the one of them that is farther from c.
func paethPredictor(a, b, c lanes.Uint8s) lanes.Uint8s {
	low, high := a.Min(b), a.Max(b)
	below, above := c.SubSaturated(low), high.SubSaturated(c)
	nearHigh := above.LessEqual(below.SubSaturated(above))
	nearLow := below.LessEqual(above.SubSaturated(below))
	return low.Merge(high.Merge(c, nearLow), nearHigh)
}
