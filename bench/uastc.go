//go:build linux && cgo

package main

import (
	"bytes"
	"fmt"
	"log"
	"strings"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec/ktx2"
	"github.com/texkiln/texkiln/internal/basistest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
	"github.com/texkiln/texkiln/uastc"
)

var (
	uastcSets = []string{"photo", "game", "alpha"}
	// hinted are the formats in which the reference transcoder's results are judged.
	hinted = []pixel.Format{pixel.BC7, pixel.BC1, pixel.ETC1}
)

// Each quality competes with a level of basisu. transcoded has that one's dB for each set, in each of hinted.
var uastcTargets = []struct {
	quality    texkiln.Quality
	level      string
	decibels   []float64
	transcoded [][]float64
	times, inY float64
}{
	{texkiln.Fast, "1", []float64{43.07, 43.77, 39.59}, [][]float64{{42.52, 34.53, 34.56}, {43.08, 36.66, 35.09}, {39.38, 35.28, 33.53}}, 20, 0.46},
	{texkiln.Normal, "2", []float64{43.23, 43.94, 39.78}, [][]float64{{42.61, 34.54, 35.40}, {43.19, 36.68, 35.78}, {39.55, 35.28, 33.96}}, 30, 0.18},
}

func inUASTC(quality texkiln.Quality) texkiln.Options {
	return texkiln.Options{Format: pixel.UASTC, Quality: quality, MipLevels: 1, Kind: texkiln.Data}
}

// channelsOf returns how many a set is judged by in a format.
func channelsOf(setName string, format pixel.Format) int {
	if setName == "alpha" && format.Pitch(4) == 16 {
		return 4
	}
	return 3
}

func uastcCompression(r *report) {
	r.table("UASTC", append([]string{"Format, quality, set", "dB (target)", "Transcoded to BC7, BC1 and ETC1 (target)"}, speedColumns...)...)
	for _, target := range uastcTargets {
		for i, setName := range uastcSets {
			name := fmt.Sprintf("UASTC %s, %s", qualityName(target.quality), setName)
			if !selected.MatchString(name) {
				continue
			}
			pictures, opts := set(setName), inUASTC(target.quality)
			compressed := mapped(pictures, func(t *texture.Texture) *texture.Texture { return convert(t, opts) })
			basisu := append(process{"basisu", "-uastc", "-uastc_level", target.level, "-linear", "-no_multithreading",
				"-individual", "-output_path", scratch}, setFiles(setName)...)
			o := r.run(contest{texels(pictures), converting(pictures, opts), basisu.ifInstalled(), "basisu " + target.level, target.times, target.inY})
			cell := func(decibels, least float64) string {
				if decibels < least-0.005 {
					o.verdict = misses
				}
				return fmt.Sprintf("%.2f (%.2f)", decibels, least)
			}
			var transcoded []string
			for j, set := range throughReference(compressed) {
				transcoded = append(transcoded, cell(meanPSNR(pictures, set, channelsOf(setName, hinted[j])), target.transcoded[i][j]-0.3))
			}
			own := cell(meanPSNR(pictures, compressed, channelsOf(setName, pixel.UASTC)), target.decibels[i])
			r.row(o.verdict, append([]string{name, own, strings.Join(transcoded, "; ")}, o.cells...)...)
		}
	}
	r.table("Transcoding UASTC", append([]string{"To"}, speedColumns...)...)
	uastcTranscoder(r, pixel.BC7, uastc.Transcode, 6.5)
	uastcTranscoder(r, pixel.ASTC4x4, uastc.Transcode, 9.5)
	uastcTranscoder(r, pixel.RGBA8, uastc.Decode, 9)
}

// throughReference returns a set in each of hinted, or nothing if the transcoder is not installed.
func throughReference(set []*texture.Texture) [][]*texture.Texture {
	transcoder, err := basistest.Find()
	if err != nil {
		log.Printf("the transcoded quality is left out: %v", err)
		return nil
	}
	each := mapped(set, func(t *texture.Texture) map[pixel.Format]*texture.Texture {
		return must(transcoder.Read(saved("basis.ktx2", t), t.Desc, hinted...))
	})
	return mapped(hinted, func(f pixel.Format) []*texture.Texture {
		return mapped(each, func(all map[pixel.Format]*texture.Texture) *texture.Texture { return all[f] })
	})
}

func uastcTranscoder(r *report, format pixel.Format, transcode func(dst, src texture.Surface) error, inY float64) {
	name := "Transcode UASTC to " + format.String()
	if !selected.MatchString(name) {
		return
	}
	blocks := mapped(set("photo"), func(t *texture.Texture) *texture.Texture { return convert(t, inUASTC(texkiln.Normal)) })
	room := make([]byte, 4*blocks[0].Width*blocks[0].Height)
	calls := mapped(blocks, func(t *texture.Texture) func() {
		dst := texture.NewSurface(format, t.Width, t.Height, 1)
		dst.Pix = room
		return func() { check(transcode(dst, t.Surface(0, 0))) }
	})
	r.speed(name, contest{texels(blocks), all(calls), basisTranscoding(blocks, format), "basisu", 2, inY})
}

// basisTranscoding returns a function that has Basis Universal's transcoder read a set from plain KTX2 files in memory, or nil.
func basisTranscoding(set []*texture.Texture, format pixel.Format) func() {
	const transcoder peer = "basisu_transcode" // b is a transcoder_texture_format
	if !transcoder.installed() {
		return nil
	}
	to, room := map[pixel.Format]int{pixel.BC7: 6, pixel.ASTC4x4: 10, pixel.RGBA8: 13}[format], make([]byte, 4*set[0].Width*set[0].Height)
	return all(mapped(set, func(t *texture.Texture) func() {
		var file bytes.Buffer
		check(ktx2.Encode(&file, t, ktx2.Options{}))
		return transcoder.call(room, file.Bytes(), t.Width, t.Height, file.Len(), to)
	}))
}
