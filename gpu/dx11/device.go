package dx11

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/internal/com"
)

// A Device is a [gpu.Device] on an ID3D11Device.
type Device struct {
	owner           com.Owner
	native, context *com.Object
	caps            gpu.Caps
	singleThreaded  bool
	scratch         *memory.Device
	undestroyed     int64 // the bytes released since our last flush

	// Arguments of the context's methods live here, so that the calls allocate nothing.
	mapped subresource
	box    box
}

var _ gpu.Device = (*Device)(nil)

// Options say which device [Open] makes. The zero value is the default.
type Options struct {
	// FeatureLevel is a D3D_FEATURE_LEVEL, such as 0xb000. Zero is the highest there is.
	FeatureLevel uint32
	// Software asks for WARP, which is otherwise used only if there is no GPU.
	Software bool
	// Debug turns on the debug layer.
	Debug bool
}

// Open makes a device on the default adapter.
func Open(opts Options) (*Device, error) {
	if err := com.Available("Direct3D 11"); err != nil {
		return nil, err
	}
	create, err := com.Proc("d3d11.dll", "D3D11CreateDevice")
	if err != nil {
		return nil, err
	}
	levels := []uint32{level121, level120, level111, level110, level101, level100, level93, level92, level91}
	if opts.FeatureLevel != 0 {
		if !slices.Contains(levels, opts.FeatureLevel) {
			return nil, gpu.ErrInvalidArg.Errorf("%#x is not a feature level of Direct3D 11", opts.FeatureLevel)
		}
		levels = []uint32{opts.FeatureLevel}
	}
	drivers, flags := []uintptr{driverHardware, driverWARP}, uintptr(0)
	if opts.Software {
		drivers = drivers[1:]
	}
	if opts.Debug {
		flags = createDebug
	}
	var native *com.Object
	err = com.OpenDevice(11, func() (err error) {
		for _, driver := range drivers {
			err = create.Call(0, driver, 0, flags, uintptr(unsafe.Pointer(&levels[0])), uintptr(len(levels)),
				sdkVersion, uintptr(unsafe.Pointer(&native)), 0, 0).Err("D3D11CreateDevice")
			if err == nil {
				break
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	defer native.Release()
	return Adopt(unsafe.Pointer(native), nil)
}

// Adopt works on the caller's ID3D11Device, which stays the caller's to release.
// If lock is not nil, it is held around every use of the immediate context, so
// the caller must not hold it while it calls anything here but a Native method.
func Adopt(device unsafe.Pointer, lock sync.Locker) (*Device, error) {
	if err := com.Available("Direct3D 11"); err != nil {
		return nil, err
	}
	if device == nil {
		return nil, gpu.ErrInvalidArg.Errorf("the ID3D11Device is nil")
	}
	if lock != nil {
		lock.Lock()
		defer lock.Unlock()
	}
	d := &Device{native: (*com.Object)(device).Query(iidDevice), scratch: memory.New(memory.Options{})}
	if d.native == nil {
		return nil, gpu.ErrInvalidArg.Errorf("the object is not an ID3D11Device")
	}
	d.owner.Shared = lock
	d.native.Call(getImmediateContext, uintptr(unsafe.Pointer(&d.context)))
	d.singleThreaded = d.native.Call(getCreationFlags)&createSingleThreaded != 0
	d.caps = readCaps(d.native)
	return d, nil
}

// Native returns the ID3D11Device, which is valid until Close.
func (d *Device) Native() unsafe.Pointer { return unsafe.Pointer(d.native) }

// NativeContext returns the immediate ID3D11DeviceContext, which is valid until Close.
func (d *Device) NativeContext() unsafe.Pointer { return unsafe.Pointer(d.context) }

// Caps returns what the device can do.
func (d *Device) Caps() gpu.Caps { return d.caps }

// Flush sends queued commands to the GPU, and reports a removed device. Work
// that the caller does on the immediate context needs no Flush to see ours.
func (d *Device) Flush() error {
	if err := d.owner.Enter(nil); err != nil {
		return err
	}
	defer d.owner.Leave()
	d.flush()
	return d.removed("Flush")
}

func (d *Device) flush() {
	d.context.CallHeap(flush)
	d.undestroyed = 0
}

// release frees a resource of some bytes, unless it has been freed.
func (d *Device) release(h *com.Held, size int64) {
	if d.owner.Enter(h) == nil {
		defer d.owner.Leave()
		d.owner.Remove(h)
		d.released(size)
	}
}

// released bounds the memory of a program that neither presents nor flushes, because
// Direct3D 11 may put off destroying a resource until the next flush.
func (d *Device) released(size int64) {
	const limit, page = 64 << 20, 4096 // The smallest resource costs about a page.
	if d.undestroyed += max(size, page); d.undestroyed >= limit {
		d.flush()
	}
}

// Close releases every resource that remains, and this package's references to
// the device.
func (d *Device) Close() error {
	d.owner.Close(func() {
		d.context.Release()
		d.native.Release()
	})
	return d.scratch.Close()
}

// removed stands in for the result that a method of the context does not return.
func (d *Device) removed(method string) error {
	reason := d.native.CallHeap(getDeviceRemovedReason)
	err := reason.Err(method)
	if err != nil && gpu.ResultOf(err) != gpu.ErrDeviceRemoved {
		return gpu.ErrDeviceRemoved.Errorf("%s failed: the device was removed because of %w", method, gpu.Result(reason))
	}
	return err
}

// enter begins a call, with the context if it is needed. A single-threaded
// device must be treated as its context is.
func (d *Device) enter(context bool) error {
	if context || d.singleThreaded {
		return d.owner.Enter(nil)
	}
	return d.owner.Visit()
}

func (d *Device) leave(context bool) {
	if context || d.singleThreaded {
		d.owner.Leave()
	} else {
		d.owner.EndVisit()
	}
}

func (d *Device) mapSubresource(resource *com.Object, index int, mode gpu.MapMode, flags uintptr) (subresource, error) {
	result := d.context.CallHeap(mapResource, resource.Addr(), uintptr(index), uintptr(mode), flags, uintptr(unsafe.Pointer(&d.mapped)))
	mapped := d.mapped
	d.mapped = subresource{} // the collector must not meet the address once it is unmapped
	if !result.Failed() && mapped.pData == nil {
		d.unmap(resource, index)
		return mapped, com.NoAddress("Map")
	}
	return mapped, result.Err("Map")
}

func (d *Device) unmap(resource *com.Object, index int) {
	d.context.CallHeap(unmapResource, resource.Addr(), uintptr(index))
}
