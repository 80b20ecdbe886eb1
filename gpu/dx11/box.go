package dx11

import (
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/com"
	"github.com/texkiln/texkiln/texture"
)

// Write replaces one level of one item.
func (t *Texture) Write(item, level int, src texture.Surface) error {
	if err := t.desc.CheckSurface(item, level, src); err != nil {
		return err
	}
	return t.WriteBox(item, level, 0, 0, 0, src)
}

// Read copies one level of one item to dst, and waits for the GPU to do so.
func (t *Texture) Read(item, level int, dst texture.Surface) error {
	if err := t.desc.CheckSurface(item, level, dst); err != nil {
		return err
	}
	return t.ReadBox(item, level, 0, 0, 0, dst)
}

// wholeLevels hides a texture's boxes, so that package gpu moves the whole level for one.
type wholeLevels struct{ gpu.Texture }

func (t *Texture) copiesOnlyWhole() bool { return t.flags.Bind&gpu.BindDepthStencil != 0 }

// WriteBox implements [gpu.BoxTexture]. Direct3D copies only whole levels of a depth buffer, so that is read back.
func (t *Texture) WriteBox(item, level, x, y, z int, src texture.Surface) error {
	whole := t.desc.IsWhole(level, src)
	if !whole && t.copiesOnlyWhole() {
		return gpu.WriteBox(wholeLevels{t}, item, level, x, y, z, src)
	}
	if err := t.enter(item, level, x, y, z, src); err != nil {
		return err
	}
	defer t.device.owner.Leave()
	index := t.index(item, level)
	storeBox := func(s texture.Surface) { t.storage.store(s.Box(x, y, z, src.Width, src.Height, src.Depth), src) }
	switch {
	case t.flags.Access == gpu.AccessImmutable:
		return gpu.ErrInvalidCall.Errorf("an IMMUTABLE texture cannot be written")
	case t.copiesOnlyWhole() && t.device.caps.FeatureLevel < level101: // The copy would be dropped in silence.
		return gpu.ErrUnsupported.Errorf("below feature level 10_1, a depth buffer cannot be written")
	case t.flags.Access == gpu.AccessDynamic && whole:
		return t.withMap(t.held.Object, index, t.stored.Layout(level), gpu.MapWriteDiscard, storeBox)
	case t.flags.Access == gpu.AccessStaging && t.flags.CPU&gpu.CPUAccessWrite != 0:
		return t.withMap(t.held.Object, index, t.stored.Layout(level), gpu.MapWrite, storeBox)
	case t.storage.move != nil || t.flags.CPU != 0 || t.copiesOnlyWhole() || src.Pitch < src.Format.Pitch(src.Width):
	case whole:
		t.update(index, nil, src)
		return t.written()
	case isWholeBlocks(src): // Runtimes disagree about a box that ends in part of a block.
		t.update(index, boxAt(x, y, z, src), src)
		return t.written()
	}
	return t.withStaging(src, gpu.CPUAccessWrite, func(staging *com.Object, at int, layout texture.Surface) error {
		if err := t.withMap(staging, at, layout, gpu.MapWrite, func(s texture.Surface) { t.storage.store(s, src) }); err != nil {
			return err
		}
		t.copyFrom(staging, at, index, x, y, z)
		return t.written()
	})
}

// ReadBox implements [gpu.BoxTexture].
func (t *Texture) ReadBox(item, level, x, y, z int, dst texture.Surface) error {
	whole := t.desc.IsWhole(level, dst)
	if !whole && (t.copiesOnlyWhole() || !isWholeBlocks(dst)) {
		return gpu.ReadBox(wholeLevels{t}, item, level, x, y, z, dst)
	}
	if err := t.enter(item, level, x, y, z, dst); err != nil {
		return err
	}
	defer t.device.owner.Leave()
	index := t.index(item, level)
	if t.flags.Access == gpu.AccessStaging && t.flags.CPU&gpu.CPUAccessRead != 0 {
		return t.withMap(t.held.Object, index, t.stored.Layout(level), gpu.MapRead, func(s texture.Surface) {
			t.storage.load(s.Box(x, y, z, dst.Width, dst.Height, dst.Depth), dst)
		})
	}
	// There the copy would be dropped in silence.
	if t.device.caps.FeatureLevel < level100 && (t.flags.Bind&(gpu.BindShaderResource|gpu.BindDepthStencil) != 0 || t.stored.Shape == texture.Volume) {
		return gpu.ErrUnsupported.Errorf("below feature level 10_0, a shader resource, a depth buffer or a volume cannot be read back")
	}
	var part *box
	if !whole {
		part = boxAt(x, y, z, dst)
	}
	return t.withStaging(dst, gpu.CPUAccessRead, func(staging *com.Object, at int, layout texture.Surface) error {
		t.device.context.Call(copySubresourceRegion, staging.Addr(), uintptr(at), 0, 0, 0, t.held.Object.Addr(), uintptr(index), uintptr(unsafe.Pointer(part)))
		return t.withMap(staging, at, layout, gpu.MapRead, func(s texture.Surface) { t.storage.load(s, dst) })
	})
}

func (t *Texture) enter(item, level, x, y, z int, s texture.Surface) error {
	if err := t.desc.CheckBox(item, level, x, y, z, s); err != nil {
		return err
	}
	return t.device.owner.Enter(&t.held)
}

// index returns the number of a subresource.
func (t *Texture) index(item, level int) int { return item*t.stored.Levels + level }

func boxAt(x, y, z int, s texture.Surface) *box {
	return &box{uint32(x), uint32(y), uint32(z), uint32(x + s.Width), uint32(y + s.Height), uint32(z + s.Depth)}
}

func isWholeBlocks(s texture.Surface) bool {
	info := s.Format.Info()
	return s.Width%info.BlockWidth == 0 && s.Height%info.BlockHeight == 0
}

// update replaces a part of a subresource, or all if that is nil.
func (t *Texture) update(index int, part *box, s texture.Surface) {
	t.device.context.Call(updateSubresource, t.held.Object.Addr(), uintptr(index), uintptr(unsafe.Pointer(part)),
		uintptr(unsafe.Pointer(&s.Pix[0])), uintptr(s.Pitch), uintptr(s.SlicePitch))
}

// copyFrom copies all of a subresource of a staging texture to a corner of one of ours.
func (t *Texture) copyFrom(staging *com.Object, at, index, x, y, z int) {
	t.device.context.CallHeap(copySubresourceRegion, t.held.Object.Addr(), uintptr(index), uintptr(x), uintptr(y), uintptr(z), staging.Addr(), uintptr(at), 0)
}

func (t *Texture) written() error {
	if t.held.Aid != nil {
		t.device.context.CallHeap(generateMips, t.held.Aid.Addr())
	}
	return t.device.removed("writing a texture")
}

// stagingDesc describes a texture whose last level has the size of s. A top
// level must be whole blocks, so it may start from a larger one.
func (t *Texture) stagingDesc(s texture.Surface) texture.Desc {
	desc := texture.Desc{Format: t.stored.Format, Shape: t.stored.Shape, Width: s.Width, Height: s.Height, Depth: s.Depth, Items: 1, Levels: 1}
	if desc.Shape == texture.Cube {
		desc.Shape = texture.Flat
	}
	for !isWholeBlocks(desc.Layout(0)) {
		desc.Width, desc.Height, desc.Levels = 2*desc.Width, 2*desc.Height, desc.Levels+1
		if desc.Depth > 1 {
			desc.Depth *= 2
		}
	}
	return desc
}

// withStaging calls do with a staging texture whose subresource at has the size of s.
func (t *Texture) withStaging(s texture.Surface, cpu gpu.CPUAccess, do func(staging *com.Object, at int, layout texture.Surface) error) error {
	desc := t.stagingDesc(s)
	staging, err := t.device.createTexture(desc, gpu.Flags{Access: gpu.AccessStaging, CPU: cpu}, nil)
	if err != nil {
		return err
	}
	defer t.device.released(desc.Bytes())
	defer staging.Release()
	return do(staging, desc.Levels-1, desc.Layout(desc.Levels-1))
}

// withMap calls do while a subresource that has a layout is mapped.
func (t *Texture) withMap(resource *com.Object, index int, layout texture.Surface, mode gpu.MapMode, do func(texture.Surface)) error {
	mapped, err := t.device.mapSubresource(resource, index, mode, 0)
	if err != nil {
		return err
	}
	defer t.device.unmap(resource, index)
	do(com.View(layout, mapped.pData, int(mapped.RowPitch), int(mapped.DepthPitch)))
	return nil
}
