package raster

import (
	"errors"
	"io"

	"github.com/texkiln/texkiln/texture"
)

// DeflateRatio is the most bytes that one of deflate can stand for: two bits copy 258.
const DeflateRatio = 1032

// A Watched file remembers its first failure, which a decompressor would pass on
// as if the data were damaged, or not at all.
type Watched struct {
	File io.ReaderAt
	Err  error
}

// ReadAt reads the file, unless it has failed before.
func (w *Watched) ReadAt(dst []byte, offset int64) (int, error) {
	if w.Err != nil {
		return 0, w.Err
	}
	n, err := w.File.ReadAt(dst, offset)
	if !errors.Is(err, io.EOF) {
		w.Err = err
	}
	return n, err
}

// Explain words the error of a decompressor that was reading a numbered part of the file.
func (w *Watched) Explain(err error, part string, number int) error {
	switch {
	case w.Err != nil || err == nil:
		return w.Err
	case errors.Is(err, texture.ErrOutOfMemory) || errors.Is(err, texture.ErrUnsupported):
		return err
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return texture.Invalidf("%s %d is cut short: it decompresses to fewer bytes than it needs", part, number)
	}
	return texture.Invalidf("%s %d is damaged: %v", part, number, err)
}
