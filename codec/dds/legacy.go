package dds

import (
	"cmp"
	"math/bits"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Bits of pixelFormat.flags.
const (
	withAlpha     = 0x1
	alphaOnly     = 0x2
	byFourCC      = 0x4
	palette4      = 0x8
	palette8      = 0x20
	rgb           = 0x40
	yuv           = 0x200
	depthBuffer   = 0x400
	luminance     = 0x20000
	bumpLuminance = 0x40000
	bump          = 0x80000
	nvidiaSRGB    = 0x40000000
	nvidiaNormal  = 0x80000000

	kinds = alphaOnly | byFourCC | palette4 | palette8 | rgb | yuv | depthBuffer | luminance | bumpLuminance | bump
)

// A pixelFormat is DDS_PIXELFORMAT.
type pixelFormat struct {
	flags, fourCC, bits uint32
	masks               raster.Masks
}

func (p pixelFormat) usesFourCC() bool {
	return p.fourCC != 0 && (p.flags&byFourCC != 0 || p.flags&kinds == 0)
}

// aliases are the FourCCs that are not D3DFORMAT values. A swizzle says where
// the channels of a BC3 are: some tools move one to alpha, which is more exact.
var aliases = [...]struct {
	code    string
	format  pixel.Format
	swizzle pixel.Swizzle
}{
	{"BC4U", pixel.BC4, ""}, {"BC4S", pixel.BC4S, ""},
	{"BC5U", pixel.BC5, ""}, {"BC5S", pixel.BC5S, ""}, {"A2XY", pixel.BC5, ""},
	{"BC6H", pixel.BC6H, ""}, {"BC7L", pixel.BC7, ""}, {"BC7\x00", pixel.BC7, ""},
	{"ETC ", pixel.ETC1, ""},
	{"RXGB", pixel.BC3, "agb1"}, {"xGBR", pixel.BC3, "agb1"}, {"xGxR", pixel.BC3, "ag01"},
	{"RxBG", pixel.BC3, "rab1"}, {"RBxG", pixel.BC3, "rag1"}, {"xRBG", pixel.BC3, "gab1"},
	{"RGxB", pixel.BC3, "rga1"},
}

// legacyFormat returns what a legacy header says for f, as D3DX writes it.
func legacyFormat(f pixel.Format) (pixelFormat, bool) {
	info := f.Info()
	p := pixelFormat{flags: rgb, bits: uint32(8 * info.BlockBytes), masks: raster.MasksOf(f)}
	switch red := info.Channels[0].Kind; {
	case f == pixel.BC4S || f == pixel.BC5S:
		return pixelFormat{flags: byFourCC, fourCC: fourCC(info.Name)}, true
	case mobileFourCC(f) != "":
		return pixelFormat{flags: byFourCC, fourCC: fourCC(mobileFourCC(f))}, true
	case info.D3D == 0 && f != pixel.RGB8:
		return p, false
	case f == pixel.RGBA16 || info.D3D >= 110 || info.Class == pixel.Depth:
		return pixelFormat{flags: byFourCC, fourCC: info.D3D}, true
	case f == pixel.A8:
		p.flags = alphaOnly
	case f == pixel.UVLX8 || f == pixel.U5V5L6:
		p.flags, p.masks[2], p.masks[3] = bumpLuminance, p.masks[3], 0
	case info.Class == pixel.Indexed:
		p.flags, p.masks[0] = palette8, 0
	case info.Class == pixel.Luminance:
		p.flags = luminance
	case red == pixel.Snorm:
		p.flags = bump
	}
	if p.masks[3] != 0 && info.Channels[3].Kind == pixel.Unorm && f != pixel.A8 {
		p.flags |= withAlpha
	}
	p.masks = swapTenBitMasks(p.masks)
	return p, true
}

// swapTenBitMasks exchanges the red and blue masks of a 10:10:10:2 format. D3DX wrote
// them the wrong way round, and every other tool had to do the same.
func swapTenBitMasks(m raster.Masks) raster.Masks {
	if m[0]|m[2] == 0x3FF003FF && m[1] == 0xFFC00 && m[3] == 0xC0000000 {
		m[0], m[2] = m[2], m[0]
	}
	return m
}

// legacyStorage interprets the pixel format of a legacy header.
func legacyStorage(h *header, rest body, quirks *quirk.List) (storage, error) {
	p := h.format
	switch {
	case p.usesFourCC():
		if p.flags&byFourCC == 0 {
			quirks.Add(quirk.UnflaggedFourCC)
		}
		return fourCCStorage(p.fourCC, quirks)
	case p.flags&(palette8|bump|bumpLuminance) != 0:
		for _, f := range pixel.Formats() {
			q, ok := legacyFormat(f)
			sameRed := q.flags&palette8 != 0 || swapTenBitMasks(p.masks)[0] == q.masks[0] || p.masks[0] == q.masks[0]
			if ok && q.flags&p.flags&(palette8|bump|bumpLuminance) != 0 && q.bits == p.bits && sameRed &&
				(q.flags&palette8 != 0 || q.masks[1] == p.masks[1]) {
				return storage{format: f}, nil
			}
		}
	case p.flags&depthBuffer != 0 && p.bits == 16:
		return storage{format: pixel.D16Lockable}, nil
	case p.flags&(palette4|yuv|depthBuffer) == 0:
		return maskStorage(h, rest, quirks)
	}
	return storage{}, texture.Unsupportedf("the pixel format with flags %#x, %d bits and masks %x is not supported", p.flags, p.bits, p.masks)
}

func fourCCStorage(code uint32, quirks *quirk.List) (storage, error) {
	if f := cmp.Or(pixel.FromD3D(code), mobileFormat(code)); f.Valid() {
		return storage{format: f}, nil
	}
	for _, alias := range aliases {
		if fourCC(alias.code) == code {
			if alias.swizzle != "" {
				quirks.Add(quirk.MovedChannels, alias.code)
			}
			return storage{format: alias.format, swizzle: alias.swizzle}, nil
		}
	}
	return storage{}, lackingFourCC(code)
}

// maskStorage interprets unsigned channel masks. Those that the flags do not
// call for may hold anything.
func maskStorage(h *header, rest body, quirks *quirk.List) (storage, error) {
	p, m := h.format, h.format.masks
	if p.flags&(rgb|luminance|alphaOnly) == 0 {
		quirks.Add(quirk.UnflaggedMasks)
		p.flags = rgb | withAlpha
	}
	if p.flags&(withAlpha|alphaOnly) == 0 {
		m[3] = 0
	}
	if p.flags&(rgb|luminance) == 0 {
		m = raster.Masks{3: m[3]}
	}
	if p.flags&(rgb|luminance) == luminance {
		m[1], m[2] = 0, 0
	}
	if grey := 1 + p.flags&withAlpha; p.flags&(rgb|luminance) == luminance && p.bits == 16+8*grey &&
		rest.is(int64(raster.Count(int64(h.width)))*int64(raster.Count(int64(h.height)))*int64(grey)) {
		quirks.Add(quirk.PillowLuminance)
		return storage{format: [...]pixel.Format{1: pixel.L8, 2: pixel.LA8}[grey]}, nil
	}
	if p.bits == 0 || p.bits == 8 && m[0] == 0xFF && m[3] == 0xFF00 {
		quirks.Add(quirk.WrongBitCount, p.bits)
		p.bits = uint32(bits.Len32(m[0]|m[1]|m[2]|m[3])+7) &^ 7
	}
	if p.bits == 0 || p.bits > 32 || p.bits%8 != 0 {
		return storage{}, texture.Invalidf("channel masks cannot describe a texel of %d bits", p.bits)
	}
	switch whole := uint32(1<<uint64(p.bits) - 1); {
	case p.flags&rgb != 0 && m == raster.Masks{0xFFFFFFFF} && p.bits == 32:
		return storage{format: pixel.R32F}, nil
	case p.flags&(rgb|luminance) == luminance && (m[0] == 0 || m[0]|m[3] > whole):
		quirks.Add(quirk.LuminanceMasks)
		if m[0] = whole; m[3] != 0 {
			m[0] = whole >> (p.bits / 2)
			m[3] = whole &^ m[0]
		}
		m[1], m[2] = m[0], m[0]
	case p.flags&(rgb|luminance) == luminance || m[1]|m[2] == 0: // old tools flag luminance as RGB
		m[1], m[2] = m[0], m[0]
	case h.tool != fourCC("NVTT"):
		m = swapTenBitMasks(m)
	}
	format, convert, err := m.Layout(int(p.bits / 8))
	if convert == nil {
		return storage{format: format}, err
	}
	return storage{format: format, bits: int(p.bits), convert: convert}, nil
}
