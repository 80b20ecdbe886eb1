package exr

import (
	"encoding/binary"
	"math"
	"sync"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/lanes/lane"
)

const (
	halfSign     = 0x8000
	halfInfinity = 0x7C00
)

// fromPerceptual undoes what B44 does to channels that are even to the eye.
var fromPerceptual = sync.OnceValue(func() *valueTable {
	t := new(valueTable)
	for h := range uint32(halfInfinity) {
		t[h] = uint16(lane.ToHalf(float32(8 * math.Log(float64(lane.FromHalf(h))))))
	}
	t[halfSign] = t[0]
	return t
})

// expandB44 reads planes in turn. Halves are in blocks of 4x4, and other types are not compressed.
func (d *decoder) expandB44(src []byte) error {
	for i := range d.planes {
		p := &d.planes[i]
		if p.kind != half {
			if len(src) < p.bytes() {
				return errShort
			}
			src = p.take(src)
			continue
		}
		pitch, height := (p.width+3)&^3, (p.height+3)&^3
		data, err := d.buffer(2 * pitch * height)
		if err != nil {
			return err
		}
		values := alloc.Shorts(data)
		for y := 0; y < height; y += 4 {
			for x := 0; x < pitch; x += 4 {
				size := expandBlock(values[y*pitch+x:], pitch, src[:16])
				if size > len(src) {
					return errShort
				}
				src = src[size:]
			}
		}
		if p.perceptual {
			fromPerceptual().apply(data, data)
		}
		for y := range p.height {
			p.rows = append(p.rows, data[2*y*pitch:][:p.pitch()])
		}
	}
	return nil
}

// expandBlock returns the size of the block that it has decoded. That has its first value,
// a shift, and unless it is flat, six bits of difference for each of the others: down
// the first column, and then from each column to the next.
func expandBlock(dst []uint16, pitch int, src []byte) int {
	const flatShift, flatBytes, fullBytes = 13, 3, 14
	head, tail := binary.BigEndian.Uint64(src)<<16, binary.BigEndian.Uint64(src[8:])
	value, shift, size := binary.BigEndian.Uint16(src), head>>58, fullBytes
	scale := uint16(1) << (shift & 15)
	if shift >= flatShift {
		scale, size = 0, flatBytes
	}
	step := func(fields uint64, i int) uint16 { return (uint16(fields>>(58-6*i))&63 - 32) * scale }
	for y := range 4 {
		if y > 0 {
			value += step(head, y)
		}
		second := value + step(head, 4+y)
		third := second + step(tail, y)
		row := dst[y*pitch:][:4]
		row[0], row[1], row[2], row[3] = unordered(value), unordered(second), unordered(third), unordered(third+step(tail, 4+y))
	}
	return size
}

// unordered returns the half that has a rank among all halves.
func unordered(rank uint16) uint16 { return rank ^ (^uint16(int16(rank)>>15) | halfSign) }
