package png

import (
	"encoding/binary"

	"github.com/texkiln/texkiln/internal/cpu"
)

func unfilter(unit int, dst, src, above []byte, filters []int32, dstPitch, srcPitch, steps int) {
	wide := unit
	if unit%3 == 0 {
		wide = unit / 3 * 4
	}
	for i := range cpu.Lanes() {
		out, in := dst[i*(dstPitch+wide):], src[i*(srcPitch+unit):]
		for j := range wide {
			a, c := 0, 0
			for x := range steps - i {
				if j >= unit {
					out[x*wide+j] = 255
					continue
				}
				b := int(above[x*wide+j])
				p := [...]int{0, a, b, (a + b) / 2, c}[filters[i]]
				if filters[i] == 4 {
					pa, pb, pc := max(b-c, c-b), max(a-c, c-a), max(a+b-2*c, 2*c-a-b)
					if pa <= pb && pa <= pc {
						p = a
					} else if pb <= pc {
						p = b
					}
				}
				a, c = (p+int(in[x*unit+j]))&255, b
				out[x*wide+j] = byte(a)
			}
		}
		above = out
	}
}

func adlerSums(sums []uint32, src []byte, vectors int) {
	n := cpu.Lanes()
	for v := range vectors {
		for i := range n {
			p := src[4*(v*n+i):][:4]
			sums[2*n+i] += sums[i]
			for j, c := range p {
				sums[i] += uint32(c)
				sums[n+i] += uint32(c) * uint32(4-j)
			}
		}
	}
}

func spread(depth byte, dst, src []byte, scale uint32, n int) {
	d := int(depth)
	for i := range n * max(4, 8/d) {
		dst[i] = src[i*d/8] >> (8 - d - i*d%8) & (1<<d - 1) * byte(scale)
	}
}

func swapGrey16(dst, src []byte, n int) {
	for i := range n {
		dst[2*i], dst[2*i+1] = src[2*i+1], src[2*i]
	}
}

func swapPairs16(dst, src []byte, n int) { swapGrey16(dst, src, 2*n) }

func widenGreyAlpha16(dst, src []byte, n int) {
	for i := range n {
		p := src[4*i:]
		copy(dst[8*i:], []byte{p[1], p[0], p[1], p[0], p[1], p[0], p[3], p[2]})
	}
}

func alphaUnless(key bool) byte {
	if key {
		return 0
	}
	return 255
}

func keyGrey8(dst, src []byte, key uint32, n int) {
	for i := range n {
		dst[2*i], dst[2*i+1] = src[i], alphaUnless(uint32(src[i]) == key)
	}
}

func keyGrey16(dst, src []byte, key uint32, n int) {
	for i := range n {
		p := src[2*i:]
		a := alphaUnless(uint32(binary.BigEndian.Uint16(p)) == key)
		copy(dst[8*i:], []byte{p[1], p[0], p[1], p[0], p[1], p[0], a, a})
	}
}

func keyRGB8(dst, src []byte, key uint32, n int) {
	copy(dst, src)
	for i := range n {
		dst[4*i+3] = alphaUnless(binary.LittleEndian.Uint32(src[4*i:]) == key)
	}
}

func keyRGB16(dst, src []byte, rg, ba uint32, n int) {
	swapGrey16(dst, src, 4*n)
	for i := range n {
		a := alphaUnless(binary.LittleEndian.Uint64(dst[8*i:]) == uint64(ba)<<32|uint64(rg))
		dst[8*i+6], dst[8*i+7] = a, a
	}
}
