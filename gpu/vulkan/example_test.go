package vulkan_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/gpu/vulkan"
)

// This uses Vulkan where it is installed, and ordinary memory elsewhere.
func ExampleOpen() {
	var backEnd gpu.Device
	backEnd, err := vulkan.Open(vulkan.Options{})
	if errors.Is(err, gpu.ErrNotAvailable) {
		backEnd, err = memory.New(memory.Options{}), nil
	}
	if err != nil {
		log.Fatal(err)
	}
	defer backEnd.Close()

	device := d3d11.NewDevice(backEnd, d3d11.Options{})
	buffer, err := d3d11.CreateBufferFrom(device, d3d11.BufferDesc{BindFlags: d3d11.BindIndexBuffer}, []uint16{0, 1, 2})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(buffer.ReadBack())
	// Output: [0 0 1 0 2 0] <nil>
}
