package pnm

import (
	"io"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// findText prepares to read samples that are written as decimal numbers. Each row
// becomes binary samples, and goes on as those do.
func (p *Reader) findText(r *io.SectionReader, start int64) error {
	read, shortest := p.readNumbers, int64(2)
	if p.bitmap {
		read, shortest = readBits, 1
	}
	samples := p.width * p.channels
	if err := raster.Need(r, "even the shortest text of the picture", start, shortest*int64(samples)*int64(p.height)); err != nil {
		return err
	}
	stored, err := alloc.Zeroed(samples * p.sampleSize())
	if err != nil {
		return err
	}
	convert := p.converter()
	rows := &raster.Coded[struct{}]{
		File: r, Offset: start, Height: p.height, Out: p.desc.Format.Pitch(p.width),
		Decode: func(in *raster.Window, _ *struct{}, dst []byte) error {
			err := read(in, stored)
			if convert == nil || dst == nil {
				copy(dst, stored)
			} else {
				convert(dst, stored)
			}
			return err
		},
	}
	p.rows = rows
	return rows.Verify()
}

func (h header) readNumbers(in *raster.Window, dst []byte) error {
	for size := h.sampleSize(); len(dst) > 0; dst = dst[size:] {
		n, used := quickNumber(in.Data)
		if in.Data = in.Data[used:]; used == 0 {
			var err error
			if n, err = readNumber(in); err != nil {
				return err
			}
		}
		n = min(n, h.maxValue)
		dst[0], dst[size-1] = byte(n>>8), byte(n)
	}
	return nil
}

// quickNumber reads the usual case: white space, a few digits, and more white space.
// It uses no bytes in any other.
func quickNumber(text []byte) (n, used int) {
	for used < len(text) && isSpace(text[used]) {
		used++
	}
	for end := min(len(text)-1, used+6); used < end && text[used]-'0' <= 9; used++ {
		if n = 10*n + int(text[used]-'0'); isSpace(text[used+1]) {
			return n, used + 1
		}
	}
	return 0, 0
}

// readBits reads a PBM's digits, which need no space between them, as 0 for black and 1 for white.
func readBits(in *raster.Window, dst []byte) error {
	for i := range dst {
		if !skipSpace(in) {
			return raster.ErrShort
		}
		if in.Data[0]&^1 != '0' {
			return texture.Invalidf("%+q stands where a 0 or a 1 should be", in.Data[:1])
		}
		dst[i], in.Data = '1'-in.Data[0], in.Data[1:]
	}
	return nil
}
