package codec

import (
	"cmp"
	"context"
	"image"
	"io"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/texture"
)

// guard runs one of Go's own decoders, and turns its failures into ours.
func guard[T any](r *io.SectionReader, decode func(io.Reader) (T, error)) (result T, err error) {
	file := &raster.Watched{File: r}
	defer func() {
		if cause := recover(); cause != nil {
			err = texture.Invalidf("the file is damaged: %v", cause)
		}
	}()
	result, err = decode(io.NewSectionReader(file, 0, r.Size()))
	switch {
	case file.Err != nil || err == nil:
		return result, file.Err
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
	profile     []byte
	file        *io.SectionReader
	memory      int64 // that decode takes at most
	decode      func(io.Reader) (image.Image, error)
	readRow     func(dst []byte, img image.Image, y int)
	image       image.Image
	quirks      quirk.List
}

func (r *imageReader) Describe() texture.Desc { return r.desc }
func (r *imageReader) Orientation() int       { return r.orientation }
func (r *imageReader) Forgiven() quirk.List   { return r.quirks }
func (r *imageReader) Close() error           { return nil }

func (r *imageReader) Annotate(notes *texture.Notes) { notes.Space.Profile = string(r.profile) }

// decodeWhole returns as soon as its context ends. The decoders stop only at their
// next read, which may be seconds away, so one is then left to end by itself.
func (r *imageReader) decodeWhole(ctx context.Context) (image.Image, error) {
	if err := cmp.Or(ctx.Err(), alloc.Check(r.memory)); err != nil {
		return nil, err
	}
	if err := work.Hold(ctx, r.memory); err != nil {
		return nil, err
	}
	file := &cancellable{ctx: ctx, file: r.file}
	defer file.use(ctx) // which waits for a read that is under way
	var img image.Image
	done := make(chan error, 1)
	go func() {
		var err error
		img, err = guard(io.NewSectionReader(file, 0, r.file.Size()), r.decode)
		done <- err
	}()
	select {
	case err := <-done:
		return img, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (r *imageReader) ReadRows(ctx context.Context, _, _, row int, dst []byte) error {
	if r.image == nil {
		img, err := r.decodeWhole(ctx)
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
