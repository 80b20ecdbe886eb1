package rdo

import (
	"encoding/binary"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/uastc"
)

// A ramp is two endpoints, with the code of a channel in each byte; the place where it
// was last written; and four rows, with a texel's position in each byte.
type ramp [rampWords]uint32

// A mode is a way in which a format stores a ramp.
type mode struct {
	shape int
	pack  func(dst []byte, r *ramp)
	// unpack reports whether an encoder's bytes are a ramp of this mode. If it is nil, they are taken not to be.
	unpack func(src []byte, r *ramp) bool
	*tuning
}

// A tuning says what the parts of a block cost once they are compressed, and how far to search.
type tuning struct {
	// price is the squared error that a bit is worth at strength 1. In a smooth block it is
	// at most smoothPrice times the variance that a slope does not explain.
	price, smoothPrice float32
	// These are the bits of new endpoints, of new positions, and of the encoder's bytes. Where
	// those are no ramp they are charged a little more, since later blocks cannot repeat them.
	endsBits, positionsBits, keptBits float32
	// A match costs matchBits and the logarithm of its distance in blocks, which is seldom under nearBits.
	matchBits, nearBits float32
	// strayBits is what a match of endpoints leaves of their bytes: hints, and bits that share a byte with positions.
	strayBits float32
	// doubt is how much too high a predicted cost may be.
	doubt float32
	// These are how many rows of each are remembered, at normal quality.
	ends, positions, ramps int
}

// A part is some bytes of a block that hold some channels by themselves.
type part struct {
	at, size int
	// channel is the one that it holds, or colors.
	channel int
	// opaque is the mode for blocks that have no alpha, and translucent for the rest. If that is nil they stay as they are.
	opaque, translucent *mode
	alpha               alphaRule
	// finish, unless it is nil, completes whole blocks that have been packed.
	finish func(blocks []byte, quality recipe.Quality)
}

const colors = -1

// An alphaRule says what a part has to do with alpha.
type alphaRule uint8

const (
	noAlpha  alphaRule = iota
	holes              // under 128 it is 0, and otherwise 255
	ownAlpha           // its last channel is alpha
)

var (
	bc1Tuning = tuning{
		price: 10, smoothPrice: 2.5, endsBits: 28, positionsBits: 30, keptBits: 58,
		matchBits: 8, nearBits: 4, doubt: 1.3, ends: 4, positions: 2, ramps: 5,
	}
	bc4Tuning = tuning{
		price: 2, smoothPrice: 1, endsBits: 15, positionsBits: 46, keptBits: 61,
		matchBits: 9, nearBits: 4, doubt: 1.1, ends: 2, positions: 12, ramps: 6,
	}
	bc7Tuning = tuning{
		price: 2, smoothPrice: 1, endsBits: 56, positionsBits: 62, keptBits: 132,
		matchBits: 9, nearBits: 12, doubt: 1.05, ends: 4, positions: 3, ramps: 1,
	}
	uastcTuning = tuning{
		price: 2, smoothPrice: 1, endsBits: 60, positionsBits: 62, keptBits: 130,
		matchBits: 9, nearBits: 10, strayBits: 20, doubt: 1.1, ends: 6, positions: 6, ramps: 4,
	}

	bc1         = &mode{shapeBC1, packBC1, unpackBC1, &bc1Tuning}
	bc4         = &mode{shapeBC4, packBC4, unpackBC4, &bc4Tuning}
	bc4S        = &mode{shapeBC4S, packBC4S, unpackBC4S, &bc4Tuning}
	bc7         = &mode{shapeBC7, packOpaqueBC7, nil, &bc7Tuning}
	bc7Alpha    = &mode{shapeBC7Alpha, packBC7, nil, &bc7Tuning}
	uastcOpaque = &mode{shapeUASTC, packUASTC(0), nil, &uastcTuning}
	uastcAlpha  = &mode{shapeUASTCAlpha, packUASTC(12), nil, &uastcTuning}

	bc3Parts = []part{{size: 8, channel: 3, opaque: bc4, alpha: ownAlpha}, {at: 8, size: 8, channel: colors, opaque: bc1}}
)

var formats = map[pixel.Format][]part{
	pixel.BC1:   {{size: 8, channel: colors, opaque: bc1, alpha: holes}},
	pixel.BC3:   bc3Parts,
	pixel.DXT4:  bc3Parts,
	pixel.BC4:   {{size: 8, opaque: bc4}},
	pixel.BC4S:  {{size: 8, opaque: bc4S}},
	pixel.BC5:   {{size: 8, opaque: bc4}, {at: 8, size: 8, channel: 1, opaque: bc4}},
	pixel.BC5S:  {{size: 8, opaque: bc4S}, {at: 8, size: 8, channel: 1, opaque: bc4S}},
	pixel.BC7:   {{size: 16, channel: colors, opaque: bc7, translucent: bc7Alpha, alpha: ownAlpha}},
	pixel.UASTC: {{size: 16, channel: colors, opaque: uastcOpaque, translucent: uastcAlpha, alpha: ownAlpha, finish: uastc.Hint}},
}

var le = binary.LittleEndian

// code returns a channel of an endpoint.
func (r *ramp) code(end, channel int) uint64 { return uint64(r[end] >> (8 * channel) & 255) }

// indices returns the positions one after another, in so many bits each. Hex digit p of order is the index of position p.
func (r *ramp) indices(bits uint, order uint64) (all uint64) {
	for y := rampWords - 1; y >= rampPositions; y-- {
		for x := 24; x >= 0; x -= 8 {
			all = all<<(bits&7) | order>>(r[y]>>x&15*4)&15
		}
	}
	return all
}

// setIndices is the inverse of indices, given the inverse order.
func (r *ramp) setIndices(all uint64, bits uint, order uint64) {
	for y := rampPositions; y < rampWords; y++ {
		var row uint32
		for x := 0; x <= 24; x += 8 {
			row |= uint32(order>>(all&(1<<bits-1)*4)&15) << x
			all >>= bits
		}
		r[y] = row
	}
}

// inOrder is the order of formats whose indices are positions.
const inOrder = 0xFEDCBA9876543210

func packBC1(dst []byte, r *ramp) {
	color := func(end int) uint64 { return r.code(end, 0)<<11 | r.code(end, 1)<<5 | r.code(end, 2) }
	le.PutUint64(dst, color(0)|color(1)<<16|r.indices(2, 0x1320)<<32)
}

func unpackBC1(src []byte, r *ramp) bool {
	for end := range 2 {
		color := uint32(le.Uint16(src[2*end:]))
		r[end] = color>>11 | color>>5&63<<8 | color&31<<16
	}
	r.setIndices(uint64(le.Uint32(src[4:])), 2, 0x2130)
	return le.Uint16(src) > le.Uint16(src[2:])
}

func packBC4(dst []byte, r *ramp) {
	le.PutUint64(dst, r.code(0, 0)|r.code(1, 0)<<8|r.indices(3, 0x17654320)<<16)
}

func unpackBC4(src []byte, r *ramp) bool {
	r[0], r[1] = uint32(src[0]), uint32(src[1])
	r.setIndices(le.Uint64(src)>>16, 3, 0x65432170)
	return r[0] > r[1]
}

// signBit turns a signed value into one from 0 to 255, and back.
const signBit = 0x80

func packBC4S(dst []byte, r *ramp) {
	packBC4(dst, r)
	dst[0], dst[1] = dst[0]^signBit, dst[1]^signBit
}

func unpackBC4S(src []byte, r *ramp) bool {
	unpackBC4(src, r)
	r[0], r[1] = r[0]^signBit, r[1]^signBit
	return r[0] > r[1] && r[1] > 0
}

// packBC7 writes mode 6.
func packBC7(dst []byte, r *ramp) {
	head := 1<<6 | r.code(0, 0)<<63
	for c := range 4 {
		head |= (r.code(0, c)>>1 | r.code(1, c)>>1<<7) << (7 + 14*c)
	}
	indices := r.indices(4, inOrder)
	le.PutUint64(dst, head)
	le.PutUint64(dst[8:], indices&^15|indices&7<<1|r.code(1, 0)&1)
}

func packOpaqueBC7(dst []byte, r *ramp) {
	opaque := *r
	opaque[0], opaque[1] = r[0]|255<<24, r[1]|255<<24
	packBC7(dst, &opaque)
}
