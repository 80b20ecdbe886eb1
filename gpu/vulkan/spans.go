package vulkan

import "math/bits"

// A span is a range of a block, free or in use.
type span struct {
	block         *block
	offset, size  uint64
	free          bool
	before, after *span // its neighbours in the block
	prev, next    *span // its neighbours in a bin, if it is free
}

// A freeList divides blocks into spans. Free spans are binned by the power of two
// below their size and merged with their neighbours, so every call takes constant time.
type freeList struct {
	bins     [64]*span
	occupied uint64 // a bit for each bin that is not empty
}

func binOf(size uint64) int { return bits.Len64(size) - 1 }

func alignUp(n, alignment uint64) uint64 { return (n + alignment - 1) / alignment * alignment }

// take returns a span of a size at a multiple of alignment, or nil.
func (l *freeList) take(size, alignment uint64) *span {
	const triesPerBin = 4
	for bins := l.occupied >> binOf(size) << binOf(size); bins != 0; bins &= bins - 1 {
		s := l.bins[bits.TrailingZeros64(bins)]
		for try := 0; s != nil && try < triesPerBin; s, try = s.next, try+1 {
			gap := -s.offset & (alignment - 1)
			if gap+size > s.size {
				continue
			}
			l.remove(s)
			if gap > 0 {
				front := s
				s = front.split(gap)
				l.insert(front)
			}
			if s.size > size {
				l.insert(s.split(size))
			}
			return s
		}
	}
	return nil
}

// split shortens a span to n bytes and returns the rest.
func (s *span) split(n uint64) *span {
	rest := &span{block: s.block, offset: s.offset + n, size: s.size - n, before: s, after: s.after}
	if s.after != nil {
		s.after.before = rest
	}
	s.size, s.after = n, rest
	return rest
}

// give frees a span, and returns the free span that it has become part of.
func (l *freeList) give(s *span) *span {
	if s.after != nil && s.after.free {
		l.remove(s.after)
		s.absorbNext()
	}
	if s.before != nil && s.before.free {
		s = s.before
		l.remove(s)
		s.absorbNext()
	}
	l.insert(s)
	return s
}

func (s *span) absorbNext() {
	s.size, s.after = s.size+s.after.size, s.after.after
	if s.after != nil {
		s.after.before = s
	}
}

func (l *freeList) insert(s *span) {
	bin := binOf(s.size)
	s.free, s.prev, s.next = true, nil, l.bins[bin]
	if s.next != nil {
		s.next.prev = s
	}
	l.bins[bin] = s
	l.occupied |= 1 << bin
}

func (l *freeList) remove(s *span) {
	if s.next != nil {
		s.next.prev = s.prev
	}
	if s.prev != nil {
		s.prev.next = s.next
	} else if bin := binOf(s.size); s.next != nil {
		l.bins[bin] = s.next
	} else {
		l.bins[bin] = nil
		l.occupied &^= 1 << bin
	}
	s.free, s.prev, s.next = false, nil, nil
}
