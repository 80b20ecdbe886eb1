package ahead

import "github.com/texkiln/texkiln/texture"

// CheckRows refuses a call of ReadRows that does not ask for whole rows of a
// picture from row next, which is all that a stream can deliver.
func CheckRows(desc texture.Desc, next, item, level, row int, dst []byte) error {
	pitch := desc.Format.Pitch(desc.Width)
	if item != 0 || level != 0 || row != next || len(dst)%pitch != 0 || len(dst)/pitch > desc.Height-row {
		return texture.Invalidf("%d bytes from row %d of level %d of item %d are not the next rows of %v", len(dst), row, level, item, desc)
	}
	return nil
}
