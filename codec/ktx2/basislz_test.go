package ktx2_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/codec/ktx2"
	"github.com/texkiln/texkiln/etc1s"
	"github.com/texkiln/texkiln/internal/basistest"
	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/internal/devicetest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// painted returns a texture with slopes, flat bands and noise. Without alpha it is opaque, and without colour grey.
func painted(tb testing.TB, d texture.Desc, color, alpha bool) *texture.Texture {
	d.Format = pixel.RGBA8SRGB
	t := codectest.Random(tb, d)
	for i := range len(t.Data) / 4 {
		texel, x, y := t.Data[4*i:][:4], i%d.Width, i/d.Width
		for c := range texel {
			if texel[c] = byte(127+100*math.Sin(float64(x*c+y)/20)) + texel[c]/16; y/24%3 == 1 {
				texel[c] = byte(255 * (c % 2))
			}
		}
		if !color {
			texel[1], texel[2] = texel[0], texel[0]
		}
		if !alpha {
			texel[3] = 255
		}
	}
	return t
}

func quantized(tb testing.TB, src *texture.Texture) (*texture.Texture, []byte) {
	blocks, err := etc1s.Quantize(tb.Context(), src, etc1s.Options{RDO: 2})
	if err != nil {
		tb.Fatal(err)
	}
	var file bytes.Buffer
	if err := ktx2.Encode(&file, blocks, ktx2.Options{}); err != nil {
		tb.Fatal(err)
	}
	return blocks, file.Bytes()
}

func decodedETC1S(t *testing.T, blocks *texture.Texture) *texture.Texture {
	d := blocks.Desc
	d.Format = pixel.RGBA8
	texels := codectest.Random(t, d)
	for i := range d.Items * d.Levels {
		if err := etc1s.Decode(texels.Surface(i/d.Levels, i%d.Levels), blocks.Surface(i/d.Levels, i%d.Levels)); err != nil {
			t.Fatal(err)
		}
	}
	return texels
}

// matchTranscoder compares some blocks with what Basis Universal's transcoder makes of their file.
func matchTranscoder(t *testing.T, blocks *texture.Texture, file []byte) {
	t.Helper()
	judge, err := basistest.Find()
	if err != nil {
		devicetest.Unavailable(t, err)
	}
	path := filepath.Join(t.TempDir(), "t.ktx2")
	if err := os.WriteFile(path, file, 0o666); err != nil {
		t.Fatal(err)
	}
	want, err := judge.Read(path, blocks.Desc, pixel.RGBA8)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(decodedETC1S(t, blocks).Data, want[pixel.RGBA8].Data) {
		t.Error("the transcoder finds other texels")
	}
}

func flat(width, height, items, levels int) texture.Desc {
	return texture.Desc{Width: width, Height: height, Depth: 1, Items: items, Levels: levels}
}

func TestETC1SIsWrittenWithoutLoss(t *testing.T) {
	cube, volume := flat(16, 16, 12, 5), flat(12, 8, 1, 3)
	cube.Shape, volume.Shape, volume.Depth = texture.Cube, texture.Volume, 5
	for name, src := range map[string]*texture.Texture{
		"long runs": painted(t, flat(520, 76, 1, 10), true, true),
		"one texel": painted(t, flat(1, 1, 1, 1), true, false),
		"grey":      painted(t, flat(37, 22, 3, 2), false, false),
		"cubes":     painted(t, cube, true, true),
		"volume":    painted(t, volume, true, true),
	} {
		t.Run(name, func(t *testing.T) {
			blocks, file := quantized(t, src)
			got, _, err := codectest.Read(t, ktx2.NewReader, file, texture.ReadOptions{})
			if err != nil || got.Desc != blocks.Desc || !bytes.Equal(got.Data, blocks.Data) {
				t.Fatalf("it is read back as other blocks (%v)", err)
			}
			if src.Shape != texture.Volume { // which the transcoder refuses
				matchTranscoder(t, blocks, file)
			}
		})
	}
}

func TestETC1SOfTheCorpusIsReadAsTheTranscoderReadsIt(t *testing.T) {
	for _, path := range corpus.Files(t, "more/ktx2-etc1s/*.ktx2") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			// The transcoder applies neither key.
			file := bytes.Replace(codectest.Contents(t, path), []byte("KTXswizzle"), []byte("KTYswizzle"), 1)
			file = bytes.Replace(file, []byte("KTXorientation"), []byte("KTYorientation"), 1)
			blocks, _, err := codectest.Read(t, ktx2.NewReader, file, texture.ReadOptions{})
			if err != nil {
				t.Fatal(err)
			}
			matchTranscoder(t, blocks, file)
		})
	}
}

func TestETC1SWithTooManyEntriesIsQuantizedAgain(t *testing.T) {
	d := flat(528, 528, 1, 1)
	d.Format = pixel.RGBA8
	noise := codectest.Random(t, d)
	for i := range noise.Data {
		noise.Data[i] = 100 + noise.Data[i&^3]/8 | byte(i%4/3*255)
	}
	d.Format = pixel.ETC1S
	blocks := codectest.Random(t, d)
	if err := etc1s.Encode(blocks.Surface(0, 0), noise.Surface(0, 0), 0); err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := ktx2.Encode(&file, blocks, ktx2.Options{}); err != nil {
		t.Fatal(err)
	}
	got, _, err := codectest.Read(t, ktx2.NewReader, file.Bytes(), texture.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	squared := 0
	for i, value := range decodedETC1S(t, got).Data {
		squared += (int(value) - int(noise.Data[i])) * (int(value) - int(noise.Data[i]))
	}
	// Noise of 32 levels has a variance of 85, of which a bit a texel leaves a quarter.
	if mean := squared / (3 * d.Width * d.Height); mean > 85/4 {
		t.Errorf("the mean squared error is %d", mean)
	}
	matchTranscoder(t, got, file.Bytes())
}

// A film is a BasisLZ file, spelled out by the specification.
type film struct {
	edge, endpoints, selectors int
	ways                       [2]int
	flags                      []uint32
	slices                     [][]int
}

func (f film) file() []byte {
	endpoints, selectors, tables := codectest.BasisLZ(f.ways)
	var entries, level []byte
	for i, slice := range f.slices {
		entries = append(entries, build(f.flags[i], []uint32{uint32(len(level)), uint32(len(codectest.Bits(slice))), 0, 0})...)
		level = append(level, codectest.Bits(slice)...)
	}
	global := build([]uint16{uint16(f.endpoints), uint16(f.selectors)},
		[]uint32{uint32(len(endpoints)), uint32(len(selectors)), uint32(len(tables)), 0}, entries, endpoints, selectors, tables)
	return build("\xABKTX 20\xBB\r\n\x1A\n", []uint32{0, 1, uint32(f.edge), uint32(f.edge), 0, uint32(len(f.slices)), 1, 1, 1, 104, 16, 0, 0},
		[]uint64{120, uint64(len(global)), uint64(120 + len(global)), uint64(len(level)), 0}, [12]byte{}, 163, 0, 0, 0, global, level)
}

func basisLZCases() []codectest.Case {
	// The ways are the frame before, and a distance. The frames move by one, keep, and move by none.
	good := film{4, 2, 2, [2]int{2, 3}, []uint32{0, 2, 2}, [][]int{{7, 3}, {0, 1}, {1, 3}}}
	with := func(change func(*film)) []byte {
		f := good
		change(&f)
		return f.file()
	}
	const first, last = codectest.SecondPair, codectest.FirstPair
	file, shared := good.file(), good.file()
	const firstSliceSizeAt = 120 + 20 + 8
	shared[firstSliceSizeAt] = 3
	return []codectest.Case{
		{Name: "P-frames", File: file, Desc: "4x4 ETC1S array of 3", Data: build(first, first, last)},
		{Name: "a P-frame first", File: with(func(f *film) { f.flags = []uint32{2, 2, 2} }), Error: "follows no frame"},
		{Name: "a neighbour outside", File: with(func(f *film) { f.flags = []uint32{0, 0, 0} }), Error: "outside the picture"},
		{Name: "too many endpoints", File: with(func(f *film) { f.endpoints = 60000 }), Error: "endpoint codebook cannot have 60000 entries"},
		{Name: "no selectors", File: with(func(f *film) { f.selectors = 0 }), Error: "selector codebook cannot have 0 entries"},
		{Name: "a short codebook", File: with(func(f *film) { f.selectors = 3 }), Error: "selector codebook: it ends early"},
		{Name: "an empty slice", File: with(func(f *film) { f.slices = [][]int{{}} }), Error: "has no bytes"},
		{Name: "a huge picture in a byte", File: with(func(f *film) { f.edge, f.ways = 32000, [2]int{255, 255} }), Error: "ends early"},
		{Name: "shared bytes", File: shared, Error: "overlap"},
		{Name: "cut short", File: file[:len(file)-1], Error: "cut short"},
	}
}

func TestBasisLZ(t *testing.T) { codectest.Run(t, ktx2.NewReader, basisLZCases()) }

func TestPFramesCanBeReadInAnyOrder(t *testing.T) {
	c := basisLZCases()[0]
	r, err := ktx2.NewReader(codectest.File(c.File), texture.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, item := range []int{1, 2, 1, 0} {
		block := make([]byte, 16)
		if err := r.ReadRows(t.Context(), item, 0, 0, block); err != nil || !bytes.Equal(block, c.Data[16*item:][:16]) {
			t.Errorf("frame %d is %x (%v)", item, block, err)
		}
	}
}

func FuzzBasisLZ(f *testing.F) {
	_, file := quantized(f, painted(f, flat(40, 52, 2, 3), true, true))
	codectest.Fuzz(f, ktx2.NewReader, append(basisLZCases(), codectest.Case{File: file}))
}
