package vulkan

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"testing"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/vk"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// hide makes a device seem to lack a VkFormat.
func hide(d *Device, format uint32) {
	ask := d.vk.GetPhysicalDeviceFormatProperties
	d.vk.GetPhysicalDeviceFormatProperties = func(physical vk.PhysicalDevice, f uint32, has *vk.FormatProperties) {
		if ask(physical, f, has); f == format {
			*has = vk.FormatProperties{}
		}
	}
}

// depths returns random texels of a depth format, from 0 to 1, with unused bits clear.
func depths(seed byte, format pixel.Format, size int64) []byte {
	le, data := binary.LittleEndian, noise(seed, int(size))
	for i := 0; i < len(data); i += 4 {
		switch format {
		case pixel.D24X8:
			data[i+3] = 0
		case pixel.D32F:
			le.PutUint32(data[i:], math.Float32bits(float32(le.Uint16(data[i:]))/65535))
		}
	}
	return data
}

func wantTexels(t *testing.T, what string, tex gpu.Texture, want []byte) {
	t.Helper()
	got, err := gpu.ReadBack(tex)
	must(t, err)
	if !bytes.Equal(got.Data, want) {
		t.Errorf("%s of %v reads back wrong", what, got.Desc)
	}
}

func TestDepthFormatsAndTheirStandIns(t *testing.T) {
	for _, c := range []struct {
		format          pixel.Format
		lacking, stored uint32 // VkFormat
	}{
		{format: pixel.D16}, {format: pixel.D16Lockable}, {format: pixel.D24S8}, {format: pixel.D24X8}, {format: pixel.D32F},
		{pixel.D24S8, 129, 130}, {pixel.D24X8, 125, 126}, {pixel.D32F, 126, 130},
	} {
		t.Run(fmt.Sprint(c.format, " without ", c.lacking), func(t *testing.T) {
			d := open(t)
			hide(d, c.lacking)
			if !d.Supports(c.format, texture.Flat, gpu.UsageDepthStencil) {
				t.Fatal("it is not supported")
			}
			array, large := flat(c.format, 21, 10), flat(c.format, 1100, 900) // two pieces of D24S8
			array.Items, array.Levels, array.Usage = 2, 2, gpu.UsageDepthStencil
			for _, desc := range []gpu.TextureDesc{array, large} {
				want := texture.Texture{Desc: desc.Desc, Data: depths(1, c.format, desc.Bytes())}
				tex, err := d.NewTexture(desc, want.Data)
				must(t, err)
				wantTexels(t, "the initial data", tex, want.Data)
				last := want.Surface(desc.Items-1, desc.Levels-1)
				copy(last.Pix, depths(2, c.format, int64(len(last.Pix))))
				must(t, tex.Write(desc.Items-1, desc.Levels-1, last))
				wantTexels(t, "a write", tex, want.Data)
				if image, err := TextureImage(tex); err != nil || c.stored != 0 && image.Format != c.stored {
					t.Errorf("the VkFormat is %d, want %d: %v", image.Format, c.stored, err)
				}
			}
			empty, err := d.NewTexture(array, nil)
			must(t, err)
			wantTexels(t, "no data", empty, make([]byte, array.Bytes()))

			// A round trip would not show a depth that is stored at the wrong scale.
			desc, info := flat(c.format, 8, 8), c.format.Info()
			data := depths(3, c.format, desc.Bytes())
			for i, got := range newSampler(t, d).fetch(t, desc, data, 0) {
				if want := channelValue(data[i*info.BlockBytes:][:info.BlockBytes], info.Channels[0]); math.Abs(float64(got[0])-want) > 1e-6 {
					t.Fatalf("texel %d samples as %v, want %v", i, got[0], want)
				}
			}
		})
	}
}

func TestEveryDepthSurvivesAsAFloat(t *testing.T) {
	const width = 1 << 16
	s := storage{format: vk.FormatD32Sfloat}
	given, got, planes := texture.NewSurface(pixel.D24X8, width, 1, 1), texture.NewSurface(pixel.D24X8, width, 1, 1), make([]byte, 4*width)
	for first := 0; first < 1<<24; first += width {
		for x := range width {
			binary.LittleEndian.PutUint32(given.Pix[4*x:], uint32(first+x))
		}
		s.splitDepth(planes, given)
		if s.joinDepth(got, planes); !bytes.Equal(got.Pix, given.Pix) {
			t.Fatalf("a depth from %#x on changes", first)
		}
	}
}
