package jpeg

import (
	"bytes"
	"context"
	"errors"
	"io"
)

// inputBytes is the size of one read of the file.
const inputBytes = 16 << 10

// An input reads part of a file through a buffer.
type input struct {
	ctx         context.Context
	file        *io.SectionReader
	offset, end int64  // what has not been buffered
	data        []byte // what has been buffered and not taken
	err         error  // why reading stopped before end
	buffer      [inputBytes]byte
}

func (in *input) reset(ctx context.Context, file *io.SectionReader, offset, end int64) {
	in.ctx, in.file, in.offset, in.end, in.data, in.err = ctx, file, offset, end, nil, nil
}

// position returns the offset in the file of the next byte.
func (in *input) position() int64 { return in.offset - int64(len(in.data)) }

// need reports whether data can be made to hold n bytes, at most inputBytes.
func (in *input) need(n int) bool { return len(in.data) >= n || in.read() >= n }

func (in *input) read() int {
	if in.err == nil {
		in.err = in.ctx.Err()
	}
	if in.err != nil || in.offset >= in.end {
		return len(in.data)
	}
	kept := copy(in.buffer[:], in.data)
	room := in.buffer[kept:][:min(int64(inputBytes-kept), in.end-in.offset)]
	n, err := in.file.ReadAt(room, in.offset)
	in.data, in.offset = in.buffer[:kept+n], in.offset+int64(n)
	if errors.Is(err, io.EOF) {
		in.end = in.offset
	} else {
		in.err = err
	}
	return len(in.data)
}

// skip steps over n bytes.
func (in *input) skip(n int) {
	buffered := min(n, len(in.data))
	in.data, in.offset = in.data[buffered:], in.offset+int64(n-buffered)
}

// take returns the next n bytes, which last until the next call, or false.
func (in *input) take(n int) ([]byte, bool) {
	if n > inputBytes {
		b := make([]byte, n)
		got, err := in.file.ReadAt(b, in.position())
		if in.err == nil && !errors.Is(err, io.EOF) {
			in.err = err
		}
		in.skip(n)
		return b, got == n
	}
	if !in.need(n) {
		return nil, false
	}
	b := in.data[:n]
	in.data = in.data[n:]
	return b, true
}

// unstuff copies entropy-coded bytes to dst, without the zero that follows each
// 0xFF, until dst is full or it has taken a marker. The marker is 0 in the
// first case, and endOfFile if there is nothing more to read.
func (in *input) unstuff(dst []byte) (n int, m marker) {
	for n < len(dst) {
		if !in.need(1) {
			return n, endOfFile
		}
		if in.data[0] != 0xFF {
			run := in.data[:min(len(in.data), len(dst)-n)]
			if i := bytes.IndexByte(run, 0xFF); i >= 0 {
				run = run[:i]
			}
			n += copy(dst[n:], run)
			in.data = in.data[len(run):]
			continue
		}
		if !in.need(2) {
			return n, endOfFile
		}
		switch m = marker(in.data[1]); m {
		case 0xFF: // any number of these may pad a marker
			in.data = in.data[1:]
		case 0:
			dst[n], in.data = 0xFF, in.data[2:]
			n++
		default:
			in.data = in.data[2:]
			return n, m
		}
	}
	return n, 0
}

// nextMarker takes the next marker, and reports whether other bytes came first.
func (in *input) nextMarker() (m marker, skipped bool) {
	var discard [512]byte
	for m == 0 {
		var n int
		n, m = in.unstuff(discard[:])
		skipped = skipped || n > 0
	}
	return m, skipped
}

// endOfScan takes the next marker that is not a restart.
func (in *input) endOfScan() marker {
	for {
		if m, _ := in.nextMarker(); !m.restart() {
			return m
		}
	}
}
