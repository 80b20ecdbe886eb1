package pipeline

import "github.com/texkiln/texkiln/pixel"

// recolorer returns the function that adds the steps which take a plan's source to sRGB.
// They keep its depth: bytes stay bytes, and floats stay linear light. A colour key names
// a stored colour, so these steps take it out of the plan and apply it first.
func (g *Graph) recolorer(plan *Plan) func(*Sheet) *Sheet {
	profile, from, key := plan.Profile, plan.In.Format, plan.Load.Key
	if profile == nil {
		return func(s *Sheet) *Sheet { return s }
	}
	plan.Load.Key = 0
	to, pass := pixel.RGBA8, Pass{Key: key, Out: SRGB}
	switch bits := from.MostBits(); {
	case from.IsFloat() && bits > 16:
		to, pass.Out = pixel.RGBA32F, Linear
	case from.IsFloat():
		to, pass.Out = pixel.RGBA16F, Linear
	case bits > 8:
		to = pixel.RGBA16
	case from == pixel.RGBX8 && key == 0:
		to = from
	}
	var kernel func(dst, src []byte, n int)
	if to.Pitch(1) == 4 {
		kernel = profile.Bytes()
	}
	if kernel == nil {
		pass.profile = profile.Stages()
	}
	return func(s *Sheet) *Sheet {
		origin := s.origin
		if kernel == nil {
			s = g.Convert(s, to, s.IsPremultiplied() && to.IsFloat(), pass)
		} else {
			s = g.Convert(s, to, false, Pass{Key: key})
			s = g.each(s, s.Surface, to, 1, eachRow(kernel))
		}
		if s.origin = origin; key != 0 {
			s.origin = to // which has the alpha that the key made
		}
		return s
	}
}
