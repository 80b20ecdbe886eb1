package astc

import (
	"encoding/binary"
	"math"
	"sync"
	"unsafe"

	"github.com/texkiln/texkiln/astc/internal/spec"
	"github.com/texkiln/texkiln/internal/cpu"
)

// batchBlocks is how many blocks go through the stages together. The more there
// are, the fuller the vectors of blocks that want the same grid.
const batchBlocks = 1024

// pinned marks a block whose clear and opaque texels must stay so.
const pinned = 8

// A record is an encoded block before its bits are packed. packBlocks knows its layout.
type record struct {
	blockMode, choice                               uint16
	weightRange, weights, weightBits, endpointRange uint8
	modes                                           uint16 // a nibble for each partition
	partitions, planes                              uint8
	values                                          [20]byte
	weightBytes                                     [spec.MaxWeights / 4]int32
}

// A score is the squared error of a block's best encoding so far.
type score struct {
	fitted float32 // with grey counted once
	plain  float32 // of red, green, blue and alpha
	limit  float32 // plain at the quality below, which it may not exceed
	// Which candidate comes first depends on the other blocks, so a tie goes to the lower
	// rank. What earlier stages found has the rank 0.
	rank uint32
}

// An encoder holds a batch of blocks. It is too large for a stack.
type encoder struct {
	tiling
	*footprint
	lanes      int
	leastAlpha uint32
	pinning    uint32 // pinned, if alphas of 0 and 255 are to be exact
	stagedSize int    // the bytes of a block's texels, padded to a multiple of four texels

	count   int
	tiles   [batchBlocks]tile
	kinds   [batchBlocks]int32 // the channels that each block needs, and pinned; or 0 for one colour
	scores  [batchBlocks]score
	records [batchBlocks]record
	staged  []byte
	order   [batchBlocks]int32 // the offsets of the records, as they are packed
	packed  [batchBlocks * blockBytes]byte

	search
	room [encodeSlots*cpu.MaxLanes + cacheLine]int32
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

func encode(t tiling, quality Quality, opaque, exactAlpha bool) {
	e := encoders.Get().(*encoder)
	e.tiling, e.footprint, e.lanes, e.work = t, footprintOf(t.blockWidth, t.blockHeight), cpu.Lanes(), aligned(e.room[:])
	e.count, e.leastAlpha, e.stagedSize = 0, 0, (e.texels+3)/4*16
	if opaque {
		e.leastAlpha = 255
	}
	if e.pinning = 0; exactAlpha && e.small() {
		e.pinning = pinned
	}
	if size := batchBlocks * e.stagedSize; len(e.staged) < size {
		e.staged = make([]byte, size)
	}
	for z := range t.picture.Depth {
		for row := range t.rows {
			for column := range t.columns {
				if e.stage(e.tile(column, row, z)); e.count == batchBlocks {
					e.encodeBatch(quality)
				}
			}
		}
	}
	e.encodeBatch(quality)
	e.tiling = tiling{} // the pool must not keep the caller's memory
	encoders.Put(e)
}

func (e *encoder) stagedBlock(i int) []byte { return e.staged[i*e.stagedSize:][:e.stagedSize] }

// stage adds a block to the batch. Past the surface's edge it repeats the last
// texel, which adds no colour and no detail for the encoder to reach.
func (e *encoder) stage(t tile) {
	block, rowBytes := e.stagedBlock(e.count), 4*e.width
	e.tiles[e.count] = t
	e.count++
	*(*[16]byte)(block[len(block)-16:]) = [16]byte{} // the padding
	if t.width == e.width && t.height == e.height {
		copyRows(block, e.picture.Pix[t.texel:], e.picture.Pitch, rowBytes, e.height)
		return
	}
	for y := range e.height {
		row := block[y*rowBytes:][:rowBytes]
		for x := copy(row, e.picture.Pix[t.texel+min(y, t.height-1)*e.picture.Pitch:][:4*t.width]); x < len(row); x += 4 {
			copy(row[x:], row[x-4:x])
		}
	}
}

// copyRows joins rows of at least 16 bytes. For rows so short, moves of a fixed size beat a call of copy.
func copyRows(dst, src []byte, pitch, rowBytes, rows int) {
	for y := range rows {
		to, from := dst[y*rowBytes:][:rowBytes], src[y*pitch:][:rowBytes]
		for x := 0; x < rowBytes-16; x += 16 {
			*(*[16]byte)(to[x:]) = [16]byte(from[x:])
		}
		*(*[16]byte)(to[rowBytes-16:]) = [16]byte(from[rowBytes-16:])
	}
}

func (e *encoder) encodeBatch(quality Quality) {
	for lane := range e.lanes {
		e.putInLane(lane, uint16(lane))
	}
	for first := 0; first < e.count; first += e.lanes {
		survey(e.kinds[first:], e.staged[first*e.stagedSize:], e.offsets[:], e.texels, e.leastAlpha, e.pinning)
	}
	for _, kind := range [...]int32{1, 2, 3, 4, 2 | pinned, 4 | pinned} {
		e.members = e.members[:0]
		for i, own := range e.kinds[:e.count] {
			if own == kind {
				e.members, e.scores[i] = append(e.members, uint16(i)), score{plain: math.MaxFloat32, fitted: math.MaxFloat32}
			}
		}
		if len(e.members) > 0 {
			e.run(kind, quality)
		}
	}
	e.pack()
	e.count = 0
}

// likeness is equal for records whose sequences are packed alike. A vector of
// blocks takes the time of every packing, and of the longest sequence, that it has.
func (r *record) likeness() int {
	weights, values := spec.Ranges[r.weightRange].Radix>>2, spec.Ranges[r.endpointRange].Radix>>2
	return ((weights*2+values)*3+int(r.partitions-1))*8 + int(r.weights-1)/8
}

const likenesses = 2 * 2 * 3 * 8

// pack writes the batch's blocks.
func (e *encoder) pack() {
	var ends [likenesses + 1]uint16
	for i, kind := range e.kinds[:e.count] {
		if kind > 0 {
			ends[e.records[i].likeness()+1]++
			continue
		}
		texel := [4]byte(e.stagedBlock(i))
		texel[3] |= byte(e.leastAlpha)
		writeConstant(e.blocks.Pix[e.tiles[i].block:], texel)
	}
	for i := range likenesses {
		ends[i+1] += ends[i]
	}
	order := e.order[:ends[likenesses]]
	for i, kind := range e.kinds[:e.count] {
		if kind > 0 {
			end := &ends[e.records[i].likeness()]
			order[*end] = int32(i * recordBytes)
			*end++
		}
	}
	packBlocks(e.work, e.packed[:], unsafe.Slice((*byte)(unsafe.Pointer(&e.records)), batchBlocks*recordBytes), e.order[:], len(order))
	for j, offset := range order {
		*(*[blockBytes]byte)(e.blocks.Pix[e.tiles[offset/recordBytes].block:]) = [blockBytes]byte(e.packed[j*blockBytes:])
	}
}

// writeConstant writes a void-extent block that has no extent.
func writeConstant(block []byte, texel [4]byte) {
	binary.LittleEndian.PutUint64(block, 0xFFFF_FFFF_FFFF_FDFC)
	for c, value := range texel {
		block[8+2*c], block[9+2*c] = value, value
	}
}
