package lanes

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/texkiln/texkiln/internal/lanes/spirv"
)

// A SPIR-V template is an expression in Go's syntax. x, y, z and w are the operands, and n is the
// instruction's number. Operators work on words: >> fills with zeros, and comparisons are signed
// and give a truth. A call names an instruction of spirvCalls, or a template of spirvPhrases.

type operand = spirv.Operand

type spirvInstruction struct {
	op     spirv.Op
	result spirv.ID
}

var spirvOperators = map[token.Token]spirvInstruction{
	token.ADD: {spirv.OpIAdd, spirv.Word}, token.SUB: {spirv.OpISub, spirv.Word}, token.MUL: {spirv.OpIMul, spirv.Word},
	token.AND: {spirv.OpBitwiseAnd, spirv.Word}, token.OR: {spirv.OpBitwiseOr, spirv.Word}, token.XOR: {spirv.OpBitwiseXor, spirv.Word},
	token.SHL: {spirv.OpShiftLeftLogical, spirv.Word}, token.SHR: {spirv.OpShiftRightLogical, spirv.Word},
	token.EQL: {spirv.OpIEqual, spirv.Bool}, token.NEQ: {spirv.OpINotEqual, spirv.Bool},
	token.LSS: {spirv.OpSLessThan, spirv.Bool}, token.LEQ: {spirv.OpSLessThanEqual, spirv.Bool},
	token.GTR: {spirv.OpSGreaterThan, spirv.Bool}, token.GEQ: {spirv.OpSGreaterThanEqual, spirv.Bool},
	token.LAND: {spirv.OpLogicalAnd, spirv.Bool}, token.LOR: {spirv.OpLogicalOr, spirv.Bool},
}

var spirvCalls = map[string]spirvInstruction{
	"FAdd": {spirv.OpFAdd, spirv.Float}, "FSub": {spirv.OpFSub, spirv.Float}, "FMul": {spirv.OpFMul, spirv.Float},
	"FDiv": {spirv.OpFDiv, spirv.Float}, "FNegate": {spirv.OpFNegate, spirv.Float}, "Fma": {spirv.Fma, spirv.Float},
	"Sqrt": {spirv.Sqrt, spirv.Float}, "RoundEven": {spirv.RoundEven, spirv.Float}, "Floor": {spirv.Floor, spirv.Float},
	"FMin": {spirv.FMin, spirv.Float}, "FMax": {spirv.FMax, spirv.Float},
	"FGreater": {spirv.OpFOrdGreaterThan, spirv.Bool}, "FGreaterEqual": {spirv.OpFOrdGreaterThanEqual, spirv.Bool},
	"FEqual": {spirv.OpFOrdEqual, spirv.Bool}, "ULess": {spirv.OpULessThan, spirv.Bool}, "LogicalNot": {spirv.OpLogicalNot, spirv.Bool},
	"SToF": {spirv.OpConvertSToF, spirv.Float}, "FToS": {spirv.OpConvertFToS, spirv.Word},
	"Float": {spirv.OpBitcast, spirv.Float}, "Bits": {spirv.OpBitcast, spirv.Word},
	"SAbs": {spirv.SAbs, spirv.Word}, "SMin": {spirv.SMin, spirv.Word}, "SMax": {spirv.SMax, spirv.Word}, "UMin": {spirv.UMin, spirv.Word},
	"ShiftSigned": {spirv.OpShiftRightArithmetic, spirv.Word}, "Not": {spirv.OpNot, spirv.Word}, "BitCount": {spirv.OpBitCount, spirv.Word},
	"Insert": {spirv.OpBitFieldInsert, spirv.Word}, "SExtract": {spirv.OpBitFieldSExtract, spirv.Word}, "Select": {spirv.OpSelect, spirv.Word},
}

func wordConstant(n int) operand { return operand{Kind: spirv.WordConstant, Word: uint32(n)} }

func literal(id spirv.ID) operand { return operand{Word: uint32(id)} }

// A spirvBuilder collects the instructions of a function.
type spirvBuilder struct {
	code []spirv.Instruction
	// known has the pure instructions whose results may be used here.
	known map[string]operand
	// truths has the truth behind each word that is known to be a mask. GPUs hold truths in
	// registers of their own, and not every driver sees through the word.
	truths map[operand]operand
	// extended has the halves whose upper bits are known to repeat their sign.
	extended map[operand]bool
	parsed   map[string]ast.Expr
}

func newSpirvBuilder() spirvBuilder {
	return spirvBuilder{known: map[string]operand{}, truths: map[operand]operand{}, extended: map[operand]bool{}, parsed: map[string]ast.Expr{}}
}

// emit adds an instruction that stays where it is.
func (b *spirvBuilder) emit(op spirv.Op, result spirv.ID, operands ...operand) operand {
	b.code = append(b.code, spirv.Instruction{Op: op, Type: result, Operands: operands})
	return operand{Kind: spirv.Result, Word: uint32(len(b.code) - 1)}
}

// pure adds an instruction, unless its result is known.
func (b *spirvBuilder) pure(in spirvInstruction, operands ...operand) operand {
	switch x, last := operands[0], operands[len(operands)-1]; {
	case in.op == spirv.OpBitcast && x.Kind == spirv.WordConstant:
		return operand{Kind: spirv.FloatConstant, Word: x.Word}
	case in.op == spirv.OpBitcast && x.Kind == spirv.FloatConstant:
		return wordConstant(int(x.Word))
	case in.op == spirv.OpIAdd && last == wordConstant(0):
		return x
	case in.op == spirv.OpIMul && x.Kind == spirv.WordConstant && last.Kind == spirv.WordConstant:
		return wordConstant(int(x.Word * last.Word))
	}
	key := fmt.Sprint(in, operands)
	if _, ok := b.known[key]; !ok {
		b.known[key] = b.emit(in.op, in.result, operands...)
	}
	return b.known[key]
}

// scoped runs body, whose results cannot be used after it.
func (b *spirvBuilder) scoped(body func()) {
	outside := maps.Clone(b.known)
	body()
	b.known = outside
}

func (b *spirvBuilder) typeOf(x operand) spirv.ID {
	switch x.Kind {
	case spirv.Result:
		return b.code[x.Word].Type
	case spirv.FloatConstant:
		return spirv.Float
	}
	return spirv.Word
}

// spell adds the instructions of a template, whose operands are x, y, z, w and n in that order.
func (b *spirvBuilder) spell(template string, operands ...operand) operand {
	if b.parsed[template] == nil {
		e, err := parser.ParseExpr(template)
		if err != nil {
			panic(fmt.Sprintf("lanes: the template %q: %v", template, err))
		}
		b.parsed[template] = e
	}
	return b.evaluate(b.parsed[template], operands)
}

func (b *spirvBuilder) evaluate(e ast.Expr, operands []operand) operand {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return b.evaluate(e.X, operands)
	case *ast.Ident:
		if e.Name == "n" {
			return operands[len(operands)-1]
		}
		return operands[slices.Index([]string{"x", "y", "z", "w"}, e.Name)]
	case *ast.BasicLit:
		if n, err := strconv.ParseUint(e.Value, 0, 32); err == nil {
			return wordConstant(int(n))
		}
		if f, err := strconv.ParseFloat(e.Value, 32); err == nil {
			return operand{Kind: spirv.FloatConstant, Word: math.Float32bits(float32(f))}
		}
	case *ast.BinaryExpr:
		return b.pure(spirvOperators[e.Op], b.evaluate(e.X, operands), b.evaluate(e.Y, operands))
	case *ast.CallExpr:
		args := make([]operand, len(e.Args))
		for i, arg := range e.Args {
			args[i] = b.evaluate(arg, operands)
		}
		return b.call(fmt.Sprint(e.Fun), args)
	}
	panic(fmt.Sprintf("lanes: a SPIR-V template cannot hold %#v", e))
}

// call also knows the four names that use or keep what is known of a value.
func (b *spirvBuilder) call(name string, args []operand) operand {
	switch x := args[0]; name {
	case "mask": // the word for a truth
		word := b.spell("Select(x, 0xFFFFFFFF, 0)", x)
		b.truths[word], b.extended[word] = x, true
		return word
	case "truth": // of a mask
		if truth, ok := b.truths[x]; ok {
			return truth
		}
		return b.spell("x != 0", x)
	case "signed": // a half as a whole word
		if b.extended[x] {
			return x
		}
		if x.Kind == spirv.Result && b.code[x.Word].Op == spirv.OpShiftRightLogical {
			if args := b.code[x.Word].Operands; args[1].Kind == spirv.WordConstant && args[1].Word <= 16 {
				return b.spell("fits(SExtract(x, y, 16))", args...)
			}
		}
		return b.spell("fits(SExtract(x, 0, 16))", x)
	case "fits": // says that a word is a signed half
		b.extended[x] = true
		return x
	}
	if phrase, ok := spirvPhrases[name]; ok {
		return b.spell(phrase, args...)
	}
	if in, ok := spirvCalls[name]; ok {
		return b.pure(in, args...)
	}
	panic("lanes: a SPIR-V template calls " + name)
}

// finish returns the code without the results that nothing uses. It keeps those that it is given.
func (b *spirvBuilder) finish(results ...operand) []spirv.Instruction {
	live := make([]bool, len(b.code))
	var mark func(o operand)
	mark = func(o operand) {
		if o.Kind == spirv.Result && !live[o.Word] {
			live[o.Word] = true
			for _, used := range b.code[o.Word].Operands {
				mark(used)
			}
		}
	}
	for i, in := range b.code {
		if in.Type == 0 {
			results = append(results, operand{Kind: spirv.Result, Word: uint32(i)})
		}
	}
	for _, o := range results {
		mark(o)
	}
	var code []spirv.Instruction
	moved := make([]uint32, len(b.code))
	for i, in := range b.code {
		if live[i] {
			in.Operands = slices.Clone(in.Operands)
			moved[i], code = uint32(len(code)), append(code, in)
		}
	}
	for _, in := range code {
		for j, o := range in.Operands {
			if o.Kind == spirv.Result {
				in.Operands[j].Word = moved[o.Word]
			}
		}
	}
	return code
}
