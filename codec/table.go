package codec

import (
	"context"
	"errors"
	"io"

	"github.com/texkiln/texkiln/codec/astcfile"
	"github.com/texkiln/texkiln/codec/basis"
	"github.com/texkiln/texkiln/codec/bmp"
	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/codec/exr"
	"github.com/texkiln/texkiln/codec/hdr"
	"github.com/texkiln/texkiln/codec/jpeg"
	"github.com/texkiln/texkiln/codec/ktx"
	"github.com/texkiln/texkiln/codec/ktx2"
	"github.com/texkiln/texkiln/codec/png"
	"github.com/texkiln/texkiln/codec/pnm"
	"github.com/texkiln/texkiln/codec/psd"
	"github.com/texkiln/texkiln/codec/pvr"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/codec/tga"
	"github.com/texkiln/texkiln/codec/tiff"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A source is the reader of one kind of file.
type source interface {
	texture.Source
	Forgiven() quirk.List
	Close() error
}

// A row says how one kind of file is recognised, read and written.
type row struct {
	name       string
	extensions []string
	match      func(head []byte) bool
	open       func(*io.SectionReader, texture.ReadOptions) (source, error)
	nearest    func(pixel.Format) pixel.Format
	encode     func(context.Context, io.Writer, *texture.Texture, WriteOptions) error
}

var table = [typeCount]row{
	BMP: {
		name: "BMP", extensions: []string{"bmp"}, match: bmp.Match, nearest: bmp.Nearest,
		open: openBMP,
		encode: func(_ context.Context, w io.Writer, t *texture.Texture, _ WriteOptions) error {
			return bmp.Encode(w, t)
		},
	},
	JPEG: {
		name: "JPEG", extensions: []string{"jpg", "jpeg", "jpe", "jfif"}, match: jpeg.Match, nearest: jpeg.Nearest,
		open: func(r *io.SectionReader, o texture.ReadOptions) (source, error) { return jpeg.NewReader(r, o) },
		encode: func(_ context.Context, w io.Writer, t *texture.Texture, o WriteOptions) error {
			return jpeg.Encode(w, t, jpeg.Options{Quality: o.JPEGQuality, SRGB: o.ExifSRGB})
		},
	},
	TGA: {
		name: "TGA", extensions: []string{"tga"}, match: tga.Match, nearest: tga.Nearest,
		open: func(r *io.SectionReader, o texture.ReadOptions) (source, error) { return tga.NewReader(r, o) },
		encode: func(_ context.Context, w io.Writer, t *texture.Texture, o WriteOptions) error {
			return tga.Encode(w, t, tga.Options{Extension: o.TGA20, BareZeroAlpha: o.TGABareZeroAlpha})
		},
	},
	PNG: {
		name: "PNG", extensions: []string{"png"}, match: png.Match, nearest: png.Nearest,
		open: func(r *io.SectionReader, o texture.ReadOptions) (source, error) { return png.NewReader(r, o) },
		encode: func(ctx context.Context, w io.Writer, t *texture.Texture, o WriteOptions) error {
			return png.EncodeContext(ctx, w, t, o.PNG)
		},
	},
	DDS: {
		name: "DDS", extensions: []string{"dds"}, match: dds.Match, nearest: dds.Nearest,
		open: func(r *io.SectionReader, o texture.ReadOptions) (source, error) { return dds.NewReader(r, o) },
		encode: func(_ context.Context, w io.Writer, t *texture.Texture, o WriteOptions) error {
			return dds.Encode(w, t, o.DDS)
		},
	},
	PNM: {
		name: "PNM", extensions: []string{"ppm", "pnm"}, match: pnm.Match, nearest: pnm.Nearest,
		open: func(r *io.SectionReader, o texture.ReadOptions) (source, error) { return pnm.NewReader(r, o) },
		encode: func(_ context.Context, w io.Writer, t *texture.Texture, _ WriteOptions) error {
			return pnm.Encode(w, t)
		},
	},
	// Like D3DX, we write a DIB with its file header, which more programs can open.
	DIB: {
		name: "DIB", extensions: []string{"dib"}, match: bmp.MatchDIB, nearest: bmp.Nearest,
		open: openBMP,
		encode: func(_ context.Context, w io.Writer, t *texture.Texture, _ WriteOptions) error {
			return bmp.Encode(w, t)
		},
	},
	HDR: {
		name: "HDR", extensions: []string{"hdr"}, match: hdr.Match, nearest: hdr.Nearest,
		open: func(r *io.SectionReader, o texture.ReadOptions) (source, error) { return hdr.NewReader(r, o) },
		encode: func(_ context.Context, w io.Writer, t *texture.Texture, _ WriteOptions) error {
			return hdr.Encode(w, t)
		},
	},
	PFM: {
		name: "PFM", extensions: []string{"pfm", "phm"}, match: pnm.MatchFloat, nearest: pnm.NearestFloat,
		open: func(r *io.SectionReader, o texture.ReadOptions) (source, error) { return pnm.NewReader(r, o) },
		encode: func(_ context.Context, w io.Writer, t *texture.Texture, _ WriteOptions) error {
			return pnm.EncodeFloat(w, t)
		},
	},
	KTX2: {
		name: "KTX2", extensions: []string{"ktx2"}, match: ktx2.Match, nearest: ktx2.Nearest,
		open: func(r *io.SectionReader, o texture.ReadOptions) (source, error) { return ktx2.NewReader(r, o) },
		encode: func(ctx context.Context, w io.Writer, t *texture.Texture, o WriteOptions) error {
			return ktx2.EncodeContext(ctx, w, t, ktx2.Options{Zstd: o.zstdLevel(t.Format)})
		},
	},
	TIFF: {
		name: "TIFF", extensions: []string{"tif", "tiff", "btf", "tf8"}, match: tiff.Match, nearest: tiff.Nearest,
		open: func(r *io.SectionReader, o texture.ReadOptions) (source, error) { return tiff.NewReader(r, o) },
		encode: func(_ context.Context, w io.Writer, t *texture.Texture, o WriteOptions) error {
			return tiff.Encode(w, t, tiff.Options{SRGB: o.ExifSRGB})
		},
	},
	WebP: {name: "WebP", extensions: []string{"webp"}, match: matchWebP, open: openWebP},
	GIF:  {name: "GIF", extensions: []string{"gif"}, match: matchGIF, open: openGIF},
	EXR: {
		name: "OpenEXR", extensions: []string{"exr"}, match: exr.Match, nearest: exr.Nearest,
		open: func(r *io.SectionReader, o texture.ReadOptions) (source, error) { return exr.NewReader(r, o) },
		encode: func(ctx context.Context, w io.Writer, t *texture.Texture, _ WriteOptions) error {
			return exr.EncodeContext(ctx, w, t)
		},
	},
	PSD: {
		name: "PSD", extensions: []string{"psd", "psb"}, match: psd.Match,
		open: func(r *io.SectionReader, o texture.ReadOptions) (source, error) { return psd.NewReader(r, o) },
	},
	KTX: {
		name: "KTX", extensions: []string{"ktx"}, match: ktx.Match, nearest: ktx.Nearest,
		open: func(r *io.SectionReader, o texture.ReadOptions) (source, error) { return ktx.NewReader(r, o) },
		encode: func(_ context.Context, w io.Writer, t *texture.Texture, _ WriteOptions) error {
			return ktx.Encode(w, t)
		},
	},
	ASTC: {
		name: "ASTC", extensions: []string{"astc"}, match: astcfile.Match, nearest: astcfile.Nearest,
		open: func(r *io.SectionReader, o texture.ReadOptions) (source, error) { return astcfile.NewReader(r, o) },
		encode: func(_ context.Context, w io.Writer, t *texture.Texture, _ WriteOptions) error {
			return astcfile.Encode(w, t)
		},
	},
	PVR: {
		name: "PVR", extensions: []string{"pvr"}, match: pvr.Match,
		open: func(r *io.SectionReader, o texture.ReadOptions) (source, error) { return pvr.NewReader(r, o) },
	},
	Basis: {
		name: "Basis", extensions: []string{"basis"}, match: basis.Match,
		open: func(r *io.SectionReader, o texture.ReadOptions) (source, error) { return basis.NewReader(r, o) },
	},
	PGM: {
		name: "PGM", extensions: []string{"pgm"}, nearest: pnm.NearestGrey,
		encode: func(_ context.Context, w io.Writer, t *texture.Texture, _ WriteOptions) error {
			return pnm.EncodeGrey(w, t)
		},
	},
	PBM: {
		name: "PBM", extensions: []string{"pbm"}, nearest: pnm.NearestBitmap,
		encode: func(_ context.Context, w io.Writer, t *texture.Texture, _ WriteOptions) error {
			return pnm.EncodeBitmap(w, t)
		},
	},
}

// openBMP also reads a BMP that is only a wrapper.
func openBMP(r *io.SectionReader, opts texture.ReadOptions) (source, error) {
	b, err := bmp.NewReader(r, opts)
	wrapper, ok := errors.AsType[*bmp.WrapperError](err)
	switch {
	case !ok:
		return b, err
	case wrapper.PNG:
		return png.NewReader(wrapper.File, opts)
	}
	return jpeg.NewReader(wrapper.File, opts)
}
