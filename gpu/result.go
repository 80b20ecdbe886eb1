package gpu

import (
	"errors"
	"fmt"
)

// A Result is an HRESULT. The errors of packages d3dx and d3d11 and of the back
// ends match one under [errors.Is].
type Result uint32

// The results.
const (
	OK                  Result = 0
	False               Result = 1
	OKNoAutoGen         Result = 0x0876086F
	ErrNotImplemented   Result = 0x80004001
	ErrFail             Result = 0x80004005
	ErrOutOfMemory      Result = 0x8007000E
	ErrInvalidArg       Result = 0x80070057
	ErrOutOfVideoMemory Result = 0x8876017C
	ErrDeviceLost       Result = 0x88760868
	ErrNotAvailable     Result = 0x8876086A
	ErrInvalidCall      Result = 0x8876086C
	ErrInvalidData      Result = 0x88760B59
	ErrFileNotFound     Result = 0x887C0002
	ErrUnsupported      Result = 0x887A0004
	ErrDeviceRemoved    Result = 0x887A0005
	ErrWasStillDrawing  Result = 0x887A000A
)

var resultNames = [...]struct {
	result Result
	name   string
}{
	{OK, "S_OK"},
	{False, "S_FALSE"},
	{OKNoAutoGen, "D3DOK_NOAUTOGEN"},
	{ErrNotImplemented, "E_NOTIMPL"},
	{ErrFail, "E_FAIL"},
	{ErrOutOfMemory, "E_OUTOFMEMORY"},
	{ErrInvalidArg, "E_INVALIDARG"},
	{ErrOutOfVideoMemory, "D3DERR_OUTOFVIDEOMEMORY"},
	{ErrDeviceLost, "D3DERR_DEVICELOST"},
	{ErrNotAvailable, "D3DERR_NOTAVAILABLE"},
	{ErrInvalidCall, "D3DERR_INVALIDCALL"},
	{ErrInvalidData, "D3DXERR_INVALIDDATA"},
	{ErrFileNotFound, "D3D11_ERROR_FILE_NOT_FOUND"},
	{ErrUnsupported, "DXGI_ERROR_UNSUPPORTED"},
	{ErrDeviceRemoved, "DXGI_ERROR_DEVICE_REMOVED"},
	{ErrWasStillDrawing, "DXGI_ERROR_WAS_STILL_DRAWING"},
}

// Error returns Microsoft's name for the result, or else its number.
func (r Result) Error() string {
	for _, n := range resultNames {
		if n.result == r {
			return n.name
		}
	}
	return "HRESULT " + r.Hex()
}

// Hex returns the result in the form "0x8876086C".
func (r Result) Hex() string { return fmt.Sprintf("0x%08X", uint32(r)) }

// Errorf returns an error that reads "reason (NAME)" and matches r, and any
// error that the format wraps with %w.
func (r Result) Errorf(format string, args ...any) error {
	return &Error{r, fmt.Errorf(format, args...)}
}

// An Error is a result and the reason for it.
type Error struct {
	Result Result
	Reason error
}

func (e *Error) Error() string { return fmt.Sprintf("%v (%v)", e.Reason, e.Result) }

// Unwrap returns the result and the reason.
func (e *Error) Unwrap() []error { return []error{e.Result, e.Reason} }

// ResultOf returns the result that an error carries: [OK] for nil, and
// [ErrFail] if it carries none.
func ResultOf(err error) Result {
	if err == nil {
		return OK
	}
	if r, ok := errors.AsType[Result](err); ok {
		return r
	}
	return ErrFail
}
