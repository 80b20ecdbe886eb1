package astc_test

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/texkiln/texkiln/astc"
	"github.com/texkiln/texkiln/internal/devicetest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// footprints returns the linear LDR format of each.
func footprints() (all []pixel.Format) {
	for f := pixel.ASTC4x4; f.IsASTC(); f++ {
		if !f.IsFloat() && !f.Info().SRGB {
			all = append(all, f)
		}
	}
	return all
}

func sides(f pixel.Format) (width, height int) { return f.Info().BlockWidth, f.Info().BlockHeight }

func hdrOf(f pixel.Format) pixel.Format {
	width, height := sides(f)
	return pixel.ASTC(width, height, true)
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 16)) }

func fill(r *rand.Rand, b []byte) {
	for i := range b {
		b[i] = byte(r.Uint32())
	}
}

func decode(t testing.TB, blocks texture.Surface) texture.Surface {
	t.Helper()
	texels := texture.NewSurface(astc.Texels(blocks.Format), blocks.Width, blocks.Height, blocks.Depth)
	if err := astc.Decode(texels, blocks); err != nil {
		t.Fatal(err)
	}
	return texels
}

// astcenc has Arm's program decode blocks, in the operation mode of their format.
func astcenc(t *testing.T, blocks texture.Surface) []byte {
	t.Helper()
	program, err := exec.LookPath("astcenc")
	if err != nil {
		devicetest.Unavailable(t, err)
	}
	width, height := sides(blocks.Format)
	file := []byte{0x13, 0xAB, 0xA1, 0x5C, byte(width), byte(height), 1}
	for _, n := range []int{blocks.Width, blocks.Height, 1} {
		file = append(file, byte(n), byte(n>>8), byte(n>>16))
	}
	dir := t.TempDir()
	in, out := filepath.Join(dir, "in.astc"), filepath.Join(dir, "out.dds")
	if err := os.WriteFile(in, append(file, blocks.Pix...), 0o600); err != nil {
		t.Fatal(err)
	}
	mode := "-dl"
	if blocks.Format.IsFloat() {
		mode = "-dH"
	} else if blocks.Format.Info().SRGB {
		mode = "-ds"
	}
	if output, err := exec.Command(program, mode, in, out, "-j", "1", "-silent").CombinedOutput(); err != nil {
		t.Fatalf("astcenc: %v: %s", err, output)
	}
	if file, err = os.ReadFile(out); err != nil {
		t.Fatal(err)
	}
	// It leaves out alpha, or colour, if a picture has none: the tests' pictures have both.
	size := astc.Texels(blocks.Format).Pitch(blocks.Width) * blocks.Height
	if header := len(file) - size; header != 128 && header != 148 {
		t.Fatalf("astcenc wrote %d bytes for texels of %d", len(file), size)
	}
	return file[len(file)-size:]
}

// blockAt describes the block that a byte of the decoded texels comes from.
func blockAt(blocks texture.Surface, at int) string {
	width, height := sides(blocks.Format)
	size := astc.Texels(blocks.Format).Pitch(1)
	x, y := at/size%blocks.Width, at/size/blocks.Width
	b := blocks.Pix[y/height*blocks.Pitch+x/width*16:]
	return fmt.Sprintf("%v block %016x%016x, texel %d,%d, byte %d", blocks.Format,
		binary.LittleEndian.Uint64(b[8:]), binary.LittleEndian.Uint64(b), x%width, y%height, at%size)
}
