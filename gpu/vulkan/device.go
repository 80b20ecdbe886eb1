package vulkan

import (
	"cmp"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/vk"
)

// A Device makes textures and buffers on a VkDevice.
type Device struct {
	vk      *vk.Commands
	handles Handles
	handle  vk.Device
	driver  *vk.Driver // nil if the device is adopted
	name    string
	limits  vk.PhysicalDeviceLimits

	// bufferTypes is a mask of the memory types that our VkBuffers can have.
	bufferTypes uint32
	kinds       atomic.Pointer[map[kindKey]*imageKind]

	// mu guards the rest, and the state of every resource. It is never held during a call of
	// the driver, a wait, or a copy of more than a few pages, and [Device.unlock] ends it.
	mu      sync.Mutex
	err     error // why no more work is possible: the device is closed or lost
	closed  bool
	outside int       // the goroutines that are in the middle of a call, without mu
	changed sync.Cond // whenever one of them comes back

	types       []*memoryType
	ranked      [vk.Purposes][]*memoryType // for buffers
	imageTypes  map[uint32][]*memoryType   // by their mask
	allocations uint32
	images      map[*image]struct{}
	renamed     map[*buffer]struct{} // those that have spares
	ledger      ledger
	zeros       *span // what an empty constant window reads
	trash       trash

	queue                           // for graphics
	transfers        *transferQueue // nil if there is none
	loading, writing ring
	frame            uint64    // the number of the caller's current frame
	flushes          uint64    // counts the calls of Flush and EndFrame
	epoch            uint64    // counts the barriers on the graphics queue
	lent             []garbage // released during this frame, but maybe in the caller's commands
	moved            []*image  // out of their resting layouts in the open batch
}

var _ interface {
	gpu.Device
	gpu.Uploader
} = (*Device)(nil)

// Handles returns the device's handles. Those from [Open] are valid until Close.
func (d *Device) Handles() Handles { return d.handles }

// Caps implements [gpu.Device].
func (d *Device) Caps() gpu.Caps {
	l := &d.limits
	return gpu.Caps{
		Name:     d.name,
		MaxWidth: int(l.MaxImageDimension2D), MaxHeight: int(l.MaxImageDimension2D),
		MaxCubeEdge: int(l.MaxImageDimensionCube), MaxVolumeEdge: int(l.MaxImageDimension3D), MaxItems: int(l.MaxImageArrayLayers),
		FeatureLevel: 0xb100,
		Runtime:      4,
		Options: gpu.Options{
			RawAndStructured:               true,
			ConstantBufferOffsetting:       true,
			ConstantBufferPartialUpdate:    true,
			MapNoOverwriteOnConstantBuffer: true,
			MapNoOverwriteOnShaderResource: true,
			MapOnDefaultBuffers:            true,
		},
	}
}

// Flush implements [gpu.Device]. It does not wait.
func (d *Device) Flush() error {
	d.mu.Lock()
	defer d.unlock()
	return d.flushQueue()
}

func (d *Device) flushQueue() error {
	d.flushes++
	d.trimStale()
	err := d.submit()
	for q := range d.queues {
		err = cmp.Or(err, q.poll())
	}
	return err
}

// EndFrame says that all the caller's commands that use handles taken so far have
// been submitted. Once they finish, the memory of resources that were released
// or discarded is used again. Until EndFrame is called, that memory is kept if its
// handle was ever taken. Once it is 512 MiB more than was ever alive, making a resource
// and mapping with DISCARD give [gpu.ErrOutOfMemory]. EndFrame flushes, and does not wait.
func (d *Device) EndFrame() error {
	d.mu.Lock()
	defer d.unlock()
	b, err := d.begin()
	if err != nil {
		return err
	}
	b.garbage = append(b.garbage, d.lent...)
	clear(d.lent)
	d.lent, d.ledger.waiting = d.lent[:0], 0
	if d.frame++; d.frame%spareFrames == 0 {
		d.trimSpares(d.frame - spareFrames)
	}
	return d.flushQueue()
}

// Close waits for the queue, then frees every resource. It destroys the VkDevice
// only if [Open] made it.
func (d *Device) Close() error {
	d.mu.Lock()
	defer d.unlock()
	if d.closed {
		return nil
	}
	d.closed, d.err = true, gpu.ErrInvalidCall.Errorf("the device is closed")
	d.kinds.Store(new(map[kindKey]*imageKind))
	for d.changed.Broadcast(); d.outside > 0; {
		d.changed.Wait()
	}
	var err error
	for q := range d.queues {
		err = cmp.Or(err, q.waitIdle())
	}
	for q := range d.queues {
		q.destroyBatches()
	}
	for m := range d.images {
		d.destroyImage(m)
	}
	for _, t := range d.types {
		for _, p := range []*pool{&t.buffers, &t.images} {
			for b := range p.blocks {
				d.freeBlock(b)
			}
		}
	}
	d.takeOut(d.trash)
	if d.driver != nil {
		d.vk.DestroyDevice(d.handle)
		d.driver.Close()
	}
	return err
}

// remember notes a lost device, and returns its argument.
func (d *Device) remember(err error) error {
	if err != nil && d.err == nil && errors.Is(err, gpu.ErrDeviceLost) {
		d.err = err
		d.changed.Broadcast()
	}
	return err
}

// unlocked runs slow work without the device's lock, unless the device is closed. Close waits for
// it, so the work may use handles and mapped memory; the result says if the device still works.
func (d *Device) unlocked(work func()) (err error) {
	if d.closed {
		return d.err
	}
	t := d.trash
	d.trash = trash{}
	d.outside++
	d.mu.Unlock()
	defer func() {
		d.mu.Lock()
		d.outside--
		d.changed.Broadcast()
		err = d.err
	}()
	d.takeOut(t)
	work()
	return nil
}

// call is unlocked for calls of the driver, which may fail.
func (d *Device) call(work func() error) (err error) {
	if deviceErr := d.unlocked(func() { err = work() }); deviceErr != nil {
		return deviceErr
	}
	return d.remember(err)
}

// unlock drops the device's lock at the end of a call, and takes out the trash.
func (d *Device) unlock() {
	if !d.trash.isEmpty() {
		_ = d.unlocked(func() {}) // The next call reports a device that no longer works.
	}
	d.mu.Unlock()
}

// checkMisc refuses the flags that Vulkan offers only through extensions.
func checkMisc(misc gpu.Misc) error {
	const resourceClamp = 0x80 // a sampler's minLod, in Vulkan
	const known = gpu.MiscGenerateMips | gpu.MiscTextureCube | gpu.MiscDrawIndirectArgs | gpu.MiscAllowRawViews | gpu.MiscStructured | resourceClamp
	if misc&^known != 0 {
		return gpu.ErrNotImplemented.Errorf("MiscFlags %#x: the Vulkan back end has no shared, tiled, protected or GDI resources", uint32(misc&^known))
	}
	return nil
}
