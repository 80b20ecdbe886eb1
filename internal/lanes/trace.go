// Package lanes generates vector kernels. A kernel is a Go function over lane
// types; it is run once for each path, its operations are recorded, and they
// are printed as AVX-512, AVX2, NEON or portable Go that give the same bytes.
// Only generator programs import it. docs/kernels.md is the manual.
//
// Misuse panics, so that the stack trace points at the kernel's source.
package lanes

import (
	"fmt"

	"github.com/texkiln/texkiln/internal/cpu"
)

// class is a register file.
type class int

const (
	vectorClass class = iota
	scalarClass
	maskClass // AVX-512 only; elsewhere a mask is a vector of all-ones elements
	classCount
)

// A value is one recorded instruction and its result. It is assigned once.
type value struct {
	k     *Kernel
	id    int
	block *block
	class class
	text  string // the template for the kernel's path
	args  []*value

	effect bool   // it writes memory and has no result
	load   bool   // it reads memory
	body   *block // it stands for a nested block and has no result
	phi    *phi   // it is the inner or outer face of a variable
	alias  *value // it proved equal to this value
	words  []uint32

	// What is known about it, for choosing cheaper instructions.
	linear     *linear
	complement *value
	packed     *value // its lanes' low halves, side by side
	unrounded  *value // what it is the nearest whole number to
	logic      uint8  // its truth table over args, if it is bitwise on AVX-512
	operand    string // the x86 memory operand that can stand for it, if it is a load
	broadcast  bool   // that operand is one word

	live     bool
	useCount int
	placement
}

// A block is the kernel's top level, or the body of a loop or a branch.
type block struct {
	parent *block
	node   *value // stands for it in its parent's code
	code   []*value
	loop   bool
	always bool // the body runs at least once
	closed bool
	phis   []*phi
	// enter decides whether the body runs, and repeat whether it runs again.
	enter, repeat *test

	live       bool
	start, end int
}

// A phi carries a variable through a block. inner is its value at the top of
// the body, and outer its value after the block.
type phi struct {
	initial, inner, next, outer *value
}

// A test sets the flags; its jump names the outcome that holds.
type test struct {
	text string
	args []*value
	jump comparison
}

// Kernel records one kernel for one path.
type Kernel struct {
	*machine
	file    *File
	root    *block
	current *block
	count   int
	known   map[string]*value

	params    []*param
	variables []*variable
	arrays    []int  // their sizes in bytes
	position  *value // the counter of the loop over lanes
	firstLane Scalar
}

// Lanes returns the number of lanes in a vector of the path being generated.
func (k *Kernel) Lanes() int { return k.path.Lanes() }

func (k *Kernel) vectorBytes() int { return 4 * k.Lanes() }

func (k *Kernel) newValue(b *block, c class, text string, args ...*value) *value {
	for _, a := range args {
		k.check(a)
	}
	k.count++
	return &value{k: k, id: k.count, block: b, class: c, text: text, args: args}
}

func (k *Kernel) check(v *value) {
	switch {
	case v == nil:
		panic("lanes: an operand was never assigned")
	case v.k != k:
		panic("lanes: an operand comes from another kernel or path")
	case v.block.closed:
		panic("lanes: a value is used outside the body that made it; pass it through a Var")
	}
}

// ordered records an instruction that stays where it is written.
func (k *Kernel) ordered(c class, text string, args ...*value) *value {
	v := k.newValue(k.current, c, text, args...)
	k.current.code = append(k.current.code, v)
	return v
}

func (k *Kernel) effect(text string, args ...*value) {
	k.ordered(vectorClass, text, args...).effect = true
}

// pure records an instruction whose result depends only on its operands.
func (k *Kernel) pure(c class, text string, args ...*value) *value {
	return k.merged(c, text, args, false)
}

// merged returns an equal earlier value, or else records the instruction
// before the outermost loop in which its operands do not change. One that can
// fault is never moved to where it might run needlessly.
func (k *Kernel) merged(c class, text string, args []*value, canFault bool) *value {
	if text == "" {
		panic("lanes: an operation has no form for " + k.path.String())
	}
	key := text
	defines := map[*block]bool{k.root: true}
	for _, a := range args {
		k.check(a)
		key += fmt.Sprint(" ", a.id)
		defines[a.block] = true
	}
	if v := k.known[key]; v != nil && !v.block.closed {
		return v
	}
	home := k.current
	for b := k.current; !defines[b] && (b.always || !canFault); b = b.parent {
		if b.loop {
			home = b.parent
		}
	}
	v := k.newValue(home, c, text, args...)
	home.code = append(home.code, v)
	k.known[key] = v
	return v
}

// atRoot runs f as if at the top of the kernel.
func (k *Kernel) atRoot(f func() *value) *value {
	defer func(b *block) { k.current = b }(k.current)
	k.current = k.root
	return f()
}

// constant returns the vector whose lane i is word(i). In assembly it lives in
// the file's pool and takes a register only while one is free.
func (k *Kernel) constant(word func(i int) uint32) *value {
	words := make([]uint32, k.Lanes())
	for i := range words {
		words[i] = word(i)
	}
	if k.path == cpu.Portable {
		return k.atRoot(func() *value { return k.pure(vectorClass, fmt.Sprintf("uint32(%#x)", words[0])) })
	}
	key := fmt.Sprint(words)
	if k.known[key] == nil {
		k.known[key] = k.newValue(k.root, vectorClass, "")
		k.known[key].words = words
	}
	return k.known[key]
}

func (k *Kernel) splat(word uint32) *value {
	return k.constant(func(int) uint32 { return word })
}

// constantBytes returns the vector whose byte i is b(i).
func (k *Kernel) constantBytes(b func(i int) int) *value {
	return k.constant(func(i int) uint32 { return packBytes(b(4*i), b(4*i+1), b(4*i+2), b(4*i+3)) })
}

func packBytes(a, b, c, d int) uint32 {
	return uint32(a&0xFF) | uint32(b&0xFF)<<8 | uint32(c&0xFF)<<16 | uint32(d&0xFF)<<24
}

// splatWord reports whether v is a constant with one word in all lanes.
func (v *value) splatWord() (uint32, bool) {
	if v.words == nil {
		return 0, false
	}
	for _, w := range v.words {
		if w != v.words[0] {
			return 0, false
		}
	}
	return v.words[0], true
}

func (v *value) isZero() bool {
	w, ok := v.splatWord()
	return ok && w == 0
}
