package dds

import (
	"cmp"
	"fmt"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A storage is the way in which a file's rows hold those of a format.
type storage struct {
	format pixel.Format
	// If convert is set, texels are stored in some other layout of so many bits.
	bits    int
	convert raster.Convert
	// planar says that a plane of Y, of so many bits, is followed by one of U
	// and V pairs, at half the width and half the height.
	planar  bool
	swizzle pixel.Swizzle

	aligned  bool // rows are padded to four bytes
	badTails bool // a level that is less than a block across has bytes only for its own texels
}

// borrowed lists the DXGI formats that are delivered as another.
var borrowed = [...]struct {
	dxgi uint32
	name string
	storage
}{
	{66, "R1_UNORM", storage{format: pixel.L8, bits: 1}},
	{103, "NV12", storage{format: pixel.YUY2, bits: 8, planar: true}},
	{104, "P010", storage{format: pixel.Y216, bits: 16, planar: true}},
	{105, "P016", storage{format: pixel.Y216, bits: 16, planar: true}},
	{dxgiY210, "Y210", storage{format: pixel.Y216}},
}

func dxgiStorage(dxgi uint32, quirks *quirk.List) (storage, error) {
	if f := cmp.Or(pixel.FromDXGI(dxgi), astcFromDXGI(dxgi)); f.Valid() {
		return storage{format: f}, nil
	}
	if f := pixel.FromTypeless(dxgi); f.Valid() {
		quirks.Add(quirk.Typeless, f)
		return storage{format: f}, nil
	}
	for _, b := range borrowed {
		if b.dxgi == dxgi {
			quirks.Add(quirk.BorrowedFormat, b.name, b.format)
			if b.bits == 1 {
				b.convert = raster.Unpack(1, 255, 0)
			}
			return b.storage, nil
		}
	}
	return storage{}, lacking(lackingDXGI[dxgi], fmt.Sprint("DXGI format ", dxgi))
}

// row returns the bytes in a stored row, without and with its padding.
func (s storage) row(width int) (size, pitch int) {
	switch size = s.format.Pitch(width); {
	case s.planar:
		size /= 2
	case s.convert != nil:
		size = int((int64(width)*int64(s.bits) + 7) / 8)
	}
	if s.aligned {
		return size, (size + 3) &^ 3
	}
	return size, size
}

// level returns the bytes that a level of one item takes in the file.
func (s storage) level(d texture.Desc, level int) int64 {
	width, height, depth := d.Size(level)
	if s.badTails && isTail(d, level) {
		return int64(width * height * s.format.Pitch(1) / 16)
	}
	_, pitch := s.row(width)
	rows := s.format.Rows(height)
	if s.planar {
		rows += (rows + 1) / 2
	}
	return int64(pitch) * int64(rows) * int64(depth)
}

func isTail(d texture.Desc, level int) bool { return min(d.Width, d.Height)>>level < 4 }

// chain returns the bytes that the first levels of one item take in the file.
func (s storage) chain(d texture.Desc, levels int) (size int64) {
	for level := range levels {
		size += s.level(d, level)
	}
	return size
}

// total returns the bytes that a texture, which is within the limits, takes in the file.
func (s storage) total(d texture.Desc) int64 { return s.chain(d, d.Levels) * int64(d.Items) }
