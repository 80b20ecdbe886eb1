package pipeline

import (
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/pixel"
)

// channels returns the kind of value that each channel of a format unpacks to.
// A missing green or blue is like red.
func channels(f pixel.Format) [4]pixel.Channel {
	ch := f.Info().Channels
	for c := 1; c < 3; c++ {
		if ch[c].Kind == pixel.Absent || f.Class() == pixel.Depth {
			ch[c] = ch[0]
		}
	}
	if ch[3].Kind == pixel.Absent && !isInteger(ch[0]) {
		ch[3].Kind = pixel.Unorm
	}
	return ch
}

func isFloat(c pixel.Channel) bool   { return c.Kind == pixel.Float || c.Kind == pixel.Ufloat }
func isInteger(c pixel.Channel) bool { return c.Kind == pixel.Uint || c.Kind == pixel.Sint }
func isSigned(c pixel.Channel) bool  { return c.Kind == pixel.Snorm || c.Kind == pixel.Sint }

// swizzled returns the kinds of the channels after a swizzle. A constant has none.
func swizzled(ch [4]pixel.Channel, swizzle *rows.Remap) (out [4]pixel.Channel) {
	for c, term := range swizzle {
		if term.Scale != 0 {
			out[c] = ch[term.From]
		}
	}
	return out
}

// rangeChange maps the whole range of each channel onto that of the new one: -1
// to 1, 0 to 1, or an integer's. Values are kept between integers, and to or
// from floats, unless that would lose the negative ones.
func rangeChange(to, from [4]pixel.Channel) rows.Remap {
	m := rows.Identity()
	for c := range m {
		from, to, term := from[c], to[c], &m[c]
		switch {
		case from.Kind == pixel.Snorm && to.Kind == pixel.Ufloat:
		case from.Kind == pixel.Absent, to.Bits == 0, isFloat(from), isFloat(to), isInteger(from) && isInteger(to):
			continue
		}
		switch {
		case isSigned(from) && !isSigned(to):
			term.Scale, term.Bias = 0.5, 0.5
		case !isSigned(from) && isSigned(to):
			term.Scale, term.Bias = 2, -1
		}
		switch {
		case isInteger(from):
			term.Scale /= rows.Largest(from)
		case isInteger(to):
			term.Scale, term.Bias = term.Scale*rows.Largest(to), term.Bias*rows.Largest(to)
		}
	}
	return m
}
