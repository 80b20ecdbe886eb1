package vulkan

import "github.com/texkiln/texkiln/internal/vk"

// Uploads pass through a ring of chunks. The CPU fills one while the GPU copies
// the others, and an upload of any size takes no more memory than the ring.
const (
	chunkSize = 4 << 20
	maxChunks = 8
	// pieceSize leaves room in a chunk for alignment.
	pieceSize = chunkSize - 64
)

type chunk struct {
	span  *span
	batch uint64 // the last to read it
}

type uploads struct {
	ring []chunk // oldest first; the last is being filled
	used uint64

	// Copies between the same two VkBuffers are held back, to go in one command.
	src, dst vk.Buffer
	regions  []vk.BufferCopy
}

// stage returns n bytes to fill for the open batch, and their place in a VkBuffer.
// It may drop the lock, and start a new batch, before it finds them.
func (d *Device) stage(n, alignment uint64) (data []byte, buffer vk.Buffer, offset uint64, err error) {
	for u := &d.uploads; err == nil; err = d.nextChunk() {
		if _, err := d.begin(); err != nil {
			return nil, 0, 0, err
		}
		if len(u.ring) == 0 {
			continue
		}
		c := &u.ring[len(u.ring)-1]
		if start := alignUp(c.span.offset+u.used, alignment) - c.span.offset; start+n <= chunkSize {
			u.used, c.batch = start+n, d.serial
			return c.span.bytes()[start:u.used], c.span.block.buffer, c.span.offset + start, nil
		}
	}
	return nil, 0, 0, err
}

// nextChunk moves on to an empty chunk, or waits until one can be had.
func (d *Device) nextChunk() error {
	u := &d.uploads
	if len(u.ring) > 0 {
		if err := d.submit(); err != nil {
			return err
		}
		if err := d.poll(); err != nil {
			return err
		}
		if oldest := u.ring[0]; oldest.batch <= d.done.batch {
			u.ring, u.used = append(u.ring[:copy(u.ring, u.ring[1:])], oldest), 0
			return nil
		}
	}
	if len(u.ring) < maxChunks {
		s, err := d.allocateBufferNow(forUpload, chunkSize)
		if err == nil {
			u.ring, u.used = append(u.ring, chunk{span: s}), 0
		}
		if len(u.ring) == 0 || !outOfMemory(err) {
			return err
		}
	}
	return d.wait(u.ring[0].batch)
}

// upload copies n bytes of data, or n zeros if it is nil, to a span at an offset.
func (d *Device) upload(dst *span, u *use, offset uint64, data []byte, n uint64) error {
	for done := uint64(0); done < n; done += pieceSize {
		size := min(n-done, pieceSize)
		staged, src, srcOffset, err := d.stage(size, 16)
		if err != nil {
			return err
		}
		if data == nil {
			clear(staged)
		} else {
			copy(staged, data[done:])
		}
		d.transfer(nil, u)

		held := &d.uploads
		if held.src != src || held.dst != dst.block.buffer {
			d.recordUploads()
			held.src, held.dst = src, dst.block.buffer
		}
		region := vk.BufferCopy{SrcOffset: srcOffset, DstOffset: dst.offset + offset + done, Size: size}
		if n := len(held.regions); n > 0 && follows(held.regions[n-1], region) {
			held.regions[n-1].Size += size
		} else {
			held.regions = append(held.regions, region)
		}
	}
	return nil
}

func follows(a, b vk.BufferCopy) bool {
	return a.SrcOffset+a.Size == b.SrcOffset && a.DstOffset+a.Size == b.DstOffset
}

func (d *Device) recordUploads() {
	if u := &d.uploads; len(u.regions) > 0 {
		d.vk.CmdCopyBuffer(d.open.commands, u.src, u.dst, uint32(len(u.regions)), &u.regions[0])
		u.regions = u.regions[:0]
	}
}

// download has record copy n bytes to a place in a VkBuffer, waits for that, and
// passes the bytes to deliver.
func (d *Device) download(n, alignment uint64, record func(dst vk.Buffer, offset uint64), deliver func([]byte)) error {
	s, err := d.allocateBuffer(forReadBack, n+alignment)
	if err != nil {
		return err
	}
	var u use
	defer func() { d.discard(garbage{span: s}, u) }()
	if _, err := d.begin(); err != nil {
		return err
	}
	start := alignUp(s.offset, alignment)
	record(s.block.buffer, start)
	u.batch = d.serial
	if err := d.wait(u.batch); err != nil {
		return err
	}
	if err := d.invalidate(s); err != nil {
		return err
	}
	return d.unlocked(func() { deliver(s.block.mapped[start:][:n]) })
}
