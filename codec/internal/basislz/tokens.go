package basislz

import (
	"context"

	"github.com/texkiln/texkiln/internal/codebook"
	"github.com/texkiln/texkiln/internal/work"
)

// A token is something that a slice says, over three bits for its kind.
type token uint32

// The first four kinds are symbols of the four codes. The others are the lengths of runs.
const (
	waysToken token = iota
	distanceToken
	choiceToken
	repeatToken
	waysRunToken
	repeatRunToken
)

// longestRun keeps a run's length within a token.
const longestRun = 1 << 24

// writeSlices spells every slice, makes the codes that suit them all, and writes them.
func (c *Coded) writeSlices(ctx context.Context, all []slice) error {
	threads := 0
	if len(all) == 1 || len(all[0].pairs) < 1<<12 {
		threads = 1
	}
	if err := work.Each(ctx, threads, len(all), func(_ *work.Worker, i int) error { return c.spell(ctx, &all[i]) }); err != nil {
		return err
	}
	counts := [...][]int{
		waysToken: make([]int, repeatWays+1), distanceToken: make([]int, c.EndpointCount),
		choiceToken: make([]int, c.SelectorCount+codebook.HistorySize+1), repeatToken: make([]int, longRepeat+1),
	}
	for _, s := range all {
		for _, t := range s.tokens {
			if kind := t & 7; kind <= repeatToken {
				counts[kind][t>>3]++
			}
		}
	}
	var w bitWriter
	var tables [len(counts)]encodeTable
	for kind := range tables {
		tables[kind] = w.table(counts[kind])
	}
	w.bits(codebook.HistorySize, 13)
	c.Tables = w.finish()
	return work.Each(ctx, threads, len(all), func(_ *work.Worker, i int) error {
		w := bitWriter{data: make([]byte, 0, len(all[i].tokens)+8)}
		for _, t := range all[i].tokens {
			switch kind, value := t&7, int(t>>3); kind {
			case waysRunToken:
				w.count(value, waysChunk)
			case repeatRunToken:
				w.count(value, repeatsChunk)
			default:
				w.symbol(&tables[kind], value)
			}
		}
		*all[i].coded = w.finish()
		return nil
	})
}

// runOf returns how many of some values, from the first, are equal to one.
func runOf[T comparable](values []T, value T) (n int) {
	for n < min(len(values), longestRun) && values[n] == value {
		n++
	}
	return n
}

// spell makes the tokens of a slice.
func (c *Coded) spell(ctx context.Context, s *slice) error {
	tokens := make([]token, 0, 9*len(s.pairs)/4+4)
	put := func(kind token, value int) { tokens = append(tokens, token(value)<<3|kind) }
	groups, choices := s.groups(), c.choices(s.pairs)
	across, front := (s.width+1)/2, uint16(c.SelectorCount)
	lastEndpoint, groupRun, frontRun := 0, 0, 0
	for y := range len(s.pairs) / s.width {
		if err := ctx.Err(); err != nil {
			return err
		}
		for x, p := range s.pairs[y*s.width:][:s.width] {
			group := y/2*across + x/2
			if (x|y)%2 == 0 {
				if groupRun == 0 && group > 0 {
					if n := runOf(groups[group:], groups[group-1]); n >= shortestRun {
						put(waysToken, repeatWays)
						put(waysRunToken, n-shortestRun)
						groupRun = n
					}
				}
				if groupRun > 0 {
					groupRun--
				} else {
					put(waysToken, int(groups[group]))
				}
			}
			if groups[group]>>wayShift(x, y)&3 == codebook.Distance {
				put(distanceToken, (int(p.Endpoint)-lastEndpoint+c.EndpointCount)%c.EndpointCount)
			}
			lastEndpoint = int(p.Endpoint)

			rest := choices[y*s.width+x:]
			if frontRun > 0 {
				frontRun--
			} else if n := runOf(rest, front); n < shortestRun {
				put(choiceToken, int(rest[0]))
			} else {
				put(choiceToken, c.SelectorCount+codebook.HistorySize)
				put(repeatToken, min(n-shortestRun, longRepeat))
				if frontRun = n - 1; n-shortestRun >= longRepeat {
					put(repeatRunToken, n-shortestRun)
				}
			}
		}
	}
	s.tokens = tokens
	return nil
}

// wayShift returns where a block's way is in that of its group.
func wayShift(x, y int) int { return x&1*2 + y&1*4 }

// groups returns the ways of each 2x2 blocks.
func (s *slice) groups() []uint8 {
	height, across := len(s.pairs)/s.width, (s.width+1)/2
	groups := make([]uint8, across*((height+1)/2))
	var above []codebook.Pair
	for y := range height {
		row := s.pairs[y*s.width:][:s.width]
		for x, p := range row {
			neighbours := codebook.Neighbours(row, above, x)
			groups[y/2*across+x/2] |= uint8(codebook.Predict(int(p.Endpoint), &neighbours) << wayShift(x, y))
		}
		above = row
	}
	return groups
}

// choices returns the symbol of each block's selector: its place in the history if it has one, or else in the codebook.
func (c *Coded) choices(pairs []codebook.Pair) []uint16 {
	var history codebook.History
	choices := make([]uint16, len(pairs))
	for i, p := range pairs {
		if place := history.Find(p.Selector); place >= 0 {
			choices[i] = uint16(c.SelectorCount + place)
			history.Use(place)
		} else {
			choices[i] = p.Selector
			history.Add(p.Selector)
		}
	}
	return choices
}
