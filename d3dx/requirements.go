package d3dx

import (
	"math"
	"math/bits"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Requirements describe a texture that has no file. Give [Default] where C
// would give a null pointer.
type Requirements struct {
	// A Width or Height of Default copies the other, or is 256 if both are.
	// Zero is 1. Width is a cube's size, and only a volume has a Depth.
	Width, Height, Depth uint32
	// MipLevels of zero or Default is a full chain.
	MipLevels uint32
	Usage     Usage
	// Format of FormatUnknown or Default is FormatA8R8G8B8.
	Format Format
	Pool   Pool
}

// CheckTextureRequirements returns the nearest 2D texture that a device can make.
func CheckTextureRequirements(dev gpu.Device, r Requirements) (Requirements, error) {
	return r.fit(dev, texture.Flat)
}

// CheckCubeTextureRequirements returns the nearest cube that a device can make.
func CheckCubeTextureRequirements(dev gpu.Device, r Requirements) (Requirements, error) {
	return r.fit(dev, texture.Cube)
}

// CheckVolumeTextureRequirements returns the nearest volume that a device can make.
func CheckVolumeTextureRequirements(dev gpu.Device, r Requirements) (Requirements, error) {
	return r.fit(dev, texture.Volume)
}

// CreateTexture makes the empty texture that [CheckTextureRequirements] describes.
func CreateTexture(dev gpu.Device, r Requirements, opts Options) (gpu.Texture, error) {
	return r.create(dev, texture.Flat, opts)
}

// CreateCubeTexture makes the empty cube that [CheckCubeTextureRequirements] describes.
func CreateCubeTexture(dev gpu.Device, r Requirements, opts Options) (gpu.Texture, error) {
	return r.create(dev, texture.Cube, opts)
}

// CreateVolumeTexture makes the empty volume that [CheckVolumeTextureRequirements] describes.
func CreateVolumeTexture(dev gpu.Device, r Requirements, opts Options) (gpu.Texture, error) {
	return r.create(dev, texture.Volume, opts)
}

func (r Requirements) create(dev gpu.Device, shape texture.Shape, opts Options) (gpu.Texture, error) {
	r, err := r.fit(dev, shape)
	if err != nil {
		return nil, err
	}
	desc, err := r.describe(shape, opts.Limits)
	if err != nil {
		return nil, err
	}
	return newTexture(dev, desc, nil)
}

func newTexture(dev gpu.Device, desc gpu.TextureDesc, data []byte) (gpu.Texture, error) {
	tex, err := dev.NewTexture(desc, data)
	if err != nil {
		return nil, withResult(err, ErrFail)
	}
	return tex, nil
}

// describe applies the rules of Direct3D's create calls to fitted requirements.
func (r Requirements) describe(shape texture.Shape, limits texture.Limits) (gpu.TextureDesc, error) {
	if shape == texture.Volume && r.Usage&UsageAutoGenMipmap != 0 {
		return gpu.TextureDesc{}, ErrInvalidCall.Errorf("a volume cannot have Usage AUTOGENMIPMAP")
	}
	desc := gpu.TextureDesc{Usage: r.Usage, Pool: r.Pool, Desc: texture.Desc{
		Format: r.Format.Pixel(), Shape: shape, Items: shape.Faces(), Levels: max(int(r.MipLevels), 1),
		Width: toInt(r.Width), Height: toInt(r.Height), Depth: toInt(r.Depth),
	}}
	if err := desc.CheckPool(); err != nil {
		return desc, err
	}
	return desc, withResult(limits.Check(desc.Desc), ErrInvalidCall)
}

// toInt converts a size without overflowing a 32-bit int.
func toInt(n uint32) int { return int(min(uint64(n), math.MaxInt)) }

// fit changes r into what a device can make.
func (r Requirements) fit(dev gpu.Device, shape texture.Shape) (Requirements, error) {
	if dev == nil {
		return Requirements{}, errNil("device")
	}
	if r.Usage == Default {
		r.Usage = 0
	}
	caps := dev.Caps()
	rules := rulesFor(caps, shape)
	switch {
	case r.Usage&bufferUsages != 0:
		return Requirements{}, ErrInvalidCall.Errorf("Usage %#x has the flags %#x, which are for buffers",
			uint32(r.Usage), uint32(r.Usage&bufferUsages))
	case r.Pool > PoolScratch:
		return Requirements{}, ErrInvalidCall.Errorf("Pool %d is outside DEFAULT (0) to SCRATCH (3)", uint32(r.Pool))
	case rules.largest[0] == 0:
		return Requirements{}, ErrNotAvailable.Errorf("the device has no %v textures", shape)
	case shape == texture.Volume && r.Usage&(UsageRenderTarget|UsageDepthStencil) != 0:
		return Requirements{}, ErrNotAvailable.Errorf("a volume cannot have Usage RENDERTARGET or DEPTHSTENCIL")
	}

	format, err := r.fitFormat(dev, shape)
	if err != nil {
		return Requirements{}, err
	}
	r.Format = FormatOf(format)

	switch {
	case r.Pool == PoolScratch:
		const most = math.MaxUint32 &^ 3 // of whole blocks
		rules = sizeRules{largest: [3]uint64{most, most, most}}
	case caps.NonPow2Conditional && shape == texture.Flat && !format.Compressed() && (r.MipLevels == 1 || rules.noMips):
		rules.pow2 = false
	}
	size := rules.fit(r.size(shape), format)
	r.Width, r.Height, r.Depth = uint32(size[0]), uint32(size[1]), uint32(size[2])

	chain := uint32(bits.Len32(max(r.Width, r.Height, r.Depth)))
	switch {
	case rules.noMips:
		r.MipLevels = 1
	case r.Usage&UsageAutoGenMipmap != 0 && r.MipLevels != 1:
		r.MipLevels = 0
	case r.MipLevels == 0 || r.MipLevels > chain:
		r.MipLevels = chain
	}
	return r, nil
}

// otherDepthFormats stand in for the depth formats that package pixel lacks:
// D32, D15S1, D24X4S4, D24FS8 and D32_LOCKABLE.
var otherDepthFormats = [...]struct{ from, to Format }{
	{71, FormatD24X8}, {73, FormatD24S8}, {79, FormatD24S8}, {83, FormatD24S8}, {84, FormatD32FLockable},
}

func (r Requirements) fitFormat(dev gpu.Device, shape texture.Shape) (pixel.Format, error) {
	want := r.Format.Pixel()
	if r.Format == FormatUnknown || r.Format == Default {
		want = pixel.BGRA8
	}
	for _, other := range otherDepthFormats {
		if other.from == r.Format {
			want = other.to.Pixel()
		}
	}
	if !want.Valid() {
		return 0, ErrNotAvailable.Errorf("Format %v is not a known texture format", r.Format)
	}
	usage := r.Usage
	if shape == texture.Volume {
		usage &^= UsageAutoGenMipmap // no volume may have it, whatever its format, so it is refused later
	}
	got := closest(want, func(f pixel.Format) bool { return r.Pool == PoolScratch || dev.Supports(f, shape, usage) })
	if !got.Valid() {
		return 0, ErrNotAvailable.Errorf("the device has neither Format %v nor one like it for a %v texture with Usage %#x",
			FormatOf(want), shape, uint32(r.Usage))
	}
	return got, nil
}

// size resolves Default and zero. The result has room to be rounded up.
func (r Requirements) size(shape texture.Shape) [3]uint64 {
	if shape == texture.Cube {
		r.Height = r.Width
	}
	switch {
	case r.Width == Default && r.Height == Default:
		r.Width, r.Height = 256, 256
	case r.Width == Default:
		r.Width = r.Height
	case r.Height == Default:
		r.Height = r.Width
	}
	if shape != texture.Volume || r.Depth == Default {
		r.Depth = 1
	}
	return [3]uint64{uint64(max(r.Width, 1)), uint64(max(r.Height, 1)), uint64(max(r.Depth, 1))}
}

// sizeRules are a device's rules for one shape.
type sizeRules struct {
	largest      [3]uint64
	aspect       uint64 // the most that one side may be times the other; 0 for any
	pow2, noMips bool
}

func rulesFor(caps gpu.Caps, shape texture.Shape) sizeRules {
	aspect, cube, volume := uint64(caps.MaxAspect), uint64(caps.MaxCubeEdge), uint64(caps.MaxVolumeEdge)
	switch shape {
	case texture.Cube:
		return sizeRules{[3]uint64{cube, cube, 1}, 1, caps.CubePow2, caps.NoCubeMips}
	case texture.Volume:
		return sizeRules{[3]uint64{volume, volume, volume}, 0, caps.VolumePow2, caps.NoVolumeMips}
	}
	if caps.SquareOnly {
		aspect = 1
	}
	return sizeRules{[3]uint64{uint64(caps.MaxWidth), uint64(caps.MaxHeight), 1}, aspect, caps.Pow2, caps.NoMips}
}

func (s sizeRules) fit(size [3]uint64, format pixel.Format) [3]uint64 {
	across, down := format.SizeUnit()
	block := [3]uint64{uint64(across), uint64(down), 1}
	if s.aspect == 1 {
		block[1] = block[0]
	}
	for axis := range size {
		size[axis] = s.round(size[axis], block[axis], s.largest[axis])
	}
	if s.aspect == 0 {
		return size
	}
	short, long := 0, 1
	if size[0] > size[1] {
		short, long = 1, 0
	}
	size[short] = s.round(max(size[short], (size[long]+s.aspect-1)/s.aspect), block[short], s.largest[short])
	// If the short side has met its limit, the long one gives way.
	size[long] = s.round(size[long], block[long], min(s.largest[long], size[short]*s.aspect))
	return size
}

// round returns the least allowed size from n on, or else the greatest one.
func (s sizeRules) round(n, block, largest uint64) uint64 {
	largest = max(largest/block*block, block)
	n = (n + block - 1) / block * block
	if s.pow2 {
		n, largest = ceilPow2(n), 1<<(bits.Len64(largest)-1)
	}
	return min(n, largest)
}

func ceilPow2(n uint64) uint64 { return 1 << bits.Len64(n-1) }
