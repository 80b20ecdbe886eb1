package dds_test

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func encode(t *testing.T, tex *texture.Texture, opts dds.Options) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := dds.Encode(&out, tex, opts); err != nil {
		t.Fatalf("%v with %+v: %v", tex.Desc, opts, err)
	}
	return out.Bytes()
}

// TestD3DXPixelFormats has the pixel formats of the files that Microsoft's D3DX reads and writes.
func TestD3DXPixelFormats(t *testing.T) {
	for name, want := range map[string]fields{
		"R3G3B2":       masks(0x40, 8, 0xE0, 0x1C, 3, 0),
		"R5G6B5":       masks(0x40, 16, 0xF800, 0x7E0, 0x1F, 0),
		"X1R5G5B5":     masks(0x40, 16, 0x7C00, 0x3E0, 0x1F, 0),
		"X4R4G4B4":     masks(0x40, 16, 0xF00, 0xF0, 0xF, 0),
		"R8G8B8":       bgr8,
		"X8B8G8R8":     masks(0x40, 32, 0xFF, 0xFF00, 0xFF0000, 0),
		"G16R16":       masks(0x40, 32, 0xFFFF, 0xFFFF0000, 0, 0),
		"A1R5G5B5":     masks(0x41, 16, 0x7C00, 0x3E0, 0x1F, 0x8000),
		"A8R3G3B2":     masks(0x41, 16, 0xE0, 0x1C, 3, 0xFF00),
		"A8R8G8B8":     masks(0x41, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000),
		"A2B10G10R10":  masks(0x41, 32, 0x3FF00000, 0xFFC00, 0x3FF, 0xC0000000),
		"A2R10G10B10":  masks(0x41, 32, 0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000),
		"A8":           masks(2, 8, 0, 0, 0, 0xFF),
		"L16":          masks(0x20000, 16, 0xFFFF, 0, 0, 0),
		"A4L4":         masks(0x20001, 8, 0xF, 0, 0, 0xF0),
		"P8":           masks(0x20, 8, 0, 0, 0, 0),
		"A8P8":         masks(0x21, 16, 0, 0, 0, 0xFF00),
		"V8U8":         masks(0x80000, 16, 0xFF, 0xFF00, 0, 0),
		"V16U16":       masks(0x80000, 32, 0xFFFF, 0xFFFF0000, 0, 0),
		"Q8W8V8U8":     masks(0x80000, 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000),
		"A2W10V10U10":  masks(0x80001, 32, 0x3FF00000, 0xFFC00, 0x3FF, 0xC0000000),
		"L6V5U5":       masks(0x40000, 16, 0x1F, 0x3E0, 0xFC00, 0),
		"X8L8V8U8":     masks(0x40000, 32, 0xFF, 0xFF00, 0xFF0000, 0),
		"A16B16G16R16": {formatFlags: 4, code: 36},
		"CxV8U8":       {formatFlags: 4, code: 117},
		"DXT2":         fourCC("DXT2"),
		"UYVY":         fourCC("UYVY"),
		"R8G8_B8G8":    fourCC("RGBG"),
	} {
		format, err := pixel.Parse("D3DFMT_" + name)
		if err != nil {
			t.Fatal(err)
		}
		tex := codectest.Random(t, texture.Desc{Format: format, Width: 4, Height: 4})
		want[caps] = 0x1000 | min(want[formatFlags]&3, 1)<<1 | want[formatFlags]&0x20<<3
		got := encode(t, tex, dds.Options{Dialect: dds.D3DX})
		if !bytes.HasPrefix(got, header(want, fields{flags: 0x1007})) {
			t.Errorf("%s has the header %x", name, got[:128])
		}
		codectest.Run(t, dds.NewReader, []codectest.Case{{Name: name, File: got, Desc: tex.String(), Data: tex.Data}})
	}
}

func TestHeaders(t *testing.T) {
	d3dx, texconv := dds.Options{Dialect: dds.D3DX}, dds.Options{Dialect: dds.Texconv}
	dx9, dx10 := dds.Options{Dialect: dds.Texconv, Header: dds.Legacy}, dds.Options{Dialect: dds.Texconv, Header: dds.DX10}
	blocks := func(n uint32) fields { return fields{flags: 0xA1007, pitch: n, depth: 1, levels: 1} }
	rows := func(n uint32) fields { return fields{flags: 0x2100F, pitch: n, depth: 1, levels: 1} }
	for i, c := range []struct {
		desc texture.Desc
		opts dds.Options
		want []byte
	}{
		{texture.Desc{Format: pixel.BC1, Shape: texture.Cube, Levels: 3}, d3dx, header(dxt1, fields{levels: 3, caps: 0x401008, caps2: 0xFE00})},
		{texture.Desc{Format: pixel.BC1, Shape: texture.Volume, Depth: 2}, d3dx, header(dxt1, fields{flags: 0x801007, depth: 2, caps2: 0x200000})},
		{texture.Desc{Format: pixel.BC5}, texconv, header(fourCC("BC5U"), blocks(16))},
		{texture.Desc{Format: pixel.BC5}, dx9, header(fourCC("ATI2"), blocks(16))},
		{texture.Desc{Format: pixel.BC1SRGB}, texconv, header(fields{dxgi: 72}, blocks(8))},
		{texture.Desc{Format: pixel.BC1SRGB}, dx9, header(dxt1, blocks(8))},
		{texture.Desc{Format: pixel.BC3, Premultiplied: true}, texconv, header(fourCC("DXT4"), blocks(16))},
		{texture.Desc{Format: pixel.DXT4}, dx10, header(fields{dxgi: 77, misc2: 2}, blocks(16))},
		{texture.Desc{Format: pixel.BC3}, dds.Options{RXGB: true}, header(fourCC("RXGB"), blocks(16))},
		{texture.Desc{Format: pixel.BC3}, dds.Options{Header: dds.Legacy, RXGB: true}, header(fourCC("RXGB"), blocks(16))},
		{texture.Desc{Format: pixel.R8}, texconv, header(masks(0x20000, 8, 0xFF, 0, 0, 0), rows(4))},
		{texture.Desc{Format: pixel.L8}, dx10, header(fields{dxgi: 61}, rows(4))},
		{texture.Desc{Format: pixel.R8}, dds.Options{}, header(fields{dxgi: 61}, rows(4))},
		{texture.Desc{Format: pixel.RGB10A2}, texconv, header(fields{dxgi: 24}, rows(16))},
		{texture.Desc{Format: pixel.BC1, Shape: texture.Cube, Items: 12}, dds.Options{},
			header(bc1, blocks(8), fields{caps: 0x1008, caps2: 0xFE00, misc: 4, arraySize: 2})},
	} {
		c.desc.Width, c.desc.Height = 4, 4
		tex := codectest.Random(t, c.desc)
		if got := encode(t, tex, c.opts); !bytes.Equal(got, build(c.want, tex.Data)) {
			t.Errorf("case %d has the header\n%x, want\n%x", i, got[:len(got)-len(tex.Data)], c.want)
		}
	}
}

func TestLegacyRefusals(t *testing.T) {
	for _, d := range []texture.Desc{{Format: pixel.BC7}, {Format: pixel.BC1, Items: 2}} {
		d.Width, d.Height = 4, 4
		if err := dds.Encode(io.Discard, codectest.Random(t, d), dds.Options{Header: dds.Legacy}); !errors.Is(err, texture.ErrUnsupported) {
			t.Errorf("%v with a legacy header gives %v", d, err)
		}
	}
}

func TestAMarkThatCannotBeWrittenIsRefused(t *testing.T) {
	tex, err := texture.New(texture.Desc{Format: pixel.RGBA8, Width: 4, Height: 4, Premultiplied: true})
	if err != nil {
		t.Fatal(err)
	}
	for opts, refused := range map[dds.Options]bool{
		{RXGB: true}: true, {Header: dds.Legacy}: true, {Header: dds.Legacy, Unmarked: true}: false, {Header: dds.Legacy, Dialect: dds.D3DX}: false,
	} {
		if err := dds.Encode(new(bytes.Buffer), tex, opts); (err != nil) != refused {
			t.Errorf("%+v gives the error %v", opts, err)
		}
	}
}
