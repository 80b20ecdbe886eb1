package d3d11_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
)

func ExampleDevice_CreateBuffer() {
	device := d3d11.NewDevice(memory.New(memory.Options{}), d3d11.Options{})
	_, err := device.CreateBuffer(d3d11.BufferDesc{ByteWidth: 20, BindFlags: d3d11.BindConstantBuffer}, nil)
	fmt.Println(err)
	fmt.Println(errors.Is(err, gpu.ErrInvalidArg))
	// Output:
	// constant buffer ByteWidth 20 is not a multiple of 16 (E_INVALIDARG)
	// true
}

func ExampleCreateBufferFrom() {
	type vertex struct {
		Position [3]float32
		Colour   [4]uint8
	}
	device := d3d11.NewDevice(memory.New(memory.Options{}), d3d11.Options{})
	buffer, err := d3d11.CreateBufferFrom(device, d3d11.BufferDesc{Usage: d3d11.UsageImmutable, BindFlags: d3d11.BindVertexBuffer}, make([]vertex, 3))
	if err != nil {
		log.Fatal(err)
	}
	defer buffer.Release()
	fmt.Println(buffer.GetDesc().ByteWidth)
	// Output: 48
}

func ExampleLayout() {
	type light struct {
		Power     float32
		Direction [3]float32
	}
	for _, packing := range []d3d11.Packing{d3d11.HLSL, d3d11.Std140} {
		layout, err := d3d11.NewLayout[light](packing)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(layout.Size(), layout.Members())
	}
	// Output:
	// 16 [{Power 0} {Direction 4}]
	// 32 [{Power 0} {Direction 16}]
}
