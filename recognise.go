package texkiln

import (
	"context"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// recognise sets the kind if the options give it or the source is a normal map.
func (c *conversion) recognise(ctx context.Context) (err error) {
	c.report.Kind = c.Kind
	if c.Kind == Auto && (c.HeightMap != nil || c.FlipGreen || c.RebuildZ || c.DXT5nm) {
		c.report.Kind, c.report.KindReason = NormalMap, "an option for normal maps is set"
	}
	in := c.in.Format
	if c.report.Kind == NormalMap && isFloat(in) {
		found, err := c.survey(ctx)
		c.signedFloats = found.negative
		return err
	}

	toFloats := c.Format == pixel.Unknown && isFloat(c.losslessFormat()) || isFloat(c.Format)
	matters := c.filtered() || toFloats || c.AutoFormat || c.Exposure != 0 || c.ToneMap != Clip || c.Report != nil
	if c.report.Kind != Auto || !matters || colorChannels(in) < 3 || isFloat(in) || isInteger(in) || c.Swizzle != "" {
		return nil
	}
	normals, err := c.holdsNormals(ctx)
	if normals {
		c.report.Kind, c.report.KindReason = NormalMap, "its texels are unit vectors that point outward"
	}
	return err
}

// holdsNormals samples the first picture from the top down. It stops as soon as
// the answer is no, so that the rest of a file is still decoded beside the work.
func (c *conversion) holdsNormals(ctx context.Context) (bool, error) {
	const sampledRows, sampledColumns = 48, 128
	top := c.peek()
	height := min(c.in.Format.Info().BlockHeight, c.in.Height)
	row := texture.NewSurface(pixel.RGBA8, c.in.Width, height, 1)

	var tally normalTally
	count := min(sampledRows, c.in.Height/height, c.in.Height/8+4)
	for i := range count {
		y := (2*i + 1) * (c.in.Height / height) / (2 * count) * height
		s, err := top(ctx, y+height)
		if err == nil {
			err = pipeline.Blit(ctx, row, s.Box(0, y, 0, s.Width, height, 1), pipeline.Pass{}, 1)
		}
		if err != nil {
			return false, err
		}
		// An odd step, and a start that moves, keep the samples off any regular pattern.
		step := row.Width/sampledColumns | 1
		for x := i % step; x < row.Width; x += step {
			tally.add(row.Pix[4*x:])
		}
		if i > 0 && tally.hopeless() {
			return false, nil
		}
	}
	return tally.convincing(), nil
}

// A normalTally counts the texels that could be tangent-space normals.
type normalTally struct {
	texels, normals int
	sumX, sumY      int
}

func (t *normalTally) add(texel []byte) {
	x, y, z := 2*int(texel[0])-255, 2*int(texel[1])-255, 2*int(texel[2])-255
	// Resizing and lossy compression leave the lengths of real maps up to 25% under 255, or 15% over.
	squared := x*x + y*y + z*z
	switch {
	case z >= -8 && squared > 191*191 && squared < 293*293:
		t.normals, t.sumX, t.sumY = t.normals+1, t.sumX+x, t.sumY+y
	case texel[3] == 0 || texel[0]|texel[1]|texel[2] == 0:
		return // the empty part of an atlas
	}
	t.texels++
}

func (t *normalTally) hopeless() bool { return t.texels >= 128 && 2*t.normals < t.texels }

// convincing also asks that the normals lean no way on average, which tells them from a blue sky.
func (t *normalTally) convincing() bool {
	lean := 30 * t.normals
	return t.normals > 0 && 10*t.normals >= 9*t.texels && max(t.sumX, -t.sumX, t.sumY, -t.sumY) < lean
}

// peek returns a function that gives the first picture, of which at least so
// many rows have been read.
func (c *conversion) peek() func(ctx context.Context, height int) (texture.Surface, error) {
	if t, inMemory := c.src.(*texture.Texture); inMemory {
		return func(context.Context, int) (texture.Surface, error) { return t.Surface(0, 0), nil }
	}
	p := &peeked{Source: c.src, top: c.in.Layout(0)}
	c.src = p
	return p.readTo
}

// peeked is a source whose first rows have been read, and are given again.
type peeked struct {
	texture.Source
	top texture.Surface
}

func (p *peeked) readTo(ctx context.Context, height int) (texture.Surface, error) {
	have, want := len(p.top.Pix), p.top.Format.Rows(height)*p.top.Pitch
	if want > cap(p.top.Pix) {
		// Most pictures are told apart in their first sixteenth; the others are read whole.
		room := p.top.SlicePitch
		if want <= room/16 {
			room /= 16
		}
		larger, err := alloc.Dirty(room)
		if err != nil {
			return p.top, err
		}
		p.top.Pix = append(larger[:0], p.top.Pix...)
	}
	p.top.Pix = p.top.Pix[:want]
	return p.top, p.Source.ReadRows(ctx, 0, 0, have/p.top.Pitch, p.top.Pix[have:])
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
