// Package texkiln turns image files into GPU textures: it opens them, resizes
// them, makes their mip levels, compresses them and saves them, with defaults
// that look right.
//
// Package d3dx does the same with the names, rules and defaults of D3DX9.
package texkiln

import (
	"context"
	"io"
	"io/fs"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/fault"
	"github.com/texkiln/texkiln/internal/turn"
	"github.com/texkiln/texkiln/texture"
)

// Open reads a file of any kind that package codec knows, in the format that it
// is stored in. It turns a JPEG upright.
func Open(path string) (*texture.Texture, error) {
	r, err := codec.OpenFile(path, texture.ReadOptions{})
	if err != nil {
		return nil, fileError(path, err)
	}
	defer r.Close()
	t, err := Read(context.Background(), r)
	return t, fileError(path, err)
}

// Decode is [Open] for a stream.
func Decode(stream io.Reader) (*texture.Texture, error) {
	r, err := codec.NewStreamReader(stream, texture.ReadOptions{})
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return Read(context.Background(), r)
}

// Read is [Open] for a reader that the caller has opened, with limits of its own.
func Read(ctx context.Context, r *codec.Reader) (*texture.Texture, error) {
	t, err := texture.ReadAll(ctx, r)
	if way := turn.Upright(r.Orientation()); err == nil && way != (turn.Turn{}) {
		return texture.ReadAll(ctx, way.Source(t))
	}
	return t, err
}

// Load gives what [Open] and then [Convert] would, but converts the first rows
// while it is still decoding the later ones, and needs less memory. It alone
// can follow [Options.KeepZeroAlpha] and [Options.Layer], which bear on reading.
func Load(ctx context.Context, path string, opts Options) (*texture.Texture, error) {
	return LoadFS(ctx, nil, path, opts)
}

// LoadFS is [Load] for a file of a file system, such as an [embed.FS] or a zip archive.
// A nil one stands for the machine's own.
func LoadFS(ctx context.Context, fsys fs.FS, name string, opts Options) (t *texture.Texture, err error) {
	err = opts.withFile(ctx, fsys, name, func(r *codec.Reader) (err error) {
		t, err = Convert(ctx, r, opts)
		return err
	})
	return t, err
}

// withFile opens a file of a file system, or with a nil one of the machine, and names it in any error.
func (o *Options) withFile(ctx context.Context, fsys fs.FS, name string, use func(*codec.Reader) error) error {
	if err := o.Validate(); err != nil {
		return err
	}
	r, err := codec.OpenFS(ctx, fsys, name, texture.ReadOptions{Limits: o.Limits, Threads: o.Threads, KeepZeroAlpha: o.KeepZeroAlpha, Layer: o.Layer})
	if err != nil {
		return fileError(name, err)
	}
	defer r.Close()
	return fileError(name, use(r))
}

// A FileError is a failure to read, convert or write one file.
type FileError struct {
	Path string
	Err  error
}

func (e *FileError) Error() string { return e.Path + ": " + e.Err.Error() }

// Unwrap returns the cause.
func (e *FileError) Unwrap() error { return e.Err }

// fileError names the file once, if there is an error.
func fileError(path string, err error) error {
	if err == nil {
		return nil
	}
	return &FileError{path, fault.WithoutPath(err)}
}
