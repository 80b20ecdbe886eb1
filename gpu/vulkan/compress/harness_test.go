package compress_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/vulkan"
	"github.com/texkiln/texkiln/gpu/vulkan/compress"
	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/internal/devicetest"
	"github.com/texkiln/texkiln/internal/vk/vktest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

var qualities = []recipe.Quality{recipe.Fast, recipe.Normal, recipe.Best}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open returns a compressor on which any message from the validation layer fails the test.
func open(t testing.TB) *compress.Compressor {
	t.Helper()
	return openWith(t, vulkan.Options{Validation: vktest.Validation(t)}, compress.Options{NoCache: true, Exact: *exact})
}

func openWith(t testing.TB, which vulkan.Options, opts compress.Options) *compress.Compressor {
	t.Helper()
	device, err := vulkan.Open(which)
	if errors.Is(err, gpu.ErrNotAvailable) {
		devicetest.Unavailable(t, err)
	}
	must(t, err)
	t.Cleanup(func() { must(t, device.Close()) })
	c, err := compress.New(device, opts)
	must(t, err)
	t.Cleanup(func() { must(t, c.Close()) })
	return c
}

// The kinds of patch that a picture can have.
const (
	flatPatch = iota
	greyPatch
	colorPatch
	greyAlphaPatch
	colorAlphaPatch
	greyCutOutPatch
	colorCutOutPatch
	patchKinds
)

// picture returns patches of 12x12 texels, of the first so many kinds. Each has up to three ramps, with some noise.
func picture(format pixel.Format, width, height, kinds int) texture.Surface {
	s, size := texture.NewSurface(format, width, height, 1), format.Pitch(1)
	for y := range height {
		for x := range width {
			patch := y/12*(width/12+1) + x/12
			r, grain := rand.New(rand.NewPCG(uint64(patch), 1)), rand.New(rand.NewPCG(uint64(x), uint64(y)))
			kind, noise := patch%kinds, []int{1, 1, 3, 12, 90}[r.IntN(5)]
			for range 5 * ((x%12*r.IntN(4) + y%12*r.IntN(4)) / 7 % 3) {
				r.Uint64() // so that each region has its own ramps
			}
			var texel [8]byte
			for c := range 4 {
				n := int(r.Uint32())
				texel[c] = byte(min(max(n&255+(n>>8&15-8)*(x%12)+(n>>12&7-4)*(y%12)+grain.IntN(noise), 0), 255))
			}
			switch {
			case kind == flatPatch:
				texel = [8]byte{byte(patch), 200, 7, byte(255 - patch)}
			case kind == greyPatch || kind == colorPatch:
				texel[3] = 255
			case kind >= greyCutOutPatch:
				texel[3] = byte(min(max(4*int(texel[3])-400, 0), 255))
			}
			if kind%2 == 1 {
				texel[1], texel[2] = texel[0], texel[0]
			}
			if size == 8 { // halves of either sign, up to infinity and NaN
				texel = [8]byte{texel[3], texel[0], texel[3], texel[1], texel[3], texel[2]}
			}
			copy(s.Row(y, 0)[x*size:], texel[:size])
		}
	}
	return s
}

func onCPU(t testing.TB, format pixel.Format, src texture.Surface, how texture.Encoding) texture.Surface {
	t.Helper()
	want := texture.NewSurface(format, src.Width, src.Height, src.Depth)
	must(t, blocks.CodecOf(format).Compress(want, src, how))
	return want
}

// differences says which blocks differ, or is empty.
func differences(got, want texture.Surface) string {
	size, first, count := want.Format.Pitch(1), 0, 0
	for at := len(want.Pix) - size; at >= 0; at -= size {
		if !bytes.Equal(got.Pix[at:at+size], want.Pix[at:at+size]) {
			first, count = at, count+1
		}
	}
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %d blocks differ; block %d is %x, want %x", count, len(want.Pix)/size, first/size, got.Pix[first:first+size], want.Pix[first:first+size])
}

// checkBytes compresses on the device and on the CPU.
func checkBytes(t testing.TB, c *compress.Compressor, format pixel.Format, src texture.Surface, how texture.Encoding) {
	t.Helper()
	got := texture.NewSurface(format, src.Width, src.Height, src.Depth)
	err := c.Compress(t.Context(), got, src, how)
	if text := differences(got, onCPU(t, format, src, how)); err != nil || text != "" {
		t.Errorf("%v from %dx%d %v with %+v: %s (error: %v)", format, src.Width, src.Height, src.Format, how, text, err)
	}
}
