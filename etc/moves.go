package etc

// A move is what to add to three codes, and to a table or a distance.
type move [4]int

func (m move) word() (word uint32) {
	for i, by := range m {
		word |= uint32(by+moveBias) << (8 * i)
	}
	return word
}

// bothWays returns each move and its opposite.
func bothWays(moves ...move) (words []uint32) {
	for _, m := range moves {
		words = append(words, m.word(), move{-m[0], -m[1], -m[2], -m[3]}.word())
	}
	return words
}

// eitherColor returns moves for a pair, which has two words. The first has the distance.
func eitherColor(moves []uint32) (words []uint32) {
	for _, m := range moves {
		const rgb = 0xFFFFFF
		words = append(words, m, stay[0], stay[0]&rgb|m&^rgb, m&rgb|stay[0]&^rgb)
	}
	return words
}

// The moves of the searches. A plane's three codes are its corners, and a colour's are its channels.
var (
	stay      = []uint32{move{}.word()} // measures the start
	allCodes  = bothWays(move{1, 1, 1})
	oneCode   = bothWays(move{1, 0, 0}, move{0, 1, 0}, move{0, 0, 1})
	twoCodes  = bothWays(move{1, 1, 0}, move{0, 1, 1}, move{1, 0, 1})
	opposed   = bothWays(move{1, -1, 0}, move{0, 1, -1}, move{1, 0, -1})
	nextTable = bothWays(move{0, 0, 0, 1})
	withTable = bothWays(move{1, 1, 1, 1}, move{1, 1, 1, -1})

	pairStay     = []uint32{stay[0], stay[0]}
	pairDistance = []uint32{nextTable[0], stay[0], nextTable[1], stay[0]}
)
