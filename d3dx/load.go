package d3dx

import (
	"io/fs"

	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// SurfaceParams are the arguments of the LoadSurface functions. The zero value
// stretches the whole source over the whole destination.
type SurfaceParams struct {
	// A nil rectangle is the whole surface. Neither need be aligned to blocks.
	DestRect, SrcRect *Rect
	// The palettes are for palette formats. A file brings its own.
	DestPalette, SrcPalette *pixel.Palette
	// Filter and ColorKey are as in [TextureParams].
	Filter   Filter
	ColorKey uint32

	Options
}

// VolumeParams are [SurfaceParams] for the LoadVolume functions.
type VolumeParams struct {
	DestBox, SrcBox         *Box
	DestPalette, SrcPalette *pixel.Palette
	Filter                  Filter
	ColorKey                uint32

	Options
}

// LoadSurfaceFromFile fills a surface from the first picture of an image file,
// and describes the file.
func LoadSurfaceFromFile(dst Surface, path string, p SurfaceParams) (ImageInfo, error) {
	return p.transfer().fromFile(dst, fromPath(path))
}

// LoadSurfaceFromFileInMemory is [LoadSurfaceFromFile] for the bytes of a file.
func LoadSurfaceFromFileInMemory(dst Surface, data []byte, p SurfaceParams) (ImageInfo, error) {
	return p.transfer().fromFile(dst, fromMemory(data))
}

// LoadSurfaceFromFS is [LoadSurfaceFromFile] for a file of a file system.
func LoadSurfaceFromFS(dst Surface, fsys fs.FS, name string, p SurfaceParams) (ImageInfo, error) {
	return p.transfer().fromFile(dst, fromFS(fsys, name))
}

// LoadSurfaceFromMemory fills a surface from pixels in memory. Their Depth may
// be left zero, and a Pitch of zero repeats the first row.
func LoadSurfaceFromMemory(dst Surface, src texture.Surface, p SurfaceParams) error {
	src.Depth = 1
	return p.transfer().fromMemory(dst, src)
}

// LoadSurfaceFromSurface fills a surface from another, or from itself.
func LoadSurfaceFromSurface(dst, src Surface, p SurfaceParams) error {
	return p.transfer().fromSurface(dst, src)
}

// LoadVolumeFromFile fills a volume from the first level of an image file, and
// describes the file.
func LoadVolumeFromFile(dst Surface, path string, p VolumeParams) (ImageInfo, error) {
	return p.transfer().fromFile(dst, fromPath(path))
}

// LoadVolumeFromFileInMemory is [LoadVolumeFromFile] for the bytes of a file.
func LoadVolumeFromFileInMemory(dst Surface, data []byte, p VolumeParams) (ImageInfo, error) {
	return p.transfer().fromFile(dst, fromMemory(data))
}

// LoadVolumeFromFS is [LoadVolumeFromFile] for a file of a file system.
func LoadVolumeFromFS(dst Surface, fsys fs.FS, name string, p VolumeParams) (ImageInfo, error) {
	return p.transfer().fromFile(dst, fromFS(fsys, name))
}

// LoadVolumeFromMemory fills a volume from pixels in memory.
func LoadVolumeFromMemory(dst Surface, src texture.Surface, p VolumeParams) error {
	return p.transfer().fromMemory(dst, src)
}

// LoadVolumeFromVolume fills a volume from another, or from itself.
func LoadVolumeFromVolume(dst, src Surface, p VolumeParams) error {
	return p.transfer().fromSurface(dst, src)
}

// A transfer is a load of either kind.
type transfer struct {
	dst, src               region
	dstPalette, srcPalette *pixel.Palette
	filter                 Filter
	key                    uint32
	opts                   Options
}

func (p SurfaceParams) transfer() transfer {
	return transfer{p.DestRect.region(), p.SrcRect.region(), p.DestPalette, p.SrcPalette, p.Filter, p.ColorKey, p.Options}
}

func (p VolumeParams) transfer() transfer {
	return transfer{p.DestBox.region(), p.SrcBox.region(), p.DestPalette, p.SrcPalette, p.Filter, p.ColorKey, p.Options}
}

func (t transfer) fromFile(dst Surface, from origin) (ImageInfo, error) {
	if dst == nil {
		return ImageInfo{}, inFile(from.Name, errNil("destination"))
	}
	t.srcPalette = nil
	return from.read(t.filter, t.key, t.opts, func(img *image, pass pipeline.Pass) error {
		return t.run(dst, firstLevel{img, t.opts}, pass)
	})
}

func (t transfer) fromMemory(dst Surface, src texture.Surface) error {
	if src.Pix == nil {
		return errNil("source memory")
	}
	return t.fromSurface(dst, Memory(src))
}

func (t transfer) fromSurface(dst, src Surface) error {
	pass, err := t.filter.loadPass(t.key)
	if err != nil {
		return err
	}
	return t.run(dst, src, pass)
}

func (t transfer) run(dstSurface, srcSurface Surface, pass pipeline.Pass) error {
	dst, err := partOf("destination", dstSurface, t.dstPalette, t.dst)
	if err != nil {
		return err
	}
	src, err := partOf("source", srcSurface, t.srcPalette, t.src)
	if err != nil {
		return err
	}
	switch {
	case !dst.empty() && !src.empty():
	case dst.flat && pass.Filter == resample.None:
		return nil
	case src.empty():
		return ErrFail.Errorf("the source %v is empty", src.region)
	case dst.flat:
		return ErrFail.Errorf("the destination %v is empty", dst.region)
	default:
		return ErrInvalidCall.Errorf("the destination %v is empty", dst.region)
	}
	if err := checkConversion(dst.desc.Format, src.desc.Format); err != nil {
		return err
	}
	t.opts.sampling = max(dst.desc.Sampling, src.desc.Sampling)
	pixels, key, err := src.read(pass.Key, t.opts)
	if err != nil {
		return err
	}
	pass.Key = key
	return dst.write(pixels, pass, t.opts)
}
