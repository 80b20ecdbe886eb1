//go:build !race

package texkiln_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"

	"github.com/texkiln/texkiln"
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
		child.Env = append(os.Environ(), mark+"=1", "GOMAXPROCS=2")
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
	const leaf = "examples/art/leaf.png"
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
