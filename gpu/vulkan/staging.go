package vulkan

import (
	"slices"

	"github.com/texkiln/texkiln/internal/vk"
)

// Uploads pass through rings of chunks. Many goroutines fill pieces of them while the GPU
// copies others, and an upload of any size takes no more memory than its ring. Loads have
// a ring of their own, so that a frame's updates never wait behind a file.
const (
	chunkSize   = 4 << 20
	pieceSize   = 1 << 20
	loadChunks  = 12
	writeChunks = 4
	// A software device copies with the processor, and much faster from its cache. So only
	// so many chunks are queued for it, where a GPU is given all that there are.
	softwareAhead = 2
)

type ring struct {
	most    int // chunks
	ahead   int // if not zero, the most that may be queued for the device
	chunks  []*chunk
	current *chunk // the one that pieces are taken from, or nil
	used    uint64 // of that
	turns   uint64 // counts the changes of current
	growing bool
}

type chunk struct {
	span    *span
	filling int // the pieces that have been taken, but are in no batch yet
	// The last batches to read it.
	graphics, transfer uint64
}

// A staged is a piece of a chunk. It is the taker's until [staged.readBy] or [staged.drop].
type staged struct {
	chunk  *chunk
	bytes  []byte
	buffer vk.Buffer
	offset uint64
}

// readBy says that the open batch of a queue reads the piece.
func (s staged) readBy(q *queue) {
	if s.chunk.filling--; q.isGraphics() {
		s.chunk.graphics = q.serial
	} else {
		s.chunk.transfer = q.serial
	}
}

func (s staged) drop() { s.chunk.filling-- }

// stage takes n bytes from a ring, and has fill write them. It drops the lock for that, unless
// fill is quick, and also while it waits for room.
func (d *Device) stage(r *ring, n, alignment uint64, quick bool, fill func([]byte) error) (staged, error) {
	s, err := d.take(r, n, alignment)
	if err != nil {
		return s, err
	}
	filled := false // which a panic leaves so
	defer func() {
		if !filled {
			s.drop()
		}
	}()
	if quick {
		err = fill(s.bytes)
	} else if deviceErr := d.unlocked(func() { err = fill(s.bytes) }); deviceErr != nil {
		err = deviceErr
	}
	filled = err == nil
	return s, err
}

func (d *Device) take(r *ring, n, alignment uint64) (staged, error) {
	for d.err == nil {
		if start := alignUp(r.used, alignment); r.current != nil && start+n <= chunkSize {
			b := r.current.span.block
			r.used = start + n
			r.current.filling++
			return staged{r.current, b.mapped[start:r.used:r.used], b.buffer, start}, nil
		}
		if err := d.nextChunk(r); err != nil {
			return staged{}, err
		}
	}
	return staged{}, d.err
}

// nextChunk moves on to an empty chunk, or waits until there may be one.
func (d *Device) nextChunk(r *ring) error {
	turns, full := r.turns, r.current
	for q := range d.queues {
		if full != nil && full.lastOn(q) == q.serial {
			if err := q.kick(); err != nil {
				return err
			}
		}
		if err := q.poll(); err != nil {
			return err
		}
	}
	if r.turns != turns {
		return nil // Another goroutine has done it meanwhile.
	}
	if _, queued := d.queued(r); r.ahead > 0 && queued >= r.ahead {
		return d.awaitChunk(r)
	}
	// The first that is free is the likeliest to be in the processor's cache.
	if i := slices.IndexFunc(r.chunks, d.isFree); i >= 0 {
		r.current, r.used, r.turns = r.chunks[i], 0, r.turns+1
		return nil
	}
	if len(r.chunks) < r.most && !r.growing {
		if err := d.grow(r); len(r.chunks) == 0 || !outOfMemory(err) {
			return err
		}
		if r.turns != turns || slices.ContainsFunc(r.chunks, d.isFree) {
			return nil
		}
	}
	return d.awaitChunk(r)
}

func (c *chunk) lastOn(q *queue) uint64 {
	if q.isGraphics() {
		return c.graphics
	}
	return c.transfer
}

func (d *Device) isFree(c *chunk) bool {
	return c.filling == 0 && c.graphics <= d.done.batch && (c.transfer == 0 || c.transfer <= d.transfers.done.batch)
}

func (d *Device) grow(r *ring) error {
	request := d.bufferRequest(vk.ForUpload, chunkSize)
	request.staging, r.growing = true, true
	s, err := d.allocateNow(request)
	r.growing = false
	if err == nil {
		r.chunks = append(r.chunks, &chunk{span: s})
	}
	return err
}

// queued returns the oldest of the chunks that wait only for the GPU, and their number.
func (d *Device) queued(r *ring) (oldest *chunk, n int) {
	for _, c := range r.chunks {
		if c.filling > 0 || d.isFree(c) {
			continue
		}
		if n++; oldest == nil || c.transfer+c.graphics < oldest.transfer+oldest.graphics {
			oldest = c
		}
	}
	return oldest, n
}

// awaitChunk waits for the GPU to finish with the oldest chunk, or if all are still being filled, for any change.
func (d *Device) awaitChunk(r *ring) error {
	oldest, _ := d.queued(r)
	if oldest == nil {
		d.changed.Wait()
		return d.err
	}
	last := *oldest
	for q := range d.queues {
		if err := q.wait(last.lastOn(q)); err != nil {
			return err
		}
	}
	return nil
}

// upload has a queue copy n bytes of data, or n zeros if it is nil, to a span at an offset.
func (d *Device) upload(r *ring, q *queue, dst *span, u *use, offset uint64, data []byte, n uint64) error {
	for done := uint64(0); done < n; done += pieceSize {
		if _, err := q.begin(); err != nil {
			return err
		}
		size := min(n-done, pieceSize)
		s, err := d.stage(r, size, 16, size <= smallCopy, func(staged []byte) error {
			clear(staged[copy(staged, data[min(done, uint64(len(data))):]):])
			return nil
		})
		if err != nil {
			return err
		}
		switch {
		case !q.isGraphics():
		case done == 0:
			d.transfer(nil, u)
		default:
			d.note(nil, u)
		}
		q.recordCopy(s.buffer, dst.block.buffer, vk.BufferCopy{SrcOffset: s.offset, DstOffset: dst.offset + offset + done, Size: size})
		s.readBy(q)
	}
	return nil
}

// downloadSize is the most that is read back at a time.
const downloadSize = 4 << 20

// download has record copy n bytes to a place in a VkBuffer, waits for that, and
// passes the bytes to deliver.
func (d *Device) download(n, alignment uint64, record func(dst vk.Buffer, offset uint64), deliver func([]byte)) error {
	s, err := d.allocateBuffer(vk.ForReadBack, n+alignment)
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
