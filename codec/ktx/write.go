package ktx

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"io"
	"math"

	"github.com/texkiln/texkiln/codec/internal/gpufile"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// Encode writes every level of every item, save any that repeat the 1x1 level. Texels
// whose notes give the sRGB curve are tagged so. The file cannot mark alpha as premultiplied.
func Encode(w io.Writer, t *texture.Texture) error {
	if err := t.Validate(); err != nil {
		return err
	}
	switch {
	case Nearest(t.Format) != t.Format:
		return texture.Unsupportedf("KTX 1 cannot store %v; the nearest format is %v", t.Format, Nearest(t.Format))
	case t.Shape == texture.Cube && t.Width != t.Height:
		return texture.Unsupportedf("KTX 1 cannot store a cube whose faces are %dx%d, not square", t.Width, t.Height)
	case t.IsPremultiplied() && t.Format.HasAlpha():
		return texture.Unsupportedf("KTX 1 cannot mark alpha as premultiplied")
	}
	h, keys := newHeader(t)
	levelSize := func(level int) int64 {
		return int64(padded(t.Layout(level).Pitch)) * int64(gpufile.Rows(t.Desc, level)) * sizedItems(h.Size, t.Desc)
	}
	if levelSize(0) > math.MaxUint32 {
		return texture.Unsupportedf("KTX 1 cannot store a level of %d bytes", levelSize(0))
	}
	head, err := binary.Append(nil, binary.LittleEndian, h)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	err = raster.WriteAll(out, head, keys)
	for i := 0; i < int(h.Levels)*t.Items && err == nil; i++ {
		var size []byte
		level, item := i/t.Items, i%t.Items
		if item == 0 {
			size = binary.LittleEndian.AppendUint32(nil, uint32(levelSize(level)))
		}
		// Slices are only more rows.
		s := t.Surface(item, level)
		s.Height, s.Depth = gpufile.Rows(t.Desc, level), 1
		err = raster.WritePlain(out, size, s, false, s.Pitch, padded(s.Pitch), nil)
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

func newHeader(t *texture.Texture) (*header, []byte) {
	format := t.Format
	if t.Notes.Curve == recipe.CurveSRGB {
		format = format.WithSRGB(true)
	}
	if format == pixel.ETC1SRGB { // ETC1 is for old devices, and only NVIDIA's know it with a tag
		format = pixel.ETC1
	}
	h := &header{
		Identifier: [len(identifier)]byte([]byte(identifier)), Endianness: endianness,
		TypeSize: 1, InternalFormat: format.Info().GL, Size: gpufile.SizeOf(t.Desc),
	}
	if t.Notes.Curve == recipe.CurveSRGB {
		h.InternalFormat = cmp.Or(srgbForms[format], h.InternalFormat)
	}
	switch way, plain := transfers()[format.WithSRGB(false)]; {
	case plain:
		h.Type, h.TypeSize, h.Format, h.BaseFormat = way.gl, way.size, way.order.gl, way.order.base
	case format.HasAlpha() || format.IsASTC():
		h.BaseFormat = glRGBA
	default:
		h.BaseFormat = [...]uint32{1: glRed, 2: glRG, 3: glRGB}[format.ColorChannels()]
	}
	orientation := "S=r,T=d"
	if t.Shape == texture.Volume {
		orientation += ",R=i"
	}
	keys := gpufile.AppendKey(nil, gpufile.OrientationKey, orientation)
	keys = gpufile.AppendKey(keys, writerKey, writer)
	h.KeysSize = uint32(len(keys))
	return h, keys
}
