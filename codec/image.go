package codec

import (
	"context"
	"image"
	"image/draw"
	"io"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// An imageReader reads a file through one of Go's own decoders.
type imageReader struct {
	texture.Texture
	decode func() (image.Image, error)
}

func openImage(r *io.SectionReader, opts texture.ReadOptions,
	config func(io.Reader) (image.Config, error), decode func(io.Reader) (image.Image, error)) (source, error) {
	c, err := config(io.NewSectionReader(r, 0, r.Size()))
	if err != nil {
		return nil, texture.Invalidf("%v", err)
	}
	desc := texture.Desc{Format: pixel.RGBA8, Width: c.Width, Height: c.Height, Depth: 1, Items: 1, Levels: 1}
	if err := opts.Limits.Check(desc); err != nil {
		return nil, err
	}
	return &imageReader{texture.Texture{Desc: desc}, func() (image.Image, error) { return decode(io.NewSectionReader(r, 0, r.Size())) }}, nil
}

func (r *imageReader) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	if r.Data == nil {
		img, err := r.decode()
		if err != nil {
			return texture.Invalidf("%v", err)
		}
		out := image.NewNRGBA(image.Rect(0, 0, r.Width, r.Height))
		draw.Draw(out, img.Bounds(), img, img.Bounds().Min, draw.Src)
		r.Data = out.Pix
	}
	return r.Texture.ReadRows(ctx, item, level, row, dst)
}

func (r *imageReader) Quirks() []string { return nil }
func (r *imageReader) Close() error     { return nil }
