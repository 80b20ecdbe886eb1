package lanes

// An op is an operation that a kernel records. It means the same on every target.
//
// A target spells the ops that it has, and the methods that kernels call make the
// others out of those. Every target has the ops of the first group.
type op uint8

// Operands are called x, y, z and w, and the whole numbers beside them n.
const (
	noOp op = iota // a variable or a nested block, which no instruction makes

	constant
	copyValue
	intParam
	wordParam
	floatParam

	addFloat
	subFloat
	mulFloat
	divFloat
	sqrtFloat
	mulAdd
	negMulAdd
	roundToEven
	floor
	greaterFloat
	greaterEqualFloat
	equalFloat
	intToFloat

	add32
	sub32
	mul32
	abs32
	min32
	max32
	minUnsigned32
	shiftLeft32 // by n, which is less than the width
	shiftRight32
	shiftRightUnsigned32
	greater32
	equal32

	and
	or
	xor
	andNot

	// The ops from add16 to equal16 work on each half of a lane alone.
	add16
	sub16
	addSaturated16
	subSaturated16
	addSaturatedUnsigned16
	subSaturatedUnsigned16
	mul16
	mulHigh16
	mulHighUnsigned16
	mulHighRounded16
	min16
	max16
	abs16
	shiftLeft16
	shiftRight16
	shiftRightUnsigned16
	greater16
	equal16

	add8
	sub8
	subSaturated8
	min8
	max8
	average8
	equal8

	load
	store
	broadcast
	loadScalar
	loadBytes1 // each lane from a byte
	loadBytes2
	getLane // lane n as a scalar

	scalarConstant
	scalarPlus
	scalarTimes
	scalarShiftRight
	scalarAdd
	scalarMul
	scalarAnd
	scalarBroadcast

	// These decide a branch.
	compareScalars
	compareWithConstant
	anySet
)

// A target may lack these, within the rules stated for each group. It has 1, 4, 8 or 16 lanes.
const (
	minFloat = anySet + 1 + iota
	maxFloat
	mulSub
	notEqualFloat
	bitSelect
	onesCount
	greater8
	dotBytePairs
	prefetch

	// Either these, which give 0x80000000 for what is out of range...
	truncateToInt
	roundToInt
	// ...or these, which give the nearest integer there is.
	truncateSaturated
	roundSaturated

	// Either these, by each lane's unsigned count...
	shiftLeftBy
	shiftRightBy
	shiftRightUnsignedBy
	// ...or these, which read the count's low byte, and shift right if it is negative.
	shiftSignedBy
	shiftUnsignedBy

	// Choices by a mask, for elements of each width.
	blend32 // x where z is set, and y elsewhere
	blend16
	blend8
	blendBySign // x in the lanes where z is negative
	blendHalves // x in the halves that the bits of n name; a second n names the others
	blendQuads  // x in the lanes that the bits of n name

	// A target with registers for masks has all of these.
	maskAnd
	maskOr
	maskAndNot
	maskNot
	keep32 // x where y is set, and zero elsewhere
	keep16
	keep8
	notGreater32
	notGreater16
	notGreater8
	notEqual32
	notEqual16
	notEqual8
	shareBits // the lanes in which x & y is not zero
	// ternaryLogic is any bitwise function of x, y and z, whose truth table is n.
	ternaryLogic

	// A target whose values have types has these two.
	floatBits
	bitsFloat

	// A target that holds a lane's halves in variables of their own has these four.
	lowHalf
	highHalf
	joinHalves
	dotHalves // x*y + z*w
	// Any other has this.
	dotPairs

	// A target of one lane has all of these.
	floatToHalf
	halfToFloat
	shuffleLane // the bytes that four n name
	pickInLane
	lookUpBytes // in a table of sixteen n
	lookUpWord  // in a named table, by x & n
	loadBytes3
	storeBytes2
	storeBytes3
	storeBytes1 // which a wider target may have too

	// A target of several lanes works with these. A quad is four neighbouring lanes. It
	// needs the first two. It also needs pickBytesOver, or else pickFromOne with blendBySign
	// or shareBits. It may lack others only as AVX2 or NEON does; the trial tells.
	packHalfFloats // side by side at the start of the vector
	unpackHalfFloats
	widenHalves
	narrowToHalves
	shiftLanesUp
	broadcastFirst
	setLane
	pickBytes     // of x's quad, by y's bytes
	pickBytesOver // of y's quad, by z's bytes; x stays where they are out of range
	shuffleQuads  // by four fields of two bits in n
	pickFromOne   // x's lanes by y
	pickFromTwo   // the lanes of x and y by z
	zipLow
	zipHigh
	unzipEven
	unzipOdd
	joinLowPairs // the first two lanes of x, and then those of y
	upperHalf    // moves it to the start
	loadFirst4   // bytes of a vector
	loadFirst8
	loadFirst16
	loadFirst32
	storeFirst4
	storeFirst8
	storeFirst16
	storeFirst32
	loadQuad // into quad n of x
	storeQuad
	gather

	// Only a GPU has this.
	fetchAndAdd

	// A target that reaches memory by addresses, not by names and indices, has these.
	sliceAddress
	tableAddress
	frameAddress // that of scratch memory, plus x
)

func (o op) worksOnHalves() bool { return o >= add16 && o <= equal16 }

// An instruction is one use of an op.
type instruction struct {
	op    op
	args  []*value
	n     []int
	words []uint32 // the lanes of a constant
	name  string   // of a parameter or a table
	at    *address // of a load or a store
}

// An address is where an instruction reads or writes. Its base and its index, if
// it has them, are the instruction's last operands.
type address struct {
	memory  memory
	hasBase bool // or else it is in scratch memory, or at the start of the named one
	scale   int  // of the index, or zero if there is none
	offset  int
}

// A memory is what an address lies in. A target without addresses goes by its name.
type memory struct {
	place place
	name  string
}

type place uint8

const (
	inParam place = iota
	inTable
	inScratch
)

// A target is what recording needs to know of the machine or language that a kernel is for.
type target struct {
	lanes    int
	intBytes int // the size of an int or a pointer
	// spellings holds a template for each op that the target has. Only its printer reads them.
	spellings map[op]string
	// scaledIndex says that an address can add a value times 1, 2, 4 or 8.
	scaledIndex bool
	// compares, if not nil, reports whether compareWithConstant takes a number.
	compares func(n int) bool
}

func (t *target) has(o op) bool { return t.spellings[o] != "" }

// maskClass returns where the results of comparisons are held.
func (t *target) maskClass() class {
	if t.has(maskAnd) {
		return maskClass
	}
	return vectorClass
}
