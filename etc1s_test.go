package texkiln_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"slices"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func inETC1S(t *testing.T, swizzle string) (*texture.Texture, string, []byte) {
	tex := convert(t, noise(16, 16), texkiln.Options{Format: pixel.ETC1S, Kind: texkiln.Color, Tag: texkiln.TagAuto, Swizzle: swizzle, For: "ktx2"})
	path := save(t, "a.ktx2", tex)
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return tex, path, file
}

// The numbers are those that KHR_texture_basisu and KTX 2.0 demand.
func TestETC1SIsDescribedAsGlTFDemands(t *testing.T) {
	sample := func(offset, channel byte) []byte {
		return slices.Concat([]byte{offset, 0, 63, channel}, make([]byte, 8), []byte{255, 255, 255, 255})
	}
	for swizzle, want := range map[string][]byte{
		"rgb1": slices.Concat([]byte{44, 0, 0, 0, 0, 0, 0, 0, 2, 0, 40, 0, 163, 1, 2, 0, 3, 3, 0, 0, 8, 0}, make([]byte, 6), sample(0, 0)),
		"rgbr": slices.Concat([]byte{60, 0, 0, 0, 0, 0, 0, 0, 2, 0, 56, 0, 163, 1, 2, 0, 3, 3, 0, 0, 8, 8}, make([]byte, 6), sample(0, 0), sample(64, 0x1F)),
	} {
		_, _, file := inETC1S(t, swizzle)
		word := func(at int) uint32 { return binary.LittleEndian.Uint32(file[at:]) }
		if got := file[word(48):][:word(52)]; word(12) != 0 || word(16) != 1 || word(44) != 1 || !bytes.Equal(got, want) {
			t.Errorf("%s: VkFormat %d, type size %d, scheme %d and descriptor %v", swizzle, word(12), word(16), word(44), got)
		}
		if word(64)%8 != 0 || word(96) != 0 {
			t.Errorf("%s: the global data is at %d, and level 0 claims %d plain bytes", swizzle, word(64), word(96))
		}
	}
}

func TestETC1SKeepsItsBlocksUnlessItMustChange(t *testing.T) {
	src, _, _ := inETC1S(t, "rgb1")
	if got := convert(t, src, texkiln.Options{For: "ktx2"}); !bytes.Equal(got.Data, src.Data) {
		t.Error("a copy has other blocks")
	}
	if got := convert(t, src, texkiln.Options{For: "ktx2", RDO: 10}); got.Format != src.Format || bytes.Equal(got.Data, src.Data) {
		t.Errorf("RDO gives %v, or the same blocks", got.Format)
	}
	plain := texkiln.Options{Format: pixel.RGBA8SRGB}
	if got := convert(t, src, texkiln.Options{Format: pixel.ETC2RGBSRGB}); !bytes.Equal(convert(t, got, plain).Data, convert(t, src, plain).Data) {
		t.Error("ETC2 has other texels")
	}
}

func TestDevicesLoadETC1S(t *testing.T) {
	_, path, file := inETC1S(t, "rgbr")
	for name, want := range map[string]pixel.Format{"desktop": pixel.BC3, "phone": pixel.ETC2RGBA} {
		preset, err := memory.Lookup(name)
		if err != nil {
			t.Fatal(err)
		}
		dev := memory.New(preset)
		if tex, err := texkiln.LoadTexture(t.Context(), dev, path, texkiln.Options{}); err != nil || tex.Desc().Format.WithSRGB(false) != want {
			t.Errorf("%s: %v, not %v: %v", name, tex, want, err)
		}
		if tex, err := d3dx.CreateTextureFromFileInMemory(dev, file); err != nil || tex.Desc().Levels != 5 {
			t.Errorf("%s, through d3dx: %v: %v", name, tex, err)
		}
	}
}
