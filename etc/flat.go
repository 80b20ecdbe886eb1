package etc

import (
	"encoding/binary"
	"math"
	"sync"

	"github.com/texkiln/texkiln/internal/etcspec"
	"github.com/texkiln/texkiln/pixel"
)

// clearBlock is a punch-through block of nothing but holes.
const clearBlock = 0xFFFF0000

// encodeFlat encodes the blocks that the first fit marked as having one colour.
func (b *colorBatch) encodeFlat() {
	var last uint32
	var block uint64
	for i, err := range b.errors[:b.N] {
		if err != flatMark {
			continue
		}
		texel := b.Texels[i*colorRowBytes:]
		if uint32(texel[3]) < b.cut {
			binary.BigEndian.PutUint64(b.Blocks[i*partBytes:], clearBlock)
			continue
		}
		if color := binary.LittleEndian.Uint32(texel) | 0xFF<<24; color != last {
			last, block = color, flatBlock([3]uint8(texel), b.format)
		}
		binary.BigEndian.PutUint64(b.Blocks[i*partBytes:], block)
	}
}

// A flatWay is a way to give all texels one colour: a base colour in some mode, and a
// number that is added to each of its channels.
type flatWay struct {
	mode     mode
	offset   int
	selector uint64 // the table or the distance
	index    uint64 // that every texel has
}

// flatWayCount is 32 for either mode of halves, a bare base colour, 17 for T, and a plane.
// H has no paint that T lacks.
const flatWayCount = 2*32 + 1 + 17 + 1

// flatTables holds, for each way and value of a channel, the best code and its squared
// error. Green has its own, since a plane gives it another bit.
type flatTables struct {
	ways          [flatWayCount]flatWay
	codes, errors [2][256][flatWayCount]uint8
}

var flat = sync.OnceValue(func() *flatTables {
	t := new(flatTables)
	ways := t.ways[:0]
	for _, m := range []mode{differential, individual} {
		for table := range uint64(8) {
			small, large := etcspec.SmallModifiers[table], etcspec.LargeModifiers[table]
			for index, offset := range []int{small, large, -small, -large} {
				ways = append(ways, flatWay{m, offset, table, uint64(index)})
			}
		}
	}
	for i := range uint64(8) {
		ways = append(ways, flatWay{pairs, etcspec.Distances[i], i, 1}, flatWay{pairs, -etcspec.Distances[i], i, 3})
	}
	ways = append(ways, flatWay{mode: pairs, index: 2}, flatWay{mode: planar}, flatWay{mode: bare})

	for w, way := range ways {
		for green := range 2 {
			bits := [...]int{differential: 5, individual: 4, pairs: 4, planar: 6 + green, bare: 5}[way.mode]
			paint := func(code int) int { return min(max(code<<(8-bits)|code>>(2*bits-8)+way.offset, 0), 255) }
			code := 0
			for value := range 256 {
				for code+1 < 1<<bits && paint(code)+paint(code+1) <= 2*value {
					code++
				}
				off := paint(code) - value
				t.codes[green][value][w], t.errors[green][value][w] = uint8(code), uint8(min(off*off, math.MaxUint8))
			}
		}
	}
	return t
})

// flatBlock returns the block of one colour that is nearest to a colour. Of equals it
// takes the first, so a grey, which the halves have exactly, stays grey.
func flatBlock(color [3]uint8, format pixel.Format) uint64 {
	t := flat()
	red, green, blue := &t.errors[0][color[0]], &t.errors[1][color[1]], &t.errors[0][color[2]]
	var barred [bare + 1]int
	for m := range barred {
		barred[m] = int(flag(!has(format, mode(m)))) << 10
	}
	best := math.MaxInt
	for w := range t.ways {
		best = min(best, (int(red[w])+int(green[w])+int(blue[w])+barred[t.ways[w].mode])<<8|w)
	}
	w := best & 0xFF
	return t.ways[w].pack(uint64(t.codes[0][color[0]][w]), uint64(t.codes[1][color[1]][w]), uint64(t.codes[0][color[2]][w]))
}

func (w flatWay) pack(r, g, b uint64) uint64 {
	const diffBit = 1 << 33
	indices := w.index>>1*0xFFFF0000 | w.index&1*0xFFFF
	rgb, tables := r<<56|g<<48|b<<40, w.selector<<37|w.selector<<34
	switch w.mode {
	case differential:
		return rgb<<3 | tables | diffBit | indices
	case bare:
		return rgb << 3
	case individual:
		return rgb<<4 | rgb | tables | indices
	case pairs: // a T block, since red is 0 - 4
		return 4<<56 | r<<44 | g<<40 | b<<36 | w.selector>>1<<34 | w.selector&1<<32 | diffBit | indices
	}
	origin := r<<57 | g>>6<<56 | g&63<<49 | b>>5<<48 | b>>3&3<<43 | b&7<<39
	block := origin | r>>1<<34 | r&1<<32 | g<<25 | b<<19 | r<<13 | g<<6 | b | diffBit
	// The free bits keep red and green from overflowing, and make blue do so.
	block |= block & (1<<58 | 1<<50) << 5
	if b>>3&3+b>>1&3 > 3 {
		return block | 7<<45
	}
	return block | 1<<42
}
