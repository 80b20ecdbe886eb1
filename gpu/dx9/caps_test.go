package dx9

import (
	"testing"

	"github.com/texkiln/texkiln/gpu"
)

// Wine has no restrictive device, so the translation of one is tested alone.
func TestTranslateCaps(t *testing.T) {
	got := translateCaps(&deviceCaps{
		TextureCaps:     0x2 | 0x20 | 0x100 | 0x800 | 0x4000 | 0x20000, // POW2, SQUAREONLY, NONPOW2CONDITIONAL, CUBEMAP, MIPMAP, CUBEMAP_POW2
		MaxTextureWidth: 2048, MaxTextureHeight: 1024, MaxVolumeExtent: 256, MaxTextureAspectRatio: 8, MaxVertexIndex: 0xFFFF,
	})
	want := gpu.Caps{
		MaxWidth: 2048, MaxHeight: 1024, MaxCubeEdge: 1024, MaxAspect: 8,
		Pow2: true, SquareOnly: true, NonPow2Conditional: true, CubePow2: true, NoCubeMips: true, NoVolumeMips: true,
		FeatureLevel: 0x9100, Runtime: 1, Options: got.Options,
	}
	if got != want {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
