package guest

// #include "private.h"
import "C"

import (
	"math"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/texkiln/texkiln/gpu"
)

// A Place is a place of guest.h: where an image file comes from or goes to.
type Place C.place

// fileName returns the name that a place of kind FILE_A or FILE_W gives.
func (d DLL) fileName(p *Place) (string, error) {
	switch {
	case p.at == nil:
		return "", d.Null("the file name")
	case p.kind == C.FILE_W:
		return windows.UTF16PtrToString((*uint16)(p.at)), nil
	}
	codePage := uint32(C.CP_ACP)
	if C.AreFileApisANSI() == 0 {
		codePage = C.CP_OEMCP
	}
	// No code page makes more than one UTF-16 unit from a byte.
	wide := make([]uint16, len(C.GoString((*C.char)(p.at)))+1)
	if _, err := windows.MultiByteToWideChar(codePage, 0, (*byte)(p.at), -1, &wide[0], int32(len(wide))); err != nil {
		return "", d.ErrData.Errorf("the file name is not in the code page: %w", err)
	}
	return windows.UTF16ToString(wide), nil
}

// Read calls the form of a function that suits the place.
func Read[T any](d DLL, p *Place, fromFile func(string) (T, error), fromMemory func([]byte) (T, error)) (none T, err error) {
	switch {
	case p.kind == C.FILE_A || p.kind == C.FILE_W:
		name, err := d.fileName(p)
		if err != nil {
			return none, err
		}
		return fromFile(name)
	case p.kind == C.RESOURCE && (p.at == nil || p.size == 0):
		return none, d.ErrData.Errorf("the module has no such RCDATA or BITMAP resource")
	case p.at == nil:
		return none, d.Null("the file's data")
	case uint64(p.size) > math.MaxInt:
		return none, d.ErrCall.Errorf("%d bytes cannot be in this process", p.size)
	}
	return fromMemory(unsafe.Slice((*byte)(p.at), p.size))
}

// Write calls the form of a function that suits the place.
func (d DLL) Write(p *Place, toFile func(string) error, toMemory func() ([]byte, error)) error {
	if p.kind != C.BUFFER {
		name, err := d.fileName(p)
		if err != nil {
			return err
		}
		return toFile(name)
	}
	if p.at == nil {
		return d.Null("ppDestBuf")
	}
	data, err := toMemory()
	if err != nil {
		return err
	}
	var blob unsafe.Pointer
	if uint64(len(data)) <= math.MaxUint32 {
		blob = C.guest_new_blob(unsafe.Pointer(unsafe.SliceData(data)), C.DWORD(len(data)))
	}
	if blob == nil {
		return gpu.ErrOutOfMemory.Errorf("there is no room for a buffer of %d bytes", len(data))
	}
	Give(p.at, blob)
	return nil
}
