package d3dx_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"log"
	"testing/fstest"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// assets stands in for an embed.FS.
func assets() fs.FS {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 100, 60))); err != nil {
		log.Fatal(err)
	}
	return fstest.MapFS{"rock.png": {Data: file.Bytes()}}
}

func Example() {
	dev := memory.New(memory.Options{})
	tex, info, err := d3dx.CreateTextureFromFSEx(dev, assets(), "rock.png", d3dx.TextureParams{ColorKey: 0xFFFF00FF})
	if err != nil {
		log.Fatal(err)
	}
	defer tex.Release()

	d := tex.Desc()
	fmt.Printf("file: %dx%d %v\n", info.Width, info.Height, info.Format)
	fmt.Printf("texture: %dx%d %v, %d levels\n", d.Width, d.Height, d3dx.FormatOf(d.Format), d.Levels)
	// Output:
	// file: 100x60 L8
	// texture: 128x64 A8L8, 8 levels
}

func Example_errors() {
	caps := memory.DefaultCaps()
	caps.Pow2 = true
	dev := memory.New(memory.Options{Caps: &caps})

	_, _, err := d3dx.CreateTextureFromFSEx(dev, assets(), "rock.png", d3dx.TextureParams{Width: d3dx.FromFile})
	fmt.Println(errors.Is(err, d3dx.ErrNotAvailable))
	fmt.Println(err)
	// Output:
	// true
	// rock.png: Width is FROM_FILE, but the file's 100 would become 128 in a texture of L8 on this device (D3DERR_NOTAVAILABLE)
}

func ExampleFillTexture() {
	tex, err := d3dx.CreateTexture(memory.New(memory.Options{}), d3dx.Requirements{Width: 4, Height: 1}, d3dx.Options{})
	if err != nil {
		log.Fatal(err)
	}
	ramp := func(centre, _ d3dx.Vector2) d3dx.Vector4 { return d3dx.Vector4{W: centre.X} }
	if err := d3dx.FillTexture(tex, ramp, d3dx.Options{}); err != nil {
		log.Fatal(err)
	}
	alpha := texture.NewSurface(pixel.A8, 4, 1, 1)
	if err := d3dx.LoadSurfaceFromSurface(d3dx.Memory(alpha), d3dx.Level(tex, 0, 0), d3dx.SurfaceParams{}); err != nil {
		log.Fatal(err)
	}
	tex.Release()
	fmt.Printf("%d\n", alpha.Pix)
	// Output: [32 96 159 223]
}
