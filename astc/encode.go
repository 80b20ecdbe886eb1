package astc

import (
	"sync"
	"unsafe"

	spec "github.com/texkiln/texkiln/internal/astcspec"
	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/internal/lanes/script"
)

// batchBlocks is how many blocks go through the stages together. The more there
// are, the fuller the vectors of blocks that want the same grid.
const batchBlocks = 1024

// pinned marks a block whose clear and opaque texels must stay so.
const pinned = 8

// A record is an encoded block before its bits are packed. keepBest writes it for packBlocks, and these are the fields that likeness reads.
type record struct {
	_                                      int32
	weightRange, weights, _, endpointRange uint8
	_                                      uint16
	partitions                             uint8
	_                                      [recordBytes - 11]byte
}

// An encoder holds a batch of blocks. It is too large for a stack.
type encoder struct {
	tiling
	*footprint
	record     *script.Script // if not nil, kernels add to it in place of running
	lanes      int
	leastAlpha uint32
	pinning    uint32 // pinned, if alphas of 0 and 255 are to be exact
	stagedSize int    // the bytes of a block's texels, padded to a multiple of four texels

	count int
	tiles [batchBlocks]tile
	kinds [batchBlocks]int32 // the channels that each block needs, and pinned; or 0 for one colour
	wants [batchBlocks]int32 // 1 for the blocks that are worth the stage
	// After the batch's comes one that takes what nobody needs.
	scores  [(batchBlocks + 1) * scoreWords]int32
	records [batchBlocks + 1]record
	staged  []byte
	order   [batchBlocks]int32 // the offsets of the records, as they are packed
	packed  [batchBlocks * blockBytes]byte

	search
	room [encodeSlots*cpu.MaxLanes + cacheLine]int32
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

// setUp readies the encoder for a footprint and an encoding.
func (e *encoder) setUp(t tiling, opaque, exactAlpha bool) {
	e.tiling, e.footprint, e.work = t, footprintOf(t.blockWidth, t.blockHeight), aligned(e.room[:])
	e.count, e.leastAlpha, e.stagedSize = 0, 0, (e.texels+3)/4*16
	if opaque {
		e.leastAlpha = 255
	}
	if e.pinning = 0; exactAlpha && e.small() {
		e.pinning = pinned
	}
}

func encode(t tiling, quality Quality, opaque, exactAlpha bool) {
	e := encoders.Get().(*encoder)
	e.setUp(t, opaque, exactAlpha)
	e.lanes = cpu.Lanes()
	if size := batchBlocks * e.stagedSize; len(e.staged) < size {
		e.staged = make([]byte, size)
	}
	for z := range t.picture.Depth {
		for row := range t.rows {
			for column := range t.columns {
				e.tiles[e.count] = e.tile(column, row, z)
				e.stage(e.staged[e.count*e.stagedSize:][:e.stagedSize], e.tiles[e.count])
				if e.count++; e.count == batchBlocks {
					e.encodeBatch(quality)
				}
			}
		}
	}
	e.encodeBatch(quality)
	e.tiling = tiling{} // the pool must not keep the caller's memory
	encoders.Put(e)
}

// stage lays a block's texels in a row. Past the surface's edge it repeats the last
// texel, which adds no colour and no detail for the encoder to reach.
func (t *tiling) stage(block []byte, at tile) {
	rowBytes := 4 * t.blockWidth
	*(*[16]byte)(block[len(block)-16:]) = [16]byte{} // the padding
	if at.width == t.blockWidth && at.height == t.blockHeight {
		copyRows(block, t.picture.Pix[at.texel:], t.picture.Pitch, rowBytes, t.blockHeight)
		return
	}
	for y := range t.blockHeight {
		row, from := block[y*rowBytes:][:rowBytes], t.picture.Pix[at.texel+min(y, at.height-1)*t.picture.Pitch:][:4*at.width]
		for x := copy(row, from); x < len(row); x += 4 {
			copy(row[x:], from[len(from)-4:])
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

// kinds lists what survey can say of a block that has more than one colour.
var kinds = [...]int32{1, 2, 3, 4, 2 | pinned, 4 | pinned}

// survey finds the kinds of a vector of blocks.
func (e *encoder) survey(first int) {
	survey(e.record, e.kinds[first:], e.packed[first*blockBytes:], e.staged[first*e.stagedSize:], e.offsets[:], e.texels, e.leastAlpha, e.pinning)
}

func (e *encoder) encodeBatch(quality Quality) {
	for lane := range e.lanes {
		e.putInLane(lane, uint16(lane))
	}
	for first := 0; first < e.count; first += e.lanes {
		e.survey(first)
	}
	for _, kind := range kinds {
		e.members = e.members[:0]
		for i, own := range e.kinds[:e.count] {
			if own == kind {
				e.members = append(e.members, uint16(i))
			}
		}
		if len(e.members) > 0 {
			e.eachStage(kind, quality, e.runStage)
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
		*(*[blockBytes]byte)(e.blocks.Pix[e.tiles[i].block:]) = [blockBytes]byte(e.packed[i*blockBytes:])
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
	packBlocks(nil, e.work, e.packed[:], e.recordBytes(), e.order[:], len(order))
	for j, offset := range order {
		*(*[blockBytes]byte)(e.blocks.Pix[e.tiles[offset/recordBytes].block:]) = [blockBytes]byte(e.packed[j*blockBytes:])
	}
}

func (e *encoder) recordBytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&e.records)), len(e.records)*recordBytes)
}
