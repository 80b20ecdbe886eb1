package codec

import (
	"context"
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"io"
	"slices"
	"strings"

	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A decoder is one of Go's own, which gives a whole picture at once.
type decoder struct {
	config func(io.Reader) (image.Config, error)
	decode func(io.Reader) (image.Image, error)
	// texelsPerByte is more than encoders reach on a picture of one colour.
	texelsPerByte int64
}

func matchTIFF(head []byte) bool { return hasPrefix(head, "II*\x00") || hasPrefix(head, "MM\x00*") }
func matchWebP(head []byte) bool { return hasPrefix(head, "RIFF????WEBP") }
func matchGIF(head []byte) bool  { return hasPrefix(head, "GIF8?a") }

func openTIFF(r *io.SectionReader, opts texture.ReadOptions) (source, error) {
	return decoder{tiff.DecodeConfig, tiff.Decode, 1 << 16}.open(r, opts)
}

func openGIF(r *io.SectionReader, opts texture.ReadOptions) (source, error) {
	return decoder{gif.DecodeConfig, gif.Decode, 1 << 12}.open(r, opts)
}

func openWebP(r *io.SectionReader, opts texture.ReadOptions) (source, error) {
	const sizeEnd, flagsAt, animated = 8, 20, 0x02
	var riff [flagsAt + 1]byte
	if err := raster.ReadPart(r, "the header", riff[:], 0); err != nil {
		return nil, err
	}
	if err := raster.Need(r, "the picture", sizeEnd, int64(binary.LittleEndian.Uint32(riff[4:]))); err != nil {
		return nil, err
	}
	if hasPrefix(riff[sizeEnd:], "WEBPVP8X") && riff[flagsAt]&animated != 0 {
		return nil, texture.Unsupportedf("an animated WebP is not supported")
	}
	return decoder{webp.DecodeConfig, webp.Decode, 1 << 16}.open(r, opts)
}

func (d decoder) open(r *io.SectionReader, opts texture.ReadOptions) (source, error) {
	c, err := guard(context.Background(), r, d.config)
	if err != nil {
		return nil, err
	}
	format := pixel.RGBA8
	switch c.ColorModel {
	case color.GrayModel:
		format = pixel.L8
	case color.Gray16Model:
		format = pixel.L16
	case color.RGBA64Model, color.NRGBA64Model:
		format = pixel.RGBA16
	case color.YCbCrModel, color.CMYKModel:
		format = pixel.RGBX8
	}
	desc := raster.Picture(format, c.Width, c.Height)
	if err := opts.Limits.Check(desc); err != nil {
		return nil, err
	}
	return &imageReader{desc: desc, file: r, decode: d.decode}, raster.CheckDensity(desc, r.Size(), d.texelsPerByte)
}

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

// guard runs a decoder, and turns its failures into ours.
func guard[T any](ctx context.Context, r *io.SectionReader, decode func(io.Reader) (T, error)) (result T, err error) {
	file := &watchedFile{ctx: ctx, file: r}
	defer func() {
		if cause := recover(); cause != nil {
			err = texture.Invalidf("the file is damaged: %v", cause)
		}
	}()
	result, err = decode(io.NewSectionReader(file, 0, r.Size()))
	if file.err != nil {
		return result, file.err
	}
	return result, classify(err)
}

func classify(err error) error {
	_, unsupported := errors.AsType[tiff.UnsupportedError](err)
	switch {
	case err == nil:
		return nil
	case unsupported:
		return texture.Unsupportedf("%v", err)
	case strings.HasSuffix(err.Error(), "EOF"): // package gif does not wrap its causes
		return texture.Invalidf("the file is cut short")
	}
	return texture.Invalidf("%v", err)
}

// An imageReader decodes its file when the first rows are asked for.
type imageReader struct {
	desc   texture.Desc
	file   *io.SectionReader
	decode func(io.Reader) (image.Image, error)
	image  image.Image
}

func (r *imageReader) Describe() texture.Desc { return r.desc }
func (r *imageReader) Quirks() []string       { return nil }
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
		r.readRow(texels, image.Rect(0, row, r.desc.Width, row+1))
		row++
	}
	return nil
}

func (r *imageReader) readRow(dst []byte, row image.Rectangle) {
	clear(dst) // a GIF's first frame may not cover it
	var out draw.Image
	switch r.desc.Format {
	case pixel.L8:
		out = &image.Gray{Pix: dst, Stride: len(dst), Rect: row}
	case pixel.L16:
		out = &image.Gray16{Pix: dst, Stride: len(dst), Rect: row}
	case pixel.RGBA16:
		out = &image.NRGBA64{Pix: dst, Stride: len(dst), Rect: row}
	default:
		out = &image.NRGBA{Pix: dst, Stride: len(dst), Rect: row}
	}
	row = row.Intersect(r.image.Bounds())
	// Package draw goes by way of premultiplied colour, which would lose that under low alpha.
	switch img := r.image.(type) {
	case *image.NRGBA:
		copy(dst, img.Pix[img.PixOffset(0, row.Min.Y):][:4*row.Dx()])
	case *image.NRGBA64:
		copy(dst, img.Pix[img.PixOffset(0, row.Min.Y):][:8*row.Dx()])
	case *image.YCbCr:
		studioRow(dst, &image.NYCbCrA{YCbCr: *img}, row)
	case *image.NYCbCrA:
		studioRow(dst, img, row)
	case *image.Paletted:
		for x := row.Min.X; x < row.Max.X; x++ {
			out.Set(x, row.Min.Y, img.At(x, row.Min.Y))
		}
	default:
		draw.Draw(out, row, img, row.Min, draw.Src)
	}
	for i, deep := 0, raster.Deep(r.desc.Format); deep && i < len(dst); i += 2 {
		dst[i], dst[i+1] = dst[i+1], dst[i]
	}
}

// studioRow converts a row of a lossy WebP, whose black is at 16 and white at 235.
// Package image would take it for JPEG's 0 and 255, and wash the colours out.
func studioRow(dst []byte, img *image.NYCbCrA, row image.Rectangle) {
	clamp := func(v int) byte { return byte(min(max(v>>16, 0), 255)) }
	for x := range row.Dx() {
		c := img.YCbCrAt(x, row.Min.Y)
		y, u, v := 76309*(int(c.Y)-16)+1<<15, int(c.Cb)-128, int(c.Cr)-128
		texel := [4]byte{clamp(y + 104597*v), clamp(y - 25675*u - 53279*v), clamp(y + 132201*u), 255}
		if img.A != nil {
			texel[3] = img.A[img.AOffset(x, row.Min.Y)]
		}
		copy(dst[4*x:], texel[:])
	}
}
