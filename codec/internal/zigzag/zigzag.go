// Package zigzag has the order in which JPEG and OpenEXR's DWA store the frequencies of a block.
package zigzag

// Order returns each coefficient's place in the file (T.81, figure A.6).
func Order() (order [8][8]int) {
	next := 0
	for diagonal := range 15 {
		for i := max(0, diagonal-7); i <= min(diagonal, 7); i++ {
			x, y := i, diagonal-i
			if diagonal%2 == 1 {
				x, y = y, x
			}
			order[y][x] = next
			next++
		}
	}
	return order
}
