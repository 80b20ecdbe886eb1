package main

import "math"

func leaf(x, y float64) (rgb, bool) {
	// The blade runs from t = 0 at the stalk to 1 at the tip, and s goes across it.
	const length = 1.0
	sin, cos := math.Sincos(0.80)
	dx, dy := x-0.215, 0.795-y
	t, s := (dx*cos+dy*sin)/length, (dx*sin-dy*cos)/length
	s += 0.16 * t * (0.9 - t)
	across, side := math.Abs(s), math.Copysign(1, s)

	// Side veins sweep toward the tip, and those of the two halves alternate.
	sweep := 9*(t-0.95*across-0.9*across*across) + 0.25*side + 0.12*noise(x, y, 7, 2, 1)
	between := fract(sweep)
	rib := 0.0015 + 0.0085*(1-t)

	var edge float64
	if t > 0 && t < 1 {
		edge = 0.285 * math.Pow(math.Sin(math.Pi*math.Pow(t, 0.72)), 0.9) * (1 - 0.6*ramp(0.55, 1.1, t))
		tooth := fract(27*(t-0.6*across) + 0.25*side)
		edge += 0.013 * min(tooth/0.75, (1-tooth)/0.25) * ramp(0.03, 0.2, t) * ramp(1, 0.9, t)
	}
	if across > edge {
		stalk := rib * (1 + 0.7*ramp(-0.15, -0.22, t))
		c := rgb{0.66, 0.72, 0.30}.toward(rgb{0.45, 0.30, 0.14}, ramp(0, -0.2, t))
		return c.times(0.85 - 0.25*s/stalk), t > -0.22 && t < 0.1 && across < stalk
	}

	c := rgb{0.15, 0.42, 0.10}.toward(rgb{0.42, 0.66, 0.15}, ramp(-0.1, 1.1, 0.55*t+0.5*across/edge+0.3*noise(x, y, 4, 3, 2)))
	c = c.toward(rgb{0.86, 0.66, 0.16}, 0.75*ramp(0.75, 1.5, 0.55*across/edge+0.65*t+0.5*noise(x, y, 6, 3, 5)))
	// The blade bulges between veins, and folds along the rib.
	c = c.times(1 + 0.13*math.Sin(2*math.Pi*between)*ramp(0, 0.05, across) + 0.10*math.Sin(math.Pi*between) - 0.09*side - 0.22*ramp(0.05, 0, across))
	vein := rgb{0.72, 0.82, 0.40}
	c = c.toward(vein, 0.22*ramp(0.10, 0, cellWall(46*x, 46*y)))
	c = c.toward(vein, 0.75*ramp(0.05*(1.15-across/edge), 0.004, min(between, 1-between)))
	c = c.toward(vein.times(0.95-0.15*s/rib), ramp(rib*1.2, rib*0.7, across))
	return c.times(1 - 0.25*ramp(0.006, 0, edge-across)), true
}

// cellWall returns how far a point is from the border between scattered cells.
func cellWall(x, y float64) float64 {
	nearest, second := 9.0, 9.0
	for i := range 9 {
		cx, cy := int(x)+i%3-1, int(y)+i/3-1
		d := math.Hypot(float64(cx)+hash(cx, cy, 7)-x, float64(cy)+hash(cx, cy, 8)-y)
		nearest, second = min(nearest, d), min(second, max(nearest, d))
	}
	return second - nearest
}
