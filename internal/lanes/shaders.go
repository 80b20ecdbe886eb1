package lanes

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/internal/lanes/spirv"
)

// Shaders collects the kernels of a package that also run on a GPU.
type Shaders struct{ functions []*spirv.Function }

// Also prints into s too the kernels that declare adds to f. Their Go functions take a
// *script.Script first. Unless that is nil, they add a call to it in place of running.
func (s *Shaders) Also(f *File, declare func()) {
	f.shaders = s
	declare()
	f.shaders = nil
}

// Only adds a kernel that has no Go function, and runs only on a GPU.
func (s *Shaders) Only(name string, body func(k *Kernel)) {
	k := NewFile(name).trace(shader, noCount, func(k *Kernel) {
		// A stream starts at the lane's own item.
		k.position, k.firstLane = k.Scalar(0).v, k.builtIn(itemName)
		body(k)
	})
	s.functions = append(s.functions, k.shaderFunction(name))
}

func (k *Kernel) builtIn(name string) Scalar {
	return Scalar{k.atRoot(func() *value { return k.pure(scalarClass, instruction{op: intParam, name: name}) })}
}

// Invocation returns the lane's number in its dispatch, in a kernel that runs only on a GPU.
func (k *Kernel) Invocation() Scalar { return k.builtIn(laneName) }

// Sole returns the value of the one lane, in a kernel that runs only on a GPU.
func (x Int32s) Sole() Scalar { return x.lane(0) }

// FetchAndAdd adds x to the word at p in one step, and returns what it was, in a kernel that runs only on a GPU.
func (p Ptr) FetchAndAdd(x Int32s) Int32s { return Int32s{p.read(fetchAndAdd, x.v)} }

// Form adds code that can stand in for an operation of a GPU. body gets the operands, which must all be
// of type T, and may not branch or touch memory. Its own operations are the device's, with all their faults.
func Form[T Float32s | Int32s, R Float32s | Mask32s](s *Shaders, name string, operands int, body func(x []T) R) {
	k := NewFile(name).newKernel(shader)
	p, args := newSpirvPrinter(k, name), make([]T, operands)
	var kept []operand
	for i := range args {
		param, kind := fmt.Sprint(i), spirv.Word
		if _, ok := any(args[i]).(Float32s); ok {
			kind = spirv.Float
		}
		args[i], p.params[param] = wrap[T](k.WordParam(param).v), p.emit(spirv.OpFunctionParameter, kind)
		kept = append(kept, p.params[param])
	}
	made := body(args)
	p.body(k.root)
	result := p.values[valueOf(made)]
	if _, ok := any(made).(Mask32s); ok {
		result = p.spell("truth(x)", result)
	}
	p.function.Code = p.finish(append(kept, result)...)
	s.functions = append(s.functions, &p.function)
}

// Pack returns the shaders as [spirv.Unpack] takes them.
func (s *Shaders) Pack() []byte {
	return spirv.Pack(slices.SortedFunc(slices.Values(s.functions), func(a, b *spirv.Function) int { return strings.Compare(a.Name, b.Name) }))
}

// Write writes shaders_gen.bin into the current directory, for the package to embed, and exits if it cannot.
func (s *Shaders) Write() {
	if err := os.WriteFile("shaders_gen.bin", s.Pack(), 0o644); err != nil {
		log.Fatal(err)
	}
}

// scriptParam comes first in the Go function of a kernel that is a shader too.
const scriptParam = "record *script.Script, "

// recording returns the statement that adds a call of k to a script, if there is one, and then ends as it is told.
func (k *Kernel) recording(name, which, end string) string {
	text := fmt.Sprintf("if record != nil {\nrecord.Call(%q, %s)\n", name, which)
	var words []string
	flush := func() {
		if words != nil {
			text += "record.Word(" + strings.Join(words, ", ") + ")\n"
		}
		words = nil
	}
	for _, p := range k.params {
		switch {
		case p.hidden || p.element.work:
		case p.isSlice():
			flush()
			text += "record.Slice(lane.Bytes(" + p.name + "))\n"
		case p.goType == "float32":
			words = append(words, "lane.Bits("+p.name+")")
		case p.goType == "uint32":
			words = append(words, p.name)
		default:
			words = append(words, "uint32("+p.rawArgument()+")")
		}
	}
	flush()
	return text + end + "\n}\n"
}
