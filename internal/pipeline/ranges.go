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
	if ch[3].Kind == pixel.Absent && !ch[0].Kind.IsInteger() {
		ch[3].Kind = pixel.Unorm
	}
	return ch
}

// swizzled returns the kinds of the channels after a swizzle. A constant has none.
func swizzled(ch [4]pixel.Channel, swizzle *rows.Remap) (out [4]pixel.Channel) {
	for c, term := range swizzle {
		if term.Scale != 0 {
			out[c] = ch[term.From]
		}
	}
	return out
}

// vectorSpan returns the values that the parts of a vector have after [rangeChange].
func vectorSpan(to, from pixel.Channel) rows.Span {
	if to.Kind == pixel.Float && !from.Kind.IsFloat() || to.Kind.IsInteger() && from.Kind.IsInteger() {
		to = from // values are kept
	}
	span := rows.Span{High: 1}
	if to.Kind.IsInteger() {
		span.High = rows.Largest(to)
	}
	if to.Kind.IsSigned() {
		span.Low = -span.High
	}
	return span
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
		case from.Kind == pixel.Absent, to.Bits == 0, from.Kind.IsFloat(), to.Kind.IsFloat(), from.Kind.IsInteger() && to.Kind.IsInteger():
			continue
		}
		switch {
		case from.Kind.IsSigned() && !to.Kind.IsSigned():
			term.Scale, term.Bias = 0.5, 0.5
		case !from.Kind.IsSigned() && to.Kind.IsSigned():
			term.Scale, term.Bias = 2, -1
		}
		switch {
		case from.Kind.IsInteger():
			term.Scale /= rows.Largest(from)
		case to.Kind.IsInteger():
			term.Scale, term.Bias = term.Scale*rows.Largest(to), term.Bias*rows.Largest(to)
		}
	}
	return m
}
