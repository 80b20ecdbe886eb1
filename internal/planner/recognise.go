package planner

import (
	"context"

	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
)

// recognise sets the kind if the recipe gives it or the source is a normal map.
func (p *Plan) recognise(ctx context.Context) error {
	p.kind = p.Kind
	if forNormals := p.HeightMap != nil || p.FlipGreen || p.RebuildZ || p.DXT5nm; p.Kind == recipe.Auto && forNormals {
		p.kind, p.KindReason = recipe.NormalMap, "an option for normal maps is set"
	}
	matters, in := p.kindMatters(), p.in.Format
	p.FoundKind, p.kindIsKnown = p.kind, p.kind != recipe.Auto
	if p.kind == recipe.NormalMap && in.IsFloat() {
		found, err := p.survey(ctx)
		p.signedFloats = found.negative
		return err
	}

	mayBeNormals := in.ColorChannels() == 3 && !in.IsFloat() && !in.IsInteger() && p.Swizzle == ""
	if p.kind != recipe.Auto || !mayBeNormals || !matters && !p.Explain {
		return nil
	}
	normals, err := p.holdsNormals(ctx)
	if normals {
		p.FoundKind, p.KindReason = recipe.NormalMap, "its texels are unit vectors that point outward"
	}
	if matters {
		p.kind, p.kindIsKnown = p.FoundKind, normals
	}
	return err
}

// kindMatters reports whether a normal map would come out otherwise than colour.
func (p *Plan) kindMatters() bool {
	toFloats := p.Format.IsFloat() || p.Format == pixel.Unknown && p.losslessFormat().IsFloat()
	relights := p.Exposure != 0 || p.ToneMap != recipe.Clip || p.InputCurve != recipe.CurveAuto || p.OutputCurve != recipe.CurveAuto
	return p.filtered() || p.AutoFormat || toFloats || relights
}

// holdsNormals samples the first picture from the top down. It stops as soon as
// the answer is no, so that the rest of a file is still decoded beside the work.
func (p *Plan) holdsNormals(ctx context.Context) (bool, error) {
	const sampledRows, sampledColumns = 48, 128
	var tally normalTally
	hopeless := false
	err := p.sample(ctx, min(sampledRows, p.in.Height/8+4), p.in.Format.Info().BlockHeight, pipeline.Pass{}, func(s sample) (bool, error) {
		// An odd step, and a start that moves, keep the samples off any regular pattern.
		step := s.Width/sampledColumns | 1
		for x := s.index % step; x < s.Width; x += step {
			tally.add(s.Pix[4*x:])
		}
		hopeless = s.index > 0 && tally.hopeless()
		return !hopeless, nil
	})
	return err == nil && !hopeless && tally.convincing(), err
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
