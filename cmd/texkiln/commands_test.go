package main

import (
	"bytes"
	"fmt"
	"image/color"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/internal/cpu"
)

func TestUsage(t *testing.T) {
	s := start(t)
	for line, text := range map[string]string{
		"convrt a.png":                   "did you mean convert?",
		"convrt a.png -f bc1":            "did you mean convert?",
		"convert a.png -f rgab8":         "did you mean",
		"convert a.png --qualty best":    "did you mean --quality?",
		"convert a.png --quality great":  "normal, fast or best",
		"convert a.png --width -3":       "--width",
		"convert a.png --color-key F0F":  "AARRGGBB",
		"convert a.png --swizzle q":      "swizzle",
		"convert a.png -o a.gif":         "extension",
		"convert a.png -o a.png -t ktx2": "--type",
		"convert":                        "takes",
		"preview a.png":                  "-o",
		"assemble cuboid a.png -o a.dds": "cube",
		"d3dx a.png --caps voodoo":       "presets",
		"buffer --bind vertex":           "--byte-width",
	} {
		s.run(2, line, text)
	}
	s.run(2, "d3dx a.png --pool deep --json", `{"error":`)
	s.run(0, "--version")
	if first, _, _ := strings.Cut(s.out, "\n"); !strings.HasPrefix(first, "texkiln ") || !strings.Contains(first, cpu.Active().String()) {
		t.Errorf("the first line is %q", first)
	}
	s.run(0, "completion bash", "__start_texkiln")
	s.run(0, "__complete convert a.png -f bc", "bc7-srgb")
	s.run(0, "__complete convert a.png --filter l", "lanczos")
}

func TestHelpExamplesAreValid(t *testing.T) {
	s := start(t)
	for _, cmd := range rootCommand(&console{}, nil).Commands() {
		s.run(0, cmd.Name()+" --help", "Examples:")
		for line := range strings.Lines(cmd.Example) {
			var messages bytes.Buffer
			line, _, _ = strings.Cut(line, "<")
			con := &console{in: strings.NewReader(""), out: &messages, err: &messages}
			if cmd.Name() != "devices" && run(t.Context(), strings.Fields(line)[1:], con) == exitUsage {
				t.Errorf("%s: %s", line, &messages)
			}
		}
	}
}

func TestPrintable(t *testing.T) {
	if got, want := printable("é\x1b[2J\n\x7f\u009b\xff\u202e"), `é\u001b[2J\u000a\u007f\u009b\xff\u202e`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestInfo(t *testing.T) {
	s := start(t)
	s.pictures("a.png")
	s.run(0, "convert a.png -f bc3")
	s.run(1, "info a.dds missing.png --json", `"error":"missing.png: `)
	s.object(`{"width": 16, "height": 8, "depth": 1, "items": 1, "mips": 5, "format": "BC3"}`)
	file := s.read("a.dds")
	file[76] = 24 // the size of the pixel format, as some exporters have it
	s.write("odd.dds", file)
	s.run(0, "info odd.dds", "16x8 BC3, 5 levels", "DXGI_FORMAT_BC3_UNORM", "forgiven")
}

func TestD3DX(t *testing.T) {
	s := start(t)
	s.flat("a.png", 100, 60, color.NRGBA{255, 0, 255, 255})
	s.run(0, "d3dx a.png --color-key FFFF00FF --json -o a.dds")
	s.object(`{"hresult": "0x00000000", "width": 128, "height": 64, "mips": 8, "format": "A8R8G8B8"}`)
	s.texel("a.dds", 0, 7, 0, color.NRGBA{})
	s.run(0, "d3dx a.png --width nonpow2 --height 32 --mip-levels from-file --format DXT1 --pool managed --filter point,dither --json")
	s.object(`{"width": 100, "height": 32, "mips": 1, "format": "DXT1"}`)
	s.run(0, "d3dx a.png --caps square", "128x128")
	s.run(0, "d3dx a.png --shape volume --depth 4", "4 slices")
	s.run(1, "d3dx a.png --filter 7 --json", "D3DERR_INVALIDCALL")
	s.object(`{"hresult": "0x8876086C"}`)
}

func TestBufferAndDevices(t *testing.T) {
	s := start(t)
	s.run(1, "buffer --byte-width 20 --bind constant --json", "multiple of 16")
	s.object(`{"hresult": "0x80070057"}`)
	s.run(0, "buffer --byte-width 131072 --bind 4 --runtime 11.1 --feature-level 11_0 --validate --json")
	s.object(`{"hresult": "0x00000001", "reason": ""}`)
	s.run(1, "buffer --byte-width 131072 --bind constant --runtime 11.0")
	s.run(0, "buffer --byte-width 32 --usage dynamic --cpu-access write --bind shader-resource --misc structured --stride 16")
	for _, bind := range strings.Fields("vertex index stream-output unordered-access") {
		s.run(0, "buffer --byte-width 32 --bind "+bind)
	}
	s.run(0, "buffer --byte-width 32 --bind unordered-access --misc allow-raw-views,drawindirect-args")
	s.write("data", []byte("0123456789"))
	s.run(1, "buffer --data data --byte-width 16 --bind vertex", "E_INVALIDARG")
	s.run(0, "buffer --data data --usage immutable --bind vertex -o back")
	if got := string(s.read("back")); got != "0123456789" {
		t.Errorf("read back %q", got)
	}
	s.run(0, "devices --json", `"device":"vulkan"`, `"device":"dx9"`)
	s.object(`{"device": "memory", "available": true}`)
}

func TestAssembleAndExtract(t *testing.T) {
	s := start(t)
	for face, name := range strings.Fields("posx negx posy negy posz negz") {
		s.flat("sky/"+name+".png", 8, 8, grey(uint8(40*face)))
	}
	s.run(0, "assemble cube sky -o sky.dds", "8x8 RGBA8 cube, 4 levels")
	s.run(0, "extract sky.dds --unfold v-cross -o cross.png", "24x32")
	s.run(0, "assemble cube cross.png -o again.ktx2")
	for face := range 6 {
		s.texel("again.ktx2", face, 2, 0, grey(uint8(40*face)))
	}
	s.run(0, "extract sky.dds --face -y --level 1 -o down.png", "4x4")
	s.texel("down.png", 0, 0, 0, grey(120))
	s.run(0, "extract sky.dds --all --face px -o all/")
	s.holds("all", "sky-level0-px.png", "sky-level1-px.png", "sky-level2-px.png", "sky-level3-px.png")
	s.run(1, "extract sky.dds --level 4 -o no.png", "no level 4")
	s.run(0, "assemble array sky/posx.png down.png -o mixed.dds", "8x8 RGBA8 array of 2")
	s.run(0, "assemble array sky/posx.png down.png --width 6 -m 1 -o given.dds", "6x6 RGBA8 array of 2")

	s.run(0, "assemble mips sky/negx.png down.png -o mips.dds", "4 levels")
	s.texel("mips.dds", 0, 0, 0, grey(40))
	s.texel("mips.dds", 0, 3, 0, grey(120))

	for i := range 12 {
		s.flat(fmt.Sprintf("smoke/%d.png", i), 4, 4, grey(uint8(i)))
	}
	s.run(0, "assemble volume smoke/*.png -o smoke.dds", "4x4x12")
	s.texel("smoke.dds", 0, 0, 2, grey(2))
	s.run(0, "extract smoke.dds --slice 10 -o ten.png")
	s.texel("ten.png", 0, 0, 0, grey(10))

	s.flat("c.png", 4, 4, color.NRGBA{50, 60, 70, 80})
	s.run(0, "assemble channels c.png:ab 1 ten.png -o packed.dds", "kind data")
	s.texel("packed.dds", 0, 0, 0, color.NRGBA{80, 70, 255, 10})
}

func TestPreviewAndCompare(t *testing.T) {
	s := start(t)
	s.flat("a.png", 16, 16, color.NRGBA{100, 100, 100, 255})
	s.flat("b.png", 16, 16, color.NRGBA{151, 100, 100, 255})
	s.run(0, "compare a.png b.png -o d.png --gain 2", "13.98", "identical", "18.75") // 20 log 5, and 10 log 3 more
	s.texel("d.png", 0, 0, 0, color.NRGBA{102, 0, 0, 255})
	s.run(1, "compare a.png b.png --min-psnr 30", "below 30")
	s.run(0, "compare a.png a.png --json")
	s.object(`{"identical": true, "psnr": null, "ssim": 1}`)
	s.run(0, "preview a.png -o sheet.png")
	s.run(1, "preview a.png -o sheet.png", "--force")
	s.run(0, "preview a.png -o sheet.png --force")
	s.run(1, "compare a.png sheet.png", "sizes differ")
}
