package ledger

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"time"
)

const (
	// version is that of the format, which the package comment describes.
	version    = 1
	magic      = "texkiln record "
	headerSize = len(magic + "1 0123456789abcdef 0123456789abcdef")
)

// ErrLater is the fault of a record that this program must leave alone.
var ErrLater = errors.New("a later version of texkiln wrote it")

// A header is the first line of a record.
type header struct {
	// generation is drawn anew whenever entries move, so a reader knows to start again.
	generation uint64
	// compacted is the size of the record when that last happened.
	compacted int64
}

func newHeader(size int64) header { return header{rand.Uint64() | 1, size} }

func (h header) line() []byte {
	return fmt.Appendf(nil, "%s%d %016x %016x", magic, version, h.generation, h.compacted)
}

// parseHeader returns the zero header for one that is missing or damaged.
func parseHeader(start string) (header, error) {
	rest, ours := strings.CutPrefix(start, magic)
	written, _ := strconv.Atoi(strings.TrimSuffix(rest, strings.TrimLeft(rest, "0123456789")))
	if ours && written > version {
		return header{}, ErrLater
	}
	fields := append(strings.Fields(rest), "", "", "")
	generation, _ := strconv.ParseUint(fields[1], 16, 64)
	compacted, _ := strconv.ParseInt(fields[2], 16, 64)
	if h := (header{generation, compacted}); string(h.line()) == start {
		return h, nil
	}
	return header{}, nil
}

// A file is a record that is open and locked.
type file struct {
	*os.File
	header
	size int64
}

// openFile waits for a lock that others may share, or with write for one of its
// own. Then it also makes the record, or mends its header.
func openFile(ctx context.Context, path string, write bool) (*file, error) {
	// Writing through a link could harm the file that it leads to.
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	flags := os.O_RDONLY
	if write {
		flags = os.O_RDWR | os.O_CREATE
	}
	opened, err := os.OpenFile(path, flags, 0o666)
	if err != nil {
		return nil, err
	}
	f := &file{File: opened}
	if err := f.begin(ctx, write); err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (f *file) begin(ctx context.Context, write bool) (err error) {
	// Waiting inside the system could not be interrupted.
	for pause := 50 * time.Microsecond; lockedByOther(f.File, write); pause = min(2*pause, 10*time.Millisecond) {
		if time.Sleep(pause); ctx.Err() != nil {
			return ctx.Err()
		}
	}
	if f.size, err = f.Seek(0, io.SeekEnd); err != nil {
		return err
	}
	start := make([]byte, min(f.size, int64(headerSize)))
	if _, err := f.ReadAt(start, 0); err != nil {
		return err
	}
	if f.header, err = parseHeader(string(start)); err != nil || !write || f.generation != 0 {
		return err
	}
	hide(f.Name())
	f.header, f.size = newHeader(0), max(f.size, int64(headerSize))
	_, err = f.WriteAt(f.line(), 0)
	return err
}

func (f *file) close() {
	unlock(f.File)
	f.Close()
}

func (f *file) append(lines []byte) error {
	n, err := f.WriteAt(lines, f.size)
	f.size += int64(n)
	return err
}

// overgrown reports whether the record has doubled since it was compacted, so
// that compacting costs no more in all than appending did.
func (f *file) overgrown() bool { return f.size > 2*f.compacted+32<<10 }

// rewrite leaves only some lines, which the record has already. It works in
// place, because the lock belongs to this file, and Windows would not let another
// take its name. The lines go to the end first, where they overrule whatever a kill
// leaves at the start.
func (f *file) rewrite(lines []byte) error {
	if err := f.append(lines); err != nil {
		return err
	}
	if err := f.Sync(); err != nil {
		return err
	}
	size := int64(headerSize + len(lines))
	if _, err := f.WriteAt(append(newHeader(size).line(), lines...), 0); err != nil {
		return err
	}
	if err := f.Sync(); err != nil {
		return err
	}
	return f.Truncate(size)
}
