package codec_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"testing"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// An impatient context ends after it has been asked some number of times.
type impatient struct {
	context.Context
	left int
}

func (c *impatient) Err() error {
	if c.left--; c.left >= 0 {
		return nil
	}
	return context.Canceled
}

func TestWritersStopWithTheirContext(t *testing.T) {
	for kind := range codec.PBM + 1 {
		if !kind.Writable() {
			continue
		}
		tex := sample(t, kind, 500, 500)
		// The first has ended before the start, and the second ends once the work has begun.
		for left := range 2 {
			var out bytes.Buffer
			err := codec.EncodeContext(&impatient{Context: t.Context(), left: left}, &out, kind, tex, codec.WriteOptions{Zstd: 1})
			if !errors.Is(err, context.Canceled) || out.Len() > 0 {
				t.Errorf("%v gives %d bytes and the error %v", kind, out.Len(), err)
			}
		}
	}
}

// Zstandard works long before the first write, so it must look at the context by itself.
func TestCompressingLooksAtTheContextBeforeEachBlock(t *testing.T) {
	const blocks = 32
	tex := codectest.Random(t, texture.Desc{Format: pixel.R8, Width: 4096, Height: blocks * 32})
	var out bytes.Buffer
	err := codec.EncodeContext(&impatient{Context: t.Context(), left: blocks / 2}, &out, codec.KTX2, tex, codec.WriteOptions{Zstd: 1})
	if !errors.Is(err, context.Canceled) || out.Len() > 0 {
		t.Errorf("got %d bytes and the error %v", out.Len(), err)
	}
}

func TestReadersStopWithTheirContext(t *testing.T) {
	for name, data := range everyCoding(t) {
		ctx, cancel := context.WithCancel(t.Context())
		r, err := codec.NewReaderContext(ctx, codectest.File(data), texture.ReadOptions{})
		if cancel(); err != nil {
			t.Fatal(err)
		}
		if err := r.ReadRows(ctx, 0, 0, 0, make([]byte, r.Describe().Bytes())); !errors.Is(err, context.Canceled) {
			t.Errorf("reading %s gives %v", name, err)
		}
		r.Close()
		if _, err := codec.NewStreamReaderContext(ctx, io.MultiReader(bytes.NewReader(data)), texture.ReadOptions{}); !errors.Is(err, context.Canceled) {
			t.Errorf("opening %s gives %v", name, err)
		}
	}
}

func TestTheContextOfOpeningIsOnlyForThat(t *testing.T) {
	// This is large enough to be walked to its end when it is opened.
	data := build(0, 0, 11, [9]byte{}, [2]uint16{8192, 4096}, 8, 0, bytes.Repeat([]byte{0xFF, 7}, 64*4096))
	if _, err := codec.NewReaderContext(&impatient{Context: t.Context(), left: 4}, codectest.File(data), texture.ReadOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("opening gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	r, err := codec.NewReaderContext(ctx, codectest.File(data), texture.ReadOptions{})
	if cancel(); err == nil {
		err = r.ReadRows(t.Context(), 0, 0, 0, make([]byte, 8192))
	}
	if err != nil {
		t.Error(err)
	}
}
