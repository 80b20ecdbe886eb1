package lanes

import "slices"

// LoadInterleaved returns n vectors; lane i of vector j is word i*n + j.
// n is 1, 2, 3 or a multiple of 4.
func (p Ptr) LoadInterleaved(n int) []Int32s {
	k := p.k
	checkInterleave(n)
	v := make([]*value, n)
	switch {
	case k.interleavesWhole(n):
		for j := range v {
			v[j] = p.Plus(j * k.vectorBytes()).Load().v
		}
		v = k.deinterleave(v)
	case n%4 == 0:
		var xs []Int32s
		for j := 0; j < n; j += 4 {
			xs = append(xs, p.Plus(4*j).LoadPitched(k.Scalar(4*n))...)
		}
		return xs
	default:
		for j := range v {
			v[j] = p.Plus(16 * j).loadQuads(k.Scalar(16 * n))
		}
		if n == 2 {
			v[0], v[1] = k.unzip(v[0], v[1])
		} else {
			v = k.splitTriples(v)
		}
	}
	return wrapAll(v)
}

// StoreInterleaved is the inverse of LoadInterleaved.
func (p Ptr) StoreInterleaved(xs ...Int32s) {
	k, n, v := p.k, len(xs), valuesOf(xs)
	checkInterleave(n)
	switch {
	case k.interleavesWhole(n):
		for j, part := range k.interleave(v) {
			p.Plus(j * k.vectorBytes()).Store(Int32s{part})
		}
	case n%4 == 0:
		for j := 0; j < n; j += 4 {
			p.Plus(4*j).StorePitched(k.Scalar(4*n), xs[j:j+4])
		}
	default:
		if n == 2 {
			v[0], v[1] = k.zip(v[0], v[1])
		} else {
			v = k.joinTriples(v)
		}
		for j, part := range v {
			p.Plus(16*j).storeQuads(k.Scalar(16*n), part)
		}
	}
}

func checkInterleave(n int) {
	if n < 1 || n > 3 && n%4 != 0 {
		panic("lanes: a lane's words must number 1, 2, 3 or a multiple of 4")
	}
}

// interleavesWhole reports whether to move whole vectors rather than quads.
func (k *Kernel) interleavesWhole(n int) bool {
	return n == 1 || k.lanes == 1 || k.has(pickFromTwo) && (n == 3 || n&(n-1) == 0)
}

// LoadPitched returns 4 vectors; lane i of vector j is word j at p + i*pitch.
func (p Ptr) LoadPitched(pitch Scalar) []Int32s {
	k := p.k
	if k.lanes == 1 {
		return p.LoadInterleaved(4)
	}
	v := make([]*value, 4)
	for j := range v {
		v[j] = p.Add(pitch.Times(j)).loadQuads(pitch.Times(4))
	}
	return wrapAll(k.transposeQuads(v))
}

// StorePitched is the inverse of LoadPitched. The lanes' words must not overlap.
func (p Ptr) StorePitched(pitch Scalar, xs []Int32s) {
	k := p.k
	if len(xs) != 4 {
		panic("lanes: StorePitched takes 4 vectors")
	}
	if k.lanes == 1 {
		p.StoreInterleaved(xs...)
		return
	}
	for j, part := range k.transposeQuads(valuesOf(xs)) {
		p.Add(pitch.Times(j)).storeQuads(pitch.Times(4), part)
	}
}

// LoadScattered is LoadPitched for lanes that each have their own place: lane i's
// words are as many bytes from p as word i of offsets says.
func (p Ptr) LoadScattered(offsets Ptr) []Int32s {
	k := p.k
	at := func(lane int) Ptr { return p.Add(offsets.Plus(4 * lane).ScalarInt32()) }
	if k.lanes == 1 {
		return at(0).LoadInterleaved(4)
	}
	v := make([]*value, 4)
	for j := range v {
		v[j] = at(j).read(loadFirst16)
		for q := 1; q < k.lanes/4; q++ {
			v[j] = at(4*q+j).insertQuad(v[j], q)
		}
	}
	return wrapAll(k.transposeQuads(v))
}

// StoreScattered is the inverse of LoadScattered. Lanes that share a place must have equal words.
func (p Ptr) StoreScattered(offsets Ptr, xs []Int32s) {
	k := p.k
	at := func(lane int) Ptr { return p.Add(offsets.Plus(4 * lane).ScalarInt32()) }
	if len(xs) != 4 {
		panic("lanes: StoreScattered takes 4 vectors")
	}
	if k.lanes == 1 {
		at(0).StoreInterleaved(xs...)
		return
	}
	for j, part := range k.transposeQuads(valuesOf(xs)) {
		at(j).write(storeFirst16, part)
		for q := 1; q < k.lanes/4; q++ {
			at(4*q+j).write(storeQuad, part, q)
		}
	}
}

// loadQuads loads quad q from p + q*step.
func (p Ptr) loadQuads(step Scalar) *value {
	v := p.read(loadFirst16)
	for q := 1; q < p.k.Lanes()/4; q++ {
		v = p.Add(step.Times(q)).insertQuad(v, q)
	}
	return v
}

func (p Ptr) insertQuad(v *value, q int) *value {
	return p.record(vectorClass, instruction{op: loadQuad, args: []*value{v}, n: []int{q}})
}

func (p Ptr) storeQuads(step Scalar, v *value) {
	p.write(storeFirst16, v)
	for q := 1; q < p.k.Lanes()/4; q++ {
		p.Add(step.Times(q)).write(storeQuad, v, q)
	}
}

// Three quads hold four triples. Member j of triple i is word 3i+j, and a
// member's four words all lie in different lanes, so blends can collect them.

func (k *Kernel) splitTriples(quads []*value) []*value {
	members := make([]*value, 3)
	for j := range members {
		var from [4]int
		var lanesOf [3]int
		for i := range from {
			word := 3*i + j
			from[i] = word % 4
			lanesOf[word/4] |= 1 << (word % 4)
		}
		members[j] = k.shuffleQuads(k.blendThree(quads, lanesOf), from)
	}
	return members
}

func (k *Kernel) joinTriples(members []*value) []*value {
	var from [3][4]int
	var lanesOf [3][3]int
	for word := range 12 {
		from[word%3][word%4] = word / 3
		lanesOf[word/4][word%3] |= 1 << (word % 4)
	}
	placed, quads := make([]*value, 3), make([]*value, 3)
	for j := range placed {
		placed[j] = k.shuffleQuads(members[j], from[j])
	}
	for q := range quads {
		quads[q] = k.blendThree(placed, lanesOf[q])
	}
	return quads
}

func (k *Kernel) blendThree(v []*value, lanesOf [3]int) *value {
	return k.blendQuads(v[2], k.blendQuads(v[1], v[0], lanesOf[1]), lanesOf[2])
}

// deinterleave splits whole vectors, by repeatedly parting even words from odd.
func (k *Kernel) deinterleave(v []*value) []*value {
	n := len(v)
	if n == 1 || k.lanes == 1 {
		return v
	}
	out := make([]*value, n)
	if n == 3 {
		for j := range out {
			out[j] = k.pickOfThree(v, func(i int) int { return 3*i + j })
		}
		return out
	}
	for parity := range 2 {
		var part []*value
		for pair := range slices.Chunk(v, 2) {
			part = append(part, k.pickLanes(pair, k.indices(func(i int) int { return 2*i + parity })))
		}
		for j, member := range k.deinterleave(part) {
			out[2*j+parity] = member
		}
	}
	return out
}

// interleave is the inverse of deinterleave.
func (k *Kernel) interleave(v []*value) []*value {
	n, lanes := len(v), k.Lanes()
	if n == 1 || k.lanes == 1 {
		return v
	}
	out := make([]*value, n)
	if n == 3 {
		for j := range out {
			out[j] = k.pickOfThree(v, func(i int) int { return (j*lanes+i)%3*lanes + (j*lanes+i)/3 })
		}
		return out
	}
	var parts [2][]*value
	for j, member := range v {
		parts[j%2] = append(parts[j%2], member)
	}
	even, odd := k.interleave(parts[0]), k.interleave(parts[1])
	for j := range out {
		out[j] = k.pickLanes([]*value{even[j/2], odd[j/2]}, k.indices(func(i int) int { return i%2*lanes + (j%2*lanes+i)/2 }))
	}
	return out
}

// pickOfThree gives lane i the word from(i) of three vectors.
func (k *Kernel) pickOfThree(v []*value, from func(i int) int) *value {
	lanes := k.Lanes()
	firstTwo := k.pickLanes(v[:2], k.indices(from))
	return k.pickLanes([]*value{firstTwo, v[2]}, k.indices(func(i int) int {
		if from(i) >= 2*lanes {
			return from(i) - lanes
		}
		return i
	}))
}

func wrapAll(v []*value) []Int32s {
	xs := make([]Int32s, len(v))
	for i := range v {
		xs[i] = Int32s{v[i]}
	}
	return xs
}
