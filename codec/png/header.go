package png

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/colorspace"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// The colour types of IHDR.
const (
	grey      = 0
	rgb       = 2
	indexed   = 3
	greyAlpha = 4
	rgba      = 6
)

// srgbGamma is 1/2.2 as gAMA stores it.
const srgbGamma = 45455

// A header holds what the chunks before the image data say.
type header struct {
	width, height int
	layout        *layout
	interlaced    bool
	// apple marks the CgBI variant: blue first, premultiplied, and deflate without zlib's wrapper.
	apple bool
	srgb  bool
	// profile is the data of iCCP, and coding that of cICP.
	profile, coding []byte
	// laterFrames counts the frames of an animation other than the still picture.
	laterFrames int64

	palette      *pixel.Palette
	transparency []byte // the data of tRNS
}

// read parses every chunk before the first IDAT, and opens that.
func (h *header) read(c *chunkReader) error {
	sig, err := c.take(int(min(c.remain, int64(len(signature)))))
	if err != nil {
		return err
	}
	if !Match(sig) {
		return texture.Invalidf("the file does not start with PNG's signature")
	}
	var buf [3*256 + 1]byte // more than any chunk that is parsed may hold
	for {
		if err := c.open(); errors.Is(err, errNoChunk) {
			return texture.Invalidf("the file is cut short or damaged before its image data")
		} else if err != nil {
			return err
		}
		if h.layout == nil && !c.kind.is("IHDR") && !c.kind.is("CgBI") {
			return texture.Invalidf("chunk %v comes before IHDR", c.kind)
		}
		if c.kind.is("IDAT") {
			return h.settle(c)
		}
		room := buf[:0]
		if c.kind.is("iCCP") && h.profile == nil {
			room = make([]byte, 0, min(c.left, colorspace.MaxProfile))
		}
		data, intact, err := c.finish(room)
		if intact {
			err = h.parse(c, data)
		}
		if err != nil {
			return err
		}
	}
}

func (h *header) parse(c *chunkReader, data []byte) error {
	switch string(c.kind[:]) {
	case "IHDR":
		return h.parseIHDR(data)
	case "PLTE":
		return h.parsePalette(data)
	case "tRNS":
		h.transparency = append([]byte{}, data...)
	case "sRGB":
		h.srgb = true
	case "gAMA":
		h.srgb = h.srgb || len(data) == 4 && binary.BigEndian.Uint32(data) == srgbGamma
	case "iCCP":
		if h.profile == nil {
			h.profile = slices.Clone(data)
		}
	case "cICP":
		h.coding = slices.Clone(data)
	case "acTL":
		if len(data) == 8 {
			h.laterFrames = int64(binary.BigEndian.Uint32(data))
		}
	case "fcTL": // before IDAT, it makes the still picture the first frame
		h.laterFrames--
	case "CgBI":
		h.apple = true
		c.quirks.Add(quirk.CgBI)
	case "IEND":
		return texture.Invalidf("the file has no image data")
	default:
		if !c.kind.ancillary() {
			return texture.Unsupportedf("critical chunk %v is unknown", c.kind)
		}
	}
	return nil
}

func (h *header) parseIHDR(data []byte) error {
	if h.layout != nil || len(data) != 13 {
		return texture.Invalidf("IHDR must come once and hold 13 bytes")
	}
	width, height := binary.BigEndian.Uint32(data), binary.BigEndian.Uint32(data[4:])
	depth, colour, compression, filter, interlace := data[8], data[9], data[10], data[11], data[12]
	switch h.layout = findLayout(colour, depth); {
	case width > math.MaxInt32 || height > math.MaxInt32:
		return texture.Invalidf("a size of %dx%d is more than PNG allows", width, height)
	case h.layout == nil:
		return texture.Invalidf("colour type %d with %d bits does not exist", colour, depth)
	case compression != 0 || filter != 0 || interlace > 1:
		return texture.Unsupportedf("compression method %d with filter method %d and interlace method %d is unknown",
			compression, filter, interlace)
	}
	h.width, h.height, h.interlaced = int(width), int(height), interlace == 1
	return nil
}

func (h *header) parsePalette(data []byte) error {
	if h.layout.colour != indexed {
		return nil // only a suggestion for displays with few colours
	}
	if h.palette != nil || len(data) == 0 || len(data)%3 != 0 {
		return texture.Invalidf("PLTE must come once and hold 1 to 256 colours of 3 bytes")
	}
	h.palette = pixel.NewPalette()
	for i := range len(data) / 3 {
		copy(h.palette[i][:3], data[3*i:])
	}
	return nil
}

// settle checks the chunks against each other. Afterwards transparency is nil
// unless it is a colour key.
func (h *header) settle(c *chunkReader) error {
	if h.laterFrames > 0 {
		c.quirks.Add(quirk.Animation)
	}
	l := h.layout
	switch {
	case h.apple && (l.depth != 8 || l.channels < 3 || h.transparency != nil):
		return texture.Unsupportedf("Apple's CgBI variant is read only as 8-bit RGB or RGBA")
	case l.colour == indexed && h.palette == nil:
		return texture.Invalidf("the picture is indexed but has no PLTE chunk")
	case l.colour == indexed:
		for i, alpha := range h.transparency[:min(len(h.transparency), len(h.palette))] {
			h.palette[i][3] = alpha
		}
		h.transparency = nil
	case h.transparency != nil && (l.keyed == pixel.Unknown || len(h.transparency) != 2*l.channels):
		if l.keyed == pixel.Unknown {
			c.quirks.Add(quirk.NeedlessTransparency)
		} else {
			c.quirks.Add(quirk.UnfitTransparency)
		}
		h.transparency = nil
	}
	return nil
}

func (h *header) describe() texture.Desc {
	d := raster.Picture(h.layout.format, h.width, h.height)
	d.Palette = h.palette
	switch {
	case h.transparency != nil:
		d.Format = h.layout.keyed
	case h.apple && d.Format == pixel.RGBA8:
		d.Format, d.Premultiplied = pixel.BGRA8, true
	case h.apple:
		d.Format = pixel.BGRX8
	}
	return d
}

// A pass is a regular grid of the picture's pixels, stored as a picture of its own.
type pass struct {
	x, y, dx, dy  int
	width, height int
}

var adam7 = [...]pass{
	{x: 0, y: 0, dx: 8, dy: 8}, {x: 4, y: 0, dx: 8, dy: 8}, {x: 0, y: 4, dx: 4, dy: 8}, {x: 2, y: 0, dx: 4, dy: 4},
	{x: 0, y: 2, dx: 2, dy: 4}, {x: 1, y: 0, dx: 2, dy: 2}, {x: 0, y: 1, dx: 1, dy: 2},
}

// passes returns the passes that have pixels.
func (h *header) passes() []pass {
	if !h.interlaced {
		return []pass{{0, 0, 1, 1, h.width, h.height}}
	}
	passes := make([]pass, 0, len(adam7))
	for _, p := range adam7 {
		if h.width > p.x && h.height > p.y {
			p.width, p.height = (h.width-p.x-1)/p.dx+1, (h.height-p.y-1)/p.dy+1
			passes = append(passes, p)
		}
	}
	return passes
}
