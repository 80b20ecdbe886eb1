package codec

import (
	"iter"

	"github.com/texkiln/texkiln/codec/tiff"
	"github.com/texkiln/texkiln/internal/fault"
	"github.com/texkiln/texkiln/texture"
)

// Frames yields r, and then a reader for each later frame of a GIF or page of a TIFF.
// Those last until the next is asked for. An error ends them.
func (r *Reader) Frames(opts texture.ReadOptions) iter.Seq2[*Reader, error] {
	return func(yield func(*Reader, error) bool) {
		if !yield(r, nil) {
			return
		}
		lend := func(frame source, err error) bool {
			if err != nil {
				yield(nil, fault.WithoutPath(err))
				return false
			}
			defer frame.Close()
			return yield(&Reader{source: frame, kind: r.kind, path: r.path}, nil)
		}
		switch first := r.source.(type) {
		case gifReader:
			first.following(lend)
		case *tiff.Reader:
			first.Following(opts)(func(page *tiff.Reader, err error) bool { return lend(page, err) })
		}
	}
}
