package imageformat_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"strings"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	_ "github.com/texkiln/texkiln/imageformat"
)

func Example() {
	m, name, err := image.Decode(strings.NewReader("P2 2 1 255 0 200\n"))
	fmt.Println(name, m.Bounds(), m.At(1, 0), err)
	// Output: pnm (0,0)-(2,1) {200} <nil>
}

func TestEveryType(t *testing.T) {
	for _, edge := range []int{3, 400} {
		want := image.NewNRGBA(image.Rect(0, 0, edge, edge+1))
		draw.Draw(want, want.Rect, image.NewUniform(color.NRGBA{255, 0, 255, 255}), image.Point{}, draw.Src)
		tex, _ := texkiln.FromImage(want)
		tex, _ = texkiln.Convert(t.Context(), tex, texkiln.Options{})
		for _, kind := range []codec.Type{codec.DDS, codec.KTX2, codec.KTX, codec.ASTC, codec.EXR, codec.HDR, codec.PFM, codec.PNM, codec.BMP, codec.TGA} {
			var file bytes.Buffer
			if err := texkiln.Encode(t.Context(), &file, kind, tex, texkiln.SaveOptions{}); err != nil {
				t.Fatal(err)
			}
			m, name, err := image.Decode(bytes.NewReader(file.Bytes()))
			if err != nil || !strings.HasSuffix(strings.ToLower(kind.String()), name) || m.Bounds() != want.Rect {
				t.Fatalf("%v: %s, %v", kind, name, err)
			}
			if r, g, _, a := m.At(2, 2).RGBA(); r < 0xFE00 || g > 0x1000 || a != 0xFFFF {
				t.Errorf("%v: magenta became %v", kind, m.At(2, 2))
			}
			stream := bytes.NewReader(file.Bytes())
			config, _, err := image.DecodeConfig(stream)
			if err != nil || config != (image.Config{ColorModel: m.ColorModel(), Width: edge, Height: edge + 1}) {
				t.Errorf("%v: %+v, %v", kind, config, err)
			}
			if kind == codec.DDS && edge == 400 && stream.Len() == 0 {
				t.Error("DecodeConfig read all of a large DDS")
			}
			if _, _, err := image.Decode(bytes.NewReader(file.Bytes()[:file.Len()/2])); err == nil {
				t.Errorf("%v: half a file was decoded", kind)
			}
		}
	}
	if _, _, err := image.Decode(strings.NewReader("#!/bin/sh\necho no picture\n")); !errors.Is(err, image.ErrFormat) {
		t.Errorf("a script gave %v", err)
	}
}
