//go:build linux && cgo

package main

import (
	"context"
	"log"
	"path/filepath"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func convert(src *texture.Texture, opts texkiln.Options) *texture.Texture {
	return must(texkiln.Convert(context.Background(), src, opts))
}

// as returns one level with the same values in another format, and nothing known of them.
func as(format pixel.Format, src *texture.Texture) *texture.Texture {
	t := convert(src, texkiln.Options{Format: format, MipLevels: 1, Kind: texkiln.Data})
	t.Notes = texture.Notes{}
	return t
}

// converting returns a function that converts a set on one thread.
func converting(set []*texture.Texture, opts texkiln.Options) func() {
	opts.Threads = 1
	return func() {
		for _, t := range set {
			convert(t, opts)
		}
	}
}

func mapped[From, To any](set []From, f func(From) To) (out []To) {
	for _, t := range set {
		out = append(out, f(t))
	}
	return out
}

func setFiles(name string) []string {
	paths := must(filepath.Glob(filepath.Join(*corpus, name, "*.png")))
	if len(paths) == 0 {
		log.Panicf("the corpus has no set %s", name)
	}
	return paths
}

// set returns a folder of the corpus as RGBA8, or the HDR set as RGBA16F.
func set(name string) []*texture.Texture {
	if name == "hdr" {
		return mapped([]string{"memorial.hdr", "BigTree.hdr"}, hdrAsStored)
	}
	return mapped(setFiles(name), func(path string) *texture.Texture { return as(pixel.RGBA8, must(texkiln.Open(path))) })
}

func texels(set []*texture.Texture) (n int) {
	for _, t := range set {
		n += t.Width * t.Height
	}
	return n
}

// mosaic fills a picture with tiles, two to a row before they repeat.
func mosaic(tiles []*texture.Texture, width, height int) *texture.Texture {
	out := must(texture.New(texture.Desc{Format: tiles[0].Format, Width: width, Height: height}))
	w, h := tiles[0].Width, tiles[0].Height
	for y := 0; y < height; y += h {
		for x := 0; x < width; x += w {
			tile, across, down := tiles[(y/h*2+x/w)%len(tiles)], min(w, width-x), min(h, height-y)
			out.Surface(0, 0).Box(x, y, 0, across, down, 1).CopyFrom(tile.Surface(0, 0).Box(0, 0, 0, across, down, 1))
		}
	}
	return out
}

// saved writes a file in the scratch folder.
func saved(name string, t *texture.Texture) string {
	path := filepath.Join(scratch, name)
	var opts texkiln.SaveOptions
	opts.JPEGQuality = 90
	check(texkiln.SaveWith(context.Background(), path, t, opts))
	return path
}
