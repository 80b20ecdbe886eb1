package exr

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"image"
	"io"
	"strings"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/texture"
)

// The flags beside the version number.
const (
	flagTiled     = 0x200
	flagDeep      = 0x800
	flagMultipart = 0x1000
	knownFlags    = 0x1E00
)

const (
	magic       = "\x76\x2F\x31\x01"
	fileVersion = 2

	longestName = 255
	// These are far above what any real file has.
	mostAttributeBytes = 1 << 20
	mostChannels       = 4096
	mostParts          = 4096
	mostInAllParts     = 1 << 16 // channels
)

// A sampleType is how a channel's values are stored.
type sampleType uint8

const (
	unsigned sampleType = iota
	half
	float
)

func (t sampleType) size() int {
	if t == half {
		return 2
	}
	return 4
}

// A channel has a value wherever both coordinates are multiples of its step.
type channel struct {
	name       string
	kind       sampleType
	perceptual bool // its values are even to the eye, which the lossy schemes allow for
	step       image.Point
}

// The level modes of a tiled part.
const oneLevel, mipLevels, ripLevels = 0, 1, 2

// A part is one of the pictures of a file.
type part struct {
	name          string
	channels      []channel
	compression   int
	data, display image.Rectangle
	primaries     texture.Primaries // zero if not stated
	tiled, deep   bool
	tile          image.Point
	levelMode     int
	roundUp       bool

	number int   // in a file of several parts, or else -1
	chunks int64 // as the header states, which it must in a file of several parts
	table  int64 // where the offsets of the chunks are
}

// attributes lists those that are read, with the least size of each.
var attributes = map[string]struct {
	size int
	set  func(p *part, value []byte) error
}{
	"channels":      {1, (*part).setChannels},
	"dataWindow":    {16, func(p *part, v []byte) (err error) { p.data, err = window(v); return err }},
	"displayWindow": {16, func(p *part, v []byte) (err error) { p.display, err = window(v); return err }},
	"compression":   {1, func(p *part, v []byte) error { p.compression = int(v[0]); return nil }},
	"name":          {0, func(p *part, v []byte) error { p.name = string(v); return nil }},
	"chunkCount":    {4, func(p *part, v []byte) error { p.chunks = int64(le.Uint32(v)); return nil }},
	"type": {0, func(p *part, v []byte) error {
		p.tiled, p.deep = bytes.Contains(v, []byte("tile")), bytes.HasPrefix(v, []byte("deep"))
		return nil
	}},
	"tiles": {9, func(p *part, v []byte) error {
		p.tile, p.levelMode, p.roundUp = point(v), int(v[8]&15), v[8]>>4 == 1
		return nil
	}},
	"chromaticities": {32, func(p *part, v []byte) error {
		_, err := binary.Decode(v, le, &p.primaries)
		return err
	}},
}

func point(b []byte) image.Point {
	return image.Pt(int(int32(le.Uint32(b))), int(int32(le.Uint32(b[4:]))))
}

// window reads a box, which includes its last corner.
func window(b []byte) (image.Rectangle, error) {
	const far = 1 << 29 // so that sizes fit an int of 32 bits
	first, last := point(b), point(b[8:])
	if all := image.Rect(-far, -far, far, far); !first.In(all) || !last.In(all) || last.X < first.X || last.Y < first.Y {
		return image.Rectangle{}, texture.Invalidf("a window from %v to %v is impossible", first, last)
	}
	return image.Rectangle{Min: first, Max: last.Add(image.Pt(1, 1))}, nil
}

func (p *part) setChannels(list []byte) error {
	const fieldBytes = 16
	for p.channels = nil; len(list) > 0 && list[0] != 0; {
		name, fields, _ := bytes.Cut(list, []byte{0})
		if len(fields) < fieldBytes {
			return texture.Invalidf("the list of channels is cut short")
		}
		if len(p.channels) == mostChannels {
			return texture.Unsupportedf("more than %d channels are not supported", mostChannels)
		}
		c := channel{name: string(name), kind: sampleType(fields[0]), perceptual: fields[4] != 0, step: point(fields[8:])}
		if le.Uint32(fields) > uint32(float) || min(c.step.X, c.step.Y) < 1 {
			return texture.Invalidf("the channel %q has type %d and sampling %v", c.name, le.Uint32(fields), c.step)
		}
		p.channels, list = append(p.channels, c), fields[fieldBytes:]
	}
	return nil
}

// readParts reads the headers of a file.
func readParts(r *io.SectionReader) ([]*part, error) {
	in := raster.NewWindow(r, 0)
	if !in.Fill(8) {
		return nil, cutShort(in)
	}
	version := le.Uint32(in.Data[4:])
	if in.Skip(8); version&^knownFlags != fileVersion {
		return nil, texture.Unsupportedf("OpenEXR version %d with the flags %#x is not supported", version&0xFF, version&^0xFF)
	}
	var parts []*part
	channels := 0
	for several := version&flagMultipart != 0; ; {
		p := &part{tiled: version&flagTiled != 0, deep: version&flagDeep != 0, number: -1}
		if several {
			p.number = len(parts)
		}
		if err := p.readAttributes(in); err != nil {
			return nil, err
		}
		if channels += len(p.channels); channels > mostInAllParts {
			return nil, texture.Unsupportedf("more than %d channels in all parts together are not supported", mostInAllParts)
		}
		if parts = append(parts, p); !several {
			break
		}
		if !in.Fill(1) {
			return nil, cutShort(in)
		}
		if in.Data[0] == 0 {
			in.Skip(1)
			break
		}
		if len(parts) == mostParts {
			return nil, texture.Unsupportedf("more than %d parts are not supported", mostParts)
		}
	}
	table := in.Offset()
	for _, p := range parts {
		p.table, table = table, table+8*p.chunks
	}
	return parts, nil
}

func cutShort(in *raster.Window) error {
	return cmp.Or(in.Err(), texture.Invalidf("the file is cut short: it ends in the header"))
}

func (p *part) readAttributes(in *raster.Window) error {
	for {
		name, err := readName(in)
		if err != nil {
			return err
		}
		if name == "" {
			break
		}
		if _, err := readName(in); err != nil { // the type, which the name settles
			return err
		}
		if !in.Fill(4) {
			return cutShort(in)
		}
		size := int64(le.Uint32(in.Data))
		in.Skip(4)
		if a, known := attributes[name]; known {
			if size < int64(a.size) || size > mostAttributeBytes {
				return texture.Invalidf("the attribute %s cannot have %d bytes", name, size)
			}
			if !in.Fill(int(size)) {
				return cutShort(in)
			}
			if err := a.set(p, in.Data[:size]); err != nil {
				return err
			}
		}
		in.Skip(size)
	}
	if len(p.channels) == 0 || p.data.Empty() || p.display.Empty() {
		return texture.Invalidf("the header lacks its channels or its windows")
	}
	return nil
}

func readName(in *raster.Window) (string, error) {
	for n := 0; n <= longestName; n++ {
		if !in.Fill(n + 1) {
			return "", cutShort(in)
		}
		if in.Data[n] == 0 {
			name := string(in.Data[:n])
			in.Skip(int64(n + 1))
			return name, nil
		}
	}
	return "", texture.Invalidf("a name in the header is longer than %d bytes", longestName)
}

// check refuses a part that cannot be read.
func (p *part) check() error {
	switch {
	case p.deep:
		return texture.Unsupportedf("this is a deep OpenEXR file, with many samples to a texel; flatten it first")
	case p.compression >= len(schemes):
		return texture.Unsupportedf("OpenEXR compression %d is not supported", p.compression)
	case schemes[p.compression].ratio == 0:
		return texture.Unsupportedf("OpenEXR's %s compression is not supported", schemes[p.compression].name)
	case p.tiled && (min(p.tile.X, p.tile.Y) < 1 || p.levelMode > ripLevels):
		return texture.Invalidf("tiles of %dx%d with level mode %d are impossible", p.tile.X, p.tile.Y, p.levelMode)
	}
	for _, c := range p.channels {
		fits := p.data.Min.X%c.step.X == 0 && p.data.Max.X%c.step.X == 0 && p.data.Min.Y%c.step.Y == 0 && p.data.Max.Y%c.step.Y == 0
		if !fits || p.tiled && c.subsampled() {
			return texture.Invalidf("the sampling %v of the channel %q does not fit the picture", c.step, c.name)
		}
	}
	return nil
}

func (c *channel) subsampled() bool { return c.step != image.Pt(1, 1) }

// split returns the layer that a channel is in, and its name there.
func (c *channel) split() (layer, name string) {
	dot := strings.LastIndexByte(c.name, '.')
	return c.name[:max(dot, 0)], c.name[dot+1:]
}
