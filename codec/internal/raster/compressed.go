package raster

import (
	"errors"
	"io"
	"io/fs"

	"github.com/texkiln/texkiln/texture"
)

// DeflateRatio is the most bytes that one of deflate can stand for: two bits copy 258.
const DeflateRatio = 1032

// Damaged words the error of a decompressor that was reading a numbered part of a file.
func Damaged(err error, part string, number int) error {
	if _, failed := errors.AsType[*fs.PathError](err); failed {
		return err
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return texture.Invalidf("%s %d is cut short: it decompresses to fewer bytes than it needs", part, number)
	}
	return texture.Invalidf("%s %d is damaged: %v", part, number, err)
}
