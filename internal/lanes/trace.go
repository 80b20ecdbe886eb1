package lanes

import (
	"fmt"
	"slices"
)

// class is a register file.
type class int

const (
	vectorClass class = iota
	scalarClass
	maskClass // where a target has none, a mask is a vector of all-ones elements
	classCount
)

// A value is one recorded instruction and its result. It is assigned once.
type value struct {
	k     *Kernel
	id    int
	block *block
	class class
	instruction

	effect bool   // it writes memory and has no result
	body   *block // it stands for a nested block and has no result
	phi    *phi   // it is the inner or outer face of a variable
	alias  *value // it proved equal to this value

	// What is known about it, for choosing cheaper instructions.
	linear     *linear
	complement *value
	packed     *value // its lanes' low halves, side by side

	live     bool
	useCount int

	// The printer's own.
	text string // the template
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
	instruction
	jump comparison
	text string // the printer's template
}

func (b *block) tests() []*test {
	return slices.DeleteFunc([]*test{b.enter, b.repeat}, func(t *test) bool { return t == nil })
}

// Kernel records one kernel for one target.
type Kernel struct {
	*target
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

// Lanes returns the number of lanes in a vector of the target being generated.
func (k *Kernel) Lanes() int { return k.lanes }

func (k *Kernel) vectorBytes() int { return 4 * k.Lanes() }

func (k *Kernel) newValue(b *block, c class, in instruction) *value {
	if in.op > constant && !k.has(in.op) {
		panic(fmt.Sprintf("lanes: the target of %d lanes cannot spell op %d; the stack shows which method records it", k.lanes, in.op))
	}
	for _, a := range in.args {
		k.check(a)
	}
	k.count++
	return &value{k: k, id: k.count, block: b, class: c, instruction: in}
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
func (k *Kernel) ordered(c class, in instruction) *value {
	v := k.newValue(k.current, c, in)
	k.current.code = append(k.current.code, v)
	return v
}

// pure records an instruction whose result depends only on its operands. It
// returns an equal earlier value if there is one, and otherwise puts it before the
// outermost loop in which the operands do not change. A load can fault, so it is
// never moved to where it might run needlessly.
func (k *Kernel) pure(c class, in instruction) *value {
	key := fmt.Sprint(in.op, in.n, in.words, in.name, in.at)
	defines := map[*block]bool{k.root: true}
	for _, a := range in.args {
		k.check(a)
		key += fmt.Sprint(" ", a.id)
		defines[a.block] = true
	}
	if v := k.known[key]; v != nil && !v.block.closed {
		return v
	}
	home := k.current
	for b := k.current; !defines[b] && (b.always || in.at == nil); b = b.parent {
		if b.loop {
			home = b.parent
		}
	}
	v := k.newValue(home, c, in)
	home.code = append(home.code, v)
	k.known[key] = v
	return v
}

// op records a pure operation with a vector result.
func (k *Kernel) op(o op, args ...*value) *value { return k.opWith(o, nil, args...) }

// opWith is op for an operation that takes numbers too.
func (k *Kernel) opWith(o op, n []int, args ...*value) *value {
	in := instruction{op: o, args: args, n: n}
	if o.worksOnHalves() && k.has(joinHalves) {
		return k.onHalves(in)
	}
	return k.pure(vectorClass, in)
}

// handle is the underlying type of everything that a kernel computes with.
type handle = struct{ v *value }

// Value is any vector, mask or Scalar.
type Value interface{ ~handle }

// Vector is any vector.
type Vector interface {
	Float32s | Int32s | Int16s | Uint8s
}

func valueOf[T Value](x T) *value { return handle(x).v }

func wrap[T Value](v *value) T { return T(handle{v}) }

func valuesOf[T Value](xs []T) []*value {
	values := make([]*value, len(xs))
	for i, x := range xs {
		values[i] = valueOf(x)
	}
	return values
}

// apply records a pure operation whose operands and result have one type.
func apply[T Vector](o op, xs ...T) T { return wrap[T](valueOf(xs[0]).k.op(o, valuesOf(xs)...)) }

// atRoot runs f as if at the top of the kernel.
func (k *Kernel) atRoot(f func() *value) *value {
	defer func(b *block) { k.current = b }(k.current)
	k.current = k.root
	return f()
}

// constant returns the vector whose lane i is word(i).
func (k *Kernel) constant(word func(i int) uint32) *value {
	words := make([]uint32, k.Lanes())
	for i := range words {
		words[i] = word(i)
	}
	return k.atRoot(func() *value { return k.pure(vectorClass, instruction{op: constant, words: words}) })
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
