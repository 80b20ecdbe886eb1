package dx11

import (
	"io"
	"sync"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/com"
	"github.com/texkiln/texkiln/texture"
)

const (
	// mostStaged is what an upload gathers before it takes the program's lock, which may mean waiting for a frame.
	mostStaged = 32 << 20
	bandBytes  = 1 << 20
)

// An upload makes a staging texture of each band, which needs no lock, and has the
// context copy many of those at a time.
type upload struct {
	texture *Texture

	mu             sync.Mutex
	staged         []*stagedBand
	waiting, total int64 // the bytes that are staged, and those that have been filled
	ended          bool
}

type stagedBand struct {
	held com.Held
	gpu.Band
}

var _ gpu.Uploader = (*Device)(nil)

// BeginTexture implements [gpu.Uploader]. Initial data is the only way into a texture that does not
// use the immediate context, and it must be whole. So only a plain texture above 32 MiB
// goes in pieces, and only if [Adopt] was given the lock for the context.
func (d *Device) BeginTexture(desc gpu.TextureDesc) (gpu.Upload, error) {
	if d.owner.Shared == nil || desc.Pool == gpu.PoolScratch {
		return nil, gpu.ErrNeedsWhole
	}
	t, err := d.describe(desc, nil)
	if err != nil {
		return nil, err
	}
	if desc.Bytes() <= mostStaged || !t.takesBands() {
		return nil, gpu.ErrNeedsWhole
	}
	if err := d.enter(false); err != nil {
		return nil, err
	}
	defer d.leave(false)
	if err := t.checkSupport(); err != nil {
		return nil, err
	}
	if t.held.Object, err = d.createTexture(t.stored, t.flags, nil); err != nil {
		return nil, err
	}
	d.owner.Add(&t.held)
	return &upload{texture: t}, nil
}

func (t *Texture) takesBands() bool {
	return t.flags.Access == gpu.AccessDefault && t.storage.move == nil && !t.copiesOnlyWhole() &&
		t.flags.Misc&(gpu.MiscGenerateMips|miscTiled) == 0 && t.device.caps.FeatureLevel >= level100
}

func (u *upload) Fill(offset, size int64, src io.ReaderAt) error {
	desc := u.texture.desc
	if err := desc.CheckFill(offset, size); err != nil {
		return err
	}
	for b := range desc.Bands(offset, size, bandBytes) {
		if err := u.fillBand(b, src); err != nil {
			return err
		}
	}
	return nil
}

func (u *upload) fillBand(b gpu.Band, src io.ReaderAt) error {
	memory := alloc.BorrowScratch(b.Bytes())
	defer alloc.Return(memory)
	texels := b.Surface
	texels.Pix = (*memory)[:b.Bytes()]
	if err := gpu.ReadFull(src, texels.Pix, b.Offset); err != nil {
		return err
	}
	s, err := u.stage(b, texels)
	if err != nil {
		return err
	}
	u.mu.Lock()
	if u.total += int64(b.Bytes()); s != nil {
		u.staged, u.waiting = append(u.staged, s), u.waiting+int64(b.Bytes())
	}
	full := u.waiting >= mostStaged || u.ended
	u.mu.Unlock()
	if !full {
		return nil
	}
	return u.send(true)
}

// stage returns a staging texture that holds a band. A band that ends in part of a block
// cannot be a texture's top level, so it is written at once, and the result is nil.
func (u *upload) stage(b gpu.Band, texels texture.Surface) (_ *stagedBand, err error) {
	t, d := u.texture, u.texture.device
	if !isWholeBlocks(texels) {
		return nil, t.WriteBox(b.Item, b.Level, 0, b.Y, b.Z, texels)
	}
	if err := d.enter(false); err != nil {
		return nil, err
	}
	defer d.leave(false)
	s, first := &stagedBand{Band: b}, &texture.Texture{Desc: t.stagingDesc(texels), Data: texels.Pix}
	if s.held.Object, err = d.createTexture(first.Desc, gpu.Flags{Access: gpu.AccessStaging, CPU: gpu.CPUAccessWrite}, first); err != nil {
		return nil, err
	}
	d.owner.Add(&s.held)
	return s, nil
}

// send releases what is staged, after having the GPU copy it if that is wanted.
func (u *upload) send(wanted bool) error {
	t, d := u.texture, u.texture.device
	if err := d.owner.Enter(nil); err != nil {
		return err
	}
	defer d.owner.Leave()
	u.mu.Lock()
	staged, ended := u.staged, u.ended
	u.staged, u.waiting = nil, 0
	u.mu.Unlock()
	for _, s := range staged {
		if wanted && !ended {
			t.copyFrom(s.held.Object, 0, t.index(s.Item, s.Level), 0, s.Y, s.Z)
		}
		d.owner.Remove(&s.held)
	}
	if staged != nil {
		d.flush() // or Direct3D would keep them
	}
	if ended {
		return gpu.ErrInvalidCall.Errorf("the upload has ended")
	}
	return d.removed("writing a texture")
}

// Wait hands the rest to the context, which orders it before any later draw.
func (u *upload) Wait() error {
	if err := u.texture.desc.CheckFilled(u.total); err != nil {
		return err
	}
	return u.send(true)
}

func (u *upload) Finish() (gpu.Texture, error) {
	if err := u.Wait(); err != nil {
		u.Cancel()
		return nil, err
	}
	u.ended = true
	return u.texture, nil
}

func (u *upload) Cancel() {
	if !u.ended {
		_ = u.send(false) // A device that is closed has freed everything.
		u.texture.Release()
		u.ended = true
	}
}
