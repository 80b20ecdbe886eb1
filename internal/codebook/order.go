package codebook

import (
	"cmp"
	"slices"
	"sync"
)

// Rank returns an endpoint's place in the order of a codebook. A block names its endpoint by
// the distance from the one before, and neighbours differ more in brightness than in hue.
// So hues follow a Hilbert curve, and each has its endpoints together, by brightness and then by table.
func (e Endpoint) Rank() int {
	green := e.Base(1)
	hue := int(hilbert()[(e.Base(0)-green+hueOrigin)&63][(e.Base(2)-green+hueOrigin)&63])
	if hue%2 == 1 {
		green = 31 - green // so that the end of one hue is like the start of the next
	}
	return hue<<8 | green<<3 | e.Table()
}

// hueOrigin keeps grey away from the curve's centre, where its quarters part.
const hueOrigin = 21

// Sort puts endpoints in the order of a codebook.
func Sort(endpoints []Endpoint) {
	slices.SortFunc(endpoints, func(a, b Endpoint) int { return cmp.Compare(a.Rank(), b.Rank()) })
}

var hilbert = sync.OnceValue(func() *[64][64]uint16 {
	places := new([64][64]uint16)
	for place := range 64 * 64 {
		x, y := 0, 0
		for side, rest := 1, place; side < 64; side, rest = 2*side, rest/4 {
			switch rest % 4 {
			case 0:
				x, y = y, x
			case 1:
				y += side
			case 2:
				x, y = x+side, y+side
			case 3:
				x, y = 2*side-1-y, side-1-x
			}
		}
		places[x][y] = uint16(place)
	}
	return places
})
