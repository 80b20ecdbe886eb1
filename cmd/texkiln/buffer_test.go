package main

import (
	"bytes"
	"errors"
	"testing"
	"testing/iotest"

	"github.com/texkiln/texkiln/internal/alloc"
)

func TestReadUpTo(t *testing.T) {
	const size = 3 << 20
	data := bytes.Repeat([]byte("abc"), size/3)
	for _, c := range []struct{ limit, expected int64 }{{0, 0}, {10, 10}, {size, size}, {size - 1, 0}, {1 << 32, 0}, {1 << 32, size}, {1 << 32, 2 * size}} {
		if got, err := readUpTo(bytes.NewReader(data), c.limit, c.expected); err != nil || got == nil || !bytes.Equal(got, data[:min(c.limit, size)]) {
			t.Errorf("%+v: %d bytes, %v", c, len(got), err)
		}
	}
	if _, err := readUpTo(bytes.NewReader(data), 1<<50, 1<<50); !errors.Is(err, alloc.ErrOutOfMemory) {
		t.Errorf("with no room: %v", err)
	}
	if _, err := readUpTo(iotest.ErrReader(iotest.ErrTimeout), 10, 0); !errors.Is(err, iotest.ErrTimeout) {
		t.Errorf("from a reader that fails: %v", err)
	}
}
