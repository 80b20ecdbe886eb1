package d3dxcore

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// An Origin is where an image file comes from.
type Origin struct {
	Name string // for errors
	open func(context.Context, texture.ReadOptions) (*codec.Reader, error)
}

// Open returns a reader that has D3DX's habits.
func (o Origin) Open(ctx context.Context, limits texture.Limits, threads int) (*codec.Reader, error) {
	return o.open(ctx, texture.ReadOptions{Limits: limits, Threads: threads, KeepZeroAlpha: true, D3DX: true})
}

// FromPath is the origin of a file of the machine.
func FromPath(path string) Origin {
	return Origin{path, func(ctx context.Context, opts texture.ReadOptions) (*codec.Reader, error) {
		if path == "" {
			return nil, errors.New("the file's name is empty")
		}
		return codec.OpenFileContext(ctx, path, opts)
	}}
}

// FromMemory is the origin of a file's bytes. Having none is the result empty.
func FromMemory(data []byte, empty gpu.Result) Origin {
	return Origin{"", func(ctx context.Context, opts texture.ReadOptions) (*codec.Reader, error) {
		if len(data) == 0 {
			return nil, empty.Errorf("the file in memory has no bytes")
		}
		return codec.NewReaderContext(ctx, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), opts)
	}}
}

// FromFS is the origin of a file of a file system.
func FromFS(fsys fs.FS, name string) Origin {
	return Origin{name, func(ctx context.Context, opts texture.ReadOptions) (*codec.Reader, error) {
		if fsys == nil {
			return nil, gpu.ErrInvalidCall.Errorf("the file system is nil")
		}
		return codec.OpenFS(ctx, fsys, name, opts)
	}}
}

// ReadBack is [gpu.ReadBack] for texels that are needed only until the call ends.
func ReadBack(ctx context.Context, tex gpu.Texture) (all *texture.Texture, err error) {
	all = &texture.Texture{Desc: tex.Desc().Desc}
	if all.Data, err = alloc.DirtyIn(ctx, all.Bytes()); err != nil {
		return nil, err
	}
	return all, gpu.ReadBackInto(all, tex)
}

// A MemoryFile is a buffer whose writes fail if there is no room for them.
type MemoryFile struct {
	Context context.Context
	Bytes   []byte
}

// Reserve makes room for a file of so many bytes of texels, and its header.
func (f *MemoryFile) Reserve(texels int64) error {
	const header = 4 << 10
	room, err := alloc.DirtyIn(f.Context, texels+header)
	if err == nil {
		f.Bytes = append(room[:0], f.Bytes...)
	}
	return err
}

func (f *MemoryFile) Write(p []byte) (int, error) {
	if len(p) > cap(f.Bytes)-len(f.Bytes) {
		if err := f.Reserve(2*int64(len(f.Bytes)) + int64(len(p))); err != nil {
			return 0, err
		}
	}
	f.Bytes = append(f.Bytes, p...)
	return len(p), nil
}
