package psd

//go:generate go run ./_generate

import (
	"bytes"
	"context"
	"io"
	"slices"

	"github.com/texkiln/texkiln/codec/internal/ahead"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Match reports whether a file that starts with head is a Photoshop file.
func Match(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// A Reader is a [texture.Source] for a Photoshop file.
type Reader struct {
	header *header
	desc   texture.Desc
	quirks quirk.List
	planes []raster.Rows

	alpha  int  // the channel, or none
	matted bool // alpha is the layers' transparency, and colour has been blended with white by it
}

// opaque has the alpha that hides everything, for each size of sample.
var opaque = [...]string{1: "\xFF", 2: "\xFF\xFF", 4: "\x3F\x80\x00\x00"}

// NewReader reads the headers, and checks them against the limits and the file's length.
func NewReader(r *io.SectionReader, opts texture.ReadOptions) (*Reader, error) {
	h, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	if !h.hasMergedPicture() {
		return nil, texture.Unsupportedf("the file has layers but no merged picture; save it again with Maximize Compatibility " +
			"(Preferences > File Handling > Maximize PSD and PSB File Compatibility)")
	}
	p := &Reader{header: h, alpha: none}
	p.desc = raster.Picture(p.format(), raster.Count(int64(h.Width)), raster.Count(int64(h.Height)))
	if err := opts.Limits.Check(p.desc); err != nil {
		return nil, err
	}
	transparency, masks := h.extras()
	mask := append(masks, none)[0]
	if p.planes, err = h.openPlanes(r, max(h.colours-1, transparency, mask)); err != nil {
		return nil, err
	}
	if err := p.chooseAlpha(transparency, mask); err != nil {
		return nil, err
	}
	if len(masks) > 1 || len(masks) == 1 && p.matted {
		p.quirks.Add(quirk.ChannelsAfterAlpha)
	}
	if h.Mode == cmyk {
		p.quirks.Add(quirk.CMYK)
	}
	p.desc.Format, p.desc.Palette = p.format(), h.palette()
	return p, opts.Limits.Check(p.desc)
}

// chooseAlpha takes the layers' transparency, unless they cover everything and
// the artist has added a channel. One that is black everywhere has not been painted yet.
func (p *Reader) chooseAlpha(transparency, mask int) error {
	differs := func(channel int, sample string) (bool, error) {
		return raster.Any(p.planes[channel], p.header.pitch(), p.desc.Height, false, func(strip []byte) bool {
			return string(strip[:len(sample)]) != sample || !bytes.Equal(strip[len(sample):], strip[:len(strip)-len(sample)])
		})
	}
	if transparency != none {
		if shows, err := differs(transparency, opaque[p.header.Depth/8]); shows || err != nil {
			p.alpha, p.matted = transparency, true
			return err
		}
	}
	if mask == none {
		return nil
	}
	painted, err := differs(mask, "\x00")
	if painted {
		p.alpha = mask
		p.quirks.Add(quirk.UnnamedAlpha)
	} else {
		p.quirks.Add(quirk.ZeroAlpha)
	}
	return err
}

func (p *Reader) format() pixel.Format {
	h, pair := p.header, [2]pixel.Format{pixel.RGBX8, pixel.RGBA8}
	switch {
	case h.Depth == 32:
		return pixel.RGBA32F
	case h.Depth == 16 && h.colours > 1:
		return pixel.RGBA16
	case h.Depth == 16:
		pair = [2]pixel.Format{pixel.L16, pixel.RGBA16}
	case h.Mode == indexed:
		pair = [2]pixel.Format{pixel.P8, pixel.PA8}
	case h.colours == 1:
		pair = [2]pixel.Format{pixel.L8, pixel.LA8}
	}
	if p.alpha == none {
		return pair[0]
	}
	return pair[1]
}

func (h *header) palette() *pixel.Palette {
	if h.Mode != indexed {
		return nil
	}
	palette := pixel.NewPalette()
	for i, value := range h.colourTable {
		palette[i%256][i/256] = value
	}
	if index := h.resources[transparentIndexResource]; len(index) == 2 && index[0] == 0 {
		palette[index[1]][3] = 0
	}
	return palette
}

// Describe returns what the file holds.
func (p *Reader) Describe() texture.Desc { return p.desc }

// RandomAccess is true, as [texture.IsRandomAccess] describes.
func (p *Reader) RandomAccess() bool { return true }

// ReadRows delivers rows, as [texture.Source] describes.
func (p *Reader) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	if err := ahead.CheckRows(p.desc, max(row, 0), item, level, row, dst); err != nil {
		return err
	}
	const planeBytes = 32 << 10 // so that all planes stay in the cache
	pitch, rows := p.desc.Format.Pitch(p.desc.Width), max(planeBytes/p.header.pitch(), 1)
	scratch, err := alloc.Borrow((p.header.colours + 1) * rows * p.header.pitch())
	if err != nil {
		return err
	}
	defer alloc.Return(scratch)
	for strip := range slices.Chunk(dst, rows*pitch) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := p.readStrip(ctx, row, strip, *scratch); err != nil {
			return err
		}
		row += rows
	}
	return nil
}

func (p *Reader) readStrip(ctx context.Context, row int, dst, scratch []byte) error {
	h, size, texelBytes := p.header, int(p.header.Depth/8), p.desc.Format.Pitch(1)
	n := len(dst) / texelBytes
	plane := func(c int) []byte { return scratch[c*n*size:][:n*size] }
	alpha := plane(h.colours)
	if p.alpha == none {
		raster.Repeat(alpha, []byte(opaque[size]))
	} else if err := p.planes[p.alpha].Read(ctx, row, alpha); err != nil {
		return err
	}
	for c := range h.colours {
		if err := p.planes[c].Read(ctx, row, plane(c)); err != nil {
			return err
		}
		if p.matted && h.Mode != indexed {
			removeMatte(size, plane(c), alpha, n)
		}
	}
	// Photoshop stores the light that each ink leaves, and not the ink.
	for c := 0; c < 3 && h.Mode == cmyk; c++ {
		darken(size, plane(c), plane(3), n)
	}
	first, second, third := plane(0), plane(min(1, h.colours-1)), plane(min(2, h.colours-1))
	if texelBytes == 2*size {
		second = alpha
	}
	if !interleave([2]int{texelBytes / size, size}, dst, first, second, third, alpha, n) {
		copy(dst, first)
	}
	return nil
}

// Annotate adds the file's colour profile to notes. The rows are delivered without it.
func (p *Reader) Annotate(n *texture.Notes) {
	n.Space.Profile = string(p.header.resources[profileResource])
}

// Forgiven says what the reader forgave.
func (p *Reader) Forgiven() quirk.List { return p.quirks }

// Quirks is [Reader.Forgiven] in words.
func (p *Reader) Quirks() []string { return p.quirks.Texts() }

// Close does nothing.
func (p *Reader) Close() error { return nil }
