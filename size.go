package texkiln

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/bits"

	"github.com/texkiln/texkiln/texture"
)

// chooseShape sets everything of the result but its format.
func (c *conversion) chooseShape(context.Context) error {
	c.out = c.in
	if !c.file.HoldsTextures() {
		c.out.Shape, c.out.Items, c.out.Depth = texture.Flat, 1, 1
	}

	size := [3]float64{float64(c.out.Width), float64(c.out.Height), float64(c.out.Depth)}
	scale := func(by float64) {
		size[0], size[1], size[2] = size[0]*by, size[1]*by, size[2]*by
	}
	switch {
	case c.Width > 0 && c.Height > 0:
		size[0], size[1] = float64(c.Width), float64(c.Height)
	case c.Width > 0:
		size[0], size[1] = float64(c.Width), size[1]*float64(c.Width)/size[0]
	case c.Height > 0:
		size[0], size[1] = size[0]*float64(c.Height)/size[1], float64(c.Height)
	case c.Scale > 0:
		scale(c.Scale)
	}
	if longest := max(size[0], size[1], size[2]); c.MaxSize > 0 && longest > float64(c.MaxSize) {
		scale(float64(c.MaxSize) / longest)
	}
	for i, side := range [...]*int{&c.out.Width, &c.out.Height, &c.out.Depth} {
		*side = c.Pow2.round(int(min(max(math.Round(size[i]), 1), 1<<30)), cmp.Or(c.MaxSize, math.MaxInt))
	}

	switch {
	case c.out.Shape == texture.Line && c.Height <= 1:
		c.out.Height = 1
	case c.out.Shape == texture.Line:
		c.out.Shape = texture.Flat
	case c.out.Shape == texture.Cube && c.in.Width == c.in.Height && c.out.Width != c.out.Height:
		return fmt.Errorf("a cube's faces are square, and cannot be made %dx%d", c.out.Width, c.out.Height)
	}
	if c.out.Shape != texture.Volume {
		c.out.Depth = 1
	}
	c.countLevels()
	// Refuse a size past the limit before anything is read.
	if err := (texture.Limits{MaxEdge: c.Limits.MaxEdge, MaxBytes: math.MaxInt64}).Check(c.out); err != nil {
		return fmt.Errorf("the result: %w", err)
	}
	return nil
}

func (c *conversion) countLevels() {
	c.out.Levels = texture.FullChain(c.out.Width, c.out.Height, c.out.Depth)
	switch {
	case !c.file.HoldsTextures():
		c.out.Levels = 1
	case c.MipLevels > 0:
		c.out.Levels = min(c.out.Levels, c.MipLevels)
	}
}

// fillBlocks stretches the result to whole blocks of its format.
func (c *conversion) fillBlocks() {
	info := c.out.Format.Info()
	fill := func(side, block int) int {
		side = (side + block - 1) / block * block
		if c.MaxSize >= block && side > c.MaxSize {
			side -= block
		}
		return side
	}
	c.out.Width, c.out.Height = fill(c.out.Width, info.BlockWidth), fill(c.out.Height, info.BlockHeight)
	if c.out.Shape == texture.Line && c.out.Height > 1 {
		c.out.Shape = texture.Flat
	}
	c.countLevels()
}

// round returns a power of two that is not past limit, or n itself for NoRounding.
func (r Rounding) round(n, limit int) int {
	down := 1 << (bits.Len(uint(n)) - 1)
	switch {
	case r == NoRounding || n == down:
		return n
	case r == RoundDown || r == RoundNearest && n-down < down/2 || down > limit/2:
		return down
	}
	return 2 * down
}

// filtered reports whether the result has texels that the source has not.
func (c *conversion) filtered() bool {
	return c.out.Width != c.in.Width || c.out.Height != c.in.Height || c.out.Depth != c.in.Depth || c.WholeBlocks ||
		c.out.Levels > c.in.Levels || c.out.Levels > 1 && (c.RemakeMips || c.AlphaCoverage != 0 || c.ColorKey != 0)
}
