package d3d11

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/alloc"
)

// A BufferDesc is a D3D11_BUFFER_DESC.
type BufferDesc struct {
	ByteWidth      uint32
	Usage          Usage
	BindFlags      BindFlags
	CPUAccessFlags CPUAccessFlags
	MiscFlags      MiscFlags
	// StructureByteStride is the size of an element of a structured buffer. It is
	// otherwise ignored, except that 4 tells Direct3D 9 that indices have 32 bits.
	StructureByteStride uint32
}

// A Buffer is an ID3D11Buffer, with the calls of ID3D11DeviceContext that act on one.
type Buffer struct {
	device *Device
	desc   BufferDesc
	serial uint64 // the order in which two buffers are locked

	mu       sync.Mutex
	resource gpu.Buffer // nil once released
	mapped   bool
}

var serials atomic.Uint64

// ValidateBuffer is CreateBuffer with a NULL ppBuffer: it makes nothing, and
// returns [gpu.False] if the arguments pass. That does not promise the memory.
func (d *Device) ValidateBuffer(desc BufferDesc, data []byte) (gpu.Result, error) {
	width, stride := desc.ByteWidth, desc.StructureByteStride
	f := d.flagFacts(desc.Usage, desc.BindFlags, desc.CPUAccessFlags, desc.MiscFlags, data != nil) |
		fact(shortData, data != nil && uint64(len(data)) < uint64(width)) |
		fact(empty, width == 0) |
		fact(under12, width < 12) |
		fact(over65536, width > MaxConstants*ConstantSize) |
		fact(notMultipleOf16, width%ConstantSize != 0) |
		fact(notWholeTiles, width%65536 != 0) |
		fact(badStride, stride == 0 || stride > 2048 || stride%4 != 0) |
		fact(notWholeElements, stride != 0 && width%stride != 0)
	if r := bufferChecker().broken(f); r != nil {
		return gpu.ErrInvalidArg, violation{r, d, desc, len(data)}.err()
	}
	return gpu.False, nil
}

// CreateBuffer makes a buffer from a copy of the first desc.ByteWidth bytes of
// data. With nil data it holds zeros.
func (d *Device) CreateBuffer(desc BufferDesc, data []byte) (*Buffer, error) {
	if _, err := d.ValidateBuffer(desc, data); err != nil {
		return nil, err
	}
	if d.backEnd == nil {
		return nil, noBackEnd()
	}
	if uint64(desc.ByteWidth) > math.MaxInt {
		return nil, gpu.ErrOutOfMemory.Errorf("ByteWidth %d is more than a 32-bit program can address", desc.ByteWidth)
	}
	if data != nil {
		data = data[:desc.ByteWidth]
	}
	flags := backEndFlags(desc.Usage, desc.BindFlags, desc.CPUAccessFlags, desc.MiscFlags)
	resource, err := d.backEnd.NewBuffer(gpu.BufferDesc{Size: desc.ByteWidth, Flags: flags, Stride: desc.StructureByteStride}, data)
	if err != nil {
		return nil, translate(err)
	}
	if desc.MiscFlags&MiscBufferStructured == 0 {
		desc.StructureByteStride = 0
	}
	return &Buffer{device: d, desc: desc, serial: serials.Add(1), resource: resource}, nil
}

func backEndFlags(usage Usage, bind BindFlags, cpu CPUAccessFlags, misc MiscFlags) gpu.Flags {
	return gpu.Flags{Access: gpu.Access(usage), Bind: gpu.Bind(bind), CPU: gpu.CPUAccess(cpu), Misc: gpu.Misc(misc)}
}

// GetDesc returns the description as it was given, except that
// StructureByteStride is 0 unless the buffer is structured.
func (b *Buffer) GetDesc() BufferDesc { return b.desc }

// Resource returns the back end's buffer, from which the back end's package
// gives the native handle. It is nil once the buffer is released.
func (b *Buffer) Resource() gpu.Buffer {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.resource
}

// Release frees the buffer, ending any map. Later calls are errors, and a second
// Release does nothing.
func (b *Buffer) Release() {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.resource == nil {
		return
	}
	if b.mapped {
		_ = b.resource.Unmap() // The bytes are about to go, so a failure loses nothing.
	}
	b.resource.Release()
	b.resource, b.mapped = nil, false
}

// idle reports why a locked buffer cannot be used now. role names it in the error.
func (b *Buffer) idle(role string) error {
	switch {
	case b.resource == nil:
		return invalid("the %s is released", role)
	case b.mapped:
		return invalid("the %s is mapped", role)
	}
	return nil
}

// Map returns all of the buffer's bytes, aligned to 16. They must not be touched
// after Unmap or Release. Bytes mapped only for writing may be very slow to read.
func (b *Buffer) Map(kind MapType, flags MapFlags) ([]byte, error) {
	if err := b.checkMap(kind, flags); err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.idle("buffer"); err != nil {
		return nil, err
	}
	data, err := b.resource.Map(gpu.MapMode(kind), flags&MapDoNotWait == 0)
	b.mapped = err == nil
	return data, translate(err)
}

func (b *Buffer) checkMap(kind MapType, flags MapFlags) error {
	needs := [...]CPUAccessFlags{
		MapRead: CPUAccessRead, MapWrite: CPUAccessWrite, MapReadWrite: CPUAccessRead | CPUAccessWrite,
		MapWriteDiscard: CPUAccessWrite, MapWriteNoOverwrite: CPUAccessWrite,
	}
	desc, features, neverWaits := &b.desc, &b.device.features, kind >= MapWriteDiscard
	switch {
	case kind < MapRead || kind > MapWriteNoOverwrite:
		return invalid("map type %v is not a D3D11_MAP", kind)
	case flags&^MapDoNotWait != 0:
		return invalid("map flags %#x have a bit other than DO_NOT_WAIT", uint32(flags))
	case needs[kind]&^desc.CPUAccessFlags != 0:
		return invalid("map type %v needs CPUAccessFlags %v, not %v", kind, needs[kind], desc.CPUAccessFlags)
	case neverWaits != (desc.Usage == UsageDynamic):
		return invalid("map type %v does not suit Usage %v: DYNAMIC, and only DYNAMIC, maps with WRITE_DISCARD or WRITE_NO_OVERWRITE", kind, desc.Usage)
	case neverWaits && flags != 0:
		return invalid("map type %v does not take DO_NOT_WAIT", kind)
	case kind == MapWriteNoOverwrite && (desc.BindFlags&BindConstantBuffer != 0 && !features.MapNoOverwriteOnConstantBuffer ||
		desc.BindFlags&BindShaderResource != 0 && !features.MapNoOverwriteOnShaderResource):
		return invalid("this device has no %v for BindFlags %v on runtime %v", kind, desc.BindFlags, b.device.runtime)
	}
	return nil
}

// Unmap ends a map.
func (b *Buffer) Unmap() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.mapped {
		return invalid("the buffer is not mapped")
	}
	b.mapped = false
	return translate(b.resource.Unmap())
}

// Read fills dst with the bytes from an offset. It works on any usage, standing
// in for a copy to a staging buffer and a map of that.
func (b *Buffer) Read(offset uint32, dst []byte) error {
	if uint64(offset)+uint64(len(dst)) > uint64(b.desc.ByteWidth) {
		return invalid("%d bytes at offset %d do not fit ByteWidth %d", len(dst), offset, b.desc.ByteWidth)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.idle("buffer"); err != nil || len(dst) == 0 {
		return err
	}
	return translate(b.resource.Read(offset, dst))
}

// ReadBack returns a copy of all of the buffer's bytes.
func (b *Buffer) ReadBack() ([]byte, error) {
	data, err := alloc.Zeroed(int64(b.desc.ByteWidth))
	if err != nil {
		return nil, gpu.ErrOutOfMemory.Errorf("%w", err)
	}
	if err := b.Read(0, data); err != nil {
		return nil, err
	}
	return data, nil
}
