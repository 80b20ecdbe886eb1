package raster

import (
	"context"

	"github.com/texkiln/texkiln/internal/alloc"
)

// Rows is a [Plain] or a [Coded].
type Rows interface {
	Read(ctx context.Context, row int, dst []byte) error
}

// Any reports whether some strip of a picture's rows, of size bytes each, passes
// a test. It reads in the file's order, and no further than it must.
func Any(rows Rows, size, height int, bottomUp bool, test func(strip []byte) bool) (bool, error) {
	var strip []byte
	for done, n := 0, 1; done < height; done, n = done+n, min(4*n, max(bufferSize/size, 1)) {
		if n = min(n, height-done); n*size > len(strip) {
			var err error
			if strip, err = alloc.Dirty(n * size); err != nil {
				return false, err
			}
		}
		if err := rows.Read(context.Background(), storedFirst(done, n, height, bottomUp), strip[:n*size]); err != nil {
			return false, err
		}
		if test(strip[:n*size]) {
			return true, nil
		}
	}
	return false, nil
}
