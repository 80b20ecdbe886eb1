package basislz

import (
	"context"
	"errors"
	"slices"

	"github.com/texkiln/texkiln/etc1s"
	"github.com/texkiln/texkiln/internal/codebook"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/texture"
)

// Coded is a texture in BasisLZ.
type Coded struct {
	EndpointCount, SelectorCount int
	Endpoints, Selectors, Tables []byte
	// Images holds, for each level, the colour and the alpha of each image, as [NewSource] orders them.
	Images [][][2][]byte
	// hasAlpha is false if every texel is opaque. There are then no slices of alpha.
	hasAlpha bool
}

// A slice is the colour or the alpha of an image, on its way into a file.
type slice struct {
	blocks []byte // one in every 16 bytes
	width  int
	pairs  []codebook.Pair
	tokens []token
	coded  *[]byte
}

// Encode codes the first levels of an ETC1S texture. It loses nothing, unless the blocks have
// more endpoints or selectors than a codebook holds, as those from several files may.
func Encode(ctx context.Context, t *texture.Texture, levels int) (*Coded, error) {
	if err := work.Hold(ctx, t.Bytes()*2); err != nil { // for the pairs and the tokens
		return nil, err
	}
	c := &Coded{Images: make([][][2][]byte, levels), hasAlpha: !etc1s.IsOpaque(t.Data[:t.Bytes()])}
	all := c.slices(t)
	endpoints, selectors, err := collect(ctx, all)
	if errors.Is(err, errTooMany) {
		if t, err = etc1s.Requantize(ctx, t, etc1s.Options{}); err == nil {
			all = c.slices(t)
			endpoints, selectors, err = collect(ctx, all)
		}
	}
	if err != nil {
		return nil, err
	}
	c.EndpointCount, c.Endpoints = len(endpoints), writeEndpoints(endpoints)
	c.SelectorCount, c.Selectors = len(selectors), writeSelectors(selectors)
	return c, c.writeSlices(ctx, all)
}

func (c *Coded) slices(t *texture.Texture) (all []slice) {
	for level := range c.Images {
		layout := t.Layout(level)
		c.Images[level] = make([][2][]byte, t.Items*layout.Depth)
		for i := range c.Images[level] {
			blocks := t.Surface(i/layout.Depth, level).Pix[i%layout.Depth*layout.SlicePitch:][:layout.SlicePitch]
			all = append(all, slice{blocks: blocks, width: layout.Pitch / 16, coded: &c.Images[level][i][0]})
			if c.hasAlpha {
				all = append(all, slice{blocks: blocks[8:], width: layout.Pitch / 16, coded: &c.Images[level][i][1]})
			}
		}
	}
	return all
}

var errTooMany = errors.New("too many endpoints or selectors")

// A census numbers words as it first meets them. It is a hash table, several times as quick as a map.
type census struct {
	words []uint32
	slots [1 << 16]uint16 // a number plus one
}

func (c *census) number(word uint32) uint16 {
	for at := uint16(word * 0x9E3779B1 >> 16); ; at++ {
		if c.slots[at] == 0 {
			c.words = append(c.words, word)
			c.slots[at] = uint16(len(c.words))
		}
		if n := c.slots[at] - 1; c.words[n] == word {
			return n
		}
	}
}

// arrange returns the entries that a census met, in an order, and the place of each by its number.
func arrange[T interface{ Word() uint32 }](c *census, entry func(uint32) T, order func([]T)) (entries []T, places []uint16) {
	for _, word := range c.words {
		entries = append(entries, entry(word))
	}
	order(entries)
	places = make([]uint16, len(entries))
	for place, e := range entries {
		places[c.number(e.Word())] = uint16(place)
	}
	return entries, places
}

// collect makes the codebooks, and the pairs of every slice.
func collect(ctx context.Context, all []slice) ([]codebook.Endpoint, []codebook.Selector, error) {
	var ofEndpoints, ofSelectors census
	for i := range all {
		s := &all[i]
		s.pairs = make([]codebook.Pair, (len(s.blocks)+8)/16)
		for j := range s.pairs {
			if j%(1<<16) == 0 && ctx.Err() != nil {
				return nil, nil, ctx.Err()
			}
			block := le.Uint64(s.blocks[16*j:])
			s.pairs[j] = codebook.Pair{
				Endpoint: ofEndpoints.number(codebook.EndpointOf(uint32(block)).Word()), Selector: ofSelectors.number(uint32(block >> 32)),
			}
			if max(len(ofEndpoints.words), len(ofSelectors.words)) > codebook.MaxEntries {
				return nil, nil, errTooMany
			}
		}
	}
	endpoints, endpointPlaces := arrange(&ofEndpoints, codebook.EndpointOf, codebook.Sort)
	selectors, selectorPlaces := arrange(&ofSelectors, codebook.SelectorOf, chain)
	for _, s := range all {
		for j, p := range s.pairs {
			s.pairs[j] = codebook.Pair{Endpoint: endpointPlaces[p.Endpoint], Selector: selectorPlaces[p.Selector]}
		}
	}
	return endpoints, selectors, nil
}

func writeEndpoints(endpoints []codebook.Endpoint) []byte {
	const ofTables = 3
	grey, channels := 1, 1
	if slices.ContainsFunc(endpoints, func(e codebook.Endpoint) bool { return !e.IsGrey() }) {
		grey, channels = 0, 3
	}
	each := func(put func(model, symbol int)) {
		last := codebook.NewEndpoint([3]int{firstBase, firstBase, firstBase}, 0)
		for _, e := range endpoints {
			put(ofTables, (e.Table()-last.Table())&7)
			for c := range channels {
				put(modelAfter(last.Base(c)), (e.Base(c)-last.Base(c))&31)
			}
			last = e
		}
	}
	var w bitWriter
	var counts [4][32]int
	var models [4]encodeTable
	each(func(model, symbol int) { counts[model][symbol]++ })
	for i := range models {
		models[i] = w.table(counts[i][:])
	}
	w.bits(grey, 1)
	each(func(model, symbol int) { w.symbol(&models[model], symbol) })
	return w.finish()
}
