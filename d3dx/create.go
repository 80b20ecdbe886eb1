package d3dx

import (
	"math"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/upload"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// TextureParams are the arguments of the functions that make a texture from a
// file. The zero value is the default: a 100x60 picture gives a texture of
// 128x64 with 8 levels.
type TextureParams struct {
	// A size is a number, DefaultNonPow2 or FromFile. Zero and Default round the
	// file's up to a power of two. Width is a cube's size, and only a volume has
	// a Depth.
	Width, Height, Depth uint32
	// MipLevels is a number or FromFile. Zero and Default give a full chain.
	MipLevels uint32
	Usage     Usage
	// Format is replaced by the nearest one if the device lacks it, unless it is
	// FromFile. FormatUnknown is the file's, with alpha added for a ColorKey.
	Format Format
	Pool   Pool
	// Filter takes the file's levels to the texture's. The default is
	// FilterTriangle | FilterDither.
	Filter Filter
	// MipFilter makes the levels that the file lacks. The default is FilterBox.
	// See also SkipDDSMipLevels.
	MipFilter Filter
	// ColorKey is a colour, as 0xAARRGGBB, that becomes transparent black. Zero
	// is none, so opaque black is 0xFF000000.
	ColorKey uint32
	// Palette, if not nil, receives the file's palette. If that has none, it
	// receives the texture's, or else opaque white. If it is nil, FormatUnknown
	// never gives a palette format.
	Palette *pixel.Palette

	Options
}

func createManaged(dev gpu.Device, from origin, shape texture.Shape) (gpu.Texture, error) {
	tex, _, err := TextureParams{Pool: PoolManaged}.create(dev, from, shape)
	return tex, err
}

func (p TextureParams) create(dev gpu.Device, from origin, shape texture.Shape) (gpu.Texture, ImageInfo, error) {
	if dev == nil {
		return nil, ImageInfo{}, inFile(from.Name, errNil("device"))
	}
	var tex gpu.Texture
	info, err := from.read(p.Filter, p.ColorKey, p.Options, func(img *image, load pipeline.Pass) (err error) {
		tex, err = p.load(dev, img, shape, load)
		return err
	})
	return tex, info, err
}

func (p TextureParams) load(dev gpu.Device, img *image, shape texture.Shape, load pipeline.Pass) (gpu.Texture, error) {
	if shape == texture.Cube && img.desc.Shape != texture.Cube {
		return nil, ErrFail.Errorf("the file holds a %v texture, not a cube", img.desc.Shape)
	}
	mip, skip := p.MipFilter.mipPass()
	skip = min(skip, img.desc.Levels-1)
	img.info = img.infoFrom(skip)

	r, err := p.resolve(img.info, shape).fit(dev, shape)
	if err == nil && blocks.OnlyDecoded(r.Format.Pixel()) && (p.Format == FormatUnknown || p.Format == Default) && (load.Key != 0 || !r.copies(img.info)) {
		r.Format = FormatA16B16G16R16F
		r, err = r.fit(dev, shape)
	}
	if err != nil {
		return nil, err
	}
	if err := p.checkFromFile(r, img.info, shape); err != nil {
		return nil, err
	}
	desc, err := r.describe(shape, p.Limits)
	if err != nil {
		return nil, err
	}
	if err := checkConversion(desc.Format, img.desc.Format); err != nil {
		return nil, err
	}

	var palette *pixel.Palette
	switch {
	case img.desc.Palette != nil:
		palette = new(*img.desc.Palette)
	case desc.Format.Class() == pixel.Indexed:
		palette = paletteFor(img.desc.Format, load.Key != 0)
	case p.Palette != nil:
		palette = pixel.NewPalette()
	}
	switch {
	case desc.Format == pixel.P8 && img.desc.Format == pixel.P8:
		// Keying the entries instead of the texels keeps the indices.
		applyKey(palette, load.Key)
		img.desc.Palette, load.Key = palette, 0
	case desc.Format == img.desc.Format.WithSRGB(false):
		img.desc.Format = desc.Format
	}
	if desc.Format.Class() == pixel.Indexed {
		desc.Palette = palette
	}
	desc.Premultiplied = img.desc.Premultiplied && desc.Format == img.desc.Format

	ctx := p.context()
	tex, err := upload.Texture(ctx, dev, desc, func(sink pipeline.Sink) error {
		err := pipeline.RunInto(ctx, img.reader, pipeline.Plan{
			In: img.desc, Out: desc.Desc, Skip: skip, Kept: min(int(img.info.MipLevels), desc.Levels),
			Load: load, Mip: mip, MipsFromStored: true, Threads: p.Threads,
		}, sink)
		if err == nil {
			err = img.reader.Finish(ctx)
		}
		return withResult(err, ErrInvalidData)
	})
	if err == nil && p.Palette != nil {
		*p.Palette = *palette
	}
	return tex, withResult(err, ErrFail)
}

// copies reports whether every level of such a texture is one of a file's.
func (r Requirements) copies(file ImageInfo) bool {
	return r.Width == file.Width && r.Height == file.Height && r.Depth == file.Depth && r.MipLevels <= file.MipLevels
}

// resolve replaces the special values by what they mean for a file.
func (p TextureParams) resolve(file ImageInfo, shape texture.Shape) Requirements {
	file = file.as(shape)
	r := Requirements{
		Width: resolveSize(p.Width, file.Width), Height: resolveSize(p.Height, file.Height), Depth: resolveSize(p.Depth, file.Depth),
		MipLevels: p.MipLevels, Usage: p.Usage, Format: p.Format, Pool: p.Pool,
	}
	if p.MipLevels == FromFile {
		r.MipLevels = file.MipLevels
	}
	switch format := file.Format.Pixel(); {
	case p.Format == FromFile:
		r.Format = file.Format
	case p.Format != FormatUnknown && p.Format != Default:
	case format.Class() == pixel.Indexed && p.Palette == nil:
		r.Format = FormatA8R8G8B8
	case p.ColorKey != 0:
		r.Format = FormatOf(withAlpha(format))
	default:
		r.Format = file.Format
	}
	return r
}

func resolveSize(asked, file uint32) uint32 {
	switch asked {
	case 0, Default:
		return uint32(min(ceilPow2(uint64(file)), math.MaxInt32+1))
	case DefaultNonPow2, FromFile:
		return file
	}
	return asked
}

// as returns the file's sizes as a shape sees them: a cube's faces are square.
func (file ImageInfo) as(shape texture.Shape) ImageInfo {
	if shape == texture.Cube {
		file.Width = max(file.Width, file.Height)
	}
	return file
}

// checkFromFile reports a value that had to be the file's and is not.
func (p TextureParams) checkFromFile(got Requirements, file ImageInfo, shape texture.Shape) error {
	if p.Format == FromFile && got.Format != file.Format {
		return ErrNotAvailable.Errorf("Format is FROM_FILE, but the file's %v would become %v on this device", file.Format, got.Format)
	}
	file = file.as(shape)
	for _, v := range [...]struct {
		name      string
		exact     bool
		file, got uint32
	}{
		{"Width", p.Width == FromFile, file.Width, got.Width},
		{"Height", p.Height == FromFile && shape != texture.Cube, file.Height, got.Height},
		{"Depth", p.Depth == FromFile && shape == texture.Volume, file.Depth, got.Depth},
		{"MipLevels", p.MipLevels == FromFile, file.MipLevels, got.MipLevels},
	} {
		if v.exact && v.file != v.got {
			return ErrNotAvailable.Errorf("%s is FROM_FILE, but the file's %d would become %d in a texture of %v on this device",
				v.name, v.file, v.got, got.Format)
		}
	}
	return nil
}

// checkConversion refuses to turn colour into depth, or depth into colour.
func checkConversion(dst, src pixel.Format) error {
	if (dst.Class() == pixel.Depth) != (src.Class() == pixel.Depth) {
		return ErrNotImplemented.Errorf("%v cannot be converted to %v", FormatOf(src), FormatOf(dst))
	}
	return nil
}

// paletteFor returns a palette for the texels of a format that has none: every
// grey, or else the colours of R3G3B2.
func paletteFor(f pixel.Format, keyed bool) *pixel.Palette {
	colours := pixel.B2G3R3
	if f.Class() == pixel.Luminance {
		colours = pixel.L8
	}
	palette := opaquePalette(colours, nil)
	if keyed || f.HasAlpha() {
		palette[1] = [4]uint8{} // transparent black replaces entry 1, which is nearly black and so is missed least
	}
	return palette
}

// applyKey makes the entries that match a colour key transparent black.
func applyKey(palette *pixel.Palette, key uint32) {
	colour := [4]uint8{uint8(key >> 16), uint8(key >> 8), uint8(key), uint8(key >> 24)}
	for i := range palette {
		if palette[i] == colour {
			palette[i] = [4]uint8{}
		}
	}
}
