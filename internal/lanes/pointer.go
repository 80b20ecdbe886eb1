package lanes

import (
	"fmt"
	"strings"

	"github.com/texkiln/texkiln/internal/cpu"
)

// Ptr is a position in a parameter, a table or scratch memory. Offsets are in
// bytes, and nothing needs alignment.
type Ptr struct {
	k        *Kernel
	slice    string // the memory's name in portable Go
	readOnly bool
	// The position is base + offset. In assembly base is an address, or nil for
	// the frame; in portable Go it is an index, or nil for zero.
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
	case k.path != cpu.Portable:
		frame := k.frame
		index = k.scalarOp(forms{"", "LEAQ (" + frame + ")({0}*1), {d}", same, "ADD {0}, " + frame + ", {d}"}, index.v)
	}
	p.base, p.offset = index.v, linear{offset: p.offset.offset}
	return p
}

// address returns the template of an instruction with p in place of each @,
// and its operands: args, then those of the address.
func (p Ptr) address(f forms, args []*value) (string, []*value) {
	k := p.k
	operand := func(v *value) string {
		args = append(args, v)
		return fmt.Sprintf("{%d}", len(args)-1)
	}
	if k.path == cpu.Portable || k.path == cpu.NEON {
		p = p.settled()
	}
	base := k.frame
	if p.base != nil {
		base = operand(p.base)
	}
	t := p.offset
	at := fmt.Sprintf("%d(%s)", t.offset, base)
	switch {
	case k.path == cpu.Portable:
		at = strings.TrimSuffix(strings.TrimPrefix(fmt.Sprintf("%s%+d", base, t.offset), "+"), "+0")
		at = p.slice + ", " + at
	case t.base == nil:
	case t.scale == 1 || t.scale == 2 || t.scale == 4 || t.scale == 8:
		at += fmt.Sprintf("(%s*%d)", operand(t.base), t.scale)
	default:
		at += fmt.Sprintf("(%s*1)", operand(k.evaluate(linear{t.base, t.scale, 0}).v))
	}
	return strings.ReplaceAll(f.on(k.path), "@", at), args
}

// read records an instruction that reads at p.
func (p Ptr) read(c class, f forms, args ...*value) *value {
	text, args := p.address(f, args)
	var v *value
	if p.readOnly {
		v = p.k.merged(c, text, args, true)
	} else {
		v = p.k.ordered(c, text, args...)
	}
	v.load = true
	return v
}

// readOperand is read for a load that x86 instructions can do themselves.
func (p Ptr) readOperand(f forms, broadcast bool) Int32s {
	v := p.read(vectorClass, f)
	if p.k.path == cpu.AVX512 || p.k.path == cpu.AVX2 && !broadcast {
		v.operand, _ = p.address(forms{avx512: "@", avx2: same}, nil)
		v.broadcast = broadcast
	}
	return Int32s{v}
}

// write records an instruction that writes v at p.
func (p Ptr) write(f forms, v *value) {
	if p.readOnly {
		panic("lanes: a store to an input")
	}
	text, args := p.address(f, []*value{v})
	p.k.effect(text, args...)
}

// Table returns the position of a constant table of 32-bit words.
func (k *Kernel) Table(table []int) Ptr { return k.table(intWords(table)) }

// FloatTable returns the position of a constant table of floats.
func (k *Kernel) FloatTable(table []float32) Ptr { return k.table(floatWords(table)) }

func (k *Kernel) table(words []uint32) Ptr {
	name := k.file.table(words)
	p := Ptr{k: k, slice: "lane.Bytes(" + name + "[:])", readOnly: true}
	if k.path != cpu.Portable {
		p.base = k.scalarOp(forms{"", "LEAQ ·" + name + "(SB), {d}", same, "MOVD $·" + name + "(SB), {d}"}).v
	}
	return p
}

func (k *Kernel) scratch(size int) Ptr {
	p := Ptr{k: k, slice: fmt.Sprintf("array%d[:]", len(k.arrays))}
	if k.path != cpu.Portable {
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
