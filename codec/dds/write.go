package dds

import (
	"cmp"
	"io"
	"math"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A Header is a kind of DDS header.
type Header uint8

// The kinds of header.
const (
	Auto   Header = iota // legacy wherever that says the same
	Legacy               // as Direct3D 9 reads it; drops the sRGB tag
	DX10
)

// Names lists the values as a text spells them.
func (Header) Names() []string { return []string{Auto: "auto", Legacy: "legacy", DX10: "dx10"} }

// A Dialect is a program whose headers are imitated to the byte.
type Dialect uint8

// The dialects.
const (
	Standard Dialect = iota // what the most readers understand
	D3DX                    // D3DXSaveTextureToFile
	Texconv                 // texconv, with Legacy for -dx9 and DX10 for -dx10
)

// Names lists the values as a text spells them.
func (Dialect) Names() []string {
	return []string{Standard: "standard", D3DX: "d3dx", Texconv: "texconv"}
}

// Options control the header. The zero value is the default.
type Options struct {
	Header  Header  `option:"header" help:"'HEADER' of a DDS: %s (default auto: legacy where it says the same)"`
	Dialect Dialect `option:"dialect" help:"'PROGRAM' whose DDS headers are imitated: %s"`
	// RXGB writes BC3 under Doom 3's FourCC, for blocks whose red is in alpha.
	// It implies a Legacy header.
	RXGB bool `option:"rxgb" help:"write Doom 3's RXGB: BC3 with red in alpha, in a legacy header"`
	// Unmarked lets a Legacy header hold premultiplied texels that it has no mark for.
	// A reader will take them for straight ones.
	Unmarked bool `option:"unmarked"`
	// Y210 names Y216 so. The low six bits of its samples must be zero.
	Y210 bool `option:"-"`
	// Alpha is what a DX10 header says of alpha, in place of straight or premultiplied.
	Alpha AlphaMode `option:"-"`
}

// An AlphaMode is a mark for alpha that is not coverage. Zero is none.
type AlphaMode uint8

// The marks, with their numbers in the header.
const (
	OpaqueAlpha AlphaMode = 3 // alpha is 1 everywhere
	CustomAlpha AlphaMode = 4 // alpha is a fourth channel of data
)

// Nearest returns the format that loses least of f among those that a DDS stores.
func Nearest(f pixel.Format) pixel.Format {
	return Options{}.Nearest(raster.Picture(f, 1, 1))
}

// Nearest is like the function [Nearest], but widens a format that only a legacy
// header can name if the options or the texture call for a DX10 header.
func (o Options) Nearest(d texture.Desc) pixel.Format {
	f := d.Format
	info := f.Info()
	mayBeLegacy := o.Header != DX10 && !o.needsExtension(d)
	if dxgiOf(f) != 0 || info.Premultiplied || info.D3D != 0 && mayBeLegacy {
		return f
	}
	switch red := info.Channels[0].Kind; {
	case o.Dialect == Texconv && asRed(f) != f, f == pixel.RGB8 && o.Header == Legacy:
		return f
	case mobileFourCC(f.WithSRGB(false)) != "" && mayBeLegacy:
		return f.WithSRGB(false)
	case f.IsBasis() && o.Header != Legacy && d.Width%4 == 0 && d.Height%4 == 0:
		return pixel.BC7.WithSRGB(info.SRGB)
	case f.IsASTC():
		return pixel.RGBA16F
	case f == pixel.BGR10A2:
		return pixel.RGB10A2
	case f == pixel.UYVY:
		return pixel.YUY2
	case info.Class == pixel.Depth:
		return pixel.D32F
	case red == pixel.Snorm:
		return pixel.RGBA16S
	case raster.Deep(f):
		return pixel.RGBA16
	case f.HasAlpha():
		return pixel.RGBA8
	}
	return pixel.BGRX8.WithSRGB(info.SRGB)
}

// redTwins pairs the formats that texconv takes for one another.
var redTwins = [...][2]pixel.Format{{pixel.L8, pixel.R8}, {pixel.LA8, pixel.RG8}, {pixel.L16, pixel.R16}}

// premultipliedTwins pairs the block formats that differ only in that.
var premultipliedTwins = [...][2]pixel.Format{{pixel.DXT2, pixel.BC2}, {pixel.DXT4, pixel.BC3}}

// twin returns the member, 0 or 1, of the pair that f is in, or f if it is in none.
func twin(pairs [][2]pixel.Format, f pixel.Format, member int) pixel.Format {
	for _, pair := range pairs {
		if pair[0] == f || pair[1] == f {
			return pair[member]
		}
	}
	return f
}

func asRed(f pixel.Format) pixel.Format { return twin(redTwins[:], f, 1) }

// NeedsStraightAlpha reports whether [Encode] refuses a texture because a Legacy header
// cannot say that it is premultiplied. BC1, being opaque or black, reads the same either way.
func (o Options) NeedsStraightAlpha(d texture.Desc) bool {
	return o.Header == Legacy && o.Dialect == Standard && !o.Unmarked && losesPremultiplied(d) && d.Format.WithSRGB(false) != pixel.BC1
}

// losesPremultiplied reports whether d has that mark, and no legacy format that implies it.
func losesPremultiplied(d texture.Desc) bool {
	return d.Premultiplied && d.Format.HasAlpha() && !twin(premultipliedTwins[:], d.Format.WithSRGB(false), 0).Info().Premultiplied
}

// needsExtension reports whether a legacy header would lose something other than the format.
func (o Options) needsExtension(d texture.Desc) bool {
	return d.Items > d.Shape.Faces() || o.Header == Auto && o.Dialect == Standard && losesPremultiplied(d)
}

// Encode writes every level of every item.
func Encode(w io.Writer, t *texture.Texture, opts Options) error {
	if err := t.Validate(); err != nil {
		return err
	}
	if err := EncodeHeader(w, t.Desc, opts); err != nil {
		return err
	}
	return raster.WriteAll(w, t.Data)
}

// EncodeHeader writes what comes before the texels, which follow as in [texture.Texture.Data].
func EncodeHeader(w io.Writer, d texture.Desc, opts Options) error {
	if err := d.Validate(); err != nil {
		return err
	}
	h, err := opts.header(d)
	if err != nil {
		return err
	}
	head := h.bytes()
	if d.Format.Class() == pixel.Indexed {
		for _, entry := range cmp.Or(d.Palette, pixel.NewPalette()) {
			head = append(head, entry[:]...)
		}
	}
	return raster.WriteAll(w, head)
}

func (o Options) header(d texture.Desc) (*header, error) {
	if o.Header > DX10 || o.Dialect > Texconv {
		return nil, texture.Invalidf("the DDS options %+v are out of range", o)
	}
	d.Premultiplied = d.IsPremultiplied()
	if o.RXGB && o.Header == Auto {
		o.Header = Legacy
	}
	h := o.dimensions(d)
	p, ok := o.legacy(d)
	switch {
	case o.RXGB && p.fourCC != fourCC("RXGB") && o.Dialect != Texconv:
		return nil, texture.Unsupportedf("RXGB needs a legacy header, and BC3 that is not premultiplied")
	case o.Header == Legacy && d.Items > d.Shape.Faces():
		return nil, texture.Unsupportedf("a legacy DDS header cannot describe an array")
	case o.Header == Legacy && !ok:
		return nil, texture.Unsupportedf("a legacy DDS header cannot describe %v", d.Format)
	case o.NeedsStraightAlpha(d):
		return nil, texture.Unsupportedf("a legacy DDS header cannot mark %v as premultiplied", d.Format)
	case o.Header != DX10 && ok && !o.needsExtension(d):
		h.format = p
		if o.Dialect == D3DX && p.flags&(withAlpha|alphaOnly) != 0 {
			h.caps |= capsAlpha
		}
		if p.flags&palette8 != 0 {
			h.caps |= capsPalette
		}
		return h, nil
	}
	return h, o.extend(h, d)
}

// dimensions fills in all but the format.
func (o Options) dimensions(d texture.Desc) *header {
	h := &header{
		size: headerSize - 4, formatSize: 32, flags: flagsRequired, caps: capsTexture,
		width: uint32(d.Width), height: uint32(d.Height),
	}
	if o.Dialect != D3DX {
		top := d.Layout(0)
		flag, size := uint32(flagPitch), top.Pitch
		if d.Format.Compressed() {
			flag, size = flagLinearSize, top.SlicePitch
		}
		h.flags, h.pitch = h.flags|flag, uint32(min(int64(size), math.MaxUint32))
		h.depth = 1
	}
	if d.Levels > 1 || o.Dialect != D3DX {
		h.flags, h.levels = h.flags|flagLevels, uint32(d.Levels)
	}
	if d.Levels > 1 {
		h.caps |= capsComplex | capsMipmap
	}
	if d.Shape == texture.Cube {
		h.caps, h.caps2 = h.caps|capsComplex, caps2Cube|caps2Faces
	}
	if d.Shape == texture.Volume && (d.Depth > 1 || o.Dialect != D3DX) {
		h.flags, h.depth, h.caps2 = h.flags|flagDepth, uint32(d.Depth), caps2Volume
	}
	return h
}

// legacy returns the legacy pixel format, if the options would use one for this format.
func (o Options) legacy(d texture.Desc) (pixelFormat, bool) {
	f := d.Format
	if o.Header == Legacy {
		f = f.WithSRGB(false)
	}
	if d.Premultiplied {
		f = twin(premultipliedTwins[:], f, 0)
	}
	if o.Dialect == Texconv {
		f = twin(redTwins[:], f, 0)
	}
	p, ok := legacyFormat(f)
	info := f.Info()
	switch {
	case o.Header == Legacy && o.RXGB && f == pixel.BC3:
		p.fourCC = fourCC("RXGB")
	case o.Header == Legacy || o.Dialect == D3DX || info.DXGI == 0:
	case o.Dialect == Standard && d.Shape == texture.Line:
		ok = false
	case o.Dialect == Texconv && (f == pixel.BC4 || f == pixel.BC5):
		p.fourCC = fourCC(info.Name + "U")
	case f == pixel.RGB10A2 || f == pixel.RGB10A2XR || info.Class == pixel.Depth:
		ok = false // readers disagree on these, or do not know them
	}
	return p, ok
}

const dxgiY210 = 108

// extend gives h a DX10 extension.
func (o Options) extend(h *header, d texture.Desc) error {
	f := twin(premultipliedTwins[:], d.Format, 1)
	if o.Dialect == Texconv {
		f = asRed(f)
	}
	if h.dxgi = dxgiOf(f); h.dxgi == 0 {
		o.Header = DX10
		return texture.Unsupportedf("%v needs a DX10 header here, which cannot describe it; the nearest format is %v", f, o.Nearest(d))
	}
	if o.Y210 && f == pixel.Y216 {
		h.dxgi = dxgiY210
	}
	h.format = pixelFormat{flags: byFourCC, fourCC: fourCC("DX10")}
	h.dimension = [...]uint32{texture.Flat: dimension2D, texture.Cube: dimension2D, texture.Volume: dimension3D, texture.Line: dimension1D}[d.Shape]
	h.arraySize = uint32(d.Items / d.Shape.Faces())
	if d.Shape == texture.Cube {
		h.misc = miscCube
	}
	// D3DX10 and D3DX11 refuse any alpha mode, so it is written only on demand.
	switch explicit := o.Dialect == Texconv && o.Header == DX10; {
	case o.Alpha != 0:
		h.misc2 = uint32(o.Alpha)
	case d.Premultiplied && (explicit || o.Dialect != Texconv):
		h.misc2 = alphaPremultiplied
	case explicit && f.HasAlpha() && f != pixel.A8:
		h.misc2 = alphaStraight
	}
	return nil
}
