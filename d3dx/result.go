package d3dx

import (
	"context"
	"errors"
	"fmt"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/texture"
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

// withResult gives an error of a lower layer a result, if it has none: the one
// that its kind calls for, or else fallback.
func withResult(err error, fallback gpu.Result) error {
	if _, has := errors.AsType[gpu.Result](err); has || err == nil {
		return err
	}
	switch {
	case errors.Is(err, texture.ErrTooLarge), errors.Is(err, texture.ErrOutOfMemory):
		fallback = ErrOutOfMemory
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		fallback = ErrFail
	}
	return &gpu.Error{Result: fallback, Reason: err}
}

// inFile puts a file's name, if there is one, before an error.
func inFile(name string, err error) error {
	if err == nil || name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}

func errNil(what string) error { return ErrInvalidCall.Errorf("the %s is nil", what) }
