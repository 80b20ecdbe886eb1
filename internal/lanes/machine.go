package lanes

import (
	"fmt"
	"slices"
	"strings"
)

// A machine is the printer of an assembly language: a target, and what the
// register allocator needs to know of it.
type machine struct {
	target
	name string // of its path in package cpu, and the suffix of its functions

	// bareOperands follow a template that is only a mnemonic, by the number of operands.
	bareOperands [3]string
	jumps        [comparisonCount]string
	readsMemory  bool // its arithmetic can take an operand from memory

	registers [classCount][]string
	// In these templates {0} is the source and {1} the destination.
	move          [classCount]string // between registers
	spill         [classCount]string // to or from memory
	zero          string
	broadcastWord string // from memory, if an operand there can be one word for all lanes

	inPool   string // the address of an offset in the pool
	frame    string // the register that points at the aligned frame
	setFrame string
	prologue string
	epilogue string
	encode   func(line string) string // rewrites an instruction for Go's assembler; may be nil
}

// print returns the assembly function of a kernel.
func (m *machine) print(name string, k *Kernel, pool *pool) string {
	k.root.walk(func(v *value) {
		switch {
		case v.op == constant:
			v.live = false // the pool holds it, and it is loaded where it is needed
		case v.live && m.has(ternaryLogic):
			v.fuseLogic()
		}
	})
	k.root.sweep()
	k.root.spellAll(m.spell)
	if m.readsMemory {
		m.fuseLoads(k.root)
		k.root.sweep()
	}
	code, frame := m.allocate(k, pool)
	if frame > 0 {
		code, frame = m.setFrame+code, frame+frameSlack
	}
	return fmt.Sprintf("\nTEXT ·%s(SB), 0, $%d-%d\n%s%s%s\tRET\n", name, frame, k.argumentBytes(), m.prologue, code, m.epilogue)
}

func (m *machine) spell(in *instruction) string {
	text := m.spellings[in.op]
	switch {
	case in.op == ternaryLogic:
		return spellTernary(uint8(in.n[0]))
	case in.at != nil:
		text = strings.ReplaceAll(text, "@", m.spellAddress(in.at, len(in.args)))
	case !strings.Contains(text, " "):
		text += m.bareOperands[len(in.args)]
	}
	return strings.ReplaceAll(in.fill(text), "{frame}", m.frame)
}

// spellAddress returns the template of an address whose operands end before operand number end.
func (m *machine) spellAddress(at *address, end int) string {
	base, index := m.frame, ""
	if at.scale != 0 {
		end--
		index = fmt.Sprintf("({%d}*%d)", end, at.scale)
	}
	if at.hasBase {
		base = fmt.Sprintf("{%d}", end-1)
	}
	return fmt.Sprintf("%d(%s)%s", at.offset, base, index)
}

// frameSlack is the room that setFrame needs to align the frame.
const frameSlack = 64

func numbered(prefix string, first, last int) []string {
	var names []string
	for i := first; i <= last; i++ {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}

// A pool holds the constants of one assembly file.
type pool struct {
	words   []uint32
	offsets map[string]int
	spare   []int // indices of padding that single words can fill
}

// offset returns where words lie, aligned to their size.
func (p *pool) offset(words []uint32) int {
	key := fmt.Sprint(words)
	if at, ok := p.offsets[key]; ok {
		return at
	}
	at := len(p.words)
	if len(words) == 1 && len(p.spare) > 0 {
		at, p.spare = p.spare[0], p.spare[1:]
		p.words[at] = words[0]
	} else {
		for ; at%len(words) != 0; at++ {
			p.spare, p.words = append(p.spare, at), append(p.words, 0)
		}
		p.words = append(p.words, words...)
	}
	if p.offsets == nil {
		p.offsets = map[string]int{}
	}
	p.offsets[key] = 4 * at
	return 4 * at
}

func (p *pool) String() string {
	var b strings.Builder
	const lineWords = 8
	words := append(slices.Clone(p.words), make([]uint32, lineWords-len(p.words)%lineWords)...)
	b.WriteString("\n#define WORDS(at, a, b, c, d) DATA pool<>+(at)(SB)/8, $a; DATA pool<>+(at+8)(SB)/8, $b; " +
		"DATA pool<>+(at+16)(SB)/8, $c; DATA pool<>+(at+24)(SB)/8, $d\n")
	for i := 0; i < len(words); i += lineWords {
		fmt.Fprintf(&b, "WORDS(%d", 4*i)
		for pair := range slices.Chunk(words[i:i+lineWords], 2) {
			fmt.Fprintf(&b, ", %#x", uint64(pair[1])<<32|uint64(pair[0]))
		}
		b.WriteString(")\n")
	}
	fmt.Fprintf(&b, "GLOBL pool<>(SB), RODATA|NOPTR, $%d\n", 4*len(words))
	return b.String()
}
