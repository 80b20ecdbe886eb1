package psd

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/texture"
)

var be = binary.BigEndian

const magic = "8BPS"

// A mode is a kind of colour.
type mode struct {
	name    string
	colours int // the channels before any extra ones
	depths  []int
}

const indexed, cmyk = 2, 4

// modes has no depths for those that are not read. Duotone is stored as grey.
var modes = map[uint16]mode{
	0:       {name: "Bitmap"},
	1:       {"Grayscale", 1, []int{8, 16, 32}},
	indexed: {"Indexed Color", 1, []int{8}},
	3:       {"RGB", 3, []int{8, 16, 32}},
	cmyk:    {"CMYK", 4, []int{8, 16}},
	7:       {name: "Multichannel"},
	8:       {"Duotone", 1, []int{8}},
	9:       {name: "Lab"},
}

// fixedHeader starts the file.
type fixedHeader struct {
	Magic         [4]byte
	Version       uint16 // 2 is PSB, in which some lengths are twice as wide
	_             [6]byte
	Channels      uint16
	Height, Width uint32
	Depth, Mode   uint16
}

// A header is what the sections before the merged picture say of it.
type header struct {
	fixedHeader
	mode
	colourTable []byte
	resources   map[uint16][]byte
	layered     bool
	transparent bool  // the layers say that the first extra channel is transparency
	picture     int64 // its offset
}

// The image resources that are read.
const (
	profileResource          = 1039
	transparentIndexResource = 1047
	alphaIDsResource         = 1053
	versionResource          = 1057
	displayResource          = 1077
)

var wantedResources = []uint16{profileResource, transparentIndexResource, alphaIDsResource, versionResource, displayResource}

// A cursor reads fields in turn. After a failure it gives zeros.
type cursor struct {
	*raster.Window
	what  string
	short bool
}

func (c *cursor) take(n int) []byte {
	if c.short = c.short || !c.Fill(n); c.short {
		return make([]byte, min(n, 8))
	}
	b := c.Data[:n]
	c.Skip(int64(n))
	return b
}

// length reads one of four or eight bytes, and returns where that many more end.
func (c *cursor) length(size int) (end int64) {
	var n uint64
	for _, b := range c.take(size) {
		n = n<<8 | uint64(b)
	}
	return c.Offset() + int64(min(n, raster.Endless/8))
}

func (c *cursor) skipTo(offset int64) { c.Skip(max(offset-c.Offset(), 0)) }

func (c *cursor) err() error {
	if c.short && c.Err() == nil {
		return texture.Invalidf("the file is cut short: it ends in or before %s", c.what)
	}
	return c.Err()
}

func readHeader(r *io.SectionReader) (*header, error) {
	h, in := new(header), &cursor{Window: raster.NewWindow(r, 0), what: "the header"}
	if _, err := binary.Decode(in.take(binary.Size(h.fixedHeader)), be, &h.fixedHeader); err != nil {
		return nil, in.err()
	}
	h.mode = modes[h.Mode]
	switch {
	case h.Version != 1 && h.Version != 2:
		return nil, texture.Unsupportedf("Photoshop's file version %d is not supported", h.Version)
	case h.name == "":
		return nil, texture.Invalidf("there is no colour mode %d", h.Mode)
	case !slices.Contains(h.depths, int(h.Depth)):
		return nil, texture.Unsupportedf("a Photoshop file in %s mode with a depth of %d is not supported; choose Image > Mode > RGB Color", h.name, h.Depth)
	case int(h.Channels) < h.colours || h.Channels > 56:
		return nil, texture.Invalidf("a picture in %s mode cannot have %d channels", h.name, h.Channels)
	}
	const tableBytes = 3 * 256
	end := in.length(4)
	if h.Mode == indexed {
		if h.colourTable = bytes.Clone(in.take(tableBytes)); in.Offset() > end {
			return nil, texture.Invalidf("the colour table is too short")
		}
	}
	in.skipTo(end)
	h.readResources(in)
	h.readLayers(in)
	return h, in.err()
}

func (h *header) readResources(in *cursor) {
	const fieldBytes, mostBytes = 12, 16 << 20
	end := in.length(4)
	in.what, h.resources = "the image resources", map[uint16][]byte{}
	for in.Offset()+fieldBytes <= end && !in.short {
		fields := in.take(7) // a signature, the number, and the length of a name
		if fields[0] == 0 {
			break // padding, or damage that does the picture no harm
		}
		id := be.Uint16(fields[4:])
		in.Skip(int64(fields[6] | 1))
		next := in.length(4)
		size := next - in.Offset()
		if next > end {
			break
		}
		if slices.Contains(wantedResources, id) && size <= mostBytes {
			h.resources[id] = bytes.Clone(in.take(int(size)))
		}
		in.skipTo(min(next+size%2, end))
	}
	in.skipTo(end)
}

// readLayers looks only at how many layers there are, and passes over them.
func (h *header) readLayers(in *cursor) {
	wide := 4 * int(h.Version)
	h.picture = in.length(wide)
	in.what = "the layers"
	has := func(n int) bool { return in.Offset()+int64(n) <= h.picture && !in.short }
	list := func() {
		end := in.length(wide)
		if end >= in.Offset()+2 && has(2) {
			count := int16(be.Uint16(in.take(2)))
			h.layered, h.transparent = h.layered || count != 0, h.transparent || count < 0
		}
		in.skipTo(min(end, h.picture))
	}
	if has(wide) {
		list()
	}
	if has(4) {
		in.skipTo(min(in.length(4), h.picture)) // the global mask
	}
	// Files of 16 and 32 bits have their layers in the first of the tagged blocks that follow.
	for has(8 + wide) {
		switch key := string(in.take(8)[4:]); key {
		case "Mtrn", "Mt16", "Mt32":
			h.transparent = true
			in.skipTo(min(in.length(wide), h.picture))
		case "Layr", "Lr16", "Lr32":
			list()
			return
		default:
			return
		}
	}
}

// hasMergedPicture is false if the picture is only a blank, as it is without "Maximize Compatibility".
func (h *header) hasMergedPicture() bool {
	version := h.resources[versionResource]
	return len(version) < 5 || version[4] != 0 || !h.layered
}

// none stands for a channel that the file does not have.
const none = -1

// extras returns the channel of the layers' transparency, and the others that are not colours or spot inks.
func (h *header) extras() (transparency int, masks []int) {
	transparency = none
	if h.transparent && int(h.Channels) > h.colours {
		transparency = h.colours
	}
	ids, display := h.resources[alphaIDsResource], h.resources[displayResource]
	for i := range int(h.Channels) - h.colours {
		const entryBytes, spot = 13, 2
		kind := 4 + entryBytes*(i+1) - 1
		switch channel := h.colours + i; {
		case channel == transparency:
		case transparency == none && len(ids) >= 4*(i+1) && be.Uint32(ids[4*i:]) == 0 && h.layered:
			transparency = channel
		case kind >= len(display) || display[kind] != spot:
			masks = append(masks, channel)
		}
	}
	return transparency, masks
}
