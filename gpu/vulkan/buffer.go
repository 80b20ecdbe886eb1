package vulkan

import (
	"slices"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/vk"
)

// A buffer is a span of a VkBuffer that many share.
type buffer struct {
	device *Device
	span   *span // nil once released
	use    use
	size   uint32
	memory vk.Purpose

	mappedToWrite bool
	probe         uint64 // the batch that a map without waiting is polling for
	spares        spares
}

// Up to this size, a copy is not worth dropping the lock for, and zeros are
// cheaper to upload with their neighbours than to fill by a command of their own.
const smallCopy = 16 << 10

// From this size on, initial data is a load, and is worth handing from one queue to another.
const largeCopy = 1 << 20

func purposeOf(f gpu.Flags) vk.Purpose {
	switch {
	case f.CPU&gpu.CPUAccessRead != 0:
		return vk.ForReadBack
	case f.Access == gpu.AccessStaging:
		return vk.ForUpload
	case f.CPU&gpu.CPUAccessWrite != 0:
		return vk.ForDynamic
	}
	return vk.ForDevice
}

// NewBuffer implements [gpu.Device].
func (d *Device) NewBuffer(desc gpu.BufferDesc, data []byte) (gpu.Buffer, error) {
	if err := checkMisc(desc.Misc); err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.unlock()
	if d.err != nil {
		return nil, d.err
	}
	if err := d.ledger.check(); err != nil {
		return nil, err
	}
	b := &buffer{device: d, size: desc.Size, memory: purposeOf(desc.Flags)}
	var err error
	if b.span, err = d.allocateBuffer(b.memory, uint64(desc.Size)); err != nil {
		return nil, err
	}
	if err := d.initialize(b.span, &b.use, data, uint64(desc.Size)); err != nil {
		d.discard(garbage{span: b.span}, b.use)
		return nil, err
	}
	d.ledger.add(uint64(b.size))
	return b, nil
}

// initialize fills a new span with n bytes of data, or of zeros if it is nil.
func (d *Device) initialize(s *span, u *use, data []byte, n uint64) error {
	switch {
	case s.block.mapped != nil:
		if err := d.copyBytes(s.bytes()[:n], data); err != nil {
			return err
		}
		return d.flush(s)
	case n <= smallCopy:
		return d.upload(&d.writing, &d.queue, s, u, 0, data, n)
	case data != nil && (n < largeCopy || d.transfers == nil):
		return d.upload(d.ringFor(n), &d.queue, s, u, 0, data, n)
	case data != nil:
		defer d.transfers.handOver(s, u) // After a failure too, so that the span is not freed too soon.
		return d.upload(&d.loading, &d.transfers.queue, s, u, 0, data, n)
	}
	if _, err := d.begin(); err != nil {
		return err
	}
	d.transfer(nil, u)
	buffer, offset, size := s.block.buffer, s.offset, s.size
	d.record(func(c vk.CommandBuffer) { d.vk.CmdFillBuffer(c, buffer, offset, size, 0) })
	return nil
}

// ringFor returns the ring for so many bytes of initial data.
func (d *Device) ringFor(n uint64) *ring {
	if n < largeCopy {
		return &d.writing
	}
	return &d.loading
}

// copyBytes fills dst from src, or with zeros if that is nil.
func (d *Device) copyBytes(dst, src []byte) error {
	if len(dst) > smallCopy {
		return d.unlocked(func() { clear(dst[copy(dst, src):]) })
	}
	clear(dst[copy(dst, src):])
	return nil
}

func (b *buffer) bytes() []byte { return b.span.bytes()[:b.size:b.size] }

// idle reports whether the GPU is known not to be using the buffer.
func (b *buffer) idle() bool { return !b.use.lent && b.use.batch <= b.device.done.batch }

func (b *buffer) Map(mode gpu.MapMode, wait bool) ([]byte, error) {
	d := b.device
	d.mu.Lock()
	defer d.unlock()
	err := d.err
	switch {
	case err != nil, mode == gpu.MapWriteNoOverwrite:
	case mode == gpu.MapWriteDiscard:
		err = b.rename()
	default:
		err = b.acquire(wait)
	}
	if err != nil {
		return nil, err
	}
	b.mappedToWrite = mode != gpu.MapRead
	return b.bytes(), nil
}

// acquire makes the buffer's bytes safe for the CPU to use.
func (b *buffer) acquire(wait bool) error {
	d := b.device
	if b.use.lent && (wait || b.probe == 0) {
		// Only a batch that follows the caller's work can tell when that is over.
		if _, err := d.begin(); err != nil {
			return err
		}
		b.probe = d.serial
	}
	last := max(b.use.batch, b.probe)
	if !wait && last > d.done.batch {
		if err := d.submit(); err != nil {
			return err
		}
		if err := d.poll(); err != nil {
			return err
		}
		if last > d.done.batch {
			return gpu.ErrWasStillDrawing.Errorf("the GPU is still using the buffer")
		}
	}
	if err := d.wait(last); err != nil {
		return err
	}
	b.probe = 0
	return d.invalidate(b.span)
}

func (b *buffer) Unmap() error {
	d := b.device
	d.mu.Lock()
	defer d.unlock()
	if d.err != nil || !b.mappedToWrite {
		return d.err
	}
	return d.flush(b.span)
}

func (b *buffer) Write(offset uint32, data []byte) error {
	d := b.device
	d.mu.Lock()
	defer d.unlock()
	switch {
	case d.err != nil:
		return d.err
	case b.span.block.flags&coherent != 0 && b.idle():
		return d.copyBytes(b.bytes()[offset:][:len(data)], data)
	}
	return d.upload(&d.writing, &d.queue, b.span, &b.use, uint64(offset), data, uint64(len(data)))
}

func (b *buffer) Read(offset uint32, dst []byte) error {
	d := b.device
	d.mu.Lock()
	defer d.unlock()
	if d.err != nil {
		return d.err
	}
	// The GPU copies uncached memory far faster than the CPU can read it.
	if b.span.block.flags&cached != 0 {
		if err := b.acquire(true); err != nil {
			return err
		}
		return d.copyBytes(dst, b.bytes()[offset:])
	}
	for piece := range slices.Chunk(dst, downloadSize) {
		err := d.download(uint64(len(piece)), 16, func(to vk.Buffer, at uint64) {
			d.transfer(&b.use, nil)
			d.copyRange(b.span.block.buffer, b.span.offset+uint64(offset), to, at, uint64(len(piece)))
		}, func(data []byte) { copy(piece, data) })
		if err != nil {
			return err
		}
		offset += uint32(len(piece))
	}
	return nil
}

func (b *buffer) CopyFrom(offset uint32, source gpu.Buffer, srcOffset, size uint32) error {
	d, src := b.device, source.(*buffer)
	d.mu.Lock()
	defer d.unlock()
	if d.err != nil {
		return d.err
	}
	if src != b || max(offset, srcOffset)-min(offset, srcOffset) >= size {
		return b.copyFrom(offset, src, srcOffset, size)
	}
	// vkCmdCopyBuffer does not allow the ranges to overlap.
	s, err := d.allocateBuffer(vk.ForDevice, uint64(size))
	if err != nil {
		return err
	}
	via := &buffer{device: d, span: s}
	if err = via.copyFrom(0, b, srcOffset, size); err == nil {
		err = b.copyFrom(offset, via, 0, size)
	}
	d.discard(garbage{span: s}, via.use)
	return err
}

func (b *buffer) copyFrom(offset uint32, src *buffer, srcOffset, size uint32) error {
	d := b.device
	if err := d.throttle(); err != nil {
		return err
	}
	if _, err := d.begin(); err != nil {
		return err
	}
	d.transfer(&src.use, &b.use)
	d.copyRange(src.span.block.buffer, src.span.offset+uint64(srcOffset), b.span.block.buffer, b.span.offset+uint64(offset), uint64(size))
	return nil
}

func (d *Device) copyRange(src vk.Buffer, srcOffset uint64, dst vk.Buffer, dstOffset, size uint64) {
	region := &vk.BufferCopy{SrcOffset: srcOffset, DstOffset: dstOffset, Size: size}
	d.record(func(c vk.CommandBuffer) { d.vk.CmdCopyBuffer(c, src, dst, 1, region) })
}

func (b *buffer) Release() {
	d := b.device
	d.mu.Lock()
	defer d.unlock()
	if b.span == nil {
		return
	}
	d.ledger.remove(uint64(b.size))
	d.discard(garbage{span: b.span}, b.use)
	b.releaseSpares()
	b.span = nil
}
