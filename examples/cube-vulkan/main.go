// Cube-vulkan draws a textured cube off screen and saves it as a PNG.
//
// It stands for an engine: it owns the device and the pipeline, and texkiln adopts
// the device to make the texture and the buffers. An engine would use its own
// Vulkan binding in place of package vk.
package main

import (
	"errors"
	"flag"
	"image"
	"image/png"
	"log"
	"os"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/examples/internal/scene"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/vulkan"
	"github.com/texkiln/texkiln/internal/vk"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func main() {
	log.SetFlags(0)
	path := flag.String("o", "cube.png", "the `file` to write")
	flag.Parse()
	picture, err := draw(nil)
	if err != nil {
		log.Fatal(err)
	}
	file, err := os.Create(*path)
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(png.Encode(file, picture), file.Close()); err != nil {
		log.Fatal(err)
	}
}

func draw(validation func(message string)) (image.Image, error) {
	// The engine makes its device.
	driver, err := vk.NewDriver(validation)
	if err != nil {
		return nil, err
	}
	defer driver.Close()
	adapters, err := driver.Adapters()
	if err != nil {
		return nil, err
	}
	logical, err := driver.NewLogical(adapters[0])
	if err != nil {
		return nil, err
	}
	defer driver.DestroyDevice(logical.Device)

	// texkiln adopts it, and makes the resources.
	device, err := vulkan.Adopt(vulkan.Handles{
		Instance: uintptr(driver.Instance), PhysicalDevice: uintptr(adapters[0]),
		Device: uintptr(logical.Device), Queue: uintptr(logical.Queue), QueueFamily: logical.QueueFamily,
		TransferQueue: uintptr(logical.TransferQueue), TransferQueueFamily: logical.TransferQueueFamily,
	})
	if err != nil {
		return nil, err
	}
	defer device.Close()
	cube, err := scene.Upload(device, d3d11.Std140)
	if err != nil {
		return nil, err
	}
	defer cube.Release()
	target, err := device.NewTexture(gpu.TextureDesc{
		Desc:  texture.Desc{Format: pixel.RGBA8, Width: scene.Size, Height: scene.Size, Depth: 1, Items: 1, Levels: 1},
		Usage: gpu.UsageRenderTarget,
	}, nil)
	if err != nil {
		return nil, err
	}
	defer target.Release()
	in, err := handlesOf(cube, target)
	if err != nil {
		return nil, err
	}

	// The engine draws with their handles, between a Flush and an EndFrame.
	r := &renderer{Commands: driver.Commands, Logical: logical}
	defer r.close()
	if err := r.record(in); err != nil {
		return nil, err
	}
	if err := device.Flush(); err != nil {
		return nil, err
	}
	if err := errors.Join(r.submit(), device.EndFrame()); err != nil {
		return nil, err
	}

	pixels, err := gpu.ReadBack(target)
	if err != nil {
		return nil, err
	}
	return &image.NRGBA{Pix: pixels.Data, Stride: 4 * scene.Size, Rect: image.Rect(0, 0, scene.Size, scene.Size)}, nil
}

// inputs are the native handles of all that texkiln made.
type inputs struct {
	vertices, indices, constants vulkan.Range
	texture, target              vulkan.Image
}

func handlesOf(cube *scene.Scene, target gpu.Texture) (in inputs, err error) {
	var errs [5]error
	offset, size := cube.Window.Bytes()
	in.vertices, errs[0] = vulkan.BufferRange(cube.Vertices.Resource())
	in.indices, errs[1] = vulkan.BufferRange(cube.Indices.Resource())
	in.constants, errs[2] = vulkan.ConstantRange(cube.Window.Buffer.Resource(), offset, size)
	in.texture, errs[3] = vulkan.TextureImage(cube.Texture.Resource())
	in.target, errs[4] = vulkan.TextureImage(target)
	return in, errors.Join(errs[:]...)
}
