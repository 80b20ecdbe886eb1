package codec_test

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// The references are Mesa's for ETC and EAC, and astcenc's for ASTC.
func TestASTCAndETCFilesMatchTheirReferences(t *testing.T) {
	for _, pattern := range []string{"astc/*.astc", "dds-other/*.dds", "ktx2-astc/*.ktx2", "ktx2-etc2/*.ktx2", "ktx1/*etc*.ktx"} {
		for _, path := range corpus.Files(t, "more/"+pattern) {
			t.Run(filepath.Base(path), func(t *testing.T) {
				tex, _, err := load(t, path)
				if err != nil {
					t.Fatal(err)
				}
				top := tex.Surface(0, 0)
				references, _ := filepath.Glob(path + ".want.*")
				for _, reference := range references {
					if strings.HasSuffix(reference, ".pfm") {
						compareWithPFM(t, top, reference)
						continue
					}
					var r rules
					if tex.Format.IsASTC() && !tex.Format.Info().SRGB {
						r.tolerance = 257 // astcenc went through half floats
					}
					if err := compare(pictureOf(t, top), readReference(t, reference, tex.Desc), r); err != nil {
						t.Errorf("%v: %v", tex.Desc, err)
					}
				}
			})
		}
	}
}

// compareWithPFM compares colour with the little-endian floats that end a file, whose last row is first.
func compareWithPFM(t *testing.T, s texture.Surface, reference string) {
	file, err := os.ReadFile(reference)
	if err != nil {
		t.Fatal(err)
	}
	got := convert(t, s, pixel.RGB32F)
	want := file[len(file)-len(got.Pix):]
	float := func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) }
	for at := 0; at < len(want); at += 4 {
		y, x := s.Height-1-at/got.Pitch, at%got.Pitch
		if a, b := float(got.Row(y, 0)[x:]), float(want[at:]); math.Abs(a-b) > 1e-6 {
			t.Fatalf("channel %d of texel %d,%d is %v, not %v", x/4%3, x/12, y, a, b)
		}
	}
}
