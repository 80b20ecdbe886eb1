package tiff

import (
	"encoding/binary"
	"slices"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/pixel"
)

var le = binary.LittleEndian

// An unpacker turns the rows of blocks into delivered texels.
type unpacker struct {
	*header
	layout
	perTexel                 int // the samples that a block has of each texel
	size                     int // the bytes in a sample, once it has been widened
	channelBytes, texelBytes int // of what it makes
	widen                    raster.Convert
	scratch                  []byte
	inOrder                  bool // a row has each channel of a texel in its place
}

func newUnpacker(h *header, l layout, g *grid) *unpacker {
	u := &unpacker{header: h, layout: l, perTexel: h.perTexel(), size: max(h.bits/8, 1)}
	u.channelBytes = int(l.format.Info().Channels[0].Bits / 8) // integers of 32 bits keep their top 16
	u.texelBytes = max(l.format.Pitch(1), len(l.sources)*u.channelBytes)
	u.inOrder = slices.Equal(l.sources, []int{0, 1, 2, 3, 4}[:min(u.perTexel, 5)])
	u.scratch = make([]byte, g.width*u.perTexel*u.size)
	if h.bits < 8 {
		scale := byte(255 / (1<<h.bits - 1))
		if h.photometric == indexed {
			scale = 1
		}
		u.widen = raster.Unpack(h.bits, scale, 0)
	}
	return u
}

// samplesOf returns a stored row, which it may overwrite, as little-endian samples of whole bytes.
func (u *unpacker) samplesOf(row []byte, plane int) []byte {
	switch {
	case u.widen != nil:
		u.widen(u.scratch, row)
		for i := 0; u.format == pixel.PA8 && i < len(u.scratch); i++ {
			if plane+i%u.perTexel == 1 { // alpha, unlike an index, is scaled
				u.scratch[i] *= byte(255 / (1<<u.bits - 1))
			}
		}
		return u.scratch
	case u.predictor == floatDifferences:
		// Bytes are differenced, and grouped from the highest of each sample to the lowest.
		accumulate(row, u.perTexel, 1)
		count := len(row) / u.size
		for b := range u.size {
			for i, value := range row[b*count:][:count] {
				u.scratch[i*u.size+u.size-1-b] = value
			}
		}
		return u.scratch
	}
	for i := 0; u.bigEndian && u.size > 1 && i < len(row); i += u.size {
		if u.size == 2 {
			row[i], row[i+1] = row[i+1], row[i]
		} else {
			le.PutUint32(row[i:], binary.BigEndian.Uint32(row[i:]))
		}
	}
	if u.predictor == differences {
		accumulate(row, u.perTexel*u.size, u.size)
	}
	return row
}

// accumulate adds to each sample of a size the one that lies step bytes before it.
func accumulate(row []byte, step, size int) {
	for i := step; i < len(row); i += size {
		switch size {
		case 1:
			row[i] += row[i-step]
		case 2:
			le.PutUint16(row[i:], le.Uint16(row[i:])+le.Uint16(row[i-step:]))
		default:
			le.PutUint32(row[i:], le.Uint32(row[i:])+le.Uint32(row[i-step:]))
		}
	}
}

// unpack fills those channels of the texels in dst that a row of one plane holds.
func (u *unpacker) unpack(dst, row []byte, plane int) {
	src := u.samplesOf(row, plane)
	texel, stored, size := u.texelBytes, u.perTexel*u.size, u.channelBytes
	if u.photometric == whiteIsZero && plane == 0 {
		for i := 0; i < len(src); i += stored {
			for b := range u.size {
				src[i+b] ^= 0xFF
			}
		}
	}
	if texel == stored && size == u.size && u.inOrder {
		copy(dst, src)
		return
	}
	for channel, sample := range u.sources {
		if sample -= plane; sample >= 0 && sample < u.perTexel {
			raster.Spread(dst[channel*size:], texel, src[(sample+1)*u.size-size:], stored, size)
		}
	}
	if u.opaque != "" && plane == 0 {
		raster.Spread(dst[texel-size:], texel, []byte(u.opaque), 0, size)
	}
}

// finish turns a band that has all of its samples into the delivered format, and returns that.
func (u *unpacker) finish(band []byte) []byte {
	if u.chroma != nil {
		u.chroma.toRGB(band, u.texelBytes)
	}
	if u.associated() && u.kind != float {
		divideByAlpha(band, u.texelBytes, u.channelBytes)
	}
	if u.photometric == cmyk {
		return inksToLight(band, u.texelBytes, u.channelBytes)
	}
	return band
}
