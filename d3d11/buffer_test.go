package d3d11

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func create(t *testing.T, d *Device, desc BufferDesc) *Buffer {
	t.Helper()
	data := make([]byte, desc.ByteWidth)
	for i := range data {
		data[i] = byte(i)
	}
	b, err := d.CreateBuffer(desc, data)
	must(t, err)
	return b
}

func TestMapTypes(t *testing.T) {
	for _, c := range []struct {
		opts    Options
		desc    BufferDesc
		allowed []MapType
	}{
		{Options{}, BufferDesc{16, UsageDefault, vb, 0, 0, 0}, nil},
		{Options{}, BufferDesc{16, UsageImmutable, vb, 0, 0, 0}, nil},
		{Options{}, BufferDesc{16, UsageDefault, srv, write, 0, 0}, []MapType{MapWrite}},
		{Options{}, BufferDesc{16, UsageStaging, 0, read, 0, 0}, []MapType{MapRead}},
		{Options{}, BufferDesc{16, UsageStaging, 0, read | write, 0, 0}, []MapType{MapRead, MapWrite, MapReadWrite}},
		{runtime0, BufferDesc{16, UsageDynamic, vb, write, 0, 0}, []MapType{MapWriteDiscard, MapWriteNoOverwrite}},
		{runtime0, BufferDesc{16, UsageDynamic, cb, write, 0, 0}, []MapType{MapWriteDiscard}},
		{runtime0, BufferDesc{16, UsageDynamic, srv, write, 0, 0}, []MapType{MapWriteDiscard}},
		{runtime1, BufferDesc{16, UsageDynamic, cb, write, 0, 0}, []MapType{MapWriteDiscard, MapWriteNoOverwrite}},
	} {
		b := create(t, newDevice(c.opts), c.desc)
		for kind := range MapWriteNoOverwrite + 2 {
			for _, flags := range []MapFlags{0, MapDoNotWait, 1} {
				allowed := slices.Contains(c.allowed, kind) && (flags == 0 || flags == MapDoNotWait && kind < MapWriteDiscard)
				if _, err := b.Map(kind, flags); (err == nil) != allowed || (b.Unmap() == nil) != allowed {
					t.Errorf("%v of %+v with flags %#x: %v", kind, c.desc, flags, err)
				}
			}
		}
	}
}

func TestUpdatesAndCopies(t *testing.T) {
	d, old, data := newDevice(Options{}), newDevice(runtime0), make([]byte, 64)
	plain, constants := create(t, d, BufferDesc{64, 0, vb, 0, 0, 0}), create(t, d, BufferDesc{64, 0, cb, 0, 0, 0})
	by8, by16 := create(t, d, BufferDesc{64, 0, srv, 0, structure, 8}), create(t, d, BufferDesc{64, 0, srv, 0, structure, 16})
	fixed, changing := create(t, d, BufferDesc{64, UsageImmutable, vb, 0, 0, 0}), create(t, d, BufferDesc{64, UsageDynamic, vb, write, 0, 0})
	mapped, released := create(t, d, BufferDesc{64, UsageStaging, 0, read, 0, 0}), create(t, d, BufferDesc{64, UsageStaging, 0, read, 0, 0})
	foreign := create(t, old, BufferDesc{64, 0, vb, 0, 0, 0})
	for _, b := range []*Buffer{mapped, released} {
		_, err := b.Map(MapRead, 0)
		must(t, err)
	}
	released.Release()
	released.Release()
	_, mapTwice := mapped.Map(MapRead, 0)
	_, mapReleased := released.Map(MapRead, 0)

	for i, c := range []struct {
		err  error
		want string
	}{
		{mapTwice, "is mapped"}, {mapReleased, "is released"}, {released.Unmap(), "not mapped"},
		{released.Read(0, data), "is released"}, {plain.Read(1, data), "do not fit"},
		{fixed.UpdateSubresource(nil, data), "IMMUTABLE"},
		{changing.UpdateSubresource(nil, data), "DYNAMIC"},
		{mapped.UpdateSubresource(nil, data), "is mapped"},
		{plain.UpdateSubresource(nil, data[1:]), "63 bytes"},
		{plain.UpdateSubresource(&Box{60, 65}, data), "[60, 65) does not fit"},
		{plain.UpdateSubresource(&Box{99, 9}, nil), ""},
		{by8.UpdateSubresource(&Box{8, 12}, data), "splits an element"},
		{constants.UpdateSubresource(&Box{0, 64}, data), "takes no box"},
		{constants.UpdateSubresource1(&Box{16, 32}, data, CopyDiscard), ""},
		{constants.UpdateSubresource1(&Box{16, 32}, data, 0), "needs the copy flag"},
		{constants.UpdateSubresource1(&Box{16, 24}, data, CopyDiscard), "multiple of 16"},
		{constants.UpdateSubresource1(nil, data, CopyDiscard|CopyNoOverwrite), "copy flags 0x3"},
		{foreign.UpdateSubresource1(nil, data, 0), "needs runtime 11.1"},
		{plain.CopyResource(plain), "two different"},
		{plain.CopyResource(nil), "is nil"},
		{plain.CopyResource(foreign), "another device"},
		{plain.CopyResource(create(t, d, BufferDesc{32, 0, vb, 0, 0, 0})), "ByteWidth 32 differs"},
		{plain.CopyResource(mapped), "source is mapped"},
		{mapped.CopyResource(plain), "destination is mapped"},
		{plain.CopyResource(released), "source is released"},
		{fixed.CopyResource(plain), "IMMUTABLE"},
		{changing.CopyResource(fixed), ""},
		{by8.CopyResource(by16), "StructureByteStride 16 differs"},
		{by8.CopyResource(plain), ""},
		{by8.CopySubresourceRegion(4, plain, &Box{0, 8}), "element of the destination"},
		{plain.CopySubresourceRegion(0, by8, &Box{4, 12}), "element of the source"},
		{plain.CopySubresourceRegion(0xfffffffc, fixed, &Box{0, 8}), "do not fit"},
		{foreign.CopySubresourceRegion(32, foreign, &Box{0, 8}), "needs runtime 11.1"},
	} {
		want(t, fmt.Sprint("call ", i), c.err, c.want)
	}
}

func TestGetDescAndOutOfMemory(t *testing.T) {
	d := NewDevice(memory.New(memory.Options{Budget: 100}), Options{})
	if got := create(t, d, BufferDesc{64, 0, vb, 0, 0, 513}).GetDesc(); got != (BufferDesc{64, 0, vb, 0, 0, 0}) {
		t.Errorf("GetDesc gives %+v", got)
	}
	if _, err := d.CreateBuffer(BufferDesc{ByteWidth: 64}, nil); gpu.ResultOf(err) != gpu.ErrOutOfMemory || errors.Is(err, gpu.ErrOutOfVideoMemory) {
		t.Errorf("past the budget: %v", err)
	}
	_, err := NewDevice(nil, Options{}).CreateBuffer(BufferDesc{ByteWidth: 64}, nil)
	want(t, "no back end", err, "no back end")
}

func TestCreateBufferFrom(t *testing.T) {
	d := newDevice(Options{})
	b, err := CreateBufferFrom(d, BufferDesc{BindFlags: srv, MiscFlags: structure}, []struct{ A, B uint16 }{{1, 2}, {3, 4}})
	must(t, err)
	if got, _ := b.ReadBack(); !bytes.Equal(got, []byte{1, 0, 2, 0, 3, 0, 4, 0}) || b.GetDesc().StructureByteStride != 4 {
		t.Errorf("%+v holds %v", b.GetDesc(), got)
	}
	_, err = CreateBufferFrom(d, BufferDesc{}, []struct{ Names [2]string }{{}})
	want(t, "strings", err, "string is not a number")
	_, err = CreateBufferFrom(d, BufferDesc{}, []int{1})
	want(t, "ints", err, "int is not a number of a fixed size")
	_, err = CreateBufferFrom(d, BufferDesc{}, []float32(nil))
	want(t, "nil", err, "ByteWidth 0")
}

func TestStage(t *testing.T) {
	d := newDevice(level9_1)
	stage, b := d.NewStage(), create(t, d, BufferDesc{ByteWidth: 65536 + 320, BindFlags: cb})
	pair, u := []*Buffer{b, b}, func(v ...uint32) []uint32 { return v }
	must(t, stage.SetConstantBuffers1(11, pair, u(4112, 8192), u(32, 16)))
	must(t, stage.SetConstantBuffers1(0, pair[:1], nil, nil))
	for text, err := range map[string]error{
		"FirstConstant 8":   stage.SetConstantBuffers1(0, pair, u(16, 8), u(16, 16)),
		"NumConstants 4112": stage.SetConstantBuffers1(0, pair, u(16, 0), u(16, 4112)),
		"NumConstants 1 ":   stage.SetConstantBuffers1(0, pair, u(16, 0), u(16, 1)),
		"or neither":        stage.SetConstantBuffers1(0, pair, u(16, 0), nil),
		"14 slots":          stage.SetConstantBuffers1(13, pair, nil, nil),
		"cannot be bound":   stage.SetConstantBuffers1(0, []*Buffer{nil, create(t, d, BufferDesc{ByteWidth: 16, BindFlags: vb})}, nil, nil),
		"Offsetting":        newDevice(runtime0).NewStage().SetConstantBuffers1(0, []*Buffer{nil}, u(0), u(16)),
	} {
		want(t, "SetConstantBuffers1", err, text)
	}
	slots := stage.GetConstantBuffers1()
	for slot, c := range map[int]struct {
		window       Window
		offset, size uint32
	}{
		0: {Window{b, 0, 4096}, 0, 65536}, 1: {Window{nil, 0, 4096}, 0, 0}, 11: {Window{b, 4112, 32}, 65792, 64}, 12: {Window{b, 8192, 16}, 0, 0},
	} {
		if offset, size := slots[slot].Bytes(); slots[slot] != c.window || offset != c.offset || size != c.size {
			t.Errorf("slot %d is %v: %d bytes at %d", slot, slots[slot], size, offset)
		}
	}
}

func TestTextureRules(t *testing.T) {
	shape := func(format pixel.Format, s texture.Shape, width, height, items, levels int) texture.Desc {
		return texture.Desc{Format: format, Shape: s, Width: width, Height: height, Depth: 1, Items: items, Levels: levels}
	}
	const flat, cubic = texture.Flat, texture.Cube
	small := shape(pixel.RGBA8, flat, 4, 4, 1, 2)
	for _, c := range []struct {
		device Options
		desc   texture.Desc
		opts   TextureOptions
		want   string
	}{
		{Options{}, small, TextureOptions{BindFlags: vb}, "buffers only"},
		{Options{}, small, TextureOptions{MiscFlags: rawViews}, "buffers only"},
		{Options{}, small, TextureOptions{CPUAccessFlags: read}, "must be 0"},
		{Options{}, small, TextureOptions{Usage: UsageImmutable}, "needs initial data"},
		{Options{}, small, TextureOptions{Usage: UsageDynamic, CPUAccessFlags: write}, "only one level"},
		{Options{}, small, TextureOptions{BindFlags: ds | rt}, "joins DEPTH_STENCIL"},
		{Options{}, small, TextureOptions{BindFlags: ds}, "no 2D textures of format RGBA8"},
		{Options{}, small, TextureOptions{MiscFlags: MiscGenerateMips}, "needs both"},
		{Options{}, small, TextureOptions{BindFlags: srv | rt, MiscFlags: MiscGenerateMips}, ""},
		{Options{}, small, TextureOptions{MiscFlags: MiscTextureCube}, "is a cube"},
		{level10, small, TextureOptions{BindFlags: uav}, "needs feature level 11_0"},
		{Options{}, shape(pixel.RGBA8, flat, 4, 4, 0, 1), TextureOptions{}, "0 items"},
		{Options{}, shape(pixel.RGBA8, flat, 4, 4, 2049, 1), TextureOptions{}, "2048 items"},
		{Options{}, shape(pixel.RGBA8, flat, 4, 4, 1, 4), TextureOptions{}, "only 3 levels"},
		{Options{}, shape(pixel.R8, flat, 16385, 1, 1, 1), TextureOptions{}, "16384x16384"},
		{Options{}, shape(pixel.RGBA8, cubic, 4, 8, 6, 1), TextureOptions{}, "square"},
		{Options{}, shape(pixel.RGBA8, texture.Volume, 4, 4, 1, 1), TextureOptions{}, "CreateTexture2D cannot make a 3D"},
		{Options{}, shape(pixel.BC1, flat, 6, 4, 1, 1), TextureOptions{}, "whole 4x4 blocks"},
		{Options{}, shape(pixel.YUY2, flat, 3, 4, 1, 1), TextureOptions{}, "whole 2x1 blocks"},
		{level9_1, shape(pixel.R8, flat, 2049, 1, 1, 1), TextureOptions{}, "at feature level 9_1"},
		{level9_1, shape(pixel.RGBA8, flat, 6, 6, 1, 1), TextureOptions{}, ""},
		{level9_1, shape(pixel.RGBA8, flat, 6, 6, 1, 2), TextureOptions{}, "powers of two"},
		{level9_1, shape(pixel.BC5, flat, 4, 4, 1, 1), TextureOptions{}, "needs feature level 10_0"},
		{level10, shape(pixel.BC7SRGB, flat, 4, 4, 1, 1), TextureOptions{}, "needs feature level 11_0"},
		{level10, shape(pixel.RGBA8, cubic, 4, 4, 12, 1), TextureOptions{}, "needs feature level 10_1"},
		{runtime0, shape(pixel.B5G6R5, flat, 4, 4, 1, 1), TextureOptions{}, "needs runtime 11.1"},
	} {
		_, err := newDevice(c.device).CreateTexture2D(&texture.Texture{Desc: c.desc}, c.opts)
		want(t, fmt.Sprint(c.desc, c.opts), err, c.want)
	}

	tex, err := newDevice(Options{}).CreateTexture2D(&texture.Texture{Desc: shape(pixel.R8, cubic, 512, 512, 6, 0)}, TextureOptions{})
	must(t, err)
	if got := tex.GetDesc(); got.Levels != 10 || got.TextureOptions != (TextureOptions{BindFlags: srv, MiscFlags: MiscTextureCube}) {
		t.Errorf("%v has %+v", got.Desc, got.TextureOptions)
	}
	tex.Release()
	_, err = tex.ReadBack()
	want(t, "ReadBack", err, "released")
	_, err = newDevice(Options{}).CreateTexture2D(&texture.Texture{Desc: small, Data: make([]byte, 79)}, TextureOptions{})
	want(t, "short data", err, "needs 80 bytes")
}

// parses checks that text gives a value, and that bad gives an error that holds a complaint.
func parses[T comparable](t *testing.T, parse func(string) (T, error), values map[string]T, bad, complaint string) {
	t.Helper()
	for text, want := range values {
		if got, err := parse(text); got != want || err != nil {
			t.Errorf("%q gave %v, %v; want %v", text, got, err, want)
		}
	}
	if _, err := parse(bad); err == nil || !strings.Contains(err.Error(), complaint) {
		t.Errorf("%q gave %v, want %q", bad, err, complaint)
	}
}

func TestParse(t *testing.T) {
	parses(t, ParseUsage, map[string]Usage{"D3D11_USAGE_DYNAMIC": 2, "9": 9}, "static", "default, immutable")
	parses(t, ParseBindFlags, map[string]BindFlags{"vertex, Index-Buffer|D3D11_BIND_UNORDERED_ACCESS | 0x100": 0x183, "none": 0}, "pixel", "unknown")
	parses(t, ParseCPUAccessFlags, map[string]CPUAccessFlags{"read,write": 0x30000}, "run", "unknown")
	parses(t, ParseMiscFlags, map[string]MiscFlags{"raw,structured,drawindirect_args": 0x70, MiscFlags(0xffffffff).String(): 0xffffffff}, "-1", `unknown misc flag "-1"`)
	parses(t, ParseFeatureLevel, map[string]FeatureLevel{"9_3": 0x9300, "11.0": 0xb000, "0xa100": 0xa100}, "11_2", "unknown feature level")
	parses(t, ParseRuntime, map[string]Runtime{"11.1": Runtime11_1}, "1", "unknown runtime")
}
