package resample

import "github.com/texkiln/texkiln/internal/rows"

// Batch is the most rows that one call blends.
const Batch = 4

func blendKey(count int, add bool) int {
	if add {
		return Batch + count - 1
	}
	return count - 1
}

// Blend sets n texels of dst to the weighted sum of as many rows as there are
// weights, or adds that to them.
func Blend(dst rows.Row, src *[Batch]rows.Row, weights []float32, add bool, n int) {
	for i := len(weights); i < Batch; i++ {
		src[i] = src[0]
	}
	blendFloats(blendKey(len(weights), add), dst.Data, dst.Pitch,
		src[0].Data, src[0].Pitch, src[1].Data, src[1].Pitch, src[2].Data, src[2].Pitch, src[3].Data, src[3].Pitch, weights, n)
}

// BlendBytes is Blend for rows of four-byte texels, which toRGBA puts in order.
// It saves unpacking them.
func BlendBytes(dst rows.Row, src *[Batch][]byte, toRGBA rows.Shuffle, weights []float32, add bool, n int) {
	var scaled [Batch]float32
	for i, w := range weights {
		scaled[i] = w / 255
	}
	for i := len(weights); i < Batch; i++ {
		src[i] = src[0]
	}
	blendBytes(blendKey(len(weights), add), dst.Data, dst.Pitch, src[0], src[1], src[2], src[3], toRGBA.Pick, toRGBA.Set, scaled[:], n)
}

// Halve makes n four-byte texels, each the mean of two from each of two rows.
// Rounding ties to even keeps a chain of levels from growing lighter.
func Halve(dst, upper, lower []byte, tiesToEven bool, n int) {
	var toEven uint32
	if tiesToEven {
		toEven = 0x01010101
	}
	halve(dst, upper, lower, toEven, n)
}
