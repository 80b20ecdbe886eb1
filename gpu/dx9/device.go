package dx9

import (
	"runtime"
	"sync"
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/com"
)

// A Device is a [gpu.Device] on an IDirect3DDevice9.
type Device struct {
	owner  com.Owner
	native *com.Object
	ex     *com.Object // the same device as 9Ex, or nil
	home   homeThread  // nil if the device is adopted

	asked sync.Once
	known *adapter // use Device.adapter
}

var _ gpu.Device = (*Device)(nil)

// A homeThread runs the calls that Direct3D 9 takes only from the thread that
// made the device: TestCooperativeLevel and the last Release.
type homeThread chan func()

func (h homeThread) run(call func()) {
	if h == nil {
		call()
		return
	}
	done := make(chan struct{})
	h <- func() { call(); close(done) }
	<-done
}

// Options say which device [Open] makes. The zero value is the default.
type Options struct {
	// Ex asks for Direct3D 9Ex, which has no managed pool and is not lost when the screen locks.
	Ex bool
}

// Open makes a windowed device on the default adapter. It shows no window.
func Open(opts Options) (d *Device, err error) {
	if err := com.Available("Direct3D 9"); err != nil {
		return nil, err
	}
	home := make(homeThread)
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		for call := range home {
			call()
		}
	}()
	home.run(func() {
		var native *com.Object
		err = com.OpenDevice(9, func() (err error) {
			native, err = create(opts.Ex)
			return err
		})
		if err == nil {
			defer native.Release()
			d, err = Adopt(unsafe.Pointer(native), nil)
		}
	})
	if err != nil {
		close(home)
		return nil, err
	}
	d.home = home
	return d, nil
}

func create(ex bool) (native *com.Object, err error) {
	factory, err := createFactory(ex)
	if err != nil {
		return nil, err
	}
	defer factory.Release()
	window := com.DesktopWindow()
	for _, processing := range [...]uintptr{createHardware, createSoftware} {
		// Without FPU_PRESERVE, a 32-bit thread would be left in single precision.
		flags := processing | createMultithreaded | createFPUPreserve | createLeaveWindow
		params := presentParameters{BackBufferWidth: 1, BackBufferHeight: 1, SwapEffect: swapDiscard, hDeviceWindow: window, Windowed: 1}
		var result com.Result
		if ex {
			result = factory.Call(createDeviceEx, 0, deviceHAL, window, flags, uintptr(unsafe.Pointer(&params)), 0, uintptr(unsafe.Pointer(&native)))
		} else {
			result = factory.Call(createDevice, 0, deviceHAL, window, flags, uintptr(unsafe.Pointer(&params)), uintptr(unsafe.Pointer(&native)))
		}
		if err = result.Err("Direct3D 9's CreateDevice"); err == nil {
			return native, nil
		}
	}
	return nil, err
}

func createFactory(ex bool) (factory *com.Object, err error) {
	name := "Direct3DCreate9"
	if ex {
		name += "Ex"
	}
	proc, err := com.Proc("d3d9.dll", name)
	if err != nil {
		return nil, err
	}
	if ex {
		proc.Call(sdkVersion, uintptr(unsafe.Pointer(&factory)))
	} else {
		factory = proc.New(sdkVersion)
	}
	if factory == nil {
		return nil, gpu.ErrNotAvailable.Errorf("%s failed: there is no display, or no driver for it", name)
	}
	return factory, nil
}

func checkAdoptable(object unsafe.Pointer, what string) error {
	if err := com.Available("Direct3D 9"); err != nil {
		return err
	}
	if object == nil {
		return gpu.ErrInvalidCall.Errorf("the %s is null", what)
	}
	return nil
}

// Adopt works on the caller's IDirect3DDevice9 or 9Ex, which stays the caller's
// to release. If lock is not nil, it is held around every use of the device, so
// the caller must not hold it while it calls anything here but a Native method.
func Adopt(device unsafe.Pointer, lock sync.Locker) (*Device, error) {
	if err := checkAdoptable(device, "device"); err != nil {
		return nil, err
	}
	if lock != nil {
		lock.Lock()
		defer lock.Unlock()
	}
	d := newDevice((*com.Object)(device).AddRef())
	d.owner.Shared = lock
	if err := d.adapter().err; err != nil {
		d.release()
		return nil, err
	}
	return d, nil
}

// AdoptDeviceOf adopts the device of a texture, surface or volume, as [Adopt] does with no lock.
// It is quicker, because it asks what the device can do only when that is needed.
func AdoptDeviceOf(resource unsafe.Pointer) (*Device, error) {
	if err := checkAdoptable(resource, "texture, surface or volume"); err != nil {
		return nil, err
	}
	var native *com.Object
	if err := (*com.Object)(resource).Call(getDevice, uintptr(unsafe.Pointer(&native))).Err("GetDevice"); err != nil {
		return nil, err
	}
	return newDevice(native), nil
}

// newDevice takes over a reference. The pointer is used as it is, because asking
// a proxy for its interface may give what is behind it.
func newDevice(native *com.Object) *Device {
	return &Device{native: native, ex: native.Query(iidDeviceEx)}
}

// Native returns the IDirect3DDevice9, which is valid until Close.
func (d *Device) Native() unsafe.Pointer { return unsafe.Pointer(d.native) }

// Caps returns what the device can do.
func (d *Device) Caps() gpu.Caps { return d.adapter().caps }

// Flush reports a lost device. Direct3D 9 orders the caller's work after ours by itself.
func (d *Device) Flush() error {
	if err := d.owner.Enter(nil); err != nil {
		return err
	}
	defer d.owner.Leave()
	return d.lost()
}

// lost is needed because a lost device takes uploads and locks, and drops them.
func (d *Device) lost() error {
	var state com.Result
	if d.ex != nil {
		state = d.ex.CallHeap(checkDeviceState, 0)
	} else {
		d.home.run(func() { state = d.native.CallHeap(testCooperativeLevel) })
	}
	// Other failures say only that the question came from another thread than the device's own.
	if err := state.Err("using the default pool"); gpu.ResultOf(err) == gpu.ErrDeviceLost {
		return err
	}
	return nil
}

// explain returns the loss of the device, which causes errors of all kinds, or else err.
func (d *Device) explain(pool gpu.Pool, err error) error {
	if pool == gpu.PoolDefault {
		if lost := d.lost(); lost != nil {
			return lost
		}
	}
	return err
}

// Close releases every resource that remains, and this package's references to
// the device.
func (d *Device) Close() error {
	d.owner.Close(func() {
		d.home.run(d.release)
		if d.home != nil {
			close(d.home)
		}
	})
	return nil
}

func (d *Device) release() {
	d.asked.Do(func() { d.known = new(adapter) }) // it is too late to ask
	d.ex.Release()
	d.native.Release()
	d.known.factory.Release()
}
