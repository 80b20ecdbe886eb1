package ledger

import (
	"bytes"
	"encoding/hex"
	"hash/crc32"
	"strconv"
	"strings"

	"github.com/texkiln/texkiln/internal/filestamp"
)

// A Hash is the BLAKE3 hash of a file's bytes. The zero Hash is that of no file: the bytes are not known.
type Hash [32]byte

// A File is one state of a file.
type File struct {
	// Path is relative to the record's folder, with forward slashes.
	Path string
	Hash Hash
	// Stamp vouches for the bytes as long as the file keeps it. It is zero if it could not.
	Stamp filestamp.Stamp
}

// SameBytes reports whether two states are known to hold the same bytes.
func (f File) SameBytes(other File) bool {
	return f.Stamp.Matches(other.Stamp) || f.Hash != Hash{} && f.Hash == other.Hash
}

// An Entry says how a file was made.
type Entry struct {
	Output File
	Inputs []File
	// Recipe stands for every option that bears on the bytes, and Program for the
	// code that made them.
	Recipe, Program string
	// Owner is the path of the project that made the output, spelled as a [File]'s. It may be empty.
	Owner string
	// Intent says that the output was about to take its name, and may not have.
	// So the entry stands beside the earlier ones, where any other ends them.
	Intent bool
}

// The second field of a line.
const (
	made   = "made"
	intent = "intent"
)

// ownerMark comes between the recipe and the owner, which share the third field.
const ownerMark = " for "

// line returns the entry as the record holds it, after a line feed. So an entry
// that a kill has cut short does not take the next one with it.
func (e Entry) line() []byte {
	state := made
	if e.Intent {
		state = intent
	}
	b := strconv.AppendQuote(append(make([]byte, 0, 400), '\n'), e.Output.Path)
	b = append(append(b, '\t'), state...)
	recipe := e.Recipe
	if e.Owner != "" {
		recipe += ownerMark + e.Owner
	}
	b = strconv.AppendQuote(append(b, '\t'), recipe)
	b = strconv.AppendQuote(append(b, '\t'), e.Program)
	b = e.Output.appendState(b)
	for _, input := range e.Inputs {
		b = input.appendState(strconv.AppendQuote(append(b, '\t'), input.Path))
	}
	return strconv.AppendUint(append(b, '\t'), uint64(crc32.ChecksumIEEE(b[1:])), 16)
}

func (f File) appendState(b []byte) []byte {
	if b = append(b, '\t'); f.Hash != (Hash{}) {
		b = hex.AppendEncode(b, f.Hash[:])
	}
	if b = append(b, '\t'); f.Stamp.IsFile() {
		for _, n := range [...]int64{f.Stamp.Size, f.Stamp.Modified, f.Stamp.Changed} {
			b = append(strconv.AppendInt(b, n, 10), ' ')
		}
		b = strconv.AppendUint(b, f.Stamp.Inode, 10)
	}
	return b
}

// intact reports whether a line has the checksum that it ends with.
func intact(line []byte) bool {
	end := bytes.LastIndexByte(line, '\t')
	sum, err := strconv.ParseUint(string(line[end+1:]), 16, 32)
	return end > 0 && err == nil && uint32(sum) == crc32.ChecksumIEEE(line[:end])
}

// parse is the inverse of line.
func parse(line string) (e Entry, ok bool) {
	p := parser{rest: line}
	e.Output.Path = p.quoted()
	e.Intent = p.next('\t') == intent
	e.Recipe, e.Owner, _ = strings.Cut(p.quoted(), ownerMark)
	e.Program = p.quoted()
	p.state(&e.Output)
	for strings.Contains(p.rest, "\t") {
		input := File{Path: p.quoted()}
		p.state(&input)
		e.Inputs = append(e.Inputs, input)
	}
	return e, !p.failed
}

// A parser takes fields off the front of a line.
type parser struct {
	rest   string
	failed bool
}

func (p *parser) check(err error) { p.failed = p.failed || err != nil }

func (p *parser) next(separator byte) (field string) {
	field, p.rest, _ = strings.Cut(p.rest, string(separator))
	return field
}

func (p *parser) quoted() string {
	text, err := strconv.Unquote(p.next('\t'))
	p.check(err)
	return text
}

func (p *parser) state(f *File) {
	hash, err := hex.AppendDecode(f.Hash[:0], []byte(p.next('\t')))
	p.check(err)
	p.failed = p.failed || len(hash) != 0 && len(hash) != len(f.Hash)

	stamp := parser{rest: p.next('\t')}
	if stamp.rest == "" {
		return
	}
	for _, n := range [...]*int64{&f.Stamp.Size, &f.Stamp.Modified, &f.Stamp.Changed} {
		*n, err = strconv.ParseInt(stamp.next(' '), 10, 64)
		p.check(err)
	}
	f.Stamp.Inode, err = strconv.ParseUint(stamp.rest, 10, 64)
	p.check(err)
}
