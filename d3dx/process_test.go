package d3dx_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/texture"
)

func TestFilterTexture(t *testing.T) {
	cube := managed(texture.Cube, d3dx.FormatL8, 4, 4, 1, 0)
	for face := range 6 {
		level := texture.NewSurface(cube.Desc().Format, 2, 2, 1)
		copy(level.Pix, []byte{0, 4, 8, byte(12 + 4*face)})
		check(t, cube.Write(face, 1, level))
	}
	check(t, d3dx.FilterTexture(cube, nil, 1, 0, noOptions))
	for face := range 6 {
		if got := must(gpu.ReadBack(cube)); got.Surface(face, 2).Pix[0] != byte(6+face) || got.Surface(face, 1).Pix[1] != 4 {
			t.Errorf("face %d of % X is not the mean of its level 1", face, got.Data)
		}
	}
	check(t, d3dx.FilterTexture(cube, nil, 2, d3dx.FilterPoint, noOptions))
	wantResult(t, d3dx.FilterTexture(cube, nil, 3, 0, noOptions), d3dx.ErrInvalidCall, "SrcLevel 3")
	wantResult(t, d3dx.FilterTexture(cube, nil, 0, d3dx.ExactFilter(0), noOptions), d3dx.ErrInvalidCall, "Filter")
	wantResult(t, d3dx.FilterTexture(nil, nil, 0, 0, noOptions), d3dx.ErrInvalidCall, "nil")
}

// eachTexel visits every texel of a texture of floats, with its centre and size.
func eachTexel(tex gpu.Texture, visit func(face int, centre, size d3dx.Vector3, got [4]float32)) {
	all := must(gpu.ReadBack(tex))
	for i := range all.Items * all.Levels {
		s := all.Surface(i/all.Levels, i%all.Levels)
		w, h, d := float32(s.Width), float32(s.Height), float32(s.Depth)
		for j := range s.Width * s.Height * s.Depth {
			x, y, z := j%s.Width, j/s.Width%s.Height, j/s.Width/s.Height
			centre := d3dx.Vector3{X: (float32(x) + 0.5) / w, Y: (float32(y) + 0.5) / h, Z: (float32(z) + 0.5) / d}
			visit(i/all.Levels, centre, d3dx.Vector3{X: 1 / w, Y: 1 / h, Z: 1 / d}, floatTexel(s, x, y, z))
		}
	}
}

func TestFill(t *testing.T) {
	same := func(got, want [4]float32) {
		if !near(got, want, 1e-6) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
	both := func(c, size d3dx.Vector3) d3dx.Vector4 {
		return d3dx.Vector4{X: c.X, Y: c.Y, Z: c.Z, W: size.X + 2*size.Y + 4*size.Z}
	}

	flat := managed(texture.Flat, d3dx.FormatA32B32G32R32F, 300, 70, 1, 0) // more than one strip
	check(t, d3dx.FillTexture(flat, func(c, size d3dx.Vector2) d3dx.Vector4 { return d3dx.Vector4{X: c.X, Y: c.Y, Z: size.X, W: size.Y} }, noOptions))
	eachTexel(flat, func(_ int, c, size d3dx.Vector3, got [4]float32) { same(got, [4]float32{c.X, c.Y, size.X, size.Y}) })

	volume := managed(texture.Volume, d3dx.FormatA32B32G32R32F, 4, 2, 8, 0)
	check(t, d3dx.FillVolumeTexture(volume, both, noOptions))
	eachTexel(volume, func(_ int, c, size d3dx.Vector3, got [4]float32) {
		same(got, [4]float32{c.X, c.Y, c.Z, both(c, size).W})
	})

	cube := managed(texture.Cube, d3dx.FormatA32B32G32R32F, 4, 4, 1, 0)
	check(t, d3dx.FillCubeTexture(distant{cube}, both, noOptions))
	eachTexel(cube, func(face int, c, size d3dx.Vector3, got [4]float32) {
		s, t, e := 2*c.X-1, 2*c.Y-1, 2*size.X
		same(got, [6][4]float32{{1, -t, -s, 6 * e}, {-1, -t, s, 6 * e}, {s, 1, t, 5 * e}, {s, -1, -t, 5 * e}, {s, -t, 1, 3 * e}, {-s, -t, -1, 3 * e}}[face])
	})
}

func TestFillFormats(t *testing.T) {
	fill := func(d3dx.Vector2, d3dx.Vector2) d3dx.Vector4 { return d3dx.Vector4{X: 1, Y: -1, Z: 0, W: 2} }
	for format, want := range map[d3dx.Format]uint64{d3dx.FormatA8R8G8B8: 0xFFFF0000, d3dx.FormatQ8W8V8U8: 0x7F00827F, d3dx.FormatD16Lockable: 0xFFFF} {
		tex := managed(texture.Flat, format, 2, 2, 1, 0)
		check(t, d3dx.FillTexture(tex, fill, noOptions))
		if got := texel(must(gpu.ReadBack(tex)).Surface(0, 1), 0, 0, 0); got != want {
			t.Errorf("%v is %08X, want %08X", format, got, want)
		}
	}
	blocks := must(d3dx.CreateTexture(anyDevice(), req{Width: 8, Height: 8, Format: d3dx.FormatDXT1}, noOptions))
	check(t, d3dx.FillTexture(blocks, fill, noOptions))
	for level := range 4 {
		if got := texel(converted(t, must(gpu.ReadBack(blocks)).Surface(0, level), d3dx.FormatA8R8G8B8, unscaled), 0, 0, 0); got != 0xFFFF0000 {
			t.Errorf("level %d of DXT1 is %08X", level, got)
		}
	}

	fill3 := func(d3dx.Vector3, d3dx.Vector3) d3dx.Vector4 { return d3dx.Vector4{} }
	wantResult(t, d3dx.FillTexture(managed(texture.Flat, d3dx.FormatD16, 2, 2, 1, 1), fill, noOptions), d3dx.ErrInvalidCall, "D16")
	wantResult(t, d3dx.FillTexture(blocks, nil, noOptions), d3dx.ErrInvalidCall, "nil")
	wantResult(t, d3dx.FillCubeTexture(blocks, fill3, noOptions), d3dx.ErrInvalidCall, "not cube")
	wantResult(t, d3dx.FillVolumeTexture(must(d3dx.CreateVolumeTexture(anyDevice(), req{}, noOptions)), fill3, noOptions), d3dx.ErrInvalidCall, "DYNAMIC")
}

func TestComputeNormalMap(t *testing.T) {
	// Blue rises by 1/8 a texel to the right, and green by 1/8 a texel downward.
	heights := managed(texture.Flat, d3dx.FormatA32B32G32R32F, 8, 8, 1, 1)
	check(t, d3dx.FillTexture(heights, func(c, _ d3dx.Vector2) d3dx.Vector4 { return d3dx.Vector4{Y: c.Y, Z: c.X} }, noOptions))
	const half = math.Sqrt2 / 2
	fifth := float32(math.Sqrt(0.2))
	for _, c := range []struct {
		flags   d3dx.NormalMapFlags
		channel d3dx.Channel
		x, y    int
		want    [4]float32
	}{
		{0, d3dx.ChannelRed, 3, 3, [4]float32{0, 0, 1, 1}},
		{0, d3dx.ChannelBlue, 3, 3, [4]float32{-half, 0, half, 1}},
		{0, d3dx.ChannelGreen, 3, 3, [4]float32{0, -half, half, 1}},
		{d3dx.NormalMapInvertSign, d3dx.ChannelBlue, 3, 3, [4]float32{half, 0, -half, 1}},
		{d3dx.NormalMapMirrorV, d3dx.ChannelBlue, 0, 3, [4]float32{0.9486833, 0, 0.3162278, 1}}, // wraps to a slope of 3
		{d3dx.NormalMapMirrorU, d3dx.ChannelBlue, 0, 3, [4]float32{-fifth, 0, 2 * fifth, 1}},
		{d3dx.NormalMapMirrorV, d3dx.ChannelGreen, 3, 7, [4]float32{0, -fifth, 2 * fifth, 1}},
		{d3dx.NormalMapComputeOcclusion, d3dx.ChannelBlue, 3, 3, [4]float32{-half, 0, half, 1 - float32(3/math.Sqrt(73))}}, // d is 3/8
	} {
		normals := managed(texture.Flat, d3dx.FormatA32B32G32R32F, 8, 8, 1, 1)
		check(t, d3dx.ComputeNormalMap(normals, heights, nil, c.flags, c.channel, 8, noOptions))
		if got := floatTexel(must(gpu.ReadBack(normals)).Surface(0, 0), c.x, c.y, 0); !near(got, c.want, 1e-6) {
			t.Errorf("%+v gave %v", c, got)
		}
	}

	for format, want := range map[d3dx.Format][]byte{d3dx.FormatA8R8G8B8: {0xFF, 0x80, 0x80, 0xFF}, d3dx.FormatQ8W8V8U8: {0, 0, 0x7F, 0x7F}} {
		normals := managed(texture.Flat, format, 8, 8, 1, 0)
		check(t, d3dx.ComputeNormalMap(normals, heights, nil, 0, d3dx.ChannelAlpha, 1, noOptions))
		if got := must(gpu.ReadBack(normals)).Data; !bytes.Equal(got, bytes.Repeat(want, 64+16+4+1)) {
			t.Errorf("a flat map in %v is % X", format, got)
		}
	}

	small := managed(texture.Flat, d3dx.FormatL8, 4, 8, 1, 1)
	wantResult(t, d3dx.ComputeNormalMap(small, heights, nil, 0, d3dx.ChannelRed, 1, noOptions), d3dx.ErrInvalidCall, "one size")
	wantResult(t, d3dx.ComputeNormalMap(small, small, nil, 1, d3dx.ChannelRed, 1, noOptions), d3dx.ErrInvalidCall, "Flags")
	wantResult(t, d3dx.ComputeNormalMap(small, small, nil, 0, 3, 1, noOptions), d3dx.ErrInvalidCall, "Channel")
	wantResult(t, d3dx.ComputeNormalMap(small, nil, nil, 0, d3dx.ChannelRed, 1, noOptions), d3dx.ErrInvalidCall, "nil")
}
