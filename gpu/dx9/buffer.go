package dx9

import (
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/com"
)

// A Buffer is the [gpu.Buffer] that a [Device] makes.
//
// Vertex and index buffers are native. Indices have 16 bits, or 32 if the
// description's stride is 4, because Direct3D 9 must know at creation. Constant
// and staging buffers are in system memory: d3d11.Window.Read gives the values for
// SetVertexShaderConstantF.
type Buffer struct {
	device *Device
	held   com.Held // Memory has the bytes, unless they can be read from Object
	desc   gpu.BufferDesc
	pool   gpu.Pool
	locked unsafe.Pointer // here so that Lock allocates nothing
}

// NewBuffer makes a [*Buffer].
func (d *Device) NewBuffer(desc gpu.BufferDesc, data []byte) (gpu.Buffer, error) {
	switch {
	case desc.Misc != 0:
		return nil, gpu.ErrNotAvailable.Errorf("Direct3D 9 has no structured, raw, indirect or shared buffers, but MiscFlags is %#x", uint32(desc.Misc))
	case desc.Bind != 0 && desc.Bind != gpu.BindVertexBuffer && desc.Bind != gpu.BindIndexBuffer && desc.Bind != gpu.BindConstantBuffer:
		return nil, gpu.ErrNotAvailable.Errorf("a Direct3D 9 buffer holds vertices, indices or constants, but BindFlags is %#x", uint32(desc.Bind))
	}
	b := &Buffer{device: d, desc: desc, pool: gpu.PoolSystemMem}
	locked, err := b.begin()
	if err != nil {
		return nil, err
	}
	// Others may use the device during the copy.
	if err := d.owner.Visit(); err != nil {
		return nil, err
	}
	clear(locked[copy(locked, data):])
	copy(b.held.Memory, data)
	d.owner.EndVisit()
	if err := b.finish(locked != nil); err != nil {
		return nil, err
	}
	return b, nil
}

// begin makes the buffer, and returns the bytes of the native one, if there are any, locked.
func (b *Buffer) begin() (locked []byte, err error) {
	d := b.device
	if err := d.owner.Enter(nil); err != nil {
		return nil, err
	}
	defer d.owner.Leave()
	if err = b.create(); err == nil && b.held.Object != nil && b.desc.Size > 0 {
		locked, err = b.lock(0, b.desc.Size, 0)
	}
	if err != nil {
		b.held.Free()
		return nil, d.explain(b.pool, err)
	}
	d.owner.Add(&b.held)
	return locked, nil
}

func (b *Buffer) finish(isLocked bool) error {
	d := b.device
	if !isLocked {
		return nil
	}
	if err := d.owner.Enter(&b.held); err != nil {
		return err
	}
	defer d.owner.Leave()
	err := d.explain(b.pool, b.unlock())
	if err != nil {
		d.owner.Remove(&b.held)
	}
	return err
}

func (b *Buffer) create() (err error) {
	d, size := b.device, b.desc.Size
	native := b.desc.Bind&(gpu.BindVertexBuffer|gpu.BindIndexBuffer) != 0
	var usage uintptr
	switch {
	case !native:
	case b.desc.Access == gpu.AccessDynamic:
		usage, b.pool = uintptr(gpu.UsageDynamic), gpu.PoolDefault
	case d.ex == nil:
		b.pool = gpu.PoolManaged
	default:
		// A driver keeps only a write-only buffer in video memory, so reads need a copy.
		usage, b.pool = usageWriteOnly, gpu.PoolDefault
	}
	if !native || usage == usageWriteOnly {
		if b.held.Memory, err = com.Alloc(int64(size)); err != nil {
			return err
		}
	}
	if native {
		slot, method, format := createVertexBuffer, "CreateVertexBuffer", uintptr(0)
		if b.desc.Bind == gpu.BindIndexBuffer {
			slot, method, format = createIndexBuffer, "CreateIndexBuffer", formatIndex16
			if b.desc.Stride == 4 {
				format = formatIndex32
			}
		}
		// The runtime refuses an index buffer smaller than one index.
		err = d.native.Call(slot, uintptr(max(size, 4)), usage, format, uintptr(b.pool), uintptr(unsafe.Pointer(&b.held.Object)), 0).Err(method)
	}
	return err
}

// lock returns a range of the native buffer, until unlock.
func (b *Buffer) lock(offset, size uint32, flags uintptr) ([]byte, error) {
	result := b.held.Object.CallHeap(bufferLock, uintptr(offset), uintptr(size), uintptr(unsafe.Pointer(&b.locked)), flags|lockNoSysLock)
	if err := result.Err("locking a buffer"); err != nil {
		return nil, err
	}
	if b.locked == nil {
		b.held.Object.CallHeap(bufferUnlock)
		return nil, com.NoAddress("locking a buffer")
	}
	bytes := unsafe.Slice((*byte)(b.locked), size)
	b.locked = nil
	return bytes, nil
}

func (b *Buffer) unlock() error {
	return b.held.Object.CallHeap(bufferUnlock).Err("unlocking a buffer")
}

// Native returns the IDirect3DVertexBuffer9 or IDirect3DIndexBuffer9. It is nil
// for other kinds of buffer, and after Release.
func (b *Buffer) Native() unsafe.Pointer { return unsafe.Pointer(b.device.owner.Native(&b.held)) }

// Release frees the buffer, or drops this package's reference to it.
func (b *Buffer) Release() { b.device.owner.Release(&b.held) }

// Map returns the buffer's bytes, until Unmap. It never has to wait.
func (b *Buffer) Map(mode gpu.MapMode, _ bool) ([]byte, error) {
	if err := b.device.owner.Enter(&b.held); err != nil {
		return nil, err
	}
	defer b.device.owner.Leave()
	switch {
	case b.held.Object == nil:
		return b.held.Memory[:b.desc.Size:b.desc.Size], nil
	case b.desc.Access != gpu.AccessDynamic:
		return nil, gpu.ErrInvalidArg.Errorf("on Direct3D 9, a vertex or index buffer must be DYNAMIC to be mapped")
	case mode == gpu.MapWriteDiscard:
		return b.lock(0, b.desc.Size, lockDiscard)
	}
	return b.lock(0, b.desc.Size, lockNoOverwrite)
}

// Unmap ends Map.
func (b *Buffer) Unmap() error {
	if err := b.device.owner.Enter(&b.held); err != nil {
		return err
	}
	defer b.device.owner.Leave()
	if b.held.Object == nil {
		return nil
	}
	return b.unlock()
}

// Write replaces bytes.
func (b *Buffer) Write(offset uint32, data []byte) error {
	if err := b.device.owner.Enter(&b.held); err != nil {
		return err
	}
	defer b.device.owner.Leave()
	if len(data) == 0 { // to Lock, this means everything
		return nil
	}
	if b.held.Memory != nil {
		copy(b.held.Memory[offset:], data)
	}
	if b.held.Object == nil {
		return nil
	}
	bytes, err := b.lock(offset, uint32(len(data)), 0)
	if err == nil {
		copy(bytes, data)
		err = b.unlock()
	}
	return b.device.explain(b.pool, err)
}

// Read copies bytes out of the buffer.
func (b *Buffer) Read(offset uint32, dst []byte) error {
	if err := b.device.owner.Enter(&b.held); err != nil {
		return err
	}
	defer b.device.owner.Leave()
	if b.held.Memory != nil {
		copy(dst, b.held.Memory[offset:])
		return nil
	}
	if len(dst) == 0 {
		return nil
	}
	bytes, err := b.lock(offset, uint32(len(dst)), lockReadOnly)
	if err == nil {
		copy(dst, bytes)
		err = b.unlock()
	}
	return b.device.explain(b.pool, err)
}

// CopyFrom copies bytes from a buffer of the same device, on the CPU.
func (b *Buffer) CopyFrom(offset uint32, src gpu.Buffer, srcOffset, size uint32) error {
	bytes, err := com.Alloc(int64(size))
	if err != nil {
		return err
	}
	defer com.Free(bytes)
	if err := src.Read(srcOffset, bytes); err != nil {
		return err
	}
	return b.Write(offset, bytes)
}
