// Package pipeline runs a plan over strips of rows, on all cores: it reads,
// unpacks, keys, resamples, makes mips, and packs or compresses.
package pipeline

import (
	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/texture"
)

// A Plan says how a source becomes a texture.
type Plan struct {
	// Out describes the result. Its items come from the source's first items.
	// If it is not a volume and the source is, it comes from the first slice.
	Out texture.Desc
	// Level i of Out comes from level Skip+i of the source, by Load, while i is
	// below Kept. Each later one comes from the level above it, by Mip.
	Skip, Kept int
	Load, Mip  Pass
	// MipsFromStored makes a level from the one above as it is stored, rounded
	// or compressed. Otherwise it comes from the unrounded values, and Mip gives
	// only the filter and the edges.
	MipsFromStored bool
	// Threads bounds the goroutines at work. Zero means one a core.
	Threads int
	// Progress, if not nil, is called as the work advances, one call at a time.
	Progress func(done, total int)
}

// A Pass says how one surface becomes another. Bytes are copied if the two have
// one format and size and the pass would change nothing. Surfaces of one size
// are never filtered.
type Pass struct {
	// D3DX reads and writes channels by D3DX's rules (see [rows.Storage]), filters
	// an axis whose size stays if another changes, and rounds ties upward.
	D3DX bool

	// These act on each source texel, in this order.
	Key       uint32      // a colour, as 0xAARRGGBB, that becomes transparent black; zero is none
	Swizzle   *rows.Remap // picks channels
	In        Curve       // takes colour to linear light
	FlipGreen bool
	RebuildZ  bool

	Filter     resample.Filter
	Edges      [3]resample.Edge
	WeighAlpha bool // colour counts in proportion to alpha

	// These act on each destination texel, in this order.
	Normalize bool    // restores the length of filtered normals
	Gain      float32 // multiplies colour; zero is none
	ToneMap   ToneMap
	Out       Curve       // takes colour from linear light
	Store     *rows.Remap // places channels
	Dither    Dither
	Quality   bc.Quality

	// SignedFloats says that a float source spans -1 to 1, as a signed format does.
	SignedFloats bool
}

// A ToneMap brings any brightness into 0 to 1.
type ToneMap uint8

// The tone maps.
const (
	Clip ToneMap = iota
	Reinhard
	Filmic
)

// A Curve relates stored colour to light.
type Curve uint8

// The curves.
const (
	Linear Curve = iota
	SRGB
	Gamma22 // a pure power, which D3DX calls sRGB
)

// A Dither hides the steps of a format with few bits.
type Dither uint8

// The kinds of dither.
const (
	NoDither Dither = iota
	Ordered
	Diffusion
)
