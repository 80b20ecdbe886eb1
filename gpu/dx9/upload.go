package dx9

import (
	"bytes"
	"io"
	"sync/atomic"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// An upload keeps every level of a new texture, or of its twin, locked. So
// filling it calls nothing, and any goroutine may do that.
type upload struct {
	texture *Texture
	locked  []texture.Surface // by item, and then by level
	filled  atomic.Int64
	ended   bool
}

var _ gpu.Uploader = (*Device)(nil)

// BeginTexture implements [gpu.Uploader]. The upload's Fill never calls Direct3D.
func (d *Device) BeginTexture(desc gpu.TextureDesc) (gpu.Upload, error) {
	u, err := d.begin(desc, nil, true)
	if err != nil {
		return nil, err
	}
	return u, nil
}

// NewTexture makes a [*Texture].
func (d *Device) NewTexture(desc gpu.TextureDesc, data []byte) (gpu.Texture, error) {
	fills := data != nil || desc.Format.Class() != pixel.Depth // most depth buffers can be neither locked nor uploaded
	u, err := d.begin(desc, data, fills)
	if err != nil {
		return nil, err
	}
	if !fills {
		return u.texture, nil
	}
	var src io.ReaderAt = gpu.Zeros{}
	if data != nil {
		src = bytes.NewReader(data)
	}
	if err := u.Fill(0, desc.Bytes(), src); err != nil {
		u.Cancel()
		return nil, err
	}
	return u.Finish()
}

func (d *Device) begin(desc gpu.TextureDesc, data []byte, lock bool) (*upload, error) {
	placed, err := d.place(desc, data)
	if err != nil {
		return nil, err
	}
	if err := d.owner.Enter(nil); err != nil {
		return nil, err
	}
	defer d.owner.Leave()
	format := nativeFormat(desc.Format)
	if format == 0 || placed.Pool != gpu.PoolScratch && !d.supports(format, resourceTypes[desc.Shape], placed.Usage) {
		return nil, gpu.ErrNotAvailable.Errorf("%s has no %v %v textures with usage %#x", d.adapter().caps.Name, desc.Format, desc.Shape, uint32(placed.Usage))
	}
	t := &Texture{device: d, desc: desc, placed: placed}
	u := &upload{texture: t}
	if t.held.Object, err = d.createTexture(placed, format); err == nil && lock {
		err = u.lock()
	}
	if err = d.explain(placed.Pool, err); err != nil {
		u.unlock()
		t.held.Free()
		return nil, err
	}
	d.owner.Add(&t.held)
	return u, nil
}

// lock locks every level, of a twin in system memory if the texture itself cannot be locked.
func (u *upload) lock() (err error) {
	t := u.texture
	desc := t.placed
	if desc.Pool == gpu.PoolDefault && desc.Usage&(gpu.UsageDynamic|gpu.UsageDepthStencil) == 0 {
		desc.Usage, desc.Pool = 0, gpu.PoolSystemMem
		if t.held.Aid, err = t.device.createTexture(desc, nativeFormat(desc.Format)); err != nil {
			return err
		}
	}
	u.locked = make([]texture.Surface, 0, desc.Items*desc.Levels)
	for i := 0; i < desc.Items*desc.Levels && err == nil; i++ {
		err = u.withLevel(i, func(p *plane) error {
			view, err := p.lock(0, 0, 0, p.layout, true)
			if err == nil {
				u.locked = append(u.locked, view)
			}
			return err
		})
	}
	return err
}

func (u *upload) unlock() {
	locked := len(u.locked)
	u.locked = nil // the collector must not meet the addresses once they are unlocked
	for i := range locked {
		_ = u.withLevel(i, func(p *plane) error { p.unlock(); return nil }) // The level was there to be locked.
	}
}

func (u *upload) withLevel(i int, do func(*plane) error) error {
	t := u.texture
	target := t.held.Object
	if t.held.Aid != nil {
		target = t.held.Aid
	}
	return t.device.withLevel(target, t.placed, i/t.desc.Levels, i%t.desc.Levels, do)
}

// scratchBytes is the most that is read at once if it cannot go straight into a level.
const scratchBytes = 64 << 10

func (u *upload) Fill(offset, size int64, src io.ReaderAt) error {
	t := u.texture
	if err := t.desc.CheckFill(offset, size); err != nil {
		return err
	}
	if err := t.device.owner.Visit(); err != nil {
		return err
	}
	defer t.device.owner.EndVisit()
	if u.ended {
		return errEnded()
	}
	end := offset + size
	for b := range t.desc.Bands(offset, size, 1<<30) {
		var err error
		switch dst := u.view(&b); {
		case end-b.Offset <= scratchBytes && b.Offset+int64(b.Bytes()) < end:
			// The smallest levels cost less to copy than to read one by one.
			return u.count(size, u.fillThroughScratch(b.Offset, end-b.Offset, src))
		case dst.Pitch == b.Pitch && (b.Depth == 1 || dst.SlicePitch == b.SlicePitch):
			err = gpu.ReadFull(src, dst.Pix[:b.Bytes()], b.Offset)
		default:
			for part := range t.desc.Bands(b.Offset, int64(b.Bytes()), scratchBytes) {
				if err = u.fillThroughScratch(part.Offset, int64(part.Bytes()), src); err != nil {
					break
				}
			}
		}
		if err != nil {
			return err
		}
	}
	return u.count(size, nil)
}

func (u *upload) count(size int64, err error) error {
	if err == nil {
		u.filled.Add(size)
	}
	return err
}

// view returns the locked memory of a band.
func (u *upload) view(b *gpu.Band) texture.Surface {
	return u.locked[b.Item*u.texture.desc.Levels+b.Level].Box(0, b.Y, b.Z, b.Width, b.Height, b.Depth)
}

func (u *upload) fillThroughScratch(offset, size int64, src io.ReaderAt) error {
	scratch := alloc.BorrowScratch(int(size))
	defer alloc.Return(scratch)
	if err := gpu.ReadFull(src, (*scratch)[:size], offset); err != nil {
		return err
	}
	for b := range u.texture.desc.Bands(offset, size, int(size)) {
		b.Pix = (*scratch)[b.Offset-offset:]
		u.view(&b).CopyFrom(b.Surface)
	}
	return nil
}

func errEnded() error { return gpu.ErrInvalidCall.Errorf("the upload has ended") }

// Wait has nothing to wait for: Direct3D 9 sends a texture to the GPU by itself.
func (u *upload) Wait() error {
	if u.ended {
		return errEnded()
	}
	return u.texture.desc.CheckFilled(u.filled.Load())
}

func (u *upload) Finish() (gpu.Texture, error) {
	t, d := u.texture, u.texture.device
	if err := u.Wait(); err != nil {
		u.Cancel()
		return nil, err
	}
	u.ended = true
	if err := d.owner.Enter(&t.held); err != nil {
		return nil, err
	}
	defer d.owner.Leave()
	u.unlock()
	var err error
	if t.held.Aid != nil {
		err = t.sendTwin()
		if t.placed.Usage&gpu.UsageRenderTarget != 0 || t.desc.Shape != texture.Volume && d.canDownload(t.desc.Format) {
			t.held.Aid.Release()
			t.held.Aid = nil
		}
	}
	if err = d.explain(t.placed.Pool, err); err != nil {
		d.owner.Remove(&t.held)
		return nil, err
	}
	return t, nil
}

func (u *upload) Cancel() {
	t, owner := u.texture, &u.texture.device.owner
	if !u.ended && owner.Enter(&t.held) == nil {
		defer owner.Leave()
		u.unlock()
		owner.Remove(&t.held)
	}
	u.ended = true
}
