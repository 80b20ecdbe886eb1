package texkiln_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/inspect"
	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/internal/devicetest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var big = binary.BigEndian

func fixed(kind string, values ...float64) []byte {
	b := []byte(kind)
	for _, v := range values {
		b = big.AppendUint32(b, uint32(int32(math.Round(v*65536))))
	}
	return b
}

func parametric(kind byte, values ...float64) []byte {
	return fixed("para\x00\x00\x00\x00\x00"+string(kind)+"\x00\x00", values...)
}

// The columns are those that the makers of these spaces publish, under D50.
var (
	adobeColumns = [3][3]float64{{0.60974, 0.31111, 0.01947}, {0.20528, 0.62567, 0.06087}, {0.14919, 0.06322, 0.74457}}
	p3Columns    = [3][3]float64{{0.51512, 0.24120, -0.00105}, {0.29198, 0.69225, 0.04189}, {0.15710, 0.06657, 0.78407}}
	srgbColumns  = [3][3]float64{{0.43607, 0.22249, 0.01392}, {0.38515, 0.71687, 0.09708}, {0.14307, 0.06061, 0.71410}}
	srgbCurve    = parametric(3, 2.4, 1/1.055, 0.055/1.055, 1/12.92, 0.04045)
)

// iccProfile lays a display's profile out as ICC.1 does. A nil curve leaves its tag out.
func iccProfile(space string, columns [3][3]float64, curves ...[]byte) []byte {
	tags := [][2][]byte{
		{[]byte("desc"), append([]byte("desc\x00\x00\x00\x00\x00\x00\x00\x05Test\x00"), make([]byte, 79)...)},
		{[]byte("wtpt"), fixed("XYZ \x00\x00\x00\x00", 0.9642, 1, 0.8249)},
	}
	for c, letter := range []string{"r", "g", "b"} {
		tags = append(tags, [2][]byte{[]byte(letter + "XYZ"), fixed("XYZ \x00\x00\x00\x00", columns[c][:]...)})
		if curve := curves[c%len(curves)]; curve != nil {
			tags = append(tags, [2][]byte{[]byte(letter + "TRC"), curve})
		}
	}
	header := make([]byte, 128)
	copy(header[8:], "\x04\x00\x00\x00mntr"+space+"XYZ ")
	copy(header[36:], "acsp")
	copy(header[68:], fixed("", 0.9642, 1, 0.8249))
	table, data := big.AppendUint32(nil, uint32(len(tags))), []byte{}
	for _, tag := range tags {
		table = big.AppendUint32(big.AppendUint32(append(table, tag[0]...), uint32(132+12*len(tags)+len(data))), uint32(len(tag[1])))
		data = append(append(data, tag[1]...), make([]byte, -len(tag[1])&3)...)
	}
	profile := slices.Concat(header, table, data)
	big.PutUint32(profile, uint32(len(profile)))
	return profile
}

// pngWith saves a PNG with one more chunk after its header.
func pngWith(t *testing.T, name string, src *texture.Texture, kind string, data []byte) string {
	var file bytes.Buffer
	if err := texkiln.Encode(t.Context(), &file, codec.PNG, src, texkiln.SaveOptions{}); err != nil {
		t.Fatal(err)
	}
	chunk := append(big.AppendUint32(nil, uint32(len(data))), append([]byte(kind), data...)...)
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, slices.Insert(file.Bytes(), 33, big.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))...), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func iCCP(profile []byte) []byte {
	data := bytes.NewBufferString("name\x00\x00")
	w := zlib.NewWriter(data)
	_, _ = w.Write(profile)
	_ = w.Close()
	return data.Bytes()
}

func loaded(t *testing.T, path string, opts texkiln.Options) (texels []rgba, report texkiln.Report) {
	t.Helper()
	opts.MipLevels, opts.Report = 1, func(r texkiln.Report) { report = r }
	out, err := texkiln.Load(t.Context(), path, opts)
	if err != nil {
		t.Fatal(err)
	}
	return stored(t, out, 0), report
}

func checkNear(t *testing.T, name string, got, want []rgba, slack int) {
	t.Helper()
	for i := range want {
		if !near(got[i], want[i], slack) {
			t.Errorf("%s: texel %d is %v, want %v", name, i, got[i], want[i])
			return
		}
	}
}

func colorCube() *texture.Texture {
	return paint(256, 128, func(x, y int) rgba { return rgba{uint8(x), uint8(y % 16 * 17), uint8((y/16*36 + x%4) % 256), 255} })
}

// Pillow calls lcms2, and also writes the profile into the other kinds of file.
const lcms = `
import io, sys
from PIL import Image, ImageCms
path = sys.argv[1]
image = Image.open(path)
profile = image.info["icc_profile"]
for kind in ("webp", "jpg", "tif"):
    image.save(path + "." + kind, icc_profile=profile, lossless=True, quality=100, subsampling=0) if kind != "tif" else image.save(path + ".tif", icc_profile=profile)
ImageCms.profileToProfile(image, io.BytesIO(profile), ImageCms.createProfile("sRGB"), renderingIntent=1).save(path + ".want.bmp")
`

func TestProfilesAreWithinOneOfLcms(t *testing.T) {
	if err := exec.CommandContext(t.Context(), "/usr/bin/python3", "-c", "import PIL.ImageCms").Run(); err != nil {
		devicetest.Unavailable(t, err)
	}
	table := big.AppendUint32([]byte("curv\x00\x00\x00\x00"), 300)
	for i := range 300 {
		table = big.AppendUint16(table, uint16(65535*math.Pow(float64(i)/299, 1.5)))
	}
	for name, profile := range map[string][]byte{
		"Adobe RGB":      iccProfile("RGB ", adobeColumns, []byte("curv\x00\x00\x00\x00\x00\x00\x00\x01\x02\x33")),
		"Display P3":     iccProfile("RGB ", p3Columns, srgbCurve),
		"a table":        iccProfile("RGB ", srgbColumns, table),
		"a curve apiece": iccProfile("RGB ", p3Columns, parametric(1, 2, 1.1, -0.1), parametric(2, 2, 0.9, 0.05, 0.0975), parametric(4, 2, 0.9, 0.1, 0.3, 0.1, 0, 0.0061)),
	} {
		path := pngWith(t, "a.png", colorCube(), "iCCP", iCCP(profile))
		if out, err := exec.CommandContext(t.Context(), "/usr/bin/python3", "-c", lcms, path).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", name, err, out)
		}
		want, _ := loaded(t, path+".want.bmp", texkiln.Options{})
		cputest.EachPath(t, func(t *testing.T) {
			for _, file := range []string{path, path + ".webp", path + ".tif"} {
				got, _ := loaded(t, file, texkiln.Options{})
				checkNear(t, name+" in "+filepath.Base(file), got, want, 1)
			}
		})
		deep, _ := loaded(t, pngWith(t, "deep.png", convert(t, colorCube(), texkiln.Options{Format: pixel.RGBA16}), "iCCP", iCCP(profile)), texkiln.Options{})
		checkNear(t, name+" in 16 bits", deep, want, 1)
		// A JPEG's texels are its own, so they get the profile by way of a PNG.
		raw, _ := texkiln.Load(t.Context(), path+".jpg", texkiln.Options{Kind: texkiln.Data})
		want, _ = loaded(t, pngWith(t, "b.png", raw, "iCCP", iCCP(profile)), texkiln.Options{})
		got, _ := loaded(t, path+".jpg", texkiln.Options{})
		checkNear(t, name+" in a JPEG", got, want, 0)
	}
}

func TestProfilesInTheCorpus(t *testing.T) {
	for _, path := range corpus.Files(t, "more/icc/*") {
		if _, err := os.Stat(path + ".want.png"); err == nil {
			got, _ := loaded(t, path, texkiln.Options{})
			want, _ := loaded(t, path+".want.png", texkiln.Options{Kind: texkiln.Data})
			checkNear(t, path, got, want, 1)
		}
	}
}

func TestCodedSpacesAreConvertedOrKept(t *testing.T) {
	want, _ := loaded(t, pngWith(t, "a.png", colorCube(), "iCCP", iCCP(iccProfile("RGB ", p3Columns, srgbCurve))), texkiln.Options{})
	coded := pngWith(t, "a.png", colorCube(), "cICP", []byte{12, 13, 0, 1})
	got, _ := loaded(t, coded, texkiln.Options{})
	checkNear(t, "cICP", got, want, 1)
	opened, err := texkiln.Open(coded)
	if err != nil {
		t.Fatal(err)
	}
	got, _ = loaded(t, save(t, "a.tga", opened), texkiln.Options{})
	checkNear(t, "opened and saved", got, want, 1)

	opened.Notes.Origin, opened.Notes.Curve, opened.Notes.Space.Transfer = texture.TextureFile, texkiln.CurveSRGB, 0
	again, err := texkiln.Load(t.Context(), save(t, "p3.ktx2", opened), texkiln.Options{For: "ktx2"})
	if err != nil {
		t.Fatal(err)
	}
	checkNear(t, "KTX2 to KTX2", stored(t, again, 0), stored(t, colorCube(), 0), 0)
	got, _ = loaded(t, save(t, "again.ktx2", again), texkiln.Options{})
	checkNear(t, "and then to sRGB", got, want, 1)

	again.Format, again.Notes.Curve, again.Notes.Kind = pixel.RGBA8, texkiln.CurveNone, texkiln.Data
	linear, err := texkiln.Open(save(t, "linear.ktx2", again))
	if err != nil || linear.Notes.Space != opened.Notes.Space {
		t.Errorf("under a linear tag, the primaries were not kept (error: %v)", err)
	}
}

func TestANarrowRangeIsWidened(t *testing.T) {
	// 125 lies 109/219 of the way from black to white.
	src := paint(3, 1, func(x, _ int) rgba { return []rgba{{16, 235, 125, 255}, {0, 255, 17, 255}, {60, 200, 234, 255}}[x] })
	got, _ := loaded(t, pngWith(t, "a.png", src, "cICP", []byte{1, 13, 0, 0}), texkiln.Options{Kind: texkiln.Color})
	checkNear(t, "cICP", got, []rgba{{0, 255, 127, 255}, {0, 255, 1, 255}, {51, 214, 254, 255}}, 1)
}

func TestALogarithmicKTX2IsWarnedOf(t *testing.T) {
	const sLog, acesCC, transferAt = 5, 16, 14 // in the Khronos Data Format Specification
	path := save(t, "a.ktx2", flat(4, 4, white))
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, transfer := range []byte{sLog, acesCC} {
		file[binary.LittleEndian.Uint32(file[48:])+transferAt] = transfer
		if err := os.WriteFile(path, file, 0o666); err != nil {
			t.Fatal(err)
		}
		if _, report := loaded(t, path, texkiln.Options{}); len(report.Warnings) != 1 || report.Warnings[0].Cause != texkiln.IgnoredProfile {
			t.Errorf("transfer function %d gave %+v", transfer, report.Warnings)
		}
	}
}

func TestAComparisonFollowsTheProfile(t *testing.T) {
	// By the two spaces' matrices, this colour of Display P3 is 215, 93, 31 in sRGB.
	p3, err := texkiln.Open(pngWith(t, "a.png", flat(8, 8, rgba{200, 100, 50, 255}), "cICP", []byte{12, 13, 0, 1}))
	if err != nil {
		t.Fatal(err)
	}
	got, err := inspect.Compare(t.Context(), p3, flat(8, 8, rgba{215, 93, 31, 255}), inspect.CompareOptions{})
	if err != nil || got.All.MaxError > 1.01/255 {
		t.Errorf("got %+v (error: %v)", got.All, err)
	}
}

func TestAKeyMatchesBeforeTheProfile(t *testing.T) {
	for _, format := range []pixel.Format{pixel.RGB8, pixel.RGBA16} {
		src := convert(t, checker(2, rgba{200, 100, 50, 255}, rgba{99, 99, 99, 255}), texkiln.Options{Format: format})
		out, err := texkiln.Load(t.Context(), pngWith(t, "a.png", src, "cICP", []byte{12, 13, 0, 1}), texkiln.Options{ColorKey: 0xFFC86432})
		if err != nil {
			t.Fatal(err)
		}
		// Display P3 has the greys of sRGB.
		checkNear(t, format.String(), stored(t, out, 1), []rgba{{99, 99, 99, 128}}, 1)
	}
}

func TestProfilesThatChangeNothing(t *testing.T) {
	adobe := iCCP(iccProfile("RGB ", adobeColumns, parametric(0, 2.2)))
	for warning, c := range map[string]struct {
		name, kind string
		data       []byte
	}{
		"":                    {"a.png", "iCCP", iCCP(iccProfile("RGB ", srgbColumns, srgbCurve))},
		" ":                   {"a_orm.png", "iCCP", adobe},
		"  ":                  {"a.png", "gAMA", []byte{0, 1, 0x86, 0xA0}},
		`CMYK profile "Test"`: {"a.png", "iCCP", iCCP(iccProfile("CMYK", srgbColumns, srgbCurve))},
		"not a matrix":        {"a.png", "iCCP", iCCP(iccProfile("RGB ", srgbColumns, nil))},
		"damaged":             {"a.png", "iCCP", adobe[:40]},
		"PQ":                  {"a.png", "cICP", []byte{9, 16, 0, 1}},
	} {
		got, report := loaded(t, pngWith(t, c.name, colorCube(), c.kind, c.data), texkiln.Options{})
		checkNear(t, warning, got, stored(t, colorCube(), 0), 0)
		warned := len(report.Warnings) == 1 && report.Warnings[0].Cause == texkiln.IgnoredProfile && strings.Contains(report.Warnings[0].Text, warning)
		if silent := strings.TrimSpace(warning) == ""; silent && report.Warnings != nil || !silent && !warned {
			t.Errorf("%q: got %+v", warning, report.Warnings)
		}
	}
}

func FuzzProfile(f *testing.F) {
	f.Add(iccProfile("RGB ", p3Columns, srgbCurve, parametric(0, 2.2), []byte("curv\x00\x00\x00\x00\x00\x00\x00\x02\x00\x00\xFF\xFF")))
	f.Fuzz(func(t *testing.T, profile []byte) {
		src := noise(4, 4)
		src.Notes.Space.Profile = string(profile)
		for i, texel := range stored(t, convert(t, src, texkiln.Options{Kind: texkiln.Color}), 0) {
			if texel[3] != src.Data[4*i+3] {
				t.Fatal("a profile changed alpha")
			}
		}
	})
}
