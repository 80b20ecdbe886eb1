package png

import (
	"encoding/binary"

	"github.com/texkiln/texkiln/pixel"
)

// A layout is a colour type at a bit depth.
type layout struct {
	colour, depth byte
	channels      int
	format        pixel.Format
	keyed         pixel.Format // the format if tRNS names a transparent colour
}

var layouts = [...]layout{
	{grey, 1, 1, pixel.L8, pixel.LA8},
	{grey, 2, 1, pixel.L8, pixel.LA8},
	{grey, 4, 1, pixel.L8, pixel.LA8},
	{grey, 8, 1, pixel.L8, pixel.LA8},
	{grey, 16, 1, pixel.L16, pixel.RGBA16},
	{rgb, 8, 3, pixel.RGBX8, pixel.RGBA8},
	{rgb, 16, 3, pixel.RGBA16, pixel.RGBA16},
	{indexed, 1, 1, pixel.P8, pixel.Unknown},
	{indexed, 2, 1, pixel.P8, pixel.Unknown},
	{indexed, 4, 1, pixel.P8, pixel.Unknown},
	{indexed, 8, 1, pixel.P8, pixel.Unknown},
	{greyAlpha, 8, 2, pixel.LA8, pixel.Unknown},
	{greyAlpha, 16, 2, pixel.RGBA16, pixel.Unknown},
	{rgba, 8, 4, pixel.RGBA8, pixel.Unknown},
	{rgba, 16, 4, pixel.RGBA16, pixel.Unknown},
}

func findLayout(colour, depth byte) *layout {
	for i, l := range layouts {
		if l.colour == colour && l.depth == depth {
			return &layouts[i]
		}
	}
	return nil
}

// rowBytes returns the stored size of a row, without its filter byte.
func (l *layout) rowBytes(width int) int64 {
	return (int64(width)*int64(l.channels)*int64(l.depth) + 7) / 8
}

// unit returns the distance at which filters look to the left: a pixel, or one byte.
func (l *layout) unit() int { return int(l.rowBytes(1)) }

// wideUnit returns the size of a unit once unfiltered, which adds alpha to RGB.
func (l *layout) wideUnit() int {
	if l.colour == rgb {
		return l.unit() / 3 * 4
	}
	return l.unit()
}

// An expander turns unfiltered rows into rows of the format that is delivered.
type expander struct {
	*layout
	scale  uint32    // widens a sample of fewer than 8 bits
	hasKey bool      // tRNS names a transparent colour
	key    [2]uint32 // that colour, opaque, as it is delivered
	bytes  []byte    // a row with one byte for each small sample
}

// spreadSlack is the room past a row's end that spreading its last word needs.
const spreadSlack = 8

func newExpander(h *header) expander {
	e := expander{layout: h.layout, scale: 1, hasKey: h.transparency != nil}
	mask := uint32(1)<<e.depth - 1
	if e.depth < 8 {
		e.bytes = make([]byte, h.width+spreadSlack)
		if e.colour == grey {
			e.scale = 255 / mask
		}
	}
	if e.hasKey {
		var c [3]uint32
		for i := range c {
			c[i] = uint32(binary.BigEndian.Uint16(h.transparency[2*(i%e.channels):])) & mask * e.scale
		}
		e.key[0] = c[0] | c[1]<<8 | c[2]<<16 | 0xFF<<24
		if e.depth == 16 {
			e.key = [2]uint32{c[0] | c[1]<<16, c[2] | 0xFFFF<<16}
		}
	}
	return e
}

// expand fills dst with a row of pixels. It may read a byte past src's length.
func (e *expander) expand(dst, src []byte, width int) {
	if e.depth < 8 {
		perLane := max(4, 8/int(e.depth))
		spread(e.depth, e.bytes, src[:len(src)+1], e.scale, (width+perLane-1)/perLane)
		src = e.bytes
	}
	switch {
	case e.depth == 16:
		e.expand16(dst, src, width)
	case !e.hasKey:
		copy(dst, src)
	case e.colour == grey:
		keyGrey8(dst, src, e.key[0]&0xFF, width)
	default:
		keyRGB8(dst, src, e.key[0], width)
	}
}

func (e *expander) expand16(dst, src []byte, width int) {
	switch {
	case e.colour == greyAlpha:
		widenGreyAlpha16(dst, src, width)
	case e.colour == grey && e.hasKey:
		keyGrey16(dst, src, e.key[0]&0xFFFF, width)
	case e.colour == grey:
		swapGrey16(dst, src, width)
	case e.hasKey:
		keyRGB16(dst, src, e.key[0], e.key[1], width)
	default:
		swapPairs16(dst, src, 2*width)
	}
}
