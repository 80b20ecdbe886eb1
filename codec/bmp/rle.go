package bmp

import (
	"math"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/texture"
)

// What may follow a count of zero. Any other value is a number of literal texels.
const endOfRow, endOfPicture, jump = 0, 1, 2

// A position is where the next texel goes: so many rows on, and so far into that row.
type position struct{ rows, x int }

// A decoder expands RLE4, RLE8 and RLE24: a count and what to repeat, or zero and a command.
type decoder struct {
	width, bits int
	texel       int // the bytes in a delivered texel
	quirks      *quirk.List
	skipped     bool
}

func (d *decoder) row(in *raster.Window, p *position, dst []byte) error {
	clear(dst)
	if p.rows > 0 {
		p.rows--
		d.noteGap()
		return nil
	}
	x := p.x
	for {
		if d.bits == 8 {
			in.Data, x = expandRuns(dst, in.Data, x, d.width)
		}
		if !in.Fill(2) {
			if x >= d.width { // the last row is whole, and only its end is not marked
				p.x = 0
				return nil
			}
			return raster.ErrShort
		}
		count, command := int(in.Data[0]), int(in.Data[1])
		size, stored := 1+d.texel, d.texel
		switch {
		case count > 0:
		case command == endOfRow || command == endOfPicture:
			if x < d.width {
				d.noteGap()
			}
			in.Data, *p = in.Data[2:], position{rows: command * math.MaxInt32}
			return nil
		case command == jump:
			size, stored = 4, 2
		default:
			stored, _ = rowSize(command, d.bits)
			stored += stored & 1
			size = 2 + stored
		}
		if !in.Fill(size) {
			return raster.ErrShort
		}
		src := in.Data[size-stored : size]
		in.Data = in.Data[size:]
		switch {
		case count > 0:
			x = d.paint(dst, src, x, count, true)
		case command == jump:
			d.noteGap()
			if x = min(x+int(src[0]), d.width); src[1] > 0 {
				*p = position{int(src[1]) - 1, x}
				return nil
			}
		default:
			x = d.paint(dst, src, x, command, false)
		}
	}
}

// end refuses data that has left out texels and then goes on past the picture.
// That is what zeros in place of the file's end look like, since two of them end a row.
func (d *decoder) end(in *raster.Window, p position) error {
	const spareRows = 2 // that some encoders end before they end the picture
	if p.rows > 0 {
		return nil
	}
	for range 1 + spareRows {
		if !in.Fill(2) || in.Data[0] == 0 && in.Data[1] == endOfPicture {
			return nil
		}
		in.Skip(2)
	}
	if d.skipped {
		return texture.Invalidf("the run-length coding is damaged: it leaves out texels, and goes on after the last row")
	}
	d.quirks.Add(quirk.NoEnding)
	return nil
}

// paint puts n texels at x, and returns the next x. Encoders often run on into a
// row's padding, so what lies past the end is dropped.
func (d *decoder) paint(row, src []byte, x, n int, run bool) int {
	end := min(x+n, d.width)
	if row == nil {
		return end
	}
	switch dst := row[x*d.texel : end*d.texel]; {
	case d.bits == 4 && run:
		raster.Repeat(dst, []byte{src[0] >> 4, src[0] & 15})
	case d.bits == 4:
		for i := range dst {
			dst[i] = src[i/2] >> (4 - i&1*4) & 15
		}
	case run:
		raster.Repeat(dst, src)
	default:
		copy(dst, src)
	}
	return end
}

// expandRuns is the fast path for RLE8's runs. It writes whole words, and clears
// the one after the last run, so it stops before the end of the row.
func expandRuns(row, src []byte, x, width int) ([]byte, int) {
	start := x
	for ; len(src) >= 2 && src[0] > 0 && x+int(src[0])+8 <= width; src = src[2:] {
		end, word := x+int(src[0]), uint64(src[1])*0x0101010101010101
		for ; row != nil && x < end; x += 8 {
			le.PutUint64(row[x:], word)
		}
		x = end
	}
	if row != nil && x > start {
		le.PutUint64(row[x:], 0)
	}
	return src, x
}

func (d *decoder) noteGap() {
	if !d.skipped {
		d.skipped = true
		d.quirks.Add(quirk.SkippedTexels)
	}
}
