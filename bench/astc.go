//go:build linux && cgo

package main

/*
#include <stddef.h>
void *open_astcenc(int width, int height, float quality, int normals);
void run_astcenc(void *context, int encode, void *blocks, size_t size, void *texels, int width, int height);
*/
import "C"

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/astc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var astcSets = []string{"photo", "game", "alpha", "normal"}

// An astcTarget is astcenc 5.6's quality, on the first few of astcSets, at a multiple of its speed.
type astcTarget struct {
	format     pixel.Format
	quality    texkiln.Quality
	decibels   []float64
	times, inY float64
}

var astcTargets = []astcTarget{
	{pixel.ASTC4x4, texkiln.Fast, []float64{43.66, 43.92, 40.36, 40.82}, 10, 1.7},
	{pixel.ASTC4x4, texkiln.Normal, []float64{44.73, 45.10, 41.20, 43.20}, 10, 0.26},
	{pixel.ASTC4x4, texkiln.Best, []float64{45.00}, 4, 0.041},
	{pixel.ASTC6x6, texkiln.Fast, []float64{36.69, 37.84, 34.78, 34.49}, 5, 0.89},
	{pixel.ASTC6x6, texkiln.Normal, []float64{37.39, 38.48, 35.49, 35.94}, 5, 0.19},
	{pixel.ASTC6x6, texkiln.Best, []float64{37.63}, 3, 0.029},
	{pixel.ASTC8x8, texkiln.Fast, []float64{32.60, 34.16, 31.90, 31.35}, 5, 0.69},
	{pixel.ASTC8x8, texkiln.Normal, []float64{33.46, 34.92, 32.55, 32.66}, 5, 0.15},
	{pixel.ASTC8x8, texkiln.Best, []float64{33.69}, 3, 0.027},
}

// astcencPresets has the name and the effort of the preset that each quality competes with.
var astcencPresets = [...]struct {
	name   string
	effort float64
}{texkiln.Fast: {"astcenc fastest", 0}, texkiln.Normal: {"astcenc medium", 60}, texkiln.Best: {"astcenc thorough", 98}}

// astcenc returns a function that encodes or decodes a set, or nil if the library is not installed.
func astcenc(blocks, texels []*texture.Texture, quality texkiln.Quality, encode, normals C.int) func() {
	info := blocks[0].Format.Info()
	context := C.open_astcenc(C.int(info.BlockWidth), C.int(info.BlockHeight), C.float(astcencPresets[quality].effort), normals)
	if context == nil {
		return nil
	}
	return func() {
		for i, b := range blocks {
			C.run_astcenc(context, encode, unsafe.Pointer(&b.Data[0]), C.size_t(len(b.Data)), unsafe.Pointer(&texels[i].Data[0]), C.int(b.Width), C.int(b.Height))
		}
	}
}

func astcCompression(r *report) {
	r.table("ASTC", append([]string{"Format, quality, set", "dB (target)", "Peer, dB"}, speedColumns...)...)
	for _, target := range astcTargets {
		for i, decibels := range target.decibels {
			if found := astcRow(r, target, astcSets[i], decibels); i == 0 {
				r.points = append(r.points, found...)
			}
		}
	}
	// The other footprints have no figures of their own: their target is the peer's quality.
	for f := pixel.ASTC4x4; f.IsASTC(); f++ {
		listed := slices.ContainsFunc(astcTargets, func(t astcTarget) bool { return t.format == f })
		if !listed && !f.IsFloat() && !f.Info().SRGB {
			astcRow(r, astcTarget{format: f, quality: texkiln.Fast, times: 5}, "photo", 0)
			astcRow(r, astcTarget{format: f, quality: texkiln.Normal, times: 5}, "photo", 0)
		}
	}
	r.table("Decoding ASTC", append([]string{"Format"}, speedColumns...)...)
	astcDecoder(r, pixel.ASTC4x4, 7.2)
	astcDecoder(r, pixel.ASTC6x6, 9.8)
	astcDecoder(r, pixel.ASTC8x8, 11.8)
}

func astcRow(r *report, target astcTarget, setName string, least float64) []point {
	name := fmt.Sprintf("%v %s, %s", target.format, qualityName(target.quality), setName)
	if !selected.MatchString(name) {
		return nil
	}
	pictures, normals := set(setName), C.int(0)
	psnr := func(compressed []*texture.Texture) float64 {
		if setName == "normal" {
			return meanPSNR(mapped(pictures, fromRRRG), mapped(compressed, fromRRRG), 2)
		}
		return meanPSNR(pictures, compressed, map[bool]int{false: 3, true: 4}[setName == "alpha"])
	}
	if setName == "normal" {
		pictures, normals = mapped(pictures, func(t *texture.Texture) *texture.Texture { return shuffled(t, 0, 0, 0, 1) }), 1
	}
	opts := texkiln.Options{Format: target.format, Quality: target.quality, MipLevels: 1, Kind: texkiln.Data}
	compressed := mapped(pictures, func(t *texture.Texture) *texture.Texture { return convert(t, opts) })
	decibels, preset := psnr(compressed), astcencPresets[target.quality].name

	c := contest{texels(pictures), converting(pictures, opts), astcenc(compressed, pictures, target.quality, 1, normals), preset, target.times, target.inY}
	o, peerCell, panel := r.run(c), "", target.format.String()+", photo"
	points := []point{{panel, qualityName(target.quality), true, o.ours, decibels}}
	if c.peer != nil {
		points = append(points, point{panel, preset, false, o.peer, psnr(compressed)})
		peerCell = fmt.Sprintf("%.2f", points[1].decibels)
		if least == 0 {
			least = points[1].decibels
		}
	}
	if decibels < least-0.005 {
		o.verdict = misses
	}
	r.row(o.verdict, append([]string{name, fmt.Sprintf("%.2f (%.2f)", decibels, least), peerCell}, o.cells...)...)
	return points
}

// shuffled returns a picture as RGBA8, with each channel taken from another.
func shuffled(t *texture.Texture, from ...int) *texture.Texture {
	src := as(pixel.RGBA8, t)
	dst := must(texture.New(src.Desc))
	for at := range dst.Data {
		dst.Data[at] = src.Data[at&^3+from[at&3]]
	}
	return dst
}

func fromRRRG(t *texture.Texture) *texture.Texture { return shuffled(t, 0, 3, 0, 3) }

func astcDecoder(r *report, format pixel.Format, inY float64) {
	name := "Decode " + format.String()
	if !selected.MatchString(name) {
		return
	}
	pictures := set("photo")
	blocks := mapped(pictures, func(t *texture.Texture) *texture.Texture { return as(format, t) })
	ours := func() {
		for i, b := range blocks {
			check(astc.Decode(pictures[i].Surface(0, 0), b.Surface(0, 0)))
		}
	}
	r.speed(name, contest{texels(blocks), ours, astcenc(blocks, pictures, texkiln.Normal, 0, 0), "astcenc", 4, inY})
}
