package trial

import (
	"flag"
	"math/rand/v2"

	"github.com/texkiln/texkiln/internal/lanes"
)

var (
	seed         = flag.Uint64("seed", 0, "the seed of the first random program")
	programCount = flag.Int("programs", 12, "the number of random programs")
)

// A program is a random kernel that can also be run, one lane at a time, as plain arithmetic.
type program struct {
	*rand.Rand
	vectors, masks, scalars int
	body                    statement
}

const (
	programWords = 4 // that a lane reads and writes
	arrayLength  = 4
)

// tracing and running hold a program's variables in its two forms.
type tracing struct {
	k       *lanes.Kernel
	vectors []lanes.Var[i32]
	masks   []lanes.Var[lanes.Mask32s]
	scalars []lanes.Var[lanes.Scalar]
	array   lanes.Array[i32]
}

type running struct {
	vectors []uint32
	masks   []bool
	scalars []int
	array   [arrayLength]uint32
}

type statement struct {
	trace func(t *tracing)
	run   func(r *running)
}

func newProgram(seed uint64) *program {
	p := &program{Rand: rand.New(rand.NewPCG(seed, 1))}
	// From few enough for every register file to more than any holds.
	p.vectors, p.masks, p.scalars = []int{4, 12, 24, 44}[seed%4], 1+p.IntN(10), []int{2, 8, 28}[seed%3]
	p.body = p.sequence(50, 3, false)
	return p
}

// sequence returns n statements. Under a mask, only vectors and masks may change.
func (p *program) sequence(n, depth int, masked bool) statement {
	list := make([]statement, n)
	for i := range list {
		switch roll := p.IntN(20); {
		case roll < 2 && depth > 0:
			list[i] = p.control(depth, masked)
		case roll < 5:
			list[i] = p.maskStatement()
		case roll < 7:
			list[i] = p.rotation()
		case roll < 9 && !masked:
			list[i] = p.scalarStatement()
		case roll < 10:
			list[i] = p.arrayStatement(masked)
		default:
			list[i] = p.assignment()
		}
	}
	return statement{func(t *tracing) {
		for _, s := range list {
			s.trace(t)
		}
	}, func(r *running) {
		for _, s := range list {
			s.run(r)
		}
	}}
}

// operand returns a variable or, at times, a constant or a load.
func (p *program) operand() (func(*tracing) i32, func(*running) uint32) {
	c, j, s := randomWord(p.Rand), p.IntN(arrayLength), p.IntN(p.scalars)
	switch p.IntN(8) {
	case 0:
		return func(t *tracing) i32 { return t.k.Int(int(c)) }, func(*running) uint32 { return c }
	case 1:
		return func(t *tracing) i32 { return t.array.Get(j) }, func(r *running) uint32 { return r.array[j] }
	case 2:
		return func(t *tracing) i32 {
			return t.k.Table([]int{int(c), j}).Add(t.scalars[s].Get().And(t.k.Scalar(4))).Broadcast()
		}, func(r *running) uint32 { return choose(r.scalars[s]&4 == 0, c, uint32(j)) }
	}
	i := p.IntN(p.vectors)
	return func(t *tracing) i32 { return t.vectors[i].Get() }, func(r *running) uint32 { return r.vectors[i] }
}

func (p *program) assignment() statement {
	op, d, s := operations[p.IntN(len(operations))], p.IntN(p.vectors), p.IntN(p.scalars)
	tx, rx := p.operand()
	ty, ry := p.operand()
	tz, rz := p.operand()
	// Mostly adding keeps the variables varied and alive.
	keep := p.IntN(4) != 0
	return statement{func(t *tracing) {
		x := op.trace(tx(t), ty(t), tz(t), t.scalars[s].Get())
		if keep {
			x = x.Add(t.vectors[d].Get())
		}
		t.vectors[d].Set(x)
	}, func(r *running) {
		r.vectors[d] = op.want(rx(r), ry(r), rz(r), r.scalars[s]) + choose(keep, r.vectors[d], 0)
	}}
}

// rotation makes cycles of moves at the end of a loop.
func (p *program) rotation() statement {
	a, b, c := p.IntN(p.vectors), p.IntN(p.vectors), p.IntN(p.vectors)
	return statement{func(t *tracing) {
		x, y, z := t.vectors[a].Get(), t.vectors[b].Get(), t.vectors[c].Get()
		t.vectors[a].Set(y)
		t.vectors[b].Set(z)
		t.vectors[c].Set(x)
	}, func(r *running) { r.vectors[a], r.vectors[b], r.vectors[c] = r.vectors[b], r.vectors[c], r.vectors[a] }}
}

func (p *program) maskStatement() statement {
	m, other, d := p.IntN(p.masks), p.IntN(p.masks), p.IntN(p.vectors)
	tx, rx := p.operand()
	ty, ry := p.operand()
	return statement{func(t *tracing) {
		t.vectors[d].Set(tx(t).Merge(t.vectors[d].Get(), t.masks[m].Get()))
		t.masks[m].Set(tx(t).GreaterEqual(ty(t)).Or(t.masks[other].Get()).Not())
	}, func(r *running) {
		r.vectors[d] = choose(r.masks[m], rx(r), r.vectors[d])
		r.masks[m] = int32(rx(r)) < int32(ry(r)) && !r.masks[other]
	}}
}

type scalar = lanes.Scalar

var scalarOperations = []struct {
	trace func(x, y scalar) scalar
	want  func(x, y int) int
}{
	{scalar.Add, func(x, y int) int { return x + y }},
	{scalar.Mul, func(x, y int) int { return x * y }},
	{scalar.And, func(x, y int) int { return x & y }},
	{func(x, y scalar) scalar { return x.Plus(3).Times(-5).Add(y.ShiftRight(1)) }, func(x, y int) int { return (x+3)*-5 + y>>1 }},
	{func(_, y scalar) scalar { return y }, func(_, y int) int { return y }},
}

func (p *program) scalarStatement() statement {
	op, d, a, b := scalarOperations[p.IntN(len(scalarOperations))], p.IntN(p.scalars), p.IntN(p.scalars), p.IntN(p.scalars)
	return statement{
		func(t *tracing) { t.scalars[d].Set(op.trace(t.scalars[a].Get(), t.scalars[b].Get())) },
		func(r *running) { r.scalars[d] = op.want(r.scalars[a], r.scalars[b]) }}
}

func (p *program) arrayStatement(masked bool) statement {
	d, s, i := p.IntN(p.vectors), p.IntN(p.scalars), p.IntN(arrayLength)
	return statement{func(t *tracing) {
		at := t.scalars[s].Get().And(t.k.Scalar(arrayLength - 1))
		old := t.array.GetAt(at)
		if !masked {
			t.array.SetAt(at, t.vectors[d].Get().Xor(t.array.Get(i)))
		}
		t.vectors[d].Set(t.vectors[d].Get().Add(old))
	}, func(r *running) {
		at := r.scalars[s] & (arrayLength - 1)
		old := r.array[at]
		if !masked {
			r.array[at] = r.vectors[d] ^ r.array[i]
		}
		r.vectors[d] += old
	}}
}

func (p *program) control(depth int, masked bool) statement {
	kind, a, b, d := p.IntN(4), p.IntN(p.scalars), p.IntN(p.scalars), p.IntN(p.vectors)
	body := p.sequence(1+p.IntN(6*depth), depth-1, masked || kind == 0)
	switch kind {
	case 0:
		// Rare enough that some vectors skip the body.
		m := p.IntN(p.masks)
		return statement{func(t *tracing) {
			rare := t.vectors[d].Get().And(t.k.Int(7)).Equal(t.k.Int(1))
			t.k.Where(rare.And(t.masks[m].Get()), func() { body.trace(t) })
		}, func(r *running) {
			if r.vectors[d]&7 == 1 && r.masks[m] {
				body.run(r)
			}
		}}
	case 1:
		return statement{func(t *tracing) {
			t.k.If(t.scalars[a].Get().Less(t.scalars[b].Get()), func() { body.trace(t) })
		}, func(r *running) {
			if r.scalars[a] < r.scalars[b] {
				body.run(r)
			}
		}}
	}
	return statement{func(t *tracing) {
		t.k.Loop(choose(kind == 2, t.k.Scalar(3), t.scalars[a].Get().And(t.k.Scalar(3))), func(i scalar) {
			body.trace(t)
			t.vectors[d].Set(t.vectors[d].Get().Add(i.Broadcast()))
		})
	}, func(r *running) {
		for i := range choose(kind == 2, 3, r.scalars[a]&3) {
			body.run(r)
			r.vectors[d] += uint32(i)
		}
	}}
}

func (p *program) kernel(k *lanes.Kernel) {
	dst, src, n := streams(k, 4*programWords, 4*programWords)
	in := src.LoadInterleaved(programWords)
	t := &tracing{k: k, array: lanes.NewArray[i32](k, arrayLength)}
	for i := range p.vectors {
		t.vectors = append(t.vectors, lanes.NewVar(in[i%programWords].Add(k.Int(i/8))))
	}
	for i := range p.masks {
		t.masks = append(t.masks, lanes.NewVar(in[i%programWords].Less(k.Int(i))))
	}
	for i := range p.scalars {
		t.scalars = append(t.scalars, lanes.NewVar(n.Plus(i)))
	}
	for i := range arrayLength {
		t.array.Set(i, in[i%programWords])
	}
	p.body.trace(t)
	for i, v := range t.vectors {
		in[i%programWords] = in[i%programWords].Mul(k.Int(3)).Add(v.Get())
	}
	for i, m := range t.masks {
		in[0] = in[0].Add(k.Int(1 << i).Masked(m.Get()))
	}
	for _, s := range t.scalars {
		in[1] = in[1].Mul(k.Int(3)).Add(s.Get().Broadcast())
	}
	dst.StoreInterleaved(in...)
}

// run turns one lane's input into its output.
func (p *program) run(words []uint32, n int) {
	r := &running{}
	for i := range p.vectors {
		r.vectors = append(r.vectors, words[i%programWords]+uint32(i/8))
	}
	for i := range p.masks {
		r.masks = append(r.masks, int(int32(words[i%programWords])) < i)
	}
	for i := range p.scalars {
		r.scalars = append(r.scalars, n+i)
	}
	copy(r.array[:], words)
	p.body.run(r)
	for i, v := range r.vectors {
		words[i%programWords] = words[i%programWords]*3 + v
	}
	for i, m := range r.masks {
		words[0] += choose(m, uint32(1)<<i, 0)
	}
	for _, s := range r.scalars {
		words[1] = words[1]*3 + uint32(s)
	}
}

// edgeWords are the ends of each integer range, shift counts, and special floats and halves.
var edgeWords = []uint32{
	0, 1, 15, 16, 31, 32, 33, 256, 0xFFFFFFFF, 0x7FFFFFFF, 0x80000000, 0x80008000, 0x7FFF7FFF, 0x80808080, 0x7F7F7F7F,
	0x01FFFFFF, 0x7C00, 0x7C01, 0xFC00, 0x3FF, 0x400, 0x007FFFFF, 0x33000000, 0x33000001, 0x387FE000, 0x477FEFFF, 0x477FF000,
	0x3F000000, 0xBF000000, 0x3FC00000, 0x40200000, 0x4EFFFFFF, 0x4F000000, 0xCF000000, 0x7F7FFFFF, 0x7F800000, 0xFF800000, 0x7F800001,
	// (1+2^-12)^2 is a tie in float32, which a tiny addend must break.
	0x3F800800, 0x0D800000, 0x8D800000,
}

func randomWord(r *rand.Rand) uint32 {
	switch r.IntN(4) {
	case 0:
		return edgeWords[r.IntN(len(edgeWords))]
	case 1: // a float of moderate size with a short fraction
		return r.Uint32()&0x807FF000 | uint32(100+r.IntN(50))<<23
	}
	return r.Uint32()
}

func randomWords(n int) []uint32 {
	r := rand.New(rand.NewPCG(*seed, 2))
	words := make([]uint32, n)
	for i := range words {
		words[i] = randomWord(r)
	}
	return words
}

// edgeTriples returns operands for the operations.
func edgeTriples() []uint32 {
	src := randomWords(3 * 2000)
	for _, x := range edgeWords {
		for _, y := range edgeWords {
			src = append(src, x, y, x^y, x, x, y)
		}
	}
	// This product lies just under half the last place of the subnormal that it is added to.
	return append(src, 0x1A000001, 0x19FFFFFE, 0x00400001)
}
