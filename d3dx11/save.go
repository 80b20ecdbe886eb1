package d3dx11

import (
	"io"
	"slices"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/codec/png"
	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/atomicfile"
	"github.com/texkiln/texkiln/internal/d3dxcore"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// SaveTextureToFile writes a texture to a file, whole or not at all, in place of any
// that has the name. [FileDDS] keeps all of it. The others get the first slice of
// level 0 of element 0, with its values as they are stored.
func SaveTextureToFile(tex gpu.Texture, format ImageFileFormat, path string, opts Options) error {
	if path == "" {
		return ErrInvalidArg.Errorf("the file's name is empty")
	}
	f, err := capture(tex, format, opts)
	if err != nil {
		return d3dxcore.InFile(path, err)
	}
	err = atomicfile.Write(contextOf(opts), path, true, func(w io.Writer) error { return d3dxcore.InFile(path, f.encode(w, opts)) })
	return d3dxcore.WithResult(err, ErrFail)
}

// SaveTextureToMemory returns the bytes that [SaveTextureToFile] would write.
func SaveTextureToMemory(tex gpu.Texture, format ImageFileFormat, opts Options) ([]byte, error) {
	f, err := capture(tex, format, opts)
	if err != nil {
		return nil, err
	}
	out := d3dxcore.MemoryFile{Context: contextOf(opts)}
	if format != FilePNG && format != FileJPG {
		err = out.Reserve(f.Bytes())
	}
	if err == nil {
		err = f.encode(&out, opts)
	}
	if err != nil {
		return nil, d3dxcore.WithResult(err, ErrFail)
	}
	return out.Bytes, nil
}

// A file is texels that are ready to be written.
type file struct {
	*texture.Texture
	kind codec.Type
}

func (f file) encode(w io.Writer, opts Options) error {
	how := codec.WriteOptions{PNG: png.Options{KeepOpaqueAlpha: true}, JPEGQuality: 95}
	// From a legacy header, D3DX11 would make another format, or none.
	if f.Format.Info().DXGI != 0 && !slices.Contains(legacyFormats[:], f.Format) {
		how.DDS.Header = dds.DX10
	}
	return codec.EncodeContext(contextOf(opts), w, f.kind, f.Texture, how)
}

// capture reads a texture back, as a kind of file is to hold it.
func capture(tex gpu.Texture, format ImageFileFormat, opts Options) (f file, err error) {
	kind, known := format.codec()
	switch {
	case tex == nil:
		return f, errNil("texture")
	case format == FileWMP:
		return f, ErrNotImplemented.Errorf("%v cannot be written", format)
	case !known || !kind.Writable():
		return f, ErrInvalidArg.Errorf("%v is not one of BMP, JPEG, PNG, DDS and TIFF", format)
	}
	desc := tex.Desc().Desc
	if kind != codec.DDS {
		desc = texture.Desc{Format: pictureFormat(kind, desc.Format), Width: desc.Width, Height: desc.Height, Depth: 1, Items: 1, Levels: 1}
	}
	if err := opts.Limits.Check(desc); err != nil {
		return f, d3dxcore.WithResult(err, ErrFail)
	}
	if f.kind = kind; kind == codec.DDS {
		f.Texture, err = d3dxcore.ReadBack(contextOf(opts), tex)
		return f, d3dxcore.WithResult(err, ErrFail)
	}
	f.Texture = &texture.Texture{Desc: desc}
	if f.Data, err = alloc.DirtyIn(contextOf(opts), desc.Bytes()); err != nil {
		return f, d3dxcore.WithResult(err, ErrOutOfMemory)
	}
	return f, d3dx.LoadSurfaceFromSurface(d3dx.Memory(f.Surface(0, 0)), d3dx.Level(tex, 0, 0), d3dx.SurfaceParams{Filter: FilterNone, Options: opts})
}

// pictureFormat returns the format in which a picture holds a texture's texels.
func pictureFormat(kind codec.Type, f pixel.Format) pixel.Format {
	switch f = f.WithSRGB(false); {
	case kind == codec.BMP:
		return pixel.BGRX8 // as D3DX11 does, so that the alpha of a back buffer does not show
	case f == pixel.R16:
		f = pixel.L16
	case f.IsFloat():
		f = pixel.RGBA16
	}
	return codec.Nearest(kind, f)
}
