package lanes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// block prints a loop or a branch. The registers are arranged once on entry,
// and put back in that arrangement at the end of the body.
func (a *allocator) block(b *block) {
	a.now = b.start
	inMemory, room := a.plan(b)
	for _, p := range inMemory {
		a.carrier[p] = none
		p.inner.spilled, p.outer.spilled = true, true
		a.storeVariable(p, p.initial)
	}
	// Nothing between a test and its jump changes the flags.
	a.test(b.enter)
	inRegisters := slices.DeleteFunc(slices.Clone(b.phis), func(p *phi) bool { return slices.Contains(inMemory, p) })
	a.enter(b, inRegisters, room)
	var arrangement [classCount][]*value
	for c := range classCount {
		arrangement[c] = slices.Clone(a.holder[c])
	}
	if b.enter != nil {
		a.jump(b.enter.jump^1, b.end)
	}
	if b.loop {
		a.label(b.start)
	}
	for _, p := range inRegisters {
		a.store(p.inner)
	}
	a.release()

	a.code(b)

	a.now = b.end
	for _, p := range inMemory {
		a.storeVariable(p, p.next)
	}
	a.test(b.repeat)
	a.restore(b, arrangement)
	if b.loop {
		a.jump(b.repeat.jump, b.start)
	}
	if b.enter != nil {
		a.label(b.end)
	}
	for _, p := range inRegisters {
		a.store(p.outer)
	}
	a.release()
}

func (a *allocator) test(t *test) {
	if t != nil {
		a.instruction(t.text, t.args, nil)
		a.pinned = [classCount]uint64{}
	}
}

func (a *allocator) label(position int) { fmt.Fprintf(&a.out, "l%d:\n", position) }

func (a *allocator) jump(c comparison, position int) {
	a.print(fmt.Sprintf("%s l%d", a.m.jumps[c], position))
}

func (a *allocator) storeVariable(p *phi, v *value) {
	a.load(v)
	a.print(a.m.spill[v.class], a.name(v.class, v.register), a.home(p.inner))
	a.pinned = [classCount]uint64{}
}

// plan returns the variables that b has no registers for, and how many
// registers of each class it leaves for values from outside.
func (a *allocator) plan(b *block) (inMemory []*phi, room [classCount]int) {
	latestFirst := slices.Clone(b.phis)
	slices.SortStableFunc(latestFirst, func(p, q *phi) int {
		return cmp.Compare(q.inner.nextUse(b.start), p.inner.nextUse(b.start))
	})
	for c := range classCount {
		// One register stays free for loads and copies.
		room[c] = len(a.holder[c]) - a.pressure(b, c) - 1
	}
	for _, p := range latestFirst {
		if c := p.inner.class; room[c] < 0 {
			room[c]++
			inMemory = append(inMemory, p)
		}
	}
	return inMemory, room
}

// residents returns the values from outside a loop that stay in registers:
// those that it uses most, then those that are there already.
func (a *allocator) residents(b *block, room [classCount]int) []*value {
	weight := a.weight[b]
	candidates := slices.SortedFunc(maps.Keys(weight), func(x, y *value) int {
		return cmp.Or(cmp.Compare(weight[y], weight[x]), cmp.Compare(x.id, y.id))
	})
	for c := range classCount {
		for _, v := range a.holder[c] {
			if v != nil && weight[v] == 0 && !a.dies(v) {
				candidates = append(candidates, v)
			}
		}
	}
	return slices.DeleteFunc(candidates, func(v *value) bool {
		room[v.class]--
		return room[v.class] < 0
	})
}

// enter arranges the registers for b.
func (a *allocator) enter(b *block, phis []*phi, room [classCount]int) {
	stays := func(v *value) bool { return !a.dies(v) }
	var residents []*value
	if b.loop {
		residents = a.residents(b, room)
		stays = func(v *value) bool { return slices.Contains(residents, v) }
	}
	a.evictIf(func(v *value) bool {
		return !stays(v) && !slices.ContainsFunc(phis, func(p *phi) bool { return p.initial == v })
	})
	// A variable takes over its initial value's register where it can.
	source := map[*value]*value{}
	for _, p := range phis {
		if v := p.initial; v.register != none && !stays(v) {
			a.hold(v.register, p.inner)
			a.load(p.inner)
			source[v] = p.inner
		}
	}
	for _, p := range phis {
		if p.inner.register == none {
			r := a.take(p.inner.class)
			a.copyTo(r, cmp.Or(source[p.initial], p.initial))
			a.hold(r, p.inner)
		}
		a.carrier[p] = p.inner.register
	}
	for _, v := range residents {
		a.load(v)
	}
}

// restore puts the registers back as they were on entry to b, with each
// variable's new value in place of its old.
func (a *allocator) restore(b *block, arrangement [classCount][]*value) {
	for c, holders := range arrangement {
		wanted := make([]*value, len(holders))
		for r, v := range holders {
			switch {
			case v == nil:
			case v.block == b:
				wanted[r], holders[r] = v.phi.next, v.phi.outer
			case b.loop || !a.dies(v):
				wanted[r] = v
			default:
				holders[r] = nil
			}
		}
		a.shuffle(class(c), wanted)
		for r := range holders {
			a.evict(class(c), r)
		}
		for r, v := range holders {
			if v != nil {
				a.hold(r, v)
			}
		}
	}
}

// shuffle puts wanted[r] in each register r, as if all at once.
func (a *allocator) shuffle(c class, wanted []*value) {
	from := make([]int, len(wanted)) // the source of each pending move
	for r, v := range wanted {
		from[r] = none
		if v != nil && v.register != r {
			from[r] = v.register
		}
	}
	const swapped = -2
	for {
		ready, blocked := none, none
		for r, source := range from {
			if source != none && slices.Contains(from, r) {
				blocked = r
			} else if source != none {
				ready = r
			}
		}
		if ready == none && blocked == none {
			break
		}
		switch {
		case ready == none: // only cycles remain
			a.print(a.m.spill[c], a.name(c, blocked), a.frameAddress(a.swapSlot()))
			from[slices.Index(from, blocked)] = swapped
			continue
		case from[ready] == swapped:
			a.print(a.m.spill[c], a.frameAddress(a.swapSlot()), a.name(c, ready))
		default:
			a.copyTo(ready, wanted[ready])
		}
		from[ready] = none
	}
	for r, v := range wanted {
		if v != nil && v.register == none {
			a.copyTo(r, v)
		}
	}
}
