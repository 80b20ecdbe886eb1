package texkiln

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/internal/fault"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/planner"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/texture"
)

// streamDDS runs a plan with a file as its sink.
func streamDDS(ctx context.Context, w io.Writer, plan *planner.Plan, file codec.WriteOptions) error {
	// The smaller levels wait in memory until the first is written. With Wrap the top
	// level may wait too, since its first rows need the source's last.
	waiting := plan.Out.Bytes()
	if plan.Edge != Wrap {
		waiting -= plan.Out.Offset(0, 1)
	}
	if err := work.Hold(ctx, waiting); err != nil {
		return err
	}
	// Writing is serial. Small writes stay in the cache, but many threads need large ones,
	// which the command can hash on a spare thread.
	writeSize := int64(min(work.Threads(ctx, 0), 8)) * (32 << 10)
	buffered := bufio.NewWriterSize(blamedWriter{w}, int(min(plan.Out.Bytes()+2048, writeSize)))
	if err := dds.EncodeHeader(buffered, plan.Out, file.DDS); err != nil {
		return writeError(ctx, err)
	}
	if err := plan.RunInto(ctx, pipeline.NewStream(buffered, plan.Out)); err != nil {
		return err
	}
	return buffered.Flush()
}

// A WriteError is a failure of [ConvertTo] whose cause is the output, and not the source.
type WriteError struct{ Err error }

func (e *WriteError) Error() string { return e.Err.Error() }

// Unwrap returns the cause.
func (e *WriteError) Unwrap() error { return e.Err }

// writeError blames the file, unless the work was cancelled or found no memory.
func writeError(ctx context.Context, err error) error {
	if _, blamed := errors.AsType[*WriteError](err); blamed || err == nil || ctx.Err() != nil || errors.Is(err, texture.ErrOutOfMemory) {
		return err
	}
	return &WriteError{err}
}

// A blamedWriter's failures are each a [*WriteError].
type blamedWriter struct{ io.Writer }

func (w blamedWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	if err != nil {
		return n, &WriteError{fault.WithoutPath(err)}
	}
	return n, nil
}
