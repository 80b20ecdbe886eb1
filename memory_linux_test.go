//go:build !race

package texkiln_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/texture"
)

// withRoom runs a test again in a process that may map only so many more bytes,
// and reports whether this is that process.
func withRoom(t *testing.T, room uint64) bool {
	t.Helper()
	const mark = "TEXKILN_TEST_LIMITED"
	if os.Getenv(mark) == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		// Otherwise glibc would reserve 64 MiB of the room for each thread, and a busy machine makes more threads.
		child.Env = append(os.Environ(), mark+"=1", "GOMAXPROCS=2", "MALLOC_ARENA_MAX=1")
		if out, err := child.CombinedOutput(); err != nil {
			t.Errorf("%v:\n%.2000s", err, out)
		}
		return false
	}
	var pages uint64
	statm, err := os.ReadFile("/proc/self/statm")
	if err == nil {
		_, err = fmt.Sscan(string(statm), &pages)
	}
	limit := pages*uint64(os.Getpagesize()) + room
	if err := errors.Join(err, syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit})); err != nil {
		t.Fatal(err)
	}
	return true
}

func TestRunningOutOfMemoryIsAnError(t *testing.T) {
	if !withRoom(t, 600<<20) {
		return
	}
	dev := memory.New(memory.Options{})
	create := func(size uint32) (*d3d11.Buffer, error) {
		return d3d11.NewDevice(dev, d3d11.Options{}).CreateBuffer(d3d11.BufferDesc{ByteWidth: size, BindFlags: d3d11.BindVertexBuffer}, nil)
	}
	if _, err := create(1 << 30); gpu.ResultOf(err) != gpu.ErrOutOfMemory {
		t.Errorf("CreateBuffer: %v", err)
	}
	if _, _, err := d3dx.CreateTextureFromFileEx(dev, leaf, d3dx.TextureParams{Width: 16384, Height: 16384}); gpu.ResultOf(err) != gpu.ErrOutOfMemory {
		t.Errorf("CreateTextureFromFileEx: %v", err)
	}
	if _, err := texkiln.Load(t.Context(), leaf, texkiln.Options{Width: 16384}); !errors.Is(err, texture.ErrOutOfMemory) {
		t.Errorf("Load: %v", err)
	}

	// Small allocations add up, and what is released can be had again.
	for range 2 {
		var held []*d3d11.Buffer
		b, err := create(1 << 20)
		for ; err == nil; b, err = create(1 << 20) {
			held = append(held, b)
		}
		if gpu.ResultOf(err) != gpu.ErrOutOfMemory || len(held) < 100 {
			t.Fatalf("after %d buffers of 1 MiB: %v", len(held), err)
		}
		for _, b := range held {
			b.Release()
		}
		runtime.GC()
	}
	if _, err := texkiln.Load(t.Context(), leaf, texkiln.Options{Width: 4096}); err != nil {
		t.Errorf("Load, once there is room again: %v", err)
	}
}

func TestADecoderWithoutRoomIsAnError(t *testing.T) {
	if !withRoom(t, 300<<20) {
		return
	}
	const edge = 1 << 14
	// The WebP is lossless and of one colour.
	webp := binary.LittleEndian.AppendUint32([]byte("RIFF\x16\x00\x00\x00WEBPVP8L\x0A\x00\x00\x00\x2F"), (edge-1)*(edge+1)|1<<28)
	// The GIF has one frame of one texel, and enough bytes after it to be believed.
	gif := "GIF89a\x00\x40\x00\x40\x80\x00\x00" + "abcdef" + ",\x00\x00\x00\x00\x01\x00\x01\x00\x00" + "\x02\x02\x44\x01\x00;"
	for name, file := range map[string][]byte{
		"WebP": append(webp, 0x88, 0x88, 0x08, 0, 0), "GIF": append([]byte(gif), make([]byte, 1<<20)...), "PNG": interlacedPNG(edge),
	} {
		r, err := codec.NewStreamReader(bytes.NewReader(file), texture.ReadOptions{})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		desc := r.Describe()
		if err := r.ReadRows(t.Context(), 0, 0, 0, make([]byte, desc.Format.Pitch(desc.Width))); !errors.Is(err, texture.ErrOutOfMemory) {
			t.Errorf("%s: %v", name, err)
		}
		r.Close()
	}
}

// interlacedPNG returns a black picture of one bit a texel, with a colour key that
// makes its texels wider. Its edge is a multiple of 64, and it is twice as high as wide.
func interlacedPNG(edge uint32) []byte {
	file := []byte("\x89PNG\r\n\x1A\n")
	chunk := func(kind string, data []byte) {
		body := append([]byte(kind), data...)
		file = append(binary.BigEndian.AppendUint32(file, uint32(len(data))), body...)
		file = binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(body))
	}
	var data bytes.Buffer
	z, _ := zlib.NewWriterLevel(&data, zlib.BestSpeed)
	for _, step := range [...][2]uint32{{8, 8}, {8, 8}, {4, 8}, {4, 4}, {2, 4}, {2, 2}, {1, 2}} {
		row := make([]byte, 1+edge/step[0]/8)
		for range 2 * edge / step[1] {
			_, _ = z.Write(row) // a buffer cannot fail
		}
	}
	_ = z.Close()
	size := binary.BigEndian.AppendUint64(nil, uint64(edge)<<32|uint64(2*edge))
	chunk("IHDR", append(size, 1, 0, 0, 0, 1))
	chunk("tRNS", []byte{0, 1})
	chunk("IDAT", data.Bytes())
	chunk("IEND", nil)
	return file
}
