package exr

import (
	"context"
	"image"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

var chromaStep = image.Pt(2, 2)

// between weighs the pairs of chroma samples around a texel that has none, the
// nearest first. It is the filter that OpenEXR's writers expect.
var between = [...]float32{0.627123, -0.186077, 0.087929, -0.043159, 0.019597, -0.007540, 0.002128}

const (
	reach = len(between)
	// ringRows is more than the rows that one row's colour depends on.
	ringRows = 4*reach + 4
)

// coloured makes RGBA16F from rows of luminance and chroma, where RY is (R - Y) / Y and BY likewise.
type coloured struct {
	rows    raster.Rows // of floats, as decoder.deliver leaves them
	size    image.Point
	weights [3]float32 // of red, green and blue in luminance

	ring    []byte    // the last rows that were read, with their chroma spread across
	next    int       // the first row that has not been read
	scratch []float32 // three rows in colour, and two others
	done    int       // the first row that is not yet in colour
}

// luminanceWeights returns the share of each primary in the luminance of white.
func luminanceWeights(p texture.Primaries) [3]float32 {
	// White is a mean of the primaries, weighted by the areas of the triangles that it makes with the other two.
	var weights [3]float32
	var sum float32
	for c := range weights {
		a, b, white := p[(c+1)%3], p[(c+2)%3], p[3]
		weights[c] = float32((float32((a[0]-white[0])*(b[1]-white[1])) - float32((a[1]-white[1])*(b[0]-white[0]))) * p[c][1])
		sum += weights[c]
	}
	if weights[1]/sum > 0 {
		return [3]float32{weights[0] / sum, weights[1] / sum, weights[2] / sum}
	}
	return [3]float32{0.212639, 0.715169, 0.072192} // those of BT.709
}

// stored returns a row of the ring. Past the edges, it is the nearest that has chroma.
func (c *coloured) stored(y int) []byte {
	if y >= c.size.Y {
		y = c.size.Y - 2
	}
	return c.ring[max(y, 0)%ringRows*16*c.size.X:][:16*c.size.X]
}

func (c *coloured) spare(i int) []float32 { return c.scratch[4*c.size.X*i:][:4*c.size.X] }

func (c *coloured) inColour(y int) []float32 { return c.spare(min(max(y, 0), c.size.Y-1) % 3) }

// Read fills dst with rows, which must not be above those read before.
func (c *coloured) Read(ctx context.Context, row int, dst []byte) error {
	if c.ring == nil {
		all, err := alloc.Dirty(int64(ringRows+5) * int64(16*(c.size.X+reach)))
		if err != nil {
			return err
		}
		c.ring, c.scratch = all, alloc.Floats(all[ringRows*16*c.size.X:])
	}
	for pitch := 8 * c.size.X; len(dst) > 0; row, dst = row+1, dst[pitch:] {
		for ; c.done < min(row+2, c.size.Y); c.done++ {
			for ; c.next < min(c.done+2*reach, c.size.Y); c.next++ {
				if err := c.rows.Read(ctx, c.next, c.stored(c.next)); err != nil {
					return err
				}
				if c.next%2 == 0 {
					c.spreadAcross(alloc.Floats(c.stored(c.next)))
				}
			}
			c.colour(c.done)
		}
		floatsToHalves(dst, c.tame(row), 4*c.size.X)
	}
	return nil
}

// spreadAcross gives every texel of a row chroma, from the samples in its left half.
func (c *coloured) spreadAcross(row []float32) {
	n := c.size.X / 2
	sums, samples := c.scratch[12*c.size.X:][:n], c.scratch[13*c.size.X:][:n+2*reach]
	for _, channel := range [...]int{0, 2} {
		for i := range samples {
			samples[i] = row[4*min(max(i-reach, 0), n-1)+channel]
		}
		clear(sums)
		for i, weight := range between {
			addPair(sums, samples[reach-i:], samples[reach+1+i:], weight, n)
		}
		for i, sum := range sums {
			row[8*i+channel], row[8*i+4+channel] = samples[reach+i], sum
		}
	}
}

func (c *coloured) colour(y int) {
	own, out := alloc.Floats(c.stored(y)), c.inColour(y)
	chroma := own
	if y%2 == 1 {
		chroma = c.spare(3)
		clear(chroma)
		for i, weight := range between {
			addPair(chroma, alloc.Floats(c.stored(y-1-2*i)), alloc.Floats(c.stored(y+1+2*i)), weight, len(chroma))
		}
	}
	for x := 0; x < len(out); x += 4 {
		// The conversions keep a compiler from fusing operations, which would differ between processors.
		luminance := own[x+1]
		red, blue := float32(chroma[x]*luminance), float32(chroma[x+2]*luminance) // above luminance
		green := -(float32(red*c.weights[0]) + float32(blue*c.weights[2])) / c.weights[1]
		out[x], out[x+1], out[x+2], out[x+3] = luminance+red, luminance+green, luminance+blue, own[x+3]
	}
}

func saturation(texel []float32) float32 {
	if most := max(texel[0], texel[1], texel[2]); most > 0 {
		return 1 - min(texel[0], texel[1], texel[2])/most
	}
	return 0
}

// tame returns a row without the ringing of the filter, which can even make colour
// negative. A texel keeps its luminance, and a quarter of the white of its diagonal neighbours.
func (c *coloured) tame(y int) []float32 {
	above, below, out := c.inColour(y-1), c.inColour(y+1), c.spare(3)
	copy(out, c.inColour(y))
	for x := 0; x < len(out); x += 4 {
		texel := out[x : x+3]
		own := saturation(texel)
		if own <= 0.75 { // which the limit is never below
			continue
		}
		left, right := max(x-4, 0), min(x+4, len(out)-4)
		around := saturation(above[left:]) + saturation(above[right:]) + saturation(below[left:]) + saturation(below[right:])
		limit := min(0.75+float32(around/16), 1)
		grey := float32(texel[0]*c.weights[0]) + float32(texel[1]*c.weights[1]) + float32(texel[2]*c.weights[2])
		if own <= limit || grey <= 0 {
			continue
		}
		// On the way to grey, this is where the least channel is 1 - limit times the greatest.
		under, over := grey-min(texel[0], texel[1], texel[2]), max(texel[0], texel[1], texel[2])-grey
		kept := limit * grey / (under + float32((1-limit)*over))
		for i, v := range texel {
			texel[i] = max(grey+float32(kept*(v-grey)), 0)
		}
	}
	return out
}
