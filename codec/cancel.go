package codec

import (
	"context"
	"io"
	"slices"
	"sync"
)

// A cancellable file fails once its context has ended.
type cancellable struct {
	file io.ReaderAt
	mu   sync.RWMutex
	ctx  context.Context

	// While the file is opened its start is read once, for telling its kind and for a short header.
	head [128]byte
	kept int
}

func (c *cancellable) ReadAt(dst []byte, offset int64) (int, error) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	if offset >= 0 && offset <= int64(c.kept-len(dst)) {
		return copy(dst, c.head[offset:]), nil
	}
	return c.file.ReadAt(dst, offset)
}

// use sets the context of the reads that follow, once none is under way.
func (c *cancellable) use(ctx context.Context) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ctx, c.kept = ctx, 0
}

// A cancellableWriter fails once its context has ended, even within a long write.
type cancellableWriter struct {
	ctx context.Context
	w   io.Writer
}

func (c cancellableWriter) Write(b []byte) (written int, err error) {
	const step = 16 << 20
	for part := range slices.Chunk(b, step) {
		if err := c.ctx.Err(); err != nil {
			return written, err
		}
		n, err := c.w.Write(part)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}
