// Command cube-dx11 draws a textured cube off screen with Direct3D 11, and saves
// it as cube.png or under the name given. It needs Windows, or Wine.
//
// The program owns the device and the pipeline, as an engine does. texkiln adopts
// the device, and makes the texture, the vertex and index buffers, and a constant
// buffer of which the shader sees a window past the first 64 KiB.
package main

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"unsafe"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/examples/internal/scene"
	"github.com/texkiln/texkiln/gpu/dx11"
)

func main() {
	name := "cube.png"
	if len(os.Args) > 1 {
		name = os.Args[1]
	}
	if err := run(name); err != nil {
		fmt.Fprintln(os.Stderr, "cube-dx11:", err)
		os.Exit(1)
	}
}

func run(name string) error {
	r, err := newRenderer()
	if err != nil {
		return err
	}
	defer r.close()
	picture, err := render(r)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		return err
	}
	return os.WriteFile(name, file.Bytes(), 0o666)
}

// render is where the engine and texkiln meet.
func render(r *renderer) (image.Image, error) {
	device, err := dx11.Adopt(unsafe.Pointer(r.device), nil)
	if err != nil {
		return nil, err
	}
	defer device.Close()
	s, err := scene.Upload(device, d3d11.HLSL)
	if err != nil {
		return nil, err
	}
	defer s.Release()
	native := func(b *d3d11.Buffer) unsafe.Pointer { return b.Resource().(*dx11.Buffer).Native() }
	return r.draw(mesh{
		texture:  s.Texture.Resource().(*dx11.Texture).Native(),
		vertices: native(s.Vertices), indices: native(s.Indices), constants: native(s.Window.Buffer),
		firstConstant: s.Window.FirstConstant, numConstants: s.Window.NumConstants,
	})
}
