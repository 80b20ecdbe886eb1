package spirv

import (
	"encoding/binary"
	"slices"
	"unsafe"
)

// What only the assembler writes, named as in the specification.
const (
	opExtInstImport    Op = 11
	opExtInst          Op = 12
	opMemoryModel      Op = 14
	opEntryPoint       Op = 15
	opExecutionMode    Op = 16
	opCapability       Op = 17
	opTypeVoid         Op = 19
	opTypeBool         Op = 20
	opTypeInt          Op = 21
	opTypeFloat        Op = 22
	opTypeVector       Op = 23
	opTypeArray        Op = 28
	opTypeRuntimeArray Op = 29
	opTypeStruct       Op = 30
	opTypePointer      Op = 32
	opTypeFunction     Op = 33
	opConstant         Op = 43
	opFunction         Op = 54
	opFunctionEnd      Op = 56
	opVariable         Op = 59
	opDecorate         Op = 71
	opMemberDecorate   Op = 72
	opReturn           Op = 253

	magic, version1          = 0x07230203, 0x10000
	capabilityShader         = 1
	logical, glsl450         = 0, 1
	glCompute, localSize     = 5, 17
	input, uniform           = 1, 2
	private, pushConstant    = 6, 9
	block, bufferBlock       = 2, 3
	arrayStride, builtIn     = 6, 11
	nonWritable, offset      = 24, 35
	binding, descriptorSet   = 33, 34
	noContraction            = 42
	workgroupID, indexInside = 26, 29 // LocalInvocationIndex
)

// A section is a part of a module.
type section []ID

func (s *section) add(op Op, operands ...ID) {
	*s = append(append(*s, ID(len(operands)+1)<<16|ID(op)), operands...)
}

// text returns a literal string.
func text(s string) (words []ID) {
	for b := append([]byte(s), 0, 0, 0, 0); len(b) >= 4; b = b[4:] {
		words = append(words, ID(binary.LittleEndian.Uint32(b)))
	}
	return words
}

type assembler struct {
	decorations, declarations, code section
	bound                           ID
	constants                       map[Operand]ID
}

// Assemble returns a kernel as a module for Vulkan 1.0.
func Assemble(kernel *Function) []uint32 {
	a := &assembler{bound: FirstArray + ID(len(kernel.Arrays)), constants: map[Operand]ID{}}
	a.declareInterface()
	for i, length := range kernel.Arrays {
		array, pointer := a.newID(), a.newID()
		a.declarations.add(opTypeArray, array, Word, a.constant(Operand{WordConstant, length}))
		a.declarations.add(opTypePointer, pointer, private, array)
		a.declarations.add(opVariable, pointer, FirstArray+ID(i), private)
	}
	a.code.add(opFunction, void, entryPoint, 0, entryType)
	first := a.bound
	a.bound += ID(len(kernel.Code))
	for i, in := range kernel.Code {
		a.write(in, first+ID(i), first)
	}
	a.code.add(opReturn)
	a.code.add(opFunctionEnd)

	head := section{magic, version1, 0, a.bound, 0}
	head.add(opCapability, capabilityShader)
	head.add(opExtInstImport, append([]ID{standardSet}, text("GLSL.std.450")...)...)
	head.add(opMemoryModel, logical, glsl450)
	head.add(opEntryPoint, slices.Concat([]ID{glCompute, entryPoint}, text("main"), []ID{GroupID, LaneID})...)
	head.add(opExecutionMode, entryPoint, localSize, GroupLanes, 1, 1)
	var module []uint32
	for _, word := range slices.Concat(head, a.decorations, a.declarations, a.code) {
		module = append(module, uint32(word))
	}
	return module
}

func (a *assembler) declareInterface() {
	const launchWords = int(unsafe.Sizeof(Launch{}) / 4)
	d := &a.declarations
	d.add(opTypeVoid, void)
	d.add(opTypeFunction, entryType, void)
	d.add(opTypeBool, Bool)
	d.add(opTypeInt, Word, 32, 0)
	d.add(opTypeInt, signed, 32, 1)
	d.add(opTypeFloat, Float, 32)
	d.add(opTypeVector, triple, Word, 3)
	d.add(opTypeRuntimeArray, words, Word)
	d.add(opTypeStruct, buffer, words)
	d.add(opTypeStruct, append([]ID{launchType}, slices.Repeat([]ID{Word}, launchWords)...)...)
	for _, pointer := range [][]ID{
		{BufferPointer, uniform, Word}, {LaunchPointer, pushConstant, Word}, {InputPointer, input, Word}, {PrivatePointer, private, Word},
		{wholeBufferPointer, uniform, buffer}, {wholeLaunchPointer, pushConstant, launchType}, {triplePointer, input, triple},
	} {
		d.add(opTypePointer, pointer...)
	}
	d.add(opVariable, wholeLaunchPointer, LaunchBlock, pushConstant)
	d.add(opVariable, triplePointer, GroupID, input)
	d.add(opVariable, InputPointer, LaneID, input)
	for _, b := range []struct{ name, set, binding ID }{{Work, 0, 0}, {Data, 1, 0}, {ReadOnlyData, 1, 1}} {
		d.add(opVariable, wholeBufferPointer, b.name, uniform)
		a.decorations.add(opDecorate, b.name, descriptorSet, b.set)
		a.decorations.add(opDecorate, b.name, binding, b.binding)
	}
	for _, decoration := range [][]ID{
		{words, arrayStride, 4}, {buffer, bufferBlock}, {launchType, block}, {ReadOnlyData, nonWritable},
		{GroupID, builtIn, workgroupID}, {LaneID, builtIn, indexInside},
	} {
		a.decorations.add(opDecorate, decoration...)
	}
	a.decorations.add(opMemberDecorate, buffer, 0, offset, 0)
	for i := range ID(launchWords) {
		a.decorations.add(opMemberDecorate, launchType, i, offset, 4*i)
	}
}

func (a *assembler) newID() ID {
	a.bound++
	return a.bound - 1
}

func (a *assembler) constant(o Operand) ID {
	if a.constants[o] == 0 {
		a.constants[o] = a.newID()
		a.declarations.add(opConstant, [...]ID{WordConstant: Word, FloatConstant: Float}[o.Kind], a.constants[o], ID(o.Word))
	}
	return a.constants[o]
}

// write adds an instruction of a kernel whose results are numbered from first on.
func (a *assembler) write(in Instruction, result, first ID) {
	operands := make([]ID, len(in.Operands))
	for i, o := range in.Operands {
		switch o.Kind {
		case Literal:
			operands[i] = ID(o.Word)
		case Result:
			operands[i] = first + ID(o.Word)
		default:
			operands[i] = a.constant(o)
		}
	}
	switch in.Op {
	case OpFAdd, OpFSub, OpFMul, OpFDiv, OpFNegate, Fma, Sqrt:
		// This forbids the driver to fuse or to reorder.
		a.decorations.add(opDecorate, result, noContraction)
	case SMin, SMax, SAbs, OpConvertSToF, OpConvertFToS:
		// The instruction says that its words are signed, but SwiftShader's optimiser
		// goes by their type when it folds constants.
		for i := 0; i < len(operands) && in.Op != OpConvertFToS; i++ {
			word := operands[i]
			operands[i] = a.newID()
			a.code.add(OpBitcast, signed, operands[i], word)
		}
		if in.Type == Word {
			word := result
			in.Type, result = signed, a.newID()
			defer a.code.add(OpBitcast, Word, word, result)
		}
	}
	switch {
	case in.Op == OpLabel:
		a.code.add(OpLabel, result)
	case in.Op > Standard:
		a.code.add(opExtInst, append([]ID{in.Type, result, standardSet, ID(in.Op - Standard)}, operands...)...)
	case in.Type != 0:
		a.code.add(in.Op, append([]ID{in.Type, result}, operands...)...)
	default:
		a.code.add(in.Op, operands...)
	}
}
