package planner

import (
	"context"

	"github.com/texkiln/texkiln/recipe"

	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/internal/turn"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// turn replaces the source by one that is upright and flipped as asked.
func (p *Plan) turn(ctx context.Context) error {
	way := turn.Upright(p.notes.Orientation)
	if way.Transpose {
		p.Source.Width, p.Source.Height = p.Source.Height, p.Source.Width
	}
	way.FlipX, way.FlipY = way.FlipX != p.FlipX, way.FlipY != p.FlipY
	if way == (turn.Turn{}) {
		return nil
	}
	t, err := p.whole(ctx)
	if err == nil && t.Format.Info().BlockWidth > 1 {
		t, err = p.separateTexels(ctx, t)
	}
	if err != nil {
		return err
	}
	p.src = way.Source(t)
	p.in = p.src.Describe()
	return nil
}

// separateTexels takes the blocks of t apart, and sees that the result still gets its format.
func (p *Plan) separateTexels(ctx context.Context, t *texture.Texture) (*texture.Texture, error) {
	if p.formatIsOpen && p.HeightMap == nil && !blocks.OnlyDecoded(t.Format) && !p.mustTranscode() {
		p.Out = p.in
		p.Format, p.FormatTag, p.formatIsOpen = p.losslessFormat(), recipe.TagAuto, false
	}
	desc := t.Desc
	desc.Format, desc.Premultiplied = FourChannels(t.Format), t.IsPremultiplied()
	if t.Format.Compressed() {
		desc.Format = blocks.Texels(t.Format).WithSRGB(t.Format.Info().SRGB)
	}
	if err := p.Limits.Check(desc); err != nil {
		return nil, err
	}
	return pipeline.Run(ctx, t, pipeline.Plan{Out: desc, Kept: desc.Levels, Threads: p.Threads})
}

// whole replaces the source by a texture in memory, and returns that.
func (p *Plan) whole(ctx context.Context) (t *texture.Texture, err error) {
	t, inMemory := p.src.(*texture.Texture)
	if !inMemory {
		if t, err = texture.ReadAll(ctx, p.src); err != nil {
			return nil, err
		}
		p.src = t
	}
	return t, nil
}

// allowRereading takes a source into memory if it can be read only once.
func (p *Plan) allowRereading(ctx context.Context) (err error) {
	if !texture.IsRandomAccess(p.src) {
		_, err = p.whole(ctx)
	}
	return err
}

// A sample is a few rows of the first picture, in RGBA8.
type sample struct {
	texture.Surface
	index int
}

// spaced returns one of its rows, and the step in bytes that picks about so many texels of it.
// An odd step, and a row and a start that move, keep them off any regular pattern.
func (s sample) spaced(count int) (row []byte, step int) {
	step = s.Width/count | 1
	return s.Row(s.index%s.Height, 0)[4*(s.index%step) : 4*s.Width], 4 * step
}

// sample converts up to count runs of rows of the first picture with a
// pass, from the top down, and gives each to look until that returns false.
func (p *Plan) sample(ctx context.Context, count, height int, pass pipeline.Pass, look func(sample) (more bool, err error)) error {
	top := p.in.Layout(0)
	height = min(height, top.Height)
	runs, block := top.Height/height, top.Format.Info().BlockHeight
	count = min(count, runs)
	read := p.rereader()
	var s sample
	unedited := !top.IsPremultiplied() && pass.Key == 0 && pass.Swizzle == nil
	asItIs := unedited && top.Format.WithSRGB(false) == pixel.RGBA8
	onlyDecoded := unedited && top.Format.Compressed() && blocks.Texels(top.Format) == pixel.RGBA8
	shuffle, onlyShuffled := rows.NewShuffle(pixel.RGBA8, top.Format, rows.Usual)
	if !asItIs {
		s.Surface = texture.NewSurface(pixel.RGBA8, top.Width, height, 1)
	}
	for s.index = range count {
		// Each run lies at another place in its share of the picture, in steps of the golden ratio, since textures repeat.
		first, end := s.index*runs/count, (s.index+1)*runs/count
		y := (first + (end-first)*((s.index*633+512)%1024)/1024) * height / block * block
		run := top.Box(0, 0, 0, top.Width, height, 1)
		var err error
		if run.Pix, err = read(ctx, top.Format.Rows(y), top.Format.Rows(height)); err != nil {
			return err
		}
		switch {
		case asItIs:
			s.Surface = run
			s.Format, s.Pix = pixel.RGBA8, run.Pix[:height*run.Pitch]
		// A graph would take longer to build than so few texels take to convert.
		case unedited && onlyShuffled:
			for y := range height {
				shuffle.Apply(s.Row(y, 0), run.Row(y, 0), top.Width)
			}
		case onlyDecoded:
			err = blocks.CodecOf(run.Format).Decode(s.Surface, run)
		default:
			err = pipeline.Blit(ctx, s.Surface, run, pass, 1)
		}
		if err != nil {
			return err
		}
		if more, err := look(s); !more || err != nil {
			return err
		}
	}
	return nil
}

// rereader returns a function that gives rows of blocks of the first picture, and
// leaves the source able to give them again. They last until the next call.
func (p *Plan) rereader() func(ctx context.Context, row, rows int) ([]byte, error) {
	if !texture.IsRandomAccess(p.src) {
		if _, peeking := p.src.(*peeked); !peeking {
			p.src = &peeked{Source: p.src, top: p.in.Layout(0)}
		}
	}
	pitch := p.in.Layout(0).Pitch
	var buffer []byte
	return func(ctx context.Context, row, rows int) ([]byte, error) {
		switch src := p.src.(type) {
		case *texture.Texture:
			return src.Data[row*pitch:], nil
		case *peeked:
			if err := src.readTo(ctx, row+rows); err != nil {
				return nil, err
			}
			return src.top.Pix[row*pitch:], nil
		}
		if buffer == nil {
			buffer = make([]byte, rows*pitch)
		}
		return buffer, p.src.ReadRows(ctx, 0, 0, row, buffer)
	}
}

// peeked is a source whose first rows have been read, and are given again.
type peeked struct {
	texture.Source
	top texture.Surface
}

// readTo sees that so many rows of blocks have been read.
func (p *peeked) readTo(ctx context.Context, rows int) error {
	have, want := len(p.top.Pix), rows*p.top.Pitch
	if want <= have {
		return nil
	}
	if want > cap(p.top.Pix) {
		// Most pictures are told apart in their first sixteenth; the others are read whole.
		room := p.top.SlicePitch
		if want <= room/16 {
			room /= 16
		}
		larger, err := work.Allocate(ctx, room)
		if err != nil {
			return err
		}
		p.top.Pix = append(larger[:0], p.top.Pix...)
	}
	p.top.Pix = p.top.Pix[:want]
	return p.Source.ReadRows(ctx, 0, 0, have/p.top.Pitch, p.top.Pix[have:])
}

func (p *peeked) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	if start := row * p.top.Pitch; item == 0 && level == 0 && start < len(p.top.Pix) {
		n := copy(dst, p.top.Pix[start:])
		if row, dst = row+n/p.top.Pitch, dst[n:]; len(dst) == 0 {
			return nil
		}
	}
	return p.Source.ReadRows(ctx, item, level, row, dst)
}
