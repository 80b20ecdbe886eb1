package d3dx11

import (
	"cmp"
	"io/fs"
	"math"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/d3dxcore"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/upload"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// ImageLoadInfo is a D3DX11_IMAGE_LOAD_INFO. The zero value is the default: a
// 100x60 picture gives a shader resource of 100x60 with 7 levels.
type ImageLoadInfo struct {
	// Zero, Default and FromFile give the size of the file's level 0, whatever
	// FirstMipLevel is. Width and Height are rounded up to whole blocks.
	Width, Height, Depth uint32
	// FirstMipLevel is the file's level that becomes level 0. If the file lacks it, it is 0.
	FirstMipLevel uint32
	// MipLevels is a number or FromFile. Zero and Default give a full chain.
	MipLevels uint32

	Usage d3d11.Usage
	// BindFlags of 0 means a shader resource, except with [d3d11.UsageStaging].
	BindFlags      d3d11.BindFlags
	CPUAccessFlags d3d11.CPUAccessFlags
	// MiscFlags gains [d3d11.MiscTextureCube] for a cube. That flag makes cubes of an array.
	MiscFlags d3d11.MiscFlags

	// Format is that of [ImageInfo], unless it is given. No other is tried if the device lacks it.
	Format pixel.Format
	// Filter takes the file's levels to the texture's, and MipFilter makes those that the file lacks.
	Filter, MipFilter Filter

	Options
}

// CreateTextureFromFile makes a texture of the file's shape, and describes the
// file. On Direct3D 11 it does not use the immediate context.
func CreateTextureFromFile(dev *d3d11.Device, path string, load ImageLoadInfo) (*d3d11.Texture, ImageInfo, error) {
	return load.create(dev, d3dxcore.FromPath(path))
}

// CreateTextureFromMemory is [CreateTextureFromFile] for the bytes of a file.
func CreateTextureFromMemory(dev *d3d11.Device, data []byte, load ImageLoadInfo) (*d3d11.Texture, ImageInfo, error) {
	return load.create(dev, d3dxcore.FromMemory(data, ErrFail))
}

// CreateTextureFromFS is [CreateTextureFromFile] for a file of a file system.
func CreateTextureFromFS(dev *d3d11.Device, fsys fs.FS, name string, load ImageLoadInfo) (*d3d11.Texture, ImageInfo, error) {
	return load.create(dev, d3dxcore.FromFS(fsys, name))
}

func (l ImageLoadInfo) create(dev *d3d11.Device, from d3dxcore.Origin) (*d3d11.Texture, ImageInfo, error) {
	if dev == nil {
		return nil, ImageInfo{}, d3dxcore.InFile(from.Name, errNil("device"))
	}
	r, err := open(from, l.Options)
	if err != nil {
		return nil, ImageInfo{}, d3dxcore.InFile(from.Name, err)
	}
	defer r.Close()
	info := describe(r.Type(), r.DDSHeader().Header, r.Describe())
	tex, err := l.load(dev, r, info)
	if err != nil {
		return nil, ImageInfo{}, d3dxcore.InFile(from.Name, err)
	}
	return tex, info, nil
}

func (l ImageLoadInfo) load(dev *d3d11.Device, r *codec.Reader, info ImageInfo) (*d3d11.Texture, error) {
	in := r.Describe()
	if r.GuessedAlpha() {
		in.Format = pixel.BGRX8
	}
	plan, err := l.plan(in, info)
	if err != nil {
		return nil, err
	}
	ctx := contextOf(l.Options)
	how := d3d11.TextureOptions{Usage: l.Usage, BindFlags: l.BindFlags, CPUAccessFlags: l.CPUAccessFlags, MiscFlags: l.MiscFlags}
	return dev.CreateTextureBy(plan.Out, how, func(backEnd gpu.Device, desc gpu.TextureDesc) (gpu.Texture, error) {
		if err := l.Limits.Check(desc.Desc); err != nil {
			return nil, d3dxcore.WithResult(err, ErrInvalidArg)
		}
		tex, err := upload.Texture(ctx, backEnd, desc, func(sink pipeline.Sink) error {
			if err := pipeline.RunInto(ctx, r, plan, sink); err != nil {
				return err
			}
			return r.Finish(ctx)
		})
		return tex, d3dxcore.WithResult(err, ErrFail)
	})
}

// plan says how a file's texels become the texture.
func (l ImageLoadInfo) plan(in texture.Desc, info ImageInfo) (pipeline.Plan, error) {
	in.Format, in.Premultiplied = in.Format.Unmarked(), false // D3DX11 knows nothing of premultiplying
	plan := pipeline.Plan{In: in, MipsFromStored: true, Threads: l.Threads}
	filter, err := resolveFilter("Filter", l.Filter, cmp.Or(l.Format, info.Format), info.Format)
	if err != nil {
		return plan, err
	}
	if plan.Out, err = l.describeTexture(in, info); err != nil {
		return plan, err
	}
	if l.FirstMipLevel < info.MipLevels {
		plan.Skip = int(l.FirstMipLevel)
	}
	plan.Load, plan.Kept = passOf(filter), min(in.Levels-plan.Skip, plan.Out.Levels)
	if in.Format.WithSRGB(false) == plan.Out.Format.WithSRGB(false) {
		plan.In.Format = plan.Out.Format // only the pass says what the curves are, so the bytes may be copied
	}
	// D3DX11 looks at MipFilter only if it has levels to make.
	if plan.Kept < plan.Out.Levels {
		if filter, err = resolveMipFilter(l.MipFilter, plan.Out); err != nil {
			return plan, err
		}
		plan.Mip = passOf(filter)
	}
	return plan, nil
}

// describeTexture replaces the special values by what they mean for a file.
func (l ImageLoadInfo) describeTexture(in texture.Desc, info ImageInfo) (texture.Desc, error) {
	out := texture.Desc{Format: cmp.Or(l.Format, info.Format), Shape: in.Shape, Items: in.Items}
	if !out.Format.Valid() {
		return out, ErrInvalidArg.Errorf("Format %d is not a pixel format", uint8(out.Format))
	}
	blockWidth, blockHeight := out.Format.Info().BlockWidth, out.Format.Info().BlockHeight
	out.Width, out.Height, out.Depth = size(l.Width, in.Width), size(l.Height, in.Height), size(l.Depth, in.Depth)
	switch {
	case out.Depth > 1 && in.Shape != texture.Volume:
		return out, ErrFail.Errorf("Depth is %d, but the file holds a %v texture", l.Depth, in.Shape)
	case out.Height > 1 && in.Shape == texture.Line:
		return out, ErrFail.Errorf("Height is %d, but the file holds a 1D texture", l.Height)
	case (out.Format.Class() == pixel.Depth) != (in.Format.Class() == pixel.Depth):
		return out, ErrFail.Errorf("%v cannot be converted to %v", in.Format, out.Format)
	case l.MiscFlags&d3d11.MiscTextureCube != 0 && in.Shape == texture.Flat && in.Items%6 == 0:
		out.Shape = texture.Cube
	}
	out.Width = (out.Width + blockWidth - 1) / blockWidth * blockWidth
	out.Height = (out.Height + blockHeight - 1) / blockHeight * blockHeight
	out.Levels = texture.FullChain(out.Width, out.Height, out.Depth)
	if l.MipLevels != 0 && l.MipLevels != Default {
		out.Levels = min(out.Levels, size(l.MipLevels, in.Levels))
	}
	return out, nil
}

// size returns what a number, or a special value, stands for. It is far past any
// device's limit before it is too great for an int.
func size(asked uint32, file int) int {
	if asked == 0 || asked == Default || asked == FromFile {
		return file
	}
	return int(min(asked, math.MaxInt32/2))
}
