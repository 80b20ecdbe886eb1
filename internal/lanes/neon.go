package lanes

import (
	"fmt"
	"strconv"
	"strings"
)

// neonOpcodes holds the Advanced SIMD instructions that Go's assembler lacks or
// that are spelt like them, with every field zero. A mnemonic's suffix (.16b,
// .8h, .4s, .2d) is the size of its source elements; floats and bitwise
// operations have none.
var neonOpcodes = map[string]uint32{
	"add": 0x4e208400, "sub": 0x6e208400, "mul": 0x4e209c00, "abs": 0x4e20b800,
	"smax": 0x4e206400, "smin": 0x4e206c00, "umax": 0x6e206400, "umin": 0x6e206c00,
	"sqadd": 0x4e200c00, "uqadd": 0x6e200c00, "sqsub": 0x4e202c00, "uqsub": 0x6e202c00,
	"urhadd": 0x6e201400, "uabd": 0x6e207400, "addp": 0x4e20bc00, "umaxp": 0x6e20a400, "uaddlp": 0x6e202800,
	"smull": 0x0e20c000, "smull2": 0x4e20c000, "umull": 0x2e20c000, "umull2": 0x6e20c000,
	"cmeq": 0x6e208c00, "cmgt": 0x4e203400, "cmhi": 0x6e203400,
	"clz": 0x6e204800, "cnt": 0x4e205800,

	"sshl": 0x4e204400, "ushl": 0x6e204400,
	"shl": 0x4f005400, "sshr": 0x4f000400, "ushr": 0x6f000400, "srshr": 0x4f002400,

	"and": 0x4e201c00, "bic": 0x4e601c00, "orr": 0x4ea01c00, "eor": 0x6e201c00,
	"bsl": 0x6e601c00, "bit": 0x6ea01c00, "bif": 0x6ee01c00,

	"zip1": 0x4e003800, "zip2": 0x4e007800, "uzp1": 0x4e001800, "uzp2": 0x4e005800,
	"tbl": 0x4e000000, "tbx": 0x4e001000, "smov": 0x4e042c00,

	"fadd": 0x4e20d400, "fsub": 0x4ea0d400, "fmul": 0x6e20dc00, "fdiv": 0x6e20fc00, "fsqrt": 0x6ea1f800,
	"fmla": 0x4e20cc00, "fmls": 0x4ea0cc00,
	"fcmeq": 0x4e20e400, "fcmge": 0x6e20e400, "fcmgt": 0x6ea0e400,
	"frintn": 0x4e218800, "frintm": 0x4e219800, "frintp": 0x4ea18800, "frintz": 0x4ea19800,
	"fcvtns": 0x4e21a800, "fcvtzs": 0x4ea1b800, "scvtf": 0x4e21d800, "fcvtn": 0x0e216800, "fcvtl": 0x0e217800,
}

var neonSizes = map[string]uint32{"16b": 0, "8h": 1, "4s": 2, "2d": 3}

// encodeNEON turns an instruction with a lower-case mnemonic into a WORD.
func encodeNEON(line string) string {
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
