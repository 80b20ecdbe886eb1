package jpeg

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"math"

	"github.com/texkiln/texkiln/codec/internal/raster"
)

// findEnd returns the length of a file that is arriving: up to EOI, or to where
// more has followed a segment than any scan of the picture could hold.
func findEnd(r *io.SectionReader) int64 {
	const (
		junkBytes = 1 << 20
		// A coefficient takes at most 27 bits, and stuffing may double them.
		sampleBytes = 7
		frameBytes  = 10 // the marker, and SOF up to its count of components
	)
	in, room := raster.NewWindow(r, 0), int64(junkBytes)
	for giveUp := room; in.Offset() < giveUp && in.Fill(2); {
		switch m := marker(in.Data[1]); {
		case in.Data[0] != 0xFF:
			before, _, _ := bytes.Cut(in.Data, []byte{0xFF})
			in.Skip(int64(len(before)))
		case m == 0xFF:
			in.Skip(1)
		case m == eoi:
			return in.Offset() + 2
		case m == 0 || m.standalone() || !in.Fill(4):
			in.Skip(2)
		default:
			if m >= sof0 && m <= sof2 && in.Fill(frameBytes) {
				height := cmp.Or(binary.BigEndian.Uint16(in.Data[5:]), math.MaxUint16) // or DNL gives it
				room = junkBytes + sampleBytes*int64(height)*int64(binary.BigEndian.Uint16(in.Data[7:]))*int64(in.Data[9])
			}
			in.Skip(2 + int64(binary.BigEndian.Uint16(in.Data[2:])))
			giveUp = in.Offset() + room
		}
	}
	return raster.Length(r, in.Offset()+1) // with the last byte, which is too few for a marker
}
