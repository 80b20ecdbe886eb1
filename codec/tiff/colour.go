package tiff

import (
	"io"
	"math"
	"slices"

	"github.com/texkiln/texkiln/codec/internal/ifd"
	"github.com/texkiln/texkiln/texture"
)

// sample returns the first value of one or two bytes in b.
func sample(b []byte, size int) uint32 { return uint32(b[0]) | uint32(b[size-1])<<(8*size-8) }

func setSample(b []byte, size int, v uint32) { b[0], b[size-1] = byte(v), byte(v>>(8*size-8)) }

// divideByAlpha makes colours straight. Editors save transparency in a TIFF
// premultiplied, where the same picture as a PNG would not be.
func divideByAlpha(texels []byte, texelBytes, size int) {
	most := uint32(1)<<(8*size) - 1
	for texel := range slices.Chunk(texels, texelBytes) {
		alpha := sample(texel[len(texel)-size:], size)
		for i := 0; alpha > 0 && alpha < most && i < len(texel)-size; i += size {
			setSample(texel[i:], size, min((sample(texel[i:], size)*most+alpha/2)/alpha, most))
		}
	}
}

// inksToLight turns texels of four inks, and alpha if there is room, into the RGBA
// that they would leave of white if they were ideal. It works in place, and returns the result.
func inksToLight(texels []byte, texelBytes, size int) []byte {
	if texelBytes == 4 { // the usual kind, whose channels can all be multiplied at once
		for texel := texels; len(texel) >= 4; texel = texel[4:] {
			const lowBytes, halves = 0x00FF_00FF_00FF, 0x0080_0080_0080
			word := uint64(^le.Uint32(texel))
			products := (word&0xFF00FF|word&0xFF00<<24)*(word>>24) + halves
			products = (products + products>>8&lowBytes) >> 8 & lowBytes
			le.PutUint32(texel, uint32(products|products>>24)&0xFFFFFF|0xFF<<24)
		}
		return texels
	}
	bits, out := uint(8*size), texels[:0]
	most := uint32(1)<<bits - 1
	for texel := range slices.Chunk(texels, texelBytes) {
		light, alpha := most-sample(texel[3*size:], size), most
		if texelBytes > 4*size {
			alpha = sample(texel[4*size:], size)
		}
		at := len(out)
		out = out[:at+4*size]
		for i := 0; i < 3*size; i += size {
			product := (most-sample(texel[i:], size))*light + most/2 + 1
			setSample(out[at+i:], size, (product+product>>bits)>>bits) // divided by most
		}
		setSample(out[at+3*size:], size, alpha)
	}
	return out
}

// A chroma says how YCbCr is stored (TIFF 6.0, section 21).
type chroma struct {
	across, down int // the texels that share a Cb and a Cr
	// These are what each code adds to a channel, with 16 bits of fraction.
	luma, red, blue, greenOfCr, greenOfCb [256]int32
}

func readChroma(d *ifd.Directory, h *header) (*chroma, error) {
	c := &chroma{across: 2, down: 2}
	if steps := d.Values(tagSubsampling, 2); len(steps) == 2 {
		c.across, c.down = int(min(steps[0], 8)), int(min(steps[1], 8))
	}
	weights, ranges := d.Fractions(tagLumaWeights, 0.299, 0.587, 0.114), d.Fractions(tagReferenceLevels, 0, 255, 128, 255, 128, 255)
	switch steps := []int{1, 2, 4}; {
	case d.Err() != nil:
		return nil, d.Err()
	case !slices.Contains(steps, c.across) || !slices.Contains(steps, c.down):
		return nil, texture.Invalidf("chroma cannot be shared by %dx%d texels", c.across, c.down)
	case c.subsampled() && (h.planar || h.predictor > 1 || h.samples > 3):
		return nil, texture.Unsupportedf("subsampled chroma is not supported with planes, a predictor or alpha")
	case weights[1] == 0 || ranges[0] == ranges[1] || ranges[2] == ranges[3] || ranges[4] == ranges[5]:
		return nil, texture.Invalidf("the weights %v and the levels %v of YCbCr are impossible", weights, ranges)
	}
	fixed := func(v float64) int32 { return int32(math.Round(min(max(v, -4096), 4096) * (1 << 16))) }
	for code := range 256 {
		scaled := func(i int, span float64) float64 {
			return (float64(code) - ranges[2*i]) * span / (ranges[2*i+1] - ranges[2*i])
		}
		blue, red := scaled(1, 127)*2*(1-weights[2]), scaled(2, 127)*2*(1-weights[0])
		c.luma[code], c.red[code], c.blue[code] = fixed(scaled(0, 255))+1<<15, fixed(red), fixed(blue)
		c.greenOfCr[code], c.greenOfCb[code] = fixed(-red*weights[0]/weights[1]), fixed(-blue*weights[2]/weights[1])
	}
	return c, nil
}

func (c *chroma) subsampled() bool { return c != nil && c.across*c.down > 1 }

// toRGB converts the first three bytes of each texel.
func (c *chroma) toRGB(texels []byte, texelBytes int) {
	clamp := func(v int32) byte { return byte(min(max(v>>16, 0), 255)) }
	for ; len(texels) >= 3; texels = texels[texelBytes:] {
		y, cb, cr := c.luma[texels[0]], texels[1], texels[2]
		texels[0], texels[1], texels[2] = clamp(y+c.red[cr]), clamp(y+c.greenOfCb[cb]+c.greenOfCr[cr]), clamp(y+c.blue[cb])
	}
}

// storedBytes returns the size of some rows. Each group of texels has all its luma, and then Cb and Cr.
func (c *chroma) storedBytes(width, rows int) int64 {
	return int64((width+c.across-1)/c.across) * int64((rows-1)/c.down+1) * int64(c.across*c.down+2)
}

// ungroup reads the next row of a block with subsampled chroma, and gives every texel its own.
func (s *stream) ungroup(dst []byte) error {
	c := s.grid.header.chroma
	y := (s.grid.rows(s.block) - s.left) % c.down
	if y == 0 {
		size := int(c.storedBytes(s.grid.width, 1))
		s.whole = slices.Grow(s.whole[:0], size)[:size]
		if _, err := io.ReadFull(s.out, s.whole); err != nil {
			return err
		}
	}
	lumas := c.across * c.down
	for group := s.whole; len(dst) > 0; group = group[lumas+2:] {
		for x := 0; x < c.across && len(dst) > 0; x, dst = x+1, dst[3:] {
			dst[0], dst[1], dst[2] = group[y*c.across+x], group[lumas], group[lumas+1]
		}
	}
	return nil
}
