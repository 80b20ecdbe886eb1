package memory

import "github.com/texkiln/texkiln/gpu"

// alignment is that of a mapped buffer. Go's heap gives it to any size that is a multiple of it.
const alignment = 16

type buffer struct {
	device *Device
	data   []byte
}

// NewBuffer implements [gpu.Device].
func (d *Device) NewBuffer(desc gpu.BufferDesc, data []byte) (gpu.Buffer, error) {
	if err := d.reserve(int64(desc.Size)); err != nil {
		return nil, err
	}
	n := int(desc.Size)
	padded := (n + alignment - 1) &^ (alignment - 1)
	if data != nil {
		data = data[:n]
	}
	own, err := d.fill(int64(n), padded, data)
	if err != nil {
		return nil, err
	}
	return &buffer{d, own[:n:n]}, nil
}

func (b *buffer) Map(gpu.MapMode, bool) ([]byte, error) {
	if err := b.device.usable(); err != nil {
		return nil, err
	}
	return b.data, nil
}

func (b *buffer) Unmap() error { return b.device.usable() }

func (b *buffer) Write(offset uint32, data []byte) error { return b.copy(b.data[offset:], data) }

func (b *buffer) Read(offset uint32, dst []byte) error { return b.copy(dst, b.data[offset:]) }

func (b *buffer) CopyFrom(offset uint32, src gpu.Buffer, srcOffset, size uint32) error {
	return src.Read(srcOffset, b.data[offset:][:size])
}

func (b *buffer) copy(dst, src []byte) error {
	err := b.device.usable()
	if err == nil {
		copy(dst, src)
	}
	return err
}

func (b *buffer) Release() {
	b.device.used.Add(-int64(len(b.data)))
	b.data = nil
}
