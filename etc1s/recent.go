package etc1s

import "github.com/texkiln/texkiln/internal/codebook"

// recent is a history of selectors on a shelf. A selector keeps its slot as it moves in the history, and only its price changes.
type recent struct {
	book    *selectorBook
	prices  *prices
	history codebook.History
	shelf   [shelfBytes]byte
	held    [shelfSize]uint16           // the selector in each slot
	slots   [codebook.HistorySize]uint8 // the slot of each place
}

func (r *recent) reset(book *selectorBook, p *prices) {
	r.book, r.prices, r.held = book, p, [shelfSize]uint16{}
	r.history.Reset()
	shelf(r.shelf[:]).fill(book.entries[0])
	for place := range r.slots {
		r.slots[place] = uint8(place)
	}
	r.setPrice(0, p.places[0])
}

// setPrice adds the selector's share of its entry to the price of a place.
func (r *recent) setPrice(place int, price uint8) {
	shelf(r.shelf[:]).prices()[r.slots[place]] = price + uint8(r.book.share(r.history.Entries[place]))
}

// price returns that of any selector.
func (r *recent) price(selector uint16) int {
	if place := r.history.Find(selector); place >= 0 {
		return int(shelf(r.shelf[:]).prices()[r.slots[place]])
	}
	return int(r.book.prices[selector])
}

// take follows a block's use of a selector.
func (r *recent) take(selector uint16) {
	place := r.history.Find(selector)
	if place == 0 {
		r.setPrice(0, r.prices.inRun)
		return
	}
	if place < 0 {
		place = r.history.Add(selector)
		shelf(r.shelf[:]).set(int(r.slots[place]), r.book.entries[selector], 0)
		r.held[r.slots[place]] = selector
	} else {
		r.history.Use(place)
		r.slots[place], r.slots[place/2] = r.slots[place/2], r.slots[place]
		r.setPrice(place/2, r.prices.places[place/2])
	}
	r.setPrice(place, r.prices.places[place])
	r.setPrice(0, r.prices.places[0])
}
