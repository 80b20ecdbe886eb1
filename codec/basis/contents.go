package basis

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// The arrangements of a file's images. The others are separate pictures, an array and the frames of a film.
const cubes, volume = 2, 4

const sliceSize = 23

// A slice is one level of one image. With alpha, ETC1S has two for each.
type slice struct {
	Image         uint24
	Level, Flags  uint8
	Width, Height uint16
	Columns, Rows uint16 // of blocks
	Offset, Size  uint32
	CRC           uint16
}

// contents are what a file holds, and where.
type contents struct {
	desc texture.Desc
	// images has the slices of each item, or of each layer of a volume, with so many parts to a level.
	images [][]slice
	parts  int
}

// at returns the slices of a level of an image: one, or that of colour and that of alpha.
func (c *contents) at(image, level int) []slice { return c.images[image][level*c.parts:][:c.parts] }

func readContents(r *io.SectionReader, h *header, quirks *quirk.List) (*contents, error) {
	c := &contents{parts: 1}
	if h.Format == 0 && h.Flags&flagAlpha != 0 {
		c.parts = 2
	}
	if err := c.readSlices(r, h); err != nil {
		return nil, err
	}
	top := c.images[0][0]
	d := texture.Desc{Width: int(top.Width), Height: int(top.Height), Depth: 1, Items: len(c.images), Levels: len(c.images[0]) / c.parts}
	unlike := func(image []slice) bool {
		return len(image) != len(c.images[0]) || image[0].Width != top.Width || image[0].Height != top.Height
	}
	switch mixed := slices.ContainsFunc(c.images, unlike); {
	case mixed && h.Arrangement != 0:
		return nil, texture.Invalidf("the images differ in their sizes or their levels")
	case mixed:
		quirks.Add(quirk.UnlikeImages, len(c.images))
		c.images, d.Items = c.images[:1], 1
	case h.Arrangement == cubes && d.Items%6 != 0:
		return nil, texture.Invalidf("%d images are not the faces of cubes", d.Items)
	case h.Arrangement == cubes:
		d.Shape = texture.Cube
	case h.Arrangement == volume: // its smaller levels have as many layers as the first, so they are not a volume's
		d.Shape, d.Depth, d.Items, d.Levels = texture.Volume, d.Items, 1, 1
	}
	c.desc = d
	return c, c.checkSlices(r)
}

// readSlices groups the slices by their images, which come in order.
func (c *contents) readSlices(r *io.SectionReader, h *header) error {
	const what = "the list of slices"
	offset, size := int64(h.SlicesOffset), sliceSize*h.Slices.int()
	if size == 0 {
		return texture.Invalidf("the file has no slices")
	}
	if err := raster.Need(r, what, offset, int64(size)); err != nil {
		return err
	}
	b, err := alloc.Dirty(size)
	if err != nil {
		return err
	}
	if err := raster.ReadPart(r, what, b, offset); err != nil {
		return err
	}
	all := make([]slice, h.Slices.int())
	if _, err := binary.Decode(b, le, all); err != nil {
		return err
	}
	for len(all) > 0 {
		n := 0
		for n < len(all) && all[n].Image.int() == len(c.images) && int(all[n].Level) == n/c.parts {
			n++
		}
		if n == 0 || n%c.parts != 0 {
			return texture.Invalidf("the slices of image %d are missing or out of order", len(c.images))
		}
		c.images, all = append(c.images, all[:n]), all[n:]
	}
	return nil
}

// checkSlices sees that each has the size of its level, and bytes of its own in the file.
func (c *contents) checkSlices(r *io.SectionReader) error {
	var total int64
	for image := range c.images {
		for level := range c.desc.Levels {
			width, height, _ := c.desc.Size(level)
			for _, s := range c.at(image, level) {
				if int(s.Width) != width || int(s.Height) != height {
					return texture.Invalidf("level %d of image %d is %dx%d, not %dx%d", level, image, s.Width, s.Height, width, height)
				}
				if err := raster.Need(r, "a slice", int64(s.Offset), int64(s.Size)); err != nil {
					return err
				}
				total += int64(s.Size)
			}
		}
	}
	return raster.Need(r, "the texture", headerSize, total)
}
