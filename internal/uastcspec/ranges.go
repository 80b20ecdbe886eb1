package uastcspec

import "github.com/texkiln/texkiln/internal/astcspec"

// A Range is the values that an endpoint can take. It is one of ASTC's, but a group's code is its digits as a number.
type Range = astcspec.Range

// Ranges lists those that the modes use.
var Ranges = [...]Range{
	{Radix: 1, Bits: 4}, {Radix: 1, Bits: 5}, {Radix: 1, Bits: 8},
	{Radix: 3, Bits: 2}, {Radix: 3, Bits: 4}, {Radix: 3, Bits: 6}, {Radix: 5, Bits: 3}, {Radix: 5, Bits: 5},
}
