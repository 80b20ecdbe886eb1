package bc

import (
	"bytes"
	"crypto/sha256"
	"hash/crc32"
	"math"
	"testing"

	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// modeBlocks returns 2048 arbitrary blocks that start with a mode's code: enough
// for each partition to come up dozens of times.
func modeBlocks(format pixel.Format, code byte, bits int) texture.Surface {
	s := texture.NewSurface(format, 256, 128, 1)
	for i := range 2048 {
		sum := sha256.Sum256([]byte{code, byte(i), byte(i >> 8)})
		sum[0] = sum[0]>>bits<<bits | code
		copy(s.Pix[16*i:], sum[:16])
	}
	return s
}

// The checksums are of what the bcdec library decodes, with an alpha of 1 added
// in BC6H. Pillow agrees on the eight modes of BC7. Reserved codes are included.
func TestBPTCModesDecodeAsAnIndependentDecoderDoes(t *testing.T) {
	modes := map[pixel.Format][]struct {
		code byte
		bits int
		crc  uint32
	}{
		pixel.BC7: {
			{1, 1, 0xCFFED2FF}, {2, 2, 0x5040E922}, {4, 3, 0x541B3255}, {8, 4, 0xBE970485}, {16, 5, 0xC708EA7D},
			{32, 6, 0xE76F1BE2}, {64, 7, 0x89760728}, {128, 8, 0xBE1EEAD8}, {0, 8, 0x7EE8CDCD},
		},
		pixel.BC6H: {
			{0, 2, 0x2920AE9C}, {1, 2, 0xBF353199}, {2, 5, 0xF3151F30}, {3, 5, 0x5C965FD0}, {6, 5, 0xB7219C20},
			{7, 5, 0x75DAB457}, {10, 5, 0x702886C9}, {11, 5, 0xF0A1A736}, {14, 5, 0xD7E31FDF}, {15, 5, 0xDE959430},
			{18, 5, 0x34DF6CCF}, {19, 5, 0xA8AB21EB}, {22, 5, 0x23F27FB3}, {23, 5, 0xA8AB21EB}, {26, 5, 0x1591B0B0},
			{27, 5, 0xA8AB21EB}, {30, 5, 0x7CCD6A16}, {31, 5, 0xA8AB21EB},
		},
		pixel.BC6HS: {
			{0, 2, 0x87CD20A8}, {1, 2, 0x8F71960E}, {2, 5, 0x93A84A17}, {3, 5, 0x75F8391D}, {6, 5, 0x14784617},
			{7, 5, 0xDF54B147}, {10, 5, 0xF18EC6D0}, {11, 5, 0x986BAF33}, {14, 5, 0xB4B50E15}, {15, 5, 0x758D5063},
			{18, 5, 0xD094A708}, {19, 5, 0xA8AB21EB}, {22, 5, 0xFE3FFC4B}, {23, 5, 0xA8AB21EB}, {26, 5, 0xCFD5CA02},
			{27, 5, 0xA8AB21EB}, {30, 5, 0x8A5F07DB}, {31, 5, 0xA8AB21EB},
		},
	}
	cputest.EachPath(t, func(t *testing.T) {
		for format, rows := range modes {
			for _, m := range rows {
				if got := crc32.ChecksumIEEE(decoded(t, modeBlocks(format, m.code, m.bits)).Pix); got != m.crc {
					t.Errorf("%v with code %#b: checksum %08X, want %08X", format, m.code, got, m.crc)
				}
			}
		}
	})
}

// The corpus draws half floats clamped to 0..1, rounded or cut off. Pillow also
// rounds its interpolation down.
func TestBPTCDecodersMatchTheCorpus(t *testing.T) {
	for _, pattern := range []string{"image-dds/*BC7*.dds", "*/*bc7-*.dds", "image-dds/*BC6H*.dds", "pillow/bc6h.dds"} {
		for _, path := range corpus.Files(t, "dds/"+pattern) {
			src, _ := firstSurface(t, path)
			got := decoded(t, src)
			for i, want := range readPNG(t, path+".want.png").Pix {
				value, tolerance := float64(got.Pix[i]), 0.0
				if got.Format == pixel.RGBA16F {
					value, tolerance = 255*min(max(halfValue(halfAt(got, i)), 0), 1), 1.5
				}
				if math.Abs(value-float64(want)) > tolerance {
					t.Fatalf("%s: channel %d is %v, want %d", path, i, value, want)
				}
			}
		}
	}
}

// reachesFloors compares each quality's PSNR with that of a well-known encoder.
func reachesFloors(t *testing.T, floors [3]float64, psnr func(Quality) float64) {
	t.Helper()
	if testing.Short() || cpu.Active() == cpu.Portable {
		t.Skip("too slow")
	}
	for i, q := range qualities {
		got := psnr(q)
		t.Logf("%s: %.3f dB, %+.3f", qualityNames[q], got, got-floors[i])
		if got < floors[i] {
			t.Errorf("%s is under %.2f dB", qualityNames[q], floors[i])
		}
	}
}

// blockAt returns the texels of block n.
func blockAt(s texture.Surface, n int) texture.Surface {
	return s.Box(n%(s.Width/4)*4, n/(s.Width/4)*4, 0, 4, 4, 1)
}

// Batches cut a long row, and take several short ones together.
func TestBPTCBatchesChangeNoBlock(t *testing.T) {
	eachFormat(t, []pixel.Format{pixel.BC6H, pixel.BC7}, func(t *testing.T, format pixel.Format) {
		for _, size := range [][2]int{{batchBlocks + 19, 1}, {51, batchBlocks/48 + 2}} {
			src := varied(Texels(format), 4*size[0], 4*size[1], 1)
			blocks := encoded(t, src, format, Normal)
			for n := range size[0] * size[1] {
				if !bytes.Equal(blockAt(blocks, n).Pix[:16], encoded(t, blockAt(src, n), format, Normal).Pix[:16]) {
					t.Fatalf("block %d of %v differs when it is encoded alone", n, size)
				}
			}
		}
	})
}
