package png

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/crc32"
	"io"

	"github.com/texkiln/texkiln/codec/internal/adler"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Options control the writing of a file. The zero value is the default.
type Options struct {
	// KeepOpaqueAlpha stores the alpha channel of RGBA8 and RGBA16 even if every
	// texel is opaque, as D3DX does. Otherwise such a picture is stored as RGB.
	KeepOpaqueAlpha bool `option:"keep-opaque-alpha" help:"store a PNG's alpha even if it is opaque everywhere"`
	// SRGB adds the chunk which says that the colour is sRGB.
	SRGB bool `option:"-"`
	// Threads bounds the goroutines that compress. Zero means one a core. The file
	// is the same for any number.
	Threads int `option:"-"`
}

// Nearest returns the format that [Encode] can store and that loses least of f:
// L8, L16, P8, RGBX8, RGBA8 or RGBA16.
func Nearest(f pixel.Format) pixel.Format {
	deep := raster.Deep(f)
	isGrey := f.Class() == pixel.Luminance && !f.HasAlpha()
	switch {
	case f == pixel.P8:
		return f
	case isGrey && deep:
		return pixel.L16
	case isGrey:
		return pixel.L8
	case deep:
		return pixel.RGBA16
	case f.HasAlpha():
		return pixel.RGBA8
	}
	return pixel.RGBX8
}

// Encode writes the first slice of level 0 of item 0, exactly. The texture's
// format must be one that [Nearest] returns, and its alpha must be straight.
func Encode(w io.Writer, t *texture.Texture, opts Options) error {
	return EncodeContext(context.Background(), w, t, opts)
}

// EncodeContext is [Encode], but stops compressing when its context ends.
func EncodeContext(ctx context.Context, w io.Writer, t *texture.Texture, opts Options) error {
	if err := t.Validate(); err != nil {
		return err
	}
	if t.Format != Nearest(t.Format) {
		return texture.Unsupportedf("PNG cannot store %v; the nearest format is %v", t.Format, Nearest(t.Format))
	}
	if t.Premultiplied && t.Format.HasAlpha() {
		return texture.Unsupportedf("PNG cannot store premultiplied alpha")
	}
	s := t.Surface(0, 0).Slice(0)
	l := storedLayout(s, opts.KeepOpaqueAlpha)
	head := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(s.Width)), uint32(s.Height))
	head = appendChunk([]byte(signature), "IHDR", append(head, l.depth, l.colour, 0, 0, 0))
	if opts.SRGB {
		const perceptual = 0
		head = appendChunk(head, "sRGB", []byte{perceptual})
	}
	if l.colour == indexed {
		head = appendPalette(head, s.Palette)
	}
	if _, err := w.Write(head); err != nil {
		return err
	}
	return writeImageData(ctx, w, s, l, opts.Threads)
}

func storedLayout(s texture.Surface, keepOpaqueAlpha bool) *layout {
	depth := s.Format.Info().Channels[0].Bits
	switch {
	case s.Format == pixel.P8:
		return findLayout(indexed, depth)
	case s.Format.Class() == pixel.Luminance:
		return findLayout(grey, depth)
	case s.Format.HasAlpha() && (keepOpaqueAlpha || !opaque(s)):
		return findLayout(rgba, depth)
	}
	return findLayout(rgb, depth)
}

// opaque reports whether the last quarter of every texel is all ones.
func opaque(s texture.Surface) bool {
	size := s.Format.Pitch(1)
	for pix := s.Pix[:s.SlicePitch]; len(pix) > 0; pix = pix[size:] {
		if pix[size-1]&pix[size-size/4] != 0xFF {
			return false
		}
	}
	return true
}

func appendChunk(file []byte, kind string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, kind...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}

func appendPalette(file []byte, palette *pixel.Palette) []byte {
	if palette == nil {
		palette = pixel.NewPalette()
	}
	var colours, alphas []byte
	for _, entry := range palette {
		colours, alphas = append(colours, entry[:3]...), append(alphas, entry[3])
	}
	file = appendChunk(file, "PLTE", colours)
	for bytes.HasSuffix(alphas, []byte{0xFF}) {
		alphas = alphas[:len(alphas)-1]
	}
	if len(alphas) > 0 {
		file = appendChunk(file, "tRNS", alphas)
	}
	return file
}

// writeImageData writes a chunk for each piece, and the end of the file.
func writeImageData(ctx context.Context, w io.Writer, s texture.Surface, l *layout, threads int) error {
	rows := int(max(pieceBytes/l.rowBytes(s.Width), 1))
	pieces := (s.Height-1)/rows + 1
	threads = min(work.Threads(ctx, threads), pieces)
	// Each thread holds a compressor, and two pieces: some rows, and the piece in two forms.
	const compressorBytes = 1 << 20
	if err := alloc.Check(int64(threads) * (compressorBytes + int64(14+6*min(rows, s.Height))*l.rowBytes(s.Width))); err != nil {
		return err
	}
	sum := adler.New()
	var chunks []byte
	return work.InOrder(ctx, threads, pieces, func(i int, p *piece) error {
		p.src, p.layout = s, l
		return p.fill(i*rows, min((i+1)*rows, s.Height))
	}, func(i int, p *piece) error {
		sum.Add(p.filtered)
		if i < pieces-1 {
			chunks = appendChunk(chunks[:0], "IDAT", p.deflated.Bytes())
		} else {
			chunks = appendChunk(chunks[:0], "IDAT", binary.BigEndian.AppendUint32(p.deflated.Bytes(), sum.Value()))
			chunks = appendChunk(chunks, "IEND", nil)
		}
		_, err := w.Write(chunks)
		return err
	})
}
