package codec_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"testing"

	"golang.org/x/image/tiff"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// everyCoding returns a small file for each way in which a reader finds its rows.
func everyCoding(t *testing.T) map[string][]byte {
	all := map[string][]byte{}
	for kind := range codec.TIFF {
		all[kind.String()] = encode(t, kind, sample(t, kind, 90, 50), codec.WriteOptions{Zstd: 1, TGA20: true})
	}
	all["OpenEXR"] = encode(t, codec.EXR, sample(t, codec.EXR, 30, 50), codec.WriteOptions{})
	all["KTX"] = encode(t, codec.KTX, sample(t, codec.KTX, 90, 50), codec.WriteOptions{})
	all["Basis"] = codectest.SealBasis(build("sB", []uint16{0x13, 77, 0}, [6]byte{}, 1, 0, 0, 1, 0, 0, 1, [44]byte{}, uint32(77), [13]byte{}, []uint16{9, 5, 3, 2}, []uint32{100, 96}, [98]byte{}))
	all["PVR"] = build("PVR\x03", uint32(0), "rgba", 8, 8, 8, 8, []uint32{0, 0, 5, 9, 1, 1, 1, 1, 0}, [180]byte{1})
	all["PSD"] = build("8BPS", 0, 1, [7]byte{}, 2, 0, 0, 0, 1, 0, 0, 0, 3, 0, 8, 0, 1, [13]byte{}, 1, 0, 2, 0, 4, 0xFE, "g", 2, "abc")
	all["DIB"] = all["DIB"][14:]
	for _, c := range imageCases(t) {
		all[c.Name] = c.File
	}
	noise := codectest.Random(t, texture.Desc{Format: pixel.L8, Width: 200, Height: 100})
	var deflated bytes.Buffer
	if err := tiff.Encode(&deflated, &image.Gray{Pix: noise.Data, Stride: 200, Rect: image.Rect(0, 0, 200, 100)}, &tiff.Options{Compression: tiff.Deflate}); err != nil {
		t.Fatal(err)
	}
	exif := build("II*\x00", uint32(8), uint16(1), []uint32{274 | 3<<16, 1, 6})
	all["long TIFF"] = deflated.Bytes()
	all["turned TIFF"] = build("II*\x00", uint32(10), "ab", uint16(6),
		[]uint32{256 | 4<<16, 1, 2, 257 | 4<<16, 1, 1, 258 | 3<<16, 1, 8, 273 | 4<<16, 1, 8, 274 | 3<<16, 1, 6, 279 | 4<<16, 1, 2}, uint32(0))
	all["turned WebP"] = flatWebP(1, "EXIF", uint32(len(exif)), exif)
	all["plain KTX2"] = encode(t, codec.KTX2, noise, codec.WriteOptions{})
	all["TGA runs"] = build(0, 0, 11, [9]byte{}, [2]uint16{128, 999}, 8, 0, bytes.Repeat([]byte{0xFF, 7}, 999))
	all["BMP runs"] = build([]uint32{40, 9, 999}, []uint16{1, 8}, [6]uint32{0: 1, 4: 1}, "abc_", bytes.Repeat([]byte{9, 7, 0, 0}, 999), 0, 1)
	all["BMP around a PNG"] = build([]uint32{40, 90, 50}, []uint16{1, 0}, [6]uint32{5}, all["PNG"])
	all["text PGM"] = build("P2 30 30 255\n", bytes.Repeat([]byte("123 "), 900))
	all["PGM with CR LF"] = build("P5\r\n#", bytes.Repeat([]byte("x"), 494), "\r\n40 1\r\n255\r\n", [40]byte{1})
	return all
}

// A flakyDisk fails once, at one of its reads.
type flakyDisk struct {
	data      []byte
	readsLeft int
	err       error
}

func (d *flakyDisk) ReadAt(dst []byte, offset int64) (int, error) {
	if d.readsLeft--; d.readsLeft == -1 {
		return 0, d.err
	}
	return bytes.NewReader(d.data).ReadAt(dst, offset)
}

// content is all that a reader says of a file.
type content struct {
	desc, data  string
	orientation int
}

func contentOf(ctx context.Context, r *codec.Reader, err error) (content, error) {
	if err != nil {
		return content{}, err
	}
	defer r.Close()
	tex, err := texture.ReadAll(ctx, r)
	if err != nil {
		return content{}, err
	}
	return content{fmt.Sprint(tex.Desc, tex.Premultiplied, r.SRGB()), string(tex.Data), r.Orientation()}, nil
}

func readAt(t *testing.T, file io.ReaderAt, size int) (content, error) {
	r, err := codec.NewReader(io.NewSectionReader(file, 0, int64(size)), texture.ReadOptions{Threads: 1})
	return contentOf(t.Context(), r, err)
}

func TestTheErrorOfAFileIsPassedOn(t *testing.T) {
	// The second is what a download that breaks off gives, and a decompressor too.
	for _, cause := range []error{errors.New("the disk failed"), fmt.Errorf("the server hung up: %w", io.ErrUnexpectedEOF)} {
		for name, data := range everyCoding(t) {
			want, err := readAt(t, bytes.NewReader(data), len(data))
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			for n, failed := 0, true; failed; n++ {
				disk := &flakyDisk{data, n, cause}
				got, err := readAt(t, disk, len(data))
				if failed = disk.readsLeft < 0; !errors.Is(err, cause) && (err != nil || got != want) {
					t.Errorf("%s: a failure of read %d gives %v", name, n, err)
				}
			}
		}
	}
}

func TestFinishChecksRowsThatWereDelivered(t *testing.T) {
	cube := codectest.Random(t, texture.Desc{Format: pixel.R8, Width: 512, Height: 512, Shape: texture.Cube})
	ktx2, png := encode(t, codec.KTX2, cube, codec.WriteOptions{Zstd: 1}), encode(t, codec.PNG, sample(t, codec.PNG, 300, 300), codec.WriteOptions{})
	// Each file is damaged in its last checksum.
	for _, c := range []struct {
		data    []byte
		fromEnd int
	}{{ktx2, 1}, {png, 13}} {
		for _, want := range []error{nil, texture.ErrInvalid} {
			r, err := codec.NewReader(codectest.File(c.data), texture.ReadOptions{})
			if err == nil {
				err = r.ReadRows(t.Context(), 0, 0, 0, make([]byte, r.Describe().Layout(0).Pitch))
			}
			if err != nil {
				t.Fatal(err)
			}
			if err := r.Finish(t.Context()); !errors.Is(err, want) {
				t.Errorf("%v gives %v, want %v", r.Type(), err, want)
			}
			r.Close()
			c.data[len(c.data)-c.fromEnd]++
		}
	}
}
