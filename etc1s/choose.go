package etc1s

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/texkiln/texkiln/internal/codebook"
	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/internal/work"
)

// A chooser gives the blocks of a strip their entries, one after another, and follows the state that a file's reader would have.
type chooser struct {
	*quantizer
	search
	// grower is nil unless the codebook of selectors may grow.
	grower *grower

	last, lastWay int // the endpoint of the block before, and how it was got
	recent        recent
	excess        [8]int // what the last selector for each table cost past the least error

	rivals  [4]rival
	refined errorTable
	weights weights
	list    [256]int32
	scratch [16]int32
}

// A rival is an endpoint that a block could take.
type rival struct {
	endpoint int
	cost     int // of naming it
	least    int // that and the least error
	errors   errorTable
}

// chooseAll lets every block choose again.
func (q *quantizer) chooseAll(ctx context.Context, s search) error {
	q.priceEndpoints()
	q.priceSelectors()
	choosers := make([]*chooser, work.Threads(ctx, q.threads))
	return work.Each(ctx, len(choosers), len(q.strips), func(w *work.Worker, i int) error {
		if choosers[w.Index] == nil {
			choosers[w.Index] = &chooser{quantizer: q, search: s}
		}
		return choosers[w.Index].chooseStrip(ctx, q.strips[i])
	})
}

func (c *chooser) chooseStrip(ctx context.Context, s strip) error {
	c.last, c.lastWay, c.excess = int(c.pairs[s.first].Endpoint), codebook.Distance, [8]int{}
	c.recent.reset(&c.selectors, &c.prices)
	var above []codebook.Pair
	for y := range s.rows {
		if err := ctx.Err(); err != nil {
			return err
		}
		first := s.first + y*s.width
		row := c.pairs[first:][:s.width]
		for x := range row {
			neighbours := codebook.Neighbours(row, above, x)
			if x > 0 && [blockBytes]byte(c.block(first+x)) == [blockBytes]byte(c.block(first+x-1)) {
				row[x] = row[x-1]
			} else {
				row[x] = c.choose(first+x, &neighbours)
			}
			c.last, c.lastWay = int(row[x].Endpoint), codebook.Predict(int(row[x].Endpoint), &neighbours)
			c.recent.take(row[x].Selector)
			if c.grower != nil {
				c.grower.count(row[x].Selector)
			}
		}
		above = row
	}
	return nil
}

// reach returns the cost of the distance to each endpoint.
func (c *chooser) reach() []int32 { return c.prices.distances[len(c.endpoints.entries)-c.last:] }

func (c *chooser) endpointCost(endpoint int, neighbours *[3]int) int {
	way := codebook.Predict(endpoint, neighbours)
	cost := c.prices.ways[c.lastWay][way]
	if way == codebook.Distance {
		cost += int(c.reach()[endpoint]) + c.endpoints.toll(endpoint)
	}
	return cost
}

// rivalMargin is how far behind the best an endpoint may be, and still have a selector sought for it.
const rivalMargin = 6 * bit

// choose weighs a block's own endpoint against its neighbours', finds a selector for the
// most promising, and then looks for a better endpoint for that selector.
func (c *chooser) choose(block int, neighbours *[3]int) codebook.Pair {
	texels, care, own := c.block(block), c.cares[block], c.pairs[block]
	var n needs
	if care == asAlpha {
		n = needsOf(texels)
	}
	all := [4]int{int(own.Endpoint), neighbours[0], neighbours[1], neighbours[2]}
	var ranked [4]*rival
	rivals := ranked[:0]
	for i, endpoint := range all {
		if endpoint < 0 || slices.Contains(all[:i], endpoint) || c.endpoints.lacks(endpoint)&n != 0 {
			continue
		}
		r := &c.rivals[i]
		r.errors.measure(texels, &c.endpoints.palettes[endpoint], care)
		r.endpoint, r.cost = endpoint, c.endpointCost(endpoint, neighbours)
		r.least = r.cost + r.errors.least()
		rivals = append(rivals, r)
		for j := len(rivals) - 1; j > 0 && rivals[j].least < rivals[j-1].least; j-- {
			rivals[j], rivals[j-1] = rivals[j-1], rivals[j]
		}
	}

	best, least := own, math.MaxInt
	if own.Selector != noSelector {
		least = c.rivals[0].cost + c.rivals[0].errors.with(c.selectors.entries[own.Selector]) + c.selectorCost(own.Selector, own.Selector)
	}
	for i, r := range rivals[:min(len(rivals), c.search.rivals)] {
		if i > 0 && r.least > rivals[0].least+c.costOf(rivalMargin) {
			break
		}
		selector := c.findSelector(r, own.Selector)
		entry, cost := c.selectors.entries[selector], c.selectorCost(selector, own.Selector)
		for _, r := range rivals {
			if cost+r.least >= least {
				break
			}
			if total := cost + r.cost + r.errors.with(entry); total < least {
				best, least = codebook.Pair{Endpoint: uint16(r.endpoint), Selector: selector}, total
			}
		}
	}

	if c.windows == 0 {
		return best
	}
	entry := c.selectors.entries[best.Selector]
	c.weights.weigh(texels, entry, care)
	if endpoint := c.endpoints.search(&c.weights, int(best.Endpoint), c.last, c.reach(), n, c.windows); endpoint != int(best.Endpoint) {
		c.refined.measure(texels, &c.endpoints.palettes[endpoint], care)
		if c.endpointCost(endpoint, neighbours)+c.refined.with(entry)+c.selectorCost(best.Selector, own.Selector) < least {
			best.Endpoint = uint16(endpoint)
		}
	}
	return best
}

// selectorCost returns what naming a selector costs a block that has one already, or none.
func (c *chooser) selectorCost(selector, own uint16) int {
	price := c.recent.price(selector)
	if selector == own && c.selectors.uses[own] == 1 {
		price += selectorPrice / 2 // the rest of what dropping it would save
	}
	return c.costOf(price)
}

// findSelector returns the cheapest selector for an endpoint, of those that it looks at.
func (c *chooser) findSelector(r *rival, own uint16) uint16 {
	nearest, floor := r.errors.nearest(), r.least-r.cost
	excessOf := func(s uint16) int { return r.errors.with(c.selectors.entries[s]) - floor + c.selectorCost(s, own) }
	list := c.selectors.near(c.list[:0], nearest, c.flips)
	guess := &c.excess[c.endpoints.entries[r.endpoint].Table()]
	best, bound := own, 2**guess
	switch {
	case c.grower != nil && !c.grower.isFull():
		bound = c.grower.toll
	case own != noSelector:
		bound = excessOf(own)
	}
	// Costs are summed in bytes, in the finest unit that reaches the bound.
	shift := bits.Len(uint(bound / c.lambda * bit / 240))
	for ; ; shift += 2 {
		if found, cost := c.scan(&r.errors, list, shift); cost < 255 {
			if own == noSelector || found != own && excessOf(found) < bound {
				best = found
			}
			*guess = c.costOf(cost << shift)
			break
		}
		if own != noSelector || c.grower != nil && !c.grower.isFull() {
			break
		}
	}
	if c.grower != nil && !c.grower.isFull() && (best == noSelector || *guess > bound) {
		return c.grower.add(nearest)
	}
	return best
}

// scan returns the cheapest selector in the history or on some shelves, and its cost in prices, shifted.
func (c *chooser) scan(errors *errorTable, list []int32, shift int) (selector uint16, cost int) {
	var keys [cpu.MaxLanes]int32
	scale := bit / (float32(c.lambda) * float32(int(1)<<shift))
	scanShelves(keys[:], c.scratch[:], errors[:], c.recent.shelf[:], c.selectors.shelves, list, len(list), scale, uint32(shift))
	key := int(slices.Max(keys[:cpu.Lanes()]))
	slot, place := key&255, 255-key>>8&255
	if cost = 255 - key>>16; place == 0 {
		return c.recent.held[slot], cost
	}
	return c.selectors.shelved[int(list[place-1])*shelfSize+slot], cost
}
