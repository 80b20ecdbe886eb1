package main

import (
	"bytes"
	"fmt"
	"image/color"
	"math/rand/v2"
	"testing"
)

func TestRDOInPlaceAndItsSizes(t *testing.T) {
	s := start(t)
	random := rand.New(rand.NewPCG(1, 2))
	s.paint("art/sand.png", 64, 64, func(x, y int) color.NRGBA { return grey(uint8(x + y + random.IntN(20))) })
	s.run(0, "convert art/sand.png -o mod/sand.dds -f bc7")
	s.run(0, "convert art/sand.png -o mod/plain.dds -f rgba8 --rdo 1", "rdo has no effect on RGBA8")
	sand, plain := s.read("mod/sand.dds"), s.read("mod/plain.dds")
	s.run(0, "convert mod --in-place --rdo 4", "rdo has no effect on RGBA8")
	if got := s.read("mod/sand.dds"); len(got) != len(sand) || bytes.Equal(got, sand) || !bytes.Equal(s.read("mod/plain.dds"), plain) {
		t.Error("only the blocks of sand.dds should have changed")
	}

	s.project(`format = "bc7"`, `rdo = 4`)
	s.run(0, "build --report report.html")
	row := s.reportRows("report.html")[0]
	if row.CompressedBytes < row.OutputBytes/10 || row.CompressedBytes > row.OutputBytes*2/3 {
		t.Errorf("%d bytes compress to %d", row.OutputBytes, row.CompressedBytes)
	}
	const texels = 64*64 + 32*32 + 16*16 + 8*8 + 4*4 + 2*2 + 1
	bits := 8 * float64(row.CompressedBytes) / texels
	s.run(0, "compare art/sand.png "+row.Output, fmt.Sprintf("%d, or %.2f bits a texel", row.CompressedBytes, bits))
	s.run(0, "compare art/sand.png --json "+row.Output)
	s.object(fmt.Sprintf(`{"bytes": %d, "compressed_bytes": %d}`, row.OutputBytes, row.CompressedBytes))
}
