package ktx2

import (
	"errors"
	"io"
	"io/fs"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/texture"
)

// The most that a byte can stand for: a Zstandard block of four bytes repeats one
// 128 Ki times, and two bits of deflate copy 258 bytes.
const zstdRatio, zlibRatio = 32 << 10, 1032

// An inflater is a compressed level, seen as a file that is best read forwards.
type inflater struct {
	level  int
	scheme uint32
	stored *io.SectionReader
	size   int64 // once decompressed

	stream io.ReadCloser
	at     int64
}

// check refuses, without decompressing it, a level that cannot have the right size.
func (in *inflater) check() error {
	ratio := int64(zlibRatio)
	if in.scheme == schemeZstd {
		ratio = zstdRatio
	}
	if in.size/ratio > in.stored.Size() {
		return texture.Invalidf("level %d needs %d bytes, more than its %d compressed ones can hold", in.level, in.size, in.stored.Size())
	}
	// A large level that is nearly all air is cheap to try before memory is spent on it.
	const airy = 64
	if in.size > raster.Trusted && in.size/airy > in.stored.Size() {
		_, err := in.ReadAt(nil, in.size)
		return err
	}
	return nil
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
	if _, failed := errors.AsType[*fs.PathError](err); failed {
		return 0, err
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return 0, texture.Invalidf("level %d decompresses to fewer than its %d bytes", in.level, in.size)
	}
	return 0, texture.Invalidf("level %d is damaged: %v", in.level, err)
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
