package pipeline

import (
	"io"
	"sync"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// A Sink takes the finished strips of a result. Nothing is ever read back from it,
// so it may be a file, or a device's write-combined memory.
type Sink interface {
	// Put is given each strip once, in any order, and by several goroutines at once.
	// The strip's bytes last only until it returns.
	Put(Strip) error
}

// A Strip is some whole rows of blocks of one slice, without padding.
type Strip struct {
	texture.Surface
	Item, Level int
	Y, Z        int // of its first texel
}

// Memory is the sink of a texture in ordinary memory. It alone is given no copies:
// a level's last step works in its bytes, and the next level may read them there.
type Memory struct{ *texture.Texture }

// Put implements [Sink].
func (m Memory) Put(s Strip) error {
	m.Surface(s.Item, s.Level).Box(0, s.Y, s.Z, s.Width, s.Height, 1).CopyFrom(s.Surface)
	return nil
}

// A Target is where one level goes: into the surface's bytes, or else to a sink.
type Target struct {
	texture.Surface
	sink        Sink
	item, level int
}

// TargetOf returns one level of one item of a sink, which holds what desc describes.
func TargetOf(sink Sink, desc texture.Desc, item, level int) Target {
	if m, ok := sink.(Memory); ok {
		return Target{Surface: m.Surface(item, level)}
	}
	return Target{desc.Layout(level), sink, item, level}
}

// place makes a sheet end up in dst, and returns it as later levels are to see it:
// what is stored, and not how it came to be.
func (g *Graph) place(dst Target, s *Sheet) *Sheet {
	if s.Pix != nil {
		s = g.each(s, dst.Surface, s.Format, 1, func(dst, src texture.Surface) error {
			dst.CopyFrom(src)
			return nil
		})
	}
	stored := resident(dst.Surface)
	stored.rows, stored.strips = s.rows, s.strips
	if dst.sink == nil {
		// The sheet has no home yet, so it is simply made there.
		s.Pix, s.Pitch, s.SlicePitch = dst.Pix, dst.Pitch, dst.SlicePitch
		return stored
	}
	g.add(step{out: stored.outline(), in: []*Sheet{stored}, work: func(_ *worker, b Band) error {
		return dst.sink.Put(Strip{stored.view(b), dst.item, dst.level, b.Y, b.Z})
	}})
	return stored
}

// A Stream is the sink of a file that holds a texture's bytes in the order of
// [texture.Texture.Data]. It keeps a strip only until those before it are written.
type Stream struct {
	w    io.Writer
	desc texture.Desc

	mu    sync.Mutex
	due   int64 // the offset of the strip that is to be written next
	early map[int64]kept
}

type kept struct {
	memory *[]byte
	size   int
}

// NewStream returns a sink that writes what desc describes, one call of Write at a time.
func NewStream(w io.Writer, desc texture.Desc) *Stream {
	return &Stream{w: w, desc: desc, early: map[int64]kept{}}
}

// Put implements [Sink].
func (s *Stream) Put(strip Strip) error {
	level := s.desc.Layout(strip.Level)
	at := s.desc.Offset(strip.Item, strip.Level) + int64(strip.Z)*int64(level.SlicePitch) + int64(level.Format.Rows(strip.Y))*int64(level.Pitch)
	bytes := strip.Pix[:strip.SlicePitch]

	s.mu.Lock()
	isDue := at == s.due
	s.mu.Unlock()
	if !isDue {
		memory, err := alloc.Borrow(len(bytes))
		if err != nil {
			return err
		}
		copy(*memory, bytes)
		s.mu.Lock()
		if isDue = at == s.due; !isDue {
			s.early[at] = kept{memory, len(bytes)}
		}
		s.mu.Unlock()
		if !isDue {
			return nil
		}
		alloc.Return(memory)
	}

	// Whoever has the strip that is due also writes those that wait behind it.
	for next := (kept{}); ; bytes = (*next.memory)[:next.size] {
		if _, err := s.w.Write(bytes); err != nil {
			return err
		}
		if next.memory != nil {
			alloc.Return(next.memory)
		}
		if next = s.advance(len(bytes)); next.memory == nil {
			return nil
		}
	}
}

// advance counts bytes as written, and takes out the strip that follows them, if it is there.
func (s *Stream) advance(written int) kept {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.due += int64(written)
	next := s.early[s.due]
	delete(s.early, s.due)
	return next
}
