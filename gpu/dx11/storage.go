package dx11

import (
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A storage says how the device holds a format. Direct3D 11's views have no
// swizzle, so what Direct3D 9's sampler would fill in is stored in the texels.
// Only whole bytes move, so reading gives back exactly what was written.
type storage struct {
	format pixel.Format
	// A stored texel is these bytes of the given one, and then the tail. With no
	// bytes listed, the two are the same.
	bytes []uint8
	tail  string
}

// The value 1 in each kind of channel.
const (
	oneUnorm8, oneUnorm16 = "\xff", "\xff\xff"
	oneSnorm8, oneSnorm16 = "\x7f", "\xff\x7f"
	oneHalf, oneFloat     = "\x00\x3c", "\x00\x00\x80\x3f"
)

var storages = [...]storage{
	pixel.L8:    {pixel.RGBA8, []uint8{0, 0, 0}, oneUnorm8},
	pixel.LA8:   {pixel.RGBA8, []uint8{0, 0, 0, 1}, ""},
	pixel.L16:   {pixel.RGBA16, []uint8{0, 1, 0, 1, 0, 1}, oneUnorm16},
	pixel.RGBX8: {pixel.BGRX8, []uint8{2, 1, 0, 3}, ""},
	pixel.DXT2:  {format: pixel.BC2},
	pixel.DXT4:  {format: pixel.BC3},

	pixel.D16Lockable: {format: pixel.D16},
	pixel.D24X8:       {format: pixel.D24S8},

	// DXGI has these too, but there a missing colour channel samples as 0.
	pixel.RG16:  {pixel.RGBA16, []uint8{0, 1, 2, 3}, oneUnorm16 + oneUnorm16},
	pixel.RG8S:  {pixel.RGBA8S, []uint8{0, 1}, oneSnorm8 + oneSnorm8},
	pixel.RG16S: {pixel.RGBA16S, []uint8{0, 1, 2, 3}, oneSnorm16 + oneSnorm16},
	pixel.R16F:  {pixel.RGBA16F, []uint8{0, 1}, oneHalf + oneHalf + oneHalf},
	pixel.RG16F: {pixel.RGBA16F, []uint8{0, 1, 2, 3}, oneHalf + oneHalf},
	pixel.R32F:  {pixel.RGBA32F, []uint8{0, 1, 2, 3}, oneFloat + oneFloat + oneFloat},
	pixel.RG32F: {pixel.RGBA32F, []uint8{0, 1, 2, 3, 4, 5, 6, 7}, oneFloat + oneFloat},
}

// storageOf returns how a format is held. A format that both APIs have samples
// as in Direct3D 9 only if asDirect3D9 is set.
func storageOf(format pixel.Format, asDirect3D9 bool) storage {
	if int(format) < len(storages) && storages[format].format != pixel.Unknown && (asDirect3D9 || format.Info().DXGI == 0) {
		return storages[format]
	}
	return storage{format: format}
}

// store fills a surface in the stored format from one in the given format.
func (s storage) store(stored, given texture.Surface) {
	if s.bytes == nil {
		stored.CopyFrom(given)
		return
	}
	eachRow(stored, given, func(wide, narrow []byte, w, n int) {
		for ; len(wide) > 0; wide, narrow = wide[w:], narrow[n:] {
			for i, from := range s.bytes {
				wide[i] = narrow[from]
			}
			copy(wide[len(s.bytes):], s.tail)
		}
	})
}

// load is the reverse of store.
func (s storage) load(stored, given texture.Surface) {
	if s.bytes == nil {
		given.CopyFrom(stored)
		return
	}
	eachRow(stored, given, func(wide, narrow []byte, w, n int) {
		for ; len(wide) > 0; wide, narrow = wide[w:], narrow[n:] {
			// Backwards, so that luminance comes from red if a shader has drawn colours.
			for i := len(s.bytes) - 1; i >= 0; i-- {
				narrow[s.bytes[i]] = wide[i]
			}
		}
	})
}

func eachRow(a, b texture.Surface, do func(rowA, rowB []byte, texelA, texelB int)) {
	for z := range a.Depth {
		for y := range a.Height {
			do(a.Row(y, z), b.Row(y, z), a.Format.Pitch(1), b.Format.Pitch(1))
		}
	}
}
