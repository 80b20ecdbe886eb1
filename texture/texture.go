// Package texture holds pixels in memory: pictures, cubes, volumes and arrays,
// each with its mip levels.
package texture

import (
	"fmt"

	"github.com/texkiln/texkiln/internal/alloc"
)

// A Texture is a description and the bytes that it describes.
type Texture struct {
	Desc
	// Data holds every level of item 0, then every level of item 1, and so on,
	// with no padding: the order of a DDS file.
	Data  []byte
	Notes Notes
}

// New returns a texture in which every byte is zero. A Depth, Items or Levels
// of zero means the least that the shape allows. The default [Limits] apply.
func New(desc Desc) (*Texture, error) {
	desc.Depth, desc.Levels = max(desc.Depth, 1), max(desc.Levels, 1)
	if desc.Items == 0 {
		desc.Items = desc.Shape.Faces()
	}
	if err := (Limits{}).Check(desc); err != nil {
		return nil, err
	}
	data, err := alloc.Zeroed(desc.Bytes())
	if err != nil {
		return nil, err
	}
	return &Texture{Desc: desc, Data: data}, nil
}

// Validate reports why the description is impossible or does not fit Data.
func (t *Texture) Validate() error {
	if t == nil {
		return Invalidf("the texture is nil")
	}
	if err := t.Desc.Validate(); err != nil {
		return err
	}
	if need := t.Bytes(); int64(len(t.Data)) != need {
		return Invalidf("%v needs %d bytes but has %d", t.Desc, need, len(t.Data))
	}
	return nil
}

// Surface returns one level of one item. It shares the texture's bytes, and
// panics if there is no such item or level.
func (t *Texture) Surface(item, level int) Surface {
	if item < 0 || item >= t.Items || level < 0 || level >= t.Levels {
		panic(fmt.Sprintf("texture: no level %d of item %d in %v", level, item, t.Desc))
	}
	s := t.Layout(level)
	start := int(t.Offset(item, level))
	end := start + s.SlicePitch*s.Depth
	s.Pix = t.Data[start:end:end]
	return s
}
