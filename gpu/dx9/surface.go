package dx9

import (
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/com"
	"github.com/texkiln/texkiln/texture"
)

// A Surface is the caller's IDirect3DSurface9 or IDirect3DVolume9, for package
// d3dx to load and save.
type Surface struct {
	plane *plane
	held  com.Held
}

// AdoptSurface takes a reference to an IDirect3DSurface9 of this device.
func (d *Device) AdoptSurface(surface unsafe.Pointer) (*Surface, error) {
	return d.adoptPlane(surface, false)
}

// AdoptVolume takes a reference to an IDirect3DVolume9 of this device.
func (d *Device) AdoptVolume(volume unsafe.Pointer) (*Surface, error) {
	return d.adoptPlane(volume, true)
}

func (d *Device) adoptPlane(native unsafe.Pointer, volume bool) (*Surface, error) {
	if err := checkAdoptable(native, "surface or volume"); err != nil {
		return nil, err
	}
	if err := d.owner.Enter(nil); err != nil {
		return nil, err
	}
	defer d.owner.Leave()
	p, err := d.planeOf((*com.Object)(native), volume)
	if err != nil {
		return nil, err
	}
	s := &Surface{plane: p, held: com.Held{Object: p.native.AddRef()}}
	d.owner.Add(&s.held)
	return s, nil
}

// Layout returns the format and size, as a surface with no bytes.
func (s *Surface) Layout() texture.Surface { return s.plane.layout }

// Write replaces the texels from a corner, which must be that of a block.
func (s *Surface) Write(x, y, z int, src texture.Surface) error {
	if err := s.enter(x, y, z, src); err != nil {
		return err
	}
	p := s.plane
	defer p.device.owner.Leave()
	if err := p.write(x, y, z, src); err != nil || p.pool == gpu.PoolDefault {
		return err
	}
	if container := p.native.Find(p.slot(surfaceGetContainer, volumeGetContainer), iidBaseTexture); container != nil {
		defer container.Release()
		if desc, err := p.device.describeTexture(container); err == nil && !p.isWhole(desc.Layout(0)) {
			markDirty(container, desc.Shape)
		}
	}
	return nil
}

// Read copies the texels from a corner, which must be that of a block.
func (s *Surface) Read(x, y, z int, dst texture.Surface) error {
	if err := s.enter(x, y, z, dst); err != nil {
		return err
	}
	defer s.plane.device.owner.Leave()
	return s.plane.read(x, y, z, dst)
}

func (s *Surface) enter(x, y, z int, part texture.Surface) error {
	all, info := s.plane.layout, part.Format.Info()
	if err := part.Validate(); err != nil {
		return gpu.ErrInvalidCall.Errorf("%w", err)
	}
	if part.Format != all.Format || min(x, y, z) < 0 || x%info.BlockWidth != 0 || y%info.BlockHeight != 0 ||
		x > all.Width-part.Width || y > all.Height-part.Height || z > all.Depth-part.Depth {
		return gpu.ErrInvalidCall.Errorf("%dx%dx%d %v at %d,%d,%d is not a box of %dx%dx%d %v",
			part.Width, part.Height, part.Depth, part.Format, x, y, z, all.Width, all.Height, all.Depth, all.Format)
	}
	return s.plane.device.owner.Enter(&s.held)
}

// Release drops this package's reference.
func (s *Surface) Release() { s.plane.device.owner.Release(&s.held) }
