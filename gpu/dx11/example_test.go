package dx11_test

import (
	"fmt"
	"os"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/gpu/dx11"
)

// This makes a vertex buffer and gets its ID3D11Buffer. A program that has a
// device calls Adopt in place of Open.
func Example() {
	backEnd, err := dx11.Open(dx11.Options{})
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return
	}
	defer backEnd.Close()

	device := d3d11.NewDevice(backEnd, d3d11.Options{})
	buffer, err := d3d11.CreateBufferFrom(device, d3d11.BufferDesc{BindFlags: d3d11.BindVertexBuffer}, [][2]float32{{0, 1}, {1, -1}, {-1, -1}})
	if err != nil || buffer.Resource().(*dx11.Buffer).Native() == nil {
		fmt.Println("no buffer:", err)
	}
	// Output:
}
