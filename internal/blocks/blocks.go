// Package blocks is the table of block codecs. A codec is a package that turns
// strips of texels into blocks of any footprint and back, and a row here. The
// footprint is in the format's row of package pixel.
package blocks

import (
	"github.com/texkiln/texkiln/astc"
	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/etc"
	"github.com/texkiln/texkiln/etc1s"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
	"github.com/texkiln/texkiln/uastc"
)

// A Codec compresses some block formats. Its functions work on the calling
// goroutine, on surfaces of any size, and each block depends on its own texels alone.
type Codec struct {
	// Texels returns the format that blocks are encoded from and decoded to, or
	// [pixel.Unknown] for a format that is not this codec's.
	Texels func(pixel.Format) pixel.Format
	// Encode must also take [pixel.RGBX8] where Texels says [pixel.RGBA8].
	Encode func(dst, src texture.Surface, quality recipe.Quality) error
	// Takes, unless it is nil, reports whether Encode also takes some other texels for a format.
	Takes func(format, texels pixel.Format) bool
	// EncodeColor is Encode, but keeps alphas of 0 and 255 exact where the format has the bits for that:
	// in ASTC, at 4x4 and 5x4. It is nil if Encode does, or if there is an EncodeAs.
	EncodeColor func(dst, src texture.Surface, quality recipe.Quality) error
	// EncodeAs, unless it is nil, is Encode for a codec that heeds a whole encoding, with its weights.
	EncodeAs func(dst, src texture.Surface, how texture.Encoding) error
	Decode   func(dst, src texture.Surface) error
	// Draft, unless it is nil, is Encode or EncodeColor without what package rdo does anew.
	Draft func(dst, src texture.Surface, quality recipe.Quality, color bool) error
	// Transcodes, unless it is nil, reports whether Transcode turns this codec's blocks straight into those of another format.
	Transcodes func(to, from pixel.Format) bool
	Transcode  func(dst, src texture.Surface) error
	// Effort is the time to encode a texel, as a multiple of the time to convert one.
	Effort func(pixel.Format, recipe.Quality) int
}

var table = [...]Codec{
	{Texels: bc.Texels, Encode: bc.Encode, EncodeAs: bc.EncodeAs, Decode: bc.Decode, Effort: bc.Effort},
	{Texels: astc.Texels, Encode: astc.Encode, EncodeColor: astc.EncodeColor, Decode: astc.Decode, Effort: astc.Effort},
	{Texels: etc.Texels, Encode: etc.Encode, Takes: etc.Takes, Decode: etc.Decode, Effort: etc.Effort},
	{
		Texels: uastc.Texels, Encode: uastc.Encode, EncodeColor: uastc.EncodeColor, Decode: uastc.Decode, Effort: uastc.Effort,
		Draft: uastc.Draft, Transcodes: uastc.Transcodes, Transcode: uastc.Transcode,
	},
	{
		Texels: etc1s.Texels, Encode: etc1s.Encode, Decode: etc1s.Decode, Effort: etc1s.Effort,
		Transcodes: etc1s.Transcodes, Transcode: etc1s.Transcode,
	},
}

// Compress makes blocks with whichever of the codec's functions heeds an encoding.
func (c *Codec) Compress(dst, src texture.Surface, how texture.Encoding) error {
	switch src.Format = src.Format.WithSRGB(false); {
	case c.EncodeAs != nil:
		return c.EncodeAs(dst, src, how)
	case how.ExactAlpha && c.EncodeColor != nil:
		return c.EncodeColor(dst, src, how.Quality)
	}
	return c.Encode(dst, src, how.Quality)
}

// CompressDraft is [Codec.Compress] for a codec that has a Draft.
func (c *Codec) CompressDraft(dst, src texture.Surface, how texture.Encoding) error {
	src.Format = src.Format.WithSRGB(false)
	return c.Draft(dst, src, how.Quality, how.ExactAlpha)
}

// CodecOf returns the codec of a block format, or nil for any other format.
func CodecOf(f pixel.Format) *Codec {
	for i := range table {
		if table[i].Texels(f) != pixel.Unknown {
			return &table[i]
		}
	}
	return nil
}

// OnlyDecoded reports whether f is a block format that can be copied and decoded, but not made.
func OnlyDecoded(f pixel.Format) bool { return f.IsASTC() && f.IsFloat() }

// Texels returns the format that the blocks of f decode to, or f if it is not compressed.
func Texels(f pixel.Format) pixel.Format {
	if !f.Compressed() {
		return f
	}
	return CodecOf(f).Texels(f)
}
