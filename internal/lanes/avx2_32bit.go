package lanes

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// avx2On386 is AVX2 in a 32-bit program, which has half the registers.
func avx2On386() *machine {
	m := avx2()
	m.intBytes, m.encode = 4, encode386
	m.registers = [classCount][]string{numbered("Y", 0, 7), strings.Fields("AX BX DX DI BP")}
	m.frame, m.setFrame = "SI", "\tLEAL 63(SP), SI\n\tANDL $-64, SI\n"
	// Position-independent code overwrites CX to reach a global, except in a LEAL.
	m.inPool, m.prologue = "%d(CX)", "\tLEAL pool<>(SB), CX\n"
	return m
}

// mnemonics386 gives the 32-bit form of each 64-bit instruction in the x86 templates.
var mnemonics386 = map[string]string{
	"MOVQ": "MOVL", "MOVLQSX": "MOVL", "LEAQ": "LEAL", "CMPQ": "CMPL",
	"IMULQ": "IMULL", "IMUL3Q": "IMUL3L", "ANDQ": "ANDL", "SARQ": "SARL",
	"VMOVQ": "VMOVSD", // Go picks an encoding of VMOVQ that moves only 4 bytes in 32-bit mode
}

// fourOperands holds the instructions that Go's 386 assembler cannot parse: the
// VEX fields for the opcode map and the implied prefix, and the opcode.
var fourOperands = map[string]struct{ opcodeMap, prefix, opcode byte }{
	"VCMPPS": {1, 0, 0xC2}, "VSHUFPS": {1, 0, 0xC6},
	"VPBLENDD": {3, 1, 0x02}, "VPBLENDW": {3, 1, 0x0E}, "VPALIGNR": {3, 1, 0x0F}, "VINSERTI128": {3, 1, 0x38},
	"VPERM2I128": {3, 1, 0x46}, "VBLENDVPS": {3, 1, 0x4A}, "VPBLENDVB": {3, 1, 0x4C},
}

// encode386 turns an amd64 instruction into one for Go's 386 assembler.
func encode386(line string) string {
	mnemonic, rest, _ := strings.Cut(line, " ")
	op, unparsed := fourOperands[mnemonic]
	if !unparsed {
		return cmp.Or(mnemonics386[mnemonic], mnemonic) + " " + rest
	}
	const wide = 1 << 2 // 256 bits
	operands := strings.Split(rest, ", ")
	code := []byte{0xC4, 0xE0 | op.opcodeMap, (15-register386(operands[2]))<<3 | wide | op.prefix, op.opcode}
	code = append(code, modRM(register386(operands[3]), operands[1])...)
	if immediate, ok := strings.CutPrefix(operands[0], "$"); ok {
		code = append(code, byte(parseInt(immediate)))
	} else {
		code = append(code, register386(operands[0])<<4)
	}
	return directives(code) + " // " + line
}

// register386 returns a register's number.
func register386(name string) byte {
	if i := slices.Index(strings.Fields("AX CX DX BX SP BP SI DI"), name); i >= 0 {
		return byte(i)
	}
	return byte(parseInt(name[1:]))
}

func parseInt(s string) int32 {
	n, err := strconv.ParseInt(s, 0, 32)
	if err != nil {
		panic(fmt.Sprint("lanes: cannot encode an operand: ", err))
	}
	return int32(n)
}

var address386 = regexp.MustCompile(`^(-?\d+)\((\w+)\)(?:\((\w+)\*(\d)\))?$`)

// modRM encodes a register with a second operand, which may be in memory.
func modRM(register byte, operand string) []byte {
	const shortOffset, longOffset, direct, indexed = 0x40, 0x80, 0xC0, 4
	m := address386.FindStringSubmatch(operand)
	if m == nil {
		return []byte{direct | register<<3 | register386(operand)}
	}
	offset, base := parseInt(m[1]), register386(m[2])
	code := []byte{register<<3 | base}
	if m[3] != "" {
		scale := byte(bits.TrailingZeros(uint(parseInt(m[4]))))
		code = []byte{register<<3 | indexed, scale<<6 | register386(m[3])<<3 | base}
	}
	if offset == int32(int8(offset)) {
		code[0] |= shortOffset
		return append(code, byte(offset))
	}
	code[0] |= longOffset
	return binary.LittleEndian.AppendUint32(code, uint32(offset))
}

// directives spells bytes for the assembler.
func directives(code []byte) string {
	var parts []string
	for ; len(code) >= 4; code = code[4:] {
		parts = append(parts, fmt.Sprintf("LONG $%#x", binary.LittleEndian.Uint32(code)))
	}
	if len(code) >= 2 {
		parts, code = append(parts, fmt.Sprintf("WORD $%#x", binary.LittleEndian.Uint16(code))), code[2:]
	}
	if len(code) == 1 {
		parts = append(parts, fmt.Sprintf("BYTE $%#x", code[0]))
	}
	return strings.Join(parts, "; ")
}
