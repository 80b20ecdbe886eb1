//go:build linux && cgo

package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// meaning times what it adds to a load, with mips, to recognise its kind or to convert its profile.
func meaning(r *report) {
	r.table("What a texture means", "Load", "With it, ms", "Without, ms", "Added (at most)")
	row := func(name string, most float64, paths []string, without texkiln.Options) {
		if !selected.MatchString(name) {
			return
		}
		loading := func(opts texkiln.Options) func() {
			opts.Threads = 1
			return all(mapped(paths, func(path string) func() {
				return func() { must(texkiln.Load(context.Background(), path, opts)) }
			}))
		}
		seconds := race(loading(texkiln.Options{}), loading(without))
		added, each := 100*(seconds[0]/seconds[1]-1), 1e3/float64(len(paths))
		r.row(judge(added <= most), name, figure(seconds[0]*each), figure(seconds[1]*each), fmt.Sprintf("%.1f%% (%g%%)", added, most))
	}
	photo := as(pixel.RGBX8, set("photo")[0])
	small := convert(photo, texkiln.Options{Width: 64, Height: 64, MipLevels: 1})
	grey := as(pixel.RGBX8, as(pixel.L8, photo))
	colour := texkiln.Options{Kind: texkiln.Color}
	row("Recognising colour, PNG", 5, setFiles("game"), colour)
	row("Recognising colour, JPEG", 5, []string{saved("photo.jpg", photo)}, colour)
	row("Recognising colour, PNG of 64x64", 5, []string{saved("small.png", small)}, colour)
	row("Recognising normals, PNG", 5, setFiles("normal"), texkiln.Options{Kind: texkiln.NormalMap})
	row("Recognising normals, JPEG", 5, mapped(set("normal")[:1], func(t *texture.Texture) string { return saved("a_n.jpg", t) }), texkiln.Options{Kind: texkiln.NormalMap})
	row("Recognising heights, RGB PNG", 5, []string{saved("a_height.png", grey)}, texkiln.Options{Kind: texkiln.Data})

	asSRGB := texkiln.Options{InputCurve: texkiln.CurveSRGB}
	for _, file := range []struct{ name, path string }{
		{"A profile, JPEG", "prism_pizza-rgb8-displayp3.jpg"}, {"A profile, PNG", "wide_rgb-to-gbr-test.png"}, {"A profile, PNG of 120x120", "made_displayp3.png"},
	} {
		row(file.name, 15, []string{filepath.Join(*corpus, "more", "icc", file.path)}, asSRGB)
	}
}
