package lanes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// An allocator assigns registers and prints a kernel's assembly. When it runs
// out, it evicts the value whose next use is farthest. Eviction itself is
// free: a value that is ever needed from memory is stored where it is made.
type allocator struct {
	*timeline
	m      *machine
	k      *Kernel
	pool   *pool
	out    strings.Builder
	now    int
	holder [classCount][]*value
	pinned [classCount]uint64 // registers that the current instruction needs
	// carrier is each open block's variables' register, or none for memory.
	carrier map[*phi]int
}

// allocate returns the body of k's function and the size of its frame.
func (m *machine) allocate(k *Kernel, pool *pool) (text string, frame int) {
	t := newTimeline(k.root)
	// The first pass finds the spilled values, and the second stores them.
	for range 2 {
		a := &allocator{timeline: t, m: m, k: k, pool: pool, now: k.root.start, carrier: map[*phi]int{}}
		for c := range classCount {
			a.holder[c] = make([]*value, len(a.m.registers[c]))
		}
		for _, v := range t.values {
			v.register = none
		}
		a.code(k.root)
		text, frame = a.out.String(), a.assignSlots()
	}
	return text, frame
}

// assignSlots gives each spilled value a place in the frame, reusing dead ones'.
func (a *allocator) assignSlots() (frame int) {
	first := a.swapSlot() + a.k.vectorBytes()
	var busyUntil []int
	for _, v := range a.values {
		if !v.spilled {
			continue
		}
		end := v.lastUse()
		if p := v.phi; p != nil && a.carrier[p] == none {
			if v == p.outer {
				v.slot = p.inner.slot
				continue
			}
			end = p.outer.lastUse()
		}
		i := slices.IndexFunc(busyUntil, func(until int) bool { return until < v.def })
		if i < 0 {
			i, busyUntil = len(busyUntil), append(busyUntil, 0)
		}
		busyUntil[i], v.slot = end, first+i*a.k.vectorBytes()
	}
	if !strings.Contains(a.out.String(), a.m.frame) {
		return 0
	}
	return first + len(busyUntil)*a.k.vectorBytes()
}

// swapSlot is where a register waits while a cycle of moves is resolved.
func (a *allocator) swapSlot() int { return a.k.scratchBytes() }

func (a *allocator) code(b *block) {
	for _, v := range b.code {
		if v.body != nil {
			a.block(v.body)
			continue
		}
		a.now++
		if v.effect {
			a.instruction(v.text, v.args, nil)
		} else {
			a.now = v.def
			a.instruction(v.text, v.args, v)
		}
		a.release()
	}
}

func (a *allocator) print(format string, args ...string) {
	for i, s := range args {
		format = strings.ReplaceAll(format, fmt.Sprintf("{%d}", i), s)
	}
	for line := range strings.SplitSeq(format, "; ") {
		if line[0] == ' ' {
			continue // a copy, which tying its operand has done
		}
		if a.m.encode != nil {
			line = a.m.encode(line)
		}
		a.out.WriteString("\t" + line + "\n")
	}
}

func (a *allocator) name(c class, register int) string { return a.m.registers[c][register] }

func (a *allocator) frameAddress(offset int) string {
	return fmt.Sprintf("%d(%s)", offset, a.m.frame)
}

// home returns the address of v in memory.
func (a *allocator) home(v *value) string {
	if v.words == nil {
		v.spilled = true
		return a.frameAddress(v.slot)
	}
	words := v.words
	if a.broadcasts(v) {
		words = words[:1]
	}
	return fmt.Sprintf(a.m.inPool, a.pool.offset(words))
}

// broadcasts reports whether the pool holds only one word of v.
func (a *allocator) broadcasts(v *value) bool {
	_, splat := v.splatWord()
	return splat && a.m.broadcastWord != ""
}

// copyTo puts v in a register, without recording that it is there.
func (a *allocator) copyTo(register int, v *value) {
	to := a.name(v.class, register)
	switch {
	case v.register == register:
	case v.isZero():
		a.print(a.m.zero, to)
	case v.register != none:
		a.print(a.m.move[v.class], a.name(v.class, v.register), to)
	case a.broadcasts(v):
		a.print(a.m.broadcastWord, a.home(v), to)
	default:
		a.print(a.m.spill[v.class], a.home(v), to)
	}
}

func (a *allocator) hold(register int, v *value) {
	a.evict(v.class, register)
	a.holder[v.class][register], v.register = v, register
}

func (a *allocator) evict(c class, register int) {
	if v := a.holder[c][register]; v != nil {
		v.register, a.holder[c][register] = none, nil
	}
}

// take empties and pins a register.
func (a *allocator) take(c class) int {
	best, farthest := none, -1
	for r, v := range a.holder[c] {
		distance := never
		switch {
		case a.pinned[c]>>r&1 != 0:
			continue
		case v != nil && v.words != nil:
			// A constant comes back without having been stored.
			distance = 2 * min(v.nextUse(a.now)-a.now, a.position)
		case v != nil:
			distance = min(v.nextUse(a.now)-a.now, a.position)
		}
		if distance > farthest {
			best, farthest = r, distance
		}
	}
	a.evict(c, best)
	a.pinned[c] |= 1 << best
	return best
}

// load brings v into a register and pins it.
func (a *allocator) load(v *value) {
	if v.register == none {
		r := a.take(v.class)
		a.copyTo(r, v)
		a.hold(r, v)
	}
	a.pinned[v.class] |= 1 << v.register
}

// release unpins all registers and frees those of dead values.
func (a *allocator) release() {
	a.pinned = [classCount]uint64{}
	a.evictIf(a.dies)
}

func (a *allocator) evictIf(leaves func(v *value) bool) {
	for c := range classCount {
		for r, v := range a.holder[c] {
			if v != nil && leaves(v) {
				a.evict(c, r)
			}
		}
	}
}

func (a *allocator) dies(v *value) bool { return v.lastUse() <= a.now }

// store writes a new value to its slot, if it has one.
func (a *allocator) store(v *value) {
	if v.spilled {
		a.print(a.m.spill[v.class], a.name(v.class, v.register), a.home(v))
	}
}

// choose returns the variant that needs the fewest loads and copies.
func (a *allocator) choose(text string, args []*value, result *value) variant {
	variants := parseVariants(text)
	for i, v := range variants {
		if v.memory != none && a.broadcasts(args[v.memory]) && !takesBroadcast(v.text) {
			variants[i].memory = none
		}
	}
	cost := func(v variant) int {
		total := 0
		for i, arg := range args {
			switch {
			case arg.register == none && i != v.memory:
				total += 4
			case i == v.tied && !a.dies(arg):
				total += 3
			case i == v.tied && arg.register != a.preferred(result):
				total++
			}
		}
		return total
	}
	return slices.MinFunc(variants, func(x, y variant) int { return cmp.Compare(cost(x), cost(y)) })
}

// preferred returns the register that v should end its block in, or none.
func (a *allocator) preferred(v *value) int {
	if v.feeds == nil {
		return none
	}
	return a.carrier[v.feeds]
}

// instruction prints one template. result may be nil.
func (a *allocator) instruction(text string, args []*value, result *value) {
	chosen := a.choose(text, args, result)
	for _, v := range args {
		if v.register != none {
			a.load(v) // pins it before any load can evict it
		}
	}
	for i, v := range args {
		if i != chosen.memory && i != chosen.tied {
			a.load(v)
		}
	}
	names := map[byte]string{}
	for i, v := range args {
		switch {
		case v.register != none:
			names[byte('0'+i)] = a.name(v.class, v.register)
		case i == chosen.memory:
			names[byte('0'+i)] = a.home(v)
			if a.broadcasts(v) {
				chosen.text = broadcasting(chosen.text)
			}
		}
	}
	for _, spare := range []struct {
		name  string
		class class
	}{{"{t}", vectorClass}, {"{k}", maskClass}} {
		if strings.Contains(chosen.text, spare.name) {
			names[spare.name[1]] = a.name(spare.class, a.take(spare.class))
		}
	}
	if result != nil {
		a.hold(a.destination(chosen, args, result), result)
		names['d'] = a.name(result.class, result.register)
	}
	a.print(expand(chosen.text, func(name byte, suffix string) string {
		switch suffix {
		case "d":
			return names['d']
		case "x", "y", "f":
			return strings.ToUpper(suffix) + names[name][1:]
		}
		return names[name]
	}))
	if result != nil {
		a.store(result)
	}
}

// destination picks the result's register, and fills it if the instruction reads it.
func (a *allocator) destination(chosen variant, args []*value, result *value) int {
	c := result.class
	if chosen.tied != none {
		if v := args[chosen.tied]; v.register != none && a.dies(v) {
			return v.register
		}
	} else if !strings.Contains(chosen.text, ";") {
		// One instruction reads all its operands before it writes.
		a.release()
	}
	r := a.preferred(result)
	if r == none || a.holder[c][r] != nil || a.pinned[c]>>r&1 != 0 {
		r = a.take(c)
	}
	if chosen.tied != none {
		a.copyTo(r, args[chosen.tied])
	}
	return r
}
