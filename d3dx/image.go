package d3dx

import (
	"errors"
	"io/fs"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/tga"
	"github.com/texkiln/texkiln/internal/d3dxcore"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// ImageInfo describes an image file. It is laid out as D3DXIMAGE_INFO.
type ImageInfo struct {
	Width, Height, Depth uint32
	MipLevels            uint32
	Format               Format
	ResourceType         ResourceType
	ImageFileFormat      ImageFileFormat
}

// GetImageInfoFromFile describes an image file. The content decides the file's
// format, never its name.
func GetImageInfoFromFile(path string, opts Options) (ImageInfo, error) {
	return fromPath(path).info(opts)
}

// GetImageInfoFromFileInMemory is [GetImageInfoFromFile] for the bytes of a file.
func GetImageInfoFromFileInMemory(data []byte, opts Options) (ImageInfo, error) {
	return fromMemory(data).info(opts)
}

// GetImageInfoFromFS is [GetImageInfoFromFile] for a file of a file system.
func GetImageInfoFromFS(fsys fs.FS, name string, opts Options) (ImageInfo, error) {
	return fromFS(fsys, name).info(opts)
}

// An origin is where an image file comes from.
type origin struct{ d3dxcore.Origin }

func fromPath(path string) origin           { return origin{d3dxcore.FromPath(path)} }
func fromMemory(data []byte) origin         { return origin{d3dxcore.FromMemory(data, ErrInvalidCall)} }
func fromFS(fsys fs.FS, name string) origin { return origin{d3dxcore.FromFS(fsys, name)} }

func (o origin) info(opts Options) (ImageInfo, error) {
	info, err := o.read(Default, 0, opts, func(*image, pipeline.Pass) error { return nil })
	// D3DX misses a TGA's texels only when it loads them.
	if short, ok := errors.AsType[*tga.TexelsError](err); ok {
		return describeImage(codec.TGA, short.Desc, 0), nil
	}
	return info, err
}

// read opens the file for use, and returns the image's info as use leaves it.
func (o origin) read(filter Filter, key uint32, opts Options, use func(*image, pipeline.Pass) error) (ImageInfo, error) {
	reader, err := o.Open(opts.context(), opts.Limits, opts.Threads)
	if err == nil {
		defer reader.Close()
	}
	// D3DX finds the file, then judges the filter, and then the file's content.
	pass, filterErr := filter.loadPass(key)
	if filterErr != nil && (err == nil || errors.Is(err, texture.ErrInvalid) || errors.Is(err, texture.ErrUnsupported)) {
		err = filterErr
	}
	if err != nil {
		return ImageInfo{}, inFile(o.Name, withResult(err, ErrInvalidData))
	}
	img := &image{reader: reader, desc: reader.Describe()}
	img.info = img.infoFrom(0)
	if err := use(img, pass); err != nil {
		return ImageInfo{}, inFile(o.Name, err)
	}
	return img.info, nil
}

// An image is an open file.
type image struct {
	reader *codec.Reader
	desc   texture.Desc // the reader's, or another way to read the same bytes
	info   ImageInfo
}

// infoFrom describes the levels from one on.
func (img *image) infoFrom(level int) ImageInfo {
	return describeImage(img.reader.Type(), img.desc, level)
}

func describeImage(kind codec.Type, d texture.Desc, level int) ImageInfo {
	width, height, depth := d.Size(level)
	info := ImageInfo{
		Width: uint32(width), Height: uint32(height), Depth: uint32(depth), MipLevels: uint32(d.Levels - level),
		Format: FormatOf(reported(kind, d.Format)), ResourceType: ResourceTexture, ImageFileFormat: FileOther,
	}
	switch d.Shape {
	case texture.Cube:
		info.ResourceType = ResourceCubeTexture
	case texture.Volume:
		info.ResourceType = ResourceVolumeTexture
	}
	if kind <= codec.PFM {
		info.ImageFileFormat = ImageFileFormat(kind)
	}
	return info
}

// pictureFormats lead from the layout that a reader delivers to the format that
// D3DX reports.
var pictureFormats = [...]swap{
	{pixel.RGBA8, pixel.BGRA8}, {pixel.RGBX8, pixel.BGRX8}, {pixel.RGB8, pixel.BGRX8},
}

func reported(kind codec.Type, stored pixel.Format) pixel.Format {
	switch {
	case kind == codec.HDR || kind == codec.PFM:
		return pixel.RGBA32F
	case stored.IsBasis(): // no device has it
		return pixel.BGRA8
	case kind.HoldsBlocks() || kind == codec.BMP || kind == codec.DIB || kind == codec.TGA:
		return stored // their layouts are Direct3D's own
	}
	return swapped(pictureFormats[:], stored, stored)
}

// A firstLevel is level 0 of an image's first item, as a surface that can be read once.
type firstLevel struct {
	*image
	opts Options
}

func (f firstLevel) Desc() (SurfaceDesc, error) {
	d := f.desc
	return SurfaceDesc{Format: d.Format, Width: d.Width, Height: d.Height, Depth: d.Depth, Premultiplied: d.Premultiplied, Palette: d.Palette}, nil
}

func (f firstLevel) Read(x, y, z int, dst texture.Surface) error {
	// A reader delivers whole rows from the top, so keep them up to the last one needed.
	upTo, format := f.desc, f.desc.Format
	if upTo.Depth = z + dst.Depth; upTo.Depth == 1 {
		upTo.Height = y + dst.Height
	}
	rows, direct := dst, sizeOf(dst) == point{upTo.Width, upTo.Height, upTo.Depth} && dst.Pitch == format.Pitch(dst.Width)
	if !direct {
		var err error
		if rows, err = dirtyLevel(upTo, f.opts); err != nil {
			return err
		}
	}
	err := f.reader.ReadRows(f.opts.context(), 0, 0, 0, rows.Pix)
	if err == nil {
		err = f.reader.Finish(f.opts.context())
	}
	if err != nil || direct {
		return withResult(err, ErrInvalidData)
	}
	return Memory(rows).Read(x, y, z, dst)
}

func (firstLevel) Write(_, _, _ int, _ texture.Surface) error {
	return ErrInvalidCall.Errorf("a file that is being read cannot be written")
}
