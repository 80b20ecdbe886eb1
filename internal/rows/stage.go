package rows

import (
	"math"

	"github.com/texkiln/texkiln/pixel"
)

// A Stage changes n texels of a row in place.
type Stage func(data []float32, pitch, n int)

// Stages run one after another.
type Stages []Stage

// Apply runs the stages on n texels.
func (stages Stages) Apply(r Row, n int) {
	for _, stage := range stages {
		stage(r.Data, r.Pitch, n)
	}
}

// The stages that need no parameters.
var (
	Premultiply Stage = premultiply
	// Weigh multiplies colour by alpha in a way that Unweigh can undo even where
	// alpha is 0.
	Weigh    Stage = weigh
	Unweigh  Stage = unweigh
	FromSRGB Stage = fromSRGB
	ToSRGB   Stage = toSRGB
	// The quick curves are for colour that is read from, or written to, 8 bits.
	QuickFromSRGB Stage = quickFromSRGB
	QuickToSRGB   Stage = quickToSRGB
	// The gamma curves are D3DX's: a power of 2.2, from its table.
	FromGamma Stage = fromGamma
	ToGamma   Stage = toGamma
	// Reinhard and Filmic are tone maps.
	Reinhard Stage = reinhard
	Filmic   Stage = filmic
)

// LargestHalf is the largest half float.
const LargestHalf = 65504

// Scrub turns NaN into 0 and an infinity into [LargestHalf], and clamps other values to a limit.
func Scrub(limit float32) Stage {
	return func(data []float32, pitch, n int) { scrub(data, pitch, limit, n) }
}

// Unpremultiply divides colour by alpha, up to a limit. Zero alpha gives black.
func Unpremultiply(limit float32) Stage {
	return func(data []float32, pitch, n int) { unpremultiply(data, pitch, limit, n) }
}

// A Span says which values stand for the parts of a vector: Low for -1 and High for 1.
type Span struct{ Low, High float32 }

// RebuildZ computes the blue of unit vectors.
func RebuildZ(span Span) Stage { return span.stage(rebuildZ) }

// Normalize gives unit length to the vectors that are near it.
func Normalize(span Span) Stage { return span.stage(normalize) }

func (s Span) stage(kernel func(data []float32, pitch int, scale, bias float32, n int)) Stage {
	scale, bias := 2/(s.High-s.Low), (s.High+s.Low)/(s.Low-s.High)
	return func(data []float32, pitch, n int) { kernel(data, pitch, scale, bias, n) }
}

// A Term is a channel of the old texel, times Scale, plus Bias.
type Term struct {
	From        int
	Scale, Bias float32
}

// A Remap gives each channel of the new texel.
type Remap [4]Term

// Identity returns the remap that changes nothing.
func Identity() Remap { return Remap{{0, 1, 0}, {1, 1, 0}, {2, 1, 0}, {3, 1, 0}} }

// Swizzled returns the remap that moves channels as a swizzle says, or nil if it moves none.
func Swizzled(s pixel.Swizzle) *Remap {
	if s == "" {
		return nil
	}
	m := Identity()
	for c := range m {
		if from := s.From(c); from < pixel.FromZero {
			m[c].From = from
		} else {
			m[c].Scale, m[c].Bias = 0, float32(from-pixel.FromZero)
		}
	}
	return &m
}

// Then returns the remap that applies m and then next.
func (m Remap) Then(next Remap) Remap {
	for c, t := range next {
		first := m[t.From]
		next[c] = Term{first.From, first.Scale * t.Scale, float32(first.Bias*t.Scale) + t.Bias}
	}
	return next
}

// Stages returns the stage that applies the remap, or none for the identity.
func (m Remap) Stages() Stages {
	if m == Identity() {
		return nil
	}
	var terms [8]float32
	for c, t := range m {
		terms[c], terms[4+c] = t.Scale, t.Bias
	}
	return Stages{func(data []float32, pitch, n int) {
		var from [4]int32
		for c, t := range m {
			from[c] = int32(4 * t.From * pitch)
		}
		remap(data, pitch, from[:], terms[:], n)
	}}
}

// Key clears the texels of a format that match a colour, given as 0xAARRGGBB.
// Only the format's own channels are compared, each at its own precision up to
// eight bits.
func Key(format pixel.Format, key uint32) Stage {
	info := format.Info()
	switch info.Class {
	case pixel.Luminance:
		info.Channels[1], info.Channels[2] = info.Channels[0], info.Channels[0]
	case pixel.Indexed:
		info = pixel.RGBA8.Info()
	}
	infinity := float32(math.Inf(1))
	bounds := [8]float32{-infinity, -infinity, -infinity, -infinity, infinity, infinity, infinity, infinity}
	for c, shift := range [4]int{16, 8, 0, 24} {
		ch := info.Channels[c]
		if ch.Kind == pixel.Absent {
			continue
		}
		ch.Bits = min(ch.Bits, 8)
		top, v, bottom := float64(Largest(ch)), float64(key>>shift&255)/255, 0.0
		if ch.Kind == pixel.Snorm {
			v, bottom = 2*v-1, -top
		}
		code := math.Round(v * top)
		if code > bottom {
			bounds[c] = float32((code - 0.5) / top)
		}
		if code < top {
			bounds[4+c] = math.Nextafter32(float32((code+0.5)/top), -infinity)
		}
	}
	return func(data []float32, pitch, n int) { keyOut(data, pitch, bounds[:], n) }
}
