package main

import (
	"bytes"
	"encoding/binary"
	"image/color"
	"maps"
	"os"
	"strings"
	"testing"
)

// texture writes a 64x32 file with detail, and returns its bytes.
func (s *shell) texture(path, flags string) []byte {
	s.Helper()
	s.paint("source.png", 64, 32, func(x, y int) color.NRGBA { return color.NRGBA{uint8(4 * x), uint8(x * y * 37), uint8(8 * y), 255} })
	s.run(0, "convert source.png --quality fast -o made/"+path+" "+flags)
	data := s.read("made/" + path)
	s.write(path, data)
	return data
}

func TestHalvingInPlaceCopiesLevelsAndTheHeader(t *testing.T) {
	s := start(t)
	for name, c := range map[string]struct {
		flags       string
		header, top int // their bytes
	}{
		"mod/Rock.DDS": {"-f bc1", 128, 64 * 32 / 2}, "mod/tagged.dds": {"-f bc7-srgb", 148, 64 * 32},
		"mod/long.dds": {"-f bc3 --header dx10", 148, 64 * 32}, "mod/doom.dds": {"--rxgb", 128, 64 * 32},
		"mod/a_n.dds": {"-f bc5 --dialect texconv", 128, 64 * 32},
	} {
		old := s.texture(name, c.flags)
		copy(old[48:], "my tool")
		s.write(name, old)
		if s.run(0, "convert mod --in-place --max-size 32", "1 file converted"); strings.Contains(s.err, "warning") {
			t.Errorf("%s: %s", name, s.err)
		}
		want := append(bytes.Clone(old[:c.header]), old[c.header+c.top:]...)
		for at, value := range map[int]int{12: 16, 16: 32, 20: c.top / 4, 28: 6} { // height, width, linear size and levels
			binary.LittleEndian.PutUint32(want[at:], uint32(value))
		}
		if got := s.read(name); !bytes.Equal(got, want) {
			t.Errorf("%s starts\n%x, want\n%x", name, got[:c.header+16], want[:c.header+16])
		}
	}
	s.holds("mod", "Rock.DDS", "tagged.dds", "long.dds", "doom.dds", "a_n.dds")
	s.run(1, "convert mod/doom.dds --in-place --width 20", "can only lose levels")
	s.run(0, "convert mod/doom.dds --in-place -f rgba8")
	if got, want := len(s.read("mod/doom.dds")), 128+4*(512+128+32+8+2+1); got != want {
		t.Errorf("as RGBA8 it has %d bytes, want %d", got, want)
	}
}

func TestInPlaceRewritesAFileWhoseSmallestLevelsAreNotWhole(t *testing.T) {
	s := start(t)
	const blocks = 8 * (256 + 64 + 16 + 4 + 1) // those of 64x64 to 4x4
	whole := s.texture("a.dds", "-f bc1 --width 64 --height 64")
	clear(whole[32:76])
	for at, value := range map[int]uint32{8: 0xA1007, 20: 2048, 24: 0} { // the flags, linear size and depth that such exporters wrote
		binary.LittleEndian.PutUint32(whole[at:], value)
	}
	s.write("a.dds", whole[:128+blocks+2]) // and half a byte a texel for the rest
	s.run(0, "convert a.dds --in-place --max-size 32", "not stored whole")
	if got := s.read("a.dds")[128:]; len(got) != blocks-2048+2*8 || !bytes.HasPrefix(got, whole[128+2048:128+blocks]) {
		t.Errorf("the levels are\n%x", got)
	}
}

func TestInPlaceKeepsWhatItWasNotAskedToChange(t *testing.T) {
	s := start(t)
	cases := map[string][2]string{
		"mod/flat.dds":   {"-f bc1 -m 1", "32x16 BC1"},
		"mod/short.dds":  {"-f bc3 -m 4", "32x16 BC3, 3 levels"},
		"mod/odd.dds":    {"-f bc7-srgb --width 96", "32x16 BC7-sRGB, 6 levels"},
		"mod/old.dds":    {"-f bgr8 -m 1", "32x16 BGR8"},
		"mod/rgb.dds":    {"-f rgb8 --header legacy -m 1", "32x16 RGB8"},
		"mod/first.ktx":  {"-f bc1 --tag linear", "32x16 BC1, 6 levels"},
		"mod/small.dds":  {"-f bc1 --width 16 -m 2", "16x8 BC1, 2 levels"},
		"mod/plain.ktx2": {"-f bc7 --tag linear", "32x16 BC7, 6 levels"},
		"mod/zstd.ktx2":  {"-f rgba8-srgb --zstd 3", "32x16 RGBA8-sRGB, 6 levels"},
		"mod/shot.png":   {"", "32x16 RGBX8"},
		"mod/icon.png":   {"--width 8", "8x4 RGBX8"},
	}
	for name, c := range cases {
		s.texture(name, c[0])
	}
	before := s.tree("mod", true)
	small, err := os.Stat("mod/small.dds")
	s.must(err)
	s.run(0, "convert mod --in-place --max-size 32 --dry-run", "9 files to convert, 2 up to date", "flat.dds: 64x32 BC1 -> 32x16 BC1; saves 768 bytes", "in memory")
	s.run(0, "convert mod/flat.dds --in-place --max-size 32 --dry-run --json")
	s.object(`{"status":"would-convert","memory_saved":768}`)
	s.sameTree("mod", before)

	s.run(0, "convert mod mod/flat.dds --in-place --max-size 32", "9 files converted, 2 up to date")
	for name, c := range cases {
		s.open(name, c[1])
	}
	if !bytes.HasSuffix(s.open("made/mod/plain.ktx2", "").Data, s.open("mod/plain.ktx2", "").Data) {
		t.Error("the levels of a KTX2 were made anew")
	}
	if now, _ := os.Stat("mod/small.dds"); !os.SameFile(small, now) || s.read("mod/zstd.ktx2")[44] != 2 {
		t.Error("a file that was small enough was replaced, or one has lost its Zstandard")
	}
	s.run(0, "convert mod --in-place --max-size 32", "0 files converted, 11 up to date")

	s.run(0, "convert mod --in-place -f bc1", "2 passed over", "cannot take the change")
	s.open("mod/odd.dds", "32x16 BC1-sRGB, 6 levels")
	s.open("mod/old.dds", "32x16 BC1")
	s.open("mod/plain.ktx2", "32x16 BC1, 6 levels")
	s.run(0, "convert mod --in-place -f auto", "0 files converted")
	if got := s.tree("mod", true); len(got) != len(before) {
		t.Errorf("mod holds %v", maps.Keys(got))
	}
	s.run(2, "convert mod --in-place -o out/")
}

func TestAGamesTargetLeavesItsInterfaceAlone(t *testing.T) {
	s := start(t)
	menu := s.texture("mod/textures/Interface/menu.dds", "-f bgra8 -m 1")
	s.texture("mod/textures/rock.dds", "-f bgra8")
	s.run(0, "convert mod --in-place --target skyrim-se --max-size 32", "left alone for the target")
	s.open("mod/textures/rock.dds", "32x16 BGRA8, 6 levels")
	s.run(0, "convert mod --in-place --target skyrim-se -f auto")
	if rock := s.open("mod/textures/rock.dds", ""); !rock.Format.Compressed() || rock.Format.Info().SRGB {
		t.Errorf("the rock is %v", rock.Desc)
	}
	t.Chdir("mod/textures/Interface")
	s.run(0, "convert menu.dds --in-place --target fallout4 --scale 0.5")
	if !bytes.Equal(s.read("menu.dds"), menu) {
		t.Error("the menu was changed")
	}
}

func TestAnUnfinishedRunInPlaceCanBeRepeated(t *testing.T) {
	s := start(t)
	whole := s.texture("mod/a.dds", "-f bc1")
	s.write("mod/b.dds", whole[:200])
	s.run(1, "convert mod --in-place --scale 0.5", "1 file converted, 1 failed")
	s.write("mod/b.dds", whole)
	s.run(0, "convert mod --in-place --scale 0.5", "a.dds is left", "1 file converted")
	s.open("mod/a.dds", "32x16 BC1, 6 levels")
	s.open("mod/b.dds", "32x16 BC1, 6 levels")
	s.holds("mod", "a.dds", "b.dds")
	s.run(0, "convert mod --in-place --scale 0.5", "2 files converted")
}

func TestInPlaceKeepsAFileThatItCannotReadWholly(t *testing.T) {
	s := start(t)
	cut := s.texture("a.dds", "-f bc1")[:128+64*32/2]
	s.write("a.dds", cut)
	s.run(1, "convert a.dds --in-place --flip-y", "not changed", "--force")
	if !bytes.Equal(s.read("a.dds"), cut) {
		t.Error("it was changed")
	}
	s.run(0, "convert a.dds --in-place --flip-y --force")
}
