package exr

import (
	"context"
	"image"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/pixel"
)

// framed delivers the display window of a picture whose data window is another.
type framed struct {
	rows          raster.Rows
	format        pixel.Format
	data, display image.Rectangle
	empty         []byte // the texel where there is no data
	row           []byte
}

// Read fills dst with rows, counted from the top.
func (f *framed) Read(ctx context.Context, row int, dst []byte) (err error) {
	if f.row == nil {
		if f.row, err = alloc.Dirty(f.format.Pitch(f.data.Dx())); err != nil {
			return err
		}
	}
	raster.Repeat(dst, f.empty)
	pitch, both := f.format.Pitch(f.display.Dx()), f.data.Intersect(f.display)
	top := f.display.Min.Y + row
	for y := max(top, both.Min.Y); y < min(top+len(dst)/pitch, both.Max.Y); y++ {
		if err := f.rows.Read(ctx, y-f.data.Min.Y, f.row); err != nil {
			return err
		}
		shown := f.row[f.format.Pitch(both.Min.X-f.data.Min.X):][:f.format.Pitch(both.Dx())]
		copy(dst[(y-top)*pitch+f.format.Pitch(both.Min.X-f.display.Min.X):], shown)
	}
	return nil
}
