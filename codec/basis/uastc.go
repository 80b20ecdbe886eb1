package basis

import (
	"context"
	"io"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/texture"
)

// plainSlices delivers blocks that are stored as they are.
type plainSlices struct {
	file *io.SectionReader
	*contents
}

func openUASTC(r *io.SectionReader, _ *header, c *contents) (texture.Source, error) {
	for image := range c.images {
		for level := range c.desc.Levels {
			if need, has := int64(c.desc.Layout(level).SlicePitch), int64(c.at(image, level)[0].Size); has != need {
				return nil, texture.Invalidf("level %d of image %d needs %d bytes but its slice has %d", level, image, need, has)
			}
		}
	}
	return plainSlices{r, c}, nil
}

func (p plainSlices) Describe() texture.Desc { return p.desc }
func (p plainSlices) RandomAccess() bool     { return true }

func (p plainSlices) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	s := p.desc.Layout(level)
	for rows := s.Format.Rows(s.Height); len(dst) > 0; {
		n := min(len(dst), (rows-row%rows)*s.Pitch) // a volume's rows go on into its next layer
		stored := raster.Plain{File: p.file, Offset: int64(p.at(item+row/rows, level)[0].Offset), Size: s.Pitch, Pitch: s.Pitch, Out: s.Pitch}
		if err := stored.Read(ctx, row%rows, dst[:n]); err != nil {
			return err
		}
		dst, row = dst[n:], row+n/s.Pitch
	}
	return nil
}
