package kit

import "github.com/texkiln/texkiln/internal/lanes"

// Both returns the low half of x in both halves.
func Both(x lanes.Int32s) lanes.Int16s { return x.AsUint8s().Shuffle(0, 1, 0, 1).AsInt16s() }

// AddHalves returns the sum of the two halves of x.
func AddHalves(x lanes.Int16s) lanes.Int32s { return x.DotProductPairs(x.Kernel().Int16(1)) }

// ByteOf returns one byte of x as a number.
func ByteOf[T lanes.Int32s | lanes.Uint8s](x T, i int) lanes.Int32s {
	return lanes.Uint8s(x).Shuffle(i, -1, -1, -1).AsInt32s()
}

// JoinBytes returns up to four numbers of 0 to 255 in a word, the first lowest.
func JoinBytes(xs ...lanes.Int32s) lanes.Int32s {
	word := xs[0]
	for i := 1; i < len(xs); i++ {
		word = word.Or(xs[i].ShiftAllLeft(8 * i))
	}
	return word
}
