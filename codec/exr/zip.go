package exr

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zlib"

	"github.com/texkiln/texkiln/codec/internal/adler"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/cpu"
)

// runRatio is the most bytes that one of run-length coding can stand for.
const runRatio = 64

func (d *decoder) expandZIP(src []byte) error {
	return d.takePredicted(d.inflate(src, d.plain))
}

func (d *decoder) expandRLE(src []byte) error {
	return d.takePredicted(d.expandRuns(src, d.plain))
}

func (d *decoder) takePredicted(data []byte, err error) error {
	if err == nil {
		data, err = d.unpredict(data)
	}
	if err == nil {
		d.takeLines(data)
	}
	return err
}

// inflate returns the contents of a zlib stream, which must have a size.
func (d *decoder) inflate(src []byte, size int) ([]byte, error) {
	if size == 0 {
		return nil, nil
	}
	if size/raster.DeflateRatio > len(src) {
		return nil, errShort
	}
	dst, err := d.buffer(size)
	if err != nil {
		return nil, err
	}
	// Package zlib would spend a tenth of the time on the checksum.
	if len(src) < 2 || !adler.IsHeader(binary.BigEndian.Uint16(src)) {
		return nil, zlib.ErrHeader
	}
	d.deflated.Reset(src[2:])
	if resetter, ok := d.inflater.(flate.Resetter); ok {
		err = resetter.Reset(&d.deflated, nil)
	} else {
		d.inflater = flate.NewReader(&d.deflated)
	}
	if err == nil {
		_, err = io.ReadFull(d.inflater, dst)
	}
	if err != nil {
		return nil, err
	}
	if _, err := io.ReadFull(d.inflater, dst[size:size+1]); !errors.Is(err, io.EOF) {
		return nil, cmp.Or(err, errSize)
	}
	sum, rest := adler.New(), src[len(src)-d.deflated.Len():]
	if sum.Add(dst); len(rest) < 4 || binary.BigEndian.Uint32(rest) != sum.Value() {
		return nil, zlib.ErrChecksum
	}
	return dst, nil
}

// expandRuns expands packets. Each starts with a signed byte n: one byte follows
// that stands for n+1, or if n is negative, -n that stand for themselves.
func (d *decoder) expandRuns(src []byte, size int) ([]byte, error) {
	dst, err := d.buffer(size)
	if err != nil {
		return nil, err
	}
	out := 0
	for len(src) >= 2 && out < size {
		// The buffers have room after them, so a packet is written in whole words.
		n, room := int(int8(src[0])), dst[out:out+128]
		if n >= 0 {
			for i, word := 0, uint64(src[1])*0x0101010101010101; i <= n; i += 8 {
				le.PutUint64(room[i:], word)
			}
			out, src = out+n+1, src[2:]
			continue
		}
		if -n >= len(src) {
			return nil, errShort
		}
		out, src = out+copy(room, src[1:1-n]), src[1-n:]
	}
	if out != size || len(src) > 0 {
		return nil, errSize
	}
	return dst, nil
}

// unpredict undoes what ZIP and RLE do before they compress. They put the even
// bytes before the odd ones, and then store each as a difference from the last.
func (d *decoder) unpredict(data []byte) ([]byte, error) {
	dst, err := d.buffer(len(data))
	if err != nil || len(data) == 0 {
		return nil, err
	}
	group, pairs := 16*cpu.Lanes(), len(data)/2
	sumBytes(data[:len(data)+slack], (len(data)+group-1)/group)
	weaveBytes(dst, data, data[pairs:], pairs)
	return dst, nil
}

// expandPXR24 reads rows that are split into planes of bytes, the highest first,
// of the differences between neighbours. Floats have lost their lowest byte.
func (d *decoder) expandPXR24(src []byte) error {
	stored := [...]int{unsigned: 4, half: 2, float: 3}
	size := 0
	for _, p := range d.planes {
		size += p.width * p.height * stored[p.kind]
	}
	src, err := d.inflate(src, size)
	if err != nil {
		return err
	}
	dst, err := d.buffer(d.plain)
	if err != nil {
		return err
	}
	d.takeLines(dst)
	for p := range d.lines {
		if p.wanted {
			sumDifferences(dst[:p.pitch()], src, p.width, p.kind)
		}
		dst, src = dst[p.pitch():], src[p.width*stored[p.kind]:]
	}
	return nil
}

func sumDifferences(dst, src []byte, width int, kind sampleType) {
	first, second := src[:width], src[width:][:width]
	var sum uint32
	if kind == half {
		for x := range first {
			sum += uint32(first[x])<<8 | uint32(second[x])
			le.PutUint16(dst[2*x:], uint16(sum))
		}
		return
	}
	third := src[2*width:][:width]
	for x := range first {
		if sum += uint32(first[x])<<24 | uint32(second[x])<<16 | uint32(third[x])<<8; kind == unsigned {
			sum += uint32(src[3*width+x])
		}
		le.PutUint32(dst[4*x:], sum)
	}
}
