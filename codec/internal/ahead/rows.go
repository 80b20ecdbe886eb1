package ahead

import (
	"context"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// CheckRows refuses a call of ReadRows that does not ask for whole rows of a
// picture from row next, which is all that a stream can deliver.
func CheckRows(desc texture.Desc, next, item, level, row int, dst []byte) error {
	pitch := desc.Format.Pitch(desc.Width)
	if item != 0 || level != 0 || row != next || len(dst)%pitch != 0 || len(dst)/pitch > desc.Height-row {
		return texture.Invalidf("%d bytes from row %d of level %d of item %d are not the next rows of %v", len(dst), row, level, item, desc)
	}
	return nil
}

// Doubtful reports whether a file should be decoded once without keeping the
// result, before the caller's memory is filled from it: whether the picture is
// large, and the file lacks its ending or is tiny beside it. Nothing but decoding
// tells such a file from one that is cut short.
func Doubtful(desc texture.Desc, fileBytes int64, hasEnding bool) bool {
	const large, tinyRatio = 16 << 20, 256
	n := desc.Bytes()
	return n > large && !hasEnding || n > 2*large && n/tinyRatio > fileBytes
}

// Finish reads a picture from row next to its end and keeps nothing, unless no row has been read.
func Finish(ctx context.Context, src texture.Source, next int) error {
	desc := src.Describe()
	if next == 0 || next == desc.Height {
		return nil
	}
	row, err := alloc.Dirty(desc.Format.Pitch(desc.Width))
	for ; err == nil && next < desc.Height; next++ {
		err = src.ReadRows(ctx, 0, 0, next, row)
	}
	return err
}
