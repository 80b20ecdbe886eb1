package atomicfile

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// A Draft is a whole file that does not have its name yet. It is [Write] in
// steps, for a caller that has something to decide between them.
type Draft struct {
	path, temp string
	to         target
	file       *os.File // nil once closed
	// held shows other processes that a closed draft is not abandoned. Where it is nil,
	// one of them may remove the draft, and then naming it fails.
	held   *os.File
	synced bool
}

const draftPrefix, draftSuffix = ".texkiln-", ".tmp"

// IsDraft reports whether a file's name is that of a draft.
func IsDraft(name string) bool {
	return strings.HasPrefix(name, draftPrefix) && strings.HasSuffix(name, draftSuffix)
}

// Prepare makes a draft from what fill writes. The path must not be a stream's,
// and the caller must call Discard.
func Prepare(ctx context.Context, path string, fill func(io.Writer) error) (*Draft, error) {
	to, err := locate(path, true)
	if err == nil && to.stream {
		err = named("create", path, errors.New("this is not a regular file"))
	}
	if err != nil {
		return nil, err
	}
	return prepare(ctx, path, to, fill)
}

func prepare(ctx context.Context, path string, to target, fill func(io.Writer) error) (whole *Draft, err error) {
	// Not os.CreateTemp, whose mode is 0600 whatever the umask.
	perm := fs.FileMode(0o666)
	if to.existing != nil {
		perm = to.existing.Mode().Perm()
	}
	dir, _ := filepath.Split(to.path)
	d := &Draft{path: path, to: to}
	for claimed := false; !claimed; {
		d.Discard()
		d.temp = dir + draftPrefix + rand.Text()[:12] + draftSuffix
		if d.file, err = os.OpenFile(d.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm); err != nil {
			return nil, named("create", path, err)
		}
		claimed = claim(d.file)
	}
	defer func() {
		if whole == nil {
			d.Discard()
		}
	}()
	if to.existing != nil {
		_ = d.file.Chmod(perm) // undoes the umask; some file systems have no modes
	}
	if err := fill(&draftWriter{writer: writer{ctx, d.file, path}, replacing: to.existing != nil}); err != nil {
		return nil, err
	}
	return d, nil
}

// A draftWriter writes in pieces, so that a large file stops soon after its
// context ends, and is on its way to the disk before it is synced.
type draftWriter struct {
	writer
	replacing     bool
	written, sent int64
}

func (w *draftWriter) Write(p []byte) (total int, err error) {
	const piece = 8 << 20
	for total < len(p) && err == nil {
		var n int
		n, err = w.writer.Write(p[total:][:min(len(p)-total, piece)])
		total += n
		if w.written += int64(n); w.replacing && w.written-w.sent >= piece {
			startWriteBack(w.file, w.sent, w.written-w.sent)
			w.sent = w.written
		}
	}
	return total, err
}

// Sync puts the draft's bytes on the disk, where the file system can. Replace does that too,
// so this only lets a caller wait earlier.
func (d *Draft) Sync() error {
	if d.synced || d.file == nil {
		return nil
	}
	err := syncData(d.file)
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		return nil // the file system has no way to sync
	}
	d.synced = err == nil
	return named("write", d.path, err)
}

// Close ends the writing, and returns the draft's own path. If a file has the
// name that the draft is for, it syncs first.
func (d *Draft) Close() (temp string, err error) {
	if d.file == nil {
		return d.temp, nil
	}
	_, absent := os.Lstat(d.to.path)
	if absent == nil {
		err = d.Sync()
	}
	// Without a sync, only the last close tells whether the draft is fit to replace a file.
	if absent != nil || d.synced {
		d.held = hold(d.file)
	}
	err = cmp.Or(err, named("write", d.path, d.file.Close()))
	if d.file = nil; err != nil {
		d.Discard()
	}
	return d.temp, err
}

// Create gives the draft its name, unless something has it: then the error matches [fs.ErrExist].
func (d *Draft) Create() error {
	if _, err := d.Close(); err != nil {
		return err
	}
	err := d.name(func(temp, path string) error { return publish(temp, path, os.Link) })
	if err == nil {
		d.Discard()
	}
	return named("create", d.path, err)
}

// Replace gives the draft its name, whatever has it. Call it through [Retry].
func (d *Draft) Replace() error {
	if _, err := d.Close(); err != nil {
		return err
	}
	err := d.name(os.Rename)
	if err == nil {
		d.temp = ""
	} else if readOnly := d.to.existing != nil && d.to.existing.Mode()&0o200 == 0; readOnly && isBusy(err) {
		err = errReadOnly // Windows has one error for both
	}
	return named("replace", d.path, err)
}

var errReadOnly = errors.New("the file is read-only")

// name calls give, and lets go of the draft only once it has its name.
func (d *Draft) name(give func(temp, path string) error) error {
	err := give(d.temp, d.to.path)
	if refusedAsHeld(err) {
		if err = d.release(); err == nil {
			err = give(d.temp, d.to.path)
		}
	}
	if err != nil {
		return err
	}
	// A network share may report a failed write only at the last close, if no sync came before.
	if err := d.release(); err != nil && !d.synced {
		os.Remove(d.to.path)
		return err
	}
	return nil
}

func (d *Draft) release() (err error) {
	if d.held != nil {
		err = d.held.Close()
	}
	d.held = nil
	return err
}

// Discard removes the draft, unless it has been given its name.
func (d *Draft) Discard() {
	_ = d.release()
	if d.file != nil {
		d.file.Close()
	}
	if d.temp != "" {
		os.Remove(d.temp)
	}
	d.file, d.temp = nil, ""
}

// publish gives temp a name, unless something has that name.
func publish(temp, path string, link func(from, to string) error) error {
	if err := link(temp, path); err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// FAT and some network shares have no hard links: claim the name, then fill it.
	claim, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	claim.Close()
	if err := os.Rename(temp, path); err != nil {
		os.Remove(path)
		return err
	}
	return nil
}
