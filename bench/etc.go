//go:build linux && cgo

package main

import (
	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/etc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Their peers take BGRA8, as etcpak does. We take the same pictures as RGBA8, also for EAC.
var etcTargets = []compressionTarget{
	{pixel.ETC2RGB, texkiln.Fast, "photo game", []float64{35.56, 35.94}, "etcpak", "etcpak_etc2_rgb", 0, 2, 9.6},
	{pixel.ETC2RGB, texkiln.Normal, "photo game", []float64{36.58, 37.01}, "ISPC ETC1", "ispc_etc1", 0, 30, 0.77},
	{pixel.ETC2RGB, texkiln.Best, "photo game", []float64{36.80, 37.20}, "ISPC ETC1", "ispc_etc1", 0, 4, 0.1},
	{pixel.ETC2RGBA, texkiln.Fast, "alpha", []float64{35.51}, "etcpak", "etcpak_etc2_rgba", 0, 2, 12},
	{pixel.ETC2RGBA, texkiln.Normal, "alpha", []float64{37.24}, "etc2comp 40", "etc2comp_etc2_rgba", 40, 100, 0.74},
	{pixel.EACR11, texkiln.Fast, "photo", []float64{42.28}, "etcpak", "etcpak_eac_r11", 0, 2, 13},
	{pixel.EACR11, texkiln.Normal, "photo", []float64{44.18}, "etc2comp 40", "etc2comp_eac_r11", 40, 300, 0.69},
	{pixel.EACRG11, texkiln.Fast, "normal", []float64{43.04}, "etcpak", "etcpak_eac_rg11", 0, 2, 6.9},
	{pixel.EACRG11, texkiln.Normal, "normal", []float64{44.89}, "etc2comp 40", "etc2comp_eac_rg11", 40, 300, 0.3},
}

func etcCompression(r *report) {
	compressionRows(r, "ETC2 and EAC", etcTargets, func(format pixel.Format, setName string) setup {
		s := setup{pictures: set(setName), peersTexels: pixel.BGRA8, channels: format.ColorChannels(), kind: texkiln.Data}
		if format.HasAlpha() {
			s.channels++
		}
		return s
	})
	r.table("Decoding ETC2 and EAC", append([]string{"Format"}, speedColumns...)...)
	etcDecoder(r, pixel.ETC2RGB, "photo", "etcpak_decode_etc2_rgb", 29)
	etcDecoder(r, pixel.ETC2RGBA, "alpha", "etcpak_decode_etc2_rgba", 18)
	etcDecoder(r, pixel.EACR11, "photo", "etcpak_decode_eac_r11", 34)
}

func etcDecoder(r *report, format pixel.Format, setName string, p peer, inY float64) {
	name := "Decode " + format.String()
	if !selected.MatchString(name) {
		return
	}
	blocks := mapped(set(setName), func(t *texture.Texture) *texture.Texture { return as(format, t) })
	room := make([]byte, 4*blocks[0].Width*blocks[0].Height)
	calls := mapped(blocks, func(t *texture.Texture) func() {
		dst := texture.NewSurface(etc.Texels(format), t.Width, t.Height, 1)
		dst.Pix = room
		return func() { check(etc.Decode(dst, t.Surface(0, 0))) }
	})
	r.speed(name, contest{texels(blocks), all(calls), p.over(blocks, 0, 0), "etcpak", 2, inY})
}
