package codec

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/texkiln/texkiln/codec/bmp"
	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/internal/spool"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/fault"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// A Reader is a [texture.Source] for a file of any kind.
type Reader struct {
	source source
	file   *io.SectionReader
	kind   Type
	path   string
	owned  []io.Closer // the file if the Reader opened it, and the spool of a stream
}

// NewReader reads a file's header, and checks it against the limits and against
// the file's length.
func NewReader(r *io.SectionReader, opts texture.ReadOptions) (*Reader, error) {
	var head [headSize]byte
	n, err := r.ReadAt(head[:], 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fault.WithoutPath(err)
	}
	kind, err := sniff(head[:n])
	if err != nil {
		return nil, err
	}
	src, err := table[kind].open(r, opts)
	if lacking, ok := errors.AsType[*texture.FormatError](err); ok {
		lacking.File = kind.String()
	}
	if err != nil {
		return nil, fault.WithoutPath(err)
	}
	return &Reader{source: src, file: r, kind: kind}, nil
}

// NewReaderContext is [NewReader], but fails soon after its context ends. That
// matters because checking a large file may take a pass over all of it.
func NewReaderContext(ctx context.Context, r *io.SectionReader, opts texture.ReadOptions) (*Reader, error) {
	file := &cancellable{ctx: ctx, file: r}
	if ctx.Err() == nil {
		file.kept, _ = r.ReadAt(file.head[:], 0) // A failure is met again by the read that needs those bytes.
	}
	defer file.use(context.Background()) // the rows are read under contexts of their own
	return NewReader(io.NewSectionReader(file, 0, r.Size()), opts)
}

// NewStreamReader is [NewReader] for the rest of a stream. One that can seek is
// read in place, so it must stay open while the Reader is used. Any other, such as
// a pipe, is read at once to the end of its picture, and perhaps a little further.
// Its first 16 MiB are held in memory, and the rest in a temporary file.
func NewStreamReader(r io.Reader, opts texture.ReadOptions) (*Reader, error) {
	return NewStreamReaderContext(context.Background(), r, opts)
}

// NewStreamReaderContext is [NewStreamReader], but fails soon after its context
// ends. It cannot interrupt a call of the stream's Read.
func NewStreamReaderContext(ctx context.Context, r io.Reader, opts texture.ReadOptions) (*Reader, error) {
	if rest := inPlace(r); rest != nil {
		return NewReaderContext(ctx, rest, opts)
	}
	// Headers and metadata may come on top of the largest texture allowed.
	const slack = 16 << 20
	kept := spool.New(ctx, r, min(cmp.Or(opts.Limits.MaxBytes, texture.DefaultMaxBytes), raster.Endless/2)+slack)
	// The first opening makes the picture arrive. The second knows its length, and
	// so trusts the header no more than that of a file.
	first, err := NewReader(io.NewSectionReader(kept, 0, raster.Endless), opts)
	if err == nil {
		first.Close()
	}
	file, streamErr := kept.Seal()
	if err = cmp.Or(streamErr, err); err != nil {
		kept.Close()
		return nil, fault.WithoutPath(err)
	}
	reader, err := NewReaderContext(ctx, file, opts)
	return reader.own(kept, err)
}

// own makes r close something too. If r could not be opened, it closes that now.
func (r *Reader) own(c io.Closer, err error) (*Reader, error) {
	if err != nil {
		c.Close()
		return nil, err
	}
	r.owned = append(r.owned, c)
	return r, nil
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
	return OpenFileContext(context.Background(), path, opts)
}

// OpenFileContext is [OpenFile], but fails soon after its context ends.
func OpenFileContext(ctx context.Context, path string, opts texture.ReadOptions) (*Reader, error) {
	return OpenFS(ctx, nil, path, opts)
}

// OpenFS is [OpenFileContext] for a file of a file system. A nil one stands for the machine's own.
func OpenFS(ctx context.Context, fsys fs.FS, path string, opts texture.ReadOptions) (_ *Reader, err error) {
	var file fs.File
	if fsys == nil {
		file, err = openPath(path)
	} else {
		file, err = fsys.Open(path)
	}
	if err != nil {
		return nil, fault.WithoutPath(err)
	}
	r, err := openFile(ctx, file, opts)
	if err == nil {
		r.path = path
	}
	return r.own(file, err)
}

func openFile(ctx context.Context, file fs.File, opts texture.ReadOptions) (*Reader, error) {
	info, err := file.Stat()
	switch at, seeks := file.(io.ReaderAt); {
	case err != nil:
		return nil, fault.WithoutPath(err)
	case info.IsDir():
		return nil, texture.Invalidf("this is a folder, not a file")
	case seeks && info.Mode().IsRegular():
		return NewReaderContext(ctx, io.NewSectionReader(at, 0, info.Size()), opts)
	}
	// Where a pipe takes a deadline, that ends a read which is waiting.
	if pipe, ok := file.(*os.File); ok {
		defer context.AfterFunc(ctx, func() { _ = pipe.SetReadDeadline(time.Now()) })()
	}
	r, err := NewStreamReaderContext(ctx, file, opts)
	if err != nil {
		err = cmp.Or(ctx.Err(), err)
	}
	return r, err
}

// Describe returns what the file holds.
func (r *Reader) Describe() texture.Desc { return r.source.Describe() }

// ReadRows delivers rows, as [texture.Source] describes.
func (r *Reader) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	return fault.WithoutPath(r.source.ReadRows(ctx, item, level, row, dst))
}

// RandomAccess is as [texture.IsRandomAccess] describes.
func (r *Reader) RandomAccess() bool { return texture.IsRandomAccess(r.source) }

// File returns the bytes of the file.
func (r *Reader) File() io.ReaderAt { return r.file }

// Locate says where a level of an item starts in [Reader.File], if it is stored just as ReadRows
// delivers it. size counts the bytes from there that are as in [texture.Texture.Data]: the level's,
// and perhaps those of later ones. It is zero if the level is stored in any other way.
func (r *Reader) Locate(item, level int) (offset, size int64) {
	d := r.Describe()
	if s, ok := r.source.(interface{ Locate(int, int) (int64, int64) }); ok && item >= 0 && item < d.Items && level >= 0 && level < d.Levels {
		return s.Locate(item, level)
	}
	return 0, 0
}

// Notes says what is known of the file. Reading the rows may add to its quirks.
func (r *Reader) Notes() texture.Notes {
	notes := texture.Notes{Name: r.path, Origin: texture.PictureFile, Orientation: r.Orientation(), Quirks: r.Forgiven()}
	if r.kind.HoldsBlocks() {
		notes.Origin = texture.TextureFile
	}
	if r.Describe().Format.Info().SRGB {
		notes.Curve = recipe.CurveSRGB
	}
	if s, ok := r.source.(interface{ Annotate(*texture.Notes) }); ok {
		s.Annotate(&notes)
	}
	return notes
}

// Type returns the kind of the file.
func (r *Reader) Type() Type { return r.kind }

// GuessedAlpha is as [bmp.Reader.GuessedAlpha], and false for any other kind of file.
func (r *Reader) GuessedAlpha() bool {
	s, ok := r.source.(*bmp.Reader)
	return ok && s.GuessedAlpha()
}

// DDSHeader returns the kind of header that a DDS has, and its mark for alpha. Any other file gives zeros.
func (r *Reader) DDSHeader() dds.Options {
	if s, ok := r.source.(*dds.Reader); ok {
		return dds.Options{Header: s.Header(), Alpha: s.AlphaMode()}
	}
	return dds.Options{}
}

// Finish is for a caller that wants no more rows. If it has read only part of what
// a checksum or an ending vouches for, Finish reads on to that, and checks it.
func (r *Reader) Finish(ctx context.Context) error {
	if s, ok := r.source.(interface{ Finish(context.Context) error }); ok {
		return fault.WithoutPath(s.Finish(ctx))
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

// Close ends the reader's goroutines, closes the file if [OpenFile] opened it, and
// frees what was kept of a stream.
func (r *Reader) Close() error {
	err := r.source.Close()
	for _, c := range r.owned {
		err = errors.Join(err, c.Close())
	}
	r.owned = nil
	return err
}
