// Package com calls COM objects without cgo.
//
// It builds everywhere, so that the Direct3D back ends have one API on every
// system. Off Windows no object can exist: [Available] and [Proc] fail.
//
// Callers keep their vtable slots, constants and structures in a file named
// abi.go, each with its C name in a comment. A test here checks every such
// file against the mingw-w64 headers, for 32 and 64 bits.
package com

import (
	"fmt"
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
)

// An Object is what a COM interface pointer points at.
type Object struct{ vtable *[256]uintptr }

// Addr returns the interface pointer as an argument for [Object.Call].
func (o *Object) Addr() uintptr { return uintptr(unsafe.Pointer(o)) }

// Call calls the method in a vtable slot and returns its 32-bit result. A Go
// pointer must be converted to uintptr in the argument list itself, which moves
// what it points at to the heap and keeps it alive.
//
//go:uintptrescapes
func (o *Object) Call(slot int, args ...uintptr) Result { return o.CallHeap(slot, args...) }

// CallHeap is [Object.Call] without its allocations, for arguments that point
// only into heap objects that the caller uses again afterwards.
func (o *Object) CallHeap(slot int, args ...uintptr) Result {
	all := [16]uintptr{o.Addr()}
	return invoke(o.vtable[slot], append(all[:1], args...))
}

// Get calls a method that takes nothing and returns a pointer or a size.
func (o *Object) Get(slot int) uintptr { return invokeWide(o.vtable[slot], []uintptr{o.Addr()}) }

// AddRef takes a reference and returns o.
func (o *Object) AddRef() *Object {
	o.CallHeap(slotAddRef)
	return o
}

// Release drops a reference, if o is not nil, and returns how many remain.
func (o *Object) Release() int {
	if o == nil {
		return 0
	}
	return int(o.CallHeap(slotRelease))
}

// Query returns a new reference to another interface of the object, or nil.
func (o *Object) Query(id IID) *Object { return o.Find(slotQueryInterface, id) }

// Find calls a method that has the form of QueryInterface.
func (o *Object) Find(slot int, id IID) *Object {
	guid := id.bytes()
	var found *Object
	if o.Call(slot, uintptr(unsafe.Pointer(&guid)), uintptr(unsafe.Pointer(&found))).Failed() {
		return nil
	}
	return found
}

// An IID names an interface, in the form "00000000-0000-0000-c000-000000000046".
type IID string

func (id IID) bytes() (guid [4]uint32) {
	// Where the digits of each byte are. The first three groups are little-endian numbers.
	for i, at := range [16]int{6, 4, 2, 0, 11, 9, 16, 14, 19, 21, 24, 26, 28, 30, 32, 34} {
		guid[i/4] |= (hexDigit(id[at])<<4 | hexDigit(id[at+1])) << (8 * (i % 4))
	}
	return guid
}

func hexDigit(c byte) uint32 { return uint32(c&15 + 9*(c>>6)) }

// A Result is what a method returns: an HRESULT, a count or an enumeration.
type Result uint32

// Failed reports whether r is an HRESULT of failure.
func (r Result) Failed() bool { return int32(r) < 0 }

// Err returns nil if r is a success, and otherwise an error that names the
// method, and the cause where the result tells it.
func (r Result) Err(method string) error {
	if !r.Failed() {
		return nil
	}
	return r.failure(method)
}

func (r Result) failure(method string) error {
	result, cause := gpu.Result(r), ""
	for _, c := range causes {
		if c.code == r {
			result, cause = c.result, ": "+c.text
		}
	}
	return result.Errorf("%s failed%s", method, cause)
}

// causes fold the many ways to lose a device into one result for each API.
var causes = [...]struct {
	code   Result
	result gpu.Result
	text   string
}{
	{outOfMemory, gpu.ErrOutOfMemory, "out of memory"},
	{outOfVideoMemory, gpu.ErrOutOfVideoMemory, "out of video memory"},
	{deviceLost9, gpu.ErrDeviceLost, "the device is lost"},
	{deviceNotReset9, gpu.ErrDeviceLost, "the device is lost and waits to be reset"},
	{deviceRemoved9, gpu.ErrDeviceLost, "the device was removed"},
	{deviceHung9, gpu.ErrDeviceLost, "the device hung"},
	{deviceRemoved, gpu.ErrDeviceRemoved, "the device was removed"},
	{deviceHung, gpu.ErrDeviceRemoved, "the device hung"},
	{deviceReset, gpu.ErrDeviceRemoved, "the device was reset"},
	{driverInternalError, gpu.ErrDeviceRemoved, "the driver failed"},
	{stillDrawing9, gpu.ErrWasStillDrawing, "the GPU is using the resource"},
	{stillDrawing, gpu.ErrWasStillDrawing, "the GPU is using the resource"},
	{componentMissing, gpu.ErrUnsupported, "the debug layer is not installed"},
}

// A Func is a function that a DLL exports.
type Func uintptr

// Call is as [Object.Call].
//
//go:uintptrescapes
func (f Func) Call(args ...uintptr) Result { return invoke(uintptr(f), args) }

// New calls a function that returns an interface pointer.
func (f Func) New(args ...uintptr) *Object {
	return (*Object)(pointer(invokeWide(uintptr(f), args)))
}

// pointer converts an address that is outside Go's heap.
func pointer(address uintptr) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&address)) }

func invoke(fn uintptr, args []uintptr) Result { return Result(invokeWide(fn, args)) }

func missing(dll string, err error) error {
	return &gpu.Error{Result: gpu.ErrUnsupported, Reason: fmt.Errorf("cannot use %s: %w", dll, err)}
}
