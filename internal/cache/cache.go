package cache

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/zeebo/blake3"

	"github.com/texkiln/texkiln/internal/atomicfile"
)

// version names the folder of the entries, so those of another format are never seen.
const version = "v1"

// An entry ends with the length of its note, and a hash.
const lengthSize, hashSize = 4, 32

// ErrDamaged is the fault of an entry that was not as it had been written, and has been removed.
var ErrDamaged = errors.New("its entry in the cache was damaged, so it was made anew")

// A Key is the hash of all that went into an output.
type Key [32]byte

// NewKey hashes some texts, so that no other texts give the same key.
func NewKey(texts ...string) Key {
	var all []byte
	for _, text := range texts {
		all = append(binary.LittleEndian.AppendUint64(all, uint64(len(text))), text...)
	}
	return blake3.Sum256(all)
}

// A Cache is a folder of entries. One that cannot be used stops no work, and Fault says why.
type Cache struct {
	Dir string

	mu    sync.Mutex
	fault error
}

// Fault returns the first reason, if any, why an entry could not be read or kept.
func (c *Cache) Fault() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.fault
}

func (c *Cache) note(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.fault = cmp.Or(c.fault, err)
}

func (c *Cache) path(key Key) string {
	name := hex.EncodeToString(key[:])
	return filepath.Join(c.Dir, version, name[:2], name)
}

// hasher starts with the key, so an entry under another's name fails its check.
func hasher(key Key) *blake3.Hasher {
	h := blake3.New()
	_, _ = h.Write(key[:])
	return h
}

// An Entry is an output whose bytes have been checked, and a note about it.
type Entry struct {
	io.Reader
	io.Closer
	Note []byte
}

// Get returns an entry, or nil if there is none. The only error is [ErrDamaged].
func (c *Cache) Get(key Key) (*Entry, error) {
	path := c.path(key)
	info, err := os.Lstat(path)
	if err == nil && !info.Mode().IsRegular() {
		os.Remove(path) // writing through a link could harm the file that it leads to
		return nil, ErrDamaged
	}
	file, err := os.Open(path)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			c.note(err)
		}
		return nil, nil
	}
	entry, ok := check(key, file)
	if !ok {
		file.Close()
		os.Remove(path)
		return nil, ErrDamaged
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // so that whoever prunes the cache can tell what is in use
	return entry, nil
}

func check(key Key, file *os.File) (*Entry, bool) {
	size, err := file.Seek(0, io.SeekEnd)
	var end [lengthSize + hashSize]byte
	if err == nil {
		_, err = file.ReadAt(end[:], size-int64(len(end)))
	}
	h := hasher(key)
	if err == nil {
		_, err = io.Copy(h, io.NewSectionReader(file, 0, size-hashSize))
	}
	noteSize := int64(binary.LittleEndian.Uint32(end[:]))
	outputSize := size - int64(len(end)) - noteSize
	if err != nil || outputSize < 0 || string(h.Sum(nil)) != string(end[lengthSize:]) {
		return nil, false
	}
	note, err := io.ReadAll(io.NewSectionReader(file, outputSize, noteSize))
	return &Entry{io.NewSectionReader(file, 0, outputSize), file, note}, err == nil
}

// Put has fill write an output to w, and keeps a copy with the note that fill returns.
// Its error is fill's.
func (c *Cache) Put(ctx context.Context, key Key, w io.Writer, fill func(io.Writer) (note []byte, err error)) (err error) {
	path, filled := c.path(key), false
	fault := atomicfile.MakeFolders(path)
	if fault == nil {
		fault = atomicfile.Write(ctx, path, false, func(file io.Writer) error {
			h := hasher(key)
			entry := &forgiving{w: io.MultiWriter(file, h)}
			var note []byte
			note, err = fill(io.MultiWriter(w, entry))
			filled = true
			_, _ = entry.Write(binary.LittleEndian.AppendUint32(note, uint32(len(note))))
			_, _ = entry.Write(h.Sum(nil))
			return cmp.Or(err, entry.err)
		})
	}
	if !filled {
		_, err = fill(w)
	}
	if anotherWasQuicker := errors.Is(fault, fs.ErrExist); err == nil && !anotherWasQuicker {
		c.note(fault)
	}
	return err
}

// A forgiving writer keeps its failure to itself, so that a full cache costs no output.
type forgiving struct {
	w   io.Writer
	err error
}

func (f *forgiving) Write(p []byte) (int, error) {
	if f.err == nil {
		_, f.err = f.w.Write(p)
	}
	return len(p), nil
}
