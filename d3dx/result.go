package d3dx

import (
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/d3dxcore"
)

// The results that errors match under [errors.Is]. [gpu.ResultOf] gives an
// error's number.
const (
	ErrInvalidCall      = gpu.ErrInvalidCall      // D3DERR_INVALIDCALL
	ErrNotAvailable     = gpu.ErrNotAvailable     // D3DERR_NOTAVAILABLE
	ErrOutOfVideoMemory = gpu.ErrOutOfVideoMemory // D3DERR_OUTOFVIDEOMEMORY
	ErrDeviceLost       = gpu.ErrDeviceLost       // D3DERR_DEVICELOST
	ErrInvalidData      = gpu.ErrInvalidData      // D3DXERR_INVALIDDATA
	ErrOutOfMemory      = gpu.ErrOutOfMemory      // E_OUTOFMEMORY
	ErrFail             = gpu.ErrFail             // E_FAIL
	ErrNotImplemented   = gpu.ErrNotImplemented   // E_NOTIMPL
)

func withResult(err error, fallback gpu.Result) error { return d3dxcore.WithResult(err, fallback) }

func inFile(name string, err error) error { return d3dxcore.InFile(name, err) }

func errNil(what string) error { return ErrInvalidCall.Errorf("the %s is nil", what) }
