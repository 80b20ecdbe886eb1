// Package dds reads and writes DirectDraw Surface files.
package dds

// A Header is a kind of DDS header.
type Header uint8

// The kinds of header.
const (
	Auto   Header = iota // legacy wherever that says the same
	Legacy               // as Direct3D 9 reads it; drops the sRGB tag
	DX10
)

// A Dialect is a program whose headers are imitated to the byte.
type Dialect uint8

// The dialects.
const (
	Standard Dialect = iota // what the most readers understand
	D3DX                    // D3DXSaveTextureToFile
	Texconv                 // texconv, with Legacy for -dx9 and DX10 for -dx10
)

// Options control the header. The zero value is the default.
type Options struct {
	Header  Header
	Dialect Dialect
	// RXGB writes BC3 under Doom 3's FourCC, for blocks whose red is in alpha.
	// It applies to a Legacy header only.
	RXGB bool
}
