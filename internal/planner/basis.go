package planner

import (
	"context"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/pixel"
)

// A standIn is a format that Basis blocks can become, for a texture without alpha and for one with it.
type standIn struct{ opaque, translucent pixel.Format }

var (
	asASTC = standIn{pixel.ASTC4x4, pixel.ASTC4x4}
	asBC7  = standIn{pixel.BC7, pixel.BC7}
	asETC2 = standIn{pixel.ETC2RGB, pixel.ETC2RGBA}
	asS3TC = standIn{pixel.BC1, pixel.BC3}
)

// standIns lists them for each Basis format. The first loses nothing.
var standIns = map[pixel.Format][]standIn{
	pixel.UASTC: {asASTC, asBC7, asETC2, asS3TC},
	pixel.ETC1S: {asETC2, asBC7, asASTC, asS3TC},
}

// keepsBasis reports whether the result may stay in a Basis format, which only KTX2 holds and no device samples.
func (p *Plan) keepsBasis() bool { return p.Device == nil && (p.For == "" || p.File == codec.KTX2) }

// mustTranscode reports whether the source is in a Basis format that is of no use where the result is going.
func (p *Plan) mustTranscode() bool {
	return p.Source.Format.IsBasis() && p.File.HoldsBlocks() && p.HeightMap == nil && !p.usable(p.Source.Format)
}

// chooseStandIn picks the best format that is of use there.
func (p *Plan) chooseStandIn(ctx context.Context) error {
	p.Out.Format, p.FormatReason = pixel.RGBA8, "the nearest to the source's "+p.Source.Format.WithSRGB(false).String()
	for _, s := range standIns[p.Source.Format.WithSRGB(false)] {
		// Few programs read the formats of phones from a DDS.
		misplaced := (s.opaque.IsASTC() || s.opaque.IsETC()) && p.File == codec.DDS && p.For != ""
		if misplaced || !p.usable(s.opaque) || !p.fitsBlocks(s.opaque) {
			continue
		}
		if p.Out.Format = s.opaque; s.translucent == s.opaque {
			break
		}
		found, err := p.survey(ctx)
		if err != nil {
			return err
		}
		if found.alpha {
			p.Out.Format = s.translucent
		}
		break
	}
	p.Out.Format = p.Out.Format.WithSRGB(p.Source.Format.Info().SRGB)
	return nil
}
