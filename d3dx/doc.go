// Package d3dx has the texture functions of D3DX9, with Microsoft's names,
// values, defaults and results, for any [gpu.Device].
//
//	tex, info, err := d3dx.CreateTextureFromFileEx(dev, "rock.png", d3dx.TextureParams{ColorKey: 0xFFFF00FF})
//
// The defaults are D3DX's: sizes are rounded up to powers of two, colour is
// filtered as it is stored, and edges wrap. Package texkiln has better ones for
// new programs.
//
// Every error matches its HRESULT under [errors.Is], and says which value broke
// which rule. Every function may be called from many goroutines at once. Calls
// to a device, a texture, a [Surface] or a fill function are made on the
// goroutine of the caller.
//
// docs/porting.md maps each C name to its Go name and lists the differences.
package d3dx

import (
	"context"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/texture"
)

// Options are the settings that D3DX lacks. The zero value is the default.
type Options struct {
	// Limits bound the files that are read and the textures that are made.
	// Going past one is [ErrOutOfMemory].
	Limits texture.Limits
	// Threads bounds the goroutines at work. Zero means one a core.
	Threads int
	// Context, if not nil, ends the call when it is done. The error then
	// matches the context's, and [ErrFail].
	Context context.Context

	sampling gpu.Sampling // of the surfaces that are being worked on
}

func (o Options) context() context.Context {
	if o.Context == nil {
		return context.Background()
	}
	return o.Context
}
