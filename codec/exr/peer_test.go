package exr

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

func read(t *testing.T, path string, opts texture.ReadOptions) *texture.Texture {
	t.Helper()
	tex, _, err := codectest.Read(t, NewReader, codectest.Contents(t, path), opts)
	if err != nil {
		t.Fatalf("%s: %v", filepath.Base(path), err)
	}
	return tex
}

func floats(format pixel.Format, data []byte) []float32 {
	if format.MostBits() > 16 {
		return alloc.Floats(data)
	}
	wide := make([]byte, 2*len(data))
	halvesToFloats(wide, data, len(data)/2)
	return alloc.Floats(wide)
}

// differ compares values. With a tolerance, each may be off by that share of its texel's largest.
func differ(got, want []float32, tolerance float64) error {
	if len(got) != len(want) {
		return fmt.Errorf("there are %d values, not %d", len(got), len(want))
	}
	for i, w := range want {
		if math.Float32bits(got[i]) == math.Float32bits(w) || math.IsNaN(float64(got[i])) && math.IsNaN(float64(w)) {
			continue
		}
		scale := 1e-3
		for _, v := range want[i&^3:][:3] {
			scale = max(scale, math.Abs(float64(v)))
		}
		if tolerance == 0 || !(math.Abs(float64(got[i]-w)) <= tolerance*scale) {
			return fmt.Errorf("value %d is %v, not %v", i, got[i], w)
		}
	}
	return nil
}

// dwaTolerance is one step of a half before DWA's curve. OpenEXR's own transforms differ by as much.
const dwaTolerance = 0.01

// sky returns halves or floats with smooth, noisy and flat parts. Over 16384 different ones make PIZ use its other wavelet.
func sky(t *testing.T, format pixel.Format, width, height int, noise float32) *texture.Texture {
	tex, err := texture.New(texture.Desc{Format: format, Width: width, Height: height, Premultiplied: true})
	if err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	values := make([]float32, 8*len(tex.Data)/int(format.MostBits()))
	for i := range values {
		x, y := i/4%width, i/4/width
		values[i] = float32(math.Sin(float64(x)/9+float64(i%4))*math.Exp(float64(y%40)/8-2)) + rng.Float32()/50
		if x > width*2/3 {
			values[i] = 0.25
		} else if noise > 0 {
			values[i] = float32(math.Exp(float64(noise*rng.Float32()-10))) * float32(1-2*rng.IntN(2))
		}
	}
	if format.MostBits() > 16 {
		copy(alloc.Floats(tex.Data), values)
	} else {
		floatsToHalves(tex.Data, values, len(values))
	}
	return tex
}

func save(t *testing.T, path string, tex *texture.Texture) {
	var out bytes.Buffer
	if err := errors.Join(Encode(&out, tex), os.WriteFile(path, out.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// TestAgainstOpenImageIO has it compress our files in every way, and decompress those again.
func TestAgainstOpenImageIO(t *testing.T) {
	dir := t.TempDir()
	sources := map[string]*texture.Texture{
		"half": sky(t, pixel.RGBA16F, 203, 77, 0), "float": sky(t, pixel.RGBA32F, 150, 45, 0),
		"noise": sky(t, pixel.RGBA16F, 611, 37, 20), "thin": sky(t, pixel.RGBA16F, 3, 300, 0),
	}
	var names, compress, expand []string
	for source, tex := range sources {
		save(t, filepath.Join(dir, source+".exr"), tex)
		depth := map[pixel.Format]string{pixel.RGBA16F: "half", pixel.RGBA32F: "float"}[tex.Format]
		schemes := "none rle zips zip piz pxr24 b44 b44a dwaa dwab"
		if source == "noise" || source == "thin" {
			schemes = "piz dwab"
		}
		for scheme := range strings.FieldsSeq(schemes) {
			for way, flags := range map[string]string{
				"lines": "--scanline", "tiles": "--tile 48 32",
				// Channels that are not wanted, in each of DWA's treatments, lie before and between the wanted ones.
				"layers": "--scanline --ch R,G,B,A,Depth=G,Diffuse.R=B,Diffuse.G=R,Diffuse.B=G,Diffuse.A=R,Mask.Y=G",
			} {
				name := source + "-" + scheme + "-" + way
				names = append(names, name)
				compress = append(compress, strings.Fields(fmt.Sprintf("%s.exr %s -d %s --compression %s -o %s.exr --pop", source, flags, depth, scheme, name))...)
				expand = append(expand, strings.Fields(fmt.Sprintf("%s.exr --scanline -d %s --compression none -o %[1]s.plain.exr --pop", name, depth))...)
			}
		}
	}
	codectest.Peer(t, dir, "oiiotool", slices.Concat([]string{"--threads", "1"}, compress, expand)...)
	for _, name := range names {
		source, scheme, _ := strings.Cut(name, "-")
		layers := []string{""}
		if strings.HasSuffix(name, "layers") {
			layers = append(layers, "Diffuse", "Mask", "Depth")
		}
		for _, layer := range layers {
			opts, tolerance := texture.ReadOptions{Layer: layer, Threads: 1 + len(name)%3}, 0.0
			got, want := read(t, filepath.Join(dir, name+".exr"), opts), read(t, filepath.Join(dir, name+".plain.exr"), opts)
			if strings.HasPrefix(scheme, "dwa") {
				tolerance = dwaTolerance
			}
			if err := differ(floats(got.Format, got.Data), floats(want.Format, want.Data), tolerance); err != nil {
				t.Errorf("layer %q of %s: %v", layer, name, err)
			}
			if strings.HasPrefix(scheme, "none") && layer == "" && !bytes.Equal(got.Data, sources[source].Data) {
				t.Errorf("%s is not what we wrote, but %v", name, got.Desc)
			}
		}
	}
	for _, name := range []string{"half-zip", "half-piz", "float-piz", "noise-piz", "half-dwaa"} {
		path := filepath.Join(dir, name+"-lines.exr")
		want := read(t, path, texture.ReadOptions{})
		cputest.EachPath(t, func(t *testing.T) {
			if !bytes.Equal(read(t, path, texture.ReadOptions{}).Data, want.Data) {
				t.Errorf("%s differs", name)
			}
		})
		survivesDamage(t, codectest.Contents(t, path))
	}
}

// survivesDamage changes bytes of a file that the fuzzer, which starts from tiny ones, would take long to build.
func survivesDamage(t *testing.T, data []byte) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 60 {
		at := rng.IntN(min(len(data), 1<<(9+rng.IntN(9))))
		was := data[at]
		data[at] = byte(rng.Uint32())
		_, _, _ = codectest.Read(t, NewReader, data, texture.ReadOptions{Limits: texture.Limits{MaxEdge: 1024}})
		data[at] = was
	}
}

// TestCorpusAgainstOpenImageIO covers the files that are too large to have a reference, with all their levels.
func TestCorpusAgainstOpenImageIO(t *testing.T) {
	dir := t.TempDir()
	var args []string
	paths := slices.DeleteFunc(corpus.Files(t, "more/exr/*"), func(path string) bool {
		_, err := os.Stat(path + ".want.pfm")
		return err == nil || strings.Contains(path, "_YC") || strings.Contains(path, "UINT")
	})
	for _, path := range paths {
		window := "--croptofull"
		if strings.Contains(path, "Cube") { // of which it would show one face
			window = "--fullpixels"
		}
		args = append(args, path, window, "--compression", "none", "-o", filepath.Base(path), "--pop")
		if strings.Contains(path, "Levels") || strings.Contains(path, "Cube") {
			args = append(args, path, "--selectmip", "3", window, "--compression", "none", "-o", "3"+filepath.Base(path), "--pop")
		}
	}
	codectest.Peer(t, dir, "oiiotool", args...)
	for _, path := range paths {
		got := read(t, path, texture.ReadOptions{})
		for level, prefix := range map[int]string{0: "", 3: "3"} {
			if level >= got.Levels {
				continue
			}
			want, tolerance := read(t, filepath.Join(dir, prefix+filepath.Base(path)), texture.ReadOptions{}), 0.0
			if strings.Contains(path, "dwa") {
				tolerance = dwaTolerance
			}
			if err := differ(floats(got.Format, got.Surface(0, level).Pix), floats(want.Format, want.Surface(0, 0).Pix), tolerance); err != nil {
				t.Errorf("level %d of %s: %v", level, filepath.Base(path), err)
			}
		}
	}
}

// TestChromaAgainstOpenEXR calls the library itself, since none of its tools gives such a file's colours.
func TestChromaAgainstOpenEXR(t *testing.T) {
	const script = `import ctypes as c, ctypes.util, sys
name = ctypes.util.find_library("OpenEXR-3_1") or ctypes.util.find_library("OpenEXR")
if name:
    lib, width, height = c.CDLL(name), int(sys.argv[2]), int(sys.argv[3])
    lib.ImfOpenInputFile.restype = c.c_void_p
    file, texels = c.c_void_p(lib.ImfOpenInputFile(sys.argv[1].encode())), c.create_string_buffer(8 * width * height)
    lib.ImfInputSetFrameBuffer(file, texels, c.c_size_t(1), c.c_size_t(width))
    lib.ImfInputReadPixels(file, 0, height - 1)
    sys.stdout.buffer.write(texels.raw)`
	path := corpus.Files(t, "more/exr/*_YC.exr")[0]
	got := read(t, path, texture.ReadOptions{})
	want := codectest.Peer(t, "", "python3", "-c", script, path, fmt.Sprint(got.Width), fmt.Sprint(got.Height))
	if len(want) == 0 {
		t.Skip("OpenEXR's library is not installed")
	}
	// It rounds to halves after each step, and we only at the end.
	if err := differ(floats(got.Format, got.Data), floats(got.Format, want), 0.005); err != nil {
		t.Error(err)
	}
}

func TestWhatIsWritten(t *testing.T) {
	for _, c := range []struct {
		name       string
		tex        texture.Texture
		want       []byte
		alphaIsSet bool
	}{
		{"straight", texture.Texture{Desc: texture.Desc{Format: pixel.RGBA16F}, Data: halves(1, 2, 3, 0.5)}, halves(0.5, 1, 1.5, 0.5), true},
		{"straight floats", texture.Texture{Desc: texture.Desc{Format: pixel.RGBA32F}, Data: build([]float32{1, 2, 3, 0.5})}, build([]float32{0.5, 1, 1.5, 0.5}), true},
		{"data", texture.Texture{Desc: texture.Desc{Format: pixel.RGBA16F}, Data: halves(1, 2, 3, 0), Notes: texture.Notes{Kind: recipe.Data}}, halves(1, 2, 3, 0), true},
		{"opaque", texture.Texture{Desc: texture.Desc{Format: pixel.RGBA16F}, Data: halves(1, 2, 3, 1)}, halves(1, 2, 3, 1), false},
		{"red", texture.Texture{Desc: texture.Desc{Format: pixel.R16F}, Data: halves(7)}, halves(7), false},
		{"red and green", texture.Texture{Desc: texture.Desc{Format: pixel.RG32F}, Data: build([]float32{1, 2})}, build([]float32{1, 2}), false},
	} {
		c.tex.Width, c.tex.Height, c.tex.Depth, c.tex.Items, c.tex.Levels = 1, 1, 1, 1, 1
		path := filepath.Join(t.TempDir(), "a.exr")
		save(t, path, &c.tex)
		if got := read(t, path, texture.ReadOptions{}); !bytes.Equal(got.Data, c.want) || got.Premultiplied != c.alphaIsSet {
			t.Errorf("%s came back as %x, premultiplied %t", c.name, got.Data, got.Premultiplied)
		}
	}
	for from, want := range map[pixel.Format]pixel.Format{
		pixel.RGBA8: pixel.RGBA16F, pixel.L8: pixel.RGBA16F, pixel.L16: pixel.RGBA32F, pixel.BC6H: pixel.RGBA16F, pixel.RGB32F: pixel.RGBA32F, pixel.R32F: pixel.R32F,
	} {
		if got := Nearest(from); got != want {
			t.Errorf("the nearest to %v is %v, not %v", from, got, want)
		}
	}
}
