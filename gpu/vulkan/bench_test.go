package vulkan

import (
	"flag"
	"testing"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/internal/vk"
	"github.com/texkiln/texkiln/pixel"
)

var smallBuffers = flag.Int("buffers", 100_000, "the number of buffers in BenchmarkSmallBuffers")

// BenchmarkSmallBuffers makes many buffers with data, waits until they are on the
// GPU, and frees them.
func BenchmarkSmallBuffers(b *testing.B) {
	const size = 256
	d, data := openWith(b, Options{}), noise(1, size)
	perBuffer := func(b *testing.B, n int, allocations uint32) {
		b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/buffer")
		b.ReportMetric(float64(allocations), "device-allocations")
	}
	b.Run("texkiln", func(b *testing.B) {
		device, buffers := d3d11.NewDevice(d, d3d11.Options{}), make([]*d3d11.Buffer, *smallBuffers)
		var allocations uint32
		for b.Loop() {
			for i := range buffers {
				var err error
				if buffers[i], err = device.CreateBuffer(vertices(size), data); err != nil {
					b.Fatal(err)
				}
			}
			finish(b, d)
			allocations = d.allocations
			for _, buffer := range buffers {
				buffer.Release()
			}
		}
		perBuffer(b, len(buffers), allocations)
	})
	// The baseline is spared the copy to video memory, and makes fewer buffers than the 4096
	// allocations that every driver allows. Some take minutes over many more.
	b.Run("one-allocation-each", func(b *testing.B) {
		n := min(*smallBuffers, 2000)
		buffers, memories := make([]vk.Buffer, n), make([]vk.DeviceMemory, n)
		r := d.bufferRequest(vk.ForUpload, size)
		create := vk.BufferCreateInfo{Size: size, Usage: vk.BufferUsageVertexBuffer}.Typed()
		allocate, needs := vk.MemoryAllocateInfo{MemoryTypeIndex: r.types[0].index}.Typed(), new(vk.MemoryRequirements)
		for b.Loop() {
			for i := range n {
				result := d.vk.CreateBuffer(d.handle, create, &buffers[i])
				d.vk.GetBufferMemoryRequirements(d.handle, buffers[i], needs)
				allocate.AllocationSize = needs.Size
				if result = min(result, d.vk.AllocateMemory(d.handle, allocate, &memories[i])); result != vk.Success {
					b.Fatalf("buffer %d: %v", i, result.Err("the baseline"))
				}
				d.vk.BindBufferMemory(d.handle, buffers[i], memories[i], 0)
				mapped, err := d.vk.MapBytes(d.handle, memories[i], size)
				if err != nil {
					b.Fatal(err)
				}
				copy(mapped, data)
				d.vk.UnmapMemory(d.handle, memories[i])
			}
			for i := range n {
				d.vk.DestroyBuffer(d.handle, buffers[i])
				d.vk.FreeMemory(d.handle, memories[i])
			}
		}
		perBuffer(b, n, uint32(n))
	})
}

// BenchmarkMapDiscard maps, fills, unmaps and takes the handle of a constant buffer,
// in frames of 1000 with two in flight.
func BenchmarkMapDiscard(b *testing.B) {
	d, data := openWith(b, Options{}), noise(1, 256)
	buffer := newBuffer(b, d, dynamicConstants(256), nil)
	draw := func(i int) {
		mapped, err := buffer.Map(d3d11.MapWriteDiscard, 0)
		copy(mapped, data)
		if err == nil {
			err = buffer.Unmap()
		}
		if err == nil {
			_, err = BufferRange(buffer.Resource())
		}
		if err == nil && i%1000 == 999 {
			d.mu.Lock()
			err = d.wait(d.serial - min(d.serial, 2))
			d.mu.Unlock()
			must(b, d.EndFrame())
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	for i := range 10_000 {
		draw(i)
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		draw(i)
	}
}

// BenchmarkUpload makes a 64 MiB resource and waits until it is on the GPU.
func BenchmarkUpload(b *testing.B) {
	d, data := openWith(b, Options{}), noise(1, 64<<20)
	run := func(name string, create func() (release func())) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				release := create()
				finish(b, d)
				release()
			}
		})
	}
	run("buffer", func() func() { return newBuffer(b, d, vertices(uint32(len(data))), data).Release })
	run("texture", func() func() {
		tex, err := d.NewTexture(flat(pixel.RGBA8, 4096, 4096), data)
		must(b, err)
		return tex.Release
	})
	warm := make([]byte, len(data))
	run("copy-in-memory", func() func() { copy(warm, data); return func() {} })
}
