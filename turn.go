package texkiln

import (
	"context"
	"encoding/binary"

	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/alloc"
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
	if err == nil {
		t, err = way.apply(ctx, t, c.Threads)
	}
	if err != nil {
		return err
	}
	if t.Format != c.in.Format && c.Format == pixel.Unknown && !c.AutoFormat && !c.DXT5nm && c.HeightMap == nil && c.file.HoldsTextures() {
		c.Format = c.in.Format
	}
	c.src, c.in = t, t.Desc
	return nil
}

// apply returns t turned. Texels that share a block are first taken apart.
func (way turn) apply(ctx context.Context, t *texture.Texture, threads int) (*texture.Texture, error) {
	if way == (turn{}) {
		return t, nil
	}
	desc := t.Desc
	if info := desc.Format.Info(); info.BlockWidth > 1 {
		desc.Format, desc.Premultiplied = fourChannels(t.Format), t.Premultiplied || info.Premultiplied
		if t.Format.Compressed() {
			desc.Format = bc.Texels(t.Format).WithSRGB(info.SRGB)
		}
		var err error
		if t, err = pipeline.Run(ctx, t, pipeline.Plan{Out: desc, Kept: desc.Levels, Threads: threads}); err != nil {
			return nil, err
		}
	}
	if way.transpose {
		desc.Width, desc.Height = desc.Height, desc.Width
	}
	out := &texture.Texture{Desc: desc, Data: alloc.Dirty(len(t.Data))}
	for item := range t.Items {
		for level := range t.Levels {
			dst, src := out.Surface(item, level), t.Surface(item, level)
			for z := range dst.Depth {
				if err := way.picture(ctx, dst.Slice(z), src.Slice(z)); err != nil {
					return nil, err
				}
			}
		}
	}
	return out, nil
}

func (way turn) picture(ctx context.Context, dst, src texture.Surface) error {
	// Texel (x, y) of dst is at start + x*right + y*down in src.
	size := src.Format.Pitch(1)
	start, right, down := 0, size, src.Pitch
	const tile = 16
	run := dst.Width
	if way.transpose {
		right, down, run = down, right, tile
	}
	if way.flipX {
		start, right = (dst.Width-1)*right, -right
	}
	if way.flipY {
		start, down = start+(dst.Height-1)*down, -down
	}
	for top := 0; top < dst.Height && ctx.Err() == nil; top += tile {
		for x := 0; x < dst.Width; x += run {
			for y := top; y < min(top+tile, dst.Height); y++ {
				gather(dst.Pix[y*dst.Pitch+x*size:][:min(run, dst.Width-x)*size], src.Pix, start+x*right+y*down, right, size)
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
