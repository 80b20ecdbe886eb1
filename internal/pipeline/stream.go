package pipeline

import (
	"context"
	"io"
	"sync"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// A Stream is the sink of a file that holds a texture's bytes in the order of
// [texture.Texture.Data]. It keeps a strip only until those before it are written.
type Stream struct {
	w    io.Writer
	desc texture.Desc

	mu      sync.Mutex
	written sync.Cond
	writing bool
	due     int64 // the offset of the strip that is to be written next
	early   map[int64]kept
}

type kept struct {
	memory *[]byte
	size   int
}

// mostAhead is how many bytes of a top level may be made ahead of a write that is under
// way. Nothing holds them back while the strip that is due is still being made.
const mostAhead = 8 << 20

// NewStream returns a sink that writes what desc describes. It calls Write from any
// goroutine, but one call at a time.
func NewStream(w io.Writer, desc texture.Desc) *Stream {
	s := &Stream{w: w, desc: desc, early: map[int64]kept{}}
	s.written.L = &s.mu
	return s
}

// Put implements [Sink].
func (s *Stream) Put(ctx context.Context, strip Strip) error {
	at := rowOffset(s.desc, strip.Item, strip.Level, strip.Y, strip.Z)
	bytes := strip.Pix[:strip.SlicePitch]
	if !s.begin(at, strip.Level == 0) {
		memory, err := alloc.Borrow(len(bytes))
		if err != nil {
			return err
		}
		if copy(*memory, bytes); s.keep(at, kept{memory, len(bytes)}) {
			return nil
		}
		alloc.Return(memory)
	}
	return s.drain(ctx, bytes)
}

// begin reports whether a strip is due. One of a top level that is far ahead waits
// first, but only while a write is under way, and so never for ever. The smaller
// levels come long before they are due, and cannot be held back.
func (s *Stream) begin(at int64, top bool) (due bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for top && s.writing && at-s.due > mostAhead {
		s.written.Wait()
	}
	s.writing = s.writing || at == s.due
	return at == s.due
}

// keep puts a strip by, unless it has come due meanwhile.
func (s *Stream) keep(at int64, strip kept) (isKept bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if at == s.due {
		s.writing = true
		return false
	}
	s.early[at] = strip
	return true
}

// drain writes the strip that is due, and then those that wait behind it.
func (s *Stream) drain(ctx context.Context, bytes []byte) error {
	failed := true // which a panic leaves so
	defer func() {
		if failed {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.writing = false
			s.written.Broadcast()
		}
	}()
	for next := (kept{}); ctx.Err() == nil; bytes = (*next.memory)[:next.size] {
		if _, err := s.w.Write(bytes); err != nil {
			return err
		}
		if next.memory != nil {
			alloc.Return(next.memory)
		}
		if next = s.advance(len(bytes)); next.memory == nil {
			failed = false
			return nil
		}
	}
	return ctx.Err()
}

// advance counts bytes as written, and takes out the strip that follows them, if it is there.
func (s *Stream) advance(written int) kept {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.due += int64(written)
	next := s.early[s.due]
	delete(s.early, s.due)
	s.writing = next.memory != nil
	s.written.Broadcast()
	return next
}
