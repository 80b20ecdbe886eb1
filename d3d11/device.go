package d3d11

import (
	"cmp"
	"errors"

	"github.com/texkiln/texkiln/gpu"
)

// Options choose the rules that a [Device] applies. Zero means the back end's
// own. A lower value imitates an older machine; with a higher one, the back end
// still refuses what it cannot do.
type Options struct {
	FeatureLevel FeatureLevel
	Runtime      Runtime
	// Features, if not nil, replaces the optional features that the driver reports.
	Features *gpu.Options
}

// A Device validates calls and passes them to a back end.
type Device struct {
	backEnd  gpu.Device
	level    FeatureLevel
	runtime  Runtime
	features gpu.Options

	lacks     facts // what the rules need to know of the above
	knownBind BindFlags
	knownMisc MiscFlags
}

// NewDevice returns a device that works on a back end, which the caller still owns.
func NewDevice(backEnd gpu.Device, opts Options) *Device {
	var caps gpu.Caps
	if backEnd != nil {
		caps = backEnd.Caps()
	}
	d := &Device{
		backEnd: backEnd,
		level:   cmp.Or(opts.FeatureLevel, FeatureLevel(caps.FeatureLevel), FeatureLevel11_0),
		runtime: cmp.Or(opts.Runtime, Runtime11_0+Runtime(caps.Runtime)),
	}
	d.features = featuresAt(*cmp.Or(opts.Features, &caps.Options), d.level, d.runtime)
	d.lacks = fact(level9, d.level < FeatureLevel10_0) |
		fact(below11, d.level < FeatureLevel11_0) |
		fact(noCompute, !d.features.RawAndStructured) |
		fact(noOffsets, !d.features.ConstantBufferOffsetting) |
		fact(noMapOnDefault, !d.features.MapOnDefaultBuffers) |
		fact(noTiles, d.features.TiledResourcesTier == 0)
	for _, added := range flagsByRuntime {
		if d.runtime >= added.runtime {
			d.knownBind |= added.bind
			d.knownMisc |= added.misc
		}
	}
	return d
}

var flagsByRuntime = [...]struct {
	runtime Runtime
	bind    BindFlags
	misc    MiscFlags
}{
	{Runtime11_0, 0xff, 0x3f7},
	{Runtime11_1, BindDecoder | BindVideoEncoder,
		MiscSharedNTHandle | MiscRestrictedContent | MiscRestrictSharedResource | MiscRestrictSharedResourceDriver | MiscGuarded},
	{Runtime11_2, 0, MiscTilePool | MiscTiled},
	{Runtime11_3, 0, MiscHWProtected},
}

// featuresAt adds to a driver's options what a level and runtime promise, and
// takes away what they rule out.
func featuresAt(o gpu.Options, level FeatureLevel, runtime Runtime) gpu.Options {
	o.RawAndStructured = level >= FeatureLevel11_0 || level >= FeatureLevel10_0 && o.RawAndStructured
	if level < FeatureLevel10_0 || level >= FeatureLevel11_1 {
		o.ConstantBufferOffsetting, o.ConstantBufferPartialUpdate, o.MapNoOverwriteOnConstantBuffer = true, true, true
	}
	if runtime < Runtime11_1 {
		return gpu.Options{RawAndStructured: o.RawAndStructured}
	}
	if runtime < Runtime11_2 || level < FeatureLevel11_0 {
		o.MapOnDefaultBuffers, o.TiledResourcesTier = false, 0
	}
	return o
}

// FeatureLevel returns the level whose rules apply.
func (d *Device) FeatureLevel() FeatureLevel { return d.level }

// Runtime returns the runtime whose rules apply.
func (d *Device) Runtime() Runtime { return d.runtime }

// Features returns the optional features that are on, as CheckFeatureSupport does.
func (d *Device) Features() gpu.Options { return d.features }

// Flush hands pending uploads and copies to the GPU. Call it before submitting
// work of your own that uses their results.
func (d *Device) Flush() error {
	if d.backEnd == nil {
		return noBackEnd()
	}
	return translate(d.backEnd.Flush())
}

func noBackEnd() error { return invalid("the device has no back end") }

func invalid(format string, args ...any) error { return gpu.ErrInvalidArg.Errorf(format, args...) }

// translate gives a back end's error the result that Direct3D 11 has for it.
func translate(err error) error {
	if err == nil {
		return nil
	}
	switch gpu.ResultOf(err) {
	case gpu.ErrOutOfVideoMemory:
		return &gpu.Error{Result: gpu.ErrOutOfMemory, Reason: reasonOf(err)}
	case gpu.ErrDeviceLost:
		return &gpu.Error{Result: gpu.ErrDeviceRemoved, Reason: reasonOf(err)}
	case gpu.ErrInvalidCall:
		return &gpu.Error{Result: gpu.ErrInvalidArg, Reason: reasonOf(err)}
	}
	return err
}

// reasonOf returns an error without its result.
func reasonOf(err error) error {
	if e, ok := errors.AsType[*gpu.Error](err); ok {
		return e.Reason
	}
	return err
}
