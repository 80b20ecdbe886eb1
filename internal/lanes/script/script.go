// Package script records the calls of kernels, so that a GPU can make them for many items
// at once. The Go code that strings kernels together for the CPU runs once with a [Script],
// and each kernel that is given one notes its arguments in place of running.
package script

import (
	"encoding/binary"
	"unsafe"
)

// ConstantWords is the room for constants at the start of the device's buffer. Arrays follow.
const ConstantWords = 1 << 20

// A Script is what to do for each of some items, such as blocks.
type Script struct {
	Shaders   string // as package spirv packs them
	Items     int    // how many the arrays hold
	WorkWords int    // the size of a lane's work memory
	Ways      int    // the most ways that items take in one Sort, if that is more than one

	Steps     []Step
	Constants []uint32 // Word 0 is not used, so that 0 is no place.
	Words     int      // the end of the arrays
	// Input is the array that the host fills, and Output the one that it reads.
	Input, Output Array

	arrays []Array
	known  map[string]uint32
}

// New returns an empty script.
func New(shaders string, items, workWords int) *Script {
	return &Script{Shaders: shaders, Items: items, WorkWords: workWords, Constants: []uint32{0}, Words: ConstantWords, known: map[string]uint32{}}
}

// A Place is where each item has its words in the device's buffer: item i at Start + i*Step.
type Place struct{ Start, Step uint32 }

// An Array has some rows, each with some words for every item.
type Array struct {
	Place
	Rows int
	// StandIn stands for item 0 in calls of kernels.
	StandIn []byte
}

// A Step is a call of a kernel, or else divides the items by their keys. Key 0 takes no way.
type Step struct {
	Kernel string
	Case   int // of a Switch, or NoCase
	Args   []uint32

	Keys Place
	// Ways has the steps for key 1, 2 and so on. A greater key takes the last.
	Ways [][]Step
	// KeepsWork says that the items take their work memory along.
	KeepsWork bool
	// Record, unless it is nil, returns the steps of a way. They are for all items, if any has its key.
	Record func(key int) []Step
}

// NoCase is the case of a kernel that is no Switch.
const NoCase = -1

// Array adds an array of so many bytes for each item and row. From now on standIn, which must
// be on the heap, stands for it. Its rows are Items*bytes apart.
func (s *Script) Array(standIn []byte, bytes, rows int) Array {
	const alignment = 64 // words
	a := Array{Place{uint32(s.Words), uint32(bytes / 4)}, rows, standIn}
	s.arrays = append(s.arrays, a)
	s.Words += (s.Items*bytes/4*rows + alignment - 1) &^ (alignment - 1)
	return a
}

// Locate returns the place of a part of an array's stand-in. Anything else is a constant.
func (s *Script) Locate(b []byte) Place {
	address := func(b []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(b))) }
	for _, a := range s.arrays {
		if offset := address(b) - address(a.StandIn); offset < uintptr(len(a.StandIn)) {
			return Place{a.Start + uint32(offset/4), a.Step}
		}
	}
	return Place{Start: s.Constant(b)}
}

// Constant returns the place of a copy of some words.
func (s *Script) Constant(b []byte) uint32 {
	start, ok := s.known[string(b)]
	if !ok {
		start = uint32(len(s.Constants))
		s.known[string(b)] = start
		for ; len(b) > 0; b = b[4:] {
			s.Constants = append(s.Constants, binary.LittleEndian.Uint32(b))
		}
	}
	return start
}

// Call adds a call. Generated code uses it, and then Word or Slice for each argument.
// None of them is inlined, which would make every program with a kernel larger.
//
//go:noinline
func (s *Script) Call(kernel string, which int) {
	s.Steps = append(s.Steps, Step{Kernel: kernel, Case: which})
}

// Word adds arguments to the last call.
//
//go:noinline
func (s *Script) Word(words ...uint32) {
	last := &s.Steps[len(s.Steps)-1]
	last.Args = append(last.Args, words...)
}

// Slice adds an argument to the last call.
//
//go:noinline
func (s *Script) Slice(b []byte) {
	p := s.Locate(b)
	s.Word(p.Start, p.Step)
}

// Apart returns the steps that body adds, and leaves them out of the script.
func (s *Script) Apart(body func()) []Step {
	before := s.Steps
	s.Steps = nil
	body()
	inner := s.Steps
	s.Steps = before
	return inner
}

// Select does body for the items whose key is not 0. It packs them into full waves, and what was in work memory is lost.
func (s *Script) Select(keys []byte, body func()) { s.Sort(keys, 1, func(int) { body() }) }

// Narrow is Select inside another, for when body needs what is in the items' work memory. That
// is slower to reach there, since it stays where it was.
func (s *Script) Narrow(keys []byte, body func()) {
	s.Select(keys, body)
	s.Steps[len(s.Steps)-1].KeepsWork = true
}

// Sort does body for the items with each key from 1 to last. Those with one key share waves, and
// all keys share dispatches, so if there are several, body may only call kernels.
func (s *Script) Sort(keys []byte, last int, body func(key int)) {
	ways := make([][]Step, last)
	for i := range ways {
		ways[i] = s.Apart(func() { body(i + 1) })
	}
	s.Steps = append(s.Steps, Step{Keys: s.Locate(keys), Ways: ways})
}

// IfAny does body, for all items, once for each key from 1 to last that any item has. The host waits for
// the keys, and records body when it is first needed. It cannot stand inside another step.
func (s *Script) IfAny(keys []byte, last int, body func(key int)) {
	record := func(key int) []Step { return s.Apart(func() { body(key) }) }
	s.Steps = append(s.Steps, Step{Keys: s.Locate(keys), Ways: make([][]Step, last), Record: record})
}
