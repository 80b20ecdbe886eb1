package vulkan

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	picture "image"
	"image/png"
	"io"
	"io/fs"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"unsafe"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/d3dx11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/vk"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A watched is a file that shows each read to a function first, which may fail it.
type watched struct {
	data []byte
	read func(dst []byte, offset int64) error
}

func (w watched) ReadAt(dst []byte, offset int64) (int, error) {
	if err := w.read(dst, offset); err != nil {
		return 0, err
	}
	return bytes.NewReader(w.data).ReadAt(dst, offset)
}

func (w watched) open(t *testing.T) *codec.Reader {
	r, err := codec.NewReader(io.NewSectionReader(w, 0, int64(len(w.data))), texture.ReadOptions{})
	must(t, err)
	return r
}

// Open makes it a file system that has it under every name.
func (w watched) Open(name string) (fs.File, error) {
	file, err := fstest.MapFS{name: {Data: w.data}}.Open(name)
	return struct {
		fs.File
		io.ReaderAt
	}{file, w}, err
}

// textureFile returns a file of random blocks with all their mips, and the blocks.
func textureFile(t *testing.T, kind codec.Type, edge int, seed byte) (file, blocks []byte) {
	tex := &texture.Texture{Desc: flat(pixel.BC3, edge, edge).Desc}
	tex.Levels = texture.FullChain(edge, edge, 1)
	tex.Data = noise(seed, int(tex.Bytes()))
	var out bytes.Buffer
	must(t, texkiln.Encode(t.Context(), &out, kind, tex, texkiln.SaveOptions{WriteOptions: codec.WriteOptions{NoZstd: true}}))
	return out.Bytes(), tex.Data
}

func isStaging(d *Device, b []byte) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, c := range d.loading.chunks {
		if uintptr(unsafe.Pointer(&b[0]))-uintptr(unsafe.Pointer(&c.span.bytes()[0])) < chunkSize {
			return true
		}
	}
	return false
}

func TestAnUnchangedFileIsReadStraightIntoStaging(t *testing.T) {
	d := open(t)
	for name, load := range map[string]func(watched) (gpu.Texture, error){
		"Upload": func(w watched) (gpu.Texture, error) {
			return texkiln.Upload(t.Context(), d, w.open(t), texkiln.Options{})
		},
		"d3dx": func(w watched) (gpu.Texture, error) { return d3dx.CreateTextureFromFS(d, w, "file") },
		"d3dx11": func(w watched) (gpu.Texture, error) {
			tex, _, err := d3dx11.CreateTextureFromFS(d3d11.NewDevice(d, d3d11.Options{}), w, "file", d3dx11.ImageLoadInfo{})
			if err != nil {
				return nil, err
			}
			return tex.Resource(), nil
		},
	} {
		for _, kind := range []codec.Type{codec.DDS, codec.KTX2, codec.KTX} {
			file, want := textureFile(t, kind, 2048, 1)
			var staged atomic.Int64
			tex, err := load(watched{file, func(dst []byte, _ int64) error {
				if len(dst) > 0 && isStaging(d, dst) {
					staged.Add(int64(len(dst)))
				}
				return nil
			}})
			must(t, err)
			if wantTexels(t, name, tex, want); staged.Load() != int64(len(want)) {
				t.Errorf("%s read %d of the %d bytes of a %v into staging memory", name, staged.Load(), len(want), kind)
			}
			tex.Release()
		}
	}
}

// failUnderLock fails the test if any command is called with the device's lock held. Only one goroutine may be at work.
func failUnderLock(t *testing.T, d *Device) {
	commands := reflect.ValueOf(d.vk).Elem()
	for i := range commands.NumField() {
		field, name := commands.Field(i), commands.Type().Field(i).Name
		if field.IsNil() {
			continue
		}
		call := reflect.ValueOf(field.Interface())
		field.Set(reflect.MakeFunc(field.Type(), func(args []reflect.Value) []reflect.Value {
			if d.mu.TryLock() {
				d.mu.Unlock()
			} else if !d.closed {
				t.Errorf("vk%s is called under the device's lock", name)
			}
			return call.Call(args)
		}))
	}
}

func TestTheDriverIsNeverCalledUnderTheLock(t *testing.T) {
	d, _ := openWithEngine(t, 1)
	failUnderLock(t, d)
	file, want := textureFile(t, codec.DDS, 256, 1)
	for range 3 {
		tex, _, err := d3dx.CreateTextureFromFileInMemoryEx(d, file, d3dx.TextureParams{Options: d3dx.Options{Threads: 1}})
		must(t, err)
		wantTexels(t, "a file", tex, want)
		must(t, gpu.WriteBox(tex, 0, 0, 4, 4, 0, texture.NewSurface(pixel.BC3, 8, 8, 1)))
		tex.Release()
		for _, size := range []uint32{16, 5 * mib} {
			b := newBuffer(t, d, vertices(size), make([]byte, size))
			_, err = b.ReadBack()
			must(t, err)
			b.Release()
			discard(t, newBuffer(t, d, dynamicVertices(size), nil))
		}
		must(t, d.EndFrame())
	}
}

func TestStuckReadsHoldUpNothingElse(t *testing.T) {
	d, _ := openWithEngine(t, 1)
	d.loading.most = 2
	desc, resume := flat(pixel.RGBA8, 512, 512), make(chan struct{})
	want := noise(1, int(desc.Bytes()))
	var group sync.WaitGroup
	stick := func() {
		stuck, up := make(chan struct{}), begin(t, d, desc)
		group.Go(func() {
			defer up.Cancel()
			if err := up.Fill(0, desc.Bytes(), watched{want, func([]byte, int64) error { close(stuck); <-resume; return nil }}); err != nil {
				t.Error(err)
			}
		})
		<-stuck
	}
	stick()
	var tex gpu.Texture
	for range 10 { // which go round the rest of the ring
		var err error
		tex, err = d.NewTexture(desc, want)
		must(t, err)
	}
	// With every chunk of the loads' ring taken, a frame still goes on.
	if stick(); d.loading.chunks[0].filling != 1 || d.loading.chunks[1].filling != 1 {
		t.Error("the reads are not stuck in both chunks")
	}
	box := texture.NewSurface(pixel.RGBA8, 512, 512, 1)
	for range 20 {
		must(t, tex.Write(0, 0, box))
		newBuffer(t, d, vertices(256), nil).Release()
		must(t, d.EndFrame())
	}
	wantTexels(t, "a frame's update", tex, box.Pix)
	close(resume)
	group.Wait()
}

// wantNothingHeld waits for the GPU, and then checks that only memory which is kept on purpose is left.
func wantNothingHeld(t *testing.T, d *Device) {
	t.Helper()
	d.mu.Lock()
	defer d.unlock()
	for q := range d.queues {
		must(t, q.wait(q.serial))
	}
	used := 0
	for _, kind := range d.types {
		used += len(kind.images.blocks) - len(kind.images.empty)
	}
	for _, c := range d.loading.chunks {
		if !d.isFree(c) {
			used++
		}
	}
	if len(d.images) != 0 || d.ledger.live != 0 || used != 0 {
		t.Errorf("%d images, %d bytes and %d blocks are still in use", len(d.images), d.ledger.live, used)
	}
}

func TestALoadThatEndsHalfWayLeavesNothing(t *testing.T) {
	errDisk := errors.New("the disk failed")
	withEngine, _ := openWithEngine(t, 1)
	file, _ := textureFile(t, codec.DDS, 2048, 1)
	for _, d := range []*Device{open(t), withEngine} {
		for _, opts := range []texkiln.Options{{Kind: texkiln.Color}, {Kind: texkiln.Color, Format: pixel.RGBA8}} {
			for _, want := range []error{errDisk, context.Canceled, errPanic} {
				ctx, cancel := context.WithCancel(t.Context())
				err := recovered(func() error {
					_, err := texkiln.Upload(ctx, d, watched{file, func(_ []byte, offset int64) error {
						switch {
						case offset < 2*mib:
						case errors.Is(want, errPanic):
							panic(want)
						case errors.Is(want, errDisk):
							return want
						default:
							cancel()
						}
						return nil
					}}.open(t), opts)
					return err
				})
				if cancel(); !errors.Is(err, want) {
					t.Errorf("got %v, want %v", err, want)
				}
				wantNothingHeld(t, d)
			}
		}
	}
}

var errPanic = errors.New("a panic")

func recovered(do func() error) (err error) {
	defer func() {
		if p, ok := recover().(error); ok {
			err = p
		}
	}()
	return do()
}

func TestABoxIsWrittenWithoutReadingBack(t *testing.T) {
	d := open(t)
	want := texture.NewSurface(pixel.BGRA8, 64, 64, 1)
	tex, err := d3dx.CreateTexture(d, d3dx.Requirements{Width: 64, Height: 64, MipLevels: 1, Format: d3dx.FormatA8R8G8B8}, d3dx.Options{})
	must(t, err)
	read := d.vk.CmdCopyImageToBuffer
	d.vk.CmdCopyImageToBuffer = func(vk.CommandBuffer, vk.Image, uint32, vk.Buffer, uint32, *vk.BufferImageCopy) {
		t.Error("the level is read back")
	}
	src := want.Box(5, 7, 0, 9, 3, 1)
	for y := range src.Height {
		copy(src.Row(y, 0), noise(byte(y), src.Pitch))
	}
	must(t, d3dx.LoadSurfaceFromMemory(d3dx.Level(tex, 0, 0), src, d3dx.SurfaceParams{DestRect: &d3dx.Rect{Left: 5, Top: 7, Right: 14, Bottom: 10}}))
	finish(t, d)
	d.vk.CmdCopyImageToBuffer = read
	wantTexels(t, "the level", tex, want.Pix)
}

func TestRowsFromABufferJoinAnUpload(t *testing.T) {
	d, _ := openWithEngine(t, 1)
	desc := flat(pixel.BC3, 64, 64)
	desc.Levels = 7
	want, half := noise(1, int(desc.Bytes())), desc.Offset(0, 1)/2
	r, err := BufferRange(newBuffer(t, d, vertices(uint32(desc.Bytes()-half)), want[half:]).Resource())
	must(t, errors.Join(err, d.Flush()))
	up := begin(t, d, desc)
	must(t, up.Fill(0, half, bytes.NewReader(want)))
	if err := FillFromRange(up, half, Range{r.Buffer, r.Offset + 8, r.Size}); !errors.Is(err, gpu.ErrInvalidArg) {
		t.Errorf("from the middle of a block: %v", err)
	}
	must(t, FillFromRange(up, half, r))
	tex, err := up.Finish()
	must(t, err)
	wantTexels(t, "the texture", tex, want)
}

// A frame loop draws while files of both kinds load, on more threads than the ring has room for.
func TestALevelLoadsBesideFrames(t *testing.T) {
	withEngine, engine := openWithEngine(t, 1)
	fsys, files, want := fstest.MapFS{}, []texkiln.TextureFile{}, [][]byte{}
	for i := range 40 {
		name := fmt.Sprint(i)
		file, blocks := textureFile(t, codec.DDS, 1024>>(i%8), byte(i))
		if i%5 == 0 {
			var out bytes.Buffer
			must(t, png.Encode(&out, &picture.NRGBA{Pix: noise(byte(i), 4*300*250), Stride: 4 * 300, Rect: picture.Rect(0, 0, 300, 250)}))
			file = out.Bytes()
		}
		if fsys[name] = (&fstest.MapFile{Data: file}); i%5 == 0 {
			converted, err := texkiln.LoadFS(t.Context(), fsys, name, texkiln.Options{})
			must(t, err)
			blocks = converted.Data
		}
		files, want = append(files, texkiln.TextureFile{Path: name, FS: fsys}), append(want, blocks)
	}
	for _, d := range []*Device{open(t), withEngine} {
		d.loading.most = 1
		batch, textures := texkiln.LoadTextures(t.Context(), d, files, texkiln.BatchOptions{Threads: 8}), make([]gpu.Texture, len(files))
		constants := newBuffer(t, d, dynamicConstants(256), nil)
		for !batch.Done() {
			for l := range batch.Poll() {
				must(t, l.Err)
				textures[l.Index] = l.Texture
			}
			discard(t, constants)
			must(t, d.EndFrame())
			finish(t, d)
		}
		batch.Close()
		for i, tex := range textures {
			wantTexels(t, files[i].Path, tex, want[i])
		}
	}
	if engine.stalls != 0 || engine.acquired != len(files) {
		t.Errorf("frames waited %d times for the transfer queue, which filled %d textures", engine.stalls, engine.acquired)
	}
}

func TestEmptyBlocksAreKeptOnlyForAWhile(t *testing.T) {
	d := open(t)
	m := newMeter(d)
	var textures []gpu.Texture
	for range 6 {
		tex, err := d.NewTexture(flat(pixel.RGBA8, 1024, 1024), nil)
		must(t, err)
		textures = append(textures, tex)
	}
	finish(t, d)
	for _, tex := range textures {
		tex.Release()
	}
	if m.now != m.most {
		t.Errorf("%d of %d bytes are kept at first", m.now, m.most)
	}
	for range spareFrames {
		must(t, d.Flush())
	}
	if d.allocations != 1 {
		t.Errorf("%d blocks are kept for good", d.allocations)
	}
}
