package conformance

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func flat(format pixel.Format, width, height, levels int) texture.Desc {
	return texture.Desc{Format: format, Width: width, Height: height, Depth: 1, Items: 1, Levels: levels}
}

// shapes returns a texture of each shape, with a full chain of levels.
func shapes(format pixel.Format) []texture.Desc {
	return []texture.Desc{
		flat(format, 32, 16, 6),
		flat(format, 20, 12, 5),
		{Format: format, Width: 8, Height: 8, Depth: 1, Items: 3, Levels: 4},
		{Format: format, Shape: texture.Cube, Width: 8, Height: 8, Depth: 1, Items: 6, Levels: 4},
		{Format: format, Shape: texture.Cube, Width: 8, Height: 8, Depth: 1, Items: 12, Levels: 4},
		{Format: format, Shape: texture.Volume, Width: 16, Height: 8, Depth: 4, Items: 1, Levels: 5},
		{Format: format, Shape: texture.Line, Width: 16, Height: 1, Depth: 1, Items: 1, Levels: 5},
	}
}

func (s suite) allows(desc gpu.TextureDesc) bool {
	return s.device.Supports(desc.Format, desc.Shape, desc.Usage) && s.caps.Check(desc.Desc) == nil
}

func (s suite) newTexture(t *testing.T, desc gpu.TextureDesc, data []byte) gpu.Texture {
	t.Helper()
	tex, err := s.device.NewTexture(desc, bytes.Clone(data))
	must(t, err)
	t.Cleanup(tex.Release)
	return tex
}

// meaningful clears the bits that belong to no channel, which a device need not keep.
func meaningful(format pixel.Format, data []byte) []byte {
	info := format.Info()
	if info.BlockWidth != 1 || info.Class == pixel.SharedExponent {
		return data
	}
	mask := make([]byte, info.BlockBytes)
	for _, c := range info.Channels {
		for bit := int(c.Shift); bit < int(c.Shift)+int(c.Bits); bit++ {
			mask[bit/8] |= 1 << (bit % 8)
		}
	}
	data = bytes.Clone(data)
	for i := range data {
		data[i] &= mask[i%len(mask)]
	}
	// Nor need it keep a NaN signalling: a driver that copies through the x87 does not.
	if c := info.Channels[0]; c.Kind == pixel.Float && c.Bits == 32 {
		for i := 0; i < len(data); i += 4 {
			if binary.LittleEndian.Uint32(data[i:])&0x7FFFFFFF > 0x7F800000 {
				data[i+2] |= 0x40
			}
		}
	}
	return data
}

func wantTexels(t *testing.T, what string, tex gpu.Texture, want []byte) {
	t.Helper()
	got, err := gpu.ReadBack(tex)
	must(t, err)
	wantBytes(t, what, meaningful(got.Format, got.Data), meaningful(got.Format, want))
}

// padded returns a zeroed surface like s, with gaps after its rows and slices.
func padded(s texture.Surface) texture.Surface {
	s.Pitch += 5
	s.SlicePitch = s.Pitch*s.Format.Rows(s.Height) + 3
	s.Pix = make([]byte, s.SlicePitch*s.Depth)
	return s
}

// roundTrip makes a texture, replaces its first and last surfaces, and reads it each time.
func (s suite) roundTrip(t *testing.T, desc gpu.TextureDesc) {
	t.Helper()
	want := &texture.Texture{Desc: desc.Desc, Data: noise(1, int(desc.Bytes()))}
	tex := s.newTexture(t, desc, want.Data)
	if got := tex.Desc(); got.Desc != desc.Desc || got.Usage != desc.Usage || got.Pool != desc.Pool {
		t.Errorf("Desc is %+v, want %+v", got, desc)
	}
	wantTexels(t, "initial data", tex, want.Data)

	for _, at := range [][2]int{{0, 0}, {desc.Items - 1, desc.Levels - 1}} {
		surface := want.Surface(at[0], at[1])
		copy(surface.Pix, noise(2+at[1], len(surface.Pix)))
		src, dst := padded(surface), padded(surface)
		src.CopyFrom(surface)
		must(t, tex.Write(at[0], at[1], src))
		clear(src.Pix) // Write has taken its copy.
		must(t, tex.Read(at[0], at[1], dst))
		got := texture.NewSurface(dst.Format, dst.Width, dst.Height, dst.Depth)
		got.CopyFrom(dst)
		wantBytes(t, "padded surface", meaningful(desc.Format, got.Pix), meaningful(desc.Format, surface.Pix))
	}
	wantTexels(t, "after Write", tex, want.Data)

	tex.Release()
	wantTexels(t, "no initial data", s.newTexture(t, desc, nil), make([]byte, len(want.Data)))
}

func (s suite) testFormats(t *testing.T) {
	for _, format := range pixel.Formats() {
		desc := gpu.TextureDesc{Desc: flat(format, 16, 16, 5)}
		if s.caps.NoMips || format.Info().BlockWidth == 2 {
			desc.Levels = 1
		}
		if format.Class() == pixel.Depth {
			// Direct3D 9 cannot read a depth buffer, so only make one.
			if desc.Levels, desc.Usage = 1, gpu.UsageDepthStencil; s.allows(desc) {
				t.Run(format.String(), func(t *testing.T) { s.newTexture(t, desc, nil) })
			}
		} else if s.allows(desc) {
			t.Run(format.String(), func(t *testing.T) { s.roundTrip(t, desc) })
		}
	}
}

func (s suite) testShapes(t *testing.T) {
	for _, format := range []pixel.Format{s.colour(), pixel.L8, pixel.RGBA32F, pixel.BC1, pixel.BC7} {
		for _, shape := range shapes(format) {
			if desc := (gpu.TextureDesc{Desc: shape}); s.allows(desc) {
				t.Run(shape.String(), func(t *testing.T) { s.roundTrip(t, desc) })
			}
		}
	}
}

func (s suite) testUsages(t *testing.T) {
	usages := []gpu.Usage{0, gpu.UsageRenderTarget, gpu.UsageDynamic, gpu.UsageAutoGenMipmap, gpu.UsageDynamic | gpu.UsageAutoGenMipmap}
	for _, usage := range usages {
		for pool := range gpu.PoolScratch + 1 {
			for _, shape := range []texture.Shape{texture.Flat, texture.Cube} {
				desc := gpu.TextureDesc{Desc: flat(s.colour(), 16, 16, 3), Usage: usage, Pool: pool}
				desc.Shape, desc.Items = shape, shape.Faces()
				if usage&gpu.UsageAutoGenMipmap != 0 {
					desc.Levels = 1
				}
				if desc.CheckPool() == nil && s.allows(desc) {
					t.Run(fmt.Sprintf("%v usage %#x pool %d", shape, uint32(usage), pool), func(t *testing.T) { s.roundTrip(t, desc) })
				}
			}
		}
	}
}

func (s suite) testTextureMisuse(t *testing.T) {
	format := s.colour()
	tex := s.newTexture(t, gpu.TextureDesc{Desc: flat(format, 8, 8, 1)}, nil)
	good := texture.NewSurface(format, 8, 8, 1)
	short := good
	short.Pix = short.Pix[1:]
	for _, bad := range []struct {
		name        string
		item, level int
		surface     texture.Surface
	}{
		{"item", 1, 0, good}, {"negative item", -1, 0, good}, {"level", 0, 1, good}, {"short", 0, 0, short},
		{"size", 0, 0, texture.NewSurface(format, 8, 4, 1)}, {"format", 0, 0, texture.NewSurface(pixel.RGBA32F, 8, 8, 1)},
	} {
		wantResult(t, "Write: "+bad.name, tex.Write(bad.item, bad.level, bad.surface), gpu.ErrInvalidCall)
		wantResult(t, "Read: "+bad.name, tex.Read(bad.item, bad.level, bad.surface), gpu.ErrInvalidCall)
	}
	tex.Release()
	if tex.Write(0, 0, good) == nil || tex.Read(0, 0, good) == nil {
		t.Error("a released texture works")
	}
}

func (s suite) testCreateTexture(t *testing.T) {
	level := s.d3d.FeatureLevel()
	for _, format := range []pixel.Format{s.colour(), pixel.BC3, pixel.BC4, pixel.BC5S, pixel.BC6H, pixel.BC7SRGB} {
		for _, desc := range shapes(format) {
			if !s.allows(gpu.TextureDesc{Desc: desc}) || desc.Shape == texture.Line ||
				level < d3d11.FeatureLevel11_0 && (format == pixel.BC4 || desc.Width == 20 || desc.Items > 6 || format > pixel.BC4) {
				continue
			}
			t.Run(desc.String(), func(t *testing.T) { s.createTexture(t, desc, d3d11.TextureOptions{Usage: d3d11.UsageImmutable}) })
		}
	}
	for _, opts := range []d3d11.TextureOptions{
		{},
		{BindFlags: d3d11.BindRenderTarget | d3d11.BindShaderResource},
		{Usage: d3d11.UsageDynamic, CPUAccessFlags: d3d11.CPUAccessWrite},
		{Usage: d3d11.UsageStaging, CPUAccessFlags: d3d11.CPUAccessRead | d3d11.CPUAccessWrite},
	} {
		t.Run(fmt.Sprint(opts.Usage, opts.BindFlags), func(t *testing.T) { s.createTexture(t, flat(s.colour(), 8, 8, 1), opts) })
	}
}

func (s suite) createTexture(t *testing.T, desc texture.Desc, opts d3d11.TextureOptions) {
	create := s.d3d.CreateTexture2D
	if desc.Shape == texture.Volume {
		create = s.d3d.CreateTexture3D
	}
	src := &texture.Texture{Desc: desc, Data: noise(3, int(desc.Bytes()))}
	tex, err := create(src, opts)
	must(t, err)
	defer tex.Release()
	clear(src.Data) // The call has taken its copy.
	wantTexels(t, "initial data", tex.Resource(), noise(3, len(src.Data)))
	if opts.Usage != d3d11.UsageImmutable {
		src.Data = noise(4, len(src.Data))
		must(t, tex.Update(0, 0, src.Surface(0, 0)))
		wantTexels(t, "after Update", tex.Resource(), src.Data)
	}
}
