// Package pixel describes pixel formats: how their bits are laid out, and what
// Direct3D 9, DXGI, Vulkan and OpenGL call them.
//
// A format's name lists its channels from the lowest bit, or first byte, to the
// highest, as DXGI does. Direct3D 9 lists them the other way round, so [BGRA8]
// is D3DFMT_A8R8G8B8.
package pixel

import "fmt"

// A Format is a way to store texels. Its numeric value means nothing outside
// a running program: store its name or one of its identities instead.
type Format uint8

// A Class is the way in which a format's bits become colours.
type Class uint8

// The classes of format.
const (
	Plain          Class = iota // each channel has bits of its own
	Luminance                   // red stands for green and blue too
	Indexed                     // red is an index into a [Palette]
	UnitVector                  // blue is computed from red and green
	SharedExponent              // three mantissas and one exponent
	YUV                         // red, green and blue hold Y, U and V, in BT.601 studio range
	PairRGB                     // two texels share red and blue
	PairYUV                     // two texels share U and V
	Block                       // the texels of a block are compressed together
	Depth                       // red is depth and green is stencil
)

// A Kind is the way in which a channel's bits become a number.
type Kind uint8

// The kinds of channel.
const (
	Absent Kind = iota
	Unorm       // 0 to 1
	Snorm       // -1 to 1, two's complement
	Uint
	Sint
	Float  // IEEE half or single precision
	Ufloat // a float with a five-bit exponent and no sign
	Biased // (code - 384) / 510
)

// IsFloat reports whether the kind is [Float] or [Ufloat].
func (k Kind) IsFloat() bool { return k == Float || k == Ufloat }

// IsInteger reports whether the kind is [Uint] or [Sint].
func (k Kind) IsInteger() bool { return k == Uint || k == Sint }

// IsSigned reports whether the kind is two's complement: [Snorm] or [Sint].
func (k Kind) IsSigned() bool { return k == Snorm || k == Sint }

// A Channel is a field of a little-endian texel. In a block format it gives
// only the kind and the precision of the endpoints.
type Channel struct {
	Kind  Kind
	Shift uint8 // the position of the lowest bit
	Bits  uint8
}

// Info is a format's row in the table. An identity is zero, or empty, where
// that API has no format that samples the same.
type Info struct {
	Name     string
	Class    Class
	Channels [4]Channel // red, green, blue, alpha
	// Second is the position of the second texel's own field in a pair format:
	// its green, or its Y.
	Second uint8

	// A block is the smallest unit that can be stored: one texel, a pair, or a compressed rectangle.
	BlockWidth, BlockHeight, BlockBytes int

	SRGB          bool // the GPU applies the sRGB curve when it samples
	Premultiplied bool

	D3D      uint32 // D3DFORMAT
	D3DName  string // without "D3DFMT_"
	DXGI     uint32 // DXGI_FORMAT
	DXGIName string // without "DXGI_FORMAT_"
	Vulkan   uint32 // VkFormat
	GL       uint32 // the sized internal format
}

// Info returns the format's row in the table.
func (f Format) Info() Info { return *f.row() }

func (f Format) row() *Info {
	if f >= formatCount {
		f = Unknown
	}
	return &table[f]
}

// Valid reports whether f is a format in the table, other than [Unknown].
func (f Format) Valid() bool { return f > Unknown && f < formatCount }

// String returns the format's short name, which [Parse] accepts.
func (f Format) String() string {
	if f >= formatCount {
		return fmt.Sprintf("Format(%d)", uint8(f))
	}
	return table[f].Name
}

// Class returns the way in which the format's bits become colours.
func (f Format) Class() Class { return f.row().Class }

// Compressed reports whether f is a block format, such as BC1.
func (f Format) Compressed() bool { return f.row().Class == Block }

// IsETC reports whether f is ETC1, ETC2 or EAC.
func (f Format) IsETC() bool { return f >= ETC1 && f <= EACRG11S }

// IsASTC reports whether f is ASTC, of any footprint and form.
func (f Format) IsASTC() bool { return f >= ASTC4x4 && f <= ASTC12x12HDR }

// IsBasis reports whether f is one of Basis Universal's, UASTC or ETC1S.
func (f Format) IsBasis() bool { return f >= UASTC && f <= ETC1SSRGB }

// SizeUnit returns what the width and the height of a top level must be multiples of. Direct3D
// and WebGL take their formats only in whole blocks, but phones take theirs at any size.
func (f Format) SizeUnit() (width, height int) {
	if f.IsASTC() || f.IsETC() {
		return 1, 1
	}
	return f.row().BlockWidth, f.row().BlockHeight
}

// HasAlpha reports whether f can store an alpha other than opaque.
func (f Format) HasAlpha() bool {
	return f.row().Channels[3].Kind != Absent || f.row().Class == Indexed
}

// Pitch returns the bytes in a row of blocks that covers width texels.
func (f Format) Pitch(width int) int {
	r := f.row()
	return (width + r.BlockWidth - 1) / r.BlockWidth * r.BlockBytes
}

// Rows returns the number of rows of blocks that cover height texels.
func (f Format) Rows(height int) int {
	r := f.row()
	return (height + r.BlockHeight - 1) / r.BlockHeight
}

// WithSRGB returns the format with the same bytes as f that is, or is not,
// tagged as sRGB. It returns f if there is none.
func (f Format) WithSRGB(srgb bool) Format {
	// Each sRGB format follows its twin in the table.
	switch {
	case srgb && (f + 1).row().SRGB:
		return f + 1
	case !srgb && f.row().SRGB:
		return f - 1
	}
	return f
}

// Formats returns every valid format.
func Formats() []Format {
	all := make([]Format, 0, formatCount-1)
	for f := Unknown + 1; f < formatCount; f++ {
		all = append(all, f)
	}
	return all
}

// FromD3D returns the format with a D3DFORMAT value, or [Unknown].
func FromD3D(value uint32) Format { return find(func(r *Info) bool { return r.D3D == value }) }

// Unmarked returns BC2 for DXT2 and BC3 for DXT4, which have their bytes but do not say that they are premultiplied. Any other format stays.
func (f Format) Unmarked() Format {
	switch f {
	case DXT2:
		return BC2
	case DXT4:
		return BC3
	}
	return f
}

// FromDXGI returns the format with a DXGI_FORMAT value, or [Unknown].
func FromDXGI(value uint32) Format { return find(func(r *Info) bool { return r.DXGI == value }) }

// FromVulkan returns the format with a VkFormat value, or [Unknown].
func FromVulkan(value uint32) Format { return find(func(r *Info) bool { return r.Vulkan == value }) }

// ASTC returns the ASTC format with a footprint, or [Unknown] if there is none.
func ASTC(width, height int, hdr bool) Format {
	for f := ASTC4x4; f.IsASTC(); f++ {
		if r := f.row(); r.BlockWidth == width && r.BlockHeight == height && f.IsFloat() == hdr {
			return f
		}
	}
	return Unknown
}

func find(match func(*Info) bool) Format {
	for f := range formatCount {
		if match(&table[f]) {
			return f
		}
	}
	return Unknown
}

// A Palette holds the colours of an [Indexed] format: red, green, blue and
// straight alpha, laid out as Direct3D's PALETTEENTRY.
type Palette [256][4]uint8

// NewPalette returns a palette in which every entry is opaque white, which is
// how Direct3D reads an entry that a file does not supply.
func NewPalette() *Palette {
	var p Palette
	for i := range p {
		p[i] = [4]uint8{255, 255, 255, 255}
	}
	return &p
}
