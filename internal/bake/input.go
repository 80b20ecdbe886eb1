package bake

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/fault"
	"github.com/texkiln/texkiln/internal/filestamp"
	"github.com/texkiln/texkiln/texture"
)

// ErrChanged is the fault of an input that was written to during its conversion.
var ErrChanged = errors.New("the file changed while it was being read")

// InFile puts a file's name before an error.
func InFile(path string, err error) error {
	if err == nil {
		return nil
	}
	err = fault.WithoutPath(err)
	if errors.Is(err, texture.ErrTooLarge) {
		err = fmt.Errorf("%w; --limit-edge and --limit-bytes set the limits", err)
	}
	return &texkiln.FileError{Path: path, Err: err}
}

// InInput is [InFile] for a name that may be that of standard input.
func InInput(path string, err error) error {
	if path == batch.Stream {
		path = "standard input"
	}
	return InFile(path, err)
}

// An Input is a source that is open.
type Input struct {
	Source texture.Source
	// Judge is for the end of the reading. It puts the input's name on an error, or
	// reports that the file changed meanwhile.
	Judge func(error) error
	Close func()
}

// An Opener opens inputs. Its errors name them.
type Opener func(ctx context.Context, path string, opts texture.ReadOptions) (Input, error)

// ReadOptions returns those of a conversion's options that bear on reading.
func ReadOptions(opts texkiln.Options) texture.ReadOptions {
	return texture.ReadOptions{Limits: opts.Limits, Threads: opts.Threads, KeepZeroAlpha: opts.KeepZeroAlpha, Layer: opts.Layer}
}

// Files opens files, and a stream for the name [batch.Stream].
type Files struct{ Stream io.Reader }

// Open is an [Opener] whose sources are each a [*codec.Reader].
func (f Files) Open(ctx context.Context, path string, opts texture.ReadOptions) (Input, error) {
	job, open := batch.Job{Input: path}, f.Reader
	if path != batch.Stream {
		job.Stamp, _ = filestamp.Of(path)
	}
	if job.Stamp.IsFile() {
		open = codec.OpenFileContext // which cannot block, and so needs no goroutine
	}
	r, err := open(ctx, path, opts)
	if err != nil {
		return Input{}, InInput(path, err)
	}
	return Input{Source: r, Close: func() { r.Close() }, Judge: func(err error) error {
		if job.Changed() {
			err = ErrChanged
		}
		return InInput(path, err)
	}}, nil
}

// Reader reads the header of a file or of the stream.
func (f Files) Reader(ctx context.Context, path string, opts texture.ReadOptions) (*codec.Reader, error) {
	// Nothing interrupts the wait for a pipe, but Ctrl-C must not wait for it.
	var r *codec.Reader
	done := make(chan error)
	go func() {
		var err error
		if path == batch.Stream {
			r, err = codec.NewStreamReaderContext(ctx, f.Stream, opts)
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

// With opens an input, has use read it, and judges that.
func (open Opener) With(ctx context.Context, path string, opts texture.ReadOptions, use func(texture.Source) error) error {
	in, err := open(ctx, path, opts)
	if err != nil {
		return err
	}
	defer in.Close()
	return in.Judge(use(in.Source))
}

// IsPicture reports whether an extension is that of a file that can be read.
func IsPicture(extension string) bool {
	_, known := codec.TypeOf(extension)
	return known
}

// IsTexture reports whether an extension is that of a file that is made for a GPU.
func IsTexture(extension string) bool {
	kind, _ := codec.TypeOf(extension)
	return kind.HoldsBlocks()
}

// Remembering returns an opener that decodes each input once, and keeps it in memory.
func (open Opener) Remembering() Opener {
	type key struct {
		path string
		opts texture.ReadOptions
	}
	var mu sync.Mutex
	decoded := map[key]func() (*texture.Texture, error){}
	return func(ctx context.Context, path string, opts texture.ReadOptions) (Input, error) {
		k := key{path, opts}
		k.opts.Threads = 0
		mu.Lock()
		if decoded[k] == nil {
			decoded[k] = sync.OnceValues(func() (t *texture.Texture, err error) {
				err = open.With(ctx, path, opts, func(src texture.Source) (err error) {
					t, err = texture.ReadAll(ctx, src)
					return err
				})
				return t, err
			})
		}
		decode := decoded[k]
		mu.Unlock()
		t, err := decode()
		return Input{Source: t, Close: func() {}, Judge: func(err error) error { return InInput(path, err) }}, err
	}
}
