// Package memory is a [gpu.Device] in ordinary memory. It needs nothing
// installed, and can imitate the limits of any other device.
package memory

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Options say what a device can do. The zero value takes every format, at any
// size within the default [texture.Limits].
type Options struct {
	// Caps, if not nil, replaces [DefaultCaps].
	Caps *gpu.Caps
	// Formats, if not nil, are the only formats.
	Formats []pixel.Format
	// Budget, if not zero, is the most bytes that live resources may hold
	// together. Past it, the error is [gpu.ErrOutOfVideoMemory].
	Budget int64
}

// DefaultCaps returns the capabilities of a device that imitates no other.
func DefaultCaps() gpu.Caps {
	const edge = texture.DefaultMaxEdge
	return gpu.Caps{
		Name:     "memory",
		MaxWidth: edge, MaxHeight: edge, MaxCubeEdge: edge, MaxVolumeEdge: edge, MaxItems: math.MaxInt32,
		FeatureLevel: 0xc100,
		Runtime:      4,
		Options: gpu.Options{
			RawAndStructured:               true,
			ConstantBufferOffsetting:       true,
			ConstantBufferPartialUpdate:    true,
			MapNoOverwriteOnConstantBuffer: true,
			MapNoOverwriteOnShaderResource: true,
			MapOnDefaultBuffers:            true,
			TiledResourcesTier:             2,
		},
	}
}

// A Device keeps its resources in byte slices.
type Device struct {
	caps    gpu.Caps
	formats []pixel.Format
	budget  int64
	used    atomic.Int64
	closed  atomic.Bool
}

// New returns a device. It holds nothing but memory, so it need not be closed.
func New(opts Options) *Device {
	d := &Device{caps: DefaultCaps(), formats: slices.Clone(opts.Formats), budget: opts.Budget}
	if opts.Caps != nil {
		d.caps = *opts.Caps
	}
	return d
}

// Caps implements [gpu.Device].
func (d *Device) Caps() gpu.Caps { return d.caps }

// Supports implements [gpu.Device]. As on a GPU, only a depth format is a depth
// buffer, only a plain colour format is a render target, and a volume is neither.
func (d *Device) Supports(format pixel.Format, shape texture.Shape, usage gpu.Usage) bool {
	class := format.Class()
	switch {
	case !format.Valid() || d.formats != nil && !slices.Contains(d.formats, format):
		return false
	case shape == texture.Cube && d.caps.MaxCubeEdge == 0:
		return false
	case shape == texture.Volume && (d.caps.MaxVolumeEdge == 0 || usage&^gpu.UsageDynamic != 0):
		return false
	case usage&gpu.UsageRenderTarget != 0 && class != pixel.Plain && class != pixel.Luminance:
		return false
	}
	return usage&gpu.UsageDepthStencil == 0 || class == pixel.Depth
}

// Flush implements [gpu.Device]. No work is ever pending.
func (d *Device) Flush() error { return d.usable() }

// Close implements [gpu.Device].
func (d *Device) Close() error {
	d.closed.Store(true)
	return nil
}

func (d *Device) usable() error {
	if d.closed.Load() {
		return gpu.ErrInvalidCall.Errorf("the device is closed")
	}
	return nil
}

// reserve takes n bytes from the budget.
func (d *Device) reserve(n int64) error {
	if err := d.usable(); err != nil {
		return err
	}
	if limit := min(max(texture.DefaultMaxBytes, d.budget), math.MaxInt-alignment); n > limit {
		return gpu.ErrOutOfVideoMemory.Errorf("%d bytes is past the limit of %d for one resource", n, limit)
	}
	for {
		used := d.used.Load()
		if d.budget != 0 && n > d.budget-used {
			return gpu.ErrOutOfVideoMemory.Errorf("%d bytes are needed, but %d of the budget of %d remain", n, d.budget-used, d.budget)
		}
		if d.used.CompareAndSwap(used, used+n) {
			return nil
		}
	}
}

// fill returns n bytes that start with a copy of data, or are zero if it is nil.
// If the system has no room, it gives back what was reserved for them.
func (d *Device) fill(reserved int64, n int, data []byte) ([]byte, error) {
	allocate := alloc.Dirty[int]
	if data == nil {
		allocate = alloc.Zeroed
	}
	own, err := allocate(n)
	if err != nil {
		d.used.Add(-reserved)
		return nil, gpu.ErrOutOfMemory.Errorf("%w", err)
	}
	copy(own, data)
	return own, nil
}
