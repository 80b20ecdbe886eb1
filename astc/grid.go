package astc

import spec "github.com/texkiln/texkiln/internal/astcspec"

// A grid has the tables for fitting weights of one size to the texels of a footprint.
type grid struct {
	width, height int
	across, down  []float32 // each takes a line of texels to the nearest line of weights
	taps, reach   []int32   // for spreadGrid and sweepGrid
}

const gridStride = spec.MaxSide + 1

func gridNumber(width, height int) int { return width*gridStride + height }

// A tap is a weight's share in a texel, in sixteenths.
type tap struct{ weight, share int }

// taps is "Weight Infill".
func (f *footprint) taps(texel, width, height int) [4]tap {
	s, t := spec.GridPosition(texel%f.width, f.width, width), spec.GridPosition(texel/f.width, f.height, height)
	first, fs, ft := t>>4*width+s>>4, s&15, t&15
	both := (fs*ft + 8) >> 4
	taps := [4]tap{{first, 16 - fs - ft + both}, {first + 1, fs - both}, {first + width, ft - both}, {first + width + 1, both}}
	for i := range taps {
		if taps[i].share == 0 {
			taps[i].weight = first // it may lie outside the grid
		}
	}
	return taps
}

func (f *footprint) newGrid(width, height int) *grid {
	g := &grid{width: width, height: height, across: leastSquares(f.width, width), down: leastSquares(f.height, height)}
	reach, squares := make([][]int32, width*height), make([]int, width*height)
	for texel := range f.texels {
		var row [8]int32
		for i, t := range f.taps(texel, width, height) {
			row[i], row[4+i] = int32(t.weight), word(float32(t.share)/16)
			if t.share > 0 {
				reach[t.weight] = append(reach[t.weight], int32(texel), row[4+i])
				squares[t.weight] += t.share * t.share
			}
		}
		g.taps = append(g.taps, row[:]...)
	}
	// Weights that are two apart share no texel, so the processor can work on them at once.
	for corner := range 4 {
		for y := corner / 2; y < height; y += 2 {
			for x := corner % 2; x < width; x += 2 {
				weight := y*width + x
				texels := reach[weight]
				if len(texels)%4 != 0 {
					texels = append(texels, texels[0], 0)
				}
				g.reach = append(append(g.reach, int32(weight), int32(len(texels)/4), word(256/float32(squares[weight]))), texels...)
			}
		}
	}
	return g
}

// leastSquares returns the matrix that takes a line of texels to the weights that
// interpolate it best. Conversions keep products from being fused, which would differ between processors.
func leastSquares(side, gridSide int) []float32 {
	// The normal equations are tridiagonal, with a right-hand side for each texel.
	var diagonal, beside [spec.MaxSide + 1]float64
	var sides [spec.MaxSide + 1][spec.MaxSide]float64
	for x := range side {
		at := spec.GridPosition(x, side, gridSide)
		j, near, far := at>>4, float64(16-at&15)/16, float64(at&15)/16
		sides[j][x], sides[j+1][x] = near, far
		diagonal[j], diagonal[j+1], beside[j] = diagonal[j]+near*near, diagonal[j+1]+far*far, beside[j]+near*far // exact
	}
	for j := 1; j < gridSide; j++ {
		factor := beside[j-1] / diagonal[j-1]
		diagonal[j] -= float64(factor * beside[j-1])
		for x := range side {
			sides[j][x] -= float64(factor * sides[j-1][x])
		}
	}
	matrix := make([]float32, gridSide*side)
	for j := gridSide - 1; j >= 0; j-- {
		for x := range side {
			sides[j][x] = (sides[j][x] - float64(beside[j]*sides[j+1][x])) / diagonal[j]
			matrix[j*side+x] = float32(sides[j][x])
		}
	}
	return matrix
}
