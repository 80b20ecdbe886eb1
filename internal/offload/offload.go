// Package offload gives the command's conversions the GPU that was asked for. It opens one only
// when there are blocks to make, since that takes longer than a whole build with nothing to do.
package offload

import (
	"context"
	"sync"

	"github.com/texkiln/texkiln/gpu/vulkan"
	"github.com/texkiln/texkiln/gpu/vulkan/compress"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A Device is a kind of processor. The zero value leaves the choice open, and means the CPU.
type Device uint8

// The devices.
const (
	CPU Device = iota + 1
	Vulkan
)

// Names lists the devices by value.
func (Device) Names() []string { return []string{CPU: "cpu", Vulkan: "vulkan"} }

func (d Device) String() string { return d.Names()[d] }

// A Choice says where blocks are compressed. It bears on no byte of an output.
type Choice struct {
	Device  Device `option:"device" help:"compress BC and ASTC on a 'DEVICE': %s (default cpu); the result is the same"`
	Adapter string `option:"adapter" help:"Vulkan adapter: its number or a part of its 'NAME' (default a discrete GPU)"`
}

// A Pool holds the GPUs of one run. The zero value is ready for use.
type Pool struct {
	mu   sync.Mutex
	gpus map[string]*lazyGPU // by adapter
}

// Compressor returns that of a choice, which is nil for the CPU. If the GPU cannot be
// opened, each use fails with the reason, and so the CPU does the work.
func (p *Pool) Compressor(choice Choice) texture.Compressor {
	if choice.Device != Vulkan {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.gpus == nil {
		p.gpus = map[string]*lazyGPU{}
	}
	if p.gpus[choice.Adapter] == nil {
		p.gpus[choice.Adapter] = &lazyGPU{adapter: choice.Adapter}
	}
	return p.gpus[choice.Adapter]
}

// Close closes the GPUs that were opened, which stores their compiled pipelines.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, g := range p.gpus {
		g.opening.Do(func() { g.err = context.Canceled })
		if g.err == nil {
			_ = g.opened.Close() // every block has been read back
		}
	}
	p.gpus = nil
}

type lazyGPU struct {
	adapter          string
	wanting, opening sync.Once
	opened           *compress.Compressor
	err              error
}

func (g *lazyGPU) open() {
	g.opening.Do(func() { g.opened, g.err = compress.Open(vulkan.Options{Adapter: g.adapter}, compress.Options{}) })
}

// Takes starts to open the GPU, while the first texels are still being decoded.
func (g *lazyGPU) Takes(format pixel.Format) bool {
	takes := compress.Takes(format)
	if takes {
		g.wanting.Do(func() { go g.open() })
	}
	return takes
}

func (g *lazyGPU) Name() string {
	if g.open(); g.err != nil {
		return ""
	}
	return g.opened.Name()
}

func (g *lazyGPU) Compress(ctx context.Context, dst, src texture.Surface, how texture.Encoding) error {
	if g.open(); g.err != nil {
		return g.err
	}
	return g.opened.Compress(ctx, dst, src, how)
}
