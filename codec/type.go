package codec

import (
	"fmt"
	"slices"
)

// A Type is a kind of file. The first nine have the values of D3DXIMAGE_FILEFORMAT.
type Type uint8

// The kinds of file. WebP, GIF, PSD, PVR and Basis are only read. PGM and PBM are only
// written, and read back as PNM.
const (
	BMP Type = iota
	JPEG
	TGA
	PNG
	DDS
	PNM // PPM, or PGM if the texture is grey
	DIB // a BMP without its file header
	HDR // Radiance RGBE
	PFM
	KTX2
	TIFF
	WebP
	GIF
	PGM
	PBM
	EXR   // OpenEXR
	PSD   // Photoshop, and its large form PSB
	KTX   // KTX 1
	PVR   // PowerVR's, of version 3
	ASTC  // Arm's .astc
	Basis // Basis Universal's .basis

	typeCount
)

// String returns the usual name of the kind of file, such as "JPEG".
func (t Type) String() string {
	if t >= typeCount {
		return fmt.Sprintf("Type(%d)", uint8(t))
	}
	return table[t].name
}

// Extension returns the usual one, without its dot.
func (t Type) Extension() string { return table[t].extensions[0] }

// Writable reports whether [Encode] can write this kind of file.
func (t Type) Writable() bool { return t < typeCount && table[t].encode != nil }

// HoldsTextures reports whether this kind of file keeps levels, faces, slices
// and array elements. The others hold one picture.
func (t Type) HoldsTextures() bool {
	return t == DDS || t == KTX2 || t == KTX || t == PVR || t == Basis
}

// HoldsBlocks reports whether this kind of file is made for a GPU, and keeps compressed blocks as they are.
func (t Type) HoldsBlocks() bool { return t.HoldsTextures() || t == ASTC }

// HoldsPremultiplied reports whether this kind of file can say that colour is multiplied by alpha.
func (t Type) HoldsPremultiplied() bool { return t == DDS || t == KTX2 || t == EXR }

// TagsTruly reports whether readers of this kind of file believe what it says of its
// curve. A DDS that is not tagged sRGB may hold anything.
func (t Type) TagsTruly() bool { return t == KTX2 || t == KTX }

// TypeOf returns the kind of file that an extension such as ".dds" stands for.
// Letter case and the dot do not matter.
func TypeOf(extension string) (Type, bool) {
	extension = bare(extension)
	for t := range typeCount {
		if slices.Contains(table[t].extensions, extension) {
			return t, true
		}
	}
	return 0, false
}
