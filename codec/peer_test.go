package codec_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	xbmp "golang.org/x/image/bmp"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// These tests give our files to readers that are not ours, and skip those that are not installed.

func TestGoReadsOurBMP(t *testing.T) {
	for _, format := range []pixel.Format{pixel.BGR8, pixel.BGRA8, pixel.BGRX8, pixel.P8, pixel.L8} {
		tex := codectest.Random(t, texture.Desc{Format: format, Width: 13, Height: 7})
		img, err := xbmp.Decode(bytes.NewReader(encode(t, codec.BMP, tex, codec.WriteOptions{})))
		if err == nil {
			err = compare(pictureOfImage(img), pictureOf(t, tex.Surface(0, 0)), rules{})
		}
		if err != nil {
			t.Errorf("%v: %v", format, err)
		}
	}
}

// find returns the first of some programs that runs with these arguments, or skips the test.
func find(t *testing.T, what string, programs []string, args ...string) string {
	t.Helper()
	for _, program := range programs {
		if exec.CommandContext(t.Context(), program, args...).Run() == nil {
			return program
		}
	}
	t.Skip(what + " is not installed")
	return ""
}

func run(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	var complaints bytes.Buffer
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, complaints.Bytes())
	}
	return out
}

// A batch is some formats to be written in one way.
type batch struct {
	kind    codec.Type
	opts    codec.WriteOptions
	formats []pixel.Format
}

// save writes a texture like desc for each format of each batch.
func save(t *testing.T, desc texture.Desc, batches []batch) (paths []string, textures []*texture.Texture) {
	dir := t.TempDir()
	for i, b := range batches {
		for _, desc.Format = range b.formats {
			tex := codectest.Random(t, desc)
			if desc.Format == pixel.RGBA32F || desc.Format == pixel.R32F {
				tex.Data = convert(t, codectest.Random(t, texture.Desc{Format: pixel.RGB8, Width: desc.Width, Height: desc.Height}).Surface(0, 0), desc.Format).Pix
			}
			path := filepath.Join(dir, fmt.Sprintf("%d-%v.%v", i, desc.Format, b.kind))
			if err := os.WriteFile(path, encode(t, b.kind, tex, b.opts), 0o600); err != nil {
				t.Fatal(err)
			}
			paths, textures = append(paths, path), append(textures, tex)
		}
	}
	return paths, textures
}

// checkRGBA8 compares a peer's reading of several files, one after another, with what was saved.
func checkRGBA8(t *testing.T, out []byte, paths []string, textures []*texture.Texture) {
	t.Helper()
	for i, tex := range textures {
		got := texture.NewSurface(pixel.RGBA8, tex.Width, tex.Height, 1)
		out = out[copy(got.Pix, out):]
		r := rulesFor(paths[i], tex.Format)
		r.ignored[3] = filepath.Ext(paths[i]) == ".PNM"
		if tex.Format.Compressed() || filepath.Ext(paths[i]) == ".HDR" {
			r.tolerance = 2 * 257
		}
		if err := compare(pictureOf(t, got), pictureOf(t, tex.Surface(0, 0)), r); err != nil {
			t.Errorf("%s: %v", filepath.Base(paths[i]), err)
		}
	}
}

func findPillow(t *testing.T) string {
	return find(t, "Pillow", []string{"python3", "/usr/bin/python3"}, "-c", "import PIL.Image")
}

func TestPillowReadsOurs(t *testing.T) {
	python := findPillow(t)
	paths, textures := save(t, texture.Desc{Width: 13, Height: 7}, []batch{
		{codec.BMP, codec.WriteOptions{}, []pixel.Format{pixel.BGR8, pixel.BGRA8, pixel.P8, pixel.L8, pixel.B5G6R5, pixel.BGR5X1}},
		{codec.TGA, codec.WriteOptions{}, []pixel.Format{pixel.BGR8, pixel.BGRA8, pixel.P8, pixel.L8}},
		{codec.TGA, codec.WriteOptions{TGA20: true}, []pixel.Format{pixel.BGRA8SRGB}},
		{codec.PNM, codec.WriteOptions{}, []pixel.Format{pixel.RGB8, pixel.L8}},
		{codec.DDS, codec.WriteOptions{}, []pixel.Format{pixel.BGRA8, pixel.BGR8, pixel.BC1, pixel.BC2, pixel.BC3, pixel.BC5, pixel.BC7SRGB}},
		{codec.DDS, codec.WriteOptions{DDS: dds.Options{Header: dds.DX10}}, []pixel.Format{pixel.RGBA8, pixel.BC5}},
	})
	script := "import sys, PIL.Image\nfor p in sys.argv[1:]: sys.stdout.buffer.write(PIL.Image.open(p).convert('RGBA').tobytes())"
	checkRGBA8(t, run(t, python, append([]string{"-c", script}, paths...)...), paths, textures)
}

func TestImageMagickReadsOurs(t *testing.T) {
	magick := find(t, "ImageMagick", []string{"magick", "convert"}, "-version")
	paths, textures := save(t, texture.Desc{Width: 13, Height: 7}, []batch{
		{codec.BMP, codec.WriteOptions{}, []pixel.Format{pixel.BGR8, pixel.BGRA8}},
		{codec.TGA, codec.WriteOptions{}, []pixel.Format{pixel.BGR8, pixel.BGRA8, pixel.P8}},
		{codec.PNM, codec.WriteOptions{}, []pixel.Format{pixel.L16, pixel.RGBA16}},
		{codec.PFM, codec.WriteOptions{}, []pixel.Format{pixel.RGBA32F}},
		{codec.HDR, codec.WriteOptions{}, []pixel.Format{pixel.RGBA32F}},
		{codec.DDS, codec.WriteOptions{}, []pixel.Format{pixel.BGRA8, pixel.BGR8, pixel.B5G6R5}},
	})
	checkRGBA8(t, run(t, magick, append(slices.Clone(paths), "-set", "colorspace", "sRGB", "-depth", "8", "rgba:-")...), paths, textures)
}

// TestLossyWebP has libwebp, through Pillow, write flat colours, which must come back the same.
func TestLossyWebP(t *testing.T) {
	python := findPillow(t)
	find(t, "Pillow's WebP", []string{python}, "-c", "import PIL._webp")
	for _, want := range [][]byte{{0, 0, 0, 255}, {255, 255, 255, 255}, {200, 40, 90, 128}} {
		script := fmt.Sprintf("import sys, PIL.Image\nPIL.Image.new('RGBA', (9, 9), (%d, %d, %d, %d)).save(sys.stdout.buffer, 'WEBP', quality=100)", want[0], want[1], want[2], want[3])
		tex, _, err := codectest.Read(t, codec.NewReader, run(t, python, "-c", script), texture.ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		for c, w := range want {
			if got := tex.Data[c]; max(got, w)-min(got, w) > 2 {
				t.Errorf("%v came back as %v", want, tex.Data[:4])
			}
		}
	}
}

// TestKTXParseReadsOurs needs Node, with the package ktx-parse on NODE_PATH.
func TestKTXParseReadsOurs(t *testing.T) {
	node := find(t, "ktx-parse", []string{"node"}, "-e", "require('ktx-parse')")
	formats := []pixel.Format{pixel.RGBA8SRGB, pixel.RGB8, pixel.B5G6R5, pixel.RGBA16F, pixel.RGB9E5, pixel.BC1, pixel.BC5S, pixel.BC6H, pixel.BC7}
	paths, textures := save(t, texture.Desc{Width: 9, Height: 9, Shape: texture.Cube, Items: 12, Levels: 4, Premultiplied: true}, []batch{{codec.KTX2, codec.WriteOptions{}, formats}})
	script := `for (const path of process.argv.slice(1)) {
		const k = require('ktx-parse').read(require('fs').readFileSync(path)), d = k.dataFormatDescriptor[0]
		console.log(JSON.stringify({
			Facts: [k.vkFormat, k.pixelWidth, k.layerCount, k.faceCount, d.flags, d.transferFunction, d.bytesPlane[0], d.texelBlockDimension[0] + 1],
			Orientation: k.keyValue.KTXorientation,
			Levels: k.levels.map(l => Buffer.from(l.levelData).toString('base64'))}))
	}`
	out := json.NewDecoder(bytes.NewReader(run(t, node, append([]string{"-e", script}, paths...)...)))
	for _, tex := range textures {
		var got struct {
			Facts       []int
			Orientation string
			Levels      [][]byte
		}
		if err := out.Decode(&got); err != nil {
			t.Fatal(err)
		}
		info, transfer := tex.Format.Info(), 1
		if info.SRGB {
			transfer = 2
		}
		if want := []int{int(info.Vulkan), 9, 2, 6, 1, transfer, info.BlockBytes, info.BlockWidth}; !slices.Equal(got.Facts, want) || got.Orientation != "rd" {
			t.Errorf("%v: got %v %q, want %v", tex.Format, got.Facts, got.Orientation, want)
		}
		for level := range tex.Levels {
			var want []byte
			for item := range tex.Items {
				want = append(want, tex.Surface(item, level).Pix...)
			}
			if !bytes.Equal(got.Levels[level], want) {
				t.Errorf("%v: level %d differs", tex.Format, level)
			}
		}
	}
}

func TestZstdReadsOurs(t *testing.T) {
	zstd := find(t, "zstd", []string{"zstd"}, "--version")
	tex := sample(t, codec.KTX2, 300, 200)
	file := encode(t, codec.KTX2, tex, codec.WriteOptions{Zstd: 9})
	path := filepath.Join(t.TempDir(), "level.zst")
	if err := os.WriteFile(path, file[binary.LittleEndian.Uint64(file[80:]):], 0o600); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(run(t, zstd, "-dc", path), tex.Data) {
		t.Error("the level differs")
	}
}
