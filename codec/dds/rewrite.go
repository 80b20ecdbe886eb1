package dds

import (
	"io"
	"math"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Header returns the kind of header that the file has: [Legacy] or [DX10].
func (r *Reader) Header() Header { return r.header.kind() }

// AlphaMode returns a DX10 header's mark for alpha that is not coverage, or zero.
func (r *Reader) AlphaMode() AlphaMode {
	if mode := AlphaMode(r.header.misc2 & alphaModeMask); mode == OpaqueAlpha || mode == CustomAlpha {
		return mode
	}
	return 0
}

func (h *header) kind() Header {
	if h.extended() {
		return DX10
	}
	return Legacy
}

// Trim writes the file again with only some of its levels. Their bytes are copied, and so is
// all of the header but the sizes, so whatever read the file reads the result alike.
func (r *Reader) Trim(w io.Writer, first, count int) error {
	l := r.levels
	if first < 0 || count < 1 || first+count > l.desc.Levels {
		return texture.Invalidf("there are no levels %d to %d in %v", first, first+count-1, l.desc)
	}
	if !r.CanTrim() {
		return texture.Unsupportedf("its smallest levels are not whole blocks, so they cannot be copied")
	}
	d := l.desc
	d.Width, d.Height, d.Depth = d.Size(first)
	d.Levels = count
	if err := r.resizedHeader(w, d, l.storage); err != nil {
		return err
	}
	size := l.storage.chain(d, count)
	for item := range int64(d.Items) {
		start := l.start + item*l.itemSize + l.storage.chain(l.desc, first)
		if _, err := io.CopyN(w, io.NewSectionReader(r.file, start, size), size); err != nil {
			return err
		}
	}
	return nil
}

// CanTrim reports whether each level is stored whole, as [Reader.Trim] needs.
func (r *Reader) CanTrim() bool { return !r.levels.storage.badTails }

// StoredFormat returns that of the file's blocks or texels, before any channels are moved back.
func (r *Reader) StoredFormat() pixel.Format { return r.levels.desc.Format }

// StoresAsRead reports whether the file holds its texels just as they are delivered, and not
// with their channels moved or in a layout that is no format.
func (r *Reader) StoresAsRead() bool {
	s := r.levels.storage
	return r.source == texture.Source(r.levels) && s.convert == nil && !s.planar
}

// Rewrite writes a texture of the file's format and shape under the file's header, with the
// texture's sizes in it. It needs [Reader.StoresAsRead].
func (r *Reader) Rewrite(w io.Writer, t *texture.Texture) error {
	if err := t.Validate(); err != nil {
		return err
	}
	if old := r.Describe(); !r.StoresAsRead() || t.Format != old.Format || t.Shape != old.Shape || t.Items != old.Items {
		return texture.Unsupportedf("the header of this %v file cannot describe %v", old, t.Desc)
	}
	if err := r.resizedHeader(w, t.Desc, storage{format: t.Format}); err != nil {
		return err
	}
	return raster.WriteAll(w, t.Data)
}

// resizedHeader copies all that comes before the texels, with other sizes.
func (r *Reader) resizedHeader(w io.Writer, d texture.Desc, s storage) error {
	head := make([]byte, r.levels.start)
	if err := raster.ReadPart(r.file, "the header", head, 0); err != nil {
		return err
	}
	h := *r.header
	h.width, h.height = uint32(d.Width), uint32(d.Height)
	if d.Shape == texture.Volume {
		h.depth = uint32(d.Depth)
	}
	if d.Levels > 1 {
		h.flags, h.caps = h.flags|flagLevels, h.caps|capsComplex|capsMipmap
	}
	if d.Levels > 1 || h.levels > 1 {
		h.levels = uint32(d.Levels)
	}
	if _, pitch := s.row(d.Width); h.flags&flagLinearSize != 0 {
		h.pitch = uint32(min(int64(pitch)*int64(d.Format.Rows(d.Height)), math.MaxUint32))
	} else if h.flags&flagPitch != 0 {
		h.pitch = uint32(pitch)
	}
	h.put(head)
	return raster.WriteAll(w, head)
}
