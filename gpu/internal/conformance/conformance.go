// Package conformance is the one test suite that every back end must pass.
package conformance

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

type suite struct {
	device gpu.Device
	caps   gpu.Caps
	d3d    *d3d11.Device
}

// Run tests a device, within what it says that it can do. Its last test closes the device.
func Run(t *testing.T, device gpu.Device) {
	s := suite{device, device.Caps(), d3d11.NewDevice(device, d3d11.Options{})}
	for _, test := range []struct {
		name string
		run  func(*testing.T)
	}{
		{"Caps", s.testCaps},
		{"Formats", s.testFormats},
		{"Shapes", s.testShapes},
		{"Usages", s.testUsages},
		{"TextureMisuse", s.testTextureMisuse},
		{"Boxes", s.testBoxes},
		{"Uploads", s.testUploads},
		{"UploadMisuse", s.testUploadMisuse},
		{"CreateTexture", s.testCreateTexture},
		{"D3DX", s.testD3DX},
		{"BufferKinds", s.testBufferKinds},
		{"FreshBuffersAreZero", s.testFreshBuffers},
		{"Map", s.testMap},
		{"Copies", s.testCopies},
		{"LargeBuffer", s.testLargeBuffer},
		{"ConstantWindow", s.testConstantWindow},
		{"Goroutines", s.testGoroutines},
		{"Close", s.testClose},
	} {
		t.Run(test.name, test.run)
	}
}

func (s suite) testCaps(t *testing.T) {
	if c := s.caps; c.Name == "" || c.MaxWidth < 256 || c.MaxHeight < 256 || c.FeatureLevel < uint32(d3d11.FeatureLevel9_1) {
		t.Errorf("implausible capabilities %+v", c)
	}
	if s.device.Supports(pixel.Unknown, texture.Flat, 0) {
		t.Error("the unknown format is supported")
	}
	if s.device.Supports(pixel.BC1, texture.Flat, gpu.UsageDepthStencil) {
		t.Error("BC1 is supported as a depth buffer")
	}
	if !s.device.Supports(s.colour(), texture.Flat, 0) {
		t.Error("neither BGRA8 nor B5G6R5 is supported")
	}
}

// colour returns a format that the device can use for everything.
func (s suite) colour() pixel.Format {
	if s.device.Supports(pixel.BGRA8, texture.Flat, 0) {
		return pixel.BGRA8
	}
	return pixel.B5G6R5
}

func (s suite) testClose(t *testing.T) {
	desc := gpu.TextureDesc{Desc: flat(s.colour(), 4, 4, 1)}
	tex := s.newTexture(t, desc, nil)
	buf := s.newBuffer(t, stagingDesc(16), nil)
	must(t, s.device.Flush())
	must(t, s.device.Close())

	_, newTexture := s.device.NewTexture(desc, nil)
	_, newBuffer := s.d3d.CreateBuffer(stagingDesc(16), nil)
	_, readTexture := gpu.ReadBack(tex)
	_, readBuffer := buf.ReadBack()
	_, mapBuffer := buf.Map(d3d11.MapRead, 0)
	for call, err := range map[string]error{
		"NewTexture": newTexture, "CreateBuffer": newBuffer, "Texture.Read": readTexture, "Buffer.Read": readBuffer, "Map": mapBuffer,
		"UpdateSubresource": buf.UpdateSubresource(nil, make([]byte, 16)), "Flush": s.device.Flush(),
	} {
		if err == nil {
			t.Errorf("%s works after Close", call)
		}
	}
	must(t, s.device.Close())
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantResult(t *testing.T, call string, err error, want gpu.Result) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("%s: got %v, want %v", call, err, want)
	}
}

func wantBytes(t *testing.T, what string, got, want []byte) {
	t.Helper()
	if bytes.Equal(got, want) {
		return
	}
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Errorf("%s: byte %d of %d is %#x, want %#x", what, i, len(want), got[i], want[i])
			return
		}
	}
	t.Errorf("%s: %d bytes, want %d", what, len(got), len(want))
}

func noise(seed, n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8), byte(seed >> 16)}).Read(data)
	return data
}
