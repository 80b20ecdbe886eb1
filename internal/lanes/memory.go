package lanes

import (
	"math/bits"

	"github.com/texkiln/texkiln/internal/cpu"
)

// Load returns word i in lane i.
func (p Ptr) Load() Int32s {
	return p.readOperand(forms{"lane.Load32(@)", "VMOVDQU32 @, {d}", "VMOVDQU @, {d}", "FMOVQ @, {df}"}, false)
}

// LoadFloat returns float i in lane i.
func (p Ptr) LoadFloat() Float32s { return p.Load().AsFloat32s() }

// Store writes lane i to word i.
func (p Ptr) Store(x Int32s) {
	p.write(forms{"lane.Store32(@, {0})", "VMOVDQU32 {0}, @", "VMOVDQU {0}, @", "FMOVQ {0f}, @"}, x.v)
}

// StoreFloat writes lane i to float i.
func (p Ptr) StoreFloat(x Float32s) { p.Store(x.AsInt32s()) }

// Broadcast returns the word at p in every lane.
func (p Ptr) Broadcast() Int32s {
	return p.readOperand(forms{"lane.Load32(@)", "VPBROADCASTD @, {d}", same, "FMOVS @, {df}; VDUP {d}.S[0], {d}.S4"}, true)
}

// BroadcastFloat returns the float at p in every lane.
func (p Ptr) BroadcastFloat() Float32s { return p.Broadcast().AsFloat32s() }

// ScalarInt32 returns the signed word at p.
func (p Ptr) ScalarInt32() Scalar {
	return Scalar{p.read(scalarClass, forms{"int(int32(lane.Load32(@)))", "MOVLQSX @, {d}", same, "MOVW @, {d}"})}
}

// ScalarUint16 returns the unsigned 16 bits at p.
func (p Ptr) ScalarUint16() Scalar {
	return Scalar{p.read(scalarClass, forms{"int(lane.Load16(@))", "MOVWQZX @, {d}", same, "MOVHU @, {d}"})}
}

// ScalarByte returns the byte at p.
func (p Ptr) ScalarByte() Scalar {
	return Scalar{p.read(scalarClass, forms{"int(lane.Load8(@))", "MOVBQZX @, {d}", same, "MOVBU @, {d}"})}
}

// The moves of a vector's first 4, 8, 16 or 32 bytes.
var (
	lowLoads = map[int]forms{
		4:  {"", "VMOVD @, {dx}", same, "FMOVS @, {df}"},
		8:  {"", "VMOVQ @, {dx}", same, "FMOVD @, {df}"},
		16: {"", "VMOVDQU32 @, {dx}", "VMOVDQU @, {dx}", "FMOVQ @, {df}"},
		32: {"", "VMOVDQU32 @, {dy}", "VMOVDQU @, {d}", ""},
	}
	lowStores = map[int]forms{
		4:  {"", "VMOVD {0x}, @", same, "FMOVS {0f}, @"},
		8:  {"", "VMOVQ {0x}, @", same, "FMOVD {0f}, @"},
		16: {"", "VMOVDQU32 {0x}, @", "VMOVDQU {0x}, @", "FMOVQ {0f}, @"},
		32: {"", "VMOVDQU32 {0y}, @", "VMOVDQU {0}, @", ""},
	}
)

// LoadBytes returns in lane i the size bytes at i*size, zero-extended. size is 1 to 4.
func (p Ptr) LoadBytes(size int) Int32s {
	k := p.k
	switch {
	case size < 1 || size > 4:
		panic("lanes: a lane holds 1 to 4 bytes")
	case size == 4:
		return p.Load()
	case k.path == cpu.Portable:
		return Int32s{p.read(vectorClass, forms{portable: "lane.Load%d(@)"}.with(8*size))}
	case size == 1:
		return Int32s{p.read(vectorClass, forms{"", "VPMOVZXBD @, {d}", same, "FMOVS @, {df}; VUXTL {d}.B8, {d}.H8; VUXTL {d}.H4, {d}.S4"})}
	case size == 2:
		v := p.read(vectorClass, forms{"", "VPMOVZXWD @, {d}", same, "FMOVD @, {df}; VUXTL {d}.H4, {d}.S4"})
		if v.packed == nil {
			v.packed = p.read(vectorClass, lowLoads[2*k.Lanes()])
		}
		return Int32s{v}
	}
	return p.loadTriples()
}

// loadTriples brings each quad its 12 bytes, without reading past the last, and spreads them.
func (p Ptr) loadTriples() Int32s {
	k := p.k
	v := p.read(vectorClass, lowLoads[2*k.Lanes()])
	secondQuadSkips := 0
	switch k.path {
	case cpu.AVX512:
		v = k.permute(p.Plus(32).insertQuad(v, 2), func(i int) int { return i/4*3 + i%4 })
	case cpu.AVX2:
		v, secondQuadSkips = p.Plus(8).insertQuad(v, 1), 4
	default:
		v = k.op(forms{neon: "zip1.2d"}, v, p.Plus(8).read(vectorClass, lowLoads[4]))
	}
	return Int32s{k.shuffleBytes(v, func(i int) int {
		if i%4 == 3 {
			return -1
		}
		return i/16*secondQuadSkips + i%16/4*3 + i%4
	})}
}

// StoreBytes writes the low size bytes of lane i at i*size. size is 1 to 4.
func (p Ptr) StoreBytes(size int, x Int32s) {
	k := p.k
	switch {
	case size < 1 || size > 4:
		panic("lanes: a lane holds 1 to 4 bytes")
	case size == 4:
		p.Store(x)
	case k.path == cpu.Portable:
		p.write(forms{portable: "lane.Store%d(@, {0})"}.with(8*size), x.v)
	case size == 3:
		packed, head := x.narrow(3), 2*k.Lanes()
		p.write(lowStores[head], packed)
		rest := k.op(forms{"", "VEXTRACTI32X4 $2, {0}, {dx}", "VEXTRACTI128 $1, {0}, {dx}", "zip2.2d {d}, {0}, {0}"}, packed)
		p.Plus(head).write(lowStores[head/2], rest)
	case size == 1 && k.path == cpu.AVX512:
		p.write(forms{avx512: "VPMOVDB {0}, @"}, x.v)
	default:
		p.write(lowStores[size*k.Lanes()], x.narrow(size))
	}
}

// Gather returns word index[i] in lane i. The index is signed and unchecked.
func (p Ptr) Gather(index Int32s) Int32s { return p.gather(index, 4) }

// GatherAt returns in lane i the word at byte offset[i].
func (p Ptr) GatherAt(offset Int32s) Int32s { return p.gather(offset, 1) }

func (p Ptr) gather(index Int32s, scale int) Int32s {
	k := p.k
	if k.path == cpu.Portable || k.path == cpu.NEON {
		v := p.Add(index.lane(0).Times(scale)).read(vectorClass, forms{portable: "lane.Load32(@)", neon: "FMOVS @, {df}"})
		for i := 1; i < k.Lanes(); i++ {
			word := p.Add(index.lane(i).Times(scale)).ScalarInt32()
			v = k.op(forms{neon: "VMOV {1}, {0d}.S[%d]"}.with(i), v, word.v)
		}
		return Int32s{v}
	}
	// A gather merges into its destination; clearing it first cuts that dependence.
	f := forms{
		avx512: "KXNORW K0, K0, {k}; VPXORD {d}, {d}, {d}; VPGATHERDD @({0}*%d), {k}, {d}",
		avx2:   "VPCMPEQD {t}, {t}, {t}; VPXOR {d}, {d}, {d}; VPGATHERDD {t}, @({0}*%d), {d}",
	}
	return Int32s{p.settled().read(vectorClass, f.with(scale), index.v)}
}

// lane returns lane i, which on x86 must be 0.
func (x Int32s) lane(i int) Scalar {
	return x.v.k.scalarOp(forms{"int(int32({0}))", "VMOVD {0x}, {d}; MOVLQSX {d}, {d}", same, "smov {d}, {0}, #%d"}.with(i), x.v)
}

// GatherNear gathers the count words from each index on, for when all of them lie
// in the few vectors that start at lane 0's. vectors is 1, 2, 4 or 8, and they are
// read in full. Calls with one index share its preparation.
func (p Ptr) GatherNear(index Int32s, vectors, count int) []Int32s {
	k := p.k
	if vectors > 8 || bits.OnesCount(uint(vectors)) != 1 {
		panic("lanes: a window is 1, 2, 4 or 8 vectors")
	}
	words := make([]Int32s, count)
	if k.path == cpu.Portable {
		for i := range words {
			words[i] = p.Plus(4 * i).Gather(index)
		}
		return words
	}
	first := apply(forms{"", "VPBROADCASTD {0x}, {d}", same, "VDUP {0}.S[0], {d}.S4"}, index)
	p, index = p.Add(index.lane(0).Times(4)), index.Sub(first)
	window := make([]*value, vectors)
	for j := range window {
		window[j] = p.Plus(j * k.vectorBytes()).Load().v
	}
	for i := range words {
		words[i], index = Int32s{k.pickLanes(window, index)}, index.Add(k.Int(1))
	}
	return words
}
