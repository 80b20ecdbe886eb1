package codec

import (
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/tiff"
	"golang.org/x/image/webp"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A source is the reader of one kind of file.
type source interface {
	texture.Source
	Quirks() []string
	Close() error
}

// A row says how one kind of file is recognised, read and written.
type row struct {
	name       string
	extensions []string
	match      func(head []byte) bool
	open       func(*io.SectionReader, texture.ReadOptions) (source, error)
	nearest    func(pixel.Format) pixel.Format
	encode     func(io.Writer, *texture.Texture, WriteOptions) error
}

var table = [typeCount]row{
	BMP: {name: "BMP", extensions: []string{"bmp"}},
	JPEG: {name: "JPEG", extensions: []string{"jpg", "jpeg", "jpe", "jfif"},
		match: func(h []byte) bool { return hasPrefix(h, "\xFF\xD8") },
		open: func(r *io.SectionReader, o texture.ReadOptions) (source, error) {
			return openImage(r, o, jpeg.DecodeConfig, jpeg.Decode)
		}},
	TGA: {name: "TGA", extensions: []string{"tga"}},
	PNG: {name: "PNG", extensions: []string{"png"},
		match: func(h []byte) bool { return hasPrefix(h, "\x89PNG") },
		open: func(r *io.SectionReader, o texture.ReadOptions) (source, error) {
			return openImage(r, o, png.DecodeConfig, png.Decode)
		}},
	DDS:  {name: "DDS", extensions: []string{"dds"}},
	PNM:  {name: "PNM", extensions: []string{"ppm", "pgm", "pbm", "pnm"}},
	DIB:  {name: "DIB", extensions: []string{"dib"}},
	HDR:  {name: "HDR", extensions: []string{"hdr"}},
	PFM:  {name: "PFM", extensions: []string{"pfm"}},
	KTX2: {name: "KTX2", extensions: []string{"ktx2"}},
	TIFF: {name: "TIFF", extensions: []string{"tif", "tiff"},
		match: func(h []byte) bool { return hasPrefix(h, "II*\x00") || hasPrefix(h, "MM\x00*") },
		open: func(r *io.SectionReader, o texture.ReadOptions) (source, error) {
			return openImage(r, o, tiff.DecodeConfig, tiff.Decode)
		}},
	WebP: {name: "WebP", extensions: []string{"webp"},
		match: func(h []byte) bool { return hasPrefix(h, "RIFF????WEBP") },
		open: func(r *io.SectionReader, o texture.ReadOptions) (source, error) {
			return openImage(r, o, webp.DecodeConfig, webp.Decode)
		}},
	GIF: {name: "GIF", extensions: []string{"gif"},
		match: func(h []byte) bool { return hasPrefix(h, "GIF8?a") },
		open: func(r *io.SectionReader, o texture.ReadOptions) (source, error) {
			return openImage(r, o, gif.DecodeConfig, gif.Decode)
		}},
}
