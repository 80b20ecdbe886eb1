package codebook

// HistorySize is the length of the history that we write.
const HistorySize = 64

// A History is BasisLZ's list of recent selectors, as a writer keeps it. One that is used again
// moves half way to the front, and new ones take turns in the back half.
type History struct {
	Entries [HistorySize]uint16
	rover   int
	places  [MaxEntries]uint8 // where each was last put
}

// Reset readies a history for a slice.
func (h *History) Reset() { *h = History{} }

// Find returns the place of a selector, or -1.
func (h *History) Find(selector uint16) int {
	if place := h.places[selector] % HistorySize; h.Entries[place] == selector {
		return int(place)
	}
	return -1
}

// Add takes in a selector that was not found, and returns its place.
func (h *History) Add(selector uint16) int {
	place := HistorySize/2 + h.rover
	h.Entries[place], h.places[selector], h.rover = selector, uint8(place), (h.rover+1)%(HistorySize/2)
	return place
}

// Use moves the selector at a place forwards.
func (h *History) Use(place int) {
	used, other := h.Entries[place], h.Entries[place/2]
	h.Entries[place], h.places[other] = other, uint8(place)
	h.Entries[place/2], h.places[used] = used, uint8(place/2)
}

// The ways in which a block gets its endpoint: from a neighbour, or by its distance from the last one.
// In a P-frame, Diagonal means that the whole block is that of the frame before.
const (
	Left = iota
	Above
	Diagonal
	Distance
)

// Predict returns the way in which a block gets an endpoint, given those of its neighbours, which are -1 if it has none.
func Predict(endpoint int, neighbours *[3]int) int {
	for way, neighbour := range neighbours {
		if neighbour == endpoint {
			return way
		}
	}
	return Distance
}

// A Pair is a block, as places in the two codebooks.
type Pair struct{ Endpoint, Selector uint16 }

// Neighbours returns the endpoints that [Predict] takes, for block x of a row. The row above may be nil.
func Neighbours(row, above []Pair, x int) [3]int {
	all := [3]int{-1, -1, -1}
	if x > 0 {
		all[Left] = int(row[x-1].Endpoint)
	}
	if above != nil {
		if all[Above] = int(above[x].Endpoint); x > 0 {
			all[Diagonal] = int(above[x-1].Endpoint)
		}
	}
	return all
}
