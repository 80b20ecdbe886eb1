//go:build linux && cgo

package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/d3dx11"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A job prepares, from an RGBA8 picture, the function to be timed.
type job struct {
	name    string
	prepare func(picture *texture.Texture) func()
}

var sweepSizes = [...][2]int{{64, 64}, {1000, 700}, {4096, 4096}, {16384, 4}}

// runSweep uses all cores, and a picture that no encoder or filter was tuned on.
func runSweep() {
	*patience /= 30
	tile := as(pixel.RGBA8, must(texkiln.Open(filepath.Join(*corpus, "texture", "leaves.png"))))
	type result struct {
		name   string
		speeds [len(sweepSizes)]float64
	}
	var results []result
	jobs := slices.DeleteFunc(slices.Concat(fileJobs(), artistJobs(), formatJobs(), optionJobs(), d3dxJobs(), commandJobs()), func(j job) bool { return !selected.MatchString(j.name) })
	for i, size := range sweepSizes {
		picture := mosaic([]*texture.Texture{tile}, size[0], size[1])
		for j, job := range jobs {
			if i == 0 {
				results = append(results, result{name: job.name})
			}
			results[j].speeds[i] = float64(size[0]*size[1]) / 1e6 / race(job.prepare(picture))[0]
		}
	}
	slices.SortFunc(results, func(a, b result) int {
		return cmp.Compare(min(a.speeds[1], a.speeds[2]), min(b.speeds[1], b.speeds[2]))
	})
	fmt.Print("\n| Source MP/s | 64x64 | 1000x700 | 4096x4096 | 16384x4 |\n|---|---|---|---|---|\n")
	for _, r := range results {
		fmt.Printf("| %s | %s |\n", r.name, strings.Join(mapped(r.speeds[:], figure), " | "))
	}
}

func fileJobs() (jobs []job) {
	for _, extension := range []string{"bmp", "dds", "exr", "hdr", "jpg", "ktx", "ktx2", "pfm", "png", "ppm", "tga"} {
		kind, _ := codec.TypeOf(extension)
		jobs = append(jobs, job{"Open " + extension, func(t *texture.Texture) func() {
			path := saved("sweep."+extension, t)
			return func() { must(texkiln.Open(path)) }
		}}, job{"Encode " + extension, func(t *texture.Texture) func() {
			return func() { check(texkiln.Encode(context.Background(), io.Discard, kind, t, texkiln.SaveOptions{})) }
		}})
	}
	return jobs
}

func convertJob(name string, from func(*texture.Texture) *texture.Texture, opts texkiln.Options) job {
	return job{"Convert " + name, func(t *texture.Texture) func() {
		if from != nil {
			t = from(t)
		}
		return func() { convert(t, opts) }
	}}
}

func in(format pixel.Format) func(*texture.Texture) *texture.Texture {
	return func(t *texture.Texture) *texture.Texture {
		if format.Class() != pixel.Indexed {
			return convert(t, texkiln.Options{Format: format, MipLevels: 1, Quality: texkiln.Fast})
		}
		t = as(pixel.L8, t)
		t.Format, t.Palette = pixel.P8, pixel.NewPalette()
		return t
	}
}

func formatJobs() (jobs []job) {
	for _, f := range pixel.Formats() {
		if f.Info().SRGB || f == pixel.PA8 || f.IsASTC() && f.IsFloat() {
			continue
		}
		jobs = append(jobs, convertJob(fmt.Sprint("from ", f), in(f), texkiln.Options{Format: pixel.BGRA8, MipLevels: 1}))
		switch {
		case f.Compressed():
			for _, q := range []texkiln.Quality{texkiln.Fast, texkiln.Normal, texkiln.Best} {
				jobs = append(jobs, convertJob(fmt.Sprintf("to %v %s", f, qualityName(q)), nil, texkiln.Options{Format: f, Quality: q, MipLevels: 1}))
			}
		case f != pixel.P8:
			jobs = append(jobs, convertJob(fmt.Sprint("to ", f), nil, texkiln.Options{Format: f, MipLevels: 1}))
		}
	}
	return jobs
}

// reshaped returns the same texels, or a few less, as a cube or a volume.
func reshaped(shape texture.Shape) func(*texture.Texture) *texture.Texture {
	return func(t *texture.Texture) *texture.Texture {
		desc := t.Desc
		desc.Shape, desc.Items, desc.Width, desc.Height = shape, shape.Faces(), 0, 0
		for next := desc; next.Bytes() <= t.Bytes(); next.Width, next.Height = next.Width+1, next.Height+1 {
			if desc = next; shape == texture.Volume {
				next.Depth = next.Width + 1
			}
		}
		return &texture.Texture{Desc: desc, Data: t.Data[:desc.Bytes()]}
	}
}

func optionJobs() []job {
	type o = texkiln.Options
	jobs := []job{
		convertJob("a cube, with mips", reshaped(texture.Cube), o{}),
		convertJob("a cube, with Kaiser mips", reshaped(texture.Cube), o{MipFilter: texkiln.Kaiser}),
		convertJob("a cube, with welded mips", reshaped(texture.Cube), o{WeldEdges: true}),
		convertJob("a volume, with mips", reshaped(texture.Volume), o{}),
		convertJob("a volume, scaled by 0.7", reshaped(texture.Volume), o{Scale: 0.7, MipLevels: 1}),
		convertJob("floats, with mips", in(pixel.RGBA32F), o{}),
		convertJob("16 bits, with mips", in(pixel.RGBA16), o{}),
		convertJob("grey, with mips", in(pixel.L8), o{}),
		convertJob("Reinhard", in(pixel.RGBA16F), o{ToneMap: texkiln.Reinhard, Exposure: 1, MipLevels: 1}),
		convertJob("Filmic", in(pixel.RGBA16F), o{ToneMap: texkiln.Filmic, MipLevels: 1}),
	}
	for name, opts := range map[string]o{
		"mips": {}, "data mips": {Kind: texkiln.Data}, "normal mips": {Kind: texkiln.NormalMap}, "wrapped Kaiser mips": {MipFilter: texkiln.Kaiser, Edge: texkiln.Wrap},
		"AlphaCoverage": {AlphaCoverage: 0.5}, "AutoFormat": {AutoFormat: true, Quality: texkiln.Fast},
	} {
		jobs = append(jobs, convertJob(name, nil, opts))
	}
	for name, opts := range map[string]o{
		"ColorKey": {ColorKey: 0xFFFF00FF}, "Swizzle": {Swizzle: "bgr1"}, "Premultiply": {Alpha: texkiln.Premultiply}, "Unpremultiply": {Alpha: texkiln.Unpremultiply},
		"FlipX": {FlipX: true}, "FlipY": {FlipY: true}, "FlipGreen": {FlipGreen: true}, "RebuildZ": {RebuildZ: true}, "DXT5nm": {DXT5nm: true, Quality: texkiln.Fast},
		"HeightMap": {HeightMap: &texkiln.HeightMap{}}, "Ordered": {Format: pixel.BGRA4, Dither: texkiln.Ordered}, "Diffusion": {Format: pixel.BGRA4, Dither: texkiln.Diffusion},
	} {
		opts.MipLevels = 1
		jobs = append(jobs, convertJob(name, nil, opts))
	}
	for i, name := range texkiln.DefaultFilter.Names()[1:] {
		for _, scale := range []float64{0.05, 0.7, 1.3} {
			jobs = append(jobs, convertJob(fmt.Sprintf("%s by %g", name, scale), nil, o{Filter: texkiln.Filter(i + 1), Scale: scale, MipLevels: 1}))
		}
	}
	return jobs
}

func d3dxJobs() (jobs []job) {
	device := sync.OnceValue(func() *memory.Device { return memory.New(memory.Options{}) })
	add := func(name string, resize bool, p d3dx.TextureParams) {
		jobs = append(jobs, job{"d3dx " + name, func(t *texture.Texture) func() {
			path := saved("sweep.tga", t)
			if resize {
				p.Width, p.Height = uint32(t.Width*3/4), uint32(t.Height*3/4)
			}
			return func() {
				tex, _, err := d3dx.CreateTextureFromFileEx(device(), path, p)
				check(err)
				tex.Release()
			}
		}})
	}
	jobs = append(jobs, job{"d3dx11 defaults", func(t *texture.Texture) func() {
		path, dev := saved("sweep.tga", t), d3d11.NewDevice(device(), d3d11.Options{})
		return func() {
			tex, _, err := d3dx11.CreateTextureFromFile(dev, path, d3dx11.ImageLoadInfo{})
			check(err)
			tex.Release()
		}
	}}, job{"LoadTexture", func(t *texture.Texture) func() {
		path := saved("sweep.tga", t)
		return func() { must(texkiln.LoadTexture(context.Background(), device(), path, texkiln.Options{})).Release() }
	}})
	add("defaults", false, d3dx.TextureParams{})
	add("ColorKey", false, d3dx.TextureParams{ColorKey: 0xFFFF00FF})
	for _, filter := range strings.Fields("none point linear triangle box triangle,dither triangle,mirror triangle,srgb triangle,dither_diffusion") {
		add(filter+" by 0.75", true, d3dx.TextureParams{Filter: must(d3dx.ParseFilter(filter))})
	}
	for _, format := range strings.Fields("R5G6B5 A8L8 DXT1 DXT2 DXT5 V8U8 A16B16G16R16F A32B32G32R32F YUY2") {
		add("to "+format, false, d3dx.TextureParams{Format: must(d3dx.ParseFormat(format))})
	}
	return jobs
}

func commandJobs() (jobs []job) {
	for _, line := range []string{
		"convert IN.png -f bc1 -o OUT.dds", "convert IN.jpg -f bc7 -o OUT.ktx2", "convert IN.dds -o OUT.png", "convert IN.hdr -f bc6h -o OUT.dds",
		"d3dx IN.png -o OUT.dds", "preview IN.dds -o OUT.png", "compare IN.dds IN.tga",
		"info IN.png", "assemble array IN.tga IN.bmp -o OUT.dds", "assemble channels IN.tga:rgb IN.bmp:a -o OUT.dds",
		"assemble cube IN.tga --layout lat-long -o OUT.dds", "extract IN.dds --level 0 -o OUT.tga",
		"convert IN.png -f bc7 --rdo 2 -o OUT.dds", "convert IN.png -f bc1 --rdo 2 -o OUT.dds", "convert IN.png --target web -o OUT.ktx2",
		"convert IN.png --target mobile -o OUT.ktx2", "convert IN.tga -f bc7 --zstd 9 -o OUT.ktx2",
		"texconv IN.png -f BC1_UNORM -y -o OUT.d", "texconv IN.png -f BC3_UNORM -bc d -y -o OUT.d", "texconv IN.png -f R8G8B8A8_UNORM -c FF00FF -pmalpha -y -o OUT.d",
		"texconv IN.hdr -f R8G8B8A8_UNORM --tonemap --rotate-color 709to2020 -y -o OUT.d",
		"ibl IN.hdr --layout lat-long --size 64 -o OUT.dds",
	} {
		jobs = append(jobs, job{"texkiln " + line, func(t *texture.Texture) func() {
			args := strings.Fields(line)
			for i, arg := range args {
				name, channels, _ := strings.Cut(arg, ":")
				switch stem, _, _ := strings.Cut(name, "."); stem {
				case "IN":
					args[i] = strings.TrimSuffix(saved(name, t)+":"+channels, ":")
				case "OUT":
					args[i] = filepath.Join(scratch, arg)
				}
			}
			if slices.Contains(args, "-o") && args[0] != "texconv" {
				args = append(args, "--force")
			}
			return command(args...).run
		}})
	}
	return jobs
}
