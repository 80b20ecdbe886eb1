package codec_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// refusedArt lists the files that are refused, each with words from its message.
var refusedArt = map[string]string{
	"psdtools_4x4_8bit_lab.psd": "Lab mode",
	// Its reference is ImageMagick's own rendering of the layers.
	"psdtools_pixel-layer.psd": "no merged picture",
}

// TestArtistsFiles checks the files that have a reference. The packages exr and tiff give the others to independent decoders.
func TestArtistsFiles(t *testing.T) {
	for _, kind := range []string{"exr", "psd", "ktx1", "tiff"} {
		counts := map[string]int{}
		for _, path := range corpus.Files(t, "more/"+kind+"/*") {
			tex, _, err := load(t, path)
			if words, listed := refusedArt[filepath.Base(path)]; listed {
				if counts["refused"]++; err == nil || !strings.Contains(err.Error(), words) {
					t.Errorf("%s: got error %v, want one with %q", path, err, words)
				}
				t.Logf("%s is refused: %v", filepath.Base(path), err)
				continue
			}
			if err == nil {
				err = checkArt(t, path, tex.Surface(0, 0).Slice(0))
			}
			switch {
			case errors.Is(err, errNoAnswer):
				counts["load"]++
			case err != nil:
				t.Errorf("%s: %v", path, err)
			default:
				counts["match"]++
			}
		}
		t.Logf("%-4s %3d match, %3d load and have no expected result, %d are refused", kind, counts["match"], counts["load"], counts["refused"])
	}
}

func checkArt(t *testing.T, path string, s texture.Surface) error {
	s.Premultiplied = false // the references have what is stored
	if reference, err := os.ReadFile(path + ".want.pfm"); err == nil {
		return checkPFM(t, path, s, reference)
	}
	if _, err := os.Stat(path + ".want.png"); err != nil {
		return errNoAnswer
	}
	got, want := pictureOf(t, s), readReference(t, path+".want.png", texture.Desc{})
	r := rules{visible: true}
	switch {
	case s.Format == pixel.BC1 || s.Format == pixel.BC3:
		r.tolerance = 2 * 257 // decoders interpolate in their own ways
	case s.Format == pixel.RGBA16 || s.Format == pixel.B5G6R5 || strings.Contains(path, "transparent"):
		r.tolerance = 257 // the reference is rounded to eight bits, in its own way
	case s.Format == pixel.LA8: // OpenGL gives luminance back as red
		r.ignored[1], r.ignored[2] = true, true
	}
	return compare(got, want, r)
}

// checkPFM compares colours with a little-endian PFM, whose last row comes first.
func checkPFM(t *testing.T, path string, s texture.Surface, reference []byte) error {
	channels, tolerance := 3, 0.0
	if bytes.HasPrefix(reference, []byte("Pf")) {
		channels = 1
	}
	switch {
	case strings.Contains(path, "dwa"):
		tolerance = 0.003 // a step of a half before DWA's curve, by which OpenEXR's own transforms differ
	case s.Format.Compressed() || strings.Contains(path, "transparentbg"):
		tolerance = 0.0001
	}
	got := alloc.Floats(convert(t, s, pixel.RGBA32F).Pix)
	if !bytes.Contains(reference[:20], fmt.Appendf(nil, "\n%d %d\n", s.Width, s.Height)) {
		return fmt.Errorf("the size is %dx%d", s.Width, s.Height)
	}
	reference = reference[len(reference)-4*channels*s.Width*s.Height:]
	for i := range channels * s.Width * s.Height {
		x, y, c := i/channels%s.Width, s.Height-1-i/channels/s.Width, i%channels
		texel := got[4*(y*s.Width+x):]
		g, want := float64(texel[c]), float64(math.Float32frombits(binary.LittleEndian.Uint32(reference[4*i:])))
		if alpha := float64(texel[3]); filepath.Ext(path) == ".psd" { // the reference has Photoshop's white matte
			g = g*alpha + (1 - alpha)
		}
		if g != want && c < s.Format.ColorChannels() && !(math.Abs(g-want) <= tolerance*max(math.Abs(want), 1)) {
			return fmt.Errorf("channel %d of texel %d,%d is %v, not %v", c, x, y, g, want)
		}
	}
	return nil
}

func TestLackingFormatsAreNamedAndDescribed(t *testing.T) {
	cube := codectest.Random(t, texture.Desc{Format: pixel.BC1, Width: 8, Height: 8, Shape: texture.Cube, Levels: 2})
	for _, c := range []struct {
		kind  codec.Type
		at    int
		field []byte
		name  string
	}{
		{codec.DDS, 84, []byte("ATC "), "ATC"},
		{codec.DDS, 84, build(uint32(73)), "D15S1"},
		{codec.KTX, 28, build(uint32(0x8C02)), "PVRTC"},
		{codec.KTX2, 12, build(uint32(1000054000)), "PVRTC"},
		{codec.KTX2, 12, build(uint32(115)), "R64G64_SFLOAT"},
	} {
		file := encode(t, c.kind, cube, codec.WriteOptions{})
		copy(file[c.at:], c.field)
		_, err := codec.NewReader(codectest.File(file), texture.ReadOptions{})
		lacking, ok := errors.AsType[*texture.FormatError](err)
		if !ok || !errors.Is(err, texture.ErrUnsupported) || lacking.File != c.kind.String() || lacking.Summary() != "8x8 "+c.name+" cube, 2 levels" {
			t.Errorf("%s in a %v gives %+v", c.name, c.kind, lacking)
		}
	}
}
