package colorspace

import (
	"cmp"

	"github.com/texkiln/texkiln/texture"
)

type xy = [2]float32

var (
	d65, illuminantC, acesWhite = xy{0.3127, 0.3290}, xy{0.310, 0.316}, xy{0.32168, 0.33767}

	bt709 = texture.Primaries{{0.640, 0.330}, {0.300, 0.600}, {0.150, 0.060}, d65}
	// Unknown stands for primaries that a file gives by a number that the table lacks.
	Unknown = texture.Primaries{{-1, -1}}
)

// numbered lists the primaries that have a number in table 2 of ITU-T H.273, or in the Khronos Data Format Specification.
var numbered = [...]struct {
	h273, khronos uint8
	texture.Primaries
}{
	{1, 1, texture.Primaries{}}, // BT.709
	{2, 0, texture.Primaries{}}, // unspecified
	{4, 8, texture.Primaries{{0.67, 0.33}, {0.21, 0.71}, {0.14, 0.08}, illuminantC}},           // NTSC of 1953
	{5, 2, texture.Primaries{{0.64, 0.33}, {0.29, 0.60}, {0.15, 0.06}, d65}},                   // BT.601, 625 lines
	{6, 3, texture.Primaries{{0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}, d65}},             // BT.601, 525 lines
	{7, 3, texture.Primaries{{0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}, d65}},             // SMPTE 240
	{9, 4, texture.Primaries{{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}, d65}},             // BT.2020
	{11, 0, texture.Primaries{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}, {0.314, 0.351}}}, // DCI P3
	{12, 10, texture.Primaries{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}, d65}},           // Display P3
	{0, 6, texture.Primaries{{0.7347, 0.2653}, {0, 1}, {0.0001, -0.077}, acesWhite}},           // ACES
	{0, 7, texture.Primaries{{0.713, 0.293}, {0.165, 0.830}, {0.128, 0.044}, acesWhite}},       // ACEScc
	{0, 11, texture.Primaries{{0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}, d65}},                  // Adobe RGB
}

// FromH273 returns the primaries that have a number in H.273.
func FromH273(number uint8) texture.Primaries {
	for _, row := range numbered {
		if row.h273 == number && number != 0 {
			return row.Primaries
		}
	}
	return Unknown
}

// FromKhronos returns the primaries that have a number in a data format descriptor.
func FromKhronos(number uint8) texture.Primaries {
	for _, row := range numbered {
		if row.khronos == number {
			return row.Primaries
		}
	}
	return Unknown
}

// ToKhronos is the reverse of [FromKhronos]. It is 0, unspecified, for primaries that have no number.
func ToKhronos(p texture.Primaries) uint8 {
	for _, row := range numbered {
		if row.Primaries == p {
			return row.khronos
		}
	}
	return 0
}

// Between returns the matrix, by rows, that takes linear light from some primaries to others.
func Between(from, to texture.Primaries) [3][3]float64 {
	return toXYZ(cmp.Or(to, bt709)).inverse().times(toXYZ(cmp.Or(from, bt709)))
}
