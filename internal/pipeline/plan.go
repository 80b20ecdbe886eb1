// Package pipeline runs a plan over strips of rows, on all cores: it reads,
// unpacks, keys, resamples, makes mips, and packs or compresses.
package pipeline

import (
	"context"

	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/internal/resample"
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
	// or compressed, instead of from the values that were stored.
	MipsFromStored bool
	// Threads bounds the goroutines at work. Zero means one a core.
	Threads int
}

// A Pass says how one surface becomes another. Bytes are copied if the two have
// one format and size and the pass would change nothing. Surfaces of one size
// are never filtered.
type Pass struct {
	// D3DX reads and writes channels as D3DX does: one that is missing is 1,
	// signed ones round toward zero, half floats have no infinity, and signed
	// values keep their range on the way to or from floats.
	D3DX bool
	// Key is a colour, as 0xAARRGGBB, that becomes transparent black. Zero is none.
	Key uint32
	// Colour goes from the curve In to linear light, and from there to Out.
	In, Out Curve

	Filter resample.Filter
	Edges  [3]resample.Edge

	Dither  Dither
	Quality bc.Quality
}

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

// Run makes the texture that a plan describes.
func Run(context.Context, texture.Source, Plan) (*texture.Texture, error) {
	return nil, texture.ErrUnsupported
}

// Mips remakes the levels of t below a level, in place, each from the stored
// one above it.
func Mips(_ context.Context, _ *texture.Texture, _ int, _ Pass, _ int) error {
	return texture.ErrUnsupported
}

// Blit fills dst from src. They must not overlap.
func Blit(_ context.Context, _, _ texture.Surface, _ Pass, _ int) error {
	return texture.ErrUnsupported
}
