package texkiln_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

const levelFileBytes = 64 * 64 * 4

// A levelFS has files named by numbers, each of which holds its number in every byte.
type levelFS struct {
	files  fstest.MapFS
	opened func(name string)
}

func (l *levelFS) Open(name string) (fs.File, error) {
	l.opened(name)
	return l.files.Open(name)
}

func levelFiles(t *testing.T, n int, opts *texkiln.Options, opened func(name string)) (files []texkiln.TextureFile) {
	fsys := &levelFS{fstest.MapFS{}, opened}
	for i := range n {
		desc := texture.Desc{Format: pixel.RGBA8, Width: 64, Height: 64, Depth: 1, Items: 1, Levels: 1}
		var file bytes.Buffer
		if err := texkiln.Encode(t.Context(), &file, codec.DDS, &texture.Texture{Desc: desc, Data: bytes.Repeat([]byte{byte(i)}, levelFileBytes)}, texkiln.SaveOptions{}); err != nil {
			t.Fatal(err)
		}
		fsys.files[fmt.Sprint(i)] = &fstest.MapFile{Data: file.Bytes()}
		files = append(files, texkiln.TextureFile{Path: fmt.Sprint(i), FS: fsys, Options: opts})
	}
	return files
}

func TestEachFileOfABatchEndsOnce(t *testing.T) {
	files := levelFiles(t, 30, &texkiln.Options{MipLevels: 1}, func(string) {})
	files[7].Path, files[9].Options = "missing", &texkiln.Options{Threads: -1}
	batch := texkiln.LoadTextures(t.Context(), memory.New(memory.Options{}), files, texkiln.BatchOptions{Threads: 4})
	defer batch.Close()
	seen, share := map[int]bool{}, 0.0
	for l := range batch.All() {
		if want := map[int]error{7: fs.ErrNotExist, 9: texkiln.ErrOptions}[l.Index]; seen[l.Index] || !errors.Is(l.Err, want) || (l.Texture == nil) != (want != nil) {
			t.Fatalf("got %+v", l)
		}
		if seen[l.Index] = true; l.Err == nil && !bytes.Equal(l.Texture.(*memory.Texture).Pixels().Data, bytes.Repeat([]byte{byte(l.Index)}, levelFileBytes)) {
			t.Errorf("file %d has the wrong texels", l.Index)
		}
		p := batch.Progress()
		if p.Taken != len(seen) || p.Ended < p.Taken || p.Share < share || p.Share > 1 {
			t.Errorf("after %d files and a share of %v: %+v", len(seen), share, p)
		}
		share = p.Share
	}
	if p := batch.Progress(); p != (texkiln.BatchProgress{Files: 30, Ended: 30, Taken: 30, Share: 1}) || !batch.Done() {
		t.Errorf("at the end: %+v", p)
	}
}

func TestABatchIsPolledAndCancelledWithoutWaiting(t *testing.T) {
	stuck, resume := make(chan struct{}), make(chan struct{})
	files := levelFiles(t, 10, &texkiln.Options{MipLevels: 1}, func(name string) {
		if name == "3" {
			close(stuck)
			<-resume
		}
	})
	batch := texkiln.LoadTextures(t.Context(), memory.New(memory.Options{}), files, texkiln.BatchOptions{Threads: 1})
	<-stuck
	for taken := 0; taken < 3; {
		for l := range batch.Poll() {
			if l.Index != taken || l.Err != nil {
				t.Fatalf("got %+v", l)
			}
			taken++
		}
	}
	if p := batch.Progress(); p.Share != 0.3 || batch.Done() {
		t.Errorf("got %+v", p)
	}
	batch.Cancel()
	close(resume)
	cancelled := 0
	for l := range batch.All() {
		if cancelled++; !errors.Is(l.Err, context.Canceled) || l.Texture != nil {
			t.Errorf("got %+v", l)
		}
	}
	if cancelled != 7 {
		t.Errorf("%d files were cancelled", cancelled)
	}
}

func TestClosingABatchReleasesWhatWasNotTaken(t *testing.T) {
	device, reached := memory.New(memory.Options{Budget: 20 * levelFileBytes}), make(chan struct{})
	files := levelFiles(t, 20, &texkiln.Options{MipLevels: 1}, func(name string) {
		if name == "10" {
			close(reached)
		}
	})
	batch := texkiln.LoadTextures(t.Context(), device, files, texkiln.BatchOptions{Threads: 3})
	<-reached
	batch.Close()
	if _, err := device.NewBuffer(gpu.BufferDesc{Size: 20 * levelFileBytes}, nil); err != nil || !batch.Done() {
		t.Errorf("the device's memory is not all free: %v", err)
	}
}

func TestABatchKeepsToItsMemory(t *testing.T) {
	// A file reports progress while it holds its texels, and lets the others run meanwhile.
	var holding, most atomic.Int64
	opts := &texkiln.Options{MipLevels: 1, Progress: func(float64) {
		for n := holding.Add(1); n > most.Load(); {
			most.CompareAndSwap(most.Load(), n)
		}
		time.Sleep(time.Millisecond)
		holding.Add(-1)
	}}
	batch := texkiln.LoadTextures(t.Context(), memory.New(memory.Options{}), levelFiles(t, 40, opts, func(string) {}),
		texkiln.BatchOptions{Threads: 16, Memory: 2 * levelFileBytes})
	for l := range batch.All() {
		if l.Err != nil {
			t.Error(l.Err)
		}
	}
	if n := most.Load(); n < 1 || n > 2 {
		t.Errorf("%d files held memory at once", n)
	}
}

func TestABatchThatCannotStartFailsEachFile(t *testing.T) {
	files := levelFiles(t, 2, nil, func(string) { t.Error("a file was opened") })
	for _, batch := range []*texkiln.Batch{
		texkiln.LoadTextures(t.Context(), nil, files, texkiln.BatchOptions{}),
		texkiln.LoadTextures(t.Context(), memory.New(memory.Options{}), files, texkiln.BatchOptions{Memory: -1}),
	} {
		failed := 0
		for l := range batch.All() {
			if errors.Is(l.Err, gpu.ErrInvalidCall) {
				failed++
			}
		}
		if failed != 2 {
			t.Errorf("%d files failed", failed)
		}
	}
}
