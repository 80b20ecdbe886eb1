package etc1s

import (
	"math/bits"

	"github.com/texkiln/texkiln/internal/codebook"
)

// A price is a length in a file, in quarters of a bit. A cost is a squared error, with lambda for each bit.
const bit = 4

// What an entry adds to its codebook and to the Huffman tables.
const endpointPrice, selectorPrice = 10 * bit, 24 * bit

func (q *quantizer) costOf(price int) int { return price * q.lambda / bit }

// log2 returns 256 times the logarithm, to within 2.
func log2(x int) int {
	whole := bits.Len(uint(x)) - 1
	part := int(uint64(x)<<8>>whole) - 256
	return whole<<8 + part + part*(256-part)*89>>16
}

// priceOf returns the price of a symbol that made up some of a total. One that was never seen is only dear.
func priceOf(count, total int) int {
	return max(log2(total+1)+256-log2(2*count+1)+128/bit, 0) * bit / 256
}

// prices are what the symbols of a slice would have taken after the last pass.
type prices struct {
	// ways has the cost of each way to get an endpoint, after each way.
	ways [4][4]int
	// distances has the cost of each distance, from minus the number of endpoints on.
	distances []int32
	// places has the price of each place in the history, and inRun that of the first after itself.
	places [codebook.HistorySize]uint8
	inRun  uint8
}

// distanceBin groups distances, more coarsely as they grow. The order of the endpoints shifts from pass to pass, so no more is known.
func distanceBin(distance int) (bin, size int) {
	length := max(distance, -distance)
	shift := max(bits.Len(uint(length))-4, 0)
	if bin = 2 * (8*shift + length>>shift); distance < 0 {
		bin++
	}
	return bin, 1 << shift
}

// priceEndpoints counts how blocks get their endpoints.
func (q *quantizer) priceEndpoints() {
	var ways [4][4]int
	var bins [2 * 8 * 13]int
	n := len(q.endpoints.entries)
	uses, distances := make([]int, n), 0
	for _, s := range q.strips {
		var above []codebook.Pair
		last, lastWay := 0, codebook.Distance
		for y := range s.rows {
			row := q.pairs[s.first+y*s.width:][:s.width]
			for x, p := range row {
				neighbours := codebook.Neighbours(row, above, x)
				way := codebook.Predict(int(p.Endpoint), &neighbours)
				if way == codebook.Distance {
					bin, _ := distanceBin(int(p.Endpoint) - last)
					bins[bin]++
					distances++
					uses[p.Endpoint]++
				}
				ways[lastWay][way]++
				last, lastWay = int(p.Endpoint), way
			}
			above = row
		}
	}
	for last, counts := range ways {
		for way, count := range counts {
			q.prices.ways[last][way] = q.costOf(priceOf(count+1, counts[0]+counts[1]+counts[2]+counts[3]+4))
		}
	}
	q.prices.distances = make([]int32, 2*n+windowSize)
	for i := range 2 * n {
		bin, size := distanceBin(i - n)
		q.prices.distances[i] = int32(q.costOf(priceOf(bins[bin], distances) + log2(size)*bit/256))
	}
	q.endpoints.catalogue(func(e int) int {
		// Shunning rare endpoints thins the codebook, which shortens every distance.
		rarity := (log2(distances+1) - log2(uses[e]+1) - log2(n)) * bit * 3 / (5 * 256)
		return q.costOf(endpointPrice/max(uses[e], 1) + rarity)
	})
}

// priceSelectors counts how blocks get their selectors, and shelves those at their prices.
func (q *quantizer) priceSelectors() {
	b := &q.selectors
	direct, total := make([]int, len(b.entries)), 0
	b.uses = make([]int, len(b.entries))
	var places [codebook.HistorySize]int
	var afterFront, frontAgain, last int
	var history codebook.History
	for _, p := range q.pairs {
		if p.Selector == noSelector {
			continue
		}
		b.uses[p.Selector]++
		place := history.Find(p.Selector)
		if last == 0 {
			afterFront++
		}
		switch {
		case place == 0 && last == 0:
			frontAgain++
			total--
		case place >= 0:
			places[place]++
			history.Use(place)
		default:
			direct[p.Selector]++
			history.Add(p.Selector)
		}
		last, total = place, total+1
	}
	for place, count := range places {
		q.prices.places[place] = uint8(priceOf(count+1, total+len(places)))
	}
	q.prices.inRun = min(uint8(priceOf(frontAgain+1, afterFront+2)), q.prices.places[0])
	b.prices = b.prices[:0]
	for s, count := range direct {
		b.prices = append(b.prices, uint8(priceOf(max(count, 1), total+1)+b.share(uint16(s))))
	}
	b.shelve(len(b.entries))
}
