package ktx2

import (
	"context"
	"errors"
	"io"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// zstdRatio is the most bytes that one can stand for: a block of four repeats one 128 Ki times.
const zstdRatio = 32 << 10

// An inflater is a compressed level, seen as a file that is best read forwards.
type inflater struct {
	level  int
	scheme uint32
	stored *io.SectionReader
	file   *raster.Watched // that stored is part of
	size   int64           // once decompressed

	stream io.ReadCloser
	at     int64
}

// check refuses a level that cannot have the right size.
func (in *inflater) check() error {
	ratio := int64(raster.DeflateRatio)
	if in.scheme == schemeZstd {
		ratio = zstdRatio
	}
	if in.size/ratio > in.stored.Size() {
		return texture.Invalidf("level %d needs %d bytes, more than its %d compressed ones can hold", in.level, in.size, in.stored.Size())
	}
	// A large level that claims to expand more than airy times may be damaged. Having so
	// few compressed bytes, it is cheap to check before memory is allocated for it.
	const airy = 64
	if in.size <= raster.Trusted || in.size/airy <= in.stored.Size() {
		return nil
	}
	if in.scheme == schemeZstd {
		least, most, err := frameBounds(in.stored)
		switch {
		case err != nil:
			return in.file.Explain(err, "level", in.level)
		case in.size < least || in.size > most:
			return texture.Invalidf("level %d needs %d bytes, but its blocks hold %d to %d", in.level, in.size, least, most)
		}
	}
	_, err := in.ReadAt(nil, in.size)
	return err
}

// finish reads a level that has been begun to its end, where the checksum is.
func (in *inflater) finish(ctx context.Context) (err error) {
	const step = 4 << 20
	for in.stream != nil && err == nil {
		if err = ctx.Err(); err == nil {
			_, err = in.ReadAt(nil, min(in.at+step, in.size))
		}
	}
	return err
}

func (in *inflater) open() (err error) {
	in.close()
	stored := io.NewSectionReader(in.stored, 0, in.stored.Size())
	if in.at = 0; in.scheme == schemeZlib {
		in.stream, err = zlib.NewReader(stored)
		return err
	}
	// An encoder that did not know the size may ask for a longer window than the level.
	const usualWindow, longestWindow = 8 << 20, 128 << 20
	window := uint64(min(max(2*in.size, usualWindow), longestWindow))
	if err := alloc.Check(min(2*in.size, longestWindow)); err != nil {
		return err
	}
	decoder, err := zstd.NewReader(stored, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(window))
	if err == nil {
		in.stream = decoder.IOReadCloser()
	}
	return err
}

func (in *inflater) close() {
	if in.stream != nil {
		in.stream.Close()
		in.stream = nil
	}
}

// ReadAt fills dst, or says why the level is damaged.
func (in *inflater) ReadAt(dst []byte, offset int64) (int, error) {
	err := in.read(dst, offset)
	if err == nil {
		return len(dst), nil
	}
	in.close()
	return 0, in.file.Explain(err, "level", in.level)
}

func (in *inflater) read(dst []byte, offset int64) error {
	if in.stream == nil || offset < in.at {
		if err := in.open(); err != nil {
			return err
		}
	}
	if _, err := io.CopyN(io.Discard, in.stream, offset-in.at); err != nil {
		return err
	}
	if _, err := io.ReadFull(in.stream, dst); err != nil {
		return err
	}
	if in.at = offset + int64(len(dst)); in.at < in.size {
		return nil
	}
	// Reading past the end checks the checksum, and that the end is there.
	defer in.close()
	switch n, err := io.ReadFull(in.stream, make([]byte, 1)); {
	case n > 0:
		return errors.New("it decompresses to more than its size")
	case !errors.Is(err, io.EOF):
		return err
	}
	return nil
}
