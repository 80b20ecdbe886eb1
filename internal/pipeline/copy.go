package pipeline

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/fault"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/texture"
)

// copyBytes is about what one thread reads at a time. The GPU can copy a piece while the next is read.
const copyBytes = 1 << 20

// copyInto runs a plan that changes no byte, if the source stores its bytes as they are to be.
// It needs no graph, and the reads land in the sink's own memory. Otherwise it reports false.
func copyInto(ctx context.Context, src texture.Source, plan *Plan, sink Sink) (copied bool, err error) {
	var to Staged
	switch sink := sink.(type) {
	case Staged:
		to = sink
	case Memory:
		to = Staged{memoryFiller(sink.Data), sink.Desc}
	default:
		return false, nil
	}
	// If the plan fills only the sink's first levels, the items lie further apart there.
	if to.Desc.Levels != plan.Out.Levels || !plan.changesNothing() {
		return false, nil
	}
	from := locate(src, plan)
	if from == nil {
		return false, nil
	}
	all := plan.Out.Bytes()
	if all > copyBytes {
		return true, copyPieces(ctx, to.To, from, cutRows(plan.Out), plan.Threads, plan.Progress)
	}
	if err = ctx.Err(); err == nil {
		err = to.To.Fill(0, all, from)
	}
	if err == nil && plan.Progress != nil {
		plan.Progress(1, 1)
	}
	return true, err
}

// copyPieces fills the pieces between some cuts, side by side.
func copyPieces(ctx context.Context, to Filler, from io.ReaderAt, cuts []int64, threads int, progress func(done, total int)) error {
	pieces := len(cuts) - 1
	if pieces <= 2 {
		threads = 1 // waking another would take about as long as it saves
	}
	var reporting sync.Mutex
	done := 0
	return work.Each(ctx, threads, pieces, func(_ *work.Worker, i int) error {
		err := to.Fill(cuts[i], cuts[i+1]-cuts[i], from)
		if err == nil && progress != nil {
			reporting.Lock()
			defer reporting.Unlock()
			done++
			progress(done, pieces)
		}
		return err
	})
}

// changesNothing reports whether every level of the result has the bytes of one of the source's.
func (p *Plan) changesNothing() bool {
	if p.Kept < p.Out.Levels || p.Profile != nil {
		return false
	}
	return Copies(p.Out.Layout(0), p.In.Layout(p.Skip), &p.Load)
}

// Copies reports whether a pass would give dst the bytes of src as they are.
func Copies(dst, src texture.Surface, pass *Pass) bool {
	return pass.RDO == 0 && sameSize(dst, src) && sameStorage(dst, src) && !newProgram(pass, dst, resident(src), false).edits
}

// cutRows returns where pieces of a texture's bytes start, and then where the last ends. Small
// levels go together. A large one is cut at multiples of 16 rows, as some GPUs' copy engines need.
func cutRows(d texture.Desc) []int64 {
	const rowsTogether = 16
	cuts, at := []int64{0}, int64(0)
	for range d.Items {
		for level := range d.Levels {
			s := d.Layout(level)
			step := int64(max(copyBytes/s.Pitch/rowsTogether, 1)*rowsTogether) * int64(s.Pitch)
			for end := at + int64(s.SlicePitch)*int64(s.Depth); at < end; {
				next := min(at+step, end)
				if last := cuts[len(cuts)-1]; at > last && next-last > copyBytes {
					cuts = append(cuts, at)
				}
				at = next
			}
		}
	}
	return append(cuts, at)
}

// A stored reads the bytes of a result from where they lie in its source.
type stored struct {
	file io.ReaderAt
	runs []storedRun
}

// A storedRun is bytes that follow each other in the result, up to an end, and in the file too.
type storedRun struct{ end, shift int64 }

// locate finds the result's bytes, or returns nil. A type that only embeds
// one of these two may deliver other rows, so is not looked into.
func locate(src texture.Source, plan *Plan) *stored {
	s := new(stored)
	var find func(item, level int) (offset, size int64)
	switch src := src.(type) {
	case *codec.Reader:
		s.file, find = src.File(), src.Locate
	case *texture.Texture:
		s.file, find = bytes.NewReader(src.Data), func(item, level int) (offset, size int64) {
			offset = src.Offset(item, level)
			return offset, int64(len(src.Data)) - offset
		}
	default:
		return nil
	}
	out := plan.Out
	chain := out.Offset(1, 0)
	for item := range out.Items {
		at, end := int64(item)*chain, int64(item+1)*chain
		for level := 0; at < end; level++ {
			offset, size := find(item, plan.Skip+level)
			if size <= 0 {
				return nil
			}
			if size < end-at {
				l := out.Layout(level)
				size = int64(l.SlicePitch) * int64(l.Depth)
			}
			run := storedRun{end: min(at+size, end), shift: offset - at}
			if n := len(s.runs); n > 0 && s.runs[n-1].shift == run.shift {
				s.runs = s.runs[:n-1]
			}
			s.runs, at = append(s.runs, run), run.end
		}
	}
	return s
}

func (s *stored) ReadAt(dst []byte, at int64) (done int, err error) {
	i, _ := slices.BinarySearchFunc(s.runs, at+1, func(r storedRun, at int64) int { return cmp.Compare(r.end, at) })
	for ; done < len(dst); i++ {
		part := dst[done:][:min(int64(len(dst)-done), s.runs[i].end-at)]
		if n, err := s.file.ReadAt(part, at+s.runs[i].shift); n < len(part) {
			if errors.Is(err, io.EOF) {
				err = texture.Invalidf("the file was cut short while it was being read")
			}
			return done + n, fault.WithoutPath(err)
		}
		done, at = done+len(part), at+int64(len(part))
	}
	return done, nil
}

type memoryFiller []byte

func (m memoryFiller) Fill(offset, size int64, src io.ReaderAt) error {
	_, err := src.ReadAt(m[offset:][:size], offset)
	return err
}
