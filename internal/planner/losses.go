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
	const sampledRows, sampledColumns = 32, 128
	var holes, soft, solid int
	err := p.sample(ctx, sampledRows, p.in.Format.Info().BlockHeight, p.looking(), func(s sample) (bool, error) {
		for texel := range s.texels(sampledColumns) {
			switch alpha := texel[3]; {
			case alpha < 32:
				holes++
			case alpha < 224:
				soft++
			default:
				solid++
			}
		}
		return true, nil
	})
	// The soft texels of a cut-out are only the edges between its holes and the rest.
	cutOut := soft <= 2*min(holes, solid) && solid > 0 || 100*soft < solid
	if p.dropsAlpha = !cutOut || p.verdict.Kind != recipe.Color; p.dropsAlpha && holes+soft > 0 {
		p.lose("alpha is dropped, since it is not the cut-out of a picture, and %v has one bit of it", p.Out.Format)
	}
	return err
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
