package texkiln_test

import (
	"context"
	"fmt"
	"image"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/pixel"
)

func Example() {
	ctx := context.Background()
	leaf, err := texkiln.Load(ctx, "examples/art/leaf.png", texkiln.Options{Format: pixel.BC7, Width: 128, Height: 128})
	if err != nil {
		log.Fatal(err)
	}
	path := filepath.Join(os.TempDir(), fmt.Sprint("leaf", os.Getpid(), ".dds"))
	if err := texkiln.Save(path, leaf); err != nil {
		log.Fatal(err)
	}
	defer os.Remove(path)
	fmt.Println(leaf.Desc)
	// Output: 128x128 BC7, 8 levels
}

func ExampleConvert() {
	src, err := texkiln.FromImage(image.NewNRGBA(image.Rect(0, 0, 100, 60)))
	if err != nil {
		log.Fatal(err)
	}
	out, err := texkiln.Convert(context.Background(), src, texkiln.Options{
		AutoFormat: true,
		MaxSize:    64,
		Pow2:       texkiln.RoundNearest,
		Report:     func(r texkiln.Report) { fmt.Println(r.Kind, "-", r.FormatReason) },
	})
	if err != nil {
		log.Fatal(err)
	}
	level, err := texkiln.Image(out, 0, 2, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(out.Desc, level.Bounds())
	// Output:
	// color - alpha is in use
	// 64x32 BC7, 7 levels (0,0)-(16,8)
}

func ExampleLoadTextures() {
	device := memory.New(memory.Options{}) // or any other back end
	files := []texkiln.TextureFile{{Path: "examples/art/leaf.png", Options: &texkiln.Options{Format: pixel.BC7, Width: 128, Height: 128}}}
	batch := texkiln.LoadTextures(context.Background(), device, files, texkiln.BatchOptions{})
	defer batch.Close()
	for !batch.Done() {
		for loaded := range batch.Poll() {
			if loaded.Err != nil {
				fmt.Println(loaded.Err)
				continue
			}
			fmt.Println(files[loaded.Index].Path, loaded.Texture.Desc().Width)
		}
		time.Sleep(time.Millisecond) // Draw a frame here.
	}
	// Output: examples/art/leaf.png 128
}
