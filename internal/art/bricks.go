package main

// wall returns, at a point of a wall that tiles, its height, how much it is brick
// and not mortar, and a number from 0 to 1 for that brick.
func wall(x, y float64) (height, brick, batch float64) {
	const columns, rows = 3, 8
	row := int(y * rows)
	u := x*columns + 0.5*float64(row%2)
	batch = hash(int(u)%columns, row, 1)
	across, down := fract(u), fract(y*rows)
	inside := min(min(across, 1-across)/columns, min(down, 1-down)/rows) + 0.006*noise(x, y, 16, 3, 2)
	brick = ramp(0.006, 0.011, inside)
	face := 0.72 + 0.14*batch + 0.12*noise(x, y, 12, 4, 3) - 0.25*ramp(0.3, 0.55, noise(x, y, 40, 2, 4))
	return mix(0.15+0.1*noise(x, y, 64, 2, 5), face, ramp(0.004, 0.02, inside)), brick, batch
}

func brickColor(x, y float64) (rgb, bool) {
	height, brick, batch := wall(x, y)
	clay := rgb{0.52, 0.21, 0.15}.toward(rgb{0.76, 0.42, 0.26}, batch+0.6*noise(x, y, 6, 4, 6))
	mortar := rgb{0.70, 0.67, 0.60}.times(1 + 0.25*noise(x, y, 96, 1, 7))
	return mortar.toward(clay.times(0.55+0.6*height+0.12*noise(x, y, 96, 1, 8)), brick), true
}

func brickHeight(x, y float64) (rgb, bool) {
	height, _, _ := wall(x, y)
	return rgb{height, height, height}, true
}
