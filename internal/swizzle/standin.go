// Package swizzle holds the formats that stand in for others where an API or a file
// lacks those, and moves channels between formats without changing a bit.
package swizzle

import "github.com/texkiln/texkiln/pixel"

// A standIn has the bits of a format, and samples as that does through its swizzle.
type standIn struct {
	format, stored pixel.Format
	swizzle        pixel.Swizzle
}

var standIns = [...]standIn{
	{format: pixel.L8, stored: pixel.R8, swizzle: "rrr1"},
	{format: pixel.LA8, stored: pixel.RG8, swizzle: "rrrg"},
	{format: pixel.L16, stored: pixel.R16, swizzle: "rrr1"},
	{format: pixel.A8, stored: pixel.R8, swizzle: "000r"},
	{format: pixel.RGBX8, stored: pixel.RGBA8, swizzle: "rgb1"},
	{format: pixel.BGRX8, stored: pixel.BGRA8, swizzle: "rgb1"},
	{format: pixel.BGRX8SRGB, stored: pixel.BGRA8SRGB, swizzle: "rgb1"},
	{format: pixel.BGR5X1, stored: pixel.BGR5A1, swizzle: "rgb1"},
	{format: pixel.BGRX4, stored: pixel.BGRA4, swizzle: "rgb1"},
	{format: pixel.DXT2, stored: pixel.BC2},
	{format: pixel.DXT4, stored: pixel.BC3},
	{format: pixel.ETC1, stored: pixel.ETC2RGB},
	{format: pixel.ETC1SRGB, stored: pixel.ETC2RGBSRGB},
	{format: pixel.D16Lockable, stored: pixel.D16},
}

// StandIn returns the format and the swizzle that stand in for f, or else f itself.
func StandIn(f pixel.Format) (pixel.Format, pixel.Swizzle) {
	for _, s := range standIns {
		if s.format == f {
			return s.stored, s.swizzle
		}
	}
	return f, ""
}

// Meant is the reverse of [StandIn]. Without a swizzle, a format means itself.
func Meant(stored pixel.Format, swizzle pixel.Swizzle) (pixel.Format, pixel.Swizzle) {
	for _, s := range standIns {
		if s.stored == stored && s.swizzle == swizzle && swizzle != "" {
			return s.format, ""
		}
	}
	return stored, swizzle
}

// Direct3D9 returns the swizzle under which a format samples as in Direct3D 9. That
// reads a missing green or blue as 1, where later APIs read 0.
func Direct3D9(f pixel.Format) pixel.Swizzle {
	if f.Info().D3D == 0 || f.Class() != pixel.Plain {
		return ""
	}
	return [4]pixel.Swizzle{1: "r111", 2: "rg11"}[f.ColorChannels()]
}

// Then returns the swizzle that applies first, and then next.
func Then(first, next pixel.Swizzle) pixel.Swizzle {
	if first == "" || next == "" {
		return first + next
	}
	both := []byte(next)
	for c := range both {
		if from := next.From(c); from < pixel.FromZero {
			both[c] = first[from]
		}
	}
	return pixel.Swizzle(both)
}
