package jpeg

import (
	"cmp"
	"encoding/binary"
	"image"
	"image/jpeg"
	"io"
	"math"

	"github.com/texkiln/texkiln/codec/internal/ifd"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

const defaultQuality = 95

// Options control the writing of a file. The zero value is the default.
type Options struct {
	// Quality is from 1 to 100. Zero means 95.
	Quality int
	// SRGB adds the Exif field which says that the colour is sRGB.
	SRGB bool
}

// Nearest returns the format that [Encode] can store and that loses least of f: L8 or RGBX8.
func Nearest(f pixel.Format) pixel.Format {
	if f.Class() == pixel.Luminance {
		return pixel.L8
	}
	return pixel.RGBX8
}

// Encode writes the first slice of level 0 of item 0 as a baseline file, with
// colour at half the resolution (4:2:0). The texture's format must be one that
// [Nearest] returns.
func Encode(w io.Writer, t *texture.Texture, opts Options) error {
	if err := t.Validate(); err != nil {
		return err
	}
	switch {
	case t.Format != Nearest(t.Format):
		return texture.Unsupportedf("JPEG cannot store %v; the nearest format is %v", t.Format, Nearest(t.Format))
	case max(t.Width, t.Height) > math.MaxUint16:
		return texture.Unsupportedf("JPEG cannot store %dx%d: its limit is %d pixels an edge", t.Width, t.Height, math.MaxUint16)
	case opts.Quality < 0 || opts.Quality > 100:
		return texture.Invalidf("JPEG quality %d is outside 1 to 100", opts.Quality)
	}
	s, bounds := t.Surface(0, 0), image.Rect(0, 0, t.Width, t.Height)
	// The standard encoder ignores the fourth byte of an image.RGBA.
	var picture image.Image = &image.RGBA{Pix: s.Pix, Stride: s.Pitch, Rect: bounds}
	if t.Format == pixel.L8 {
		picture = &image.Gray{Pix: s.Pix, Stride: s.Pitch, Rect: bounds}
	}
	if opts.SRGB {
		data := append([]byte(exifMark), ifd.Header(nil, true)...)
		start := binary.BigEndian.AppendUint16([]byte{0xFF, byte(soi), 0xFF, byte(app1)}, uint16(2+len(data)))
		if _, err := w.Write(append(start, data...)); err != nil {
			return err
		}
		w = &skippingWriter{w, 2} // the encoder's own SOI
	}
	return encodeUntilFailure(w, picture, cmp.Or(opts.Quality, defaultQuality))
}

// encodeUntilFailure leaves the standard encoder by a panic when a write fails,
// because it would go on through the whole picture.
func encodeUntilFailure(w io.Writer, picture image.Image, quality int) (err error) {
	out := &strictWriter{w: w}
	defer func() {
		if out.err != nil {
			_ = recover()
			err = out.err
		}
	}()
	return jpeg.Encode(out, picture, &jpeg.Options{Quality: quality})
}

type strictWriter struct {
	w   io.Writer
	err error
}

func (s *strictWriter) Write(b []byte) (n int, _ error) {
	if n, s.err = s.w.Write(b); s.err != nil {
		panic(s.err)
	}
	return n, nil
}

// A skippingWriter drops the first bytes that it is given.
type skippingWriter struct {
	w    io.Writer
	skip int
}

func (s *skippingWriter) Write(b []byte) (int, error) {
	dropped := min(s.skip, len(b))
	s.skip -= dropped
	n, err := s.w.Write(b[dropped:])
	return dropped + n, err
}
