package lanes

import (
	"fmt"
	"strings"
)

// This file is the printer of portable Go. A value is a uint32, a float32, an int16 or an int.

var portable = &target{lanes: 1, intBytes: 8, spellings: goSpellings}

// In a large kernel Go inlines only the very smallest functions of package lane,
// so an expression is better than a call.
var goSpellings = map[op]string{
	copyValue: "{0}", intParam: "{name}", wordParam: "{name}", floatParam: "{name}",
	floatBits: "lane.Bits({0})", bitsFloat: "lane.Float({0})",

	// The conversions keep a product from being fused with a later sum.
	addFloat: "{0} + {1}", subFloat: "{0} - {1}", mulFloat: "float32({0} * {1})", divFloat: "float32({0} / {1})",
	sqrtFloat: "lane.Sqrt({0})", minFloat: "lane.Min({0}, {1})", maxFloat: "lane.Max({0}, {1})",
	mulAdd: "lane.MulAdd({0}, {1}, {2})", mulSub: "lane.MulAdd({0}, {1}, -{2})", negMulAdd: "lane.MulAdd(-{0}, {1}, {2})",
	roundToEven: "lane.RoundToEven({0})", floor: "lane.Floor({0})",
	greaterFloat: "lane.Mask({0} > {1})", greaterEqualFloat: "lane.Mask({0} >= {1})",
	equalFloat: "lane.Mask({0} == {1})", notEqualFloat: "lane.Mask({0} != {1})",
	intToFloat: "float32(int32({0}))", truncateToInt: "lane.ToInt32({0})", roundToInt: "lane.RoundToInt32({0})",
	floatToHalf: "lane.ToHalf({0})", halfToFloat: "lane.FromHalf({0})",

	add32: "{0} + {1}", sub32: "{0} - {1}", mul32: "{0} * {1}", abs32: "lane.Abs32({0})", onesCount: "lane.OnesCount({0})",
	min32: "uint32(min(int32({0}), int32({1})))", max32: "uint32(max(int32({0}), int32({1})))", minUnsigned32: "min({0}, {1})",
	shiftLeft32: "{0} << %d", shiftRight32: "uint32(int32({0}) >> %d)", shiftRightUnsigned32: "{0} >> %d",
	shiftLeftBy: "{0} << {1}", shiftRightBy: "uint32(int32({0}) >> {1})", shiftRightUnsignedBy: "{0} >> {1}",
	greater32: "lane.Mask(int32({0}) > int32({1}))", equal32: "lane.Mask({0} == {1})",
	and: "{0} & {1}", or: "{0} | {1}", xor: "{0} ^ {1}", andNot: "{0} &^ {1}", bitSelect: "{1} ^ ({0}^{1})&{2}",
	lookUpWord: "{name}[{0}&%d]",

	lowHalf:                "int16({0})",
	highHalf:               "int16({0} >> 16)",
	joinHalves:             "uint32(uint16({0})) | uint32({1})<<16",
	dotHalves:              "uint32(int32({0})*int32({1}) + int32({2})*int32({3}))",
	addSaturated16:         "lane.Saturate16(int32({0}) + int32({1}))",
	subSaturated16:         "lane.Saturate16(int32({0}) - int32({1}))",
	addSaturatedUnsigned16: "{0} + int16(min(^uint16({0}), uint16({1})))",
	subSaturatedUnsigned16: "{0} - int16(min(uint16({0}), uint16({1})))",
	mulHigh16:              "int16(int32({0}) * int32({1}) >> 16)",
	mulHighUnsigned16:      "int16(uint32(uint16({0})) * uint32(uint16({1})) >> 16)",
	mulHighRounded16:       "int16((int32({0})*int32({1}) + 1<<14) >> 15)",
	greater16:              "int16((int32({1}) - int32({0})) >> 31)",
	equal16:                "int16(lane.Mask({0} == {1}))",

	add16: "{0} + {1}", sub16: "{0} - {1}", mul16: "{0} * {1}", min16: "min({0}, {1})", max16: "max({0}, {1})", abs16: "max({0}, -{0})",
	shiftLeft16: "{0} << %d", shiftRight16: "{0} >> %d", shiftRightUnsigned16: "int16(uint16({0}) >> %d)",

	add8: "lane.Add8({0}, {1})", sub8: "lane.Sub8({0}, {1})", subSaturated8: "lane.SubSaturated8({0}, {1})",
	min8: "lane.Min8({0}, {1})", max8: "lane.Max8({0}, {1})", average8: "lane.Average8({0}, {1})",
	greater8: "lane.Greater8({0}, {1})", equal8: "lane.Equal8({0}, {1})",
	pickInLane: "lane.Pick({0}, {1})", shuffleLane: computed, lookUpBytes: computed,

	load: "lane.Load32(@)", broadcast: "lane.Load32(@)", store: "lane.Store32(@, {0})", loadScalar: "int(int32(lane.Load32(@)))",
	loadBytes1: "lane.Load8(@)", loadBytes2: "lane.Load16(@)", loadBytes3: "lane.Load24(@)",
	storeBytes1: "lane.Store8(@, {0})", storeBytes2: "lane.Store16(@, {0})", storeBytes3: "lane.Store24(@, {0})",

	scalarConstant: "%d", scalarPlus: "{0} + %d", scalarTimes: "{0} * %d", scalarShiftRight: "{0} >> %d",
	scalarAdd: "{0} + {1}", scalarMul: "{0} * {1}", scalarAnd: "{0} & {1}",
	scalarBroadcast: "uint32({0})", getLane: "int(int32({0}))",
	compareScalars: "{0} %s {1}", compareWithConstant: "{0} %s %d", anySet: "{0} %s 0",
}

var goComparisons = [...]string{equal: "==", notEqual: "!=", less: "<", greaterEqual: ">=", greater: ">", lessEqual: "<="}

func spellGo(in *instruction) string {
	switch {
	case in.op == constant:
		return fmt.Sprintf("uint32(%#x)", in.words[0])
	case in.op == shuffleLane:
		return spellShuffle(in.n)
	case in.op == lookUpBytes:
		table := ""
		for _, b := range in.n {
			table += fmt.Sprintf(`\x%02x`, b)
		}
		return `lane.Lookup8("` + table + `", {0})`
	case in.at != nil && in.at.scale != 0:
		panic("lanes: Go has no scaled index")
	case in.at != nil:
		index := fmt.Sprint(in.at.offset)
		if in.at.hasBase {
			index = strings.TrimSuffix(fmt.Sprintf("{%d}%+d", len(in.args)-1, in.at.offset), "+0")
		}
		return strings.Replace(goSpellings[in.op], "@", in.at.memory.inGo()+", "+index, 1)
	}
	return in.fill(goSpellings[in.op])
}

// inGo returns the memory as a slice of bytes.
func (m memory) inGo() string {
	return fmt.Sprintf([...]string{inParam: "%s", inTable: "lane.Bytes(%s[:])", inScratch: "%s[:]"}[m.place], m.name)
}

// spellShuffle moves each byte of a word from its place in from. Bytes that move the same distance share a shift.
func spellShuffle(from []int) string {
	var terms []string
	for distance := -3; distance <= 3; distance++ {
		var mask uint32
		for i, source := range from {
			if source >= 0 && i-source == distance {
				mask |= 0xFF << (8 * i)
			}
		}
		shift := fmt.Sprint("<<", 8*distance)
		if distance <= 0 {
			shift = fmt.Sprint(">>", -8*distance)
		}
		if mask != 0 {
			terms = append(terms, fmt.Sprintf("{0}%s&%#x", shift, mask))
		}
	}
	return strings.Join(terms, " | ")
}

// A goPrinter prints a kernel as plain Go.
type goPrinter struct {
	out   strings.Builder
	names map[*value]string // a variable, or the expression of a value that has none
	count int
}

// portableBody returns the statements of k's function.
func (k *Kernel) portableBody() string {
	k.root.spellAll(spellGo)
	p := &goPrinter{names: map[*value]string{}}
	p.code(k.root)
	arrays := ""
	for i, size := range k.arrays {
		if strings.Contains(p.out.String(), fmt.Sprintf("array%d[", i)) {
			arrays += fmt.Sprintf("var array%d [%d]byte\n", i, size)
		}
	}
	return arrays + p.out.String()
}

func (p *goPrinter) declare(v *value, expression string) {
	p.names[v] = fmt.Sprint("v", p.count)
	p.count++
	fmt.Fprintf(&p.out, "%s := %s\n", p.names[v], expression)
}

func (p *goPrinter) expand(text string, args []*value) string {
	for i, a := range args {
		slot, name := fmt.Sprintf("{%d}", i), p.names[a]
		if strings.ContainsAny(name, " &") && !isCall(a.text) && !isArgument(text, slot) {
			name = "(" + name + ")"
		}
		text = strings.ReplaceAll(text, slot, name)
	}
	return text
}

// isCall reports whether a template is one call or conversion.
func isCall(text string) bool {
	name, _, _ := strings.Cut(text, "(")
	return strings.HasSuffix(text, ")") && !strings.ContainsAny(name, " {")
}

// isArgument reports whether slot is a whole argument of a call in text.
func isArgument(text, slot string) bool {
	before, after, _ := strings.Cut(text, slot)
	return (strings.HasSuffix(before, "(") || strings.HasSuffix(before, ", ")) && strings.IndexAny(after, ",)") == 0
}

func (p *goPrinter) condition(t *test, c comparison) string {
	return p.expand(strings.Replace(t.text, "%s", goComparisons[c], 1), t.args)
}

// longestNested is the length up to which an expression is written inside its user.
const longestNested = 80

// nestable returns the values of b that can be computed inside their only user.
// Constants keep a variable, or Go would refuse those that overflow.
func nestable(b *block) map[*value]bool {
	nested := map[*value]bool{}
	for _, v := range b.code {
		for i, a := range v.args {
			nested[a] = a.useCount == 1 && len(a.args) > 0 && a.at == nil && strings.Count(v.text, fmt.Sprintf("{%d}", i)) == 1
		}
	}
	return nested
}

func (p *goPrinter) code(b *block) {
	nested := nestable(b)
	for _, v := range b.code {
		switch {
		case v.body != nil:
			p.block(v.body)
		case v.effect:
			p.out.WriteString(p.expand(v.text, v.args) + "\n")
		default:
			if p.names[v] = p.expand(v.text, v.args); !nested[v] || len(p.names[v]) > longestNested {
				p.declare(v, p.names[v])
			}
		}
	}
}

func (p *goPrinter) block(b *block) {
	for _, x := range b.phis {
		p.declare(x.inner, p.names[x.initial])
		p.names[x.outer] = p.names[x.inner]
	}
	if b.loop {
		// The counter is the last variable, and the loop's test is on its next value.
		counter := b.phis[len(b.phis)-1]
		first := *b.repeat
		first.args = append([]*value{counter.inner}, first.args[1:]...)
		fmt.Fprintf(&p.out, "for %s {\n", p.condition(&first, first.jump))
	} else {
		fmt.Fprintf(&p.out, "if %s {\n", p.condition(b.enter, b.enter.jump))
	}
	p.code(b)
	for _, x := range b.phis {
		fmt.Fprintf(&p.out, "%s = %s\n", p.names[x.inner], p.names[x.next])
	}
	p.out.WriteString("}\n")
}
