package dx9

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/internal/conformance"
	"github.com/texkiln/texkiln/internal/com"
	"github.com/texkiln/texkiln/internal/com/comtest"
	"github.com/texkiln/texkiln/internal/devicetest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

const deviceSlots = 119 // of IDirect3DDevice9

func open(t *testing.T, opts Options) *Device {
	d, err := Open(opts)
	if err != nil {
		devicetest.Unavailable(t, err)
	}
	t.Cleanup(func() { d.Close() })
	return d
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func square(format pixel.Format, edge int, pool gpu.Pool) gpu.TextureDesc {
	return gpu.TextureDesc{Pool: pool, Desc: texture.Desc{Format: format, Width: edge, Height: edge, Depth: 1, Items: 1, Levels: 1}}
}

func TestConformance(t *testing.T) { conformance.Run(t, open(t, Options{})) }

// unmanaged stands in for the pool that 9Ex lacks, so that the whole suite can run.
type unmanaged struct{ *Device }

func (d unmanaged) NewTexture(desc gpu.TextureDesc, data []byte) (gpu.Texture, error) {
	asked := desc
	if desc.Pool == gpu.PoolManaged {
		desc.Pool = gpu.PoolDefault
	}
	tex, err := d.Device.NewTexture(desc, data)
	if err == nil {
		tex.(*Texture).desc = asked
	}
	return tex, err
}

func (d unmanaged) BeginTexture(desc gpu.TextureDesc) (gpu.Upload, error) {
	if desc.Pool == gpu.PoolManaged {
		return nil, gpu.ErrNeedsWhole
	}
	return d.Device.BeginTexture(desc)
}

type heldLock struct{ held bool }

func (l *heldLock) Lock()   { l.held = true }
func (l *heldLock) Unlock() { l.held = false }

// A spy is zeros that note where they were read to.
type spy func(dst []byte)

func (s spy) ReadAt(dst []byte, offset int64) (int, error) {
	s(dst)
	return gpu.Zeros{}.ReadAt(dst, offset)
}

func TestAnUploadReadsIntoTheTextureWithoutTheLock(t *testing.T) {
	var lock heldLock
	d, err := Adopt(open(t, Options{}).Native(), &lock)
	must(t, err)
	defer d.Close()
	before := comtest.References(d.Native())
	for _, pool := range []gpu.Pool{gpu.PoolManaged, gpu.PoolDefault} {
		desc, reads := square(pixel.BC3, 512, pool), 0
		up, err := d.BeginTexture(desc)
		must(t, err)
		must(t, up.Fill(0, desc.Bytes(), spy(func(dst []byte) {
			if reads++; lock.held || &dst[0] != &up.(*upload).locked[0].Pix[0] {
				t.Errorf("in pool %d, a read is under the lock or not into the level", pool)
			}
		})))
		if up.Cancel(); reads != 1 || comtest.References(d.Native()) != before {
			t.Errorf("in pool %d, there were %d reads, or Cancel left a texture", pool, reads)
		}
	}
}

func TestConformanceEx(t *testing.T) {
	d := open(t, Options{Ex: true})
	_, err := d.NewTexture(square(pixel.BGRA8, 4, gpu.PoolManaged), nil)
	if !errors.Is(err, gpu.ErrInvalidCall) || !strings.Contains(err.Error(), "9Ex") {
		t.Errorf("the managed pool: got %v", err)
	}
	conformance.Run(t, unmanaged{d})
}

func TestWhatItCannotDo(t *testing.T) {
	d := open(t, Options{})
	device := d3d11.NewDevice(d, d3d11.Options{FeatureLevel: d3d11.FeatureLevel11_0})
	_, structured := device.CreateBuffer(d3d11.BufferDesc{ByteWidth: 16, MiscFlags: d3d11.MiscBufferStructured, StructureByteStride: 4}, nil)
	_, resource := device.CreateBuffer(d3d11.BufferDesc{ByteWidth: 16, BindFlags: d3d11.BindShaderResource}, nil)
	_, bc7 := d.NewTexture(square(pixel.BC7, 4, gpu.PoolScratch), nil)
	_, bc5 := d.NewTexture(square(pixel.BC5, 4, gpu.PoolManaged), nil)
	for _, err := range []error{structured, resource, bc7, bc5} {
		if !errors.Is(err, gpu.ErrNotAvailable) || !strings.Contains(err.Error(), "Direct3D 9") {
			t.Errorf("got %v", err)
		}
	}
}

func TestIndexFormat(t *testing.T) {
	const getDesc = 13
	device := d3d11.NewDevice(open(t, Options{}), d3d11.Options{})
	desc := d3d11.BufferDesc{BindFlags: d3d11.BindIndexBuffer}
	short, err := d3d11.CreateBufferFrom(device, desc, []uint16{0, 1, 2})
	must(t, err)
	long, err := d3d11.CreateBufferFrom(device, desc, []uint32{0, 1, 2})
	must(t, err)
	for want, b := range map[uint32]*d3d11.Buffer{formatIndex16: short, formatIndex32: long} {
		var got [5]uint32 // D3DINDEXBUFFER_DESC
		(*com.Object)(b.Resource().(*Buffer).Native()).Call(getDesc, uintptr(unsafe.Pointer(&got)))
		if got[0] != want {
			t.Errorf("the format is %d, want %d", got[0], want)
		}
	}
}

func TestAdoption(t *testing.T) {
	engine := open(t, Options{})
	before := comtest.References(engine.Native())
	d, err := Adopt(engine.Native(), nil)
	must(t, err)
	desc, texels := square(pixel.BGRA8, 2, gpu.PoolDefault), []byte("0123456789abcdef")
	tex, err := d.NewTexture(desc, texels)
	must(t, err)
	_, err = d.NewTexture(square(pixel.BC1, 4, gpu.PoolDefault), nil) // left for Close, with its twin
	must(t, err)
	native := tex.(*Texture).Detach()
	must(t, d.Close())
	if n := comtest.References(native); n != 1 || tex.(*Texture).Detach() != nil {
		t.Errorf("a detached texture has %d references", n)
	}

	d, err = AdoptDeviceOf(native)
	must(t, err)
	again, err := d.AdoptTexture(native)
	must(t, err)
	got, err := gpu.ReadBack(again)
	must(t, err)
	if again.Desc() != desc || !bytes.Equal(got.Data, texels) {
		t.Errorf("got %+v with %q", again.Desc(), got.Data)
	}
	must(t, d.Close())
	(*com.Object)(native).Release()
	if after := comtest.References(engine.Native()); after != before {
		t.Errorf("the device had %d references and has %d", before, after)
	}
}

func TestLostDevice(t *testing.T) {
	d := open(t, Options{})
	inDefault, err := d.NewTexture(square(pixel.BGRA8, 4, gpu.PoolDefault), nil)
	must(t, err)
	var home uint32
	d.home.run(func() { home = windows.GetCurrentThreadId() })
	before := comtest.References(d.Native())
	for _, state := range []uintptr{0x88760868, 0x88760869} { // DEVICELOST and DEVICENOTRESET
		restore := comtest.Replace(d.Native(), deviceSlots, testCooperativeLevel, func(uintptr) uintptr {
			if windows.GetCurrentThreadId() != home {
				return uintptr(gpu.ErrInvalidCall)
			}
			return state
		})
		_, creating := d.NewTexture(square(pixel.BC1, 4, gpu.PoolDefault), nil)
		_, reading := gpu.ReadBack(inDefault)
		for _, err := range []error{d.Flush(), creating, reading, inDefault.Write(0, 0, texture.NewSurface(pixel.BGRA8, 4, 4, 1))} {
			if !errors.Is(err, gpu.ErrDeviceLost) {
				t.Errorf("state %#x: got %v", state, err)
			}
		}
		managed, err := d.NewTexture(square(pixel.BGRA8, 4, gpu.PoolManaged), nil)
		must(t, err)
		managed.Release()
		restore()
	}
	if after := comtest.References(d.Native()); after != before {
		t.Errorf("the device had %d references and has %d", before, after)
	}
}

func TestOutOfMemory(t *testing.T) {
	const bufferSlots, surfaceSlots = 14, 17
	d := open(t, Options{})
	device := d3d11.NewDevice(d, d3d11.Options{})
	desc := d3d11.BufferDesc{ByteWidth: 16, BindFlags: d3d11.BindVertexBuffer}
	want := func(what string, err error) {
		t.Helper()
		if gpu.ResultOf(err) != gpu.ErrOutOfMemory {
			t.Errorf("%s: got %v", what, err)
		}
	}
	for _, result := range []gpu.Result{gpu.ErrOutOfMemory, gpu.ErrOutOfVideoMemory} {
		restore := comtest.Replace(d.Native(), deviceSlots, createVertexBuffer, func(_, _, _, _, _, _, _ uintptr) uintptr { return uintptr(result) })
		_, err := device.CreateBuffer(desc, nil)
		restore()
		want(result.Error(), err)
	}

	b, err := device.CreateBuffer(desc, nil)
	must(t, err)
	defer comtest.Replace(b.Resource().(*Buffer).Native(), bufferSlots, bufferLock, func(_, _, _, _, _ uintptr) uintptr { return 0 })()
	want("a buffer's lock that gives no address", b.UpdateSubresource(nil, make([]byte, 16)))

	texels := texture.NewSurface(pixel.BGRA8, 4, 4, 1)
	p, err := d.newStaging(texels)
	must(t, err)
	defer p.native.Release()
	defer comtest.Replace(unsafe.Pointer(p.native), surfaceSlots, surfaceLock, func(_, _, _, _ uintptr) uintptr { return 0 })()
	want("a surface's lock that gives no address", p.write(0, 0, 0, texels))
}
