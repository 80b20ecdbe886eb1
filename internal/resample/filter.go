// Package resample changes the size of rows of float texels: it computes a
// filter's weights, and applies them along and across rows.
package resample

// A Filter says which source texels make a destination texel.
type Filter uint8

// The filters. The first five are D3DX's.
const (
	// None crops at the top left, and pads with zeros.
	None Filter = iota
	// Point takes the texel at a truncated 16.16 position.
	Point
	// Linear takes two taps, however strong the reduction.
	Linear
	// Triangle is the mean, over a destination texel, of the straight lines
	// through the source's centres. It blurs an axis whose size stays.
	Triangle
	// Box is the mean of two texels if every axis is halved, leaving out the last
	// of an odd number. At any other ratio it is Triangle.
	Box
	// Area weighs each source texel by how much of it a destination texel covers.
	Area
	// Tent is a linear filter that widens with the reduction.
	Tent
	Mitchell
	Lanczos
	Kaiser
)

// An Edge says where a tap outside the picture reads from.
type Edge uint8

// The edge rules.
const (
	Clamp Edge = iota
	Wrap
	Mirror
)
