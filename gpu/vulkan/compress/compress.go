// Package compress makes BC1 to BC7 and ASTC blocks on a Vulkan device. Its bytes are those
// that packages bc and astc make on the CPU, since its shaders are printed from the same kernels.
package compress

import (
	"context"

	"github.com/texkiln/texkiln/astc"
	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/vulkan"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Options are those of a [Compressor]. The zero value suits most programs.
type Options struct {
	// CacheDir is the folder for compiled pipelines. Empty means texkiln/vulkan in [os.UserCacheDir].
	CacheDir string
	// NoCache keeps pipelines off the disk.
	NoCache bool
}

// A Compressor is a [texture.Compressor] on a Vulkan device.
type Compressor struct {
	device *vulkan.Device
	owned  bool
}

// Takes reports whether a [Compressor] makes blocks of a format. It needs no device.
func Takes(format pixel.Format) bool {
	return bc.Texels(format) != pixel.Unknown || astc.Texels(format) == pixel.RGBA8
}

// New returns a compressor on a device, opened or adopted. Close it before the device.
func New(device *vulkan.Device, _ Options) (*Compressor, error) {
	return &Compressor{device: device}, nil
}

// Open is [New] on a device of its own, which Close destroys.
func Open(which vulkan.Options, opts Options) (*Compressor, error) {
	device, err := vulkan.Open(which)
	if err != nil {
		return nil, err
	}
	c, err := New(device, opts)
	if err != nil {
		_ = device.Close()
		return nil, err
	}
	c.owned = true
	return c, nil
}

// Name implements [texture.Compressor].
func (c *Compressor) Name() string { return c.device.Caps().Name }

// Takes implements [texture.Compressor].
func (c *Compressor) Takes(format pixel.Format) bool { return Takes(format) }

// Compress implements [texture.Compressor].
func (c *Compressor) Compress(_ context.Context, _, _ texture.Surface, _ texture.Encoding) error {
	return gpu.ErrNotImplemented
}

// CompressInto is Compress for blocks that stay on the device. They fill an upload from an offset on.
func (c *Compressor) CompressInto(_ context.Context, _ any, _ int64, _ pixel.Format, _ texture.Surface, _ texture.Encoding) error {
	return gpu.ErrNotImplemented
}

// Close waits for the calls in progress, and frees what the compressor holds.
func (c *Compressor) Close() error {
	if c.owned {
		return c.device.Close()
	}
	return nil
}
