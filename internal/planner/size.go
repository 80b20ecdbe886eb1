package planner

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/bits"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// chooseShape sets everything of the result but its format.
func (p *Plan) chooseShape(context.Context) error {
	p.Out = p.in
	if !p.File.HoldsTextures() {
		p.Out.Shape, p.Out.Items, p.Out.Depth = texture.Flat, 1, 1
	}

	size := [3]float64{float64(p.Out.Width), float64(p.Out.Height), float64(p.Out.Depth)}
	scale := func(by float64) {
		size[0], size[1], size[2] = size[0]*by, size[1]*by, size[2]*by
	}
	switch {
	case p.Width > 0 && p.Height > 0:
		size[0], size[1] = float64(p.Width), float64(p.Height)
	case p.Width > 0:
		size[0], size[1] = float64(p.Width), size[1]*float64(p.Width)/size[0]
	case p.Height > 0:
		size[0], size[1] = size[0]*float64(p.Height)/size[1], float64(p.Height)
	case p.Scale > 0:
		scale(p.Scale)
	}
	if longest := max(size[0], size[1], size[2]); p.MaxSize > 0 && longest > float64(p.MaxSize) {
		scale(float64(p.MaxSize) / longest)
	}
	for i, side := range [...]*int{&p.Out.Width, &p.Out.Height, &p.Out.Depth} {
		*side = round(p.Pow2, int(min(max(math.Round(size[i]), 1), 1<<30)), cmp.Or(p.MaxSize, math.MaxInt))
	}

	if d := p.Device; d != nil && p.Out.Shape == texture.Flat && p.Width == 0 && p.Height == 0 && (d.SquareOnly || d.MaxAspect > 0) {
		aspect := d.MaxAspect
		if d.SquareOnly {
			aspect = 1
		}
		least := (max(p.Out.Width, p.Out.Height)-1)/aspect + 1
		p.Out.Width, p.Out.Height = max(p.Out.Width, least), max(p.Out.Height, least)
	}

	switch {
	case p.Out.Shape == texture.Line && p.Height <= 1:
		p.Out.Height = 1
	case p.Out.Shape == texture.Line:
		p.Out.Shape = texture.Flat
	case p.Out.Shape == texture.Cube && p.in.Width == p.in.Height && p.Out.Width != p.Out.Height:
		return fmt.Errorf("a cube's faces are square, and cannot be made %dx%d", p.Out.Width, p.Out.Height)
	}
	if p.Out.Shape != texture.Volume {
		p.Out.Depth = 1
	}
	p.countLevels()
	// Refuse a size past the limit before anything is read.
	if err := (texture.Limits{MaxEdge: p.Limits.MaxEdge, MaxBytes: math.MaxInt64}).Check(p.Out); err != nil {
		return fmt.Errorf("the result: %w", err)
	}
	return nil
}

func (p *Plan) countLevels() {
	p.Out.Levels = texture.FullChain(p.Out.Width, p.Out.Height, p.Out.Depth)
	switch {
	case !p.File.HoldsTextures():
		p.Out.Levels = 1
	case p.MipLevels > 0:
		p.Out.Levels = min(p.Out.Levels, p.MipLevels)
	}
}

// filledSize returns the result's size in a format. A side is stretched to whole blocks if that is asked for, or
// if the format needs it, the size is computed, and neither the side nor a power of two is asked for.
func (p *Plan) filledSize(f pixel.Format) (width, height int) {
	resized := p.Out.Width != p.in.Width || p.Out.Height != p.in.Height
	fill := func(side, given, block int) int {
		computed := resized && side != given && p.Pow2 == recipe.NoRounding && p.Out.Shape != texture.Line && cmp.Or(p.MaxSize, block) >= block
		if !p.WholeBlocks && (!computed || !p.File.HoldsTextures() || !f.Compressed()) {
			return side
		}
		side = (side + block - 1) / block * block
		if p.MaxSize >= block && side > p.MaxSize {
			side -= block
		}
		return side
	}
	across, down := f.SizeUnit()
	if p.WholeBlocks {
		across, down = f.Info().BlockWidth, f.Info().BlockHeight
	}
	if p.WholeBlocks && p.Out.Shape == texture.Cube && p.Out.Width == p.Out.Height {
		for across%down != 0 { // the faces must stay square
			across += f.Info().BlockWidth
		}
		down = across
	}
	width, height = fill(p.Out.Width, p.Width, across), fill(p.Out.Height, p.Height, down)
	if p.Out.Shape == texture.Cube && p.Out.Width == p.Out.Height && width != height {
		return p.Out.Width, p.Out.Height
	}
	return width, height
}

// Loads reports whether a top level of a size loads in a format.
func Loads(f pixel.Format, width, height int) bool {
	across, down := f.SizeUnit()
	return width%across == 0 && height%down == 0
}

func (p *Plan) fitsBlocks(f pixel.Format) bool {
	width, height := p.filledSize(f)
	return Loads(f, width, height)
}

// fillBlocks gives the result the size that its format needs.
func (p *Plan) fillBlocks() {
	p.Out.Width, p.Out.Height = p.filledSize(p.Out.Format)
	if p.Out.Shape == texture.Line && p.Out.Height > 1 {
		p.Out.Shape = texture.Flat
	}
	p.countLevels()
}

// round returns a power of two that is not past limit, or n itself for NoRounding.
func round(r recipe.Rounding, n, limit int) int {
	down := 1 << (bits.Len(uint(n)) - 1)
	switch {
	case r == recipe.NoRounding || n == down:
		return n
	case r == recipe.RoundDown || r == recipe.RoundNearest && n-down < down/2 || down > limit/2:
		return down
	}
	return 2 * down
}

// filtered reports whether the result has texels that the source has not.
func (p *Plan) filtered() bool {
	return p.Out.Width != p.in.Width || p.Out.Height != p.in.Height || p.Out.Depth != p.in.Depth || p.WholeBlocks ||
		p.Out.Levels > p.in.Levels || p.Out.Levels > 1 && (p.RemakeMips || p.AlphaCoverage != 0 || p.ColorKey != 0)
}
