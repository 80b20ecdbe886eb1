package pipeline

import (
	"context"
	"io"

	"github.com/texkiln/texkiln/texture"
)

// A Sink takes the finished strips of a result. Nothing is ever read back from it,
// so it may be a file, or a device's write-combined memory.
type Sink interface {
	// Put is given each strip once, in any order, and by several goroutines at once.
	// The strip's bytes last only until it returns.
	Put(context.Context, Strip) error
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

// Put is for a sink that wraps this one. The pipeline itself works in place.
func (m Memory) Put(_ context.Context, s Strip) error {
	m.Surface(s.Item, s.Level).Box(0, s.Y, s.Z, s.Width, s.Height, 1).CopyFrom(s.Surface)
	return nil
}

// A Filler is memory that reads a range of a texture's bytes for itself, as a device's upload does.
type Filler interface {
	Fill(offset, size int64, src io.ReaderAt) error
}

// Staged is the sink of a texture on its way to a device. A plan that changes no byte
// gives it no strips: the source is read straight into its memory.
type Staged struct {
	To   Filler
	Desc texture.Desc
}

// Offset returns where a row of a slice starts among the texture's bytes.
func (s Staged) Offset(item, level, y, z int) int64 { return rowOffset(s.Desc, item, level, y, z) }

func rowOffset(d texture.Desc, item, level, y, z int) int64 {
	l := d.Layout(level)
	return d.Offset(item, level) + int64(z)*int64(l.SlicePitch) + int64(l.Format.Rows(y))*int64(l.Pitch)
}

// Put implements [Sink].
func (s Staged) Put(_ context.Context, strip Strip) error {
	at := s.Offset(strip.Item, strip.Level, strip.Y, strip.Z)
	return s.To.Fill(at, int64(strip.SlicePitch), &placed{strip.Pix, at})
}

// placed is some of a texture's bytes, from an offset on.
type placed struct {
	bytes  []byte
	offset int64
}

func (p *placed) ReadAt(dst []byte, offset int64) (int, error) {
	return copy(dst, p.bytes[offset-p.offset:][:len(dst)]), nil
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
		return Target{Surface: m.Surface(item, level), item: item, level: level}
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
	g.add(step{out: stored.outline(), in: []*Sheet{stored}, work: func(w *worker, b Band) error {
		return dst.sink.Put(w.ctx, Strip{stored.view(b), dst.item, dst.level, b.Y, b.Z})
	}})
	return stored
}
