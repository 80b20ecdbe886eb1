package gpufile

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
)

var le = binary.LittleEndian

// A Storage is the way in which a file's texels hold those of a format.
type Storage struct {
	Format pixel.Format
	// Lacking names the file's format if texkiln does not have it.
	Lacking string
	// If Convert is set, texels are stored in some other layout of Texel bytes.
	Convert raster.Convert
	Texel   int
	Opaque  bool // the format is BC1, and the file's has no alpha
	// Borrowed names the file's format if it is read as another that has the same bits.
	Borrowed string
	// Curve is set only if the file really says it. Most tools leave colour untagged.
	Curve recipe.Curve
}

// Pitch returns the bytes in a stored row, without any padding.
func (s Storage) Pitch(width int) int {
	if s.Convert != nil {
		return s.Texel * width
	}
	return s.Format.Pitch(width)
}

// A Field is some bits of a texel. Its name is r, g, b, a, l for luminance or d for depth; any other is unused.
type Field struct{ Name, Bits byte }

// Channels returns the storage of texels that have some fields, from the lowest bit.
func Channels(kind pixel.Kind, fields []Field) Storage {
	var channels [4]pixel.Channel
	class, bits := pixel.Plain, 0
	for _, f := range fields {
		if c := strings.IndexByte("rgbald", f.Name); c >= 0 {
			if c > 3 {
				class, c = [...]pixel.Class{pixel.Luminance, pixel.Depth}[c-4], 0
			}
			channels[c] = pixel.Channel{Kind: kind, Shift: uint8(bits), Bits: f.Bits}
		}
		bits += int(f.Bits)
	}
	for f := pixel.Unknown + 1; f.Valid() && bits <= 128; f++ {
		if info := f.Info(); info.Class == class && info.Channels == channels && 8*info.BlockBytes == bits {
			return Storage{Format: f}
		}
	}
	s := Storage{Texel: bits / 8}
	if readable := bits > 0 && bits%8 == 0 && class != pixel.Depth; readable && kind == pixel.Unorm && bits <= 32 {
		s.Format, s.Convert = byMasks(channels, class, s.Texel)
	} else if readable && !slices.ContainsFunc(fields, func(f Field) bool { return f.Bits != fields[0].Bits }) {
		s.Format, s.Convert = byBytes(channels, class, kind, fields)
	}
	if !s.Format.Valid() {
		return Storage{Lacking: name(kind, fields)}
	}
	return s
}

func byMasks(channels [4]pixel.Channel, class pixel.Class, size int) (pixel.Format, raster.Convert) {
	var m raster.Masks
	for i, c := range channels {
		m[i] = uint32((uint64(1)<<c.Bits - 1) << c.Shift)
	}
	if class == pixel.Luminance {
		m[1], m[2] = m[0], m[0]
	}
	format, convert, _ := m.Layout(size) // an error comes with no format
	return format, convert
}

// byBytes moves channels of one size into a format that has all four.
func byBytes(channels [4]pixel.Channel, class pixel.Class, kind pixel.Kind, fields []Field) (pixel.Format, raster.Convert) {
	bits := fields[0].Bits
	format, size := pixel.Unknown, int(bits/8)
	for f := pixel.Unknown + 1; f.Valid() && format == pixel.Unknown; f++ {
		if info := f.Info(); info.Class == pixel.Plain && info.BlockBytes == 4*size && info.Channels[0] == (pixel.Channel{Kind: kind, Bits: bits}) &&
			info.Channels[3] == (pixel.Channel{Kind: kind, Shift: 3 * bits, Bits: bits}) {
			format = f
		}
	}
	if class == pixel.Luminance {
		channels[1], channels[2] = channels[0], channels[0]
	}
	one := map[pixel.Kind]uint32{pixel.Unorm: 1<<bits - 1, pixel.Snorm: 1<<(bits-1) - 1, pixel.Uint: 1, pixel.Sint: 1, pixel.Float: 0x3F800000}[kind]
	if kind == pixel.Float && bits == 16 {
		one = 0x3C00
	}
	if len(fields) == 3 && bits == 16 && string([]byte{fields[0].Name, fields[1].Name, fields[2].Name}) == "rgb" {
		return format, raster.AddAlpha16(3, uint16(one))
	}
	absent := [4][]byte{make([]byte, 4), make([]byte, 4), make([]byte, 4), le.AppendUint32(nil, one)}
	return format, func(dst, src []byte) {
		for i, c := range channels {
			if c.Kind == pixel.Absent {
				raster.Spread(dst[i*size:], 4*size, absent[i], 0, size)
			} else {
				raster.Spread(dst[i*size:], 4*size, src[c.Shift/8:], len(fields)*size, size)
			}
		}
	}
}

// name spells a layout as DXGI would.
func name(kind pixel.Kind, fields []Field) string {
	var text strings.Builder
	for _, f := range fields {
		if f.Name < 'a' || f.Name > 'z' {
			f.Name = 'x'
		}
		fmt.Fprintf(&text, "%c%d", f.Name-'a'+'A', f.Bits)
	}
	kinds := [...]string{pixel.Unorm: "UNORM", pixel.Snorm: "SNORM", pixel.Uint: "UINT", pixel.Sint: "SINT", pixel.Float: "FLOAT", pixel.Ufloat: "UFLOAT"}
	return text.String() + "_" + kinds[kind]
}
