package lanes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/internal/cpu"
)

// A machine describes a path, on one architecture, to the register allocator. In its templates {0}
// is the source and {1} the destination.
type machine struct {
	path      cpu.Path
	suffix    string // of its functions' names
	intBytes  int    // the size of an int or a pointer
	registers [classCount][]string
	move      [classCount]string // between registers
	spill     [classCount]string // to or from memory
	zero      string
	inPool    string // the address of an offset in the pool
	frame     string // the register that points at the aligned frame
	setFrame  string
	prologue  string
	epilogue  string
	encode    func(line string) string // rewrites an instruction for Go's assembler; may be nil
}

// R15 is left alone because dynamic linking uses it to reach globals.
var x86Scalars = strings.Fields("AX BX CX DX SI DI R8 R9 R10 R11 R12 R13")

var (
	portable = machine{path: cpu.Portable, intBytes: 8}
	avx512   = machine{
		path:      cpu.AVX512,
		suffix:    "AVX512",
		intBytes:  8,
		registers: [classCount][]string{numbered("Z", 0, 31), x86Scalars, numbered("K", 1, 7)},
		move:      [classCount]string{"VMOVDQA32 {0}, {1}", "MOVQ {0}, {1}", "KMOVQ {0}, {1}"},
		spill:     [classCount]string{"VMOVDQU32 {0}, {1}", "MOVQ {0}, {1}", "KMOVQ {0}, {1}"},
		zero:      "VPXORD {0}, {0}, {0}",
		inPool:    "pool<>+%d(SB)",
		frame:     "R14",
		setFrame:  "\tLEAQ 63(SP), R14\n\tANDQ $-64, R14\n",
		epilogue:  "\tVZEROUPPER\n",
	}
	avx2 = machine{
		path:      cpu.AVX2,
		suffix:    "AVX2",
		intBytes:  8,
		registers: [classCount][]string{numbered("Y", 0, 15), x86Scalars},
		move:      [classCount]string{"VMOVDQA {0}, {1}", "MOVQ {0}, {1}"},
		spill:     [classCount]string{"VMOVDQU {0}, {1}", "MOVQ {0}, {1}"},
		zero:      "VPXOR {0}, {0}, {0}",
		inPool:    "pool<>+%d(SB)",
		frame:     "R14",
		setFrame:  "\tLEAQ 63(SP), R14\n\tANDQ $-64, R14\n",
		epilogue:  "\tVZEROUPPER\n",
	}
	neon = machine{
		path:     cpu.NEON,
		suffix:   "NEON",
		intBytes: 8,
		// R18 belongs to the platform, R27 to the assembler and R28 to Go.
		registers: [classCount][]string{numbered("V", 0, 31), slices.Concat(numbered("R", 0, 17), numbered("R", 19, 24))},
		move:      [classCount]string{"VMOV {0}.B16, {1}.B16", "MOVD {0}, {1}"},
		spill:     [classCount]string{"FMOVQ {0}, {1}", "MOVD {0}, {1}"},
		zero:      "VMOVI $0, {0}.B16",
		inPool:    "%d(R26)",
		frame:     "R25",
		setFrame:  "\tADD $16, RSP, R25\n",
		prologue:  "\tMOVD $pool<>(SB), R26\n",
		encode:    encodeNEON,
	}
)

// frameSlack is the room that setFrame needs to align the frame.
const frameSlack = 64

func numbered(prefix string, first, last int) []string {
	var names []string
	for i := first; i <= last; i++ {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}

// takesBroadcast reports whether an AVX-512 instruction's memory operand can
// be one word for all lanes: true of arithmetic on 32-bit elements.
func takesBroadcast(text string) bool {
	mnemonic, _, _ := strings.Cut(text, " ")
	return !strings.HasSuffix(mnemonic, "WD") &&
		(strings.HasSuffix(mnemonic, "D") || strings.HasSuffix(mnemonic, "PS") || strings.HasSuffix(mnemonic, "DQ"))
}

func broadcasting(text string) string { return strings.Replace(text, " ", ".BCST ", 1) }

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
