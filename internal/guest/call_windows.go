package guest

// #cgo CFLAGS: -Wall
// #include "private.h"
import "C"

import (
	"context"
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// Limits leave most of a 32-bit process's address space to its own work.
var Limits = texture.Limits{MaxBytes: min(texture.DefaultMaxBytes, math.MaxInt/4+1)}

// A DLL is what differs between the DLLs.
type DLL struct {
	// Name begins each message. In capitals, and with _DEBUG after it, it is the variable that turns them on.
	Name string
	// ErrCall is the result of an argument that is null or impossible.
	ErrCall gpu.Result
	// ErrData is the result of a missing resource, or of a file name that cannot be read.
	ErrData gpu.Result
}

// Run turns whatever happens in body into an HRESULT. Go keeps it on the thread
// that called the export, whose name is a C string. Large pictures that are made
// under its context are freed when it returns.
func (d DLL) Run(name unsafe.Pointer, body func(context.Context) error) (result int32) {
	var err error
	scope := &alloc.Scope{Context: context.Background()}
	calls.Add(1)
	defer endCall()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if v := recover(); v != nil {
			err = gpu.ErrFail.Errorf("%v\n%s", v, debug.Stack())
		}
		if result = int32(gpu.ResultOf(err)); err != nil {
			d.explain(C.GoString((*C.char)(name)), err)
		}
	}()
	err = body(scope)
	scope.Close() // not after a panic, which may have left something at work in that memory
	return
}

func (d DLL) explain(function string, err error) {
	if v := os.Getenv(strings.ToUpper(d.Name) + "_DEBUG"); v == "" || v == "0" {
		return
	}
	line := fmt.Sprintf("%s: %s: %v\n", d.Name, function, err)
	// The program may have opened its console since it loaded the DLL, so os.Stderr will not do.
	if stderr, err := windows.GetStdHandle(windows.STD_ERROR_HANDLE); err == nil {
		_, _ = windows.Write(stderr, []byte(line)) // a program with no console still has the debugger's output
	}
	if text, err := windows.UTF16PtrFromString(line); err == nil {
		C.OutputDebugStringW((*C.WCHAR)(text))
	}
}

// Null returns the error of an argument that is null.
func (d DLL) Null(what string) error { return d.ErrCall.Errorf("%s is null", what) }

// Give stores an interface pointer for the caller. It is stored as a number,
// because the collector would look at the old value, which may be anything.
func Give(out, object unsafe.Pointer) { *(*uintptr)(out) = uintptr(object) }
