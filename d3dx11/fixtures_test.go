package d3dx11_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/png"
	"testing"

	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/d3dx11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

type info = d3dx11.ImageLoadInfo

var none d3dx11.Options

func device() *d3d11.Device { return d3d11.NewDevice(memory.New(memory.Options{}), d3d11.Options{}) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantResult(t *testing.T, err error, want gpu.Result) {
	t.Helper()
	if gpu.ResultOf(err) != want || err != nil && !errors.Is(err, want) {
		t.Errorf("got %v, want %v", err, want)
	}
}

// mark is the texel, in RGBA8, that fills one level of one item of a marked texture.
func mark(item, level int) uint32 { return 0xFF000000 | uint32(10+item)<<8 | uint32(100+level) }

// marked returns a texture whose every level repeats the four bytes of its mark.
func marked(t testing.TB, d texture.Desc) *texture.Texture {
	t.Helper()
	tex, err := texture.New(d)
	check(t, err)
	for item := range tex.Items {
		for level := range tex.Levels {
			pix := tex.Surface(item, level).Pix
			copy(pix, bytes.Repeat(binary.LittleEndian.AppendUint32(nil, mark(item, level)), len(pix)/4+1))
		}
	}
	return tex
}

func flat(format pixel.Format, width, height, items, levels int) texture.Desc {
	return texture.Desc{Format: format, Width: width, Height: height, Depth: 1, Items: items, Levels: levels}
}

func ddsFile(t testing.TB, tex *texture.Texture, header dds.Header) []byte {
	t.Helper()
	var file bytes.Buffer
	check(t, dds.Encode(&file, tex, dds.Options{Header: header}))
	return file.Bytes()
}

// greyPNG returns a file, from Go's own encoder, that has these rows.
func greyPNG(t testing.TB, width int, values ...byte) []byte {
	t.Helper()
	var file bytes.Buffer
	check(t, png.Encode(&file, &image.Gray{Pix: values, Stride: width, Rect: image.Rect(0, 0, width, len(values)/width)}))
	return file.Bytes()
}

func create(t *testing.T, file []byte, load info) *texture.Texture {
	t.Helper()
	tex, _, err := d3dx11.CreateTextureFromMemory(device(), file, load)
	check(t, err)
	return readBack(t, tex.Resource())
}

func onDevice(t testing.TB, src *texture.Texture) gpu.Texture {
	t.Helper()
	tex, err := device().CreateTextureBy(src.Desc, d3d11.TextureOptions{}, func(backEnd gpu.Device, desc gpu.TextureDesc) (gpu.Texture, error) {
		return backEnd.NewTexture(desc, src.Data)
	})
	check(t, err)
	return tex.Resource()
}

func readBack(t *testing.T, tex gpu.Texture) *texture.Texture {
	t.Helper()
	out, err := gpu.ReadBack(tex)
	check(t, err)
	return out
}

// wantMarks checks that the levels of an RGBA8 texture, in order, are each of one texel.
func wantMarks(t *testing.T, tex *texture.Texture, want ...uint32) {
	t.Helper()
	if len(want) != tex.Items*tex.Levels {
		t.Fatalf("%v does not have %d levels in all", tex.Desc, len(want))
	}
	for i, texel := range want {
		pix := tex.Surface(i/tex.Levels, i%tex.Levels).Pix
		if !bytes.Equal(pix, bytes.Repeat(binary.LittleEndian.AppendUint32(nil, texel), len(pix)/4)) {
			t.Errorf("subresource %d starts with % x, want %#08x all over", i, pix[:4], texel)
		}
	}
}

// wantReds checks the red of each texel of a surface of four bytes a texel.
func wantReds(t *testing.T, s texture.Surface, want ...byte) {
	t.Helper()
	var got []byte
	for i := 0; i < len(s.Pix); i += 4 {
		got = append(got, s.Pix[i])
	}
	if !bytes.Equal(got, want) {
		t.Errorf("red is %v, want %v", got, want)
	}
}
