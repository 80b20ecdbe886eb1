// Package atomicfile writes a file whole or not at all, by way of a temporary
// file beside it. A file that replaces another is on the disk before it takes the
// name, so after a loss of power the old one or the new one is there.
package atomicfile

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Check returns the error that [Write] would begin with, so that a caller can
// learn of it before it does the work. It also reports whether the path is a
// device, a pipe or the like, which is written to directly.
func Check(path string, replace bool) (stream bool, err error) {
	to, err := locate(path, replace)
	return to.stream, err
}

// Write makes a file from what fill writes, which is not buffered. Unless
// replace is set, a file that exists, or appears meanwhile, is left alone and
// the error matches [fs.ErrExist].
//
// A replaced file's permissions are kept, and a symbolic link stays and leads
// to the new file. A device, a pipe or a name such as /dev/stdout cannot be
// replaced, so it is written to directly.
func Write(ctx context.Context, path string, replace bool, fill func(io.Writer) error) error {
	to, err := locate(path, replace)
	if err != nil {
		return err
	}
	if to.stream {
		return writeStream(ctx, path, to.existing, fill)
	}
	draft, err := prepare(ctx, path, to, fill)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if replace {
		return Retry(ctx, draft.Replace)
	}
	return Retry(ctx, draft.Create)
}

// MakeFolders makes the folders above a file.
func MakeFolders(path string) error {
	if dir, _ := filepath.Split(path); dir != "" {
		return os.MkdirAll(dir, 0o777)
	}
	return nil
}

// A target is where a path leads.
type target struct {
	path     string      // with its last element no longer a link
	existing fs.FileInfo // nil if nothing is there
	stream   bool
}

func locate(path string, replace bool) (target, error) {
	to := target{path: path}
	info, err := os.Stat(path)
	switch {
	case err != nil && (path == "" || !errors.Is(err, fs.ErrNotExist)):
		return to, named("create", path, err)
	case err == nil && info.IsDir():
		return to, named("create", path, syscall.EISDIR)
	case err == nil:
		to.existing, to.stream = info, info.Mode()&(fs.ModeDevice|fs.ModeNamedPipe|fs.ModeSocket) != 0
	}

	// Links are followed by hand because the last may dangle. Stat has refused
	// loops; the bound is for one made since.
	for range 255 {
		// These name an open descriptor, even when that is a regular file.
		to.stream = to.stream || strings.HasPrefix(to.path, "/dev/fd/") || strings.HasPrefix(to.path, "/proc/self/fd/")
		next, err := os.Readlink(to.path)
		if err != nil || to.stream {
			break
		}
		if !filepath.IsAbs(next) {
			dir, _ := filepath.Split(to.path)
			next = dir + next // Join would cancel ".." against a linked folder
		}
		to.path = next
	}
	if to.existing != nil && !to.stream && !replace {
		return to, named("create", path, fs.ErrExist)
	}
	return to, nil
}

func writeStream(ctx context.Context, path string, existing fs.FileInfo, fill func(io.Writer) error) error {
	// Opening standard output anew would lose its position, and fails on a socket.
	if out, err := os.Stdout.Stat(); err == nil && existing != nil && os.SameFile(out, existing) && !strings.EqualFold(path, os.DevNull) {
		return fill(writer{ctx, os.Stdout, path})
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := fill(writer{ctx, file, path}); err != nil {
		return err
	}
	return file.Close()
}

// A writer stops when its context ends, and names the target in its errors.
type writer struct {
	ctx  context.Context
	file *os.File
	path string
}

func (w writer) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := w.file.Write(p)
	return n, named("write", w.path, err)
}

// named puts the caller's path in an error, in place of a temporary one.
func named(op, path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: op, Path: path, Err: err}
}
