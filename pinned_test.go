package texkiln_test

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/assemble"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/inspect"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var update = flag.Bool("update", false, "rewrite "+pinnedFile)

const (
	pinnedFile = "testdata/pinned.txt"

	leaf, bricks, heights = "examples/art/leaf.png", "examples/art/bricks.png", "examples/art/bricks-height.png"
)

// Build caches count on the same input giving the same bytes. The hashes say nothing
// of whether those are right, only that no change has moved them by accident.
func TestOutputsKeepTheirBytes(t *testing.T) {
	p := &pins{T: t}
	p.formats()
	p.filters()
	p.options()
	p.files()
	p.d3dx()
	p.assemblies()
	if *update {
		if err := os.WriteFile(pinnedFile, []byte(strings.Join(p.lines, "")), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	file, err := os.ReadFile(pinnedFile)
	want := slices.Collect(strings.Lines(string(file)))
	if err != nil || len(want) != len(p.lines) {
		t.Fatalf("%s has %d lines for %d outputs (error: %v)", pinnedFile, len(want), len(p.lines), err)
	}
	for i, line := range p.lines {
		if line != want[i] {
			t.Errorf("got %swant %sif that is meant, run go test . -run KeepTheirBytes -update", line, want[i])
		}
	}
}

type pins struct {
	*testing.T
	lines []string
}

// pin notes the hash of a texture, and returns it.
func (p *pins) pin(name string) func(*texture.Texture, error) *texture.Texture {
	return func(t *texture.Texture, err error) *texture.Texture {
		if err != nil {
			p.Fatalf("%s: %v", name, err)
		}
		p.pinBytes(fmt.Sprintf("%s: %v", name, t.Desc), t.Data)
		return t
	}
}

func (p *pins) pinBytes(name string, data []byte) {
	p.lines = append(p.lines, fmt.Sprintf("%.8x %s\n", sha256.Sum256(data), name))
}

func (p *pins) load(name, path string, opts texkiln.Options) *texture.Texture {
	return p.pin(name)(texkiln.Load(p.Context(), path, opts))
}

func (p *pins) convert(name string, src *texture.Texture, opts texkiln.Options) *texture.Texture {
	return p.pin(name)(texkiln.Convert(p.Context(), src, opts))
}

func (p *pins) formats() {
	small := p.load("small", leaf, texkiln.Options{Width: 150, Height: 94, MipLevels: 1})
	someASTC := []pixel.Format{pixel.ASTC4x4SRGB, pixel.ASTC6x5, pixel.ASTC12x12}
	for _, format := range pixel.Formats() {
		if format.Class() == pixel.Indexed || format.IsASTC() && !slices.Contains(someASTC, format) || format.IsETC() && format.Info().SRGB {
			continue
		}
		stored := p.convert("to", small, texkiln.Options{Format: format})
		p.convert("from "+format.String(), stored, texkiln.Options{Format: pixel.RGBA16, Width: 100})
		if format.Compressed() {
			p.load("fast", bricks, texkiln.Options{Format: format, Quality: texkiln.Fast})
			p.convert("best", small, texkiln.Options{Format: format, Quality: texkiln.Best, MipLevels: 1})
		}
	}
}

func (p *pins) filters() {
	for filter, name := range []string{"default", "point", "linear", "triangle", "box", "cubic", "mitchell", "lanczos", "kaiser"} {
		for edge, rule := range []string{"clamp", "wrap", "mirror"} {
			opts := texkiln.Options{Filter: texkiln.Filter(filter), MipFilter: texkiln.Filter(filter), Edge: texkiln.Edge(edge), Width: 201, Height: 530}
			p.load(name+" "+rule, leaf, opts)
			opts.Kind, opts.Width, opts.Height = texkiln.Data, 700, 77
			p.load(name+" "+rule+" data", bricks, opts)
		}
	}
}

func (p *pins) options() {
	type o = texkiln.Options
	normals := p.load("heights", heights, o{HeightMap: &texkiln.HeightMap{Amplitude: 6}, Edge: texkiln.Wrap, MipLevels: 1})
	signed := p.convert("signed", normals, o{Format: pixel.RGBA8S, Kind: texkiln.NormalMap, MipLevels: 1})
	blocks, floats := p.load("blocks", leaf, o{Format: pixel.BC3, MipLevels: 3}), p.load("floats", leaf, o{Format: pixel.RGBA16F, Exposure: 2})
	for _, c := range []struct {
		name string
		path string
		src  *texture.Texture
		opts o
	}{
		{name: "defaults", path: leaf},
		{name: "defaults", path: bricks},
		{name: "defaults", path: heights},
		{name: "auto", path: leaf, opts: o{AutoFormat: true}},
		{name: "auto", path: bricks, opts: o{AutoFormat: true}},
		{name: "auto normals", src: normals, opts: o{AutoFormat: true}},
		{name: "auto floats", src: floats, opts: o{AutoFormat: true}},
		{name: "above one", src: floats, opts: o{Format: pixel.BC6H}},
		{name: "below zero", src: signed, opts: o{Format: pixel.BC6HS}},
		{name: "below zero", src: signed, opts: o{Format: pixel.BC5S}},
		{name: "below zero", src: signed, opts: o{Format: pixel.BC4S}},
		{name: "data", path: leaf, opts: o{Kind: texkiln.Data}},
		{name: "coverage", path: leaf, opts: o{AlphaCoverage: 0.5, Format: pixel.BC1}},
		{name: "coverage of kept levels", src: blocks, opts: o{AlphaCoverage: 0.7}},
		{name: "threshold", path: leaf, opts: o{AlphaThreshold: 0.8, Format: pixel.BGR5A1}},
		{name: "premultiply", path: leaf, opts: o{Alpha: texkiln.Premultiply}},
		{name: "unpremultiply", path: leaf, opts: o{Alpha: texkiln.Unpremultiply}},
		{name: "separate alpha", path: leaf, opts: o{SeparateAlpha: true}},
		{name: "key", path: heights, opts: o{ColorKey: 0xFFD8D8D8}},
		{name: "swizzle", path: leaf, opts: o{Swizzle: "ab0r"}},
		{name: "flip", path: bricks, opts: o{FlipX: true, FlipY: true}},
		{name: "flip blocks", src: blocks, opts: o{FlipY: true}},
		{name: "ordered", path: leaf, opts: o{Format: pixel.BGRA4, Dither: texkiln.Ordered}},
		{name: "diffusion", path: leaf, opts: o{Format: pixel.B5G6R5, Dither: texkiln.Diffusion}},
		{name: "reinhard", src: floats, opts: o{ToneMap: texkiln.Reinhard}},
		{name: "filmic", src: floats, opts: o{ToneMap: texkiln.Filmic, For: "png"}},
		{name: "no curve", path: bricks, opts: o{OutputCurve: texkiln.CurveNone}},
		{name: "recognised", src: normals},
		{name: "flip green", src: normals, opts: o{FlipGreen: true, Format: pixel.RG8S}},
		{name: "dxt5nm", src: normals, opts: o{DXT5nm: true}},
		{name: "occlusion", path: leaf, opts: o{HeightMap: &texkiln.HeightMap{Channel: 'a', Occlusion: true, Invert: true}, Format: pixel.RGBA16F}},
		{name: "luminance", src: blocks, opts: o{HeightMap: &texkiln.HeightMap{Amplitude: 3}}},
		{name: "second level", src: blocks, opts: o{MaxSize: 256}},
		{name: "remake", src: blocks, opts: o{RemakeMips: true}},
		{name: "whole blocks", path: leaf, opts: o{Scale: 0.3, WholeBlocks: true, Format: pixel.BC1}},
		{name: "power of two", path: leaf, opts: o{Width: 90, Height: 300, Pow2: texkiln.RoundNearest}},
	} {
		if c.src != nil {
			p.convert(c.name, c.src, c.opts)
		} else {
			p.load(c.name, c.path, c.opts)
		}
	}
}

func (p *pins) files() {
	src := p.load("to save", leaf, texkiln.Options{Width: 900})
	for _, kind := range []codec.Type{codec.DDS, codec.KTX2, codec.PNG, codec.TGA, codec.BMP, codec.HDR, codec.PFM, codec.PNM} {
		var file bytes.Buffer
		if err := texkiln.Encode(p.Context(), &file, kind, src, texkiln.SaveOptions{WriteOptions: codec.WriteOptions{Zstd: 3}}); err != nil {
			p.Fatal(err)
		}
		p.pinBytes(kind.String(), file.Bytes())
	}
}

func (p *pins) d3dx() {
	dev := memory.New(memory.Options{})
	create := func(name string, params d3dx.TextureParams) gpu.Texture {
		tex, _, err := d3dx.CreateTextureFromFileEx(dev, leaf, params)
		if err != nil {
			p.Fatal(err)
		}
		p.pin("d3dx " + name)(gpu.ReadBack(tex))
		return tex
	}
	for filter := d3dx.FilterNone; filter <= d3dx.FilterBox; filter++ {
		name := fmt.Sprint("filter ", uint32(filter))
		create(name, d3dx.TextureParams{Width: 256, Height: 256, Filter: filter, MipFilter: filter})
		create(name+" with flags", d3dx.TextureParams{
			Width: 300, Height: 600, Format: d3dx.FormatOf(pixel.BGRA4), Filter: filter | d3dx.FilterSRGB | d3dx.FilterDither | d3dx.FilterMirrorU,
		})
	}
	blocks := create("blocks", d3dx.TextureParams{Format: d3dx.FormatOf(pixel.DXT4), MipLevels: 3})
	for _, format := range []pixel.Format{pixel.RG8S, pixel.BC1} {
		normals := create("blank", d3dx.TextureParams{Format: d3dx.FormatOf(format), Filter: d3dx.FilterNone})
		if err := d3dx.ComputeNormalMap(normals, blocks, nil, d3dx.NormalMapMirrorU, d3dx.ChannelGreen, 4, d3dx.Options{}); err != nil {
			p.Fatal(err)
		}
		p.pin("d3dx normals")(gpu.ReadBack(normals))
	}
}

func (p *pins) assemblies() {
	panorama := p.load("panorama", leaf, texkiln.Options{Width: 1100, Height: 550, MipLevels: 1})
	cube := p.pin("lat-long")(assemble.Fold(p.Context(), panorama, assemble.LatLong, assemble.Options{}))
	blocks := p.convert("cube", cube, texkiln.Options{Format: pixel.BC1})
	cross := p.pin("cross")(assemble.Unfold(p.Context(), blocks, 0, 1, assemble.VerticalCross, assemble.Options{}))
	volume := p.pin("slices")(assemble.Volume(p.Context(), []*texture.Texture{cross, cross, cross}, assemble.Options{}))
	p.convert("volume", volume, texkiln.Options{Scale: 0.7, Format: pixel.BC4})

	c, err := inspect.Compare(p.Context(), cube, blocks, inspect.CompareOptions{DifferenceGain: 4})
	p.pin(fmt.Sprintf("difference at %.4f dB and SSIM %.6f", c.All.PSNR, c.All.SSIM))(c.Difference, err)
}
