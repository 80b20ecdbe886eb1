package codec_test

import (
	"crypto/md5"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// refused lists the files that are refused, each with words from its message.
var refused = map[string]string{
	"jpeg/mozjpeg/testimgari.jpg": "arithmetic-coded",
}

// differing lists the files that load, but not as their expected result, each with the reason.
var differing = map[string]string{
	"bmp/bmpsuite/q_rgb24prof2.bmp":                 "its colour profile, which swaps red and green, is not applied",
	"tga/image-rs/b5-attrib.tga":                    "its declared alpha bit is kept, as D3DX keeps it; the reference drops it",
	"dds/image-dds/uncompressed_DX9_R8G8_UNORM.dds": "its header says luminance and alpha; the reference takes them for red and green",
}

var errNoAnswer = errors.New("no expected result")

func TestCorpus(t *testing.T) {
	root := corpus.Dir(t)
	counts := map[string]map[string]int{}
	for _, kind := range []string{"bmp", "dds", "dib", "hdr", "jpeg", "pfm", "png", "pnm", "tga"} {
		counts[kind] = map[string]int{}
		for _, path := range corpus.Files(t, kind+"/*/*") {
			name := filepath.ToSlash(strings.TrimPrefix(path, filepath.Clean(root)+string(filepath.Separator)))
			counts[kind][judge(t, name, path)]++
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		c := counts[kind]
		t.Logf("%-4s %3d match, %3d load and have no expected result, %d differ, %d are refused", kind, c["match"], c["load"], c["differ"], c["refused"])
	}
}

func judge(t *testing.T, name, path string) string {
	tex, srgb, err := load(t, path)
	if words, listed := refused[name]; listed || err != nil {
		if err == nil || !listed || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got error %v, want one with %q", name, err, words)
		}
		t.Logf("%s is refused: %v", name, err)
		return "refused"
	}
	if err = checkTable(t, path, tex, srgb); errors.Is(err, errNoAnswer) {
		err = checkPictures(t, path, tex)
	}
	switch reason, listed := differing[name]; {
	case errors.Is(err, errNoAnswer):
		return "load"
	case err == nil && listed:
		t.Errorf("%s matches, but is listed as differing", name)
	case listed:
		t.Logf("%s differs: %s", name, reason)
		return "differ"
	case err != nil:
		t.Errorf("%s (%v): %v", name, tex.Desc, err)
		return "differ"
	}
	return "match"
}

func load(t testing.TB, path string) (tex *texture.Texture, srgb bool, err error) {
	r, err := codec.OpenFile(path, texture.ReadOptions{})
	if err != nil {
		return nil, false, err
	}
	defer r.Close()
	tex, err = texture.ReadAll(t.Context(), r)
	return tex, r.SRGB(), err
}

func convert(t *testing.T, src texture.Surface, format pixel.Format) texture.Surface {
	t.Helper()
	dst := texture.NewSurface(format, src.Width, src.Height, src.Depth)
	if err := pipeline.Blit(t.Context(), dst, src, pipeline.Pass{}, 1); err != nil {
		t.Fatalf("%v to %v: %v", src.Format, format, err)
	}
	return dst
}

// checkTable compares a texture with its row in the folder's table of shapes and hashes.
func checkTable(t *testing.T, path string, tex *texture.Texture, srgb bool) error {
	table, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "EXPECTED.tsv"))
	_, row, found := strings.Cut(string(table), "\n"+filepath.Base(path)+"\t")
	if !found {
		return errNoAnswer
	}
	fields := strings.Fields(row)
	dxgi, hash, note := fields[6], fields[7], fields[8]
	if got, want := fmt.Sprint(tex.Width, tex.Height, tex.Depth, tex.Items, tex.Levels, tex.Shape), strings.Join(fields[:6], " "); got != want {
		return fmt.Errorf("the shape is %s, not %s", got, want)
	}
	if srgb != strings.HasSuffix(dxgi, "_SRGB") {
		return fmt.Errorf("SRGB is %t for %s", srgb, dxgi)
	}
	// The table has no names for Direct3D 9's luminance and premultiplied formats.
	named := map[pixel.Format]pixel.Format{pixel.L8: pixel.R8, pixel.LA8: pixel.RG8, pixel.L16: pixel.R16, pixel.DXT2: pixel.BC2, pixel.DXT4: pixel.BC3}
	want, _ := pixel.Parse(dxgi)
	var data []byte
	switch {
	case dxgi == "R1_UNORM":
		data = packBits(t, path, tex.Surface(0, 0))
	case want == tex.Format || want == named[tex.Format]:
		data = tex.Data
	case note == "as-stored":
		return fmt.Errorf("the format is not %s", dxgi)
	case tex.Format == pixel.U5V5L6 || tex.Format == pixel.UVW10A2:
		data = unsignBumps(tex)
	default:
		for level := range tex.Levels {
			data = append(data, convert(t, tex.Surface(0, level), want.WithSRGB(false)).Pix...)
		}
	}
	if got := fmt.Sprintf("%x", md5.Sum(data)); got != hash {
		return fmt.Errorf("the MD5 as %s is %s, not %s", dxgi, got, hash)
	}
	return nil
}

// packBits stores a bit for each texel. The bits that pad each row come from the file.
func packBits(t *testing.T, path string, s texture.Surface) []byte {
	pitch := (s.Width + 7) / 8
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	data = data[len(data)-pitch*s.Height:]
	for y := range s.Height {
		for x, texel := range s.Row(y, 0) {
			bit, b := byte(0x80)>>(x%8), &data[y*pitch+x/8]
			*b = *b&^bit | texel&bit
		}
	}
	return data
}

// unsignBumps stores two bump formats as the table's source does: each signed field
// gets half its range added, and L6V5U5 becomes the bytes L, U, V, 255.
func unsignBumps(tex *texture.Texture) (data []byte) {
	le := binary.LittleEndian
	for texel := range slices.Chunk(tex.Data, tex.Format.Pitch(1)) {
		if tex.Format == pixel.UVW10A2 {
			data = le.AppendUint32(data, le.Uint32(texel)^0x20080200)
			continue
		}
		word := le.Uint16(texel) ^ 0x210
		u, v, l := byte(word&31), byte(word>>5&31), byte(word>>10)
		data = append(data, l<<2|l>>4, u<<3|u>>2, v<<3|v>>2, 255)
	}
	return data
}
