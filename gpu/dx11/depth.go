package dx11

import (
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/pixel"
)

// ViewFormats are the DXGI_FORMATs that a texture's views take.
type ViewFormats struct {
	// Target is for a render target, depth-stencil or unordered access view.
	Target uint32
	// Shader is for a shader resource view. Of a depth format it gives the depth, in red.
	Shader uint32
	// Stencil is for a shader resource view that gives the stencil, in green. It is 0 if there is none.
	Stencil uint32
}

// Shaders cannot read a depth format. A texture that they read has the typeless
// format of its family, and each view names the member that it needs.
var depthFamilies = map[pixel.Format]struct{ typeless, depth, stencil uint32 }{
	pixel.D16:   {formatR16Typeless, formatR16Unorm, 0},
	pixel.D24S8: {formatR24G8Typeless, formatR24UnormX8, formatX24G8Uint},
	pixel.D32F:  {formatR32Typeless, formatR32Float, 0},
}

// resourceFormat returns the DXGI_FORMAT to make a texture with.
func resourceFormat(format pixel.Format, bind gpu.Bind) uint32 {
	if family, ok := depthFamilies[format]; ok && bind&gpu.BindShaderResource != 0 {
		return family.typeless
	}
	return format.Info().DXGI
}

func viewFormats(format pixel.Format) ViewFormats {
	own := format.Info().DXGI
	if family, ok := depthFamilies[format]; ok {
		return ViewFormats{own, family.depth, family.stencil}
	}
	return ViewFormats{Target: own, Shader: own}
}

// ViewFormats returns the formats for views of the native texture. A depth texture
// that is a shader resource is typeless, so its views must be given them.
func (t *Texture) ViewFormats() ViewFormats { return viewFormats(t.stored.Format) }
