// Package cube knows how the faces of a cube map lie, and filters across their edges.
package cube

// Axes gives, for each face, the directions of its centre, its rows and its columns.
var Axes = [6]struct{ Centre, Right, Down [3]int }{
	{[3]int{1, 0, 0}, [3]int{0, 0, -1}, [3]int{0, -1, 0}},
	{[3]int{-1, 0, 0}, [3]int{0, 0, 1}, [3]int{0, -1, 0}},
	{[3]int{0, 1, 0}, [3]int{1, 0, 0}, [3]int{0, 0, 1}},
	{[3]int{0, -1, 0}, [3]int{1, 0, 0}, [3]int{0, 0, -1}},
	{[3]int{0, 0, 1}, [3]int{1, 0, 0}, [3]int{0, -1, 0}},
	{[3]int{0, 0, -1}, [3]int{-1, 0, 0}, [3]int{0, -1, 0}},
}

// A Texel is a place on a cube.
type Texel struct{ Face, X, Y int }

// Direction returns that of a texel's centre, on faces of an edge of n. It is in
// half texels, in which every part is a whole number.
func (t Texel) Direction(n int) [3]int { return t.point(2*t.X+1-n, 2*t.Y+1-n, n) }

func (t Texel) point(right, down, out int) (p [3]int) {
	axes := &Axes[t.Face]
	for i := range p {
		p[i] = out*axes.Centre[i] + right*axes.Right[i] + down*axes.Down[i]
	}
	return p
}

// Fold returns the texel of a neighbouring face that one past an edge stands for, by up
// to a face's width. No face lies past a corner, so there it goes across only.
func (t Texel) Fold(n int) Texel {
	right, down := 2*t.X+1-n, 2*t.Y+1-n
	var p [3]int
	switch {
	case right < -n || right > n:
		p = t.point(min(max(right, -n), n), min(max(down, 1-n), n-1), 2*n-max(right, -right))
	case down < -n || down > n:
		p = t.point(right, min(max(down, -n), n), 2*n-max(down, -down))
	default:
		return t
	}
	along := func(axis [3]int) int { return p[0]*axis[0] + p[1]*axis[1] + p[2]*axis[2] }
	face := 0
	for along(Axes[face].Centre) != n {
		face++
	}
	return Texel{face, (along(Axes[face].Right) + n - 1) / 2, (along(Axes[face].Down) + n - 1) / 2}
}
