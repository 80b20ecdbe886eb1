package lanes

import "math/bits"

// Load returns word i in lane i.
func (p Ptr) Load() Int32s { return Int32s{p.read(load)} }

// LoadFloat returns float i in lane i.
func (p Ptr) LoadFloat() Float32s { return p.Load().AsFloat32s() }

// Store writes lane i to word i.
func (p Ptr) Store(x Int32s) { p.write(store, x.v) }

// StoreFloat writes lane i to float i.
func (p Ptr) StoreFloat(x Float32s) { p.Store(x.AsInt32s()) }

// Broadcast returns the word at p in every lane.
func (p Ptr) Broadcast() Int32s { return Int32s{p.read(broadcast)} }

// BroadcastFloat returns the float at p in every lane.
func (p Ptr) BroadcastFloat() Float32s { return p.Broadcast().AsFloat32s() }

// ScalarInt32 returns the signed word at p.
func (p Ptr) ScalarInt32() Scalar { return Scalar{p.record(scalarClass, instruction{op: loadScalar})} }

// Prefetch asks for n bytes from p on to be brought into the cache, on targets
// that take such hints. They need not exist. It helps where reads come in bursts
// too far apart for the processor to foresee.
func (p Ptr) Prefetch(n int) {
	for at := 0; at < n && p.k.has(prefetch); at += 64 {
		p.k.ordered(vectorClass, p.Plus(at).locate(instruction{op: prefetch})).effect = true
	}
}

// The moves of a vector's first bytes, by their number.
var (
	loadFirst  = map[int]op{4: loadFirst4, 8: loadFirst8, 16: loadFirst16, 32: loadFirst32}
	storeFirst = map[int]op{4: storeFirst4, 8: storeFirst8, 16: storeFirst16, 32: storeFirst32}
)

// LoadBytes returns in lane i the size bytes at i*size, zero-extended. size is 1 to 4.
func (p Ptr) LoadBytes(size int) Int32s {
	checkLaneBytes(size)
	k, whole := p.k, [...]op{1: loadBytes1, loadBytes2, loadBytes3, load}[size]
	if !k.has(whole) {
		return p.loadTriples()
	}
	v := p.read(whole)
	if size == 2 && k.lanes > 1 && v.packed == nil {
		v.packed = p.read(loadFirst[2*k.lanes])
	}
	return Int32s{v}
}

func checkLaneBytes(size int) {
	if size < 1 || size > 4 {
		panic("lanes: a lane holds 1 to 4 bytes")
	}
}

// loadTriples brings each quad its 12 bytes, without reading past the last, and spreads them.
func (p Ptr) loadTriples() Int32s {
	k := p.k
	v := p.read(loadFirst[2*k.lanes])
	secondQuadSkips := 0
	switch k.lanes {
	case 16:
		v = k.permute(p.Plus(32).insertQuad(v, 2), func(i int) int { return i/4*3 + i%4 })
	case 8:
		v, secondQuadSkips = p.Plus(8).insertQuad(v, 1), 4
	default:
		v = k.op(joinLowPairs, v, p.Plus(8).read(loadFirst4))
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
	checkLaneBytes(size)
	switch k, whole := p.k, [...]op{1: storeBytes1, storeBytes2, storeBytes3, store}[size]; {
	case k.has(whole):
		p.write(whole, x.v)
	case size == 3:
		packed, head := x.narrow(3), 2*k.lanes
		p.write(storeFirst[head], packed)
		rest := k.op(upperHalf, packed)
		p.Plus(head).write(storeFirst[head/2], rest)
	default:
		p.write(storeFirst[size*k.lanes], x.narrow(size))
	}
}

// Gather returns word index[i] in lane i. The index is signed and unchecked.
func (p Ptr) Gather(index Int32s) Int32s {
	k := p.k
	if k.has(gather) {
		return Int32s{p.settled().read(gather, index.v)}
	}
	wordOf := func(lane int) Ptr { return p.Add(index.lane(lane).Times(4)) }
	if k.lanes == 1 {
		return wordOf(0).Load()
	}
	v := wordOf(0).read(loadFirst4)
	for i := 1; i < k.lanes; i++ {
		v = k.opWith(setLane, []int{i}, v, wordOf(i).ScalarInt32().v)
	}
	return Int32s{v}
}

func (x Int32s) lane(i int) Scalar { return x.v.k.scalarOp(getLane, []int{i}, x.v) }

// GatherNear gathers the count words from each index on, for when all of them lie
// in the few vectors that start at lane 0's. vectors is 1, 2, 4 or 8, and they are
// read in full. Calls with one index share its preparation.
func (p Ptr) GatherNear(index Int32s, vectors, count int) []Int32s {
	k := p.k
	if vectors > 8 || bits.OnesCount(uint(vectors)) != 1 {
		panic("lanes: a window is 1, 2, 4 or 8 vectors")
	}
	words := make([]Int32s, count)
	if k.lanes == 1 {
		for i := range words {
			words[i] = p.Plus(4 * i).Gather(index)
		}
		return words
	}
	first := apply(broadcastFirst, index)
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
