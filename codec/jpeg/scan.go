package jpeg

import (
	"context"
	"io"

	"github.com/texkiln/texkiln/texture"
)

// A scan is one pass over the picture: over whole blocks if it is sequential,
// and over some bits of some coefficients if it is progressive.
type scan struct {
	number          int   // from 1
	start, end      int64 // of its data in the file
	parts           []scanPart
	restartInterval int // in MCUs, or 0

	progressive bool
	first, last uint // coefficients
	shift       uint // the lowest bit
	refines     bool // it holds only that bit

	bits         *bitReader
	untilRestart int
	restarts     int
	endRun       int  // blocks still to come that have no new coefficients
	junk         bool // came before a restart marker
}

// A scanPart is a component's share in a scan.
type scanPart struct {
	*component
	dc, ac     *huffmanCode
	prediction int16 // of the next DC coefficient
}

// A strip is the blocks of a row of MCUs, while they are being decoded.
type strip struct {
	index        int
	coefficients []int16
	nonzero      []uint64 // for each block, a bit for each AC coefficient; only if progressive
}

func (s *strip) block(i int) *block { return (*block)(s.coefficients[i*blockSize:]) }

// band returns a bit for each of the scan's coefficients.
func (s *scan) band() uint64 { return 2<<(s.last%blockSize) - 1<<(s.first%blockSize) }

// open prepares to decode from the top.
func (s *scan) open(ctx context.Context, file *io.SectionReader) error {
	for _, p := range s.parts {
		for _, code := range [...]*huffmanCode{p.dc, p.ac} {
			if err := code.build(); err != nil {
				return err
			}
		}
	}
	if s.bits == nil {
		s.bits = bitReaders.Get().(*bitReader)
	}
	s.bits.in.reset(ctx, file, s.start, min(s.end, file.Size()))
	s.restarts = 0
	s.startInterval()
	return nil
}

func (s *scan) release() {
	for _, p := range s.parts {
		p.dc.release()
		p.ac.release()
	}
	if s.bits != nil {
		s.bits.in.ctx, s.bits.in.file = nil, nil
		bitReaders.Put(s.bits)
		s.bits = nil
	}
}

func (s *scan) startInterval() {
	for i := range s.parts {
		s.parts[i].prediction = 0
	}
	s.untilRestart, s.endRun = s.restartInterval, 0
	s.bits.startInterval()
}

// decode adds the scan's share to a strip.
func (s *scan) decode(f *frame, dst *strip) error {
	// The MCU of a scan with one component is a block, and such a scan has none for padding.
	wide, rows := f.mcusWide, 1
	if c := s.parts[0]; len(s.parts) == 1 {
		wide, rows = ceilDiv(c.width, blockEdge), min(c.v, ceilDiv(c.height, blockEdge)-dst.index*c.v)
	}
	for row := range rows {
		for x := 0; x < wide; {
			end := wide
			if s.restartInterval > 0 {
				if s.untilRestart == 0 && !s.restart() {
					return s.explain(f, dst)
				}
				end = min(wide, x+s.untilRestart)
				s.untilRestart -= end - x
			}
			if len(s.parts) > 1 {
				s.decodeInterleaved(dst, x, end)
			} else {
				p := &s.parts[0]
				first := p.first + row*p.blocksWide
				s.decodeBlocks(dst, p, first+x, first+end)
			}
			if s.bits.damaged || s.bits.overrun() {
				return s.explain(f, dst)
			}
			x = end
		}
	}
	return nil
}

// decodeInterleaved decodes the MCUs from x to end.
func (s *scan) decodeInterleaved(dst *strip, x, end int) {
	for ; x < end; x++ {
		for i := range s.parts {
			p := &s.parts[i]
			first := p.first + x*p.h
			for range p.v {
				s.decodeBlocks(dst, p, first, first+p.h)
				first += p.blocksWide
			}
		}
	}
}

// decodeBlocks decodes the blocks from i to end, unless the data fails first.
func (s *scan) decodeBlocks(dst *strip, p *scanPart, i, end int) {
	for r := s.bits; i < end && r.ready(); i++ {
		switch {
		case !s.progressive:
			r.sequentialBlock(dst.block(i), p)
		case s.first == 0 && !s.refines:
			s.firstDC(dst.block(i), p)
		case s.first == 0:
			s.refineDC(dst.block(i))
		case s.endRun > 0 && dst.nonzero[i]&s.band() == 0:
			i += s.skipRun(dst.nonzero[i:end]) - 1
		case !s.refines:
			dst.nonzero[i] |= s.firstAC(dst.block(i), p.ac.table)
		default:
			dst.nonzero[i] |= s.refineAC(dst.block(i), p.ac.table, dst.nonzero[i]&s.band())
		}
	}
}

// skipRun passes the blocks of an end-of-band run that have nothing to refine,
// and returns their number. A few bytes can ask for millions, so it must be quick.
func (s *scan) skipRun(nonzero []uint64) int {
	n, band := min(s.endRun, len(nonzero)), s.band()
	if s.refines {
		for i, mask := range nonzero[:n] {
			if mask&band != 0 {
				n = i
				break
			}
		}
	}
	s.endRun -= n
	return n
}

// restart moves to the next interval. It is false if the marker is not the one
// that is due, which means that data has been lost.
func (s *scan) restart() bool {
	m, left := s.bits.endInterval()
	if m != rst0+marker(s.restarts%8) || left == unread {
		s.bits.marker, s.bits.damaged = m, m.restart()
		return false
	}
	s.restarts, s.junk = s.restarts+1, s.junk || left == junk
	s.startInterval()
	return true
}

// explain says why the scan could not fill a strip.
func (s *scan) explain(f *frame, dst *strip) error {
	r, row := s.bits, dst.index*blockEdge*f.maxV
	switch {
	case r.in.err != nil:
		return r.in.err
	case r.marker.restart() || r.damaged && !r.overrun():
		return texture.Invalidf("the data of scan %d is damaged near row %d of %d", s.number, row, f.height)
	}
	return texture.Invalidf("the file is cut short: the data of scan %d ends near row %d of %d", s.number, row, f.height)
}
