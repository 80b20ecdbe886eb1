// Package d3dxcore holds what D3DX9 and D3DX11 do alike: their filter flags, the
// places that files come from and go to, and the results that errors get.
package d3dxcore

import (
	"context"
	"errors"
	"fmt"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/texture"
)

// WithResult gives an error of a lower layer a result, if it has none: the one
// that its kind calls for, or else fallback.
func WithResult(err error, fallback gpu.Result) error {
	if _, has := errors.AsType[gpu.Result](err); has || err == nil {
		return err
	}
	switch {
	case errors.Is(err, texture.ErrTooLarge), errors.Is(err, texture.ErrOutOfMemory):
		fallback = gpu.ErrOutOfMemory
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		fallback = gpu.ErrFail
	}
	return &gpu.Error{Result: fallback, Reason: err}
}

// InFile puts a file's name, if there is one, before an error.
func InFile(name string, err error) error {
	if err == nil || name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}
