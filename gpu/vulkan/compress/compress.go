// Package compress makes BC1 to BC7 and ASTC blocks on a Vulkan device. Its shaders are printed from
// the kernels of packages bc and astc, and its bytes are those that they make on the CPU.
//
// A format's pipelines are compiled when it is first used, which may take seconds, and are
// then kept on disk.
package compress

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/texkiln/texkiln/astc"
	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/vulkan"
	"github.com/texkiln/texkiln/internal/blockwalk"
	"github.com/texkiln/texkiln/internal/vk"
	"github.com/texkiln/texkiln/internal/vk/compute"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Options are those of a [Compressor]. The zero value suits most programs.
type Options struct {
	// CacheDir is the folder for compiled pipelines. Empty means texkiln/vulkan in [os.UserCacheDir].
	CacheDir string
	// NoCache keeps pipelines off the disk.
	NoCache bool
	// Exact does all floating-point arithmetic in integers, and is many times slower to compile and to run. Otherwise that is done only for
	// operations which the device gets wrong on numbers from 2^-64 to 2^120; most GPUs take the very smallest as zero.
	Exact bool
	// SubmissionTime is what each submission aims to stay under; zero means 40 ms. A frame on the
	// same queue may wait for two of them, so a program that draws meanwhile wants a few milliseconds.
	SubmissionTime time.Duration
}

// A Compressor is a [gpu.Compressor] on a Vulkan device. Calls from several goroutines overlap: six on
// a discrete GPU, and three on any other. Further ones wait.
type Compressor struct {
	device  *vulkan.Device
	machine *compute.Machine
	owned   bool

	mu       sync.Mutex
	encoders map[encoding]*encoder
}

// Takes reports whether a [Compressor] makes blocks of a format. It needs no device.
func Takes(format pixel.Format) bool {
	return bc.Texels(format) != pixel.Unknown || astc.Texels(format) == pixel.RGBA8
}

// New returns a compressor on a device, opened or adopted. Close it before the device. It submits to the
// device's queues from the goroutines that call it, under their locks. If the queue cannot
// compute, or the device's arithmetic cannot be put right, the error is [gpu.ErrNotAvailable].
func New(device *vulkan.Device, opts Options) (*Compressor, error) {
	h := device.Handles()
	commands, err := vk.Load(h.GetInstanceProcAddr, vk.Instance(h.Instance))
	if err != nil {
		return nil, err
	}
	machine, err := compute.New(compute.Device{
		Commands: commands, Physical: vk.PhysicalDevice(h.PhysicalDevice), Handle: vk.Device(h.Device),
		Compute:  compute.Queue{Handle: vk.Queue(h.Queue), Family: h.QueueFamily, Lock: h.QueueLock},
		Transfer: compute.Queue{Handle: vk.Queue(h.TransferQueue), Family: h.TransferQueueFamily, Lock: h.TransferQueueLock},
	}, compute.Options{CacheDir: opts.cacheDir(), Exact: opts.Exact, SubmissionTime: opts.SubmissionTime})
	if err != nil {
		return nil, err
	}
	return &Compressor{device: device, machine: machine, encoders: map[encoding]*encoder{}}, nil
}

func (o Options) cacheDir() string {
	if o.NoCache {
		return ""
	}
	if dir, err := os.UserCacheDir(); err == nil {
		return cmp.Or(o.CacheDir, filepath.Join(dir, "texkiln", "vulkan"))
	}
	return o.CacheDir
}

// Open is [New] on a device of its own, which Close destroys.
func Open(which vulkan.Options, opts Options) (*Compressor, error) {
	device, err := vulkan.Open(which)
	if err != nil {
		return nil, err
	}
	c, err := New(device, opts)
	if err != nil {
		_ = device.Close() // the first error says more
		return nil, err
	}
	c.owned = true
	return c, nil
}

// Close ends the calls in progress with an error, and frees what the compressor holds.
func (c *Compressor) Close() error {
	if c.machine.Close(); c.owned {
		return c.device.Close()
	}
	return nil
}

// Name implements [texture.Compressor].
func (c *Compressor) Name() string { return c.device.Caps().Name }

// Device implements [gpu.Compressor].
func (c *Compressor) Device() gpu.Device { return c.device }

// Takes implements [texture.Compressor].
func (c *Compressor) Takes(format pixel.Format) bool { return Takes(format) }

// Corrected lists the operations that the device does not do as the CPU does, each with the
// form that stands in, such as "quick Div". Every one costs time, and an "exact" one much.
func (c *Compressor) Corrected() []string { return c.machine.Forms() }

// Compress implements [texture.Compressor].
func (c *Compressor) Compress(ctx context.Context, dst, src texture.Surface, how texture.Encoding) error {
	t, err := c.newTask(dst.Format, src, how)
	if err == nil {
		err = blockwalk.Check(&dst, &t.texels, t.texels.Format)
	}
	if err != nil {
		return err
	}
	job := t.job()
	job.Read = func(first, n int, output []byte) error {
		for s := range blockwalk.Stretches(t.columns, t.rows, first, n) {
			copy(dst.Row(s.Row, s.Z)[s.Column*t.blockBytes:], output[s.Done*t.blockBytes:][:s.N*t.blockBytes])
		}
		return t.compare(first, n, output)
	}
	return c.machine.Run(ctx, t.program, job)
}

// CompressInto implements [gpu.Compressor].
func (c *Compressor) CompressInto(ctx context.Context, up gpu.Upload, offset int64, format pixel.Format, src texture.Surface, how texture.Encoding) error {
	if vulkan.DeviceOf(up) != c.device {
		return gpu.ErrInvalidArg.Errorf("the upload is not on the compressor's device")
	}
	t, err := c.newTask(format, src, how)
	if err != nil {
		return err
	}
	job := t.job()
	job.Read = t.compare
	job.Keep = func(output vk.Buffer, start int) error {
		return vulkan.FillFromRange(up, offset, vulkan.Range{Buffer: uint64(output), Offset: uint64(start), Size: uint64(job.Items) * uint64(t.blockBytes)})
	}
	return c.machine.Run(ctx, t.program, job)
}
