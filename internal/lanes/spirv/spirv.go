// Package spirv holds kernels as SPIR-V instructions, packs them to be embedded, and
// assembles one into a module for a device. Package lanes prints them.
//
// One invocation is one lane, and does one item, such as a block. A module has three storage
// buffers of words, and the push constants of a [Launch]:
//
//	set 0, binding 0   work memory, in which each word of a group's lanes lies side by side
//	set 1, binding 0   everything else
//	set 1, binding 1   the same buffer, for what the kernel only reads
package spirv

// GroupLanes is the size of a workgroup: a whole number of waves on every GPU.
const GroupLanes = 64

// A Launch says which items a dispatch does. Places are numbers of words in the buffer.
type Launch struct {
	// Ways is the place of a word for each way: the place of the kernel's arguments, or 0 to do nothing.
	// Those are the place of its tables, and then its parameters, other than work memory. A slice is
	// two words: the place of item 0, and the step to the next.
	Ways uint32
	// If Groups is 0, the items are Count from First on, and all take way 0. Otherwise it is the place
	// of a word for each group, with its way times 256 plus its number of lanes, and List is that of each lane's item.
	Groups, List uint32
	// Lanes, unless it is 0, is the place of a word for each lane: the lane whose work memory it takes over.
	Lanes        uint32
	First, Count uint32
	WorkWords    uint32 // of a lane
}

// A Function is a kernel, or a form: straight code that stands in for one operation.
type Function struct {
	Name   string
	Tables []uint32
	Arrays []uint32 // the lengths of a lane's private arrays
	// A form starts with an [OpFunctionParameter] for each operand, and ends with its result.
	Code []Instruction
}

// An Instruction has a result if it has a type, or is a label.
type Instruction struct {
	Op       Op
	Type     ID
	Operands []Operand
}

// An Operand is a word, and what it stands for.
type Operand struct {
	Kind Kind
	Word uint32
}

// A Kind says how to read an operand.
type Kind uint8

// The kinds.
const (
	Literal       Kind = iota // or an ID
	Result                    // of the instruction with that index
	WordConstant              // of type Word
	FloatConstant             // by its bits
)

// An ID names what every module declares.
type ID uint32

// The types come first.
const (
	Bool ID = 1 + iota
	Word
	Float
	BufferPointer // each to one word
	LaunchPointer
	InputPointer
	PrivatePointer

	Work
	Data
	ReadOnlyData
	LaunchBlock
	GroupID
	LaneID

	standardSet
	entryPoint
	void
	signed
	entryType
	triple
	triplePointer
	words
	buffer
	wholeBufferPointer
	launchType
	wholeLaunchPointer

	// FirstArray is a function's first private array, and the others follow.
	FirstArray
)

// An Op is an opcode of SPIR-V 1.0, or [Standard] plus an instruction of GLSL.std.450.
type Op uint16

// Standard marks the instructions of GLSL.std.450.
const Standard Op = 0x400

// These are named as in the specifications.
const (
	OpFunctionParameter    Op = 55
	OpLoad                 Op = 61
	OpStore                Op = 62
	OpAccessChain          Op = 65
	OpConvertFToS          Op = 110
	OpConvertSToF          Op = 111
	OpBitcast              Op = 124
	OpFNegate              Op = 127
	OpIAdd                 Op = 128
	OpFAdd                 Op = 129
	OpISub                 Op = 130
	OpFSub                 Op = 131
	OpIMul                 Op = 132
	OpFMul                 Op = 133
	OpFDiv                 Op = 136
	OpLogicalOr            Op = 166
	OpLogicalAnd           Op = 167
	OpLogicalNot           Op = 168
	OpSelect               Op = 169
	OpIEqual               Op = 170
	OpINotEqual            Op = 171
	OpSGreaterThan         Op = 173
	OpSGreaterThanEqual    Op = 175
	OpULessThan            Op = 176
	OpSLessThan            Op = 177
	OpSLessThanEqual       Op = 179
	OpFOrdEqual            Op = 180
	OpFOrdGreaterThan      Op = 186
	OpFOrdGreaterThanEqual Op = 190
	OpShiftRightLogical    Op = 194
	OpShiftRightArithmetic Op = 195
	OpShiftLeftLogical     Op = 196
	OpBitwiseOr            Op = 197
	OpBitwiseXor           Op = 198
	OpBitwiseAnd           Op = 199
	OpNot                  Op = 200
	OpBitFieldInsert       Op = 201
	OpBitFieldSExtract     Op = 202
	OpBitCount             Op = 205
	OpAtomicIAdd           Op = 234
	OpPhi                  Op = 245
	OpLoopMerge            Op = 246
	OpSelectionMerge       Op = 247
	OpLabel                Op = 248
	OpBranch               Op = 249
	OpBranchConditional    Op = 250

	RoundEven = Standard + 2
	SAbs      = Standard + 5
	Floor     = Standard + 8
	Sqrt      = Standard + 31
	FMin      = Standard + 37
	UMin      = Standard + 38
	SMin      = Standard + 39
	FMax      = Standard + 40
	SMax      = Standard + 42
	Fma       = Standard + 50
)
