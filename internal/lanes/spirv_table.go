package lanes

// shader is the target that SPIR-V is printed for. One invocation is one lane, so a Scalar may differ
// between invocations. A value is a word or a float. A half lies in the low bits of a word of
// its own, whose other bits count for nothing.
var shader = &target{lanes: 1, intBytes: 4, spellings: spirvSpellings}

// Vulkan leaves a shift by the width or more undefined, and so a conversion out of range: no template
// asks for either. What it leaves open about floats is for the forms to settle.
var spirvSpellings = map[op]string{
	copyValue: "x", intParam: computed, wordParam: computed, floatParam: computed,
	floatBits: "Bits(x)", bitsFloat: "Float(x)",

	addFloat: "FAdd(x, y)", subFloat: "FSub(x, y)", mulFloat: "FMul(x, y)", divFloat: "FDiv(x, y)", sqrtFloat: "Sqrt(x)",
	minFloat: "FMin(x, y)", maxFloat: "FMax(x, y)",
	mulAdd: "Fma(x, y, z)", mulSub: "Fma(x, y, FNegate(z))", negMulAdd: "Fma(FNegate(x), y, z)",
	roundToEven: "RoundEven(x)", floor: "Floor(x)",
	greaterFloat: "mask(FGreater(x, y))", greaterEqualFloat: "mask(FGreaterEqual(x, y))", equalFloat: "mask(FEqual(x, y))",
	intToFloat: "SToF(x)", truncateToInt: "toInt(Bits(x))", roundToInt: "toInt(Bits(RoundEven(x)))",
	floatToHalf: "Bits(x)>>16&0x8000 | toHalf(Bits(x)&0x7FFFFFFF)", halfToFloat: "Float(x&0x8000<<16 | fromHalf(x&0x7FFF))",

	add32: "x + y", sub32: "x - y", mul32: "x * y", abs32: "SAbs(x)", onesCount: "BitCount(x)",
	min32: "SMin(x, y)", max32: "SMax(x, y)", minUnsigned32: "UMin(x, y)",
	shiftLeft32: "x << n", shiftRight32: "ShiftSigned(x, n)", shiftRightUnsigned32: "x >> n",
	shiftLeftBy:          "Select(ULess(y, 32), x<<(y&31), 0)",
	shiftRightBy:         "ShiftSigned(x, UMin(y, 31))",
	shiftRightUnsignedBy: "Select(ULess(y, 32), x>>(y&31), 0)",
	greater32:            "mask(x > y)", equal32: "mask(x == y)",
	and: "x & y", or: "x | y", xor: "x ^ y", andNot: "x & Not(y)", bitSelect: "blend(x, y, z)", blend32: "Select(truth(z), x, y)",
	lookUpWord: computed,

	lowHalf: "x", highHalf: "fits(ShiftSigned(x, 16))", joinHalves: "Insert(x, y, 16, 16)",
	dotHalves:              "signed(x)*signed(y) + signed(z)*signed(w)",
	addSaturated16:         "saturate(signed(x) + signed(y))",
	subSaturated16:         "saturate(signed(x) - signed(y))",
	addSaturatedUnsigned16: "UMin(x&0xFFFF + y&0xFFFF, 0xFFFF)",
	subSaturatedUnsigned16: "SMax(x&0xFFFF - y&0xFFFF, 0)",
	mulHigh16:              "fits(ShiftSigned(signed(x)*signed(y), 16))",
	mulHighUnsigned16:      "(x & 0xFFFF) * (y & 0xFFFF) >> 16",
	mulHighRounded16:       "(signed(x)*signed(y) + 0x4000) >> 15",
	greater16:              "mask(signed(x) > signed(y))", equal16: "mask(signed(x) == signed(y))",
	add16: "x + y", sub16: "x - y", mul16: "x * y", abs16: "SAbs(signed(x))",
	min16: "fits(SMin(signed(x), signed(y)))", max16: "fits(SMax(signed(x), signed(y)))",
	shiftLeft16: "x << n", shiftRight16: "fits(ShiftSigned(signed(x), n))", shiftRightUnsigned16: "fits(x & 0xFFFF >> n)",

	add8:          "(x&0x7F7F7F7F + y&0x7F7F7F7F) ^ (x^y)&0x80808080",
	sub8:          "((x | 0x80808080) - y&0x7F7F7F7F) ^ Not(x^y)&0x80808080",
	subSaturated8: "x - blend(y, x, greater8(x, y))",
	min8:          "blend(y, x, greater8(x, y))", max8: "blend(x, y, greater8(x, y))",
	average8: "average8(x, y)", greater8: "greater8(x, y)", equal8: "Not(greater8(x^y, 0))",
	pickInLane:  "pick(x, y) | pick(x, y>>8)<<8 | pick(x, y>>16)<<16 | pick(x, y>>24)<<24",
	shuffleLane: computed, lookUpBytes: computed,

	// A shader moves only whole words, at multiples of four bytes.
	load: computed, broadcast: computed, loadScalar: computed, store: computed, fetchAndAdd: computed,

	scalarConstant: "n", scalarPlus: "x + n", scalarTimes: "x * n", scalarShiftRight: "ShiftSigned(x, n)",
	scalarAdd: "x + y", scalarMul: "x * y", scalarAnd: "x & y", scalarBroadcast: "x", getLane: "x",
	compareScalars: computed, compareWithConstant: computed, anySet: computed,
}

var spirvPhrases = map[string]string{
	"blend":    "y ^ (x^y)&z",
	"saturate": "fits(SMin(SMax(x, 0xFFFF8000), 0x7FFF))",
	"average8": "(x | y) - (x^y)>>1&0x7F7F7F7F",
	"greater8": "Not(average8(y, Not(x))) & 0x80808080 >> 7 * 0xFF",
	"pick":     "x >> (y & 3 << 3) & 0xFF",
	// What is out of range becomes -2^31 first.
	"toInt": "FToS(Float(Select(x&0x7FFFFFFF < 0x4F000000, x, 0xCF000000)))",
	// These follow package lane, on magnitudes.
	"toHalf": "Select(x > 0x7F800000, 0x7E00|x>>13&0x3FF, Select(x < 0x38800000, Bits(FAdd(Float(x), 0.5))-Bits(0.5), " +
		"UMin((x-0x38000000+0xFFF+x>>13&1)>>13, 0x7C00)))",
	"fromHalf": "Select(x >= 0x7C00, 0x7F800000|Select(x > 0x7C00, x|0x200, x)<<13, Select(x < 0x400, Bits(FMul(SToF(x), 0x1p-24)), x<<13+0x38000000))",
}

// maskSpellings take the place of the others where some operands are masks: those whose bits are set in the key.
var maskSpellings = map[op]map[int]string{
	and:       {1: "Select(truth(x), y, 0)", 2: "Select(truth(y), x, 0)", 3: "mask(truth(x) && truth(y))"},
	or:        {3: "mask(truth(x) || truth(y))"},
	andNot:    {2: "Select(truth(y), 0, x)", 3: "mask(truth(x) && LogicalNot(truth(y)))"},
	bitSelect: {4: "Select(truth(z), x, y)"},
}
