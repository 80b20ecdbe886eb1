package lanes

import (
	"fmt"
	"maps"
	"strings"

	"github.com/texkiln/texkiln/internal/cpu"
)

// This file and fuse.go are the printer of AVX2 and AVX-512.

// R15 is left alone because dynamic linking uses it to reach globals.
var x86Scalars = strings.Fields("AX BX CX DX SI DI R8 R9 R10 R11 R12 R13")

func newX86(name string, path cpu.Path, own map[op]string) *machine {
	spellings := maps.Clone(x86Spellings)
	maps.Copy(spellings, own)
	return &machine{
		target:       target{lanes: path.Lanes(), intBytes: 8, spellings: spellings, scaledIndex: true},
		name:         name,
		bareOperands: [...]string{1: " {0m}, {d}", 2: " {1m}, {0}, {d}"},
		jumps:        [...]string{equal: "JEQ", notEqual: "JNE", less: "JLT", greaterEqual: "JGE", greater: "JGT", lessEqual: "JLE"},
		readsMemory:  true,
		inPool:       "pool<>+%d(SB)",
		frame:        "R14",
		setFrame:     "\tLEAQ 63(SP), R14\n\tANDQ $-64, R14\n",
		epilogue:     "\tVZEROUPPER\n",
	}
}

func avx512() *machine {
	m := newX86("AVX512", cpu.AVX512, avx512Spellings)
	m.registers = [classCount][]string{numbered("Z", 0, 31), x86Scalars, numbered("K", 1, 7)}
	m.move = [classCount]string{"VMOVDQA32 {0}, {1}", "MOVQ {0}, {1}", "KMOVQ {0}, {1}"}
	m.spill = [classCount]string{"VMOVDQU32 {0}, {1}", "MOVQ {0}, {1}", "KMOVQ {0}, {1}"}
	m.zero, m.broadcastWord = "VPXORD {0}, {0}, {0}", "VPBROADCASTD {0}, {1}"
	return m
}

func avx2() *machine {
	m := newX86("AVX2", cpu.AVX2, avx2Spellings)
	m.registers = [classCount][]string{numbered("Y", 0, 15), x86Scalars}
	m.move = [classCount]string{"VMOVDQA {0}, {1}", "MOVQ {0}, {1}"}
	m.spill = [classCount]string{"VMOVDQU {0}, {1}", "MOVQ {0}, {1}"}
	m.zero = "VPXOR {0}, {0}, {0}"
	return m
}

// commutes spells an instruction whose two operands can swap.
func commutes(mnemonic string) string {
	return mnemonic + " {1m}, {0}, {d} | " + mnemonic + " {0m}, {1}, {d}"
}

// compares spells a comparison by its predicate for x and y, and the one for y and x.
func compares(mnemonic string, predicate, swapped int) string {
	return fmt.Sprintf("%s $%d, {1m}, {0}, {d} | %[1]s $%[3]d, {0m}, {1}, {d}", mnemonic, predicate, swapped)
}

// fused spells a multiply-add, any of whose operands can be the one overwritten or the one in memory.
func fused(op string) string {
	return op + "231PS {1m}, {0}, {2d} | " + op + "231PS {0m}, {1}, {2d} | " +
		op + "213PS {2m}, {1}, {0d} | " + op + "213PS {2m}, {0}, {1d} | " +
		op + "132PS {1m}, {2}, {0d} | " + op + "132PS {0m}, {2}, {1d}"
}

// x86Spellings are those that AVX2 and AVX-512 share.
var x86Spellings = map[op]string{
	copyValue:    " {0d}",
	intParam:     "MOVQ a%d+%d(FP), {d}",
	wordParam:    "VMOVSS a%d+%d(FP), {dx}; VBROADCASTSS {dx}, {d}",
	floatParam:   "VMOVSS a%d+%d(FP), {dx}; VBROADCASTSS {dx}, {d}",
	sliceAddress: "MOVQ a%d_base+%d(FP), {d}",
	tableAddress: "LEAQ ·{name}(SB), {d}",
	frameAddress: "LEAQ ({frame})({0}*1), {d}",

	addFloat: commutes("VADDPS"), subFloat: "VSUBPS", mulFloat: commutes("VMULPS"), divFloat: "VDIVPS",
	sqrtFloat: "VSQRTPS", minFloat: "VMINPS", maxFloat: "VMAXPS",
	mulAdd: fused("VFMADD"), mulSub: fused("VFMSUB"), negMulAdd: fused("VFNMADD"),
	greaterFloat: compares("VCMPPS", 0x1E, 0x11), greaterEqualFloat: compares("VCMPPS", 0x1D, 0x12),
	equalFloat: compares("VCMPPS", 0, 0), notEqualFloat: compares("VCMPPS", 4, 4),
	intToFloat: "VCVTDQ2PS", truncateToInt: "VCVTTPS2DQ", roundToInt: "VCVTPS2DQ",

	add32: commutes("VPADDD"), sub32: "VPSUBD", mul32: commutes("VPMULLD"), abs32: "VPABSD",
	min32: commutes("VPMINSD"), max32: commutes("VPMAXSD"), minUnsigned32: commutes("VPMINUD"),
	shiftLeftBy: "VPSLLVD", shiftRightBy: "VPSRAVD", shiftRightUnsignedBy: "VPSRLVD",

	add16: commutes("VPADDW"), addSaturated16: commutes("VPADDSW"), addSaturatedUnsigned16: commutes("VPADDUSW"),
	sub16: "VPSUBW", subSaturated16: "VPSUBSW", subSaturatedUnsigned16: "VPSUBUSW",
	mul16: commutes("VPMULLW"), mulHigh16: commutes("VPMULHW"), mulHighUnsigned16: commutes("VPMULHUW"),
	mulHighRounded16: commutes("VPMULHRSW"), dotPairs: commutes("VPMADDWD"),
	min16: commutes("VPMINSW"), max16: commutes("VPMAXSW"), abs16: "VPABSW",
	shiftLeft16: "VPSLLW $%d, {0}, {d}", shiftRight16: "VPSRAW $%d, {0}, {d}", shiftRightUnsigned16: "VPSRLW $%d, {0}, {d}",

	add8: commutes("VPADDB"), sub8: "VPSUBB", subSaturated8: "VPSUBUSB", dotBytePairs: "VPMADDUBSW",
	min8: commutes("VPMINUB"), max8: commutes("VPMAXUB"), average8: commutes("VPAVGB"),

	getLane:        "VMOVD {0x}, {d}; MOVLQSX {d}, {d}", // only lane 0 is asked of a target that can gather
	broadcastFirst: "VPBROADCASTD {0x}, {d}",
	pickBytes:      "VPSHUFB",
	shuffleQuads:   "VPSHUFD $%d, {0m}, {d}",
	pickFromOne:    "VPERMD {0m}, {1}, {d}",
	zipLow:         "VPUNPCKLDQ",
	zipHigh:        "VPUNPCKHDQ",
	unzipEven:      "VSHUFPS $0x88, {1m}, {0}, {d}",
	unzipOdd:       "VSHUFPS $0xdd, {1m}, {0}, {d}",

	broadcast: "VPBROADCASTD @, {d}", loadScalar: "MOVLQSX @, {d}", prefetch: "PREFETCHT0 @",
	loadBytes1: "VPMOVZXBD @, {d}", loadBytes2: "VPMOVZXWD @, {d}",
	loadFirst4: "VMOVD @, {dx}", storeFirst4: "VMOVD {0x}, @",
	loadFirst8: "VMOVQ @, {dx}", storeFirst8: "VMOVQ {0x}, @",

	scalarConstant:      "MOVQ $%d, {d}",
	scalarPlus:          "LEAQ %d({0}), {d}",
	scalarTimes:         "IMUL3Q $%d, {0m}, {d}",
	scalarShiftRight:    "SARQ $%d, {0d}",
	scalarAdd:           "LEAQ ({0})({1}*1), {d}",
	scalarMul:           "IMULQ {1m}, {0d} | IMULQ {0m}, {1d}",
	scalarAnd:           "ANDQ {1m}, {0d} | ANDQ {0m}, {1d}",
	compareScalars:      "CMPQ {0}, {1m}",
	compareWithConstant: "CMPQ {0m}, $%d",
}

// Here and for AVX2, rounding modes 8 and 9 are nearest and down, with bit 3 set so that no
// precision exception is raised. A gather merges into its destination, so it clears that
// first, to cut the dependence on the old value.
var avx512Spellings = map[op]string{
	roundToEven: "VRNDSCALEPS $8, {0m}, {d}", floor: "VRNDSCALEPS $9, {0m}, {d}",
	shiftLeft32: "VPSLLD $%d, {0m}, {d}", shiftRight32: "VPSRAD $%d, {0m}, {d}", shiftRightUnsigned32: "VPSRLD $%d, {0m}, {d}",
	and: commutes("VPANDD"), or: commutes("VPORD"), xor: commutes("VPXORD"), andNot: "VPANDND {0m}, {1}, {d}",
	bitSelect: spellTernary(operand0&operand2 | operand1&^operand2), ternaryLogic: computed,

	greater32: compares("VPCMPD", 6, 1), notGreater32: compares("VPCMPD", 2, 5),
	greater16: compares("VPCMPW", 6, 1), notGreater16: compares("VPCMPW", 2, 5),
	greater8: compares("VPCMPUB", 6, 1), notGreater8: compares("VPCMPUB", 2, 5),
	equal32: compares("VPCMPD", 0, 0), notEqual32: compares("VPCMPD", 4, 4),
	equal16: compares("VPCMPW", 0, 0), notEqual16: compares("VPCMPW", 4, 4),
	equal8: compares("VPCMPB", 0, 0), notEqual8: compares("VPCMPB", 4, 4),
	shareBits: commutes("VPTESTMD"), anySet: "KORTESTW {0}, {0}",

	maskAnd: "KANDQ {1}, {0}, {d}", maskOr: "KORQ {1}, {0}, {d}", maskAndNot: "KANDNQ {0}, {1}, {d}", maskNot: "KNOTQ {0}, {d}",
	blend32: "VPBLENDMD {0m}, {1}, {2}, {d}", keep32: "VMOVDQU32.Z {0m}, {1}, {d}",
	blend16: "VPBLENDMW {0m}, {1}, {2}, {d}", keep16: "VMOVDQU16.Z {0m}, {1}, {d}",
	blend8: "VPBLENDMB {0m}, {1}, {2}, {d}", keep8: "VMOVDQU8.Z {0m}, {1}, {d}",

	packHalfFloats:   "VCVTPS2PH $0, {0}, {dy}",
	unpackHalfFloats: "VCVTPH2PS {0y}, {d}",
	widenHalves:      "VPMOVZXWD {0y}, {d}",
	narrowToHalves:   "VPMOVDW {0}, {dy}",
	shiftLanesUp:     "VALIGND $15, {1m}, {0}, {d}",
	pickFromTwo:      "VPERMT2D {1m}, {2}, {0d} | VPERMI2D {1m}, {0}, {2d}",
	upperHalf:        "VEXTRACTI32X4 $2, {0}, {dx}",
	scalarBroadcast:  "VPBROADCASTD {0}, {d}",

	load: "VMOVDQU32 @, {d}", store: "VMOVDQU32 {0}, @", storeBytes1: "VPMOVDB {0}, @",
	loadFirst16: "VMOVDQU32 @, {dx}", storeFirst16: "VMOVDQU32 {0x}, @",
	loadFirst32: "VMOVDQU32 @, {dy}", storeFirst32: "VMOVDQU32 {0y}, @",
	loadQuad: "VINSERTI32X4 $%d, @, {0}, {d}", storeQuad: "VEXTRACTI32X4 $%d, {0}, @",
	gather: "KXNORW K0, K0, {k}; VPXORD {d}, {d}, {d}; VPGATHERDD @({0}*4), {k}, {d}",
}

var avx2Spellings = map[op]string{
	roundToEven: "VROUNDPS $8, {0m}, {d}", floor: "VROUNDPS $9, {0m}, {d}",
	shiftLeft32: "VPSLLD $%d, {0}, {d}", shiftRight32: "VPSRAD $%d, {0}, {d}", shiftRightUnsigned32: "VPSRLD $%d, {0}, {d}",
	and: commutes("VPAND"), or: commutes("VPOR"), xor: commutes("VPXOR"), andNot: "VPANDN {0m}, {1}, {d}",

	greater32: "VPCMPGTD", greater16: "VPCMPGTW",
	equal32: commutes("VPCMPEQD"), equal16: commutes("VPCMPEQW"), equal8: commutes("VPCMPEQB"),
	anySet: "VTESTPS {0}, {0}",

	blend32:     "VBLENDVPS {2}, {0m}, {1}, {d}",
	blendBySign: "VBLENDVPS {2}, {0m}, {1}, {d}",
	blend16:     "VPBLENDVB {2}, {0m}, {1}, {d}",
	blend8:      "VPBLENDVB {2}, {0m}, {1}, {d}",
	blendHalves: "VPBLENDW $%d, {0m}, {1}, {d} | VPBLENDW $%d, {1m}, {0}, {d}",
	blendQuads:  "VPBLENDD $%d, {0m}, {1}, {d}",

	packHalfFloats:   "VCVTPS2PH $0, {0}, {dx}",
	unpackHalfFloats: "VCVTPH2PS {0x}, {d}",
	widenHalves:      "VPMOVZXWD {0x}, {d}",
	shiftLanesUp:     "VPERM2I128 $0x21, {0}, {1}, {d}; VPALIGNR $12, {d}, {0}, {d}",
	upperHalf:        "VEXTRACTI128 $1, {0}, {dx}",
	scalarBroadcast:  "VMOVD {0}, {dx}; VPBROADCASTD {dx}, {d}",

	load: "VMOVDQU @, {d}", store: "VMOVDQU {0}, @",
	loadFirst16: "VMOVDQU @, {dx}", storeFirst16: "VMOVDQU {0x}, @",
	loadQuad: "VINSERTI128 $%d, @, {0}, {d}", storeQuad: "VEXTRACTI128 $%d, {0}, @",
	gather: "VPCMPEQD {t}, {t}, {t}; VPXOR {d}, {d}, {d}; VPGATHERDD {t}, @({0}*4), {d}",
}

// takesBroadcast reports whether an AVX-512 instruction's memory operand can
// be one word for all lanes: true of arithmetic on 32-bit elements.
func takesBroadcast(text string) bool {
	mnemonic, _, _ := strings.Cut(text, " ")
	return !strings.HasSuffix(mnemonic, "WD") &&
		(strings.HasSuffix(mnemonic, "D") || strings.HasSuffix(mnemonic, "PS") || strings.HasSuffix(mnemonic, "DQ"))
}

func broadcasting(text string) string { return strings.Replace(text, " ", ".BCST ", 1) }
