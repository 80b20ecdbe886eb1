// Package upload makes a texture on a device from what the pipeline gives to a sink.
package upload

import (
	"context"
	"errors"
	"math/bits"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/texture"
)

// A Filled is a [gpu.Upload] that has been given all of its bytes.
type Filled interface {
	Wait() error
	Finish() (gpu.Texture, error)
	Cancel()
}

// Texture makes a texture from what run gives to its sink. A failure leaves nothing on the device.
func Texture(ctx context.Context, device gpu.Device, desc gpu.TextureDesc, run func(pipeline.Sink) error) (gpu.Texture, error) {
	filled, err := Fill(ctx, device, desc, run)
	if err != nil {
		return nil, err
	}
	return filled.Finish()
}

// Fill is [Texture] without its last step.
func Fill(ctx context.Context, device gpu.Device, desc gpu.TextureDesc, run func(pipeline.Sink) error) (filled Filled, err error) {
	uploader, ok := device.(gpu.Uploader)
	if !ok {
		return fillWhole(ctx, device, desc, run)
	}
	up, err := uploader.BeginTexture(desc)
	if errors.Is(err, gpu.ErrNeedsWhole) {
		// Such a device copies anyway, so one piece of memory can serve load after load.
		desc.CopyData = desc.CopyData || desc.Pool != gpu.PoolScratch
		return fillWhole(ctx, device, desc, run)
	}
	if err != nil {
		return nil, err
	}
	defer func() {
		if filled == nil { // which a panic leaves so too
			up.Cancel()
		}
	}()
	if err := run(pipeline.Staged{To: up, Desc: desc.Desc}); err != nil {
		return nil, err
	}
	return up, nil
}

// largestBorrowed bounds the memory that is kept for the next load. A 32-bit program has little room for it.
const largestBorrowed = alloc.LeastMapped + bits.UintSize/64*24<<20

// fillWhole makes the texture in ordinary memory, and gives that to the device.
func fillWhole(ctx context.Context, device gpu.Device, desc gpu.TextureDesc, run func(pipeline.Sink) error) (_ Filled, err error) {
	pixels := &texture.Texture{Desc: desc.Desc}
	if size := desc.Bytes(); !desc.CopyData || size > largestBorrowed {
		pixels.Data, err = work.Allocate(ctx, size)
	} else if err = work.Hold(ctx, size); err == nil {
		var borrowed *[]byte
		if borrowed, err = alloc.Borrow(int(size)); err == nil {
			defer alloc.Return(borrowed)
			pixels.Data = (*borrowed)[:size]
		}
	}
	if err != nil {
		return nil, err
	}
	if err := run(pipeline.Memory{Texture: pixels}); err != nil {
		return nil, err
	}
	t, err := device.NewTexture(desc, pixels.Data)
	if err != nil {
		return nil, err
	}
	return &made{t}, nil
}

// A made is a texture that was finished at once.
type made struct{ texture gpu.Texture }

func (*made) Wait() error { return nil }

func (m *made) Finish() (gpu.Texture, error) {
	t := m.texture
	m.texture = nil
	return t, nil
}

func (m *made) Cancel() {
	if m.texture != nil {
		m.texture.Release()
	}
}
