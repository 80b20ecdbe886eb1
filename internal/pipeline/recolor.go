package pipeline

import (
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/pixel"
)

// recolorer returns the function that adds the steps which take a sheet of a format to sRGB.
// They keep its depth: bytes stay bytes, and floats stay linear light.
func (g *Graph) recolorer(profile *rows.Profile, from pixel.Format) func(*Sheet) *Sheet {
	if profile == nil {
		return func(s *Sheet) *Sheet { return s }
	}
	to, pass := pixel.RGBA8, Pass{Out: SRGB}
	switch bits := from.MostBits(); {
	case from.IsFloat() && bits > 16:
		to, pass.Out = pixel.RGBA32F, Linear
	case from.IsFloat():
		to, pass.Out = pixel.RGBA16F, Linear
	case bits > 8:
		to = pixel.RGBA16
	case from == pixel.RGBX8:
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
			s = g.Convert(s, to, false, Pass{})
			s = g.each(s, s.Surface, to, 1, eachRow(kernel))
		}
		s.origin = origin
		return s
	}
}
