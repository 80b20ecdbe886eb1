//go:build linux && cgo

package main

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec/ktx2"
	"github.com/texkiln/texkiln/etc1s"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// The points of basisu 2.50 at its default and at its best. It is in no package, so the yardstick stands for its speed.
var etc1sTargets = []struct {
	set string
	sizeTarget
	inY float64
}{
	{"photo", sizeTarget{8.3, 31.02, 1.18}, 0.19}, {"photo", sizeTarget{0.5, 33.72, 2.09}, 0.093},
	{"game", sizeTarget{6.9, 32.01, 1.02}, 0.19}, {"game", sizeTarget{1.9, 33.88, 1.55}, 0.093},
}

// etc1sFile compresses a picture, and returns its blocks and its file.
func etc1sFile(t *texture.Texture, strength float64) (*texture.Texture, []byte) {
	blocks := convert(t, texkiln.Options{Format: pixel.ETC1S, RDO: strength, MipLevels: 1, Kind: texkiln.Data})
	var file bytes.Buffer
	check(ktx2.Encode(&file, blocks, ktx2.Options{}))
	return blocks, file.Bytes()
}

// etc1sPoint returns a set's mean PSNR, and the mean bits a texel of its whole files.
func etc1sPoint(pictures []*texture.Texture, strength float64) (decibels, bits float64) {
	compressed := mapped(pictures, func(t *texture.Texture) *texture.Texture {
		blocks, file := etc1sFile(t, strength)
		bits += 8 * float64(len(file)) / float64(t.Width*t.Height*len(pictures))
		return blocks
	})
	return meanPSNR(pictures, compressed, 3), bits
}

// etc1sRows measures writing and reading ETC1S, and returns the points for the plot of sizes.
func etc1sRows(r *report) (points []point) {
	r.table("ETC1S", append([]string{"Set, strength", "dB (target)", "Bits (target)", "Fewer bits"}, speedColumns...)...)
	for i, row := range etc1sTargets {
		panel := "ETC1S, " + row.set
		if !selected.MatchString(panel) {
			continue
		}
		pictures := set(row.set)
		decibels, bits := etc1sPoint(pictures, row.strength)
		writing := all(mapped(pictures, func(t *texture.Texture) func() { return func() { etc1sFile(t, row.strength) } }))
		o := r.run(contest{texels: texels(pictures), ours: writing, peerName: "basisu", inY: row.inY})
		points = append(points, row.report(r, o, panel, "basisu", decibels, bits))
		if *sizePlot != "" && i%2 == 0 {
			for _, strength := range plottedStrengths {
				decibels, bits := etc1sPoint(pictures, strength)
				points = append(points, point{panel, fmt.Sprint(strength), true, bits, decibels})
			}
		}
	}
	r.table("Transcoding ETC1S, from a file in memory", append([]string{"To"}, speedColumns...)...)
	etc1sReader(r, pixel.BC7, etc1s.Transcode, 4.3)
	etc1sReader(r, pixel.ASTC4x4, etc1s.Transcode, 10.3)
	etc1sReader(r, pixel.RGBA8, etc1s.Decode, 13.5)
	return points
}

// etc1sReader times files of about basisu's default size, a strip at a time as a conversion reads them.
func etc1sReader(r *report, format pixel.Format, transcode func(dst, src texture.Surface) error, inY float64) {
	name := "ETC1S to " + format.String()
	if !selected.MatchString(name) {
		return
	}
	const stripRows = 32
	pictures := set("photo")
	var compressed []*texture.Texture
	calls := mapped(pictures, func(t *texture.Texture) func() {
		blocks, file := etc1sFile(t, etc1sTargets[0].strength)
		compressed = append(compressed, blocks)
		strip, dst := texture.NewSurface(pixel.ETC1S, t.Width, stripRows, 1), as(format, t).Surface(0, 0)
		strip.Pix = make([]byte, strip.SlicePitch)
		return func() {
			reader := must(ktx2.NewReader(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), texture.ReadOptions{}))
			for y := 0; y < t.Height; y += stripRows {
				src := strip.Box(0, 0, 0, t.Width, min(stripRows, t.Height-y), 1)
				check(reader.ReadRows(context.Background(), 0, 0, y/4, strip.Pix[:strip.Format.Rows(src.Height)*strip.Pitch]))
				check(transcode(dst.Box(0, y, 0, t.Width, src.Height, 1), src))
			}
		}
	})
	r.speed(name, contest{texels(pictures), all(calls), basisTranscoding(compressed, format), "basisu", 2, inY})
}
