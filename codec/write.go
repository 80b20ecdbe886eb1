package codec

import (
	"context"
	"io"

	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/codec/png"
	"github.com/texkiln/texkiln/internal/fault"
	"github.com/texkiln/texkiln/internal/option"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// WriteOptions control the writing of a file. The zero value is the default,
// and each kind of file ignores the options of the others.
type WriteOptions struct {
	// DDS picks the kind of header, and whose habits it follows.
	DDS dds.Options
	// Zstd is the level, 1 to 22, at which a KTX2 is compressed. Zero is none, except for UASTC.
	Zstd int `option:"zstd" range:"0 22" help:"compress a KTX2 at a 'LEVEL' from 1 to 22, or 0 for none (default 9 for UASTC, or else 0)"`
	// NoZstd leaves UASTC uncompressed too, if Zstd is zero.
	NoZstd bool `option:"no-zstd"`
	// JPEGQuality is 1 to 100. Zero is the default.
	JPEGQuality int `option:"jpeg-quality" range:"1 100" help:"'QUALITY' of a JPEG, from 1 to 100"`
	// TGA20 adds the extension area and footer of TGA 2.0.
	TGA20 bool `option:"tga20" help:"add the extension area of TGA 2.0"`
	// TGABareZeroAlpha keeps them from being added just because alpha is zero everywhere.
	TGABareZeroAlpha bool `option:"tga-bare-zero-alpha"`
	// ExifSRGB gives a JPEG or a TIFF the Exif field which says that its colour is sRGB.
	ExifSRGB bool `option:"-"`
	// PNG holds the options of a PNG.
	PNG png.Options
}

// SetSpecial serves the command's flags, in which a level that is spelled as zero is none, and not the default.
func (o *WriteOptions) SetSpecial(key, text string) (special bool, err error) {
	if key == "zstd" {
		level, err := option.ParseNumber(text)
		o.NoZstd = err == nil && level == 0
	}
	return false, nil
}

// zstdLevel returns the level for a KTX2 in a format. UASTC is made to be compressed, and its loaders expect that.
func (o WriteOptions) zstdLevel(f pixel.Format) int {
	const usual = 9
	if o.Zstd == 0 && !o.NoZstd && f.WithSRGB(false) == pixel.UASTC {
		return usual
	}
	return o.Zstd
}

// Nearest returns the format that loses least of f among those that a kind of
// file can store. It is [pixel.Unknown] if that kind cannot be written.
func Nearest(t Type, f pixel.Format) pixel.Format {
	if !t.Writable() {
		return pixel.Unknown
	}
	return table[t].nearest(f)
}

// Nearest is like the function [Nearest], but knows that a DDS which needs a DX10
// header, for its options or because it is an array, has fewer formats to pick from,
// and that a KTX2 has no volume of depths.
func (o WriteOptions) Nearest(t Type, d texture.Desc) pixel.Format {
	switch {
	case t == DDS:
		return o.DDS.Nearest(d)
	case t == KTX2 && d.Shape == texture.Volume && d.Format.Class() == pixel.Depth:
		return pixel.R32F
	}
	return Nearest(t, d.Format)
}

// Stored describes a texture as a kind of file will hold it: in the nearest format, and
// with straight alpha if it cannot mark any other.
func (o WriteOptions) Stored(t Type, d texture.Desc) texture.Desc {
	marks := t.HoldsPremultiplied() && (t != DDS || !o.DDS.NeedsStraightAlpha(d))
	d.Format, d.Premultiplied = o.Nearest(t, d), d.Premultiplied && marks
	return d
}

// Encode writes a texture, whose format must be its own [Nearest]. A kind of
// file that holds one picture gets the first slice of level 0 of item 0.
func Encode(w io.Writer, t Type, tex *texture.Texture, opts WriteOptions) error {
	return EncodeContext(context.Background(), w, t, tex, opts)
}

// EncodeContext is [Encode], but fails soon after its context ends.
func EncodeContext(ctx context.Context, w io.Writer, t Type, tex *texture.Texture, opts WriteOptions) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if !t.Writable() {
		return texture.Unsupportedf("texkiln does not write %v files", t)
	}
	if ctx.Done() != nil {
		w = cancellableWriter{ctx, w}
	}
	return fault.WithoutPath(table[t].encode(ctx, w, tex, opts))
}
