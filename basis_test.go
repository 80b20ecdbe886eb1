package texkiln_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// inUASTC returns noise, with all its levels.
func inUASTC(t *testing.T, side int, kind texkiln.Kind, swizzle string) *texture.Texture {
	return convert(t, noise(side, side), texkiln.Options{Format: pixel.UASTC, Kind: kind, Tag: texkiln.TagAuto, Swizzle: swizzle, For: "ktx2"})
}

// The numbers are those that KHR_texture_basisu and KTX 2.0 demand.
func TestUASTCIsDescribedAsGlTFDemands(t *testing.T) {
	for _, c := range []struct {
		kind                         texkiln.Kind
		swizzle, zstd                string
		scheme                       uint32
		primaries, transfer, channel byte
	}{
		{texkiln.Color, "rgb1", "", 2, 1, 2, 0}, {texkiln.Color, "rgbr", "0", 0, 1, 2, 3},
		{texkiln.NormalMap, "rgb1", "3", 2, 0, 1, 0}, {texkiln.Data, "rgbr", "", 2, 0, 1, 3},
	} {
		var opts texkiln.SaveOptions
		if _, err := opts.SetSpecial("zstd", c.zstd); err != nil {
			t.Fatal(err)
		}
		var out bytes.Buffer
		tex := inUASTC(t, 8, c.kind, c.swizzle)
		if err := texkiln.Encode(t.Context(), &out, codec.KTX2, tex, opts); err != nil {
			t.Fatal(err)
		}
		word := func(at int) uint32 { return binary.LittleEndian.Uint32(out.Bytes()[at:]) }
		want := slices.Concat([]byte{44, 0, 0, 0, 0, 0, 0, 0, 2, 0, 40, 0, 166, c.primaries, c.transfer, 0, 3, 3, 0, 0, 16}, make([]byte, 9),
			[]byte{127, c.channel}, make([]byte, 8), []byte{255, 255, 255, 255})
		if got := out.Bytes()[word(48):][:word(52)]; word(12) != 0 || word(16) != 1 || word(44) != c.scheme || !bytes.Equal(got, want) {
			t.Errorf("%+v: VkFormat %d, type size %d, scheme %d and descriptor %v", c, word(12), word(16), word(44), got)
		}
		if back, err := texkiln.Decode(&out); err != nil || back.Desc != tex.Desc || !bytes.Equal(back.Data, tex.Data) {
			t.Errorf("%+v does not come back: %v", c, err)
		}
	}
}

func TestUASTCBecomesWhatItsDestinationHas(t *testing.T) {
	opaque, translucent, odd := inUASTC(t, 16, texkiln.Color, "rgb1"), inUASTC(t, 16, texkiln.Data, "rgbr"), inUASTC(t, 10, texkiln.Color, "rgb1")
	only := func(formats ...pixel.Format) func(pixel.Format) bool {
		return func(f pixel.Format) bool { return slices.Contains(formats, f.WithSRGB(false)) }
	}
	for i, c := range []struct {
		src  *texture.Texture
		opts texkiln.Options
		want pixel.Format
	}{
		{opaque, texkiln.Options{For: "ktx2"}, pixel.UASTCSRGB},
		{opaque, texkiln.Options{Target: texkiln.Web}, pixel.UASTCSRGB},
		{opaque, texkiln.Options{For: "dds"}, pixel.BC7SRGB},
		{opaque, texkiln.Options{For: "dds", FlipY: true}, pixel.BC7SRGB},
		{translucent, texkiln.Options{For: "dds", AutoFormat: true}, pixel.BC7},
		{odd, texkiln.Options{For: "dds"}, pixel.RGBA8SRGB},
		{odd, texkiln.Options{For: "ktx"}, pixel.ASTC4x4SRGB},
		{opaque, texkiln.Options{Target: texkiln.Mobile}, pixel.ASTC4x4SRGB},
		{opaque, texkiln.Options{Target: texkiln.D3D9}, pixel.BC1},
		{translucent, texkiln.Options{Target: texkiln.D3D9}, pixel.BC3},
		{opaque, texkiln.Options{Supports: only(pixel.ETC2RGB, pixel.ETC2RGBA)}, pixel.ETC2RGBSRGB},
		{translucent, texkiln.Options{Supports: only(pixel.ETC2RGB, pixel.ETC2RGBA)}, pixel.ETC2RGBA},
		{translucent, texkiln.Options{Supports: only(pixel.BGRA8)}, pixel.BGRA8},
	} {
		if got := convert(t, c.src, c.opts).Format; got != c.want {
			t.Errorf("case %d gives %v, not %v", i, got, c.want)
		}
	}
	if back, err := texkiln.Open(save(t, "a.dds", opaque)); err != nil || back.Format != pixel.BC7SRGB {
		t.Errorf("saved as a DDS: %v, %v", back, err)
	}
	for _, file := range []string{"dds", "ktx", "astc"} {
		_, err := texkiln.ConvertTo(t.Context(), io.Discard, noise(8, 8), texkiln.Options{Format: pixel.UASTC, For: file}, codec.WriteOptions{})
		if !errors.Is(err, texture.ErrUnsupported) {
			t.Errorf("UASTC was asked for in a .%s: %v", file, err)
		}
	}
}

func TestDevicesLoadUASTC(t *testing.T) {
	path := save(t, "a.ktx2", inUASTC(t, 16, texkiln.Color, "rgbr"))
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]pixel.Format{"any": pixel.ASTC4x4SRGB, "desktop": pixel.BC3, "phone": pixel.ASTC4x4SRGB} {
		preset, err := memory.Lookup(name)
		if err != nil {
			t.Fatal(err)
		}
		dev := memory.New(preset)
		if tex, err := texkiln.LoadTexture(t.Context(), dev, path, texkiln.Options{}); err != nil || tex.Desc().Format != want {
			t.Errorf("%s: %v, not %v: %v", name, tex, want, err)
		}
		if tex, err := d3dx.CreateTextureFromFileInMemory(dev, file); err != nil || tex.Desc().Levels != 5 {
			t.Errorf("%s, through d3dx: %v: %v", name, tex, err)
		}
	}
}
