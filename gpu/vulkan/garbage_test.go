package vulkan

import (
	"errors"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/vk"
	"github.com/texkiln/texkiln/pixel"
)

const mib = 1 << 20

// A meter follows the bytes that the driver has allocated.
type meter struct{ now, most uint64 }

func newMeter(d *Device) *meter {
	m, driver, sizes := new(meter), *d.vk, map[vk.DeviceMemory]uint64{}
	d.vk.AllocateMemory = func(device vk.Device, info *vk.MemoryAllocateInfo, memory *vk.DeviceMemory) vk.Result {
		r := driver.AllocateMemory(device, info, memory)
		sizes[*memory], m.now = info.AllocationSize, m.now+info.AllocationSize
		m.most = max(m.most, m.now)
		return r
	}
	d.vk.FreeMemory = func(device vk.Device, memory vk.DeviceMemory) {
		m.now -= sizes[memory]
		driver.FreeMemory(device, memory)
	}
	return m
}

// lag makes the GPU seem to finish only what is waited for.
func lag(d *Device) {
	d.vk.GetFenceStatus = func(vk.Device, vk.Fence) vk.Result { return vk.NotReady }
}

func dynamicVertices(size uint32) d3d11.BufferDesc {
	desc := dynamicConstants(size)
	desc.BindFlags = d3d11.BindVertexBuffer
	return desc
}

func TestGarbageIsBoundedOnASlowGPU(t *testing.T) {
	const size = 4 * mib
	staging := d3d11.BufferDesc{ByteWidth: size, Usage: d3d11.UsageStaging, CPUAccessFlags: d3d11.CPUAccessWrite}
	type scene struct {
		d            *Device
		device       *d3d11.Device
		dst, dynamic *d3d11.Buffer
	}
	create := func(t *testing.T, s scene, desc d3d11.BufferDesc) *d3d11.Buffer {
		b, err := s.device.CreateBuffer(desc, nil)
		must(t, err)
		return b
	}
	copied := func(t *testing.T, s scene, src *d3d11.Buffer) *d3d11.Buffer {
		must(t, s.dst.CopySubresourceRegion(0, src, &d3d11.Box{Right: 16}))
		return src
	}
	for name, step := range map[string]func(t *testing.T, s scene){
		"staging buffers": func(t *testing.T, s scene) { copied(t, s, create(t, s, staging)).Release() },
		"flushed before their release": func(t *testing.T, s scene) {
			defer copied(t, s, create(t, s, staging)).Release()
			must(t, s.d.Flush())
		},
		"textures": func(t *testing.T, s scene) {
			tex, err := s.d.NewTexture(flat(pixel.RGBA32F, 512, 512), nil)
			must(t, err)
			tex.Release()
		},
		"discards": func(t *testing.T, s scene) {
			_, err := s.dynamic.Map(d3d11.MapWriteDiscard, 0)
			must(t, errors.Join(err, s.dynamic.Unmap()))
			copied(t, s, s.dynamic)
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := open(t)
			m := newMeter(d)
			lag(d)
			s := scene{d: d, device: d3d11.NewDevice(d, d3d11.Options{})}
			s.dst, s.dynamic = create(t, s, vertices(16)), create(t, s, dynamicVertices(size))
			for range 400 * mib / size {
				step(t, s)
			}
			// Blocks double in size, so the 128 MiB that may wait take about twice that.
			if m.most > 320*mib {
				t.Errorf("it took %d MiB", m.most/mib)
			}
		})
	}
}

func TestForgottenEndFrameIsAnError(t *testing.T) {
	const size = 16 * mib
	for name, step := range map[string]func(d *Device, dynamic *d3d11.Buffer) error{
		"buffers": func(d *Device, _ *d3d11.Buffer) error {
			b, err := d3d11.NewDevice(d, d3d11.Options{}).CreateBuffer(vertices(size), nil)
			if err == nil {
				_, err = BufferRange(b.Resource())
				b.Release()
			}
			return err
		},
		"textures": func(d *Device, _ *d3d11.Buffer) error {
			tex, err := d.NewTexture(flat(pixel.RGBA32F, 1024, 1024), nil)
			if err == nil {
				_, err = TextureImage(tex)
				tex.Release()
			}
			return err
		},
		"discards": func(_ *Device, dynamic *d3d11.Buffer) error {
			_, err := dynamic.Map(d3d11.MapWriteDiscard, 0)
			if err == nil {
				_, err = BufferRange(dynamic.Resource())
				err = errors.Join(err, dynamic.Unmap())
			}
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := open(t)
			m := newMeter(d)
			dynamic := newBuffer(t, d, dynamicVertices(size), nil)
			var err error
			steps := uint64(0)
			for ; err == nil && steps < 48; steps++ {
				err = errors.Join(step(d, dynamic), d.Flush())
			}
			if !errors.Is(err, gpu.ErrOutOfMemory) || !strings.Contains(err.Error(), "EndFrame") || steps <= 512*mib/size {
				t.Fatalf("after %d steps: %v", steps, err)
			}
			if finish(t, d); m.now < (steps-1)*size {
				t.Errorf("Flush left %d MiB of the %d that the caller may be using", m.now/mib, (steps-1)*size/mib)
			}

			// The memory comes back, even from a dynamic buffer that lives on.
			for range 2 * spareFrames {
				must(t, d.EndFrame())
				finish(t, d)
			}
			if m.now > 320*mib {
				t.Errorf("after EndFrame, %d MiB remain", m.now/mib)
			}
			must(t, step(d, dynamic))
		})
	}
}

func TestAFrameMayReleaseEverything(t *testing.T) {
	var l ledger
	l.add(8 << 30)
	l.remove(8 << 30)
	l.waiting = 8 << 30
	must(t, l.check())
}

func TestSparesOutliveReleaseUntilTheirFrameIsOver(t *testing.T) {
	d := open(t)
	lag(d)
	b, used := newBuffer(t, d, dynamicConstants(256), nil), map[Range]bool{}
	for i := range 20 {
		if used[discard(t, b)] = true; i == 9 {
			must(t, d.EndFrame())
		}
	}
	b.Release()
	reused := func() (n int) {
		for range 30 {
			r, err := BufferRange(newBuffer(t, d, dynamicConstants(256), nil).Resource())
			if must(t, err); used[r] {
				n++
			}
		}
		return n
	}
	// The first frame's last range was replaced in the second, so it belongs to that.
	for _, want := range []int{0, 9, 11} {
		if got := reused(); got != want {
			t.Errorf("%d ranges were reused, want %d", got, want)
		}
		if want > 0 {
			must(t, d.EndFrame())
		}
		for len(d.inFlight) > 0 {
			d.mu.Lock()
			must(t, d.wait(d.done.batch+1))
			d.mu.Unlock()
		}
	}
}
