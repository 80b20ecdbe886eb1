package d3dx

import (
	"encoding/binary"
	"io"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/codec/png"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/atomicfile"
	"github.com/texkiln/texkiln/internal/d3dxcore"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// SaveTextureToFile writes a texture to a file, whole or not at all, in place of
// any that has the name. Only [FileDDS] keeps levels, faces and slices. The
// palette is for palette formats, and may be nil.
func SaveTextureToFile(path string, format ImageFileFormat, tex gpu.Texture, palette *pixel.Palette, opts Options) error {
	return saver{format, opts}.toFile(path, textureContent(tex, palette))
}

// SaveTextureToFileInMemory returns the bytes that [SaveTextureToFile] would write.
func SaveTextureToFileInMemory(format ImageFileFormat, tex gpu.Texture, palette *pixel.Palette, opts Options) ([]byte, error) {
	return saver{format, opts}.toMemory(textureContent(tex, palette))
}

// SaveSurfaceToFile is [SaveTextureToFile] for a rectangle of a surface, or for
// all of it if rect is nil. An empty one gives a DDS or a TGA that is only a header,
// and all of the surface in any other kind of file.
func SaveSurfaceToFile(path string, format ImageFileFormat, src Surface, palette *pixel.Palette, rect *Rect, opts Options) error {
	return saver{format, opts}.toFile(path, partContent(src, palette, rect.region()))
}

// SaveSurfaceToFileInMemory returns the bytes that [SaveSurfaceToFile] would write.
func SaveSurfaceToFileInMemory(format ImageFileFormat, src Surface, palette *pixel.Palette, rect *Rect, opts Options) ([]byte, error) {
	return saver{format, opts}.toMemory(partContent(src, palette, rect.region()))
}

// SaveVolumeToFile is [SaveTextureToFile] for a box of a volume, or for all of
// it if box is nil or empty.
func SaveVolumeToFile(path string, format ImageFileFormat, src Surface, palette *pixel.Palette, box *Box, opts Options) error {
	return saver{format, opts}.toFile(path, partContent(src, palette, box.region()))
}

// SaveVolumeToFileInMemory returns the bytes that [SaveVolumeToFile] would write.
func SaveVolumeToFileInMemory(format ImageFileFormat, src Surface, palette *pixel.Palette, box *Box, opts Options) ([]byte, error) {
	return saver{format, opts}.toMemory(partContent(src, palette, box.region()))
}

type saver struct {
	format ImageFileFormat
	opts   Options
}

// A content gives the texture that a file is to hold, in a format that it can.
type content func(saver) (*texture.Texture, error)

func (s saver) toFile(path string, c content) error {
	if path == "" {
		return ErrInvalidCall.Errorf("the file's name is empty")
	}
	tex, err := s.prepare(c)
	if err != nil {
		return inFile(path, err)
	}
	err = atomicfile.Write(s.opts.context(), path, true, func(w io.Writer) error { return inFile(path, s.encode(w, tex)) })
	return withResult(err, ErrFail)
}

func (s saver) toMemory(c content) ([]byte, error) {
	tex, err := s.prepare(c)
	if err != nil {
		return nil, err
	}
	file := d3dxcore.MemoryFile{Context: s.opts.context()}
	if s.format != FilePNG && s.format != FileJPG {
		if err := file.Reserve(int64(len(tex.Data))); err != nil {
			return nil, withResult(err, ErrOutOfMemory)
		}
	}
	if err := s.encode(&file, tex); err != nil {
		return nil, err
	}
	return file.Bytes, nil
}

func (s saver) prepare(c content) (*texture.Texture, error) {
	if s.format > FilePFM {
		return nil, ErrInvalidCall.Errorf("file format %d is outside BMP (0) to PFM (8)", uint32(s.format))
	}
	return c(s)
}

func (s saver) codec() codec.Type {
	if s.format == FileDIB {
		return codec.BMP // as D3DX does
	}
	return codec.Type(s.format)
}

func (s saver) encode(w io.Writer, tex *texture.Texture) error {
	opts := codec.WriteOptions{DDS: dds.Options{Dialect: dds.D3DX}, PNG: png.Options{KeepOpaqueAlpha: true}, JPEGQuality: 95, TGABareZeroAlpha: true}
	if len(tex.Data) == 0 {
		return withResult(s.encodeEmpty(w, tex.Desc, opts), ErrFail)
	}
	if s.codec() == codec.BMP && tex.Format == pixel.BGRA8 && invisible(tex.Data) {
		tex = &texture.Texture{Desc: tex.Desc, Data: tex.Data}
		tex.Format = pixel.BGRX8 // which is how D3DX reads its own file
	}
	return withResult(codec.EncodeContext(s.opts.context(), w, s.codec(), tex, opts), ErrFail)
}

// invisible reports whether every fourth byte is zero.
func invisible(texels []byte) bool {
	for i := alpha; i < len(texels); i += 4 {
		if texels[i] != 0 {
			return false
		}
	}
	return true
}

// encodeEmpty writes the header of a DDS or a TGA without texels. No writer takes
// such a size, so it replaces that of a single texel.
func (s saver) encodeEmpty(w io.Writer, empty texture.Desc, opts codec.WriteOptions) error {
	one := &texture.Texture{Desc: empty}
	one.Width, one.Height = 1, 1
	one.Data = make([]byte, one.Bytes())
	file := d3dxcore.MemoryFile{Context: s.opts.context()}
	if err := codec.EncodeContext(s.opts.context(), &file, s.codec(), one, opts); err != nil {
		return err
	}
	const sizeAt = 12 // in both headers
	if le := binary.LittleEndian; s.format == FileDDS {
		le.PutUint32(file.Bytes[sizeAt:], uint32(empty.Height))
		le.PutUint32(file.Bytes[sizeAt+4:], uint32(empty.Width))
	} else {
		le.PutUint16(file.Bytes[sizeAt:], uint16(empty.Width))
		le.PutUint16(file.Bytes[sizeAt+2:], uint16(empty.Height))
	}
	_, err := w.Write(file.Bytes[:len(file.Bytes)-len(one.Data)])
	return err
}

func textureContent(tex gpu.Texture, palette *pixel.Palette) content {
	return func(s saver) (*texture.Texture, error) {
		desc, err := describeTexture(tex, palette)
		if err != nil {
			return nil, err
		}
		if s.format != FileDDS {
			return partContent(Level(tex, 0, 0), palette, region{whole: true, flat: true})(s)
		}
		pixels := ownPixels(tex)
		if pixels == nil {
			if pixels, err = d3dxcore.ReadBack(s.opts.context(), tex); err != nil {
				return nil, withResult(err, ErrFail)
			}
		}
		pixels = &texture.Texture{Desc: desc, Data: pixels.Data}
		return s.store(desc, pixels.Surface, pixels.Data)
	}
}

func partContent(src Surface, palette *pixel.Palette, r region) content {
	return func(s saver) (*texture.Texture, error) {
		p, err := partOf("source", src, palette, r)
		if err == nil && p.empty() && r.flat && !r.whole && (s.format == FileDDS || s.format == FileTGA) {
			desc, err := storedAs(s.format, p.desc.texture(p.size()))
			return &texture.Texture{Desc: desc}, err
		}
		if err == nil && p.empty() {
			p, err = partOf("source", src, palette, region{whole: true, flat: r.flat})
		}
		switch {
		case err != nil:
			return nil, err
		case p.empty():
			return nil, ErrInvalidCall.Errorf("the source has no texels")
		case s.format != FileDDS:
			p.to[2] = p.from[2] + 1
		}
		pixels, _, err := p.read(0, s.opts)
		if err != nil {
			return nil, err
		}
		desc := p.desc.texture(p.size())
		var data []byte
		if packed := desc.Layout(0); pixels.Format == packed.Format && pixels.Pitch == packed.Pitch && (desc.Depth == 1 || pixels.SlicePitch == packed.SlicePitch) {
			data = pixels.Pix[:desc.Bytes()]
		}
		return s.store(desc, func(int, int) texture.Surface { return pixels }, data)
	}
}

// store gathers levels in the format that the file is to have. data, if not nil,
// holds them as they are.
func (s saver) store(desc texture.Desc, level func(item, level int) texture.Surface, data []byte) (*texture.Texture, error) {
	out, err := storedAs(s.format, desc)
	if err != nil {
		return nil, err
	}
	// A byte that becomes an index keeps its value: the palette gives its colour.
	sameBytes := out.Format == desc.Format || out.Format == pixel.P8 && desc.Format.Info().BlockBytes == 1
	// The BMP writer takes more formats than it recommends.
	if nearest := codec.Nearest(s.codec(), out.Format); nearest != out.Format && s.codec() != codec.BMP {
		out.Format, sameBytes = nearest, nearest == desc.Format
	}
	if sameBytes && data != nil {
		return &texture.Texture{Desc: out, Data: data}, nil
	}
	if err := s.opts.Limits.Check(out); err != nil {
		return nil, withResult(err, ErrInvalidCall)
	}
	converted, err := alloc.DirtyIn(s.opts.context(), out.Bytes())
	if err != nil {
		return nil, withResult(err, ErrOutOfMemory)
	}
	tex := &texture.Texture{Desc: out, Data: converted}
	for item := range out.Items {
		for l := range out.Levels {
			dst, src := tex.Surface(item, l), level(item, l)
			if out.Format == pixel.P8 && sameBytes {
				dst.CopyFrom(src)
			} else if err := blit(dst, src, FilterNone.pass(), s.opts); err != nil {
				return nil, err
			}
		}
	}
	return tex, nil
}
