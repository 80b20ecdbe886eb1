package codec_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A picture is straight red, green, blue and alpha, from 0 to 65535.
type picture struct {
	width, height int
	samples       []int
}

func pictureOf(t *testing.T, s texture.Surface) picture {
	p := picture{s.Width, s.Height, make([]int, 4*s.Width*s.Height)}
	pix := convert(t, s, pixel.RGBA16).Pix
	for i := range p.samples {
		p.samples[i] = int(binary.LittleEndian.Uint16(pix[2*i:]))
	}
	return p
}

func pictureOfImage(img image.Image) picture {
	p := picture{width: img.Bounds().Dx(), height: img.Bounds().Dy()}
	for i := range p.width * p.height {
		switch c := img.At(i%p.width, i/p.width).(type) {
		case color.NRGBA:
			p.samples = append(p.samples, 257*int(c.R), 257*int(c.G), 257*int(c.B), 257*int(c.A))
		case color.NRGBA64:
			p.samples = append(p.samples, int(c.R), int(c.G), int(c.B), int(c.A))
		default:
			r, g, b, a := c.RGBA()
			p.samples = append(p.samples, int(r), int(g), int(b), int(a))
		}
	}
	return p
}

// checkPictures compares a texture with the references beside its file, of which one must match.
func checkPictures(t *testing.T, path string, tex *texture.Texture) error {
	err := errNoAnswer
	references, _ := filepath.Glob(path + ".want*")
	for _, reference := range references {
		if strings.HasSuffix(reference, ".tiff") {
			return checkFloats(t, reference, tex)
		}
		want := readReference(t, reference, tex.Desc)
		if tex.Shape == texture.Cube {
			want = frontOfCross(want)
		}
		got := pictureOf(t, tex.Surface(tex.Shape.Faces()*4/6, 0).Slice(0))
		r := rulesFor(path, tex.Format)
		if strings.Contains(path, "BC3n_Normals") { // X is in alpha, and the reference computes Z
			for texel := range slices.Chunk(got.samples, 4) {
				texel[0] = texel[3]
			}
			r.ignored[2], r.ignored[3] = true, true
		}
		if err = compare(got, want, r); err == nil {
			break
		}
	}
	return err
}

// frontOfCross returns the face +Z of a cube that is drawn as a cross of four by three.
func frontOfCross(cross picture) picture {
	n := cross.width / 4
	face := picture{width: n, height: n}
	for y := n; y < 2*n; y++ {
		face.samples = append(face.samples, cross.samples[4*(y*cross.width+n):][:4*n]...)
	}
	return face
}

func readReference(t *testing.T, path string, d texture.Desc) picture {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	p := picture{width: d.Width, height: d.Height}
	switch filepath.Ext(path) {
	case ".jpg": // of a BMP that wraps the same; the JPEG files hold our decoder to libjpeg's
		var tex *texture.Texture
		if tex, _, err = load(t, path); err == nil {
			p = pictureOf(t, tex.Surface(0, 0))
		}
	case ".png":
		var img image.Image
		if img, err = png.Decode(bytes.NewReader(data)); err == nil {
			p = pictureOfImage(img)
		}
	case ".json":
		err = json.Unmarshal(data, &p.samples)
		for i := 0; !strings.HasSuffix(path, "16.png.want.json") && i < len(p.samples); i++ {
			p.samples[i] *= 257
		}
	default:
		p.samples = binaryMap(data, d.Width*d.Height)
	}
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	return p
}

// binaryMap reads the samples at the end of a P4 with whole bytes to a row, a 16-bit P5 or an 8-bit P6.
func binaryMap(data []byte, texels int) (samples []int) {
	last := func(n int) []byte { return data[len(data)-n:] }
	for i := range 3 * texels {
		switch data[1] {
		case '4':
			samples = append(samples, 65535*int(^last(texels / 8)[i/3/8]>>(7-i/3%8)&1))
		case '5':
			samples = append(samples, int(binary.BigEndian.Uint16(last(2 * texels)[i/3*2:])))
		default:
			samples = append(samples, 257*int(last(3 * texels)[i]))
		}
		if i%3 == 2 {
			samples = append(samples, 65535)
		}
	}
	return samples
}

// rules say how closely a picture must match.
type rules struct {
	tolerance int     // out of 65535
	ignored   [4]bool // channels that each reference shows in its own way
	visible   bool    // only colour whose alpha is not zero counts
}

func rulesFor(path string, f pixel.Format) rules {
	r := rules{visible: strings.Contains(path, "q_rgba") || f == pixel.DXT2}
	info := f.Info()
	if slices.ContainsFunc(info.Channels[:], func(c pixel.Channel) bool { return c.Bits != 0 && c.Bits != 8 }) ||
		strings.Contains(path, "rgb16-") || strings.Contains(path, "b5-") {
		r.tolerance = 257 // the reference is rounded to eight bits, in its own way
	}
	if filepath.Ext(path) == ".png" {
		r.tolerance = 0
	}
	if filepath.Ext(path) != ".dds" {
		return r
	}
	if info.Class != pixel.Plain && info.Class != pixel.Luminance || info.Channels[0].Kind == pixel.Snorm || strings.Contains(path, "RXGB") {
		r.tolerance = 2 * 257
	}
	for c := 0; c < 3 && info.Class != pixel.Luminance; c++ {
		r.ignored[c] = info.Channels[c].Kind == pixel.Absent
	}
	return r
}

func compare(got, want picture, r rules) error {
	if got.width != want.width || len(got.samples) != len(want.samples) {
		return fmt.Errorf("the size is %dx%d, not %dx%d", got.width, got.height, want.width, want.height)
	}
	worst, at := 0, 0
	for i, g := range got.samples {
		if r.visible && i%4 < 3 && want.samples[i|3] == 0 {
			continue
		}
		if d := max(g-want.samples[i], want.samples[i]-g); d > worst && !r.ignored[i%4] {
			worst, at = d, i&^3
		}
	}
	if worst > r.tolerance {
		return fmt.Errorf("texel %d,%d is %v, not %v", at/4%got.width, at/4/got.width, got.samples[at:at+4], want.samples[at:at+4])
	}
	return nil
}

// checkFloats compares a Radiance picture with a TIFF of floats, whose source leaves
// out the half step that we add to each mantissa.
func checkFloats(t *testing.T, reference string, tex *texture.Texture) error {
	want := floatTIFF(t, reference, tex.Width, tex.Height)
	for i := range tex.Width * tex.Height {
		texel := want[3*i:][:3]
		_, exponent := math.Frexp(float64(slices.Max(texel)))
		for c, w := range texel {
			if slices.Max(texel) > 0 {
				w += float32(math.Ldexp(0.5, exponent-8))
			}
			if got := math.Float32frombits(binary.LittleEndian.Uint32(tex.Data[16*i+4*c:])); got != w {
				return fmt.Errorf("channel %d of texel %d is %v, not %v", c, i, got, w)
			}
		}
	}
	return nil
}

// floatTIFF reads RGB floats from deflated strips that follow the header. Each row
// is four planes of bytes, the most significant first, stored as differences.
func floatTIFF(t *testing.T, path string, width, height int) (samples []float32) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var plain bytes.Buffer
	n := 3 * width
	for file := bytes.NewReader(data[8:]); plain.Len() < 4*n*height; {
		strip, err := zlib.NewReader(file)
		if err == nil {
			_, err = plain.ReadFrom(strip)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for row := range slices.Chunk(plain.Bytes(), 4*n) {
		for i := 3; i < len(row); i++ {
			row[i] += row[i-3]
		}
		for i := range n {
			samples = append(samples, math.Float32frombits(binary.BigEndian.Uint32([]byte{row[i], row[n+i], row[2*n+i], row[3*n+i]})))
		}
	}
	return samples
}
