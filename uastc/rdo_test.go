package uastc_test

import (
	"bytes"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/pixel"
)

func TestTheReferenceReadsBlocksThatRDOHasRewritten(t *testing.T) {
	for _, translucent := range []bool{false, true} {
		src := painting(128, 128, translucent)
		blocks := must(texkiln.Convert(t.Context(), src, texkiln.Options{Format: pixel.UASTC, RDO: 3, MipLevels: 1, Kind: texkiln.Data}))
		got := reference(t, blocks, pixel.RGBA8)[pixel.RGBA8].Data
		if !bytes.Equal(got, texels(t, blocks)) {
			t.Error("the reference decodes other texels")
		}
		plain := decibels(src.Data, texels(t, as(t, pixel.UASTC, src, texkiln.Normal)), 0, 3)
		if after := decibels(src.Data, got, 0, 3); after >= plain || after < plain-5 {
			t.Errorf("%.2f dB became %.2f", plain, after)
		}
	}
}
