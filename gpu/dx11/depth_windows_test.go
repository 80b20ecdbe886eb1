package dx11

import (
	"bytes"
	"errors"
	"testing"
	"unsafe"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/com"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// view makes a view of a 2D texture from the words of its description.
func view(t *testing.T, tex *Texture, slot int, desc [6]uint32) {
	t.Helper()
	var v *com.Object
	result := tex.device.native.Call(slot, uintptr(tex.Native()), uintptr(unsafe.Pointer(&desc)), uintptr(unsafe.Pointer(&v)))
	if v.Release(); result.Failed() {
		t.Errorf("a view of %v as DXGI format %d: %v", tex.desc.Format, desc[0], gpu.Result(result))
	}
}

// Wine lets a shader read a typed depth format, so this asks the texture what it was made with.
func TestDepthThatShadersReadIsTypeless(t *testing.T) {
	const getDesc, createDepthStencilView = 10, 10 // of ID3D11Texture2D and ID3D11Device
	const shaderView2D, depthView2D = 4, 3
	device := d3d11.NewDevice(open(t, Options{}), d3d11.Options{})
	for _, c := range []struct {
		format   pixel.Format
		typeless uint32
		views    ViewFormats
	}{
		{pixel.D16, 53, ViewFormats{55, 56, 0}}, {pixel.D16Lockable, 53, ViewFormats{55, 56, 0}},
		{pixel.D24S8, 44, ViewFormats{45, 46, 47}}, {pixel.D24X8, 44, ViewFormats{45, 46, 47}},
		{pixel.D32F, 39, ViewFormats{40, 41, 0}},
	} {
		for bind, want := range map[d3d11.BindFlags]uint32{
			d3d11.BindDepthStencil: c.views.Target, d3d11.BindShaderResource: c.typeless, d3d11.BindDepthStencil | d3d11.BindShaderResource: c.typeless,
		} {
			src := &texture.Texture{Desc: flat(c.format, 4, 4).Desc}
			src.Data = bytes.Repeat([]byte{0x10, 0x20, 0x30, 0x3E}, int(src.Bytes()/4))
			made, err := device.CreateTexture2D(src, d3d11.TextureOptions{BindFlags: bind})
			must(t, err)
			tex := made.Resource().(*Texture)
			var desc texture2DDesc
			tex.held.Object.Call(getDesc, uintptr(unsafe.Pointer(&desc)))
			if desc.Format != want || tex.ViewFormats() != c.views {
				t.Errorf("%v bound as %v is DXGI format %d with views %v, want %d with %v", c.format, bind, desc.Format, tex.ViewFormats(), want, c.views)
			}
			if bind&d3d11.BindDepthStencil != 0 {
				view(t, tex, createDepthStencilView, [6]uint32{c.views.Target, depthView2D})
			}
			for _, format := range []uint32{c.views.Shader, c.views.Stencil} {
				if bind&d3d11.BindShaderResource != 0 && format != 0 {
					view(t, tex, createShaderResourceView, [6]uint32{format, shaderView2D, 0, 1})
				}
			}
			if got, err := made.ReadBack(); err != nil || !bytes.Equal(got.Data, src.Data) {
				t.Errorf("%v bound as %v reads back as %v, %v", c.format, bind, got, err)
			}
		}
	}
}

func TestDepthCopiesThatWouldBeDroppedAreErrors(t *testing.T) {
	desc, s := flat(pixel.D16, 4, 4), texture.NewSurface(pixel.D16, 4, 4, 1)
	desc.Usage = gpu.UsageDepthStencil
	for level, want := range map[uint32][2]error{level93: {gpu.ErrUnsupported, gpu.ErrUnsupported}, level100: {gpu.ErrUnsupported, nil}, level101: {}} {
		tex, err := open(t, Options{FeatureLevel: level}).NewTexture(desc, nil)
		must(t, err)
		if write, read := tex.Write(0, 0, s), tex.Read(0, 0, s); !errors.Is(write, want[0]) || !errors.Is(read, want[1]) {
			t.Errorf("at level %#x, Write gives %v and Read %v", level, write, read)
		}
	}
}
