// Package lanes generates vector kernels. A kernel is a Go function over lane types. It is run once for each target,
// which records a list of typed operations (op.go), and the target's printer turns that into AVX-512 or AVX2 (x86.go),
// NEON (neon.go), portable Go (portable.go) or SPIR-V (spirv.go). All of them give the same bytes. Only generator
// programs import it.
//
// Misuse panics, so that the stack trace points at the kernel's source.
//
// A lane is 32 bits on every path. A vector has 16 lanes on AVX-512, 8 on AVX2, 4 on NEON and 1 in portable Go. The
// output is committed and never edited. "go generate ./..." makes all of it again, so on a merge conflict in a
// generated file, take either side and regenerate.
//
// # A first kernel
//
// Put the line "//go:generate go run ./_generate" in the package, and this in _generate/main.go. It needs no module of
// its own. Programs link only internal/cpu and the packages lane and script.
//
//	func main() {
//		f := lanes.NewFile("gain") // gain_gen.go, gain_gen_amd64.s, ...
//		f.Kernel("amplify", "multiplies bytes by gain.", func(k *lanes.Kernel) {
//			dst := k.Out("dst", lanes.Float32, 4) // 4 bytes a lane
//			src := k.In("src", lanes.Byte, 1)
//			gain := k.FloatParam("gain")
//			dst.StoreFloat(src.LoadBytes(1).ConvertToFloat32().Mul(gain))
//		})
//		f.Write()
//	}
//
// The package gains amplify(dst []float32, src []byte, gain float32, n int), which handles n lanes. Ordinary Go loops,
// functions and structs in a kernel run at generate time, so they unroll. Equal expressions are merged, unused ones
// are dropped, and what does not change in a loop is moved out of it.
//
// A program may make several files. [File.Kernel] checks the bounds of its streams, and sends the last partial vector
// through a zero-padded copy on the stack. [Element.Padded] and [File.PaddedKernel] save that copy, which matters on
// short rows. [File.Func] makes its own loops, and cpu.Lanes gives its width at run time. [File.Switch] picks a kernel
// without letting the arguments escape, as they would through a table of functions.
//
// # Values and memory
//
// The vectors are [Float32s], [Int32s], [Int16s] and [Uint8s], and a comparison gives a [Mask]. Their methods are
// named as in Go's simd package. Each vector knows its [Kernel], so a function needs only its values. Package kit has
// what block codecs share.
//
//   - Which NaN arithmetic gives differs between processors. Call [Float32s.CanonicalNaN] before storing a computed
//     float that can be one.
//   - Shift counts are unsigned. A count of the width or more shifts everything out.
//   - A [Scalar] is an int, and so has 32 bits on 386.
//   - A [Ptr] comes from a stream ([Kernel.In]), a buffer ([Kernel.Buffer]) or a constant table ([Kernel.Table]).
//     Loads from what is not declared as written are merged and moved like arithmetic, so never read through them what
//     the kernel has written. The pitch of [Kernel.InRows] may not be negative.
//   - [Int32s.Lookup] goes by lane. Up to 8 entries cost one instruction on x86, and up to 32 on AVX-512. Long tables
//     are gathered.
//
// # Control
//
//	sum := lanes.NewVar(k.Float(0))                 // any vector, mask or Scalar
//	texels := lanes.NewArray[lanes.Float32s](k, 16) // scratch memory
//	k.Loop(k.Scalar(16), func(i lanes.Scalar) {     // the bound may be known only at run time
//		sum.Set(sum.Get().Add(texels.GetAt(i)))
//	})
//	k.Where(sum.Get().Greater(limit), func() { // skipped when no lane is set
//		sum.Set(limit) // takes effect in the mask's lanes only
//	})
//	k.If(mode.Equal(k.Scalar(2)), func() { ... })
//
// A value made inside a body leaves it only through a [Var], an [Array] or memory. [Kernel.Where] masks the Vars that
// its body sets, but not arrays or stores. [Kernel.IfAny] masks nothing.
//
// # Paths and tests
//
// Beside portable Go, amd64 has AVX-512 and AVX2, 386 has AVX2 with 8 vector registers, and arm64 has NEON. Package
// cpu picks the best at start-up. TEXKILN_CPU=portable|avx2|avx512|neon forces one; any other value, or a path that
// the machine lacks, is ignored without a message. The build tag purego drops the assembly. Package cputest runs a
// test on each path, and gives slices that end at an unreadable page.
//
// Package trial checks every operation, and random programs with loops, branches and spills, against plain arithmetic
// on each path of the machine.
//
//	go test ./internal/lanes/trial -seed 1000 -programs 200      # for longer
//	go test ./internal/lanes/trial -386                          # as 32-bit x86
//	go test ./internal/lanes/trial -qemu qemu-aarch64-static     # as NEON
//	go test ./internal/lanes/trial -run OnADevice                # on Vulkan
//
// # On a GPU
//
// [Shaders.Also] prints kernels as SPIR-V too. Given a script, their Go functions record the call in place of running.
// So the Go that strings kernels together for the CPU runs once to make the GPU's program, as in bc/record.go, and
// internal/vk/compute turns each call into a dispatch. Every choice that depends on a block must therefore be made in
// a kernel, which writes a key; the script's Select, Sort and IfAny divide the items by their keys.
//
// One invocation is one lane, and does one item, such as a block. It moves only whole, aligned words, and nothing
// checks its indices. Work memory and arrays start with whatever another program left there. A slice is one of three
// things.
//
//   - If it is declared with [Element.Work], it is the lane's work memory.
//   - If it is part of a stand-in that was given to the script's Array, it is the item's own words.
//   - Anything else is a constant, which is copied when it is recorded and must not be written.
//
// A kernel's result must not depend on floats under 2^-64 or over 2^120, other than zero and infinity; package compute
// says why. Compare keys as integers, as ASTC's siftCandidates does.
//
// # Adding an operation or a target
//
// A target's printer has a table that spells the operations which the target has: x86.go, neon.go, portable.go and
// spirv_table.go. The syntax is described in template.go and spirv_builder.go. The methods that kernels call never ask
// which target it is, only whether it has an operation or how many lanes, and otherwise compose the operation of
// others. [Float32s.Min] is an example.
//
// For an operation, add a constant to op.go, a method, and a spelling to each table. A NEON mnemonic needs its opcode
// in neon.go, and an x86 one that is scalar or has four operands needs a row in avx2_32bit.go. Add a row with the
// plain arithmetic to trial/operations_test.go; the random programs then use it too.
//
// For a target, write one printer: a target with its table, and a function that walks the recorded blocks. The model
// for a language is portable.go, and that for an assembly language is neon.go, which shares the register allocator.
// Name it in file.go. One for a CPU also needs a cpu.Path.
package lanes
