package pvr_test

import (
	"testing"

	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/codec/pvr"
	"github.com/texkiln/texkiln/texture"
)

var build = codectest.Build

// A header is that of one texel, unless it says more.
type header struct {
	format                                        []byte
	flags, space, kind                            uint32
	height, width, depth, surfaces, faces, levels uint32
	metadata                                      []byte
}

func (h header) with(data ...any) []byte {
	sizes := []uint32{h.height, h.width, h.depth, h.surfaces, h.faces, h.levels}
	for i := range sizes {
		sizes[i] = max(sizes[i], 1)
	}
	return build("PVR\x03", h.flags, h.format, h.space, h.kind, sizes, uint32(len(h.metadata)), h.metadata, build(data...))
}

func number(n uint64) []byte { return build(n) }

func cases() []codectest.Case {
	type h = header
	const signed, float, unsignedFloat = 1, 12, 13
	grey, rgba := build("l\x00\x00\x00", uint32(8)), build("rgba", 8, 8, 8, 8)
	upward := build("ours", uint32(3), uint32(1), 9, "PVR\x03", uint32(3), uint32(3), 0, 1, 0)
	return []codectest.Case{
		{Name: "RGBA", File: h{format: rgba}.with("rgba"), Desc: "1x1 RGBA8", Data: []byte("rgba")},
		{Name: "sRGB", File: h{format: build("bgra", 8, 8, 8, 8), space: 1}.with("bgra"), Desc: "1x1 BGRA8-sRGB", Data: []byte("bgra")},
		{Name: "premultiplied", File: h{format: rgba, flags: 2}.with("rgba"), Desc: "1x1 RGBA8", Check: func(t *texture.Texture) bool { return t.Premultiplied }},
		{Name: "ARGB", File: h{format: build("argb", 8, 8, 8, 8)}.with("argb"), Desc: "1x1 RGBA8", Data: []byte("rgba")},
		{Name: "565", File: h{format: build("rgb\x00", 5, 6, 5, 0), kind: 4}.with("ab"), Desc: "1x1 B5G6R5", Data: []byte("ab")},
		{Name: "5551", File: h{format: build("rgba", 5, 5, 5, 1), kind: 4}.with(uint16(0xF801)), Desc: "1x1 RGBA8", Data: []byte{255, 0, 0, 255}},
		{Name: "small floats", File: h{format: build("bgr\x00", 10, 11, 11, 0), kind: unsignedFloat}.with("abcd"), Desc: "1x1 RG11B10F"},
		{Name: "halves", File: h{format: build("rgb\x00", 16, 16, 16, 0), kind: float}.with("rRgGbB"), Desc: "1x1 RGBA16F", Data: []byte("rRgGbB\x00\x3C")},
		{Name: "grey floats", File: h{format: build("i\x00\x00\x00", uint32(32)), kind: float}.with(float32(7)), Desc: "1x1 RGBA32F", Data: build([]float32{7, 7, 7, 1})},
		{Name: "BC3", File: h{format: number(11), width: 5}.with([32]byte{}), Desc: "5x1 BC3"},
		{Name: "signed EAC", File: h{format: number(25), kind: signed}.with([8]byte{}), Desc: "1x1 EAC-R11S"},
		{Name: "ASTC", File: h{format: number(33), space: 1}.with([16]byte{}), Desc: "1x1 ASTC-8x6-sRGB"},
		{Name: "levels", File: h{format: grey, width: 3, surfaces: 2, levels: 2}.with("abcABCdD"), Desc: "3x1 L8 array of 2, 2 levels", Data: []byte("abcdABCD")},
		{Name: "cube", File: h{format: grey, faces: 6}.with("abcdef"), Desc: "1x1 L8 cube", Data: []byte("abcdef")},
		{Name: "volume", File: h{format: grey, depth: 2}.with("ab"), Desc: "1x1x2 L8", Data: []byte("ab")},
		{Name: "upward", File: h{format: grey, height: 2, metadata: upward}.with("ba"), Desc: "1x2 L8", Data: []byte("ab")},

		{Name: "PVRTC", File: h{format: number(2)}.with(), Error: "are in PVRTC,"},
		{Name: "doubles", File: h{format: build("r\x00\x00\x00", uint32(64)), kind: float}.with(), Error: "R64_FLOAT"},
		{Name: "two faces", File: h{format: grey, faces: 2}.with("ab"), Error: "not 2"},
		{Name: "cut", File: h{format: rgba, width: 20000, height: 20000}.with(), Error: "cut short"},
		{Name: "limit", File: h{format: grey, width: 40000}.with(), Error: "limit"},
	}
}

func TestCases(t *testing.T) { codectest.Run(t, pvr.NewReader, cases()) }

func FuzzReader(f *testing.F) { codectest.Fuzz(f, pvr.NewReader, cases()) }
