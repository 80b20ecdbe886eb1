package lanes

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/internal/lanes/spirv"
)

// This file is the printer of SPIR-V. Package spirv says how a kernel finds its items and arguments.

// The names under which a shader's kernel reads which item it does, and which lane of the dispatch it is.
const itemName, laneName = "#item", "#lane"

type spirvPrinter struct {
	spirvBuilder
	k        *Kernel
	function spirv.Function
	values   map[*value]operand
	params   map[string]operand // a value, or the place of a slice's first word
	tables   map[string]int     // where each starts among the function's
	label    operand            // of the code that is being added
}

func newSpirvPrinter(k *Kernel, name string) *spirvPrinter {
	return &spirvPrinter{
		spirvBuilder: newSpirvBuilder(), k: k, function: spirv.Function{Name: name},
		values: map[*value]operand{}, params: map[string]operand{}, tables: map[string]int{},
	}
}

// shaderFunction prints a kernel that was traced for shader.
func (k *Kernel) shaderFunction(name string) *spirv.Function {
	p := newSpirvPrinter(k, name)
	for _, size := range k.arrays {
		p.function.Arrays = append(p.function.Arrays, uint32(size/4))
	}
	p.start()
	group := p.emit(spirv.OpLoad, spirv.Word, p.emit(spirv.OpAccessChain, spirv.InputPointer, literal(spirv.GroupID), wordConstant(0)))
	inGroup, size := p.emit(spirv.OpLoad, spirv.Word, literal(spirv.LaneID)), wordConstant(spirv.GroupLanes)
	lane := p.spell("x*y + z", group, size, inGroup)
	// Without a list these read word 0, and do not use it.
	listed := p.spell("x != 0", p.launch("Groups"))
	header := p.read(p.spell("Select(x, y+z, 0)", listed, p.launch("Groups"), group))
	args := p.read(p.spell("x + Select(y, z>>8, 0)", p.launch("Ways"), listed, header))
	count := p.spell("Select(x, y&0xFF, z-w*n)", listed, header, p.launch("Count"), group, size)
	p.branch(p.spell("x < y && z != 0", inGroup, count, args), func() {
		fromList := p.read(p.spell("Select(x, y+z, 0)", listed, p.launch("List"), lane))
		p.params[laneName], p.params[itemName] = lane, p.spell("Select(x, y, z+w)", listed, fromList, p.launch("First"), lane)
		owner := p.spell("Select(x != 0, y, z)", p.launch("Lanes"), p.read(p.spell("Select(x != 0, x+y, 0)", p.launch("Lanes"), lane)), lane)
		p.readParams(args, p.spell("x&Not(y)*z + x&y", owner, wordConstant(spirv.GroupLanes-1), p.launch("WorkWords")))
		p.body(k.root)
	})
	p.function.Code = p.finish()
	return &p.function
}

// launch reads a field of [spirv.Launch].
func (p *spirvPrinter) launch(name string) operand {
	field, _ := reflect.TypeFor[spirv.Launch]().FieldByName(name)
	pointer := p.pure(spirvInstruction{spirv.OpAccessChain, spirv.LaunchPointer}, literal(spirv.LaunchBlock), wordConstant(field.Index[0]))
	return p.pure(spirvInstruction{spirv.OpLoad, spirv.Word}, pointer)
}

func (p *spirvPrinter) pointer(buffer spirv.ID, place operand) operand {
	return p.pure(spirvInstruction{spirv.OpAccessChain, spirv.BufferPointer}, literal(buffer), wordConstant(0), place)
}

// read returns a word that no invocation changes.
func (p *spirvPrinter) read(place operand) operand {
	return p.pure(spirvInstruction{spirv.OpLoad, spirv.Word}, p.pointer(spirv.ReadOnlyData, place))
}

const tablesName = "#tables"

func (p *spirvPrinter) readParams(args, work operand) {
	count := 0
	next := func() operand {
		count++
		return p.read(p.spell("x + y", args, wordConstant(count-1)))
	}
	p.params[tablesName] = next()
	for _, q := range p.k.params {
		switch {
		case q.element.work:
			p.params[q.name] = work
		case q.isSlice():
			p.params[q.name] = p.spell("x + y*z", next(), next(), p.params[itemName])
		case q.goType == "float32":
			p.params[q.name] = p.spell("Float(x)", next())
		default:
			p.params[q.name] = next()
		}
	}
}

func (p *spirvPrinter) operands(args []*value) []operand {
	operands := make([]operand, len(args))
	for i, a := range args {
		operands[i] = p.values[a]
	}
	return operands
}

func (p *spirvPrinter) body(b *block) {
	for _, v := range b.code {
		switch {
		case v.body == nil:
			p.values[v] = p.instruction(&v.instruction)
		case v.body.loop:
			p.loop(v.body)
		default:
			p.conditional(v.body)
		}
	}
}

func (p *spirvPrinter) instruction(in *instruction) operand {
	args := p.operands(in.args)
	switch in.op {
	case constant:
		return wordConstant(int(in.words[0]))
	case intParam, wordParam, floatParam:
		return p.params[in.name]
	case load, broadcast, loadScalar:
		return p.emit(spirv.OpLoad, spirv.Word, p.address(in))
	case store:
		return p.emit(spirv.OpStore, 0, p.address(in), args[0])
	case fetchAndAdd:
		const deviceScope, relaxed = 1, 0
		return p.emit(spirv.OpAtomicIAdd, spirv.Word, p.address(in), wordConstant(deviceScope), wordConstant(relaxed), args[0])
	case lookUpWord:
		return p.read(p.spell("x + y&z", p.table(in.name), args[0], wordConstant(in.n[0])))
	case shuffleLane:
		return p.spell(strings.ReplaceAll(spellShuffle(in.n), "{0}", "x"), args...)
	case lookUpBytes:
		entries := p.table(p.k.file.table(intWords(in.n)))
		entry := func(shift int) operand { return p.read(p.spell("x + y>>z&15", entries, args[0], wordConstant(shift))) }
		return p.spell("x | y<<8 | z<<16 | w<<24", entry(0), entry(8), entry(16), entry(24))
	}
	template := p.spellingFor(in.op, args)
	for _, n := range in.n {
		args = append(args, wordConstant(n))
	}
	return p.spell(template, args...)
}

func (p *spirvPrinter) spellingFor(o op, args []operand) string {
	masks := 0
	for i, a := range args {
		if _, ok := p.truths[a]; ok {
			masks |= 1 << i
		}
	}
	if o == xor && masks == 1 && args[1] == wordConstant(-1) {
		return "mask(LogicalNot(truth(x)))"
	}
	if template, ok := maskSpellings[o][masks]; ok {
		return template
	}
	return spirvSpellings[o]
}

// table returns the place of a table of the file.
func (p *spirvPrinter) table(name string) operand {
	if _, ok := p.tables[name]; !ok {
		p.tables[name] = len(p.function.Tables)
		i := slices.IndexFunc(p.k.file.tables, func(t []uint32) bool { return p.k.file.table(t) == name })
		p.function.Tables = append(p.function.Tables, p.k.file.tables[i]...)
	}
	return p.spell("x + y", p.params[tablesName], wordConstant(p.tables[name]))
}

// address returns a pointer to what an instruction reads or writes.
func (p *spirvPrinter) address(in *instruction) operand {
	if in.at.offset%4 != 0 {
		panic("lanes: a shader's words must lie at multiples of four bytes")
	}
	index, name := wordConstant(in.at.offset/4), in.at.memory.name
	if in.at.hasBase {
		index = p.spell("x + y", p.inWords(in.args[len(in.args)-1]), index)
	}
	switch in.at.memory.place {
	case inTable:
		return p.pointer(spirv.ReadOnlyData, p.spell("x + y", p.table(name), index))
	case inScratch:
		array := spirv.FirstArray
		for name != arrayName(int(array-spirv.FirstArray)) {
			array++
		}
		return p.pure(spirvInstruction{spirv.OpAccessChain, spirv.PrivatePointer}, literal(array), index)
	}
	switch q := p.k.params[slices.IndexFunc(p.k.params, func(q *param) bool { return q.name == name })]; {
	case q.element.work:
		return p.pointer(spirv.Work, p.spell("x + y*z", p.params[name], index, wordConstant(spirv.GroupLanes)))
	case q.writes:
		return p.pointer(spirv.Data, p.spell("x + y", p.params[name], index))
	}
	return p.pointer(spirv.ReadOnlyData, p.spell("x + y", p.params[name], index))
}

// inWords returns a quarter of a number of bytes, if it can without multiplying by four first.
func (p *spirvPrinter) inWords(bytes *value) operand {
	switch {
	case !isWholeWords(bytes):
		return p.spell("ShiftSigned(x, 2)", p.values[bytes])
	case bytes.op == scalarAdd:
		return p.spell("x + y", p.inWords(bytes.args[0]), p.inWords(bytes.args[1]))
	}
	return p.spell("x * y", p.values[bytes.args[0]], wordConstant(bytes.n[0]/4))
}

func isWholeWords(v *value) bool {
	return v.op == scalarTimes && v.n[0]%4 == 0 || v.op == scalarAdd && isWholeWords(v.args[0]) && isWholeWords(v.args[1])
}

// start begins a basic block. What branches to it from before is filled in afterwards.
func (p *spirvPrinter) start() operand {
	p.label = p.emit(spirv.OpLabel, 0)
	return p.label
}

// goOn ends a basic block with a branch to the next.
func (p *spirvPrinter) goOn() operand {
	p.emit(spirv.OpBranch, 0, operand{Kind: spirv.Result, Word: uint32(len(p.code) + 1)})
	return p.start()
}

func (p *spirvPrinter) fill(at operand, operands ...operand) { p.code[at.Word].Operands = operands }

func (p *spirvPrinter) condition(t *test, args []*value) operand {
	operands := p.operands(args)
	if t.op == anySet {
		return p.spell("truth(x)", operands...)
	}
	for _, n := range t.n {
		operands = append(operands, wordConstant(n))
	}
	return p.spell(fmt.Sprint("x", goComparisons[t.jump], "y"), operands...)
}

// branch runs body if a truth holds, and returns the two basic blocks that lead on from there.
func (p *spirvPrinter) branch(truth operand, body func()) (skipped, taken operand) {
	skipped = p.label
	merge, split := p.emit(spirv.OpSelectionMerge, 0), p.emit(spirv.OpBranchConditional, 0)
	inside := p.start()
	p.scoped(body)
	taken = p.label
	after := p.goOn()
	p.fill(merge, after, literal(0))
	p.fill(split, truth, inside, after)
	return skipped, taken
}

func (p *spirvPrinter) conditional(b *block) {
	for _, x := range b.phis {
		p.values[x.inner] = p.values[x.initial]
	}
	skipped, taken := p.branch(p.condition(b.enter, b.enter.args), func() { p.body(b) })
	for _, x := range b.phis {
		p.values[x.outer] = p.emit(spirv.OpPhi, p.typeOf(p.values[x.initial]), p.values[x.initial], skipped, p.values[x.next], taken)
	}
}

func (p *spirvPrinter) loop(b *block) {
	before := p.label
	header := p.goOn()
	for _, x := range b.phis {
		p.values[x.inner] = p.emit(spirv.OpPhi, p.typeOf(p.values[x.initial]))
		p.values[x.outer] = p.values[x.inner]
	}
	// The counter is the last variable, and the loop's test is on its next value.
	more := p.condition(b.repeat, append([]*value{b.phis[len(b.phis)-1].inner}, b.repeat.args[1:]...))
	merge, split := p.emit(spirv.OpLoopMerge, 0), p.emit(spirv.OpBranchConditional, 0)
	inside := p.start()
	p.scoped(func() { p.body(b) })
	again := p.goOn()
	p.emit(spirv.OpBranch, 0, header)
	after := p.start()
	p.fill(merge, after, again, loopControl(b))
	p.fill(split, more, inside, after)
	for _, x := range b.phis {
		p.fill(p.values[x.inner], p.values[x.initial], before, p.values[x.next], again)
	}
}

// loopControl asks for a short innermost loop over arrays to be unrolled, since only then can they stay in registers.
func loopControl(b *block) operand {
	const none, unroll, longest = 0, 1, 16
	innermost, usesArrays := true, false
	b.walk(func(v *value) {
		innermost = innermost && (v.body == nil || !v.body.loop)
		usesArrays = usesArrays || v.at != nil && v.at.memory.place == inScratch
	})
	if innermost && usesArrays && b.repeat.op == compareWithConstant && b.repeat.n[0] <= longest {
		return literal(unroll)
	}
	return literal(none)
}
