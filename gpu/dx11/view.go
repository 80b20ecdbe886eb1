package dx11

import (
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/com"
	"github.com/texkiln/texkiln/texture"
)

// NewShaderResourceView makes an ID3D11ShaderResourceView of every level and item, without
// using the immediate context. It is the caller's to release, and keeps the native texture alive.
func (t *Texture) NewShaderResourceView() (unsafe.Pointer, error) {
	d := t.device
	native := d.owner.Native(&t.held)
	switch {
	case native == nil:
		return nil, gpu.ErrInvalidCall.Errorf("the resource has been released")
	case t.flags.Bind&gpu.BindShaderResource == 0:
		return nil, gpu.ErrInvalidArg.Errorf("a view needs a texture whose BindFlags have SHADER_RESOURCE")
	}
	if err := d.enter(false); err != nil {
		return nil, err
	}
	defer d.leave(false)
	dimensions := [...]struct{ single, array uint32 }{
		texture.Line: {view1D, view1DArray}, texture.Flat: {view2D, view2DArray},
		texture.Cube: {viewCube, viewCubeArray}, texture.Volume: {view3D, view3D},
	}[t.stored.Shape]
	// Each member of the union starts with the first level and their number. Arrays go on with the same for elements.
	elements := uint32(t.stored.Items / t.stored.Shape.Faces())
	desc := shaderViewDesc{t.ViewFormats().Shader, dimensions.single, [4]uint32{0, uint32(t.stored.Levels), 0, elements}}
	if elements > 1 {
		desc.ViewDimension = dimensions.array
	}
	var view *com.Object
	result := d.native.Call(createShaderResourceView, native.Addr(), uintptr(unsafe.Pointer(&desc)), uintptr(unsafe.Pointer(&view)))
	return unsafe.Pointer(view), result.Err("CreateShaderResourceView")
}
