package recipe

import (
	"math"
	"strconv"
	"strings"
)

// Weights multiply the squared errors of red, green and blue. The zero value weighs them equally.
type Weights [3]float32

// Valid reports whether every weight is finite and at least 0.
func (w Weights) Valid() bool {
	return min(w[0], w[1], w[2]) >= 0 && max(w[0], w[1], w[2]) <= math.MaxFloat32
}

// ParseWeights reads [Recipe.ChannelWeights]. Equal weights, and no text, give the zero value.
func ParseWeights(text string) (w Weights, ok bool) {
	switch strings.ToLower(text) {
	case "":
		return w, true
	case "perceptual": // each channel's share of luminance, squared
		return Weights{0.2125 * 0.2125, 0.7154 * 0.7154, 0.0721 * 0.0721}, true
	}
	parts := strings.Split(text, ",")
	if len(parts) != len(w) {
		return w, false
	}
	for c, part := range parts {
		value, err := strconv.ParseFloat(strings.TrimSpace(part), 32)
		if w[c] = float32(value); err != nil {
			return Weights{}, false
		}
	}
	if ok = w.Valid() && w != (Weights{}); w[0] == w[1] && w[1] == w[2] {
		w = Weights{}
	}
	return w, ok
}
