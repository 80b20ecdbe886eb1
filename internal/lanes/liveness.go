package lanes

import (
	"math"
	"slices"
)

// prune drops everything that no store depends on.
func (k *Kernel) prune() {
	var markValue func(v *value)
	use := func(v **value) {
		for (*v).alias != nil {
			*v = (*v).alias
		}
		(*v).useCount++
		markValue(*v)
	}
	useAll := func(args []*value) {
		for i := range args {
			use(&args[i])
		}
	}
	markBlock := func(b *block) {
		for ; b != nil && !b.live; b = b.parent {
			b.live = true
			for _, t := range b.tests() {
				useAll(t.args)
			}
			if b.parent != nil {
				markValue(b.node)
			}
		}
	}
	markValue = func(v *value) {
		if v.live {
			return
		}
		v.live = true
		markBlock(v.block)
		useAll(v.args)
		if p := v.phi; p != nil && v == p.outer {
			markValue(p.inner)
		} else if p != nil {
			use(&p.initial)
			use(&p.next)
		}
	}
	k.root.walk(func(v *value) {
		if v.effect {
			markValue(v)
		}
	})
	k.root.sweep()
}

// walk visits the code of b and of the blocks in it, in order.
func (b *block) walk(visit func(v *value)) {
	for _, v := range b.code {
		visit(v)
		if v.body != nil {
			v.body.walk(visit)
		}
	}
}

func (b *block) sweep() {
	b.code = slices.DeleteFunc(b.code, func(v *value) bool { return !v.live })
	b.phis = slices.DeleteFunc(b.phis, func(p *phi) bool { return !p.inner.live })
	for _, v := range b.code {
		if v.body != nil {
			v.body.sweep()
		}
	}
}

// placement is what the register allocator knows about a value.
type placement struct {
	def  int   // the position of its instruction
	uses []int // ascending; a value from outside a loop is also used at the loop's end
	// feeds is the variable that it becomes at the end of a block.
	feeds *phi

	register int // or none
	spilled  bool
	slot     int // its offset in the frame, if spilled
}

const (
	none  = -1
	never = math.MaxInt
)

func (v *value) lastUse() int {
	if len(v.uses) == 0 {
		return v.def
	}
	return v.uses[len(v.uses)-1]
}

// nextUse returns the first use at or after position.
func (v *value) nextUse(position int) int {
	if i, _ := slices.BinarySearch(v.uses, position); i < len(v.uses) {
		return v.uses[i]
	}
	return never
}

// A timeline numbers a kernel's instructions and finds where each value is used.
type timeline struct {
	position int
	values   []*value
	// weight estimates how often each block uses each value from outside it.
	weight map[*block]map[*value]int
}

func newTimeline(root *block) *timeline {
	t := &timeline{weight: map[*block]map[*value]int{}}
	t.number(root)
	for b, weights := range t.weight {
		for v := range weights {
			if b.loop {
				v.uses = append(v.uses, b.end)
			}
		}
	}
	for _, v := range t.values {
		slices.Sort(v.uses)
	}
	return t
}

func (t *timeline) define(v *value) {
	v.def, v.register = t.position, none
	t.values = append(t.values, v)
}

func (t *timeline) use(in *block, args ...*value) {
	const assumedTrips = 8
	for _, v := range args {
		if v.words != nil && v.uses == nil {
			t.define(v)
			v.def = 0
		}
		v.uses = append(v.uses, t.position)
		weight := assumedTrips
		for b := in; b != v.block; b = b.parent {
			if t.weight[b] == nil {
				t.weight[b] = map[*value]int{}
			}
			t.weight[b][v] += weight
			if b.loop {
				weight *= assumedTrips
			} else {
				weight = (weight + 1) / 2
			}
		}
	}
}

func (t *timeline) number(b *block) {
	t.position++
	b.start = t.position
	if b.enter != nil {
		t.use(b.parent, b.enter.args...)
	}
	for _, p := range b.phis {
		t.use(b.parent, p.initial)
		t.define(p.inner)
	}
	for _, v := range b.code {
		if v.body != nil {
			t.number(v.body)
			continue
		}
		t.position++
		t.use(b, v.args...)
		if !v.effect {
			t.define(v)
		}
	}
	t.position++
	b.end = t.position
	if b.repeat != nil {
		t.use(b, b.repeat.args...)
	}
	for _, p := range b.phis {
		t.use(b, p.next)
		if p.next.block == b {
			p.next.feeds = p
		}
		t.define(p.outer)
	}
}

// pressure returns the most values of a class that are made in b and alive at once.
func (t *timeline) pressure(b *block, c class) int {
	change := make([]int, b.end-b.start+2)
	for _, v := range t.values {
		if v.class == c && v.def >= b.start && v.def < b.end {
			change[v.def-b.start]++
			change[max(v.lastUse(), v.def+1)-b.start]--
		}
	}
	most, alive := 0, 0
	for _, n := range change {
		alive += n
		most = max(most, alive)
	}
	return most
}
