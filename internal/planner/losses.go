package planner

import (
	"context"
	"fmt"
	"math"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
)

func (p *Plan) lose(format string, f pixel.Format) {
	p.Losses = append(p.Losses, fmt.Sprintf(format, f))
}

// chooseHoles settles what a format with one bit of alpha makes of more. A hole is
// black, so they are made only in a cut-out, or where a threshold asks for them.
func (p *Plan) chooseHoles(ctx context.Context) error {
	if p.Out.Format.Info().Channels[3].Bits != 1 || !p.mayHaveAlpha() {
		return nil
	}
	if p.dropsAlpha = p.AlphaThreshold == recipe.NoHoles; p.AlphaThreshold != 0 || p.AlphaCoverage != 0 || p.ColorKey != 0 {
		return nil
	}
	if p.in.Format.Info().Channels[3].Bits == 1 && p.Swizzle == "" {
		return nil
	}
	found, err := p.countAlphas(ctx)
	if p.dropsAlpha = !found.isCutOut() || p.verdict.Kind != recipe.Color; p.dropsAlpha && found.holes+found.soft > 0 {
		p.lose("alpha is dropped, since it is not the cut-out of a picture, and %v has one bit of it", p.Out.Format)
	}
	return err
}

// alphas counts texels by how much of them shows.
type alphas struct{ holes, soft, solid int64 }

func (a *alphas) add(values []byte) { a.addEvery(values, 1) }

// addEvery counts the values that lie a step apart.
func (a *alphas) addEvery(values []byte, step int) {
	var all, shown, solid int64
	for i := 0; i < len(values); i += step {
		alpha := int64(values[i])
		// Each shift gives 1 if alpha has reached 32, or 224, with no branch to mispredict.
		all, shown, solid = all+1, shown+(alpha+256-32)>>8, solid+(alpha+256-224)>>8
	}
	a.holes, a.soft, a.solid = a.holes+all-shown, a.soft+shown-solid, a.solid+solid
}

// isCutOut reports whether the soft texels are only the edges between the holes and the rest.
func (a *alphas) isCutOut() bool {
	return a.soft <= 2*min(a.holes, a.solid) && a.solid > 0 || 100*a.soft < a.solid
}

// countAlphas counts a sample. One that is nearly all holes may have missed a wire, or be
// the empty first frame of an array, so it is not enough to rule a cut-out out.
func (p *Plan) countAlphas(ctx context.Context) (found alphas, err error) {
	const sampledRows, sampledColumns = 32, 128
	err = p.sample(ctx, sampledRows, p.in.Format.Info().BlockHeight, p.looking(), func(s sample) (bool, error) {
		row, step := s.spaced(sampledColumns)
		found.addEvery(row[3:], step)
		return true, nil
	})
	if err != nil || found.isCutOut() || found.holes < 20*(found.soft+found.solid) {
		return found, err
	}
	found = alphas{}
	if err = p.allowRereading(ctx); err == nil {
		err = reduce(ctx, p.Threads, p.src, pixel.A8, p.looking(), (*alphas).add, func(part *alphas) {
			found = alphas{found.holes + part.holes, found.soft + part.soft, found.solid + part.solid}
		})
	}
	return found, err
}

// findLosses looks for what the result cannot hold.
func (p *Plan) findLosses(ctx context.Context) error {
	in, out := p.in.Format, p.Out.Format
	if !p.File.HoldsTextures() {
		out = codec.Nearest(p.File, out)
	}
	if !p.Explain || p.HeightMap != nil {
		return nil
	}
	if bits := in.MostBits(); bits >= 16 && !in.IsFloat() && p.Format == pixel.Unknown && (out.MostBits() < 16 || out.IsFloat() && out.MostBits() == 16) {
		p.lose("the source has 16 bits or more in a channel, and %v is coarser", out)
	}
	mayDropAlpha := p.mayHaveAlpha() && !out.HasAlpha()
	mayClip := in.IsFloat() && out.Info().Channels[0].Kind != pixel.Float && !out.IsInteger()
	if !mayDropAlpha && !mayClip {
		return nil
	}
	found, err := p.survey(ctx)
	if mayDropAlpha && found.alpha {
		p.lose("alpha is dropped, since %v has none", out)
	}
	// The bits of a half float are close to its logarithm.
	if stops := float64(int(found.brightest)-halfOne) / 1024; mayClip && !out.IsFloat() && p.ToneMap == recipe.Clip && stops+p.Exposure > math.Log2(1.01) {
		p.lose("values above 1 are clipped, since %v cannot hold them and no tone map is given", out)
	}
	if mayClip && found.negative && !out.IsSigned() && !p.signedFloats {
		p.lose("negative values are clipped, since %v cannot hold them", out)
	}
	return err
}
