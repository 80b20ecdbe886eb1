package dx11

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/internal/conformance"
	"github.com/texkiln/texkiln/internal/com"
	"github.com/texkiln/texkiln/internal/com/comtest"
	"github.com/texkiln/texkiln/internal/devicetest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

const deviceSlots, contextSlots = 43, 115 // of ID3D11Device and ID3D11DeviceContext

func open(t testing.TB, opts Options) *Device {
	d, err := Open(opts)
	if err != nil {
		devicetest.Unavailable(t, err)
	}
	t.Cleanup(func() { d.Close() })
	return d
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func flat(format pixel.Format, width, height int) gpu.TextureDesc {
	return gpu.TextureDesc{Desc: texture.Desc{Format: format, Width: width, Height: height, Depth: 1, Items: 1, Levels: 1}}
}

var vertices = gpu.BufferDesc{Size: 64, Flags: gpu.Flags{Bind: gpu.BindVertexBuffer}}

// underWine leaves out compressed volumes, which Wine decompresses for OpenGL and cannot give back.
type underWine struct{ *Device }

func (d underWine) Supports(format pixel.Format, shape texture.Shape, usage gpu.Usage) bool {
	return (shape != texture.Volume || !format.Compressed()) && d.Device.Supports(format, shape, usage)
}

func TestConformance(t *testing.T) {
	d := open(t, Options{})
	if _, err := com.Proc("ntdll.dll", "wine_get_version"); err == nil {
		conformance.Run(t, underWine{d})
	} else {
		conformance.Run(t, d)
	}
}

func TestFeatureLevel9(t *testing.T) {
	d := open(t, Options{FeatureLevel: level91, Software: true})
	if c := d.Caps(); c.FeatureLevel != level91 || c.MaxWidth != 2048 || c.MaxCubeEdge != 512 || !c.Pow2 || c.MaxItems != 0 {
		t.Errorf("got %+v", c)
	}
	tex, err := d.NewTexture(flat(pixel.BGRA8, 4, 4), nil)
	must(t, err)
	if _, err := gpu.ReadBack(tex); !errors.Is(err, gpu.ErrUnsupported) {
		t.Errorf("ReadBack: got %v", err)
	}
	if _, err := Open(Options{FeatureLevel: 11}); !errors.Is(err, gpu.ErrInvalidArg) {
		t.Errorf("feature level 11: got %v", err)
	}
}

// stored reads a level of the native texture, which is what a shader samples.
func stored(t *testing.T, tex gpu.Texture, level int) texture.Surface {
	raw := *tex.(*Texture)
	raw.desc.Desc, raw.storage = raw.stored, storage{format: raw.stored.Format}
	w, h, _ := raw.stored.Size(level)
	s := texture.NewSurface(raw.NativeFormat(), w, h, 1)
	must(t, raw.Read(0, level, s))
	return s
}

func TestSamplesAsDirect3D9(t *testing.T) {
	d := open(t, Options{})
	for _, c := range []struct {
		format, native pixel.Format
		given, want    string
	}{
		{pixel.L8, pixel.RGBA8, "a", "aaa\xff"},
		{pixel.LA8, pixel.RGBA8, "ab", "aaab"},
		{pixel.L16, pixel.RGBA16, "ab", "ababab\xff\xff"},
		{pixel.RGBX8, pixel.BGRX8, "rgb\xff", "bgr\xff"},
		{pixel.RG16, pixel.RGBA16, "abcd", "abcd\xff\xff\xff\xff"},
		{pixel.RG8S, pixel.RGBA8S, "\x80b", "\x80b\x7f\x7f"},
		{pixel.RG16S, pixel.RGBA16S, "abcd", "abcd\xff\x7f\xff\x7f"},
		{pixel.R16F, pixel.RGBA16F, "ab", "ab\x00\x3c\x00\x3c\x00\x3c"},
		{pixel.RG16F, pixel.RGBA16F, "abcd", "abcd\x00\x3c\x00\x3c"},
		{pixel.R32F, pixel.RGBA32F, "abcd", "abcd\x00\x00\x80\x3f\x00\x00\x80\x3f\x00\x00\x80\x3f"},
		{pixel.RG32F, pixel.RGBA32F, "abcdefgh", "abcdefgh\x00\x00\x80\x3f\x00\x00\x80\x3f"},
	} {
		desc := flat(c.format, 1, 1)
		tex, err := d.NewTexture(desc, []byte(c.given))
		must(t, err)
		if got := stored(t, tex, 0); got.Format != c.native || string(got.Pix) != c.want {
			t.Errorf("%v is stored as %v %q, want %v %q", c.format, got.Format, got.Pix, c.native, c.want)
		}

		// What is asked for in Direct3D 11's own terms samples in them too.
		desc.Sampling = gpu.MissingIsZero
		tex, err = d.NewTexture(desc, nil)
		must(t, err)
		if got := tex.(*Texture).NativeFormat(); (got == c.format) != (c.format.Info().DXGI != 0) {
			t.Errorf("with MissingIsZero, %v is stored as %v", c.format, got)
		}
	}
	for _, format := range []pixel.Format{pixel.BGR5X1, pixel.BGRX4, pixel.LA4, pixel.P8, pixel.YUY2} {
		if _, err := d.NewTexture(flat(format, 2, 2), nil); d.Supports(format, texture.Flat, 0) || !errors.Is(err, gpu.ErrNotAvailable) {
			t.Errorf("%v: got %v", format, err)
		}
	}
}

func TestScratchIsFreeOfLimits(t *testing.T) {
	desc := flat(pixel.BGR8, 20000, 1)
	desc.Pool = gpu.PoolScratch
	_, err := open(t, Options{}).NewTexture(desc, nil)
	must(t, err)
}

func TestAutomaticMips(t *testing.T) {
	desc := flat(pixel.RGBA8, 2, 1)
	desc.Usage = gpu.UsageAutoGenMipmap
	tex, err := open(t, Options{}).NewTexture(desc, []byte{0, 20, 40, 60, 100, 120, 140, 160})
	must(t, err)
	if got := stored(t, tex, 1).Pix; !bytes.Equal(got, []byte{50, 70, 90, 110}) {
		t.Errorf("level 1 is %v", got)
	}
	must(t, tex.Write(0, 0, texture.NewSurface(pixel.RGBA8, 2, 1, 1)))
	if got := stored(t, tex, 1).Pix; !bytes.Equal(got, make([]byte, 4)) {
		t.Errorf("after Write, level 1 is %v", got)
	}
}

type countingLock struct{ taken, held int }

func (l *countingLock) Lock()   { l.taken++; l.held++ }
func (l *countingLock) Unlock() { l.held-- }

func TestAdoption(t *testing.T) {
	engine := open(t, Options{})
	before := comtest.References(engine.Native())
	var lock countingLock
	d, err := Adopt(engine.Native(), &lock)
	must(t, err)
	if d.NativeContext() != engine.NativeContext() {
		t.Error("the contexts differ")
	}
	b, err := d.NewBuffer(vertices, nil)
	must(t, err)
	tex, err := d.NewTexture(flat(pixel.BC1, 4, 4), nil)
	must(t, err)
	kept := (*com.Object)(b.(*Buffer).Native()).AddRef()
	if lock.taken != 1 /* by Adopt */ {
		t.Error("making resources took the lock")
	}
	must(t, b.Write(0, []byte{1}))
	if lock.taken != 2 || lock.held != 0 {
		t.Errorf("after Write the lock was taken %d times and is held %d", lock.taken, lock.held)
	}
	if _, err := Adopt(tex.(*Texture).Native(), nil); !errors.Is(err, gpu.ErrInvalidArg) {
		t.Errorf("adopting a texture: got %v", err)
	}
	must(t, d.Close())
	if b.(*Buffer).Native() != nil || tex.(*Texture).Native() != nil || kept.Release() != 0 {
		t.Error("Close did not drop exactly its own references")
	}
	if after := comtest.References(engine.Native()); after != before {
		t.Errorf("the device had %d references and has %d", before, after)
	}
	must(t, engine.Flush())
}

// onThread returns a function that makes calls on a thread of its own.
func onThread(t *testing.T) func(func()) {
	calls, done := make(chan func()), make(chan struct{})
	t.Cleanup(func() { close(calls) })
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		for call := range calls {
			call()
			done <- struct{}{}
		}
	}()
	return func(call func()) { calls <- call; <-done }
}

// Wine without its command thread would never return from Close.
func TestDevicesAreUsedAndClosedOnAnyThread(t *testing.T) {
	threads := []func(func()){onThread(t), onThread(t), onThread(t)}
	var devices []*Device
	for i := range 2 {
		var d *Device
		var err error
		if threads[i](func() { d, err = Open(Options{}) }); err != nil {
			devicetest.Unavailable(t, err)
		}
		devices = append(devices, d)
		for _, on := range threads {
			for _, d := range devices {
				on(func() {
					var tex gpu.Texture
					if tex, err = d.NewTexture(flat(pixel.RGBA8, 4, 4), nil); err == nil {
						_, err = gpu.ReadBack(tex)
					}
				})
				must(t, err)
			}
		}
	}
	for i, d := range devices {
		threads[i+1](func() { d.Close() })
		if d.Flush() == nil {
			t.Error("a closed device works")
		}
	}
}

func TestALargeTextureGoesInPiecesUnderTheLock(t *testing.T) {
	engine := open(t, Options{})
	desc := flat(pixel.BC3, 4100, 6400) // whose lower levels end in parts of blocks
	desc.Levels = 13
	if _, err := engine.BeginTexture(desc); !errors.Is(err, gpu.ErrNeedsWhole) {
		t.Errorf("with no lock for the context: %v", err)
	}
	var lock countingLock
	d, err := Adopt(engine.Native(), &lock)
	must(t, err)
	defer d.Close()
	want := make([]byte, desc.Bytes())
	_, _ = rand.NewChaCha8([32]byte{}).Read(want)

	before := comtest.References(d.Native())
	cancelled, err := d.BeginTexture(desc)
	must(t, err)
	must(t, cancelled.Fill(0, int64(desc.Layout(0).Pitch), bytes.NewReader(want)))
	if cancelled.Cancel(); comtest.References(d.Native()) != before {
		t.Error("a cancelled upload left resources")
	}

	up, err := d.BeginTexture(desc)
	must(t, err)
	lock.taken = 0
	top := desc.Offset(0, 1)
	if must(t, up.Fill(0, top, bytes.NewReader(want))); lock.taken != 0 {
		t.Errorf("%d bytes took the lock %d times", top, lock.taken)
	}
	must(t, up.Fill(top, desc.Bytes()-top, bytes.NewReader(want)))
	tex, err := up.Finish()
	must(t, err)
	got, err := gpu.ReadBack(tex)
	if must(t, err); !bytes.Equal(got.Data, want) {
		t.Error("the texture reads back wrong")
	}

	desc = flat(pixel.RGBA8, 4096, 4096)
	up, err = d.BeginTexture(desc)
	must(t, err)
	lock.taken = 0
	if must(t, up.Fill(0, desc.Bytes(), gpu.Zeros{})); lock.taken != 2 || len(up.(*upload).staged) != 0 {
		t.Errorf("64 MiB took the lock %d times, and left %d bands staged", lock.taken, len(up.(*upload).staged))
	}
}

func TestDeviceFailures(t *testing.T) {
	d := open(t, Options{})
	b, err := d.NewBuffer(vertices, nil)
	must(t, err)
	for _, reason := range []uintptr{0x887A0006, 0x887A0001} { // DEVICE_HUNG and INVALID_CALL
		restore := comtest.Replace(d.Native(), deviceSlots, getDeviceRemovedReason, func(uintptr) uintptr { return reason })
		for _, err := range []error{d.Flush(), b.Write(0, []byte{1}), b.CopyFrom(0, b, 1, 1)} {
			if !errors.Is(err, gpu.ErrDeviceRemoved) {
				t.Errorf("reason %#x: got %v", reason, err)
			}
		}
		restore()
	}
	restoreUnmap := comtest.Replace(d.NativeContext(), contextSlots, unmapResource, func(_, _, _ uintptr) uintptr { return 0 })
	restoreMap := comtest.Replace(d.NativeContext(), contextSlots, mapResource, func(_, _, _, _, _, _ uintptr) uintptr { return 0 })
	if err := b.Read(0, make([]byte, 1)); !errors.Is(err, gpu.ErrOutOfMemory) {
		t.Errorf("a map that gives no address: got %v", err)
	}
	restoreMap()
	restoreUnmap()
	defer comtest.Replace(d.Native(), deviceSlots, createBuffer, func(_, _, _, _ uintptr) uintptr { return uintptr(gpu.ErrOutOfMemory) })()
	if _, err := d.NewBuffer(vertices, nil); fmt.Sprint(err) != "CreateBuffer failed: out of memory (E_OUTOFMEMORY)" {
		t.Errorf("got %v", err)
	}
}

func TestReleasesAreFlushed(t *testing.T) {
	d, flushes := open(t, Options{}), 0
	defer comtest.Replace(d.NativeContext(), contextSlots, flush, func(uintptr) uintptr { flushes++; return 0 })()
	const size = 4 << 20
	large := vertices
	large.Size = 2 * size
	kept, err := d.NewBuffer(large, nil)
	must(t, err)
	large.Size = size
	for name, step := range map[string]func(){
		"buffers": func() {
			b, err := d.NewBuffer(large, nil)
			must(t, err)
			b.Release()
			b.Release()
		},
		"textures": func() {
			tex, err := d.NewTexture(flat(pixel.RGBA8, 1024, 1024), nil)
			must(t, err)
			tex.Release()
		},
		"our own staging buffers": func() { must(t, kept.CopyFrom(0, kept, 1, size)) },
	} {
		flushes = 0
		for range 64 << 20 / size {
			step()
		}
		if flushes != 1 {
			t.Errorf("64 MiB of %s caused %d flushes", name, flushes)
		}
	}
}

func TestDiscardDoesNotAllocate(t *testing.T) {
	desc := vertices
	desc.Access, desc.CPU = gpu.AccessDynamic, gpu.CPUAccessWrite
	b, err := open(t, Options{}).NewBuffer(desc, nil)
	must(t, err)
	if n := testing.AllocsPerRun(100, func() {
		_, err := b.Map(gpu.MapWriteDiscard, true)
		must(t, errors.Join(err, b.Unmap()))
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// benchmarkDevice serves every count of a benchmark, since under Wine a second device may make each call slower.
var benchmarkDevice = sync.OnceValues(func() (*Device, error) { return Open(Options{}) })

// BenchmarkCreateBuffer makes and releases buffers through package d3d11 and by
// the bare COM calls. The two take turns, so that both meet the same driver.
func BenchmarkCreateBuffer(b *testing.B) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	d, err := benchmarkDevice()
	must(b, err)
	device := d3d11.NewDevice(d, d3d11.Options{})
	for _, size := range []uint32{256, 64 << 10, 4 << 20} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			data := make([]byte, size)
			desc, initial := &bufferDesc{ByteWidth: size, BindFlags: uint32(gpu.BindVertexBuffer)}, &initialData{pSysMem: &data[0]}
			ways := [2]func(){
				func() {
					var out **[3]uintptr
					result, _, _ := syscall.SyscallN((*(**[4]uintptr)(d.Native()))[createBuffer], uintptr(d.Native()),
						uintptr(unsafe.Pointer(desc)), uintptr(unsafe.Pointer(initial)), uintptr(unsafe.Pointer(&out)))
					if com.Result(result).Failed() {
						b.Fatal(gpu.Result(result))
					}
					_, _, _ = syscall.SyscallN((*out)[2], uintptr(unsafe.Pointer(out))) // Release
				},
				func() {
					buffer, err := device.CreateBuffer(d3d11.BufferDesc{ByteWidth: size, BindFlags: d3d11.BindVertexBuffer}, data)
					if err != nil {
						b.Fatal(err)
					}
					buffer.Release()
				},
			}
			batch := max((8<<20)/int(size+16<<10), 2)
			var spent [2][]time.Duration
			for round := 0; b.Loop(); round++ {
				for turn := range ways {
					way, start := (round+turn)%2, b.Elapsed() // on Windows, far finer than time.Now
					for range batch {
						ways[way]()
					}
					spent[way] = append(spent[way], b.Elapsed()-start)
					must(b, d.Flush())
				}
			}
			var median, total [2]float64
			for way, times := range spent {
				slices.Sort(times)
				median[way] = float64(times[len(times)/2]) / float64(batch)
				for _, t := range times {
					total[way] += float64(t)
				}
			}
			b.ReportMetric(median[0], "bare-ns/buffer")
			b.ReportMetric(median[1], "ns/buffer")
			b.ReportMetric(median[1]/median[0], "x-bare-median")
			b.ReportMetric(total[1]/total[0], "x-bare-total")
			b.ReportMetric(0, "ns/op")
		})
	}
}
