package lanes

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/texkiln/texkiln/internal/cpu"
)

// This file is the printer of NEON.

func neon() *machine {
	return &machine{
		target: target{
			lanes: cpu.NEON.Lanes(), intBytes: 8, spellings: neonSpellings,
			// Go's assembler takes only small immediates without a spare register.
			compares: func(n int) bool { return n >= 0 && n < 4096 },
		},
		name:         "NEON",
		bareOperands: [...]string{1: " {d}, {0}", 2: " {d}, {0}, {1}"},
		jumps:        [...]string{equal: "BEQ", notEqual: "BNE", less: "BLT", greaterEqual: "BGE", greater: "BGT", lessEqual: "BLE"},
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
}

// widening starts a template with the 32-bit products: the lower four in {t}, the upper in {d}.
func widening(multiply string) string {
	return multiply + ".8h {t}, {0}, {1}; " + multiply + "2.8h {d}, {0}, {1}; "
}

// A lower-case mnemonic has its destination first, and is encoded by encodeNEON.
var neonSpellings = map[op]string{
	copyValue:    " {0d}",
	intParam:     "MOVD a%d+%d(FP), {d}",
	wordParam:    "FMOVS a%d+%d(FP), {df}; VDUP {d}.S[0], {d}.S4",
	floatParam:   "FMOVS a%d+%d(FP), {df}; VDUP {d}.S[0], {d}.S4",
	sliceAddress: "MOVD a%d_base+%d(FP), {d}",
	tableAddress: "MOVD $·{name}(SB), {d}",
	frameAddress: "ADD {0}, {frame}, {d}",

	addFloat: "fadd", subFloat: "fsub", mulFloat: "fmul", divFloat: "fdiv", sqrtFloat: "fsqrt",
	mulAdd: "fmla {2d}, {0}, {1}", negMulAdd: "fmls {2d}, {0}, {1}", roundToEven: "frintn", floor: "frintm",
	greaterFloat: "fcmgt", greaterEqualFloat: "fcmge", equalFloat: "fcmeq",
	intToFloat: "scvtf", truncateSaturated: "fcvtzs", roundSaturated: "fcvtns",
	packHalfFloats: "fcvtn", unpackHalfFloats: "fcvtl",

	add32: "add.4s", sub32: "sub.4s", mul32: "mul.4s", abs32: "abs.4s",
	min32: "smin.4s", max32: "smax.4s", minUnsigned32: "umin.4s", greater32: "cmgt.4s", equal32: "cmeq.4s",
	shiftLeft32: "shl.4s {d}, {0}, #%d", shiftRight32: "sshr.4s {d}, {0}, #%d", shiftRightUnsigned32: "ushr.4s {d}, {0}, #%d",
	shiftSignedBy: "sshl.4s", shiftUnsignedBy: "ushl.4s",
	onesCount: "cnt {d}, {0}; uaddlp.16b {d}, {d}; uaddlp.8h {d}, {d}",

	and: "and", or: "orr", xor: "eor", andNot: "bic",
	bitSelect: "bsl {2d}, {0}, {1} | bit {1d}, {0}, {2} | bif {0d}, {1}, {2}",

	add16: "add.8h", addSaturated16: "sqadd.8h", addSaturatedUnsigned16: "uqadd.8h",
	sub16: "sub.8h", subSaturated16: "sqsub.8h", subSaturatedUnsigned16: "uqsub.8h",
	mul16: "mul.8h", min16: "smin.8h", max16: "smax.8h", abs16: "abs.8h", greater16: "cmgt.8h", equal16: "cmeq.8h",
	shiftLeft16: "shl.8h {d}, {0}, #%d", shiftRight16: "sshr.8h {d}, {0}, #%d", shiftRightUnsigned16: "ushr.8h {d}, {0}, #%d",

	mulHigh16:         widening("smull") + "uzp2.8h {d}, {t}, {d}",
	mulHighUnsigned16: widening("umull") + "uzp2.8h {d}, {t}, {d}",
	mulHighRounded16:  widening("smull") + "srshr.4s {t}, {t}, #15; srshr.4s {d}, {d}, #15; uzp1.8h {d}, {t}, {d}",
	dotPairs:          widening("smull") + "addp.4s {d}, {t}, {d}",

	add8: "add.16b", sub8: "sub.16b", subSaturated8: "uqsub.16b", min8: "umin.16b", max8: "umax.16b",
	average8: "urhadd.16b", greater8: "cmhi.16b", equal8: "cmeq.16b",

	getLane:        "smov {d}, {0}, #%d",
	setLane:        "VMOV {1}, {0d}.S[%d]",
	broadcastFirst: "VDUP {0}.S[0], {d}.S4",
	widenHalves:    "VUXTL {0}.H4, {d}.S4",
	shiftLanesUp:   "VEXT $12, {0}.B16, {1}.B16, {d}.B16",
	pickBytes:      "tbl",
	pickBytesOver:  "tbx {0d}, {1}, {2}",
	joinLowPairs:   "zip1.2d",
	upperHalf:      "zip2.2d {d}, {0}, {0}",

	zipLow: "zip1.4s", zipHigh: "zip2.4s", unzipEven: "uzp1.4s", unzipOdd: "uzp2.4s",

	load: "FMOVQ @, {df}", store: "FMOVQ {0f}, @", loadScalar: "MOVW @, {d}",
	loadFirst4: "FMOVS @, {df}", storeFirst4: "FMOVS {0f}, @",
	loadFirst8: "FMOVD @, {df}", storeFirst8: "FMOVD {0f}, @",
	loadFirst16: "FMOVQ @, {df}", storeFirst16: "FMOVQ {0f}, @",

	broadcast:  "FMOVS @, {df}; VDUP {d}.S[0], {d}.S4",
	loadBytes1: "FMOVS @, {df}; VUXTL {d}.B8, {d}.H8; VUXTL {d}.H4, {d}.S4",
	loadBytes2: "FMOVD @, {df}; VUXTL {d}.H4, {d}.S4",

	scalarConstant:      "MOVD $%d, {d}",
	scalarPlus:          "ADD $%d, {0}, {d}",
	scalarTimes:         "MOVD $%d, {d}; MUL {0}, {d}",
	scalarShiftRight:    "ASR $%d, {0}, {d}",
	scalarAdd:           "ADD {1}, {0}, {d}",
	scalarMul:           "MUL {1}, {0}, {d}",
	scalarAnd:           "AND {1}, {0}, {d}",
	scalarBroadcast:     "VDUP {0}, {d}.S4",
	compareScalars:      "CMP {1}, {0}",
	compareWithConstant: "CMP $%d, {0}",
	anySet:              "umaxp.4s {t}, {0}, {0}; VMOV {t}.D[0], R27; TST R27, R27",
}

// neonOpcodes holds the Advanced SIMD instructions that Go's assembler lacks or
// that are spelt like them, with every field zero. A mnemonic's suffix (.16b,
// .8h, .4s, .2d) is the size of its source elements; floats and bitwise
// operations have none.
var neonOpcodes = map[string]uint32{
	"add": 0x4e208400, "sub": 0x6e208400, "mul": 0x4e209c00, "abs": 0x4e20b800,
	"smax": 0x4e206400, "smin": 0x4e206c00, "umax": 0x6e206400, "umin": 0x6e206c00,
	"sqadd": 0x4e200c00, "uqadd": 0x6e200c00, "sqsub": 0x4e202c00, "uqsub": 0x6e202c00,
	"urhadd": 0x6e201400, "addp": 0x4e20bc00, "umaxp": 0x6e20a400, "uaddlp": 0x6e202800,
	"smull": 0x0e20c000, "smull2": 0x4e20c000, "umull": 0x2e20c000, "umull2": 0x6e20c000,
	"cmeq": 0x6e208c00, "cmgt": 0x4e203400, "cmhi": 0x6e203400,
	"cnt": 0x4e205800,

	"sshl": 0x4e204400, "ushl": 0x6e204400,
	"shl": 0x4f005400, "sshr": 0x4f000400, "ushr": 0x6f000400, "srshr": 0x4f002400,

	"and": 0x4e201c00, "bic": 0x4e601c00, "orr": 0x4ea01c00, "eor": 0x6e201c00,
	"bsl": 0x6e601c00, "bit": 0x6ea01c00, "bif": 0x6ee01c00,

	"zip1": 0x4e003800, "zip2": 0x4e007800, "uzp1": 0x4e001800, "uzp2": 0x4e005800,
	"tbl": 0x4e000000, "tbx": 0x4e001000, "smov": 0x4e042c00,

	"fadd": 0x4e20d400, "fsub": 0x4ea0d400, "fmul": 0x6e20dc00, "fdiv": 0x6e20fc00, "fsqrt": 0x6ea1f800,
	"fmla": 0x4e20cc00, "fmls": 0x4ea0cc00,
	"fcmeq": 0x4e20e400, "fcmge": 0x6e20e400, "fcmgt": 0x6ea0e400,
	"frintn": 0x4e218800, "frintm": 0x4e219800,
	"fcvtns": 0x4e21a800, "fcvtzs": 0x4ea1b800, "scvtf": 0x4e21d800, "fcvtn": 0x0e216800, "fcvtl": 0x0e217800,
}

var neonSizes = map[string]uint32{"16b": 0, "8h": 1, "4s": 2, "2d": 3}

// encodeNEON turns an instruction with a lower-case mnemonic into a WORD.
func encodeNEON(line string) string {
	if operands, whole := strings.CutPrefix(line, "FMOVQ "); whole {
		return "FMOVQ " + strings.ReplaceAll(operands, "V", "F") // Go's name for a register that moves whole
	}
	if line[0] < 'a' {
		return line
	}
	spelling, operands, _ := strings.Cut(line, " ")
	mnemonic, arrangement, _ := strings.Cut(spelling, ".")
	word, ok := neonOpcodes[mnemonic]
	if !ok {
		panic("lanes: no NEON opcode for " + mnemonic)
	}
	size := neonSizes[arrangement]
	var fields [3]uint32
	for i, operand := range strings.Split(operands, ", ") {
		n, err := strconv.ParseUint(operand[1:], 10, 5)
		if err != nil {
			panic("lanes: bad operand in " + line)
		}
		fields[i] = uint32(n)
	}
	switch third := fields[2]; {
	case mnemonic == "smov":
		word |= third << 19
	case mnemonic == "shl":
		word |= (8<<size + third) << 16
	case strings.Contains(operands, "#"):
		word |= (16<<size - third) << 16
	default:
		word |= size<<22 | third<<16
	}
	return fmt.Sprintf("WORD $0x%08x // %s", word|fields[1]<<5|fields[0], line)
}
