package pixel_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/pixel"
)

func ExampleParse() {
	for _, name := range []string{"dxt5", "A8R8G8B8", "DXGI_FORMAT_BC7_UNORM_SRGB", "bc77"} {
		fmt.Println(pixel.Parse(name))
	}
	// Output:
	// BC3 <nil>
	// BGRA8 <nil>
	// BC7-sRGB <nil>
	// unknown unknown pixel format "bc77"; did you mean BC7?
}

func TestEveryNameAndIdentityLeadsBack(t *testing.T) {
	for _, f := range pixel.Formats() {
		info := f.Info()
		names := []string{info.Name, strings.ToLower(info.Name)}
		if info.D3D != 0 {
			names = append(names, info.D3DName, "D3DFMT_"+info.D3DName)
		}
		if info.DXGI != 0 {
			names = append(names, info.DXGIName, "dxgi_format_"+info.DXGIName)
		}
		for _, name := range names {
			if got, err := pixel.Parse(name); got != f {
				t.Errorf("Parse(%q) = %v, %v; want %v", name, got, err, f)
			}
		}
		if info.D3D != 0 && pixel.FromD3D(info.D3D) != f || info.DXGI != 0 && pixel.FromDXGI(info.DXGI) != f ||
			info.Vulkan != 0 && pixel.FromVulkan(info.Vulkan) != f {
			t.Errorf("another format has an identity of %v", f)
		}
	}
	if pixel.FromD3D(0).Valid() || pixel.FromDXGI(0).Valid() || pixel.FromVulkan(1<<31).Valid() || pixel.Format(255).Valid() {
		t.Error("an unknown identity gave a format")
	}
}

// A D3DFORMAT name lists its fields from the highest bit, and a DXGI name from the lowest.
func TestLayoutsAgreeWithMicrosoftsNames(t *testing.T) {
	checked := 0
	for _, f := range pixel.Formats() {
		info := f.Info()
		if info.Class != pixel.Plain {
			continue
		}
		dxgi, _, _ := strings.Cut(strings.Replace(info.DXGIName, "_XR_BIAS_", "", 1), "_")
		for name, fromTop := range map[string]bool{dxgi: false, strings.TrimSuffix(strings.TrimSuffix(info.D3DName, "_XR_BIAS"), "F"): true} {
			for shift, rest := 0, strings.NewReader(name); rest.Len() > 0; checked++ {
				var letter rune
				var bits int
				if _, err := fmt.Fscanf(rest, "%c%d", &letter, &bits); err != nil {
					t.Fatalf("%s: %v", name, err)
				}
				at := shift
				if shift += bits; fromTop {
					at = 8*info.BlockBytes - shift
				}
				if c := strings.IndexRune("RGBAUVWQ...L", letter); c >= 0 {
					if ch := info.Channels[c%4]; int(ch.Shift) != at || int(ch.Bits) != bits {
						t.Errorf("%v: %c is %+v, but %s has %d bits at %d", f, letter, ch, name, bits, at)
					}
				}
			}
		}
	}
	if checked < 200 {
		t.Errorf("only %d fields were checked", checked)
	}
}

func TestSRGBTwinsHaveOneLayout(t *testing.T) {
	for _, f := range pixel.Formats() {
		tagged, plain := f.Info(), f.WithSRGB(false).Info()
		if tagged.SRGB && (plain.SRGB || plain.Channels != tagged.Channels || plain.Name+"-sRGB" != tagged.Name || f.WithSRGB(false).WithSRGB(true) != f) {
			t.Errorf("%v is paired with %s", f, plain.Name)
		}
	}
	if got := pixel.BC4.WithSRGB(true); got != pixel.BC4 {
		t.Errorf("BC4 has the twin %v", got)
	}
}

func TestPitchCoversPartBlocks(t *testing.T) {
	for _, c := range []struct {
		format      pixel.Format
		pitch, rows int
	}{{pixel.BGR8, 15, 5}, {pixel.YUY2, 12, 5}, {pixel.BC1, 16, 2}, {pixel.BC7, 32, 2}} {
		if pitch, rows := c.format.Pitch(5), c.format.Rows(5); pitch != c.pitch || rows != c.rows {
			t.Errorf("5x5 %v has %d rows of %d bytes, want %d of %d", c.format, rows, pitch, c.rows, c.pitch)
		}
	}
}
