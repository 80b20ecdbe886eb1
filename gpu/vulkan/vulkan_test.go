package vulkan

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/internal/conformance"
	"github.com/texkiln/texkiln/internal/devicetest"
	"github.com/texkiln/texkiln/internal/vk"
	"github.com/texkiln/texkiln/internal/vk/vktest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// open returns a device on which any message from the validation layer fails the test.
func open(t testing.TB) *Device {
	t.Helper()
	return openWith(t, Options{Validation: vktest.Validation(t)})
}

func openWith(t testing.TB, opts Options) *Device {
	t.Helper()
	d, err := Open(opts)
	if errors.Is(err, gpu.ErrNotAvailable) {
		devicetest.Unavailable(t, err)
	}
	must(t, err)
	t.Cleanup(func() { _ = d.Close() }) // Some tests lose the device on purpose.
	return d
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func noise(seed byte, n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

func newBuffer(t testing.TB, d *Device, desc d3d11.BufferDesc, data []byte) *d3d11.Buffer {
	t.Helper()
	b, err := d3d11.NewDevice(d, d3d11.Options{}).CreateBuffer(desc, data)
	must(t, err)
	return b
}

func vertices(size uint32) d3d11.BufferDesc {
	return d3d11.BufferDesc{ByteWidth: size, BindFlags: d3d11.BindVertexBuffer}
}

func dynamicConstants(size uint32) d3d11.BufferDesc {
	return d3d11.BufferDesc{ByteWidth: size, Usage: d3d11.UsageDynamic, BindFlags: d3d11.BindConstantBuffer, CPUAccessFlags: d3d11.CPUAccessWrite}
}

func flat(format pixel.Format, width, height int) gpu.TextureDesc {
	return gpu.TextureDesc{Desc: texture.Desc{Format: format, Width: width, Height: height, Depth: 1, Items: 1, Levels: 1}}
}

func TestConformance(t *testing.T) {
	d := open(t)
	t.Log(d.Caps().Name)
	conformance.Run(t, d)
}

// imitateDiscrete gives a device the memory types and limits of an awkward discrete
// GPU. A mapping of its type that is not coherent is a private copy, so a missing
// flush or invalidation loses bytes.
func imitateDiscrete(t testing.TB, d *Device) {
	const imitated = 31 // the index of the type that is not coherent
	host := rank(d.types, ^uint32(0), vk.ForUpload)[0].index
	d.types = []*memoryType{
		{index: rank(d.types, ^uint32(0), vk.ForDevice)[0].index, flags: local, heapSize: 1 << 30},
		{index: host, flags: visible | coherent, heapSize: 1 << 30},
		{index: imitated, flags: visible | cached, heapSize: 1 << 30},
		{index: host, flags: local | visible | coherent, heapSize: 256 << 20},
	}
	d.loading.ahead = 0
	d.limits.MinUniformBufferOffsetAlignment, d.limits.NonCoherentAtomSize = 256, 512
	for _, p := range []vk.Purpose{vk.ForDevice, vk.ForDynamic, vk.ForUpload, vk.ForReadBack} {
		d.ranked[p] = rank(d.types, ^uint32(0), p)
	}

	type mapping struct{ device, cache []byte }
	var mu sync.Mutex
	mappings, driver := map[vk.DeviceMemory]*mapping{}, *d.vk
	find := func(memory vk.DeviceMemory) *mapping {
		mu.Lock()
		defer mu.Unlock()
		return mappings[memory]
	}
	d.vk.AllocateMemory = func(device vk.Device, info *vk.MemoryAllocateInfo, memory *vk.DeviceMemory) vk.Result {
		mu.Lock()
		defer mu.Unlock()
		if info.MemoryTypeIndex != imitated {
			r := driver.AllocateMemory(device, info, memory)
			delete(mappings, *memory)
			return r
		}
		info.MemoryTypeIndex = host
		r := driver.AllocateMemory(device, info, memory)
		mappings[*memory] = &mapping{cache: bytes.Repeat([]byte{0xEE}, int(info.AllocationSize))}
		return r
	}
	d.vk.MapMemory = func(device vk.Device, memory vk.DeviceMemory, offset, size uint64, flags uint32, p *unsafe.Pointer) vk.Result {
		r := driver.MapMemory(device, memory, offset, size, flags, p)
		if m := find(memory); m != nil {
			m.device, *p = unsafe.Slice((*byte)(*p), len(m.cache)), unsafe.Pointer(&m.cache[0])
		}
		return r
	}
	views := func(r *vk.MappedMemoryRange) (device, cache []byte) {
		if (r.Offset|r.Size)%512 != 0 {
			t.Errorf("the range of %d bytes at %d is not whole atoms", r.Size, r.Offset)
		}
		return find(r.Memory).device[r.Offset:][:r.Size], find(r.Memory).cache[r.Offset:][:r.Size]
	}
	d.vk.FlushMappedMemoryRanges = func(device vk.Device, n uint32, r *vk.MappedMemoryRange) vk.Result {
		copy(views(r))
		return driver.FlushMappedMemoryRanges(device, n, r)
	}
	d.vk.InvalidateMappedMemoryRanges = func(device vk.Device, n uint32, r *vk.MappedMemoryRange) vk.Result {
		from, to := views(r)
		copy(to, from)
		return driver.InvalidateMappedMemoryRanges(device, n, r)
	}
}

func TestConformanceAsDiscrete(t *testing.T) {
	d := open(t)
	imitateDiscrete(t, d)
	imitateTransferQueue(t, d, 2)
	conformance.Run(t, d)
}

func TestTexturesLargerThanTheRing(t *testing.T) {
	d := open(t)
	d.loading.most, d.loading.ahead = 3, 0
	volume := flat(pixel.RGBA8, 500, 300)
	volume.Shape, volume.Depth = texture.Volume, 9
	for _, desc := range []gpu.TextureDesc{flat(pixel.RGBA32F, 1500, 1501), flat(pixel.BC7, 2052, 2050), volume} {
		if !d.Supports(desc.Format, desc.Shape, 0) {
			continue
		}
		want := bytes.Repeat(noise(1, 65521), int(desc.Bytes())/65521+1)[:desc.Bytes()]
		tex, err := d.NewTexture(desc, want)
		must(t, err)
		got, err := gpu.ReadBack(tex)
		must(t, err)
		if !bytes.Equal(got.Data, want) {
			t.Errorf("%v reads back wrong", desc.Desc)
		}
		tex.Release()
	}
	if n := len(d.loading.chunks); n > 3 {
		t.Errorf("staging took %d chunks", n)
	}
}

func TestManyBuffersTakeFewAllocationsAndCommands(t *testing.T) {
	d := open(t)
	imitateDiscrete(t, d)
	copies, record := 0, d.vk.CmdCopyBuffer
	d.vk.CmdCopyBuffer = func(c vk.CommandBuffer, src, dst vk.Buffer, n uint32, regions *vk.BufferCopy) {
		copies += int(n)
		record(c, src, dst, n, regions)
	}
	device, data := d3d11.NewDevice(d, d3d11.Options{}), noise(1, 100_000+256)
	buffers := make([]*d3d11.Buffer, 100_000)
	for i := range buffers {
		var err error
		buffers[i], err = device.CreateBuffer(vertices(256), data[i:])
		must(t, err)
	}
	must(t, d.Flush())
	if d.allocations > 12 || copies > 20 {
		t.Errorf("%d allocations and %d copies", d.allocations, copies)
	}
	for i, b := range buffers {
		if i%997 == 0 {
			if got, err := b.ReadBack(); err != nil || !bytes.Equal(got, data[i:i+256]) {
				t.Fatalf("buffer %d reads back wrong: %v", i, err)
			}
		}
		b.Release()
	}
	if blocks := len(d.types[0].buffers.blocks); blocks != 1 {
		t.Errorf("%d blocks remain, want the one that is kept", blocks)
	}
}

func discard(t testing.TB, b *d3d11.Buffer) Range {
	_, err := b.Map(d3d11.MapWriteDiscard, 0)
	must(t, err)
	must(t, b.Unmap())
	r, err := BufferRange(b.Resource())
	must(t, err)
	return r
}

// stall makes the GPU seem never to finish, until the returned function is called.
// Each wait for it is announced on the channel.
func stall(d *Device) (waiting chan struct{}, resume func()) {
	driver, resumed := *d.vk, make(chan struct{})
	waiting = make(chan struct{}, 100)
	d.vk.GetFenceStatus = func(device vk.Device, fence vk.Fence) vk.Result {
		select {
		case <-resumed:
			return driver.GetFenceStatus(device, fence)
		default:
			return vk.NotReady
		}
	}
	d.vk.WaitForFences = func(device vk.Device, n uint32, fence *vk.Fence, all uint32, timeout uint64) vk.Result {
		waiting <- struct{}{}
		<-resumed
		return driver.WaitForFences(device, n, fence, all, timeout)
	}
	return waiting, sync.OnceFunc(func() { close(resumed) })
}

func TestDiscardNeverWaitsOrReusesTooSoon(t *testing.T) {
	d := open(t)
	waiting, resume := stall(d)
	defer resume()
	b := newBuffer(t, d, dynamicConstants(256), nil)

	// Another goroutine is stuck in a wait all the while.
	staging := newBuffer(t, d, d3d11.BufferDesc{ByteWidth: 16, Usage: d3d11.UsageStaging, CPUAccessFlags: d3d11.CPUAccessRead}, nil)
	_, err := BufferRange(staging.Resource())
	must(t, err)
	if _, err := staging.Map(d3d11.MapRead, d3d11.MapDoNotWait); !errors.Is(err, gpu.ErrWasStillDrawing) {
		t.Errorf("DO_NOT_WAIT on a busy GPU: %v", err)
	}
	read := make(chan error)
	go func() { read <- staging.Read(0, make([]byte, 16)) }()
	<-waiting

	seen := map[Range]bool{}
	for i := range 300 {
		r := discard(t, b)
		if seen[r] {
			t.Fatalf("map %d reused %v while the GPU had it", i, r)
		}
		if seen[r] = true; i%100 == 99 {
			must(t, d.EndFrame())
		}
	}
	resume()
	must(t, <-read)
}

func finish(t testing.TB, d *Device) {
	d.mu.Lock()
	defer d.unlock()
	must(t, d.wait(d.serial))
}

func TestDiscardDoesNotAllocateOnceWarm(t *testing.T) {
	d := openWith(t, Options{})
	b := newBuffer(t, d, dynamicConstants(256), nil)
	ranges := map[Range]bool{}
	for range 10 {
		for range 50 {
			ranges[discard(t, b)] = true
		}
		must(t, d.EndFrame())
		finish(t, d)
	}
	if len(ranges) > 2*50 {
		t.Errorf("frames of 50 maps used %d ranges", len(ranges))
	}
	if n := testing.AllocsPerRun(1, func() {
		for range 20 {
			discard(t, b)
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestLentMemoryWaitsForEndFrame(t *testing.T) {
	d := open(t)
	create := func() (*d3d11.Buffer, Range) {
		b := newBuffer(t, d, vertices(256), nil)
		r, err := BufferRange(b.Resource())
		must(t, err)
		return b, r
	}
	first, lent := create()
	first.Release()
	finish(t, d)
	if _, r := create(); r == lent {
		t.Error("a range that the caller may have recorded was reused before EndFrame")
	}
	must(t, d.EndFrame())
	finish(t, d)
	if _, r := create(); r != lent {
		t.Errorf("after EndFrame a buffer is at %v, not at the free %v", r, lent)
	}
	if _, err := BufferRange(first.Resource()); !errors.Is(err, gpu.ErrInvalidCall) {
		t.Errorf("the handle of a released buffer: %v", err)
	}
}

func TestOutOfMemory(t *testing.T) {
	d := open(t)
	imitateDiscrete(t, d)
	allocate := d.vk.AllocateMemory
	d.vk.AllocateMemory = func(vk.Device, *vk.MemoryAllocateInfo, *vk.DeviceMemory) vk.Result { return vk.ErrorOutOfDeviceMemory }
	_, err := d3d11.NewDevice(d, d3d11.Options{}).CreateBuffer(vertices(256), nil)
	if !errors.Is(err, gpu.ErrOutOfMemory) || !strings.Contains(err.Error(), "VK_ERROR_OUT_OF_DEVICE_MEMORY") {
		t.Errorf("a buffer: %v", err)
	}
	if _, err = d.NewTexture(flat(pixel.RGBA8, 4, 4), nil); !errors.Is(err, gpu.ErrOutOfVideoMemory) {
		t.Errorf("a texture: %v", err)
	}
	for _, result := range []vk.Result{vk.ErrorOutOfHostMemory, vk.ErrorOutOfDeviceMemory, vk.ErrorTooManyObjects} {
		d.vk.AllocateMemory = func(vk.Device, *vk.MemoryAllocateInfo, *vk.DeviceMemory) vk.Result { return result }
		_, err := d3d11.NewDevice(d, d3d11.Options{}).CreateTexture2D(&texture.Texture{Desc: flat(pixel.RGBA8, 4, 4).Desc}, d3d11.TextureOptions{})
		if gpu.ResultOf(err) != gpu.ErrOutOfMemory {
			t.Errorf("VkResult %d: %v", result, err)
		}
	}
	if d.allocations != 0 || len(d.images) != 0 {
		t.Errorf("%d allocations and %d images are left", d.allocations, len(d.images))
	}

	// With only the small window of video memory full, dynamic buffers go to system memory.
	d.vk.AllocateMemory, d.types[3].heapSize = allocate, 1024
	if b := newBuffer(t, d, dynamicConstants(4096), nil); b.Resource().(*buffer).span.block.flags != visible|coherent {
		t.Error("a dynamic buffer did not fall back on system memory")
	}
}

func TestLostDevice(t *testing.T) {
	d := open(t)
	imitateDiscrete(t, d)
	b := newBuffer(t, d, vertices(256), nil)
	d.vk.QueueSubmit = func(vk.Queue, uint32, *vk.SubmitInfo, vk.Fence) vk.Result { return vk.ErrorDeviceLost }
	if _, err := b.ReadBack(); !errors.Is(err, gpu.ErrDeviceRemoved) || !strings.Contains(err.Error(), "VK_ERROR_DEVICE_LOST") {
		t.Errorf("ReadBack: %v", err)
	}
	if _, err := d.NewTexture(flat(pixel.RGBA8, 4, 4), nil); !errors.Is(err, gpu.ErrDeviceLost) {
		t.Errorf("a later NewTexture: %v", err)
	}
	b.Release()
}

func TestAdoptedDeviceOutlivesClose(t *testing.T) {
	owner := open(t)
	adopted, err := Adopt(owner.Handles())
	must(t, err)
	_, err = adopted.NewTexture(flat(pixel.RGBA8, 4, 4), nil)
	must(t, err)
	discard(t, newBuffer(t, adopted, dynamicConstants(16), nil))
	must(t, adopted.Close()) // The layer would report anything that this leaves on the device.
	if got, err := newBuffer(t, owner, vertices(4), []byte("live")).ReadBack(); err != nil || string(got) != "live" {
		t.Errorf("the owner reads %q, %v", got, err)
	}
	h := owner.Handles()
	h.QueueFamily = 99
	transfers := owner.Handles()
	transfers.TransferQueue, transfers.TransferQueueFamily = 1, 99
	for _, bad := range []Handles{{}, h, transfers} {
		if _, err := Adopt(bad); !errors.Is(err, gpu.ErrInvalidCall) {
			t.Errorf("adopting %+v: %v", bad, err)
		}
	}
}

func TestWhatVulkanLacksIsAnError(t *testing.T) {
	d := open(t)
	shared := vertices(16)
	shared.MiscFlags = d3d11.MiscShared
	if _, err := d3d11.NewDevice(d, d3d11.Options{}).CreateBuffer(shared, nil); !errors.Is(err, gpu.ErrNotImplemented) {
		t.Errorf("a shared buffer: %v", err)
	}
	palette := flat(pixel.P8, 4, 4)
	if _, err := d.NewTexture(palette, nil); !errors.Is(err, gpu.ErrNotAvailable) {
		t.Errorf("a P8 texture: %v", err)
	}
	palette.Pool = gpu.PoolScratch
	_, err := d.NewTexture(palette, nil)
	must(t, err)
}

func TestChooseAdapter(t *testing.T) {
	adapters := []Adapter{
		{Index: 0, Name: "llvmpipe", Kind: "software"}, {Index: 1, Name: "Intel UHD 770", Kind: "integrated"},
		{Index: 2, Name: "GeForce RTX 4090", Kind: "discrete"}, {Index: 3, Name: "Intel Arc A770", Kind: "discrete"},
	}
	for want, index := range map[string]int{"": 2, "0": 0, "LLVM": 0, "intel": 3, "4090": 2, "4": -1, "radeon": -1} {
		if got, err := choose(adapters, want); (err != nil) != (index < 0) || err == nil && got.Index != index {
			t.Errorf("%q chooses %v, %v; want adapter %d", want, got, err, index)
		}
	}
}

// The other tests count on the layer's silence, so it must be able to speak.
func TestValidationSeesAMissingBarrier(t *testing.T) {
	if vktest.Validation(t) == nil {
		t.Skip("there is no layer")
	}
	var messages string
	d := openWith(t, Options{Validation: func(message string) { messages += message }})
	imitateDiscrete(t, d)
	d.vk.CmdPipelineBarrier = func(vk.CommandBuffer, uint32, uint32, uint32, uint32, *vk.MemoryBarrier, uint32, *vk.BufferMemoryBarrier, uint32, *vk.ImageMemoryBarrier) {
	}
	_, err := newBuffer(t, d, vertices(256), nil).ReadBack()
	must(t, err)
	if !strings.Contains(messages, "SYNC-HAZARD") {
		t.Errorf("the layer said %q", messages)
	}
}

func TestFullMemoryIsReclaimed(t *testing.T) {
	d := open(t)
	imitateDiscrete(t, d)
	d.types[0].heapSize, d.limits.MaxMemoryAllocationCount = 8<<20, 2
	d.ranked[vk.ForDevice] = d.types[:1]
	device := d3d11.NewDevice(d, d3d11.Options{})
	// Each is released while it is still waiting to be cleared, so is not free at once.
	for range 5 {
		newBuffer(t, d, vertices(1<<20), nil).Release()
	}
	var err error
	for range 3 {
		var b *d3d11.Buffer
		if b, err = device.CreateBuffer(vertices(1<<20), nil); err == nil {
			_, _ = BufferRange(b.Resource())
			b.Release()
		}
	}
	if !errors.Is(err, gpu.ErrOutOfMemory) || !strings.Contains(err.Error(), "2049 KiB of released memory wait for EndFrame") {
		t.Errorf("with memory held for the caller's frame: %v", err)
	}
	must(t, d.EndFrame())
	newBuffer(t, d, vertices(1<<20), nil)
}

func TestCloseDuringWork(t *testing.T) {
	d := open(t)
	imitateDiscrete(t, d)
	imitateTransferQueue(t, d, 1)
	device, data := d3d11.NewDevice(d, d3d11.Options{}), noise(1, 1<<20)
	var started, group sync.WaitGroup
	for range 4 {
		started.Add(1)
		group.Go(func() {
			once := sync.OnceFunc(started.Done)
			defer once()
			for {
				b, err := device.CreateBuffer(vertices(1<<20), data)
				var got []byte
				if err == nil {
					got, err = b.ReadBack()
					b.Release()
				}
				if err != nil && strings.Contains(err.Error(), "the device is closed") {
					return
				} else if !bytes.Equal(got, data) {
					t.Errorf("the bytes differ: %v", err)
					return
				}
				once()
			}
		})
	}
	started.Wait()
	must(t, d.Close())
	group.Wait()
}
