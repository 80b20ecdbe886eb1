package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/filestamp"
	"github.com/texkiln/texkiln/texture"
)

func isPicture(extension string) bool {
	_, known := codec.TypeOf(extension)
	return known
}

// pictureFinder returns a finder that takes from folders what is, or is named as, a picture.
func pictureFinder() batch.Finder { return batch.Finder{Known: isPicture, Foreign: codec.ForeignKind} }

// inFile puts a file's name before an error.
func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == path {
		err = e.Err
	}
	if errors.Is(err, texture.ErrTooLarge) {
		err = fmt.Errorf("%w; --limit-edge and --limit-bytes set the limits", err)
	}
	return &texkiln.FileError{Path: path, Err: err}
}

// inInput is inFile for a name that may be that of standard input.
func inInput(path string, err error) error {
	if path == batch.Stream {
		path = "standard input"
	}
	return inFile(path, err)
}

// open reads the header of a file or of standard input.
func (c *console) open(ctx context.Context, path string, opts texture.ReadOptions) (*codec.Reader, error) {
	// Nothing interrupts the wait for a pipe, but Ctrl-C must not wait for it.
	var r *codec.Reader
	done := make(chan error)
	go func() {
		var err error
		if path == batch.Stream {
			r, err = codec.NewStreamReaderContext(ctx, c.in, opts)
		} else {
			r, err = codec.OpenFileContext(ctx, path, opts)
		}
		select {
		case done <- err:
		case <-ctx.Done():
			if err == nil {
				r.Close()
			}
		}
	}()
	select {
	case err := <-done:
		return r, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// read returns a whole file, upright and in the format that it is stored in.
func (c *console) read(ctx context.Context, path string, opts texture.ReadOptions) (*texture.Texture, error) {
	r, err := c.open(ctx, path, opts)
	if err != nil {
		return nil, inInput(path, err)
	}
	defer r.Close()
	t, err := texkiln.Read(ctx, r)
	for _, q := range r.Forgiven() {
		if err == nil && q.Kind.Doubtful() {
			c.warn(path, q.Text)
		}
	}
	return t, inInput(path, err)
}

// load converts a job's input within its share of the machine, and sets the threads in opts to that share.
func (c *console) load(ctx context.Context, job batch.Job, share *batch.Share, opts *texkiln.Options,
	convert func(context.Context, *codec.Reader, texkiln.Options) (*texture.Texture, error),
) (*texture.Texture, error) {
	if job.Stamp.IsFile() {
		job.Stamp, _ = filestamp.Of(job.Input) // it may have waited long for its turn
	}
	const expansion = 8 // of a usual PNG or JPEG
	r, err := c.open(ctx, job.Input, texture.ReadOptions{
		Limits: opts.Limits, Threads: share.Threads(expansion * job.Stamp.Size), KeepZeroAlpha: opts.KeepZeroAlpha,
	})
	if err != nil {
		return nil, inInput(job.Input, err)
	}
	defer r.Close()

	need := memoryFor(r.Describe(), opts)
	if err := share.Claim(ctx, need); err != nil {
		return nil, err
	}
	opts.Threads = share.Threads(need)
	t, err := convert(ctx, r, *opts)
	if job.Changed() {
		err = errors.New("the file changed while it was being read")
	}
	return t, inInput(job.Input, err)
}

// memoryFor estimates the bytes that a conversion holds at its peak.
func memoryFor(in texture.Desc, opts *texkiln.Options) int64 {
	scale := max(1, opts.Scale, float64(opts.Width)/float64(in.Width), float64(opts.Height)/float64(in.Height))
	if opts.Pow2 == texkiln.RoundUp {
		scale *= 2
	}
	texels := scale * scale * float64(in.Width) * float64(in.Height) * float64(in.Depth) * float64(in.Items)
	format := cmp.Or(opts.Format, in.Format).Info()
	texelBytes := max(4, format.BlockBytes/format.BlockWidth/format.BlockHeight)
	return int64(min(1.4*(float64(in.Bytes())+texels*float64(texelBytes)), 1<<62))
}
