package gpu

import (
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// A BoxTexture is a [Texture] that moves a part of a level without the rest. Those of texkiln's
// back ends all are. Its methods are as [WriteBox] and [ReadBox] describe.
type BoxTexture interface {
	WriteBox(item, level, x, y, z int, src texture.Surface) error
	ReadBox(item, level, x, y, z int, dst texture.Surface) error
}

// WriteBox replaces the texels of a level from a corner on. The box starts at a block, and ends at
// a block or at the level's edge. Unless t is a [BoxTexture], the level is read back for that.
func WriteBox(t Texture, item, level, x, y, z int, src texture.Surface) error {
	if boxes, ok := t.(BoxTexture); ok {
		return boxes.WriteBox(item, level, x, y, z, src)
	}
	if x|y|z == 0 && t.Desc().IsWhole(level, src) {
		return t.Write(item, level, src)
	}
	whole, err := readAround(t, item, level, x, y, z, src)
	if err != nil {
		return err
	}
	whole.Box(x, y, z, src.Width, src.Height, src.Depth).CopyFrom(src)
	return t.Write(item, level, whole)
}

// ReadBox copies such a box to dst.
func ReadBox(t Texture, item, level, x, y, z int, dst texture.Surface) error {
	if boxes, ok := t.(BoxTexture); ok {
		return boxes.ReadBox(item, level, x, y, z, dst)
	}
	if x|y|z == 0 && t.Desc().IsWhole(level, dst) {
		return t.Read(item, level, dst)
	}
	whole, err := readAround(t, item, level, x, y, z, dst)
	if err == nil {
		dst.CopyFrom(whole.Box(x, y, z, dst.Width, dst.Height, dst.Depth))
	}
	return err
}

// readAround returns the level that a box lies in.
func readAround(t Texture, item, level, x, y, z int, box texture.Surface) (whole texture.Surface, err error) {
	desc := t.Desc()
	if err := desc.CheckBox(item, level, x, y, z, box); err != nil {
		return whole, err
	}
	whole = desc.Layout(level)
	if whole.Pix, err = alloc.Dirty(int64(whole.SlicePitch) * int64(whole.Depth)); err != nil {
		return whole, ErrOutOfMemory.Errorf("%w", err)
	}
	return whole, t.Read(item, level, whole)
}

// IsWhole reports whether s has the size of a level.
func (d TextureDesc) IsWhole(level int, s texture.Surface) bool {
	w, h, depth := d.Size(max(level, 0))
	return s.Width == w && s.Height == h && s.Depth == depth
}

// CheckBox is [TextureDesc.CheckSurface] for WriteBox and ReadBox.
func (d TextureDesc) CheckBox(item, level, x, y, z int, s texture.Surface) error {
	if err := d.checkLevel(item, level); err != nil {
		return err
	}
	if err := s.Validate(); err != nil {
		return ErrInvalidCall.Errorf("%w", err)
	}
	w, h, depth := d.Size(level)
	info := d.Format.Info()
	fits := func(from, size, edge, block int) bool {
		return from >= 0 && size <= edge-from && from%block == 0 && (size%block == 0 || from+size == edge)
	}
	if s.Format != d.Format || !fits(x, s.Width, w, info.BlockWidth) || !fits(y, s.Height, h, info.BlockHeight) || !fits(z, s.Depth, depth, 1) {
		return ErrInvalidCall.Errorf("%dx%dx%d %v at %d,%d,%d is not whole blocks of level %d, which is %dx%dx%d %v",
			s.Width, s.Height, s.Depth, s.Format, x, y, z, level, w, h, depth, d.Format)
	}
	return nil
}
