package codec

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"

	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/texture"
)

// A Reader is a [texture.Source] for a file of any kind.
type Reader struct {
	source source
	kind   Type
	file   *os.File // if the Reader opened it
}

// NewReader reads a file's header, and checks it against the limits and against
// the file's length.
func NewReader(r *io.SectionReader, opts texture.ReadOptions) (*Reader, error) {
	var head [headSize]byte
	n, err := r.ReadAt(head[:], 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, withoutPath(err)
	}
	kind, err := sniff(head[:n])
	if err != nil {
		return nil, err
	}
	src, err := table[kind].open(r, opts)
	if err != nil {
		return nil, withoutPath(err)
	}
	return &Reader{source: src, kind: kind}, nil
}

// NewStreamReader is [NewReader] for the rest of a stream. One that can seek is
// read in place, so it must stay open while the Reader is used. Any other, such
// as a pipe, is held in memory, unless it starts as no known kind of file does.
func NewStreamReader(r io.Reader, opts texture.ReadOptions) (*Reader, error) {
	if rest := inPlace(r); rest != nil {
		return NewReader(rest, opts)
	}
	var head [headSize]byte
	n, err := io.ReadFull(r, head[:])
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, withoutPath(err)
	}
	if _, err := sniff(head[:n]); err != nil {
		return nil, err
	}
	// Headers and metadata may come on top of the largest texture allowed.
	const slack = 16 << 20
	limit := min(cmp.Or(opts.Limits.MaxBytes, texture.DefaultMaxBytes), math.MaxInt/2) + slack
	data, err := io.ReadAll(io.LimitReader(io.MultiReader(bytes.NewReader(head[:n]), r), limit+1))
	if err != nil {
		return nil, withoutPath(err)
	}
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("the stream is %w: it goes past the limit of %d bytes", texture.ErrTooLarge, limit)
	}
	return NewReader(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), opts)
}

// inPlace returns the rest of a regular file or of bytes in memory, or else nil.
func inPlace(r io.Reader) *io.SectionReader {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
			return nil
		}
	}
	file, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !ok {
		return nil
	}
	start, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil
	}
	end, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil
	}
	return io.NewSectionReader(file, start, max(end-start, 0))
}

// OpenFile is [NewReader] for a path, which may also be that of a pipe.
func OpenFile(path string, opts texture.ReadOptions) (*Reader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	r, err := openFile(file, opts)
	if err != nil {
		file.Close()
		return nil, err
	}
	r.file = file
	return r, nil
}

func openFile(file *os.File, opts texture.ReadOptions) (*Reader, error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, withoutPath(err)
	case info.IsDir():
		return nil, texture.Invalidf("this is a folder, not a file")
	case !info.Mode().IsRegular():
		return NewStreamReader(file, opts)
	}
	return NewReader(io.NewSectionReader(file, 0, info.Size()), opts)
}

// withoutPath keeps the cause of a failed file operation, since the caller adds the name.
func withoutPath(err error) error {
	// What wraps such an error is a cause too, and must stay.
	if e, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(e, err) {
		return e.Err
	}
	return err
}

// Describe returns what the file holds.
func (r *Reader) Describe() texture.Desc { return r.source.Describe() }

// ReadRows delivers rows, as [texture.Source] describes.
func (r *Reader) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	return withoutPath(r.source.ReadRows(ctx, item, level, row, dst))
}

// Type returns the kind of the file.
func (r *Reader) Type() Type { return r.kind }

// Finish is for a caller that wants no more rows. If it has read only part of what
// a checksum or an ending vouches for, Finish reads on to that, and checks it.
func (r *Reader) Finish(ctx context.Context) error {
	if s, ok := r.source.(interface{ Finish(context.Context) error }); ok {
		return withoutPath(s.Finish(ctx))
	}
	return nil
}

// Forgiven says what the reader forgave. Reading the rows may add to it.
func (r *Reader) Forgiven() quirk.List { return r.source.Forgiven() }

// Quirks is [Reader.Forgiven] in words.
func (r *Reader) Quirks() []string { return r.Forgiven().Texts() }

// Orientation returns the Exif orientation, 1 to 8, which the reader has not
// applied. It is 1, upright, for a file that has none.
func (r *Reader) Orientation() int {
	if s, ok := r.source.(interface{ Orientation() int }); ok {
		return s.Orientation()
	}
	return 1
}

// SRGB reports whether the file is tagged as sRGB, by its format or by its metadata.
func (r *Reader) SRGB() bool {
	if s, ok := r.source.(interface{ SRGB() bool }); ok && s.SRGB() {
		return true
	}
	return r.Describe().Format.Info().SRGB
}

// Close ends the reader's goroutines, and closes the file if [OpenFile] opened it.
func (r *Reader) Close() error {
	err := r.source.Close()
	if r.file != nil {
		err = errors.Join(err, r.file.Close())
		r.file = nil
	}
	return err
}
