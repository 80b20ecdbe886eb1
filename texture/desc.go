package texture

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/texkiln/texkiln/pixel"
)

// A Shape is the way in which a texture is addressed.
type Shape uint8

// The shapes. Any but a volume may be an array.
const (
	Flat   Shape = iota // two dimensions
	Cube                // six faces: +X, -X, +Y, -Y, +Z, -Z
	Volume              // three dimensions
	Line                // one dimension
)

// String returns "2D", "cube", "3D" or "1D".
func (s Shape) String() string {
	if s > Line {
		return fmt.Sprintf("Shape(%d)", uint8(s))
	}
	return [...]string{"2D", "cube", "3D", "1D"}[s]
}

// Faces returns the number of items in one element of an array: 6 or 1.
func (s Shape) Faces() int {
	if s == Cube {
		return 6
	}
	return 1
}

// A Desc describes a texture.
type Desc struct {
	Format               pixel.Format
	Shape                Shape
	Width, Height, Depth int // of level 0
	Items                int // array elements, times six for a cube
	Levels               int

	// Premultiplied says that colour has been multiplied by alpha. DXT2 and
	// DXT4 always are, whatever this says.
	Premultiplied bool
	// Palette holds the colours of an indexed format. Nil reads as opaque white.
	Palette *pixel.Palette
}

// MaxLevels bounds Levels. It is above any full chain, because files in the
// wild repeat their 1x1 level.
const MaxLevels = 64

// FullChain returns the number of levels from a size down to one texel.
func FullChain(width, height, depth int) int { return bits.Len(uint(max(width, height, depth, 1))) }

// IsPremultiplied reports whether colour is multiplied by alpha, by the mark or by the format.
func (d Desc) IsPremultiplied() bool { return d.Premultiplied || d.Format.Info().Premultiplied }

// Size returns the size of a level, in texels.
func (d Desc) Size(level int) (width, height, depth int) {
	return max(d.Width>>level, 1), max(d.Height>>level, 1), max(d.Depth>>level, 1)
}

// Layout returns a level's size and unpadded pitches, as a surface with no bytes.
func (d Desc) Layout(level int) Surface {
	w, h, depth := d.Size(level)
	pitch := d.Format.Pitch(w)
	return Surface{
		Format: d.Format, Width: w, Height: h, Depth: depth,
		Pitch: pitch, SlicePitch: pitch * d.Format.Rows(h),
		Premultiplied: d.Premultiplied, Palette: d.Palette,
	}
}

// Offset returns where a level of an item starts in [Texture.Data].
// Like [Desc.Bytes], it stops at the largest int64 instead of overflowing.
func (d Desc) Offset(item, level int) int64 {
	info := d.Format.Info()
	var before, chain int64
	for l := range min(d.Levels, MaxLevels) {
		w, h, depth := d.Size(l)
		n := product(int64((w-1)/info.BlockWidth+1), int64((h-1)/info.BlockHeight+1))
		chain = sum(chain, product(product(n, int64(depth)), int64(info.BlockBytes)))
		if l < level {
			before = chain
		}
	}
	return sum(product(chain, int64(item)), before)
}

// Bytes returns the size of every level of every item together.
func (d Desc) Bytes() int64 { return d.Offset(d.Items, 0) }

func product(a, b int64) int64 {
	if hi, lo := bits.Mul64(uint64(a), uint64(b)); hi == 0 && lo <= math.MaxInt64 {
		return int64(lo)
	}
	return math.MaxInt64
}

func sum(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }

// Validate reports why no texture can have this description.
func (d Desc) Validate() error {
	switch {
	case !d.Format.Valid():
		return Invalidf("the pixel format is %v", d.Format)
	case d.Shape > Line:
		return Invalidf("the shape is %v", d.Shape)
	case d.Width < 1 || d.Height < 1 || d.Depth < 1:
		return Invalidf("a size of %s has no texels", d.sizeText())
	case d.Levels < 1 || d.Levels > MaxLevels:
		return Invalidf("%d levels is outside 1 to %d", d.Levels, MaxLevels)
	case d.Items < 1 || d.Items%d.Shape.Faces() != 0 || d.Shape == Volume && d.Items != 1:
		return Invalidf("a %v texture cannot have %d items", d.Shape, d.Items)
	case d.Shape != Volume && d.Depth != 1 || d.Shape == Line && d.Height != 1:
		return Invalidf("a %v texture cannot be %s", d.Shape, d.sizeText())
	}
	return nil
}

// String returns a summary such as "256x256 BC1 cube, 9 levels".
func (d Desc) String() string { return d.summary(d.Format.String()) }

func (d Desc) summary(format string) string {
	s := d.sizeText() + " " + format
	if d.Shape == Cube {
		s += " cube"
	}
	if n := d.Items / d.Shape.Faces(); n > 1 {
		s += fmt.Sprintf(" array of %d", n)
	}
	if d.Levels != 1 {
		s += fmt.Sprintf(", %d levels", d.Levels)
	}
	return s
}

func (d Desc) sizeText() string {
	if d.Shape == Volume || d.Depth != 1 {
		return fmt.Sprintf("%dx%dx%d", d.Width, d.Height, d.Depth)
	}
	return fmt.Sprintf("%dx%d", d.Width, d.Height)
}
