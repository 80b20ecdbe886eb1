package meaning

// A Tally counts texels by what they could be.
type Tally struct {
	// twoChannels says that blue is not stored.
	twoChannels bool
	// texels leaves out the empty ones: the black, white or clear parts of an atlas.
	texels, empty, clear int

	grey, opaque int
	// pure counts those that are opaque and exactly grey, and shades how often such a one differs from the last.
	pure, shades, lastShade int
	packed                  int // coloured, with a blue that is none or all, as the metal of a packed map is
	unit, inward            int // unit vectors that point out of the surface, and into it
	outward                 int // vectors of any likely length that point out
	pairs                   int // X and Y of a unit vector, with no blue
	moved                   int // the same in alpha and green, with a red that is none or all

	lean, movedLean lean
}

// A lean sums X and Y, from -255 to 255 each.
type lean struct {
	x, y, n int
	varies  bool
	// These count the vectors whose X is clearly over their Y, and under it.
	over, under int
}

func (l *lean) add(x, y int) {
	l.varies = l.varies || l.n > 0 && x*l.n != l.x && y*l.n != l.y
	l.x, l.y, l.n = l.x+x, l.y+y, l.n+1
	l.over, l.under = l.over+count(x > y+24), l.under+count(y > x+24)
}

func (l *lean) tiltsBothWays() bool { return 8*min(l.over, l.under) > l.n }

// isUpright reports whether the vectors could be those of a surface, which tilt every way or
// hardly at all. The blue of a sky or a button is greener than it is red almost everywhere.
func (l *lean) isUpright() bool {
	if l.tiltsBothWays() {
		return l.isUnder(0.5)
	}
	return l.isUnder(0.3) && 10*max(l.over, l.under) < 7*l.n
}

func (l *lean) isUnder(share float64) bool {
	return float64(max(l.x, -l.x, l.y, -l.y)) < share*255*float64(l.n)
}

// Add counts a texel of RGBA8.
func (t *Tally) Add(texel [4]byte) {
	r, g, b, a := int(texel[0]), int(texel[1]), int(texel[2]), int(texel[3])
	x, y, z, w := 2*r-255, 2*g-255, 2*b-255, 2*a-255
	// Resizing and lossy compression leave the lengths of real maps up to 25% under 255, or 15% over.
	const short, long = 191 * 191, 293 * 293
	flat, squared := x*x+y*y, x*x+y*y+z*z
	unit := squared > short && squared < long
	pair := (t.twoChannels || b < 8) && flat < long
	bluish := b > 190 && b+8 > max(r, g) && b > min(r, g)+24
	outward := !t.twoChannels && (unit && z >= -8 || bluish)
	switch {
	case pair, outward:
		t.pairs, t.outward, t.unit = t.pairs+count(pair), t.outward+count(outward), t.unit+count(outward && unit)
		t.lean.add(x, y)
	case a == 0 || r|g|b < 4 || min(r, g, b) > 250:
		t.empty, t.clear = t.empty+1, t.clear+count(a == 0)
		return
	case unit:
		t.inward++
	}
	t.texels++
	if isExtreme(r, 8) && w*w+y*y < long {
		t.moved++
		t.movedLean.add(w, y)
	}
	if r == g && g == b && a == 255 {
		t.pure, t.shades, t.lastShade = t.pure+1, t.shades+count(r != t.lastShade), r
	}
	grey := max(r, g, b)-min(r, g, b) <= 8
	t.grey, t.opaque, t.packed = t.grey+count(grey), t.opaque+count(a == 255), t.packed+count(!grey && isExtreme(b, 24))
}

func isExtreme(value, margin int) bool { return value < margin || value > 255-margin }

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func (t *Tally) mostly(n int) bool { return 2*n >= t.texels }

func (t *Tally) nearlyAll(n int) bool { return t.texels > 0 && 10*n >= 9*t.texels }
