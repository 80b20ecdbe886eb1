package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/fault"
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
	err = fault.WithoutPath(err)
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

// load opens a job's input as the options say, and has use convert it.
func (c *console) load(ctx context.Context, job batch.Job, opts texkiln.Options, use func(*codec.Reader) error) error {
	in, err := c.openInput(ctx, job, opts)
	if err != nil {
		return err
	}
	defer in.Close()
	return in.judge(use(in.Reader))
}

// An input is the open file of a job.
type input struct {
	*codec.Reader
	job batch.Job
}

func (c *console) openInput(ctx context.Context, job batch.Job, opts texkiln.Options) (input, error) {
	if job.Stamp.IsFile() {
		job.Stamp, _ = filestamp.Of(job.Input) // it may have waited long for its turn
	}
	read := texture.ReadOptions{Limits: opts.Limits, Threads: opts.Threads, KeepZeroAlpha: opts.KeepZeroAlpha}
	open := c.open
	if job.Stamp.IsFile() {
		open = codec.OpenFileContext // which cannot block, and so needs no goroutine
	}
	r, err := open(ctx, job.Input, read)
	return input{r, job}, inInput(job.Input, err)
}

// judge puts the input's name on an error, or reports that the file changed while it was read.
func (in input) judge(err error) error {
	if in.job.Changed() {
		err = errors.New("the file changed while it was being read")
	}
	return inInput(in.job.Input, err)
}
