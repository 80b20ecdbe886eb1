package hdr

import (
	"fmt"
	"io"
	"slices"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Nearest returns RGBA32F, the one format that [Encode] takes.
func Nearest(pixel.Format) pixel.Format { return pixel.RGBA32F }

// Encode writes the first slice of level 0 of item 0, run-length coded. The file
// has no alpha and no negative values, and keeps eight bits of the largest channel.
func Encode(w io.Writer, t *texture.Texture) error {
	s, err := raster.Top(t, "HDR", Nearest)
	if err != nil {
		return err
	}
	head := fmt.Appendf(nil, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n", s.Height, s.Width)
	width := s.Width
	planes, err := alloc.Dirty(4 * width)
	if err != nil {
		return err
	}
	return raster.WriteRows(w, head, s, false, func(out, row []byte) []byte {
		encodePlanes(planes, width, row, width)
		if width < minCodedWidth || width > maxCodedWidth {
			for x := range width {
				out = append(out, planes[x], planes[width+x], planes[2*width+x], planes[3*width+x])
			}
			return out
		}
		out = append(out, 2, 2, byte(width>>8), byte(width))
		for plane := range slices.Chunk(planes, width) {
			out = appendPackets(out, plane)
		}
		return out
	})
}

func appendPackets(out, plane []byte) []byte {
	for len(plane) > 0 {
		start := findRun(plane)
		for literals := range slices.Chunk(plane[:start], 128) {
			out = append(append(out, byte(len(literals))), literals...)
		}
		if plane = plane[start:]; len(plane) > 0 {
			n := shortestRun
			for n < min(len(plane), 127) && plane[n] == plane[0] {
				n++
			}
			out, plane = append(out, byte(128+n), plane[0]), plane[n:]
		}
	}
	return out
}

// shortestRun is the least for which it pays to end a packet of literals.
const shortestRun = 4

// findRun returns where the first run starts, or the length if there is none.
func findRun(plane []byte) int {
	for i := 0; i+shortestRun <= len(plane); i++ {
		if word := le.Uint32(plane[i:]); word>>8 == word&0xFFFFFF {
			return i
		}
	}
	return len(plane)
}
