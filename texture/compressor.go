package texture

import (
	"context"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
)

// An Encoding says how texels become blocks.
type Encoding struct {
	Quality recipe.Quality
	// ExactAlpha keeps alphas of 0 and 255 exact, where the format has the bits for that.
	ExactAlpha bool
	// Weights, unless they are zero, multiply the channels' errors in the formats that heed them.
	Weights recipe.Weights
	// AlphaWeight, unless it is zero, multiplies the error of alpha when BC7 chooses among modes and endpoints. It counts from 1/256 to 256.
	AlphaWeight float32
}

// A Compressor makes blocks on another processor, such as a GPU. Its bytes are those
// that the CPU makes. Its methods may be called from several goroutines at once.
type Compressor interface {
	// Name says which device it is.
	Name() string
	// Takes reports whether it makes blocks of a format.
	Takes(pixel.Format) bool
	// Compress fills dst from src, which has the same size and the texels that the format's
	// package encodes from. It returns once dst is filled. It leaves src alone, so after
	// an error the CPU can do the same work.
	Compress(ctx context.Context, dst, src Surface, how Encoding) error
}
