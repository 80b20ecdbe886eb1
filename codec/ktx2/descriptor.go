package ktx2

import (
	"cmp"
	"math"
	"slices"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A data format descriptor is its own size, a block of 24 bytes and 16 for each
// sample, as the Khronos Data Format Specification 1.3 lays them out.
const (
	blockSize, sampleSize = 24, 16
	modelAt, primariesAt  = 12, 13
	transferAt, flagsAt   = 14, 15

	modelRGBSDA                  = 1
	transferLinear, transferSRGB = 1, 2
	flagPremultiplied            = 1
)

// The channels that are not red, green or blue, and the qualifiers of any channel.
const (
	channelETC2Color, channelDepth, channelAlpha = 2, 14, 15

	linear, exponent, signed, float = 0x10, 0x20, 0x40, 0x80
)

// A sample is one run of bits in a texel or a block.
type sample struct {
	offset, bits int
	channel      byte
	lower, upper uint32
}

// A blockModel is a block format's colour model, and the channel in each equal part of a block.
type blockModel struct {
	model    byte
	channels []byte
}

// blockModelOf returns false for a format that cannot be described, and so is not stored.
func blockModelOf(f pixel.Format) (blockModel, bool) {
	if f.IsASTC() {
		return blockModel{162, []byte{0}}, true
	}
	m, ok := blockModels[f.WithSRGB(false)]
	return m, ok
}

var blockModels = map[pixel.Format]blockModel{
	pixel.BC1: {128, []byte{1}}, // colour with punch-through alpha
	pixel.BC2: {129, []byte{channelAlpha, 0}},
	pixel.BC3: {130, []byte{channelAlpha, 0}},
	pixel.BC4: {131, []byte{0}}, pixel.BC4S: {131, []byte{0}},
	pixel.BC5: {132, []byte{0, 1}}, pixel.BC5S: {132, []byte{0, 1}},
	pixel.BC6H: {133, []byte{0}}, pixel.BC6HS: {133, []byte{0}},
	pixel.BC7: {134, []byte{0}},

	pixel.ETC2RGB:   {161, []byte{channelETC2Color}},
	pixel.ETC2RGBA1: {161, []byte{channelETC2Color, channelAlpha}},
	pixel.ETC2RGBA:  {161, []byte{channelAlpha, channelETC2Color}},
	pixel.EACR11:    {161, []byte{0}}, pixel.EACR11S: {161, []byte{0}},
	pixel.EACRG11: {161, []byte{0, 1}}, pixel.EACRG11S: {161, []byte{0, 1}},
}

func newSample(info pixel.Info, channel byte, kind pixel.Kind, offset, bits int) sample {
	s := sample{offset: offset, bits: bits, channel: channel, upper: math.MaxUint32 >> max(32-bits, 0)}
	switch kind {
	case pixel.Snorm:
		s.channel, s.upper = channel|signed, s.upper>>1
		if s.lower = -s.upper; info.Class == pixel.Block {
			s.lower = ^s.upper
		}
	case pixel.Uint:
		s.upper = 1
	case pixel.Sint:
		s.channel, s.lower, s.upper = channel|signed, math.MaxUint32, 1
	case pixel.Float:
		s.channel, s.lower, s.upper = channel|signed|float, math.Float32bits(-1), math.Float32bits(1)
	case pixel.Ufloat:
		s.channel, s.upper = channel|float, math.Float32bits(1)
	}
	return s
}

// samples returns a format's colour model and its samples, in the order of their bits. row is for a block format.
func samples(f pixel.Format, row blockModel) (model byte, all []sample) {
	info := f.Info()
	if f.Compressed() {
		bits := 8 * info.BlockBytes / len(row.channels)
		if row.model == modelETC1S {
			bits = 8 * etc1sPlaneBytes
		}
		step := bits
		if f.WithSRGB(false) == pixel.ETC2RGBA1 { // its colour and its alpha are the same bits
			bits, step = 8*info.BlockBytes, 0
		}
		for i, channel := range row.channels {
			all = append(all, newSample(info, channel, info.Channels[0].Kind, i*step, bits))
		}
		return row.model, all
	}
	for i, c := range info.Channels {
		channel := [...]byte{0, 1, 2, channelAlpha}[i]
		switch {
		case c.Kind == pixel.Absent:
		case info.Class == pixel.SharedExponent: // the values are those of the specification's example
			all = append(all, sample{int(c.Shift), 9, channel, 0, 8448}, sample{27, 5, channel | exponent, 15, 31})
		case info.Class == pixel.Depth:
			all = append(all, newSample(info, channelDepth, c.Kind, 0, int(c.Bits)))
		default:
			all = append(all, newSample(info, channel, c.Kind, int(c.Shift), int(c.Bits)))
		}
	}
	if info.Class == pixel.Plain {
		slices.SortFunc(all, func(a, b sample) int { return cmp.Compare(a.offset, b.offset) })
	}
	return modelRGBSDA, all
}

// descriptor returns the data format descriptor of a texture that is stored in a format.
func descriptor(t *texture.Texture, f pixel.Format, tags tags) []byte {
	const version = 2
	info := f.Info()
	row, _ := blockModelOf(f)
	if f.IsBasis() {
		row = basisModelOf(t)
	}
	model, all := samples(f, row)
	size := blockSize + sampleSize*len(all)
	b := make([]byte, 4+blockSize, 4+size)
	le.PutUint32(b, uint32(4+size))
	le.PutUint32(b[8:], version|uint32(size)<<16)
	b[modelAt], b[primariesAt], b[transferAt] = model, tags.primaries, tags.transfer
	if t.IsPremultiplied() {
		b[flagsAt] = flagPremultiplied
	}
	b[16], b[17], b[20] = byte(info.BlockWidth-1), byte(info.BlockHeight-1), byte(info.BlockBytes)
	for i, s := range all {
		if model == modelETC1S {
			b[20+i] = etc1sPlaneBytes
		}
		if tags.transfer == transferSRGB && s.channel == channelAlpha {
			s.channel |= linear
		}
		b = append(le.AppendUint16(b, uint16(s.offset)), byte(s.bits-1), s.channel, 0, 0, 0, 0)
		b = le.AppendUint32(le.AppendUint32(b, s.lower), s.upper)
	}
	return b
}

// typeSize returns the size of the words that a big-endian machine would have to swap.
func typeSize(f pixel.Format) uint32 {
	info := f.Info()
	switch bits := info.Channels[0].Bits; {
	case f.Compressed():
		return 1
	case bits == 8 || bits == 16 || bits == 32:
		return uint32(bits / 8)
	}
	return uint32(info.BlockBytes)
}
