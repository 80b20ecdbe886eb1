package codec

import (
	"context"
	"errors"
	"image"
	"io"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/texture"
)

// A watchedFile fails once a context ends, and remembers why it failed, which
// the decoders do not always pass on.
type watchedFile struct {
	ctx  context.Context
	file io.ReaderAt
	err  error
}

func (w *watchedFile) ReadAt(dst []byte, offset int64) (int, error) {
	if w.err = w.ctx.Err(); w.err != nil {
		return 0, w.err
	}
	n, err := w.file.ReadAt(dst, offset)
	if !errors.Is(err, io.EOF) {
		w.err = err
	}
	return n, err
}

// guard runs one of Go's own decoders, and turns its failures into ours.
func guard[T any](ctx context.Context, r *io.SectionReader, decode func(io.Reader) (T, error)) (result T, err error) {
	file := &watchedFile{ctx: ctx, file: r}
	defer func() {
		if cause := recover(); cause != nil {
			err = texture.Invalidf("the file is damaged: %v", cause)
		}
	}()
	result, err = decode(io.NewSectionReader(file, 0, r.Size()))
	switch {
	case file.err != nil || err == nil:
		return result, file.err
	case strings.HasSuffix(err.Error(), "EOF"): // package gif does not wrap its causes
		return result, texture.Invalidf("the file is cut short")
	}
	return result, texture.Invalidf("%v", err)
}

// An imageReader has one of Go's own decoders make a whole picture, when the
// first rows are asked for.
type imageReader struct {
	desc        texture.Desc
	orientation int
	file        *io.SectionReader
	decode      func(io.Reader) (image.Image, error)
	readRow     func(dst []byte, img image.Image, y int)
	image       image.Image
}

func (r *imageReader) Describe() texture.Desc { return r.desc }
func (r *imageReader) Orientation() int       { return r.orientation }
func (r *imageReader) Forgiven() quirk.List   { return nil }
func (r *imageReader) Close() error           { return nil }

func (r *imageReader) ReadRows(ctx context.Context, _, _, row int, dst []byte) error {
	if r.image == nil {
		img, err := guard(ctx, r.file, r.decode)
		if err != nil {
			return err
		}
		r.image = img
	}
	for texels := range slices.Chunk(dst, r.desc.Format.Pitch(r.desc.Width)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		r.readRow(texels, r.image, row)
		row++
	}
	return nil
}
