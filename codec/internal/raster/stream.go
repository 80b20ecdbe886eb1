package raster

import (
	"io"
	"math"

	"github.com/texkiln/texkiln/codec/internal/spool"
)

// Endless is the size of a file that is still arriving from a stream. Such a file
// is opened only to find where its picture ends: a reader asks for [Length] up to
// there, and no further than it must. What came is then opened as any other file.
const Endless = 1 << 62

// arriving returns the spool that r is a section of, and where, if its stream is still being read.
func arriving(r *io.SectionReader) (s *spool.Spool, start int64) {
	for {
		outer, offset, size := r.Outer()
		switch start += offset; outer := outer.(type) {
		case *io.SectionReader:
			r = outer
			continue
		case *spool.Spool:
			if size == Endless {
				return outer, start
			}
		}
		return nil, 0
	}
}

// IsArriving reports whether a file is still arriving from a stream.
func IsArriving(r *io.SectionReader) bool {
	s, _ := arriving(r)
	return s != nil
}

// Length returns the length of a file, or n if that is less.
func Length(r *io.SectionReader, n int64) int64 { return min(Arrived(r, n), n) }

// Arrived returns the length of a file. Of one that is still arriving, it waits
// for n bytes, and counts those that have come by then.
func Arrived(r *io.SectionReader, n int64) int64 {
	if s, start := arriving(r); s != nil {
		return min(max(s.Reach(start+min(n, r.Size()))-start, 0), r.Size())
	}
	return r.Size()
}

// Remain returns how many of size bytes at an offset the file has.
func Remain(r *io.SectionReader, offset, size int64) int64 {
	return max(Length(r, offset+min(size, math.MaxInt64-offset))-offset, 0)
}
