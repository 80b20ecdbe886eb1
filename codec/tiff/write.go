package tiff

import (
	"io"
	"math"
	"slices"

	"github.com/texkiln/texkiln/codec/internal/ifd"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Options control the writing of a file. The zero value is the default.
type Options struct {
	// SRGB adds the Exif field which says that the colour is sRGB.
	SRGB bool
}

// Nearest returns the format that [Encode] can store and that loses least of f:
// L8, L16, RGB8, RGBA8, RGBA16 or RGBA32F.
func Nearest(f pixel.Format) pixel.Format {
	isGrey := f.Class() == pixel.Luminance && !f.HasAlpha()
	switch deep := raster.Deep(f); {
	case f.IsFloat():
		return pixel.RGBA32F
	case isGrey && deep:
		return pixel.L16
	case isGrey:
		return pixel.L8
	case deep:
		return pixel.RGBA16
	case f.HasAlpha():
		return pixel.RGBA8
	}
	return pixel.RGB8
}

// Encode writes the first slice of level 0 of item 0, uncompressed and in one strip. The
// texture's format must be one that [Nearest] returns, and its alpha must be straight.
func Encode(w io.Writer, t *texture.Texture, opts Options) error {
	s, err := raster.Top(t, "TIFF", Nearest)
	if err != nil {
		return err
	}
	const headerRoom = 256 // more than the fields take
	size := int64(s.Pitch) * int64(s.Height)
	switch {
	case s.Premultiplied && s.Format.HasAlpha():
		return texture.Unsupportedf("a TIFF is written only with straight alpha")
	case headerRoom+size > math.MaxUint32:
		return texture.Unsupportedf("%dx%d %v is more than the 4 GiB that a TIFF can hold", s.Width, s.Height, s.Format)
	}
	const straight = 2
	bits := s.Format.MostBits()
	samples := 8 * s.Format.Pitch(1) / int(bits)
	photometric, kind := uint16(rgb), uint16(unsigned)
	if samples == 1 {
		photometric = blackIsZero
	}
	if s.Format.IsFloat() {
		kind = float
	}
	each := func(value uint16) []uint16 { return slices.Repeat([]uint16{value}, samples) }
	fields := []ifd.Field{
		ifd.Long(tagWidth, uint32(s.Width)), ifd.Long(tagHeight, uint32(s.Height)), ifd.Shorts(tagBits, each(uint16(bits))...),
		ifd.Shorts(tagCompression, uncompressed), ifd.Shorts(tagPhotometric, photometric), ifd.Long(tagStripOffsets, headerRoom),
		ifd.Shorts(tagSamples, uint16(samples)), ifd.Long(tagRowsPerStrip, uint32(s.Height)), ifd.Long(tagStripSizes, uint32(size)),
	}
	if s.Format.HasAlpha() {
		fields = append(fields, ifd.Shorts(tagExtraSamples, straight))
	}
	head := make([]byte, headerRoom)
	copy(head, ifd.Header(append(fields, ifd.Shorts(tagSampleFormat, each(kind)...)), opts.SRGB))
	return raster.WriteAll(w, head, s.Pix[:size])
}
