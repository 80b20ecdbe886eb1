package produce

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/zeebo/blake3"

	"github.com/texkiln/texkiln/internal/filestamp"
	"github.com/texkiln/texkiln/internal/ledger"
	"github.com/texkiln/texkiln/internal/work"
)

// worthAThread is the least number of bytes that are hashed beside other work.
const worthAThread = 128 << 10

// beside starts the hashing of so many bytes, and returns a function that waits for it.
func beside(ctx context.Context, bytes int64, hash func()) (wait func()) {
	var side *work.Side
	if bytes >= worthAThread {
		side = work.Start(ctx, hash)
	}
	if side == nil {
		hash()
	}
	return side.Wait
}

// A hasher is a hash's state, and a buffer for what it reads.
type hasher struct {
	*blake3.Hasher
	buffer []byte
}

var hashers = sync.Pool{New: func() any { return &hasher{blake3.New(), make([]byte, 64<<10)} }}

// withHasher returns the hash of what feed writes.
func withHasher(feed func(*hasher) error) (sum ledger.Hash, err error) {
	h := hashers.Get().(*hasher)
	defer hashers.Put(h)
	h.Reset()
	if err = feed(h); err == nil {
		h.Sum(sum[:0])
	}
	return sum, err
}

// A hashingWriter hashes what it writes, at the same time.
type hashingWriter struct {
	ctx  context.Context
	to   io.Writer
	hash io.Writer
	size int64
}

func (w *hashingWriter) Write(p []byte) (int, error) {
	defer beside(w.ctx, int64(len(p)), func() { _, _ = w.hash.Write(p) })()
	n, err := w.to.Write(p)
	w.size += int64(n)
	return n, err
}

// read hashes a file. Nothing is known of one that changes meanwhile, and one
// that was written a moment ago gets no stamp.
func read(ctx context.Context, path string) (ledger.File, error) {
	start := time.Now()
	stamp, err := filestamp.Of(path)
	if !stamp.IsFile() {
		return ledger.File{}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return ledger.File{}, err
	}
	defer file.Close()
	sum, err := withHasher(func(h *hasher) error {
		for ctx.Err() == nil {
			n, err := file.Read(h.buffer)
			_, _ = h.Write(h.buffer[:n])
			if errors.Is(err, io.EOF) {
				return nil
			} else if err != nil {
				return err
			}
		}
		return ctx.Err()
	})
	switch {
	case err != nil || !stillHas(path, stamp):
		return ledger.File{}, err
	case !stamp.SettledAt(start):
		return ledger.File{Hash: sum}, nil
	}
	return ledger.File{Hash: sum, Stamp: stamp}, nil
}

func stillHas(path string, stamp filestamp.Stamp) bool {
	now, _ := filestamp.Of(path)
	return stamp.Matches(now)
}

// recognise returns the state of an output, and those of some entries that it still
// agrees with. It reads the file only if its stamp does not say.
func recognise(ctx context.Context, path string, stamp filestamp.Stamp, entries []ledger.Entry) (ledger.File, []ledger.Entry) {
	var state ledger.File
	if at := slices.IndexFunc(entries, func(e ledger.Entry) bool { return e.Output.Stamp.Matches(stamp) }); at >= 0 {
		state = entries[at].Output
	} else if len(entries) > 0 {
		state, _ = read(ctx, path) // what cannot be read agrees with none
	}
	return state, slices.DeleteFunc(entries, func(e ledger.Entry) bool { return !e.Output.SameBytes(state) })
}

// A Witness knows what a file held at one moment.
type Witness struct {
	path  string
	state ledger.File
}

// Observe hashes a file.
func Observe(ctx context.Context, path string) Witness {
	state, _ := read(ctx, path) // converting will report any failure
	return Witness{path, state}
}

// Hash returns that of the file's bytes, unless it could not be read or was changing.
func (w Witness) Hash() (hash ledger.Hash, known bool) {
	return w.state.Hash, w.state.Hash != ledger.Hash{}
}

// Holds reports whether the file is known to have the same bytes now.
func (w Witness) Holds(ctx context.Context) bool {
	return stillHas(w.path, w.state.Stamp) || w.state.SameBytes(Observe(ctx, w.path).state)
}
