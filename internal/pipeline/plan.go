// Package pipeline runs a plan over strips of rows, on all cores: it reads,
// unpacks, keys, resamples, makes mips, packs or compresses, and fills a sink.
// Other work on whole pictures is built from its steps, in a [Graph].
package pipeline

import (
	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// A Plan says how a source becomes a texture.
type Plan struct {
	// In, if it has a format, is another way to read the source's bytes: one with
	// the same layout, such as premultiplied, or with another palette.
	In texture.Desc
	// Out describes the result. Its items come from the source's first items.
	// If it is not a volume and the source is, it comes from the first slice.
	Out texture.Desc
	// Profile, if not nil, takes the source's colour to sRGB before anything else.
	Profile *rows.Profile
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
	Habits Habits

	// These act on each source texel, in this order.
	Key       uint32      // a colour, as 0xAARRGGBB, that becomes transparent black; zero is none
	Swizzle   *rows.Remap // picks channels
	In        Curve       // takes colour to linear light
	FlipGreen bool
	RebuildZ  bool

	Filter     resample.Filter
	Edges      [3]recipe.Edge
	WeighAlpha bool // colour counts in proportion to alpha

	// These act on each destination texel, in this order.
	Normalize   bool    // restores the length of filtered normals
	Gain        float32 // multiplies colour; zero is none
	ToneMap     recipe.ToneMap
	Out         Curve       // takes colour from linear light
	Store       *rows.Remap // places channels
	Dither      recipe.Dither
	Quality     recipe.Quality
	Weights     recipe.Weights // of the channels' errors, in the block formats that take them
	AlphaWeight float32        // of that channel's error, in BC7; zero is 1
	RDO         float64        // the strength with which blocks trade error for size, if their format can
	Offload     *Offload       // makes blocks in place of the CPU, if it is not nil; not with MipsFromStored of blocks

	// SignedFloats says that a float source spans -1 to 1, as a signed format does.
	SignedFloats bool
	// InLight and OutLight say that sRGB colour which is premultiplied, in the source or
	// in the result, is multiplied in linear light. Otherwise it is multiplied as stored.
	InLight, OutLight bool
	// ExactAlpha keeps alphas of 0 and 1 exact as far as the format can, at some cost to colour.
	ExactAlpha bool

	profile rows.Stages // stand in for In
}

// Habits are the ways in which D3DX treats texels otherwise than we do.
type Habits uint8

// The habits.
const (
	LegacyChannels      Habits = 1 << iota // channels are read and written by [rows.Legacy] rules
	FilterEveryAxis                        // an axis whose size stays is filtered if another changes
	RoundTiesUp                            // when bytes are halved; otherwise they go to even
	KeepNonFinite                          // NaN and infinity in a float source are left to spread
	FilterStraightAlpha                    // premultiplied texels are divided by alpha to be filtered
	DivideUnrounded                        // DXT2 and DXT4 are divided by alpha before they are rounded to bytes

	AllHabits Habits = 1<<iota - 1
)

func (h Habits) has(habit Habits) bool { return h&habit != 0 }

func (h Habits) storage(f pixel.Format) rows.Storage {
	if h.has(LegacyChannels) {
		return rows.Storage{Format: texelsOf(f), Rules: rows.Legacy}
	}
	return rows.Storage{Format: texelsOf(f)}
}

// A Curve relates stored colour to light.
type Curve uint8

// The curves.
const (
	Linear Curve = iota
	SRGB
	Gamma22 // a pure power, which D3DX calls sRGB
)
