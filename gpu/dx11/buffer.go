package dx11

import (
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/com"
)

// A Buffer is the [gpu.Buffer] that a [Device] makes.
type Buffer struct {
	device *Device
	held   com.Held

	// The arguments of COM calls live here, so that the calls allocate nothing.
	desc    bufferDesc
	initial initialData
}

// zeros is the initial data of small buffers that are given none.
var zeros [64 << 10]byte

// NewBuffer makes a [*Buffer].
func (d *Device) NewBuffer(desc gpu.BufferDesc, data []byte) (gpu.Buffer, error) {
	if data == nil && desc.Misc&(miscTilePool|miscTiled) == 0 {
		data = zeros[:]
		if desc.Size > uint32(len(zeros)) {
			var err error
			if data, err = com.Alloc(int64(desc.Size)); err != nil {
				return nil, err
			}
			defer com.Free(data)
		}
	}
	if err := d.enter(false); err != nil {
		return nil, err
	}
	defer d.leave(false)
	b, err := d.createBuffer(desc, data)
	if err != nil {
		return nil, err
	}
	d.owner.Add(&b.held)
	return b, nil
}

// createBuffer makes a buffer that is not listed. Its contents are undefined if data is nil.
func (d *Device) createBuffer(desc gpu.BufferDesc, data []byte) (*Buffer, error) {
	b := &Buffer{device: d}
	b.desc = bufferDesc{desc.Size, uint32(desc.Access), uint32(desc.Bind), uint32(desc.CPU), uint32(desc.Misc), desc.Stride}
	if desc.Misc&gpu.MiscStructured == 0 {
		b.desc.StructureByteStride = 0
	}
	var initial *initialData
	if data != nil {
		initial = &b.initial
		initial.pSysMem = unsafe.SliceData(data[:desc.Size])
	}
	result := d.native.CallHeap(createBuffer, uintptr(unsafe.Pointer(&b.desc)), uintptr(unsafe.Pointer(initial)),
		uintptr(unsafe.Pointer(&b.held.Object)))
	b.initial.pSysMem = nil
	return b, result.Err("CreateBuffer")
}

func (d *Device) createStaging(size uint32, cpu gpu.CPUAccess, data []byte) (*Buffer, error) {
	return d.createBuffer(gpu.BufferDesc{Size: size, Flags: gpu.Flags{Access: gpu.AccessStaging, CPU: cpu}}, data)
}

func (b *Buffer) dropStaging() {
	b.held.Free()
	b.device.released(int64(b.desc.ByteWidth))
}

// Native returns the ID3D11Buffer, or nil after Release.
func (b *Buffer) Native() unsafe.Pointer { return unsafe.Pointer(b.device.owner.Native(&b.held)) }

// Release drops this package's reference to the native buffer.
func (b *Buffer) Release() { b.device.release(&b.held, int64(b.desc.ByteWidth)) }

// Map returns the buffer's bytes, which are the driver's, until Unmap.
func (b *Buffer) Map(mode gpu.MapMode, wait bool) ([]byte, error) {
	if err := b.device.owner.Enter(&b.held); err != nil {
		return nil, err
	}
	defer b.device.owner.Leave()
	var flags uintptr
	if !wait && mode <= gpu.MapReadWrite { // the other modes never wait, and refuse the flag
		flags = mapDoNotWait
	}
	return b.mapAll(mode, flags)
}

func (b *Buffer) mapAll(mode gpu.MapMode, flags uintptr) ([]byte, error) {
	mapped, err := b.device.mapSubresource(b.held.Object, 0, mode, flags)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(mapped.pData), b.desc.ByteWidth), nil
}

// Unmap ends Map.
func (b *Buffer) Unmap() error {
	if err := b.device.owner.Enter(&b.held); err != nil {
		return err
	}
	defer b.device.owner.Leave()
	b.device.unmap(b.held.Object, 0)
	return nil
}

// Write replaces bytes of a default or staging buffer.
func (b *Buffer) Write(offset uint32, data []byte) error {
	d, size := b.device, uint32(len(data))
	if err := d.owner.Enter(&b.held); err != nil {
		return err
	}
	defer d.owner.Leave()
	if size == 0 {
		return nil
	}
	var part *box
	if size != b.desc.ByteWidth {
		part = d.span(offset, size)
	}
	// UpdateSubresource is not dependable on what can be mapped, and changes part
	// of a constant buffer only if it may discard the rest or race with the GPU.
	if b.desc.CPUAccessFlags != 0 || part != nil && gpu.Bind(b.desc.BindFlags)&gpu.BindConstantBuffer != 0 {
		staging, err := d.createStaging(size, gpu.CPUAccessWrite, data)
		if err != nil {
			return err
		}
		defer staging.dropStaging()
		b.copy(offset, staging, 0, size)
		return d.removed("CopySubresourceRegion")
	}
	b.initial.pSysMem = &data[0]
	d.context.CallHeap(updateSubresource, b.held.Object.Addr(), 0, uintptr(unsafe.Pointer(part)), uintptr(unsafe.Pointer(b.initial.pSysMem)), 0, 0)
	b.initial.pSysMem = nil
	return d.removed("UpdateSubresource")
}

// Read copies bytes out of the buffer, and waits for the GPU to do so.
func (b *Buffer) Read(offset uint32, dst []byte) error {
	d := b.device
	if err := d.owner.Enter(&b.held); err != nil {
		return err
	}
	defer d.owner.Leave()
	if len(dst) == 0 {
		return nil
	}
	from := b
	if gpu.CPUAccess(b.desc.CPUAccessFlags)&gpu.CPUAccessRead == 0 {
		// A structured buffer is copied in whole elements.
		stride := max(b.desc.StructureByteStride, 1)
		start := offset / stride * stride
		size := (offset+uint32(len(dst))-1)/stride*stride + stride - start
		var err error
		if from, err = d.createStaging(size, gpu.CPUAccessRead, nil); err != nil {
			return err
		}
		defer from.dropStaging()
		from.copy(0, b, start, size)
		offset -= start
	}
	bytes, err := from.mapAll(gpu.MapRead, 0)
	if err != nil {
		return err
	}
	defer d.unmap(from.held.Object, 0)
	copy(dst, bytes[offset:])
	return nil
}

// CopyFrom copies bytes from a buffer of the same device, on the GPU.
func (b *Buffer) CopyFrom(offset uint32, src gpu.Buffer, srcOffset, size uint32) error {
	d := b.device
	if err := d.owner.Enter(&b.held); err != nil {
		return err
	}
	defer d.owner.Leave()
	from, ok := src.(*Buffer)
	switch {
	case !ok || from.device != d || from.held.Object == nil:
		return gpu.ErrInvalidArg.Errorf("the source of a copy is not a live buffer of this device")
	case size == 0:
		return nil
	case from == b:
		// Not every driver can copy within one buffer.
		var err error
		if from, err = d.createStaging(size, gpu.CPUAccessRead|gpu.CPUAccessWrite, nil); err != nil {
			return err
		}
		defer from.dropStaging()
		from.copy(0, b, srcOffset, size)
		srcOffset = 0
	}
	b.copy(offset, from, srcOffset, size)
	return d.removed("CopySubresourceRegion")
}

func (b *Buffer) copy(offset uint32, src *Buffer, srcOffset, size uint32) {
	b.device.context.CallHeap(copySubresourceRegion, b.held.Object.Addr(), 0, uintptr(offset), 0, 0,
		src.held.Object.Addr(), 0, uintptr(unsafe.Pointer(b.device.span(srcOffset, size))))
}

func (d *Device) span(offset, size uint32) *box {
	d.box = box{left: offset, right: offset + size, bottom: 1, back: 1}
	return &d.box
}
