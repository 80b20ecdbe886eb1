// Package aheadtest holds the tests that every reader with a goroutine must pass.
package aheadtest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/texture"
)

// A Reader is a codec's reader.
type Reader interface {
	texture.Source
	io.Closer
}

// An Opener is a codec's NewReader.
type Opener[R Reader] func(*io.SectionReader, texture.ReadOptions) (R, error)

var errDisk = errors.New("the disk failed")

// A disk is a file that fails from an offset on, and counts its reads.
type disk struct {
	data   []byte
	failAt int64
	err    error
	reads  atomic.Int64
}

func (d *disk) ReadAt(p []byte, offset int64) (int, error) {
	d.reads.Add(1)
	if offset+int64(len(p)) > d.failAt {
		return copy(p, d.data[min(offset, d.failAt):d.failAt]), d.err
	}
	return copy(p, d.data[offset:]), nil
}

func newDisk(file []byte) *disk { return &disk{data: file, failAt: math.MaxInt64} }

func (d *disk) section() *io.SectionReader { return io.NewSectionReader(d, 0, int64(len(d.data))) }

// readInSteps reads a picture so many rows at a time.
func readInSteps[R Reader](ctx context.Context, d *disk, open Opener[R], opts texture.ReadOptions, step int) ([]byte, error) {
	r, err := open(d.section(), opts)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	s := r.Describe().Layout(0)
	pix := make([]byte, s.SlicePitch)
	for row := 0; row < s.Height; row += step {
		if err := r.ReadRows(ctx, 0, 0, row, pix[row*s.Pitch:][:min(step, s.Height-row)*s.Pitch]); err != nil {
			return nil, err
		}
	}
	return pix, nil
}

// Stream tests a reader on a file that is large enough to be decoded ahead.
func Stream[R Reader](t *testing.T, file []byte, open Opener[R]) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	want, err := readInSteps(t.Context(), newDisk(file), open, texture.ReadOptions{Threads: 1}, math.MaxInt16)
	if err != nil {
		t.Fatal(err)
	}
	for threads := range 2 {
		opts := texture.ReadOptions{Threads: threads}
		for _, step := range []int{1, 37} {
			if got, err := readInSteps(t.Context(), newDisk(file), open, opts, step); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%d threads, %d rows at a time: the picture differs (error %v)", threads, step, err)
			}
		}
		// The second is a file that shrinks while it is read.
		for cause, wantErr := range map[error]error{errDisk: errDisk, io.EOF: texture.ErrInvalid} {
			failing := &disk{data: file, failAt: int64(len(file) / 2), err: cause}
			if _, err := readInSteps(t.Context(), failing, open, opts, 64); !errors.Is(err, wantErr) {
				t.Errorf("%d threads: got error %v, want %v", threads, err, wantErr)
			}
		}
		stopEarly(t, file, open, opts, false)
		stopEarly(t, file, open, opts, true)
	}
}

// stopEarly reads a row, perhaps cancels, and closes.
func stopEarly[R Reader](t *testing.T, file []byte, open Opener[R], opts texture.ReadOptions, cancelFirst bool) {
	d := newDisk(file)
	r, err := open(d.section(), opts)
	if err != nil {
		t.Fatal(err)
	}
	s := r.Describe().Layout(0)
	pix := make([]byte, s.SlicePitch)
	if err := r.ReadRows(t.Context(), 0, 0, 1, pix[:s.Pitch]); !errors.Is(err, texture.ErrInvalid) {
		t.Errorf("skipping a row: error %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := r.ReadRows(ctx, 0, 0, 0, pix[:s.Pitch]); err != nil {
		t.Error(err)
	}
	cancel()
	if cancelFirst {
		if err := r.ReadRows(ctx, 0, 0, 1, pix[s.Pitch:]); !errors.Is(err, context.Canceled) {
			t.Errorf("after cancelling: error %v", err)
		}
	}
	if err := errors.Join(r.Close(), r.Close()); err != nil {
		t.Error(err)
	}
	reads := d.reads.Load()
	if err := r.ReadRows(t.Context(), 0, 0, 1, pix[:s.Pitch]); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("after Close: error %v", err)
	}
	stacks := make([]byte, 1<<20)
	if bytes.Contains(stacks[:runtime.Stack(stacks, true)], []byte(").fill")) || d.reads.Load() != reads {
		t.Error("decoding went on after Close")
	}
}

// AnyFile is the body of a fuzz test. Whatever the bytes, the result is a
// refusal or a picture, and the same on the fastest path as on the portable one.
// As buffers are reused, a pixel that was never written shows as a difference.
func AnyFile[R Reader](t *testing.T, file []byte, open Opener[R]) {
	opts := texture.ReadOptions{Limits: texture.Limits{MaxEdge: 2048, MaxBytes: 1 << 18}}
	first, err := readInSteps(t.Context(), newDisk(file), open, opts, math.MaxInt16)
	if err != nil {
		if !errors.Is(err, texture.ErrInvalid) && !errors.Is(err, texture.ErrUnsupported) && !errors.Is(err, texture.ErrTooLarge) {
			t.Fatalf("error %v is no refusal", err)
		}
		return
	}
	defer cpu.Use(cpu.Portable)()
	if second, err := readInSteps(t.Context(), newDisk(file), open, opts, 3); err != nil || !bytes.Equal(first, second) {
		t.Fatalf("a second reading differs (error %v)", err)
	}
}
