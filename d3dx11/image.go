package d3dx11

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/internal/d3dxcore"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// ImageInfo describes an image file, as D3DX11_IMAGE_INFO does.
type ImageInfo struct {
	Width, Height, Depth uint32
	ArraySize            uint32 // six for each cube
	MipLevels            uint32
	MiscFlags            d3d11.MiscFlags // [d3d11.MiscTextureCube], or zero
	// Format is that of a texture which is made from the file. DXGI always has it.
	Format            pixel.Format
	ResourceDimension ResourceDimension
	ImageFileFormat   ImageFileFormat
}

// A ResourceDimension is a D3D11_RESOURCE_DIMENSION.
type ResourceDimension uint32

// The dimensions of a texture. A cube has two.
const (
	Texture1D ResourceDimension = iota + 2
	Texture2D
	Texture3D
)

// An ImageFileFormat is a D3DX11_IMAGE_FILE_FORMAT.
type ImageFileFormat uint32

// The file formats.
const (
	FileBMP  ImageFileFormat = 0
	FileJPG  ImageFileFormat = 1
	FilePNG  ImageFileFormat = 3
	FileDDS  ImageFileFormat = 4
	FileTIFF ImageFileFormat = 10
	FileGIF  ImageFileFormat = 11 // only read
	FileWMP  ImageFileFormat = 12 // JPEG XR, which is neither read nor written

	// FileOther is any format that texkiln reads and D3DX11 does not, such as TGA or KTX2.
	FileOther ImageFileFormat = 0x7FFFFFFF
)

// String returns the usual name of the kind of file, such as "JPEG".
func (f ImageFileFormat) String() string {
	switch kind, ok := f.codec(); {
	case ok:
		return kind.String()
	case f == FileWMP:
		return "JPEG XR"
	case f == FileOther:
		return "other"
	}
	return fmt.Sprintf("ImageFileFormat(%d)", uint32(f))
}

var fileFormats = [...]struct {
	format ImageFileFormat
	kind   codec.Type
}{
	{FileBMP, codec.BMP}, {FileJPG, codec.JPEG}, {FilePNG, codec.PNG}, {FileDDS, codec.DDS},
	{FileTIFF, codec.TIFF}, {FileGIF, codec.GIF},
	{FileBMP, codec.DIB}, // which is how a module stores a bitmap
}

func (f ImageFileFormat) codec() (codec.Type, bool) {
	for _, row := range fileFormats {
		if row.format == f {
			return row.kind, true
		}
	}
	return 0, false
}

func fileFormatOf(kind codec.Type) ImageFileFormat {
	for _, row := range fileFormats {
		if row.kind == kind {
			return row.format
		}
	}
	return FileOther
}

// GetImageInfoFromFile describes an image file. The content decides the file's
// format, never its name. Of a DDS, the header is enough.
func GetImageInfoFromFile(path string, opts Options) (ImageInfo, error) {
	return getInfo(d3dxcore.FromPath(path), opts)
}

// GetImageInfoFromMemory is [GetImageInfoFromFile] for the bytes of a file.
func GetImageInfoFromMemory(data []byte, opts Options) (ImageInfo, error) {
	return getInfo(d3dxcore.FromMemory(data, ErrFail), opts)
}

// GetImageInfoFromFS is [GetImageInfoFromFile] for a file of a file system.
func GetImageInfoFromFS(fsys fs.FS, name string, opts Options) (ImageInfo, error) {
	return getInfo(d3dxcore.FromFS(fsys, name), opts)
}

func getInfo(from d3dxcore.Origin, opts Options) (ImageInfo, error) {
	r, err := open(from, opts)
	if short, ok := errors.AsType[*dds.TexelsError](err); ok {
		return describe(codec.DDS, short.Header, short.Desc), nil
	}
	if err != nil {
		return ImageInfo{}, d3dxcore.InFile(from.Name, err)
	}
	defer r.Close()
	return describe(r.Type(), r.DDSHeader().Header, r.Describe()), nil
}

func open(from d3dxcore.Origin, opts Options) (*codec.Reader, error) {
	r, err := from.Open(contextOf(opts), opts.Limits, opts.Threads)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil, d3dxcore.WithResult(err, ErrFileNotFound)
	}
	return r, d3dxcore.WithResult(err, ErrFail)
}

func describe(kind codec.Type, header dds.Header, d texture.Desc) ImageInfo {
	dimensions := [...]ResourceDimension{texture.Flat: Texture2D, texture.Cube: Texture2D, texture.Volume: Texture3D, texture.Line: Texture1D}
	info := ImageInfo{
		Width: uint32(d.Width), Height: uint32(d.Height), Depth: uint32(d.Depth), ArraySize: uint32(d.Items), MipLevels: uint32(d.Levels),
		Format: reported(kind, header, d.Format.Unmarked()), ResourceDimension: dimensions[d.Shape], ImageFileFormat: fileFormatOf(kind),
	}
	if d.Shape == texture.Cube {
		info.MiscFlags = d3d11.MiscTextureCube
	}
	return info
}

// legacyFormats are those that D3DX11 keeps when a legacy DDS header names them.
var legacyFormats = [...]pixel.Format{
	pixel.RGBA8, pixel.A8, pixel.RGB10A2, pixel.RG16, pixel.RGBA16, pixel.RGBA16S, pixel.RGBG8, pixel.GRGB8,
	pixel.R16F, pixel.RG16F, pixel.RGBA16F, pixel.R32F, pixel.RG32F, pixel.RGBA32F,
	pixel.BC1, pixel.BC2, pixel.BC3, pixel.BC4, pixel.BC4S, pixel.BC5, pixel.BC5S,
}

// reported returns the format of the texture that a file's texels become.
func reported(kind codec.Type, header dds.Header, stored pixel.Format) pixel.Format {
	info := stored.Info()
	// A shader would see Y, U and V in DXGI's video formats.
	sampled := info.DXGI != 0 && info.Class != pixel.YUV && info.Class != pixel.PairYUV
	// D3DX11 widens the colour of a legacy header. It refuses signed and depth formats, which lose nothing here.
	widened := header == dds.Legacy && !slices.Contains(legacyFormats[:], stored) && !stored.IsSigned() && info.Class != pixel.Depth
	switch {
	case !kind.HoldsBlocks() && stored.IsFloat():
		return pixel.RGBA32F
	case !kind.HoldsBlocks():
		return pixel.RGBA8
	case sampled && !widened:
		return stored
	case stored == pixel.BGR10A2:
		return pixel.RGB10A2
	case info.Class == pixel.Depth:
		return pixel.D32F
	case stored.IsFloat():
		return pixel.RGBA16F
	case stored.IsSigned():
		return pixel.RGBA16S
	case stored.MostBits() > 8:
		return pixel.RGBA16
	}
	return pixel.RGBA8.WithSRGB(info.SRGB)
}
