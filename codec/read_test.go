package codec_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var build = codectest.Build

func TestTypes(t *testing.T) {
	// The order is that of D3DXIMAGE_FILEFORMAT.
	for i, extension := range []string{".bmp", ".JPG", "tga", ".Png", ".dds", ".ppm", ".dib", ".hdr", ".pfm", ".ktx2", ".tif", ".webp", ".gif", ".pgm", ".pbm"} {
		if got, ok := codec.TypeOf(extension); !ok || got != codec.Type(i) {
			t.Errorf("TypeOf(%q) = %v, %t", extension, got, ok)
		}
	}
	if _, ok := codec.TypeOf(""); ok {
		t.Error("no extension has a type")
	}
}

// files returns a small file of each kind that we write, in which every byte counts.
func files(t *testing.T) map[codec.Type][]byte {
	all := map[codec.Type][]byte{}
	for kind := range codec.TIFF {
		all[kind] = encode(t, kind, sample(t, kind, 9, 5), codec.WriteOptions{Zstd: 1})
	}
	for _, kind := range []codec.Type{codec.EXR, codec.KTX} {
		all[kind] = encode(t, kind, sample(t, kind, 9, 5), codec.WriteOptions{})
	}
	all[codec.DIB] = all[codec.DIB][14:]
	return all
}

func TestContentDecides(t *testing.T) {
	path := filepath.Join(t.TempDir(), "камень 石.JPEG")
	for kind, data := range files(t) {
		if err := os.WriteFile(path, append(data, "trailing bytes"...), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, open := range []func() (*codec.Reader, error){
			func() (*codec.Reader, error) { return codec.OpenFile(path, texture.ReadOptions{}) },
			func() (*codec.Reader, error) {
				return codec.NewStreamReader(iotest.OneByteReader(bytes.NewReader(data)), texture.ReadOptions{})
			},
		} {
			r, err := open()
			if err != nil {
				t.Fatalf("%v: %v", kind, err)
			}
			tex, err := texture.ReadAll(t.Context(), r)
			if err != nil || r.Type() != kind || r.Orientation() != 1 || tex.Width != 9 {
				t.Errorf("%v is read as %v (error: %v)", kind, r.Type(), err)
			}
			if err := errors.Join(r.Close(), r.Close()); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestStreamsThatSeekAreReadInPlace(t *testing.T) {
	data := build("skipP5 1 1 255\na")
	stream := bytes.NewReader(data)
	if _, err := stream.Seek(4, io.SeekStart); err != nil {
		t.Fatal(err)
	}
	r, err := codec.NewStreamReader(stream, texture.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	data[len(data)-1] = 'b'
	if tex, err := texture.ReadAll(t.Context(), r); err != nil || string(tex.Data) != "b" {
		t.Errorf("got %v and the error %v", tex, err)
	}
}

func TestOpenErrors(t *testing.T) {
	dir := t.TempDir()
	if _, err := codec.OpenFile(dir, texture.ReadOptions{}); err == nil || !strings.Contains(err.Error(), "folder") {
		t.Errorf("a folder gives %v", err)
	}
	if _, err := codec.OpenFile(filepath.Join(dir, "gone"), texture.ReadOptions{}); !errors.Is(err, fs.ErrNotExist) || strings.Contains(err.Error(), "gone") {
		t.Errorf("a missing file gives %v", err)
	}
	codectest.Run(t, codec.NewReader, []codectest.Case{
		{Name: "empty", Error: "empty"},
		{Name: "short", File: []byte("DD"), Error: "ends after 2 bytes"},
		{Name: "unknown", File: bytes.Repeat([]byte("\x1b[2J"), 20), Error: `starts with "\x1b[2J\x1b[2J"`},
		{Name: "zeros", File: make([]byte, 100), Error: "no kind of picture"},
		{Name: "GIMP", File: []byte("gimp xcf v011"), Error: "a GIMP file"},
		{Name: "animated WebP", File: build("RIFF", uint32(36), "WEBPVP8X", uint32(10), [10]byte{2}, "ANIM", uint32(6), [6]byte{}), Error: "animated"},
		{Name: "LFS", File: []byte("version https://git-lfs.github.com/spec/v1\n"), Error: "Git LFS"},
	})
}

func TestEveryTruncation(t *testing.T) {
	for kind, data := range files(t) {
		// PNG and JPEG have their own tests, since they end with markers that hold no texels.
		for n := 0; n < len(data) && kind != codec.PNG && kind != codec.JPEG; n++ {
			if _, _, err := codectest.Read(t, codec.NewReader, data[:n], texture.ReadOptions{}); !errors.Is(err, texture.ErrInvalid) {
				t.Fatalf("%d of %d bytes of a %v give %v", n, len(data), kind, err)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	for kind, data := range files(t) {
		for _, limits := range []texture.Limits{{MaxEdge: 8}, {MaxBytes: 44}} {
			if _, err := codec.NewReader(codectest.File(data), texture.ReadOptions{Limits: limits}); !errors.Is(err, texture.ErrTooLarge) {
				t.Errorf("%v with %+v gives %v", kind, limits, err)
			}
		}
	}
}

// A shrinkingFile loses its second half once it has been opened.
type shrinkingFile struct{ data []byte }

func (f *shrinkingFile) ReadAt(dst []byte, offset int64) (int, error) {
	return bytes.NewReader(f.data).ReadAt(dst, offset)
}

func TestInterruptions(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for kind := range codec.TIFF {
		data := encode(t, kind, sample(t, kind, 400, 400), codec.WriteOptions{})
		for ctx, want := range map[context.Context]error{cancelled: context.Canceled, t.Context(): texture.ErrInvalid} {
			file := &shrinkingFile{data}
			r, err := codec.NewReader(io.NewSectionReader(file, 0, int64(len(data))), texture.ReadOptions{Threads: 1})
			if err != nil {
				t.Fatal(err)
			}
			if ctx != cancelled {
				file.data = data[:len(data)/2]
			}
			if err := r.ReadRows(ctx, 0, 0, 0, make([]byte, r.Describe().Bytes())); !errors.Is(err, want) {
				t.Errorf("%v gives %v, want %v", kind, err, want)
			}
			r.Close()
		}
	}
}

// TestBombs has small files that claim huge pictures. Each must be refused
// before the picture is allocated.
func TestBombs(t *testing.T) {
	const n = 8192
	le := binary.LittleEndian
	dds := encode(t, codec.DDS, sample(t, codec.DDS, 1, 1), codec.WriteOptions{})
	le.PutUint64(dds[12:], n<<32|n)
	ktx2 := func(frame []byte) []byte {
		b := encode(t, codec.KTX2, codectest.Random(t, texture.Desc{Format: pixel.R8, Width: 1, Height: 1}), codec.WriteOptions{Zstd: 1})
		le.PutUint64(b[20:], n<<32|n)
		copy(b[80:], build([]uint64{uint64(len(b)), uint64(len(frame)), n * n}))
		return append(b, frame...)
	}
	packer, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))
	megabyte := packer.EncodeAll(make([]byte, 1<<20), nil)
	tga := func(kind int) []byte { return build(0, 0, kind, [9]byte{}, [2]uint16{n, n}, 24, 0) }
	bmp := func(bits uint16, compression uint32) []byte {
		return build([]uint32{40, n, n}, []uint16{1, bits}, [6]uint32{compression}, [1024]byte{})
	}
	radiance := "#?RADIANCE\n\n-Y 8192 +X 8192\n"
	for name, data := range map[string][]byte{
		"DDS":                    dds,
		"KTX2":                   ktx2(megabyte),
		"KTX2, nearly whole":     ktx2(bytes.Repeat(megabyte, 63)),
		"KTX2, cut in a frame":   ktx2(bytes.Repeat(megabyte, 64)[:64*len(megabyte)-5]),
		"KTX2, too much":         ktx2(bytes.Repeat(megabyte, 65)),
		"TGA":                    tga(2),
		"TGA runs":               tga(10),
		"TGA runs, nearly whole": append(tga(10), bytes.Repeat([]byte{0xFE, 1, 2, 3}, n*n/128)...),
		"BMP":                    bmp(24, 0),
		"BMP that ends at once":  build(bmp(8, 1), 0, 1),
		"BMP runs, nearly whole": append(bmp(8, 1), bytes.Repeat(build(bytes.Repeat([]byte{128, 1}, n/128), 0, 0), n-1)...),
		"HDR":                    build(radiance, 2, 2, 0x20, 0),
		"HDR of old runs":        build(radiance, bytes.Repeat(build("abcd", 1, 1, 1, 0xFF, 1, 1, 1, 0x1F), n)),
		"PPM":                    build("P6 8192 8192 255\n"),
		"text PBM":               build("P1 8192 8192\n0"),
		"PFM":                    build("PF 8192 8192 -1\n"),
		"GIF":                    build("GIF89a", [2]uint16{n, n}, 0, 0, 0),
		"GIF, nearly whole":      tallerGIF(t),
		"WebP":                   build("RIFF", uint32(1<<16+12), "WEBPVP8 ", uint32(1<<16), 0x10, 1, 0, "\x9D\x01\x2A", [2]uint16{n, n}, [1<<16 - 10]byte{}),
		"text PGM, nearly whole": build("P2 4096 2049 65535\n", bytes.Repeat([]byte("1 "), 4096*2049-1), "  "),
		"TIFF":                   build("II*\x00", uint32(8), uint16(4), []uint32{256 | 4<<16, 1, n, 257 | 4<<16, 1, n, 273 | 4<<16, 1, 8, 279 | 4<<16, 1, 8, 0}),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := codec.NewReader(codectest.File(data), texture.ReadOptions{})
		runtime.ReadMemStats(&after)
		if spent := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, texture.ErrInvalid) || spent > 16<<20 {
			t.Errorf("%s gives %v, after allocating %d bytes", name, err, spent)
		}
	}
}
