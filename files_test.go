package texkiln_test

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/color/palette"
	"image/jpeg"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var extensions = []string{".dds", ".ktx2", ".png", ".tga", ".bmp", ".jpg", ".hdr", ".pfm", ".ppm"}

func save(t *testing.T, name string, tex *texture.Texture) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := texkiln.Save(path, tex); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEveryFileLooksLikeWhatWasSaved(t *testing.T) {
	want := rgba{200, 120, 64, 255}
	for _, format := range []pixel.Format{pixel.BGRA8, pixel.BC7SRGB, pixel.RGBA16F, pixel.DXT4} {
		for _, extension := range extensions {
			path := save(t, "Größe"+strings.ToUpper(extension), convert(t, flat(9, 6, want), texkiln.Options{Format: format}))
			back, err := texkiln.Load(t.Context(), path, texkiln.Options{Format: pixel.RGBA8})
			if err != nil {
				t.Fatal(err)
			}
			if got := stored(t, back, 0)[53]; !near(got, want, 2) {
				t.Errorf("%v in %s came back as %v", format, extension, got)
			}
		}
	}
}

func TestPremultipliedIsMarkedOrUndone(t *testing.T) {
	straight := rgba{100, 0, 255, 51}
	premultiplied := convert(t, flat(4, 4, straight), texkiln.Options{Alpha: texkiln.Premultiply})
	// A KTX2 is tagged sRGB, so a fifth of the light remains: 0.0255 and 0.2, under the curve.
	for extension, want := range map[string]rgba{".dds": {20, 0, 51, 51}, ".ktx2": {44, 0, 124, 51}, ".png": straight, ".tga": straight} {
		back, err := texkiln.Open(save(t, "a"+extension, premultiplied))
		if err != nil || back.Premultiplied == (want == straight) || stored(t, back, 0)[0] != want {
			t.Errorf("%s: got %+v (error: %v), want %v", extension, back, err, want)
		}
	}
	// A picture file that is asked to be premultiplied is so, though it cannot say it.
	back, err := texkiln.Open(save(t, "a.png", convert(t, flat(4, 4, straight), texkiln.Options{Alpha: texkiln.Premultiply, For: "png"})))
	if err != nil || stored(t, back, 0)[0] != (rgba{20, 0, 51, 51}) {
		t.Errorf("got %+v (error: %v)", back, err)
	}
}

func TestLoadEqualsOpenAndConvert(t *testing.T) {
	for _, src := range []*texture.Texture{noise(700, 300), bumps(300)} {
		for _, extension := range extensions {
			path, opts := save(t, "a"+extension, src), texkiln.Options{Format: pixel.BC3, Quality: texkiln.Fast}
			opened, err := texkiln.Open(path)
			if err != nil {
				t.Fatal(err)
			}
			if loaded, err := texkiln.Load(t.Context(), path, opts); err != nil || !bytes.Equal(loaded.Data, convert(t, opened, opts).Data) {
				t.Errorf("%s: other bytes (error: %v)", extension, err)
			}
		}
	}
}

func TestBadFilesAreNamedWithTheCause(t *testing.T) {
	cases := map[string]string{filepath.Join(t.TempDir(), "missing.png"): "", t.TempDir(): "", save(t, "empty.png", noise(1, 1)): "empty"}
	for _, extension := range extensions {
		cases[save(t, "cut"+extension, noise(64, 64))] = ""
	}
	for path, cause := range cases {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			if err := os.Truncate(path, map[string]int64{"": info.Size() * 2 / 3}[cause]); err != nil {
				t.Fatal(err)
			}
		}
		_, openErr := texkiln.Open(path)
		_, loadErr := texkiln.Load(t.Context(), path, texkiln.Options{})
		for _, err := range []error{openErr, loadErr} {
			if err == nil || !strings.HasPrefix(err.Error(), path+": ") || strings.Count(err.Error(), path) != 1 || !strings.Contains(err.Error()[len(path):], cause) {
				t.Errorf("%s: got %v", path, err)
			}
		}
	}
}

func TestAFailedSaveLosesNothing(t *testing.T) {
	path := save(t, "a.dds", noise(4, 4))
	before, _ := os.ReadFile(path)
	if err := texkiln.SaveWith(t.Context(), path, noise(8, 8), texkiln.SaveOptions{KeepExisting: true}); !errors.Is(err, fs.ErrExist) {
		t.Errorf("keeping a file: %v", err)
	}
	if texkiln.Save(path, &texture.Texture{}) == nil || texkiln.Save(path+".gif", noise(4, 4)) == nil {
		t.Error("an empty texture, or a GIF, was saved")
	}
	after, _ := os.ReadFile(path)
	if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 1 || !bytes.Equal(before, after) {
		t.Errorf("the file changed, or others are left: %v", left)
	}
}

func TestJPEGsAreTurnedUpright(t *testing.T) {
	// The blocks are numbered 0 to 5 by their greys, three across and two down.
	picture := image.NewGray(image.Rect(0, 0, 24, 16))
	for i := range picture.Pix {
		picture.Pix[i] = uint8(40 * (i%24/8 + i/24/8*3))
	}
	var plain bytes.Buffer
	if err := jpeg.Encode(&plain, picture, nil); err != nil {
		t.Fatal(err)
	}
	// Exif names where the stored first row and first column are to be shown.
	for orientation, want := range []string{1: "012345", "210543", "543210", "345012", "031425", "304152", "524130", "251403"} {
		if orientation == 0 {
			continue
		}
		exif := "\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(rune(orientation)) + "\x00\x00\x00\x00\x00\x00"
		path := filepath.Join(t.TempDir(), "a.jpg")
		if err := os.WriteFile(path, slices.Insert(plain.Bytes()[:plain.Len():plain.Len()], 2, []byte(exif)...), 0o666); err != nil {
			t.Fatal(err)
		}
		opened, openErr := texkiln.Open(path)
		loaded, loadErr := texkiln.Load(t.Context(), path, texkiln.Options{MipLevels: 1})
		if err := errors.Join(openErr, loadErr); err != nil {
			t.Fatal(err)
		}
		var got []byte
		for _, c := range stored(t, convert(t, opened, texkiln.Options{Scale: 0.125, Filter: texkiln.Point}), 0) {
			got = append(got, '0'+(c[0]+20)/40)
		}
		if string(got) != want || !bytes.Equal(opened.Data, loaded.Data) {
			t.Errorf("orientation %d: got %s, want %s", orientation, got, want)
		}
	}
}

func TestImagesGoInAndComeOut(t *testing.T) {
	bounds := image.Rect(-3, 2, 6, 9)
	type settable interface {
		image.Image
		Set(x, y int, c color.Color)
		SubImage(image.Rectangle) image.Image
	}
	images := []image.Image{image.NewYCbCr(bounds, image.YCbCrSubsampleRatio420)}
	for _, m := range []settable{
		image.NewNRGBA(bounds), image.NewNRGBA64(bounds), image.NewRGBA(bounds), image.NewRGBA64(bounds), image.NewGray(bounds),
		image.NewGray16(bounds), image.NewAlpha(bounds), image.NewCMYK(bounds), image.NewPaletted(bounds, palette.Plan9),
	} {
		for i, c := range stored(t, noise(9, 7), 0) {
			m.Set(i%9-3, i/9+2, color.NRGBA64{uint16(c[0]) * 251, uint16(c[1]) * 255, uint16(c[2]) * 257, uint16(c[3]) * 257})
		}
		images = append(images, m.SubImage(bounds.Inset(1)))
	}
	for _, m := range images {
		tex, err := texkiln.FromImage(m)
		if err != nil {
			t.Fatal(err)
		}
		back, err := texkiln.Image(tex, 0, 0, 0)
		if err != nil || back.Bounds().Size() != m.Bounds().Size() || back.ColorModel() != texkiln.ColorModel(tex.Format) {
			t.Fatalf("%T came back as %T (error: %v)", m, back, err)
		}
		slack := map[bool]int{true: 2, false: 257}[tex.Format.Info().Channels[0].Bits == 16]
		for i := range tex.Width * tex.Height {
			at := image.Pt(i%tex.Width, i/tex.Width)
			r, _, _, a := m.At(at.Add(m.Bounds().Min).X, at.Add(m.Bounds().Min).Y).RGBA()
			gotR, _, _, gotA := back.At(at.X, at.Y).RGBA()
			if d := int(r) - int(gotR); max(d, -d) > slack || a != gotA {
				t.Fatalf("%T at %v: red and alpha are %d and %d, want %d and %d", m, at, gotR, gotA, r, a)
			}
		}
	}
	if _, err := texkiln.Image(noise(2, 2), 0, 1, 0); err == nil {
		t.Error("a level that does not exist came out")
	}
}

func TestAnotherReaderSeesOurPNG(t *testing.T) {
	src := noise(33, 5)
	file, _ := os.ReadFile(save(t, "a.png", src))
	m, err := png.Decode(bytes.NewReader(file))
	if got, ok := m.(*image.NRGBA); err != nil || !ok || !bytes.Equal(got.Pix, src.Data) {
		t.Errorf("got other texels in a %T (error: %v)", m, err)
	}
	if back, err := texkiln.Decode(bytes.NewBuffer(file)); err != nil || !bytes.Equal(back.Data, src.Data) {
		t.Errorf("Decode gave other texels (error: %v)", err)
	}
}

func TestConcurrentLoadsAgreeAndLeaveNoGoroutine(t *testing.T) {
	opts := texkiln.Options{Format: pixel.BC1, Quality: texkiln.Fast, Threads: 2}
	paths := []string{save(t, "a.png", noise(600, 450)), save(t, "a.jpg", noise(600, 450))}
	before, results := runtime.NumGoroutine(), make([]*texture.Texture, 64)
	var loads sync.WaitGroup
	for i := range results {
		loads.Go(func() { results[i], _ = texkiln.Load(t.Context(), paths[i%2], opts) })
	}
	loads.Wait()
	for i, got := range results {
		if got == nil || !bytes.Equal(got.Data, results[i%2].Data) {
			t.Fatalf("load %d failed or differs", i)
		}
	}
	// A goroutine that has said that it is done still takes a moment to end.
	for tries := 0; runtime.NumGoroutine() > before; tries++ {
		if time.Sleep(time.Millisecond); tries > 10000 {
			t.Fatalf("%d goroutines are left of %d", runtime.NumGoroutine(), before)
		}
	}
}

func TestMemoryStaysFlatOverManyFiles(t *testing.T) {
	path := save(t, "a.png", noise(8, 8))
	var heap []uint64
	for i := range 10001 {
		if _, err := texkiln.Load(t.Context(), path, texkiln.Options{Format: pixel.B5G6R5}); err != nil {
			t.Fatal(err)
		}
		if i == 1000 || i == 10000 {
			var stats runtime.MemStats
			runtime.GC() // the first only ages the pools
			runtime.GC()
			runtime.ReadMemStats(&stats)
			heap = append(heap, stats.HeapAlloc)
		}
	}
	if heap[1] > heap[0]+64<<10 {
		t.Errorf("the heap went from %d to %d bytes", heap[0], heap[1])
	}
}
