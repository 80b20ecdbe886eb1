package d3dx

import (
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A Surface is what the Load and Save functions work on: an IDirect3DSurface9
// or an IDirect3DVolume9. [Level] and [Memory] make one.
type Surface interface {
	Desc() (SurfaceDesc, error)
	// Read fills dst with the texels from a corner on. dst has the surface's
	// format. The box lies inside the surface, starts at a block, and ends at a
	// block or at the surface's edge.
	Read(x, y, z int, dst texture.Surface) error
	// Write replaces the texels of such a box.
	Write(x, y, z int, src texture.Surface) error
}

// A SurfaceDesc describes a [Surface].
type SurfaceDesc struct {
	Format               pixel.Format
	Width, Height, Depth int
	// Unlockable marks a level of a volume in PoolDefault without UsageDynamic,
	// which D3DX refuses to read or write.
	Unlockable bool
	// Sampling says what the channels that the format lacks read as.
	Sampling gpu.Sampling
	// Premultiplied and Palette are as in [texture.Desc]. A palette among a
	// function's arguments takes this one's place.
	Premultiplied bool
	Palette       *pixel.Palette
}

// texture describes a box of the surface as a texture of one level.
func (d SurfaceDesc) texture(size point) texture.Desc {
	desc := texture.Desc{
		Format: d.Format, Width: size[0], Height: size[1], Depth: size[2], Items: 1, Levels: 1,
		Premultiplied: d.Premultiplied, Palette: d.Palette,
	}
	if desc.Depth > 1 {
		desc.Shape = texture.Volume
	}
	return desc
}

// newBuffer returns memory for a box of the surface. Its bytes are arbitrary.
func (d SurfaceDesc) newBuffer(size point, opts Options) (texture.Surface, error) {
	desc := d.texture(size)
	if err := opts.Limits.Check(desc); err != nil {
		return texture.Surface{}, withResult(err, ErrInvalidCall)
	}
	return dirtyLevel(desc, opts)
}

// dirtyLevel returns memory for the first level. Its bytes are arbitrary.
func dirtyLevel(desc texture.Desc, opts Options) (s texture.Surface, err error) {
	s = desc.Layout(0)
	s.Pix, err = alloc.DirtyIn(opts.context(), int64(s.SlicePitch)*int64(s.Depth))
	return s, withResult(err, ErrOutOfMemory)
}

// Memory returns a surface that is a view of pixels in memory.
func Memory(pixels texture.Surface) Surface { return memorySurface{pixels} }

type memorySurface struct{ pixels texture.Surface }

func (m memorySurface) Desc() (SurfaceDesc, error) {
	s := m.pixels
	desc := SurfaceDesc{Format: s.Format, Width: s.Width, Height: s.Height, Depth: s.Depth, Premultiplied: s.Premultiplied, Palette: s.Palette}
	if !s.Format.Valid() || min(s.Width, s.Height, s.Depth) == 0 {
		return desc, nil // the callers check the format and the size, and choose the HRESULT
	}
	return desc, withResult(s.Validate(), ErrInvalidCall)
}

func (m memorySurface) Read(x, y, z int, dst texture.Surface) error {
	dst.CopyFrom(m.pixels.Box(x, y, z, dst.Width, dst.Height, dst.Depth))
	return nil
}

func (m memorySurface) Write(x, y, z int, src texture.Surface) error {
	m.pixels.Box(x, y, z, src.Width, src.Height, src.Depth).CopyFrom(src)
	return nil
}

// Level returns one level of one face of a texture, as GetSurfaceLevel,
// GetCubeMapSurface and GetVolumeLevel do. Anything but a cube has only face 0.
// Using a level that the texture lacks is [ErrInvalidCall].
func Level(tex gpu.Texture, face, level int) Surface { return levelSurface{tex, face, level} }

type levelSurface struct {
	tex         gpu.Texture
	face, level int
}

func (l levelSurface) Desc() (SurfaceDesc, error) {
	if l.tex == nil {
		return SurfaceDesc{}, errNil("texture")
	}
	d := l.tex.Desc()
	if l.face < 0 || l.face >= d.Items || l.level < 0 || l.level >= d.Levels {
		return SurfaceDesc{}, ErrInvalidCall.Errorf("there is no level %d of face %d in %v", l.level, l.face, d.Desc)
	}
	desc := SurfaceDesc{Format: d.Format, Unlockable: unlockable(d), Sampling: d.Sampling, Premultiplied: d.Premultiplied, Palette: d.Palette}
	desc.Width, desc.Height, desc.Depth = d.Size(l.level)
	return desc, nil
}

func (l levelSurface) Read(x, y, z int, dst texture.Surface) error {
	return gpu.ReadBox(l.tex, l.face, l.level, x, y, z, dst)
}

func (l levelSurface) Write(x, y, z int, src texture.Surface) error {
	return gpu.WriteBox(l.tex, l.face, l.level, x, y, z, src)
}

// ownPixels returns a texture's own bytes if its device keeps them in memory.
func ownPixels(tex gpu.Texture) *texture.Texture {
	if t, ok := tex.(interface{ Pixels() *texture.Texture }); ok {
		return t.Pixels()
	}
	return nil
}

func unlockable(d gpu.TextureDesc) bool {
	return d.Shape == texture.Volume && !d.AnyPool && d.Pool == PoolDefault && d.Usage&UsageDynamic == 0
}

func errUnlockable() error {
	return ErrInvalidCall.Errorf("a volume in Pool DEFAULT needs Usage DYNAMIC to be read or written")
}

// describeTexture describes a texture that a function is to read or write.
func describeTexture(tex gpu.Texture, palette *pixel.Palette) (texture.Desc, error) {
	if tex == nil {
		return texture.Desc{}, errNil("texture")
	}
	d := tex.Desc()
	switch {
	case unlockable(d):
		return texture.Desc{}, errUnlockable()
	case !d.Format.Valid():
		return texture.Desc{}, ErrInvalidCall.Errorf("the texture's format is not a known one")
	case palette != nil && d.Format.Class() == pixel.Indexed:
		d.Palette = palette
	}
	return d.Desc, nil
}
