package main

import (
	_ "embed"
	"errors"
	"fmt"
	"image"
	"unsafe"

	"github.com/texkiln/texkiln/examples/internal/scene"
	"github.com/texkiln/texkiln/internal/com"
)

//go:embed cube.hlsl
var source string

// A renderer is the least engine that can draw one mesh. Any COM binding would
// serve in place of package com.
type renderer struct {
	device, context *com.Object
	owned           []*com.Object
	err             error // the first failure, after which nothing more is made
}

// A mesh is the native objects to draw with.
type mesh struct {
	texture, vertices, indices, constants unsafe.Pointer
	firstConstant, numConstants           uint32
}

func newRenderer() (*renderer, error) {
	if err := com.Available("Direct3D 11"); err != nil {
		return nil, err
	}
	create, err := com.Proc("d3d11.dll", "D3D11CreateDevice")
	if err != nil {
		return nil, err
	}
	var r renderer
	var context *com.Object
	for _, driver := range []uintptr{driverHardware, driverWARP} {
		if err = create.Call(0, driver, 0, 0, 0, 0, sdkVersion, uintptr(unsafe.Pointer(&r.device)), 0,
			uintptr(unsafe.Pointer(&context))).Err("D3D11CreateDevice"); err == nil {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	r.context = context.Query(iidContext1)
	r.owned = []*com.Object{r.device, context, r.context}
	if r.context == nil {
		r.close()
		return nil, errors.New("a window into a constant buffer needs Direct3D 11.1")
	}
	return &r, nil
}

func (r *renderer) close() {
	for _, object := range r.owned {
		object.Release()
	}
}

// create calls a method of the device whose last argument receives a new object.
//
//go:uintptrescapes
func (r *renderer) create(method string, slot int, args ...uintptr) *com.Object {
	if r.err != nil {
		return nil
	}
	r.owned = append(r.owned, nil)
	last := &r.owned[len(r.owned)-1]
	r.err = r.device.CallHeap(slot, append(args, uintptr(unsafe.Pointer(last)))...).Err(method)
	return *last
}

func cString(s string) *byte { return unsafe.StringData(s + "\x00") }

// compile returns the address and size of a shader's byte code.
func (r *renderer) compile(entry, profile string) (code, size uintptr) {
	compile, err := com.Proc("d3dcompiler_47.dll", "D3DCompile")
	if err != nil {
		r.err = err
		return 0, 0
	}
	var blob *com.Object
	result := compile.Call(uintptr(unsafe.Pointer(unsafe.StringData(source))), uintptr(len(source)), 0, 0, 0,
		uintptr(unsafe.Pointer(cString(entry))), uintptr(unsafe.Pointer(cString(profile))), 0, 0, uintptr(unsafe.Pointer(&blob)), 0)
	if result.Failed() {
		r.err = result.Err(fmt.Sprintf("D3DCompile of %s", entry))
		return 0, 0
	}
	r.owned = append(r.owned, blob)
	return blob.Get(getBufferPointer), blob.Get(getBufferSize)
}

func (r *renderer) draw(m mesh) (image.Image, error) {
	elements := []inputElement{
		{SemanticName: cString("POSITION"), Format: formatFloat3},
		{SemanticName: cString("NORMAL"), Format: formatFloat3, AlignedByteOffset: scene.NormalOffset},
		{SemanticName: cString("TEXCOORD"), Format: formatFloat2, AlignedByteOffset: scene.UVOffset},
	}
	code, size := r.compile("vertex_main", "vs_4_0")
	vertexShader := r.create("CreateVertexShader", createVertexShader, code, size, 0)
	layout := r.create("CreateInputLayout", createInputLayout, uintptr(unsafe.Pointer(&elements[0])), uintptr(len(elements)), code, size)
	code, size = r.compile("pixel_main", "ps_4_0")
	pixelShader := r.create("CreatePixelShader", createPixelShader, code, size, 0)
	view := r.create("CreateShaderResourceView", createShaderResourceView, uintptr(m.texture), 0)

	desc := textureDesc{
		Width: scene.Size, Height: scene.Size, MipLevels: 1, ArraySize: 1, Format: formatRGBA8,
		SampleDesc: [2]uint32{1, 0}, BindFlags: bindRenderTarget,
	}
	target := r.create("CreateTexture2D", createTexture2D, uintptr(unsafe.Pointer(&desc)), 0)
	targetView := r.create("CreateRenderTargetView", createRenderTargetView, target.Addr(), 0)
	desc.Usage, desc.BindFlags, desc.CPUAccessFlags = usageStaging, 0, cpuAccessRead
	staging := r.create("CreateTexture2D", createTexture2D, uintptr(unsafe.Pointer(&desc)), 0)
	if r.err != nil {
		return nil, r.err
	}

	// The default sampler is linear and clamps, and the default rasterizer culls back faces.
	c := r.context
	defer c.Call(clearState)
	stride, offset := uint32(scene.VertexStride), uint32(0)
	c.Call(iaSetInputLayout, layout.Addr())
	c.Call(iaSetPrimitiveTopology, triangleList)
	c.Call(iaSetVertexBuffers, 0, 1, uintptr(unsafe.Pointer(&m.vertices)), uintptr(unsafe.Pointer(&stride)), uintptr(unsafe.Pointer(&offset)))
	c.Call(iaSetIndexBuffer, uintptr(m.indices), formatUint16, 0)
	c.Call(vsSetShader, vertexShader.Addr(), 0, 0)
	c.Call(vsSetConstantBuffers1, 0, 1, uintptr(unsafe.Pointer(&m.constants)),
		uintptr(unsafe.Pointer(&m.firstConstant)), uintptr(unsafe.Pointer(&m.numConstants)))
	c.Call(psSetShader, pixelShader.Addr(), 0, 0)
	c.Call(psSetShaderResources, 0, 1, uintptr(unsafe.Pointer(&view)))
	c.Call(rsSetViewports, 1, uintptr(unsafe.Pointer(&viewport{Width: scene.Size, Height: scene.Size, MaxDepth: 1})))
	c.Call(omSetRenderTargets, 1, uintptr(unsafe.Pointer(&targetView)), 0)
	c.Call(clearRenderTargetView, targetView.Addr(), uintptr(unsafe.Pointer(&scene.Background)))
	c.Call(drawIndexed, scene.IndexCount, 0, 0)
	c.Call(copyResource, staging.Addr(), target.Addr())

	var texels mapped
	if err := c.Call(mapResource, staging.Addr(), 0, mapRead, 0, uintptr(unsafe.Pointer(&texels))).Err("Map"); err != nil {
		return nil, err
	}
	defer c.Call(unmapResource, staging.Addr(), 0)
	picture := image.NewNRGBA(image.Rect(0, 0, scene.Size, scene.Size))
	for y := range scene.Size {
		copy(picture.Pix[y*picture.Stride:], unsafe.Slice((*byte)(unsafe.Add(texels.pData, y*int(texels.RowPitch))), picture.Stride))
	}
	return picture, nil
}
