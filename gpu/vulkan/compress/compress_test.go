package compress_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/vulkan"
	"github.com/texkiln/texkiln/gpu/vulkan/compress"
	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

var fast = texture.Encoding{Quality: recipe.Fast}

// padded returns a surface with room after each row and slice, which holds 0xEE like all of it.
func padded(format pixel.Format, width, height, depth int) texture.Surface {
	s := texture.Surface{Format: format, Width: width, Height: height, Depth: depth, Pitch: format.Pitch(width) + 5}
	s.SlicePitch = s.Pitch*format.Rows(height) + 3
	s.Pix = bytes.Repeat([]byte{0xEE}, s.SlicePitch*depth)
	return s
}

func TestAnySizeAndPitch(t *testing.T) {
	c, formats := open(t), []pixel.Format{pixel.BC4, pixel.ASTC(5, 4, false)}
	if testing.Short() {
		formats = formats[:1]
	}
	for _, format := range formats {
		for _, size := range [][3]int{{1, 1, 1}, {2, 3, 1}, {3, 2, 5}, {4, 4, 1}, {261, 9, 2}, {7, 270, 1}} {
			width, height, depth := size[0], size[1], size[2]
			src, all := padded(blocks.Texels(format), width, height, depth), picture(blocks.Texels(format), width+12, height*depth, greyPatch+1)
			for z := range depth {
				src.Slice(z).CopyFrom(all.Box(12, z*height, 0, width, height, 1))
			}
			got, want := padded(format, width, height, depth), padded(format, width, height, depth)
			must(t, c.Compress(t.Context(), got, src, fast))
			if must(t, blocks.CodecOf(format).Compress(want, src, fast)); !bytes.Equal(got.Pix, want.Pix) {
				t.Errorf("%v of %v differs", format, size)
			}
		}
	}
}

// large returns more blocks than the device holds at once, in rows that do not end where a chunk does.
func large() texture.Surface {
	s, tile := texture.NewSurface(pixel.R8, 2050, 2110, 1), picture(pixel.R8, 205, 211, patchKinds)
	for i := range 100 {
		s.Box(i%10*tile.Width, i/10*tile.Height, 0, tile.Width, tile.Height, 1).CopyFrom(tile)
	}
	return s
}

func TestLargeSurface(t *testing.T) { checkBytes(t, open(t), pixel.BC4, large(), fast) }

func TestCompressInto(t *testing.T) {
	c, top := open(t), large()
	desc := gpu.TextureDesc{Desc: texture.Desc{Format: pixel.BC4, Width: top.Width, Height: top.Height, Depth: 1, Items: 1, Levels: 2}}
	up, err := c.Device().(gpu.Uploader).BeginTexture(desc)
	must(t, err)
	defer up.Cancel()
	mip := top.Box(3, 3, 0, top.Width/2, top.Height/2, 1)
	wants := []texture.Surface{onCPU(t, pixel.BC4, top, fast), onCPU(t, pixel.BC4, mip, fast)}

	// A call that fails must leave its rows to be filled.
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if err := c.CompressInto(ended, up, 0, pixel.BC4, top, fast); !errors.Is(err, context.Canceled) {
		t.Errorf("with an ended context: %v", err)
	}
	const upper = 400
	second := int64(len(wants[0].Pix))
	must(t, c.CompressInto(t.Context(), up, second+int64(upper/4*wants[1].Pitch), pixel.BC4, mip.Box(0, upper, 0, mip.Width, mip.Height-upper, 1), fast))
	must(t, c.CompressInto(t.Context(), up, second, pixel.BC4, mip.Box(0, 0, 0, mip.Width, upper, 1), fast))
	must(t, c.CompressInto(t.Context(), up, 0, pixel.BC4, top, fast))
	if err := open(t).CompressInto(t.Context(), up, 0, pixel.BC4, top, fast); !errors.Is(err, gpu.ErrInvalidArg) {
		t.Errorf("on another device: %v", err)
	}
	made, err := up.Finish()
	must(t, err)
	defer made.Release()
	got, err := gpu.ReadBack(made)
	must(t, err)
	for level, want := range wants {
		if text := differences(got.Surface(0, level), want); text != "" {
			t.Errorf("level %d: %s", level, text)
		}
	}
}

// Lavapipe has one queue, so this cannot show that buffers are shared between families.
func TestAdoptedDeviceWithATransferQueue(t *testing.T) {
	h := open(t).Device().(*vulkan.Device).Handles()
	h.TransferQueue, h.TransferQueueFamily, h.TransferQueueLock = h.Queue, h.QueueFamily, h.QueueLock
	device, err := vulkan.Adopt(h)
	must(t, err)
	defer device.Close()
	c, err := compress.New(device, compress.Options{NoCache: true})
	must(t, err)
	defer c.Close()
	checkBytes(t, c, pixel.BC4S, picture(pixel.R8S, 40, 40, patchKinds), fast)
}

func TestRefusals(t *testing.T) {
	c, rgba := open(t), picture(pixel.RGBA8, 8, 8, patchKinds)
	short, bc1 := rgba, texture.NewSurface(pixel.BC1, 8, 8, 1)
	short.Pix = short.Pix[:len(short.Pix)-1]
	for name, r := range map[string]struct {
		dst, src texture.Surface
		how      texture.Encoding
		want     error
	}{
		"ETC":           {texture.NewSurface(pixel.ETC1, 8, 8, 1), rgba, fast, texture.ErrUnsupported},
		"HDR ASTC":      {texture.NewSurface(pixel.ASTC(4, 4, true), 8, 8, 1), picture(pixel.RGBA16F, 8, 8, 1), fast, texture.ErrUnsupported},
		"other texels":  {texture.NewSurface(pixel.BC5, 8, 8, 1), rgba, fast, texture.ErrUnsupported},
		"another size":  {texture.NewSurface(pixel.BC1, 8, 4, 1), rgba, fast, texture.ErrInvalid},
		"too few bytes": {bc1, short, fast, texture.ErrInvalid},
		"no quality":    {bc1, rgba, texture.Encoding{Quality: recipe.Best + 1}, texture.ErrInvalid},
		"NaN weights":   {bc1, rgba, texture.Encoding{Weights: recipe.Weights{1, float32(math.NaN()), 1}}, texture.ErrInvalid},
	} {
		if err := c.Compress(t.Context(), r.dst, r.src, r.how); !errors.Is(err, r.want) {
			t.Errorf("%s: got %v, want %v", name, err, r.want)
		}
	}
	must(t, c.Close())
	if err := c.Compress(t.Context(), bc1, rgba, fast); !errors.Is(err, gpu.ErrInvalidCall) {
		t.Errorf("after Close: %v", err)
	}
}

func TestEncodersAloneLinkNoShaders(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil || testing.Short() {
		t.Skip("needs the go command, and time")
	}
	program := filepath.Join(t.TempDir(), "program")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, "./testdata/cpuonly").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	symbols, err := exec.CommandContext(t.Context(), "go", "tool", "nm", program).Output()
	must(t, err)
	for name, want := range map[string]bool{"/bc.bc7Plan": true, "/astc.smallPlan": true, "c.shaders": false, "/spirv.": false, "/vk.": false} {
		if strings.Contains(string(symbols), name) != want {
			t.Errorf("the program has %s: %v", name, !want)
		}
	}
}
