//go:build linux && cgo

package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func stages(r *report) {
	r.table("Stages", append([]string{"Stage"}, speedColumns...)...)
	decoders(r)

	tiles := set("alpha")
	one := func(width, height int) []*texture.Texture { return []*texture.Texture{mosaic(tiles, width, height)} }
	square := one(2048, 2048)
	chain := convert(square[0], texkiln.Options{Kind: texkiln.Data})
	onDevice := must(memory.New(memory.Options{}).NewTexture(gpu.TextureDesc{Desc: chain.Desc, Pool: gpu.PoolManaged}, chain.Data))
	r.speed("Box mips in place (FilterTexture)", contest{
		texels(square), func() { check(d3dx.FilterTexture(onDevice, nil, 0, d3dx.FilterBox, d3dx.Options{Threads: 1})) },
		peer("libyuv").over(square, 0, 0), "libyuv", 0.8, 135,
	})

	wide, large := one(1500, 1000), one(4096, 4096)
	const resize2 = "stb_image_resize2"
	for _, c := range []struct {
		name       string
		set        []*texture.Texture
		opts       texkiln.Options
		peerName   string
		peer       peer
		times, inY float64
	}{
		{"Box mips, with a copy of the top level", square, texkiln.Options{Kind: texkiln.Data, MipLevels: 12}, "libyuv and memcpy", "libyuv_copying", 0.8, 0},
		{"Box mips, linear light", square, texkiln.Options{MipLevels: 12}, resize2, "stbir_mips_srgb", 4, 17},
		{"Triangle 1500x1000 to 2048x1024", wide, texkiln.Options{Kind: texkiln.Data, Width: 2048, Height: 1024}, resize2, "stbir_triangle", 2, 20},
		{"Triangle 4096x4096 to 1024x1024", large, texkiln.Options{Kind: texkiln.Data, Width: 1024, Height: 1024}, resize2, "stbir_triangle", 2, 48},
		{"Triangle to 2048x1024, linear light", wide, texkiln.Options{Width: 2048, Height: 1024}, resize2, "stbir_triangle_srgb", 3, 8},
		{"Triangle to 1024x1024, linear light", large, texkiln.Options{Width: 1024, Height: 1024}, resize2, "stbir_triangle_srgb", 3, 18},
		{"RGBA8 to B5G6R5, ordered dither", square, texkiln.Options{Format: pixel.B5G6R5, Dither: texkiln.Ordered}, "DirectXTex", "directxtex_565", 4, 31},
		{"RGBA8 to RGBA16F", square, texkiln.Options{Format: pixel.RGBA16F, Kind: texkiln.Data}, "DirectXTex", "directxtex_16f", 4, 60},
	} {
		c.opts.MipLevels = max(c.opts.MipLevels, 1)
		r.speed(c.name, contest{texels(c.set), converting(c.set, c.opts), c.peer.over(c.set, c.opts.Width, c.opts.Height), c.peerName, c.times, c.inY})
	}
	slowestPair(r, tiles[0])
}

func decoders(r *report) {
	for _, c := range []struct {
		format        pixel.Format
		set, peerName string
		peer          peer
		inY           float64
	}{
		{pixel.BC1, "photo", "etcpak", "etcpak_decode_bc1", 100},
		{pixel.BC3, "alpha", "bcdec", "bcdec_decode_bc3", 42},
		{pixel.BC6H, "hdr", "bcdec", "bcdec_decode_bc6h", 6.8},
		{pixel.BC7, "photo", "bc7decomp", "bc7decomp_decode_bc7", 30},
	} {
		name := fmt.Sprint("Decode ", c.format)
		if !selected.MatchString(name) {
			continue
		}
		blocks := mapped(set(c.set), func(t *texture.Texture) *texture.Texture { return as(c.format, t) })
		// Like the peers, package bc decodes into the caller's buffer.
		buffer := make([]byte, 16<<20)
		ours := all(mapped(blocks, func(t *texture.Texture) func() {
			dst := texture.Desc{Format: bc.Texels(c.format), Width: t.Width, Height: t.Height}.Layout(0)
			dst.Pix = buffer
			return func() { check(bc.Decode(dst, t.Surface(0, 0))) }
		}))
		r.speed(name, contest{texels(blocks), ours, c.peer.over(blocks, 0, 0), c.peerName, 2, c.inY})
	}
}

// slowestPair finds the formats that are slowest to read and to write, and converts one to the other.
func slowestPair(r *report, picture *texture.Texture) {
	const name = "Slowest pair of uncompressed formats"
	if !selected.MatchString(name) {
		return
	}
	pair := func(from, to pixel.Format) func() {
		return converting([]*texture.Texture{as(from, picture)}, texkiln.Options{Format: to, MipLevels: 1, Kind: texkiln.Data})
	}
	var from, to pixel.Format
	var reading, writing float64
	defer func(whole time.Duration) { *patience = whole }(*patience)
	*patience /= 10
	for _, f := range pixel.Formats() {
		if f.Compressed() || f.Class() == pixel.Indexed {
			continue
		}
		seconds := race(pair(f, pixel.BGR10A2), pair(pixel.BGR10A2, f))
		if seconds[0] > reading {
			from, reading = f, seconds[0]
		}
		if seconds[1] > writing && f != from {
			to, writing = f, seconds[1]
		}
	}
	*patience *= 10
	r.speed(fmt.Sprintf("%s: %v to %v", name, from, to), contest{picture.Width * picture.Height, pair(from, to), nil, "DirectXTex", 0, 23})
}

// files times the readers, on files in memory.
func files(r *report) {
	r.table("Reading files", append([]string{"File"}, speedColumns...)...)
	photos := mapped(set("photo"), func(t *texture.Texture) *texture.Texture { return as(pixel.RGBX8, t) })
	for _, c := range []struct {
		name, extension string
		threads         int
		peerName        string
		peer            peer
		times           float64
	}{
		{"PNG", ".png", 1, "libpng", "libpng", 1.5},
		{"PNG, two threads", ".png", 2, "wuffs", "wuffs_decode", 1},
		{"JPEG", ".jpg", 1, "libjpeg-turbo", "turbojpeg", 1},
		{"JPEG, two threads", ".jpg", 2, "libjpeg-turbo", "turbojpeg", 1.5},
		{"BMP", ".bmp", 1, "stb_image", "stb_image", 2},
		{"TGA", ".tga", 1, "stb_image", "stb_image", 2},
		{"PPM", ".ppm", 1, "a copy into new memory", "", 0.8},
		{"HDR", ".hdr", 1, "stb_image", "stb_image", 2},
	} {
		if !selected.MatchString(c.name) {
			continue
		}
		var ours, theirs []func()
		buffer := make([]byte, 16<<20)
		for i, path := range setFiles("photo") {
			if c.extension != ".png" {
				path = saved("photo"+c.extension, photos[i])
			}
			file := must(os.ReadFile(path))
			ours = append(ours, func() {
				reader := must(codec.NewReader(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), texture.ReadOptions{Threads: c.threads}))
				must(texkiln.Read(context.Background(), reader))
				check(reader.Close())
			})
			if theirs = append(theirs, c.peer.call(buffer, file, photos[i].Width, photos[i].Height, len(file), 0)); c.peer == "" {
				theirs[i] = func() { buffer = bytes.Clone(file) }
			}
		}
		contest := contest{texels: texels(photos), ours: all(ours), peerName: c.peerName, times: c.times}
		if theirs[0] != nil {
			contest.peer = all(theirs)
		}
		r.speed(c.name, contest)
	}

	path := saved("unchanged.dds", convert(mosaic(set("game"), 4096, 4096), texkiln.Options{Format: pixel.BC3, Quality: texkiln.Fast}))
	r.speed("A DDS that needs no change", contest{
		4096 * 4096, func() { must(texkiln.Load(context.Background(), path, texkiln.Options{Threads: 1})) },
		func() { must(os.ReadFile(path)) }, "os.ReadFile", 0.8, 0,
	})
}
