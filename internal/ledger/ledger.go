package ledger

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/texkiln/texkiln/internal/fault"
)

// Name is that of the record in its folder. JournalName is that of a record which lasts only
// until a run that changes files in place has come to its end.
const (
	Name        = ".texkiln-record"
	JournalName = ".texkiln-journal"
)

// A Ledger is the record of one folder. It holds no file open between calls, and
// reads entries only if it is asked for some.
//
// A record that cannot be used does not stop the work: it seems empty, or
// forgets, and Close says why.
type Ledger struct {
	dir, name string
	only      string // quoted

	mu sync.Mutex
	// lines holds the entries in force, by quoted name. It is nil until they are read.
	lines map[string][]string
	// generation and offset say how far they have been read.
	generation uint64
	offset     int64
	// held is the locked record, while there are turns. It is nil if it cannot be written.
	held      *file
	turns     int
	overgrown bool
	fault     error
}

// Open returns the ledger of a folder. If only is not empty, it is the one output
// that will be asked about, which spares a short run the indexing of a long record.
func Open(dir, only string) *Ledger {
	if only != "" {
		only = strconv.Quote(only)
	}
	return &Ledger{dir: dir, name: Name, only: only}
}

// OpenJournal returns the journal of a folder.
func OpenJournal(dir string) *Ledger { return &Ledger{dir: dir, name: JournalName} }

func (l *Ledger) path() string { return filepath.Join(l.dir, l.name) }

// Entries returns the entries in force for an output, oldest first. Those that
// another process has added since the first call may be missing.
func (l *Ledger) Entries(ctx context.Context, name string) []Entry {
	l.mu.Lock()
	if l.lines == nil {
		l.load(ctx)
	}
	lines := l.lines[strconv.Quote(name)]
	l.mu.Unlock()
	return parseAll(lines)
}

func (l *Ledger) load(ctx context.Context) {
	l.lines = map[string][]string{}
	if l.held != nil {
		l.note(l.catchUp(l.held))
		return
	}
	f, err := openFile(ctx, l.path(), false)
	if err == nil {
		err = l.catchUp(f)
		f.close()
	}
	if !errors.Is(err, fs.ErrNotExist) {
		l.note(err)
	}
}

func parseAll(lines []string) (entries []Entry) {
	for _, line := range lines {
		if entry, ok := parse(line); ok {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (l *Ledger) note(err error) { l.fault = cmp.Or(l.fault, err) }

// catchUp reads the lines that have been added since it last ran.
func (l *Ledger) catchUp(f *file) error {
	if l.lines == nil || l.generation != f.generation || l.offset > f.size {
		l.lines, l.generation, l.offset = map[string][]string{}, f.generation, 0
	}
	unread := f.size - l.offset
	if unread == 0 {
		return nil
	}
	lines := bufio.NewScanner(io.NewSectionReader(f, l.offset, unread))
	lines.Buffer(make([]byte, min(unread+1, 64<<10)), 1<<30)
	for lines.Scan() {
		l.take(lines.Bytes())
	}
	l.offset = f.size
	return lines.Err()
}

// take puts a line in force. It is parsed when it is asked for.
func (l *Ledger) take(raw []byte) {
	name, rest, _ := bytes.Cut(raw, []byte{'\t'})
	if l.only != "" && string(name) != l.only || !intact(raw) {
		return
	}
	line := string(raw)
	var earlier []string
	if bytes.HasPrefix(rest, []byte(intent)) {
		earlier = l.lines[string(name)]
	}
	l.lines[line[:len(name)]] = append(earlier, line)
}

// A Turn is a ledger while no other run can use the record.
type Turn struct{ ledger *Ledger }

// Hold calls do while every other run keeps off the record, so that a check, a
// rename and their entries are one step. The folder must exist. Goroutines of one
// run share the lock, so each must keep to outputs of its own.
func (l *Ledger) Hold(ctx context.Context, do func(Turn) error) error {
	l.mu.Lock()
	if l.turns++; l.turns == 1 {
		var err error
		l.held, err = openFile(ctx, l.path(), true)
		l.note(err)
	}
	l.mu.Unlock()
	defer l.release()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return do(Turn{l})
}

func (l *Ledger) release() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.turns--; l.turns == 0 && l.held != nil {
		l.held.close()
		l.held = nil
	}
}

// Entries is [Ledger.Entries], with none missing.
func (t Turn) Entries(name string) []Entry {
	l := t.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held != nil {
		l.note(l.catchUp(l.held))
	}
	return parseAll(l.lines[strconv.Quote(name)])
}

// Add appends an entry.
func (t Turn) Add(e Entry) {
	l, line := t.ledger, e.line()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held != nil {
		l.note(l.held.append(line))
		l.overgrown = l.held.overgrown()
	}
}

// Close compacts the record if it has outgrown its entries, and returns the first
// reason, if any, why it could not be read or kept. All other calls must have ended.
func (l *Ledger) Close(ctx context.Context) error {
	if l.overgrown {
		// A record that stays long has lost nothing.
		_ = l.Hold(ctx, Turn.compact)
	}
	if l.fault == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", l.path(), fault.WithoutPath(l.fault))
}

// compact drops the entries that have been overruled, and those of files that are gone.
func (t Turn) compact() error {
	held := t.ledger.held
	if held == nil || !held.overgrown() {
		return nil // another run was quicker
	}
	all := Open(t.ledger.dir, "")
	if err := all.catchUp(held); err != nil {
		return err
	}
	var kept []byte
	for _, quoted := range slices.Sorted(maps.Keys(all.lines)) {
		name, _ := strconv.Unquote(quoted)
		if _, err := os.Lstat(filepath.Join(all.dir, name)); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		for _, line := range all.lines[quoted] {
			kept = append(append(kept, '\n'), line...)
		}
	}
	return held.rewrite(kept)
}
