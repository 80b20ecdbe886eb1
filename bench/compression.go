//go:build linux && cgo

package main

import (
	"fmt"
	"strings"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A compressionTarget is a peer's quality, on each of some sets, at a multiple of its speed.
type compressionTarget struct {
	format     pixel.Format
	quality    texkiln.Quality
	sets       string
	decibels   []float64
	peerName   string
	peer       peer
	level      int
	times, inY float64
}

var compressionTargets = []compressionTarget{
	{pixel.BC1, texkiln.Fast, "photo game", []float64{34.82, 36.91}, "ISPC", "ispc_bc1", 0, 2, 27},
	{pixel.BC1, texkiln.Normal, "photo game", []float64{35.19, 37.22}, "rgbcx 5", "rgbcx_bc1", 5, 15, 9},
	{pixel.BC1, texkiln.Best, "photo game", []float64{35.57, 37.68}, "icbc 8", "icbc_bc1", 8, 3, 0.52},
	{pixel.BC3, texkiln.Fast, "alpha", []float64{36.83}, "ISPC", "ispc_bc3", 0, 2, 21},
	{pixel.BC3, texkiln.Normal, "alpha", []float64{36.98}, "rgbcx 5", "rgbcx_bc3", 5, 6, 7.5},
	{pixel.BC3, texkiln.Best, "alpha", []float64{37.34}, "rgbcx 18", "rgbcx_bc3", 18, 12, 0.33},
	{pixel.BC4, texkiln.Fast, "photo", []float64{41.95}, "ISPC", "ispc_bc4", 0, 2, 140},
	{pixel.BC4, texkiln.Normal, "photo", []float64{42.52}, "DirectXTex", "directxtex_bc4", 0, 10, 12},
	{pixel.BC4, texkiln.Best, "photo", []float64{42.70}, "rgbcx hq", "rgbcx_bc4_hq", 0, 20, 1},
	{pixel.BC5, texkiln.Fast, "normal", []float64{43.22}, "ISPC", "ispc_bc5", 0, 2, 57},
	{pixel.BC5, texkiln.Normal, "normal", []float64{43.76}, "DirectXTex", "directxtex_bc5", 0, 9, 6},
	{pixel.BC5, texkiln.Best, "normal", []float64{43.92}, "rgbcx hq", "rgbcx_bc5_hq", 0, 25, 0.5},
	{pixel.BC6H, texkiln.Fast, "hdr", []float64{40.35}, "ISPC veryfast", "ispc_bc6h", 0, 2, 3.7},
	{pixel.BC6H, texkiln.Normal, "hdr", []float64{42.63}, "ISPC fast", "ispc_bc6h", 1, 3, 0.78},
	{pixel.BC6H, texkiln.Best, "hdr", []float64{42.83}, "ISPC slow", "ispc_bc6h", 2, 4, 0.09},
	{pixel.BC7, texkiln.Fast, "photo game alpha", []float64{43.24, 43.85, 40.00}, "bc7f", "bc7f_bc7", 0, 5, 3.9},
	{pixel.BC7, texkiln.Normal, "photo game alpha", []float64{44.74, 45.12, 40.78}, "bc7e veryfast", "bc7e_bc7", 0, 4, 0.78},
	{pixel.BC7, texkiln.Best, "photo game alpha", []float64{45.42, 45.84, 41.49}, "bc7e slowest", "bc7e_bc7", 1, 4, 0.032},
}

func qualityName(q texkiln.Quality) string {
	return [...]string{texkiln.Fast: "fast", texkiln.Normal: "normal", texkiln.Best: "best"}[q]
}

// sourceSet returns a set in the format that a block format is encoded from.
func sourceSet(name string, format pixel.Format) []*texture.Texture {
	return mapped(set(name), func(t *texture.Texture) *texture.Texture { return as(bc.Texels(format), t) })
}

// A setup is how the pictures of one row are compressed and judged.
type setup struct {
	pictures []*texture.Texture
	// peersTexels is the format in which the peer takes them, if not their own.
	peersTexels pixel.Format
	channels    int
	kind        texkiln.Kind
}

func compression(r *report) {
	compressionRows(r, "Block compression", compressionTargets, func(format pixel.Format, setName string) setup {
		pictures := sourceSet(setName, format)
		s := setup{pictures: pictures, channels: min(pictures[0].Format.Pitch(1), 3)}
		if setName == "alpha" {
			s.channels = 4
		}
		if setName == "alpha" && format == pixel.BC7 {
			s.kind = texkiln.Data // as the peers do, without exact alpha
		}
		return s
	})
}

func compressionRows(r *report, title string, targets []compressionTarget, prepare func(format pixel.Format, setName string) setup) {
	r.table(title, append([]string{"Format, quality, set", "dB (target)", "Peer, dB"}, speedColumns...)...)
	for _, target := range targets {
		for i, setName := range strings.Fields(target.sets) {
			name := fmt.Sprintf("%v %s, %s", target.format, qualityName(target.quality), setName)
			if !selected.MatchString(name) {
				continue
			}
			s := prepare(target.format, setName)
			pictures, channels := s.pictures, s.channels
			opts := texkiln.Options{Format: target.format, Quality: target.quality, MipLevels: 1, Kind: s.kind}
			compressed := mapped(pictures, func(t *texture.Texture) *texture.Texture { return convert(t, opts) })
			decibels := meanPSNR(pictures, compressed, channels)

			c := contest{texels: texels(pictures), ours: converting(pictures, opts), peerName: target.peerName, times: target.times, inY: target.inY}
			if target.peer.installed() {
				var calls []func()
				for i, t := range pictures {
					if s.peersTexels != pixel.Unknown {
						t = as(s.peersTexels, t)
					}
					clear(compressed[i].Data)
					calls = append(calls, target.peer.call(compressed[i].Data, t.Data, t.Width, t.Height, target.level, 0))
				}
				c.peer = all(calls)
			}
			o, peerCell := r.run(c), ""
			panel := fmt.Sprintf("%v, %s", target.format, strings.Fields(target.sets)[0])
			found := []point{{panel, qualityName(target.quality), true, o.ours, decibels}}
			if c.peer != nil {
				found = append(found, point{panel, target.peerName, false, o.peer, meanPSNR(pictures, compressed, channels)})
				peerCell = fmt.Sprintf("%.2f", found[1].decibels)
			}
			if i == 0 {
				r.points = append(r.points, found...)
			}
			if decibels < target.decibels[i]-0.005 {
				o.verdict = misses
			}
			r.row(o.verdict, append([]string{name, fmt.Sprintf("%.2f (%.2f)", decibels, target.decibels[i]), peerCell}, o.cells...)...)
		}
	}
}
