package d3dx_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var (
	le        = binary.LittleEndian
	noOptions d3dx.Options
	unscaled  = d3dx.SurfaceParams{Filter: d3dx.FilterNone}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// wantResult checks an error's result, and that its text has some words.
func wantResult(t *testing.T, err error, want gpu.Result, words ...string) {
	t.Helper()
	if got := gpu.ResultOf(err); got != want || err != nil && !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
		return
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q does not say %q", err, word)
		}
	}
}

func anyDevice() gpu.Device { return memory.New(memory.Options{}) }

func deviceWith(change func(*gpu.Caps)) gpu.Device {
	caps := memory.DefaultCaps()
	change(&caps)
	return memory.New(memory.Options{Caps: &caps})
}

func deviceWithout(lacks ...d3dx.Format) gpu.Device {
	formats := slices.DeleteFunc(pixel.Formats(), func(f pixel.Format) bool { return slices.Contains(lacks, d3dx.FormatOf(f)) })
	return memory.New(memory.Options{Formats: formats})
}

func noise(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(b)
	return b
}

// row returns a surface of one row, from its texels as numbers.
func row(format d3dx.Format, texels ...uint64) texture.Surface {
	s := texture.NewSurface(format.Pixel(), len(texels), 1, 1)
	size := s.Pitch / s.Width
	for i, v := range texels {
		copy(s.Pix[i*size:], le.AppendUint64(nil, v)[:size])
	}
	return s
}

// texel returns a texel of up to 64 bits as a number.
func texel(s texture.Surface, x, y, z int) uint64 {
	var word [8]byte
	size := s.Format.Info().BlockBytes
	copy(word[:], s.Row(y, z)[x*size:][:size])
	return le.Uint64(word[:])
}

func floats(format d3dx.Format, values ...float32) texture.Surface {
	s := texture.NewSurface(format.Pixel(), 4*len(values)/format.Pixel().Pitch(1), 1, 1)
	for i, v := range values {
		le.PutUint32(s.Pix[4*i:], math.Float32bits(v))
	}
	return s
}

func floatTexel(s texture.Surface, x, y, z int) (rgba [4]float32) {
	for c := range rgba {
		rgba[c] = math.Float32frombits(le.Uint32(s.Row(y, z)[16*x+4*c:]))
	}
	return rgba
}

func near(got, want [4]float32, tolerance float64) bool {
	return slices.EqualFunc(got[:], want[:], func(a, b float32) bool { return math.Abs(float64(a-b)) <= tolerance })
}

// greys returns an A8R8G8B8 surface whose four channels are equal.
func greys(width, height, depth int, value func(x, y int) int) texture.Surface {
	s := texture.NewSurface(pixel.BGRA8, width, height, depth)
	for i := range s.Pix {
		s.Pix[i] = byte(value(i/4%width, i/4/width%height))
	}
	return s
}

// converted returns src in another format.
func converted(tb testing.TB, src texture.Surface, format d3dx.Format, p d3dx.SurfaceParams) texture.Surface {
	tb.Helper()
	dst := texture.NewSurface(format.Pixel(), src.Width, src.Height, 1)
	check(tb, d3dx.LoadSurfaceFromMemory(d3dx.Memory(dst), src, p))
	return dst
}

// A ddsHeader is the fields of a legacy DDS header that matter.
type ddsHeader struct {
	format                       d3dx.Format
	width, height, depth, levels uint32
	cube                         bool
}

// pixelFormats hold the flags, FourCC, bit count and masks of those without a FourCC.
var pixelFormats = map[d3dx.Format][7]uint32{
	d3dx.FormatA8R8G8B8: {0x41, 0, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000},
	d3dx.FormatX8R8G8B8: {0x40, 0, 32, 0xFF0000, 0xFF00, 0xFF},
	d3dx.FormatX8B8G8R8: {0x40, 0, 32, 0xFF, 0xFF00, 0xFF0000},
	d3dx.FormatR8G8B8:   {0x40, 0, 24, 0xFF0000, 0xFF00, 0xFF},
	d3dx.FormatR5G6B5:   {0x40, 0, 16, 0xF800, 0x7E0, 0x1F},
	d3dx.FormatX1R5G5B5: {0x40, 0, 16, 0x7C00, 0x3E0, 0x1F},
	d3dx.FormatX4R4G4B4: {0x40, 0, 16, 0xF00, 0xF0, 0xF},
	d3dx.FormatR3G3B2:   {0x40, 0, 8, 0xE0, 0x1C, 3},
	d3dx.FormatL8:       {0x20000, 0, 8, 0xFF},
	d3dx.FormatP8:       {0x20, 0, 8},
}

// file returns the header followed by data.
func (h ddsHeader) file(data []byte) []byte {
	words := [32]uint32{0x20534444, 124, 0x1007, h.height, h.width, 0, h.depth, h.levels, 19: 32, 0x4, uint32(h.format), 27: 0x1000}
	if fields, ok := pixelFormats[h.format]; ok {
		copy(words[20:], fields[:])
	}
	if h.depth > 0 {
		words[2] |= 0x800000
		words[28] = 0x200000
	}
	if h.cube {
		words[28] = 0xFE00
	}
	return append(must(binary.Append(nil, le, words)), data...)
}

func (h ddsHeader) desc() texture.Desc {
	d := texture.Desc{Format: h.format.Pixel(), Width: int(h.width), Height: int(h.height), Depth: max(int(h.depth), 1), Items: 1, Levels: max(int(h.levels), 1)}
	if h.cube {
		d.Items = 6
	}
	return d
}

// marked returns a file in which every byte of a level is 16*face + level + 1.
func (h ddsHeader) marked() []byte {
	t := texture.Texture{Desc: h.desc(), Data: make([]byte, h.desc().Bytes())}
	for item := range t.Items {
		for level := range t.Levels {
			pix := t.Surface(item, level).Pix
			copy(pix, bytes.Repeat([]byte{byte(16*item + level + 1)}, len(pix)))
		}
	}
	return h.file(t.Data)
}

// dx10File returns a DDS of one level with a DX10 header.
func dx10File(format pixel.Format, width, height uint32, data []byte) []byte {
	extension := must(binary.Append(nil, le, [5]uint32{format.Info().DXGI, 3, 0, 1, 0}))
	return ddsHeader{format: 0x30315844, width: width, height: height}.file(append(extension, data...))
}

func pngFile(img image.Image) []byte {
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, img); err != nil {
		panic(err)
	}
	return file.Bytes()
}

// picture returns a PNG of random colours and alpha.
func picture(width, height int) []byte {
	img := image.NewNRGBA(image.Rect(0, 0, width, height))
	img.Pix = noise(len(img.Pix))
	return pngFile(img)
}

func onDisk(t *testing.T, name string, data []byte) string {
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, data, 0o600))
	return path
}

// load makes a texture from a file and reads it back.
func load(t *testing.T, dev gpu.Device, file []byte, p d3dx.TextureParams) (*texture.Texture, d3dx.ImageInfo) {
	t.Helper()
	tex, info, err := d3dx.CreateTextureFromFileInMemoryEx(dev, file, p)
	check(t, err)
	defer tex.Release()
	return must(gpu.ReadBack(tex)), info
}

// distant hides that a texture's bytes are in memory, as a GPU's are not.
type distant struct{ gpu.Texture }

// managed returns an empty texture.
func managed(shape texture.Shape, format d3dx.Format, width, height, depth, levels uint32) gpu.Texture {
	create := [...]func(gpu.Device, d3dx.Requirements, d3dx.Options) (gpu.Texture, error){
		texture.Flat: d3dx.CreateTexture, texture.Cube: d3dx.CreateCubeTexture, texture.Volume: d3dx.CreateVolumeTexture,
	}[shape]
	r := d3dx.Requirements{Width: width, Height: height, Depth: depth, MipLevels: levels, Format: format, Pool: d3dx.PoolManaged}
	return must(create(anyDevice(), r, noOptions))
}
