package dx9_test

import (
	"fmt"
	"os"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu/dx9"
)

// This makes a texture and gets its IDirect3DTexture9. A program that has a
// device calls Adopt in place of Open.
func Example() {
	device, err := dx9.Open(dx9.Options{})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return
	}
	defer device.Close()

	tex, err := d3dx.CreateTexture(device, d3dx.Requirements{Width: 64, Height: 64, Pool: d3dx.PoolManaged}, d3dx.Options{})
	if err != nil || tex.(*dx9.Texture).Native() == nil {
		fmt.Println("no texture:", err)
	}
	// Output:
}
