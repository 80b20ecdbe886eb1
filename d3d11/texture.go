package d3d11

import (
	"slices"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// TextureOptions are the fields of D3D11_TEXTURE2D_DESC that a [texture.Texture]
// does not give. The zero value makes a texture that shaders can sample.
type TextureOptions struct {
	Usage Usage
	// BindFlags of 0 means [BindShaderResource], except with [UsageStaging].
	BindFlags      BindFlags
	CPUAccessFlags CPUAccessFlags
	// MiscFlags gains [MiscTextureCube] for a cube.
	MiscFlags MiscFlags
}

// A TextureDesc describes a texture as it was made.
type TextureDesc struct {
	texture.Desc
	TextureOptions
}

// A Texture is an ID3D11Texture2D or ID3D11Texture3D.
type Texture struct {
	desc     TextureDesc
	resource gpu.Texture
}

// CreateTexture2D makes a 2D texture, a cube or an array of either from a copy of
// src. If src.Data is nil the texture holds zeros, and Levels of 0 means a full chain.
func (d *Device) CreateTexture2D(src *texture.Texture, opts TextureOptions) (*Texture, error) {
	return d.createTexture(src, opts, texture.Flat, texture.Cube)
}

// CreateTexture3D is [Device.CreateTexture2D] for a volume.
func (d *Device) CreateTexture3D(src *texture.Texture, opts TextureOptions) (*Texture, error) {
	return d.createTexture(src, opts, texture.Volume)
}

// CreateTextureBy validates a texture of any shape that has initial data, and then has create make it
// on the back end. It is for a loader that fills the texture itself, as through a [gpu.Uploader].
func (d *Device) CreateTextureBy(desc texture.Desc, opts TextureOptions, create func(gpu.Device, gpu.TextureDesc) (gpu.Texture, error)) (*Texture, error) {
	return d.create(TextureDesc{desc, opts}, true, create)
}

func (d *Device) createTexture(src *texture.Texture, opts TextureOptions, shapes ...texture.Shape) (*Texture, error) {
	switch {
	case d.backEnd == nil:
		return nil, noBackEnd()
	case src == nil:
		return nil, invalid("the texture is nil")
	case !slices.Contains(shapes, src.Shape):
		return nil, invalid("CreateTexture%v cannot make a %v texture", shapes[0], src.Shape)
	}
	desc := TextureDesc{src.Desc, opts}
	if desc.Levels == 0 && src.Data == nil {
		desc.Levels = texture.FullChain(desc.Width, desc.Height, desc.Depth)
	}
	return d.create(desc, src.Data != nil, func(backEnd gpu.Device, desc gpu.TextureDesc) (gpu.Texture, error) {
		if src.Data != nil && int64(len(src.Data)) != desc.Bytes() {
			return nil, invalid("%v needs %d bytes but has %d", desc.Desc, desc.Bytes(), len(src.Data))
		}
		return backEnd.NewTexture(desc, src.Data)
	})
}

func (d *Device) create(desc TextureDesc, hasData bool, create func(gpu.Device, gpu.TextureDesc) (gpu.Texture, error)) (*Texture, error) {
	if d.backEnd == nil {
		return nil, noBackEnd()
	}
	if desc.BindFlags == 0 && desc.Usage != UsageStaging {
		desc.BindFlags = BindShaderResource
	}
	if desc.Shape == texture.Cube {
		desc.MiscFlags |= MiscTextureCube
	}
	if err := d.checkTexture(desc, hasData); err != nil {
		return nil, translate(err)
	}
	resource, err := create(d.backEnd, desc.forBackEnd())
	if err != nil {
		return nil, translate(err)
	}
	return &Texture{desc, resource}, nil
}

func (d TextureDesc) forBackEnd() gpu.TextureDesc {
	const named = BindShaderResource | BindUnorderedAccess | BindRenderTarget | BindDepthStencil
	shaders := gpu.NotSampled
	if d.BindFlags&BindShaderResource != 0 {
		shaders = gpu.Sampled
	}
	if d.BindFlags&BindUnorderedAccess != 0 {
		shaders |= gpu.Written
	}
	return gpu.TextureDesc{
		Desc: d.Desc, Usage: d.backEndUsage(), AnyPool: true, Shaders: shaders, Sampling: gpu.MissingIsZero,
		Immutable: d.Usage == UsageImmutable, Staging: d.Usage == UsageStaging, CPU: gpu.CPUAccess(d.CPUAccessFlags),
		Misc: gpu.Misc(d.MiscFlags), OtherBinds: gpu.Bind(d.BindFlags &^ named), CopyData: true,
	}
}

func (d TextureDesc) backEndUsage() (usage gpu.Usage) {
	if d.BindFlags&BindRenderTarget != 0 {
		usage |= gpu.UsageRenderTarget
	}
	if d.BindFlags&BindDepthStencil != 0 {
		usage |= gpu.UsageDepthStencil
	}
	if d.Usage == UsageDynamic {
		usage |= gpu.UsageDynamic
	}
	return usage
}

func (d *Device) checkTexture(desc TextureDesc, hasData bool) error {
	f := d.flagFacts(desc.Usage, desc.BindFlags, desc.CPUAccessFlags, desc.MiscFlags, hasData) |
		fact(severalSurfaces, desc.Levels > 1 || desc.Items > 1) | fact(notCube, desc.Shape != texture.Cube)
	if r := textureChecker().broken(f); r != nil {
		flags := BufferDesc{Usage: desc.Usage, BindFlags: desc.BindFlags, CPUAccessFlags: desc.CPUAccessFlags, MiscFlags: desc.MiscFlags}
		return violation{rule: r, device: d, desc: flags}.err()
	}
	if err := d.level.limits().Check(desc.Desc); err != nil {
		return invalid("at feature level %v, %w", d.level, reasonOf(err))
	}
	if err := d.backEnd.Caps().Check(desc.Desc); err != nil {
		return err
	}
	info := desc.Format.Info()
	switch level, runtime := firstWith(desc.Format); {
	case d.level < level:
		return invalid("format %v needs feature level %v, not %v", desc.Format, level, d.level)
	case d.runtime < runtime:
		return invalid("format %v needs runtime %v, not %v", desc.Format, runtime, d.runtime)
	case desc.Shape == texture.Cube && desc.Items > 6 && d.level < FeatureLevel10_1:
		return invalid("an array of cubes needs feature level 10_1, not %v", d.level)
	case desc.Width%info.BlockWidth != 0 || desc.Height%info.BlockHeight != 0:
		return invalid("%v: the top level is not made of whole %dx%d blocks", desc.Desc, info.BlockWidth, info.BlockHeight)
	case !d.backEnd.Supports(desc.Format, desc.Shape, desc.backEndUsage()):
		return invalid("%s has no %v textures of format %v with BindFlags %v", d.backEnd.Caps().Name, desc.Shape, desc.Format, desc.BindFlags)
	}
	return nil
}

// limits returns the textures that a feature level promises.
func (l FeatureLevel) limits() gpu.Caps {
	flat, cubeEdge, volume, items := 16384, 16384, 2048, 2048
	switch {
	case l < FeatureLevel9_3:
		flat, cubeEdge, volume, items = 2048, 512, 256, 0
	case l < FeatureLevel10_0:
		flat, cubeEdge, volume, items = 4096, 4096, 256, 0
	case l < FeatureLevel11_0:
		flat, cubeEdge, items = 8192, 8192, 512
	}
	pow2 := l < FeatureLevel10_0
	return gpu.Caps{
		MaxWidth: flat, MaxHeight: flat, MaxCubeEdge: cubeEdge, MaxVolumeEdge: volume, MaxItems: items,
		Pow2: pow2, CubePow2: pow2, VolumePow2: pow2, NonPow2Conditional: true,
	}
}

// firstWith returns the first feature level and runtime that have a format.
func firstWith(format pixel.Format) (FeatureLevel, Runtime) {
	switch format.WithSRGB(false) {
	case pixel.BC4, pixel.BC4S, pixel.BC5, pixel.BC5S:
		return FeatureLevel10_0, Runtime11_0
	case pixel.BC6H, pixel.BC6HS, pixel.BC7:
		return FeatureLevel11_0, Runtime11_0
	case pixel.B5G6R5, pixel.BGR5A1, pixel.BGRA4:
		return FeatureLevel9_1, Runtime11_1
	}
	return FeatureLevel9_1, Runtime11_0
}

// GetDesc returns the description, with every default filled in.
func (t *Texture) GetDesc() TextureDesc { return t.desc }

// Resource returns the back end's texture, from which the back end's package
// gives the native handle.
func (t *Texture) Resource() gpu.Texture { return t.resource }

// Update replaces one whole level of one item: what UpdateSubresource does, or
// for a DYNAMIC texture a map with WRITE_DISCARD.
func (t *Texture) Update(item, level int, src texture.Surface) error {
	if t.desc.Usage == UsageImmutable {
		return invalid("a texture with Usage IMMUTABLE cannot be updated")
	}
	return translate(t.resource.Write(item, level, src))
}

// UpdateBox is [Texture.Update] for the texels from a corner on, as UpdateSubresource with a
// box is. The box starts at a block, and ends at a block or at the level's edge.
func (t *Texture) UpdateBox(item, level, x, y, z int, src texture.Surface) error {
	if t.desc.Usage == UsageImmutable {
		return invalid("a texture with Usage IMMUTABLE cannot be updated")
	}
	return translate(gpu.WriteBox(t.resource, item, level, x, y, z, src))
}

// ReadBack returns a copy of every level of every item.
func (t *Texture) ReadBack() (*texture.Texture, error) {
	out, err := gpu.ReadBack(t.resource)
	return out, translate(err)
}

// Release frees the texture. Later calls are errors, and a second Release does nothing.
func (t *Texture) Release() {
	if t != nil {
		t.resource.Release()
	}
}
