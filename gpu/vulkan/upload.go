package vulkan

import (
	"cmp"
	"io"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/vk"
	"github.com/texkiln/texkiln/pixel"
)

// An upload is a texture that is being filled. Its image stays in the layout for that
// until Finish, and no frame depends on it before then. The device's lock guards it.
type upload struct {
	texture deviceTexture
	owner   *queue // that has the image, or nil before the first copy
	last    uint64 // the owner's last batch to use it
	// released says that the transfer queue has let go of the image, in that batch.
	released bool
	filled   int64
	ended    bool
}

// BeginTexture implements [gpu.Uploader].
func (d *Device) BeginTexture(desc gpu.TextureDesc) (gpu.Upload, error) {
	if desc.Pool == gpu.PoolScratch {
		return nil, gpu.ErrNeedsWhole
	}
	u, err := d.beginTexture(desc, nil)
	if err != nil {
		return nil, err
	}
	return u, nil
}

func (d *Device) beginTexture(desc gpu.TextureDesc, data []byte) (*upload, error) {
	if err := cmp.Or(d.Caps().CheckTexture(desc, data), checkMisc(desc.Misc)); err != nil {
		return nil, err
	}
	m, err := d.newImage(&desc)
	if err != nil {
		return nil, err
	}
	return &upload{texture: deviceTexture{device: d, desc: desc, image: m}}, nil
}

// A run is bands that follow each other in the texture's bytes and in a VkBuffer, and go in one command.
type run struct {
	offset     int64
	size       uint64
	regions    []vk.BufferImageCopy
	onGraphics bool // the transfer queue cannot copy it
}

func (u *upload) add(r *run, b *gpu.Band) {
	t, p := &u.texture, pieceOf(b)
	if r.regions == nil {
		r.offset, r.regions = b.Offset, make([]vk.BufferImageCopy, 0, t.desc.Levels-b.Level)
	}
	r.regions = p.appendRegions(r.regions, t.image.storage, r.size)
	r.size += p.size()
	transfers := t.device.transfers
	// Only a graphics queue may copy to depths and stencils.
	r.onGraphics = r.onGraphics || transfers == nil || b.Format.Class() == pixel.Depth || !transfers.takes(&t.desc, &p)
}

func (u *upload) Fill(offset, size int64, src io.ReaderAt) error {
	desc := &u.texture.desc
	if err := desc.CheckFill(offset, size); err != nil {
		return err
	}
	if hasDepth24(desc.Format) {
		return u.fillDepths(offset, size, src)
	}
	var r run
	read := func(staged []byte) error { return gpu.ReadFull(src, staged, r.offset) }
	for b := range desc.Bands(offset, size, pieceSize) {
		// A region starts at a multiple of four bytes.
		if r.size > 0 && (r.size%4 != 0 || r.size+uint64(b.Bytes()) > pieceSize) {
			if err := u.stage(&r, int64(r.size), read); err != nil {
				return err
			}
			r = run{}
		}
		u.add(&r, &b)
	}
	if r.size == 0 {
		return nil
	}
	return u.stage(&r, int64(r.size), read)
}

// fillDepths is Fill for texels that are staged as two planes.
func (u *upload) fillDepths(offset, size int64, src io.ReaderAt) error {
	for b := range u.texture.desc.Bands(offset, size, pieceSize) {
		var r run
		u.add(&r, &b)
		err := u.stage(&r, int64(b.Bytes()), func(staged []byte) error {
			texels := alloc.BorrowScratch(b.Bytes())
			defer alloc.Return(texels)
			b.Pix = (*texels)[:b.Bytes()]
			err := gpu.ReadFull(src, b.Pix, b.Offset)
			u.texture.image.storage.splitDepth(staged, b.Surface)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// stage has fill write a run, which holds so many of the texture's bytes, and adds its copy to a batch.
func (u *upload) stage(r *run, bytes int64, fill func([]byte) error) error {
	t := &u.texture
	d := t.device
	d.mu.Lock()
	defer d.unlock()
	s, err := d.stage(&d.loading, r.size, alignmentOf(t.desc.Format), false, fill)
	if err != nil {
		return err
	}
	if err := u.count(bytes); err != nil {
		s.drop()
		return err
	}
	q := u.queueFor(r.onGraphics)
	q.copyToImage(s.buffer, s.offset, t.image, r.regions)
	s.readBy(q)
	return nil
}

// usable reports why an upload can go no further.
func (u *upload) usable() error {
	if u.ended {
		return gpu.ErrInvalidCall.Errorf("the upload has ended")
	}
	return u.texture.device.err
}

// count notes that so many more bytes are about to be copied.
func (u *upload) count(bytes int64) error {
	if err := u.usable(); err != nil {
		return err
	}
	if u.released && !u.owner.isGraphics() { // Wait has found every byte filled.
		return u.texture.desc.CheckFilled(u.filled + bytes)
	}
	u.filled += bytes
	return nil
}

// queueFor returns the queue for the next copy, whose open batch is ready for it.
// Once the graphics queue has the image, it keeps it.
func (u *upload) queueFor(onGraphics bool) *queue {
	d, m := u.texture.device, u.texture.image
	if u.owner == nil {
		if u.owner = &d.queue; !onGraphics {
			u.owner = &d.transfers.queue
		}
		b := u.owner.batch()
		b.first.images = append(b.first.images, m.transition(vk.ImageLayoutTransferDstOptimal, transferAccess))
	} else if onGraphics && !u.owner.isGraphics() {
		u.release()
		d.transfers.acquire(m, u.last)
		u.owner = &d.queue
	}
	if u.owner.isGraphics() {
		d.note(nil, &m.use)
	}
	u.last = u.owner.serial
	return u.owner
}

func (u *upload) release() {
	if !u.released && !u.owner.isGraphics() {
		u.last, u.released = u.texture.device.transfers.release(u.texture.image), true
	}
}

func (u *upload) Wait() error {
	d := u.texture.device
	d.mu.Lock()
	defer d.unlock()
	if err := cmp.Or(u.usable(), u.texture.desc.CheckFilled(u.filled)); err != nil {
		return err
	}
	u.release()
	return u.owner.wait(u.last)
}

func (u *upload) Finish() (gpu.Texture, error) {
	t := &u.texture
	d := t.device
	d.mu.Lock()
	defer d.unlock()
	_, err := d.begin()
	if err = cmp.Or(err, u.usable(), t.desc.CheckFilled(u.filled)); err != nil {
		u.cancel()
		return nil, err
	}
	u.queueFor(true)
	u.ended, d.moved = true, append(d.moved, t.image)
	t.generateMips(0, t.desc.Items)
	return t, nil
}

func (u *upload) Cancel() {
	d := u.texture.device
	d.mu.Lock()
	defer d.unlock()
	u.cancel()
}

func (u *upload) cancel() {
	if u.ended {
		return
	}
	d, m := u.texture.device, u.texture.image
	u.ended = true
	d.ledger.remove(m.span.size)
	q := cmp.Or(u.owner, &d.queue)
	if q.discardAfter(garbage{m.span, m}, u.last); !q.isGraphics() {
		_ = q.kick() // No flush would submit it. A failure stays with the device.
	}
}

// DeviceOf returns the device of an upload, or nil if that is not on Vulkan.
func DeviceOf(up gpu.Upload) *Device {
	if u, ok := up.(*upload); ok {
		return u.texture.device
	}
	return nil
}

// FillFromRange is [gpu.Upload.Fill] for rows that are in a VkBuffer of the same device, at a multiple
// of 16 bytes and of the block's size. What writes them must have been submitted to [Handles].Queue.
// It returns when they have been copied, so the buffer may then be used again.
func FillFromRange(up gpu.Upload, offset int64, src Range) error {
	u, ok := up.(*upload)
	if !ok {
		return gpu.ErrInvalidArg.Errorf("the upload is not on a Vulkan device")
	}
	t := &u.texture
	if err := t.desc.CheckFill(offset, int64(src.Size)); err != nil || src.Size == 0 {
		return err
	}
	var r run
	for b := range t.desc.Bands(offset, int64(src.Size), 1<<30) {
		if start := src.Offset + r.size; start%4 != 0 || start%uint64(b.Format.Pitch(1)) != 0 || hasDepth24(b.Format) {
			return gpu.ErrInvalidArg.Errorf("%v cannot be copied from byte %d of a buffer", b.Format, start)
		}
		u.add(&r, &b)
	}
	d := t.device
	d.mu.Lock()
	defer d.unlock()
	if err := u.count(int64(src.Size)); err != nil {
		return err
	}
	// The batch is submitted after the caller's work, so the barrier that it begins with is enough.
	u.queueFor(true).copyToImage(vk.Buffer(src.Buffer), src.Offset, t.image, r.regions)
	return d.wait(u.last)
}
