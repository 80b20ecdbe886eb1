package texture

import (
	"cmp"
	"context"

	"github.com/texkiln/texkiln/internal/work"
)

// A Source delivers a texture a few rows at a time, so that work on the first
// rows can start while the last are still being decoded. Every codec's reader
// is one, and so is a [Texture].
type Source interface {
	// Describe returns what the source holds. It has passed the reader's limits.
	Describe() Desc

	// ReadRows fills every byte of dst with whole, unpadded rows of blocks, from
	// a row of one level of one item. Rows count from the top, and on through the
	// slices of a volume. Unless [IsRandomAccess], calls come one at a time. They take
	// each level from row 0 with no gaps, and levels in the order of [Texture.Data],
	// but may leave out the end of a level, or a whole one.
	ReadRows(ctx context.Context, item, level, row int, dst []byte) error
}

// IsRandomAccess reports whether a source's rows may be read in any order, again,
// and by several goroutines at once. One says so with a method RandomAccess.
func IsRandomAccess(src Source) bool {
	s, ok := src.(interface{ RandomAccess() bool })
	return ok && s.RandomAccess()
}

// ReadOptions control the reading of a file. The zero value is the default.
type ReadOptions struct {
	Limits Limits
	// Threads bounds the goroutines that decode one file. Zero means one a core.
	Threads int
	// KeepZeroAlpha keeps a TGA's alpha even if it is zero everywhere, which
	// otherwise means that the file is opaque, unless its extension area says not.
	KeepZeroAlpha bool
	// Layer names the layer, part or channel of an OpenEXR file that is read, in place
	// of its main picture. Other kinds of file ignore it.
	Layer string
	// D3DX reads an ambiguous file as D3DX does: it ignores the footer of a TGA,
	// leaves XYZE and GIMP's encodings unconverted, takes the shape of a DDS from
	// its flags alone, and refuses one that lacks some of its levels.
	D3DX bool
}

// Describe returns t.Desc.
func (t *Texture) Describe() Desc { return t.Desc }

// RandomAccess is true, as [IsRandomAccess] describes.
func (t *Texture) RandomAccess() bool { return true }

// ReadRows copies rows to dst, as [Source] describes.
func (t *Texture) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	if err := cmp.Or(ctx.Err(), t.Validate()); err != nil {
		return err
	}
	if item < 0 || item >= t.Items || level < 0 || level >= t.Levels {
		return Invalidf("there is no level %d of item %d in %v", level, item, t.Desc)
	}
	s := t.Surface(item, level)
	if row < 0 || row > len(s.Pix)/s.Pitch || len(dst) > len(s.Pix)-row*s.Pitch {
		return Invalidf("level %d of %v does not have %d bytes from row %d", level, t.Desc, len(dst), row)
	}
	copy(dst, s.Pix[row*s.Pitch:])
	return nil
}

// ReadAll reads the whole of a source into a new texture, with its notes.
func ReadAll(ctx context.Context, src Source) (*Texture, error) {
	// A header is not trusted for an allocation, and neither is a texture's description.
	if t, ok := src.(*Texture); ok || src == nil {
		if err := t.Validate(); err != nil {
			return nil, err
		}
	}
	desc := src.Describe()
	if err := desc.Validate(); err != nil {
		return nil, err
	}
	data, err := work.Allocate(ctx, desc.Bytes())
	if err != nil {
		return nil, err
	}
	t := &Texture{Desc: desc, Data: data}
	for item := range desc.Items {
		for level := range desc.Levels {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if err := src.ReadRows(ctx, item, level, 0, t.Surface(item, level).Pix); err != nil {
				return nil, err
			}
		}
	}
	t.Notes = NotesOf(src)
	return t, nil
}
