package gpu

import (
	"math/bits"

	"github.com/texkiln/texkiln/texture"
)

// Limits returns the greatest size of a shape, whether its sides must be powers of two, and whether it lacks mips.
func (c Caps) Limits(shape texture.Shape) (width, height int, pow2, noMips bool) {
	switch shape {
	case texture.Cube:
		return c.MaxCubeEdge, c.MaxCubeEdge, c.CubePow2, c.NoCubeMips
	case texture.Volume:
		return c.MaxVolumeEdge, c.MaxVolumeEdge, c.VolumePow2, c.NoVolumeMips
	}
	return c.MaxWidth, c.MaxHeight, c.Pow2, c.NoMips
}

// Check returns an [ErrInvalidCall] that names the limit if a device with these
// capabilities cannot hold a texture of that size and shape.
func (c Caps) Check(d texture.Desc) error {
	if err := d.Validate(); err != nil {
		return ErrInvalidCall.Errorf("%w", err)
	}
	width, height, pow2, noMips := c.Limits(d.Shape)
	if d.Shape != texture.Cube && d.Shape != texture.Volume {
		pow2 = pow2 && (!c.NonPow2Conditional || d.Levels > 1 || d.Format.Compressed())
	}
	flat, faces := d.Shape == texture.Flat, d.Shape.Faces()
	ones := bits.OnesCount(uint(d.Width)) + bits.OnesCount(uint(d.Height)) + bits.OnesCount(uint(d.Depth))
	chain := texture.FullChain(d.Width, d.Height, d.Depth)
	switch {
	case width == 0:
		return ErrInvalidCall.Errorf("%v: the device has no %v textures", d, d.Shape)
	case d.Width > width || d.Height > height || d.Depth > width:
		return ErrInvalidCall.Errorf("%v: the device's limit for a %v texture is %dx%d", d, d.Shape, width, height)
	case d.Items > max(c.MaxItems, faces):
		return ErrInvalidCall.Errorf("%v: the device's limit is %d items", d, max(c.MaxItems, faces))
	case pow2 && ones != 3:
		return ErrInvalidCall.Errorf("%v: the device needs sizes that are powers of two", d)
	case d.Width != d.Height && (d.Shape == texture.Cube || flat && c.SquareOnly):
		return ErrInvalidCall.Errorf("%v: the device needs a square", d)
	case flat && c.MaxAspect > 0 && (max(d.Width, d.Height)-1)/min(d.Width, d.Height) >= c.MaxAspect:
		return ErrInvalidCall.Errorf("%v: the device's limit for the ratio of the sides is %d", d, c.MaxAspect)
	case noMips && d.Levels > 1:
		return ErrInvalidCall.Errorf("%v: the device has no mip levels for a %v texture", d, d.Shape)
	case d.Levels > chain:
		return ErrInvalidCall.Errorf("%v: a full chain has only %d levels", d, chain)
	}
	return nil
}

// CheckTexture returns an [ErrInvalidCall] for a texture, and its data if not nil, that a
// device with these capabilities must not be asked for. Back ends call it in NewTexture.
// The capabilities do not apply in the scratch pool.
func (c Caps) CheckTexture(d TextureDesc, data []byte) error {
	if err := d.Validate(); err != nil {
		return ErrInvalidCall.Errorf("%w", err)
	}
	dynamic := d.Usage&UsageDynamic != 0
	switch {
	case d.Immutable && d.Staging, dynamic && (d.Immutable || d.Staging):
		return ErrInvalidCall.Errorf("a texture is at most one of dynamic, immutable and staging")
	case d.Shaders&Sampled != 0 && d.Shaders&NotSampled != 0:
		return ErrInvalidCall.Errorf("a texture cannot be both Sampled and NotSampled")
	case d.AnyPool && d.Pool != PoolDefault:
		return ErrInvalidCall.Errorf("a pool is given, and also left to the back end")
	case data != nil && int64(len(data)) != d.Bytes():
		return ErrInvalidCall.Errorf("%v needs %d bytes but has %d", d.Desc, d.Bytes(), len(data))
	}
	if err := d.CheckPool(); err != nil || d.Pool == PoolScratch {
		return err
	}
	return c.Check(d.Desc)
}

// CheckSurface returns an [ErrInvalidCall] unless the texture has that item and
// level, and s has their format and size. Back ends call it in Write and Read.
func (d TextureDesc) CheckSurface(item, level int, s texture.Surface) error {
	if err := d.checkLevel(item, level); err != nil {
		return err
	}
	if w, h, depth := d.Size(level); s.Format != d.Format || s.Width != w || s.Height != h || s.Depth != depth {
		return ErrInvalidCall.Errorf("level %d is %dx%dx%d %v but the surface is %dx%dx%d %v",
			level, w, h, depth, d.Format, s.Width, s.Height, s.Depth, s.Format)
	}
	if err := s.Validate(); err != nil {
		return ErrInvalidCall.Errorf("%w", err)
	}
	return nil
}

func (d TextureDesc) checkLevel(item, level int) error {
	if item < 0 || item >= d.Items || level < 0 || level >= d.Levels {
		return ErrInvalidCall.Errorf("%v has no level %d of item %d", d.Desc, level, item)
	}
	return nil
}

// CheckPool returns an [ErrInvalidCall] if Direct3D 9 refuses the usage in the pool.
func (d TextureDesc) CheckPool() error {
	names := [...]string{"DEFAULT", "MANAGED", "SYSTEMMEM", "SCRATCH"}
	if d.Pool > PoolScratch {
		return ErrInvalidCall.Errorf("pool %d is not a D3DPOOL", d.Pool)
	}
	for _, rule := range [...]struct {
		usage Usage
		name  string
		other Pool // the pool that it may be in, besides the default one
	}{
		{UsageRenderTarget, "RENDERTARGET", PoolDefault},
		{UsageDepthStencil, "DEPTHSTENCIL", PoolDefault},
		{UsageDynamic, "DYNAMIC", PoolSystemMem},
		{UsageAutoGenMipmap, "AUTOGENMIPMAP", PoolManaged},
	} {
		if d.Usage&rule.usage != 0 && d.Pool != PoolDefault && d.Pool != rule.other {
			return ErrInvalidCall.Errorf("a texture with usage %s cannot be in the %s pool", rule.name, names[d.Pool])
		}
	}
	return nil
}
