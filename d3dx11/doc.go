// Package d3dx11 has the texture functions of D3DX11, with Microsoft's names,
// defaults and results, for a [d3d11.Device] on any back end.
//
//	tex, info, err := d3dx11.CreateTextureFromFile(dev, "rock.png", d3dx11.ImageLoadInfo{})
//
// The defaults are D3DX11's: the file's size, a full chain, and a linear filter.
// An sRGB format is taken to have a gamma of 2.2, so a picture that is loaded into
// one is lightened unless the filter has [FilterSRGBIn].
//
// Every error matches its HRESULT under [errors.Is], and says which value broke
// which rule. Every function may be called from many goroutines at once.
//
// docs/d3dx11.md lists the differences, and describes the DLL for C.
package d3dx11

import (
	"cmp"
	"context"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu"
)

// Options are the settings that D3DX11 lacks. The zero value is the default.
type Options = d3dx.Options

func contextOf(o Options) context.Context { return cmp.Or(o.Context, context.Background()) }

// The special arguments.
const (
	Default  = d3dx.Default  // D3DX11_DEFAULT, which a zero means too
	FromFile = d3dx.FromFile // D3DX11_FROM_FILE
)

// The results that errors match under [errors.Is]. [gpu.ResultOf] gives an error's number.
const (
	ErrFail           = gpu.ErrFail           // E_FAIL, also for a file that cannot be read
	ErrFileNotFound   = gpu.ErrFileNotFound   // D3D11_ERROR_FILE_NOT_FOUND
	ErrInvalidArg     = gpu.ErrInvalidArg     // E_INVALIDARG, for a texture that the device refuses
	ErrInvalidCall    = gpu.ErrInvalidCall    // D3DERR_INVALIDCALL
	ErrNotImplemented = gpu.ErrNotImplemented // E_NOTIMPL
	ErrOutOfMemory    = gpu.ErrOutOfMemory    // E_OUTOFMEMORY
)

func errNil(what string) error { return ErrInvalidArg.Errorf("the %s is nil", what) }
