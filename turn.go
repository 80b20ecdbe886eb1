package texkiln

import (
	"context"
	"encoding/binary"

	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A turn is one of the eight ways to lay a picture down: it swaps the axes, and
// then mirrors them.
type turn struct{ transpose, flipX, flipY bool }

// exifTurn returns the turn that sets a picture with an Exif orientation upright.
func exifTurn(orientation int) turn {
	if orientation < 2 || orientation > 8 {
		return turn{}
	}
	quarter := (orientation - 1) % 4
	return turn{transpose: orientation > 4, flipX: quarter == 1 || quarter == 2, flipY: quarter >= 2}
}

// turn replaces the source by one that is upright and flipped as asked.
func (c *conversion) turn(ctx context.Context) error {
	var way turn
	if r, ok := c.src.(*codec.Reader); ok {
		way = exifTurn(r.Orientation())
	}
	way.flipX, way.flipY = way.flipX != c.FlipX, way.flipY != c.FlipY
	if way == (turn{}) {
		return nil
	}
	t, err := c.whole(ctx)
	if err == nil && t.Format.Info().BlockWidth > 1 {
		t, err = c.separateTexels(ctx, t)
	}
	if err != nil {
		return err
	}
	c.src = turned{way, t}
	c.in = c.src.Describe()
	return nil
}

// separateTexels takes the blocks of t apart, and sees that the result still gets its format.
func (c *conversion) separateTexels(ctx context.Context, t *texture.Texture) (*texture.Texture, error) {
	if c.Format == pixel.Unknown && !c.AutoFormat && !c.DXT5nm && !c.RXGB && c.HeightMap == nil {
		c.out = c.in
		c.Format = c.losslessFormat()
	}
	desc, info := t.Desc, t.Format.Info()
	desc.Format, desc.Premultiplied = fourChannels(t.Format), t.IsPremultiplied()
	if t.Format.Compressed() {
		desc.Format = bc.Texels(t.Format).WithSRGB(info.SRGB)
	}
	if err := c.Limits.Check(desc); err != nil {
		return nil, err
	}
	return pipeline.Run(ctx, t, pipeline.Plan{Out: desc, Kept: desc.Levels, Threads: c.Threads})
}

// turned is a source that shows a texture turned. Its format has one texel to a block.
type turned struct {
	turn
	t *texture.Texture
}

func (s turned) Describe() texture.Desc {
	desc := s.t.Desc
	if s.transpose {
		desc.Width, desc.Height = desc.Height, desc.Width
	}
	return desc
}

func (s turned) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	src, to := s.t.Surface(item, level), s.Describe().Layout(level)

	// Texel (x, y) is at start + x*right + y*down in its slice of src.
	size := src.Format.Pitch(1)
	start, right, down := 0, size, src.Pitch
	const tile = 16
	run := to.Width
	if s.transpose {
		right, down, run = down, right, tile
	}
	if s.flipX {
		start, right = (to.Width-1)*right, -right
	}
	if s.flipY {
		start, down = start+(to.Height-1)*down, -down
	}
	for top, count := 0, len(dst)/to.Pitch; top < count && ctx.Err() == nil; top += tile {
		for x := 0; x < to.Width; x += run {
			for i := top; i < min(top+tile, count); i++ {
				y, z := (row+i)%to.Height, (row+i)/to.Height
				gather(dst[i*to.Pitch+x*size:][:min(run, to.Width-x)*size], src.Pix, z*src.SlicePitch+start+x*right+y*down, right, size)
			}
		}
	}
	return ctx.Err()
}

// gather fills dst with texels of a size that lie step bytes apart in src.
func gather(dst, src []byte, at, step, size int) {
	switch size {
	case step:
		copy(dst, src[at:])
	case 1:
		for i := range dst {
			dst[i] = src[at+i*step]
		}
	case 4:
		for ; len(dst) >= 4; dst, at = dst[4:], at+step {
			binary.LittleEndian.PutUint32(dst, binary.LittleEndian.Uint32(src[at:]))
		}
	default:
		for ; len(dst) > 0; dst, at = dst[size:], at+step {
			copy(dst[:size], src[at:])
		}
	}
}
