package d3dx11_test

import (
	"testing"

	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/d3dx11"
	"github.com/texkiln/texkiln/pixel"
)

// BenchmarkCreate reports megapixels of level 0 a second, on one thread.
func BenchmarkCreate(b *testing.B) {
	const edge = 1024
	plain := ddsFile(b, marked(b, flat(pixel.BGRA8, edge, edge, 1, 1)), dds.Legacy)
	for _, c := range []struct {
		name string
		file []byte
		load info
	}{
		{"Unchanged", ddsFile(b, marked(b, flat(pixel.BC3, edge, edge, 1, 11)), dds.Auto), info{}},
		{"Mips", plain, info{}},
		{"MipsNotHalves", ddsFile(b, marked(b, flat(pixel.BGRA8, edge, edge-1, 1, 1)), dds.Legacy), info{}},
		{"SRGB", plain, info{Format: pixel.RGBA8SRGB, Filter: d3dx11.FilterLinear | d3dx11.FilterSRGBIn}},
		{"BC1", plain, info{Format: pixel.BC1}},
	} {
		b.Run(c.name, func(b *testing.B) {
			dev := device()
			c.load.Threads = 1
			for b.Loop() {
				tex, _, err := d3dx11.CreateTextureFromMemory(dev, c.file, c.load)
				check(b, err)
				tex.Release()
			}
			b.ReportMetric(edge*edge*float64(b.N)/1e6/b.Elapsed().Seconds(), "MP/s")
		})
	}
}
