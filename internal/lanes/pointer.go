package lanes

import "fmt"

// Ptr is a position in a parameter, a table or scratch memory. Offsets are in
// bytes, and nothing needs alignment.
type Ptr struct {
	k        *Kernel
	memory   memory
	readOnly bool
	// The position is base + offset. base is an address, or nil for scratch memory;
	// on a target without addresses it is an index, or nil for zero.
	base   *value
	offset linear
}

// Plus returns the position n bytes on.
func (p Ptr) Plus(n int) Ptr {
	p.offset.offset += n
	return p
}

// Add returns the position n bytes on.
func (p Ptr) Add(n Scalar) Ptr {
	t := n.terms()
	if t.base != nil {
		p = p.settled()
		p.offset.base, p.offset.scale = t.base, t.scale
	}
	return p.Plus(t.offset)
}

// settled returns p with the variable part of its offset added into its base.
func (p Ptr) settled() Ptr {
	k := p.k
	if p.offset.base == nil {
		return p
	}
	index := k.evaluate(linear{p.offset.base, p.offset.scale, 0})
	switch {
	case p.base != nil:
		index = Scalar{p.base}.Add(index)
	case k.has(frameAddress):
		index = k.scalarOp(frameAddress, nil, index.v)
	}
	p.base, p.offset = index.v, linear{offset: p.offset.offset}
	return p
}

// locate gives an instruction p as its address.
func (p Ptr) locate(in instruction) instruction {
	if !p.k.scaledIndex {
		p = p.settled()
	}
	t := p.offset
	in.at = &address{memory: p.memory, hasBase: p.base != nil, offset: t.offset}
	if p.base != nil {
		in.args = append(in.args, p.base)
	}
	switch {
	case t.base == nil:
	case t.scale == 1 || t.scale == 2 || t.scale == 4 || t.scale == 8:
		in.args, in.at.scale = append(in.args, t.base), t.scale
	default:
		in.args, in.at.scale = append(in.args, p.k.evaluate(linear{t.base, t.scale, 0}).v), 1
	}
	return in
}

// record adds an instruction that reads at p.
func (p Ptr) record(c class, in instruction) *value {
	if p.readOnly {
		return p.k.pure(c, p.locate(in))
	}
	return p.k.ordered(c, p.locate(in))
}

// read records a load of a vector.
func (p Ptr) read(o op, args ...*value) *value {
	return p.record(vectorClass, instruction{op: o, args: args})
}

// write records a store of v.
func (p Ptr) write(o op, v *value, n ...int) {
	if p.readOnly {
		panic("lanes: a store to an input")
	}
	p.k.ordered(vectorClass, p.locate(instruction{op: o, args: []*value{v}, n: n})).effect = true
}

// Table returns the position of a constant table of 32-bit words.
func (k *Kernel) Table(table []int) Ptr { return k.table(intWords(table)) }

// FloatTable returns the position of a constant table of floats.
func (k *Kernel) FloatTable(table []float32) Ptr { return k.table(floatWords(table)) }

func (k *Kernel) table(words []uint32) Ptr {
	name := k.file.table(words)
	p := Ptr{k: k, memory: memory{inTable, name}, readOnly: true}
	if k.has(tableAddress) {
		p.base = k.pure(scalarClass, instruction{op: tableAddress, name: name})
	}
	return p
}

func arrayName(i int) string { return fmt.Sprint("array", i) }

func (k *Kernel) scratch(size int) Ptr {
	p := Ptr{k: k, memory: memory{inScratch, arrayName(len(k.arrays))}}
	if k.has(frameAddress) {
		p = p.Plus(k.scratchBytes())
	}
	k.arrays = append(k.arrays, size)
	return p
}

func (k *Kernel) scratchBytes() int {
	total := 0
	for _, size := range k.arrays {
		total += size
	}
	return total
}
