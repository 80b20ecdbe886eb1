//go:build linux && cgo

package main

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// hdrAsStored reads a Radiance file without its EXPOSURE, cropped to whole blocks.
func hdrAsStored(name string) *texture.Texture {
	file := must(os.ReadFile(filepath.Join(*corpus, "hdr", "directxtex", name)))
	header, rest, _ := bytes.Cut(file, []byte("\n\n"))
	header = bytes.ReplaceAll(header, []byte("EXPOSURE"), []byte("#XPOSURE"))
	t := as(pixel.RGBA16F, must(texkiln.Decode(bytes.NewReader(bytes.Join([][]byte{header, rest}, []byte("\n\n"))))))
	return mosaic([]*texture.Texture{t}, t.Width&^3, t.Height&^3)
}

// meanPSNR compares the first channels of each picture of a set with its compressed form.
func meanPSNR(set, compressed []*texture.Texture, channels int) (mean float64) {
	for i, src := range set {
		var squared float64
		if src.Format == pixel.RGBA16F {
			squared = exposedError(as(pixel.RGB32F, src).Data, as(pixel.RGB32F, compressed[i]).Data)
		} else {
			got, size := as(src.Format, compressed[i]).Data, src.Format.Pitch(1)
			for at, want := range src.Data {
				if d := float64(got[at]) - float64(want); at%size < channels {
					squared += d * d
				}
			}
		}
		mean += 10 * math.Log10(255*255*float64(src.Width*src.Height*channels)/squared) / float64(len(set))
	}
	return mean
}

// exposedError sums the squared errors of eight-bit pictures, and averages them over stops -8 to 8.
func exposedError(want, got []byte) (squared float64) {
	shown := func(floats []byte) float64 {
		return 255 * math.Pow(max(float64(math.Float32frombits(binary.LittleEndian.Uint32(floats))), 0), 1/2.2)
	}
	var gains []float64
	for stop := -8.0; stop <= 8; stop++ {
		gains = append(gains, math.Exp2(stop/2.2))
	}
	for at := 0; at < len(want); at += 4 {
		a, b := shown(want[at:]), shown(got[at:])
		for _, gain := range gains {
			d := math.Round(min(a*gain, 255)) - math.Round(min(b*gain, 255))
			squared += d * d
		}
	}
	return squared / float64(len(gains))
}
