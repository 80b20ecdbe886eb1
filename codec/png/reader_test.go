package png

import (
	"bytes"
	"compress/zlib"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/codec/internal/ahead/aheadtest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func spoil(b []byte) []byte {
	b = slices.Clone(b)
	b[len(b)-1] ^= 1
	return b
}

func TestStream(t *testing.T) {
	for interlace, name := range []string{"plain", "interlaced"} {
		t.Run(name, func(t *testing.T) {
			file := randomSample(seeded(), *findLayout(rgb, 8), 700, 501, byte(interlace), false).file(8192)
			got, _, err := decode(file)
			if err != nil {
				t.Fatal(err)
			}
			checkAgainstStandard(t, name, file, got)
			aheadtest.Stream(t, file, NewReader)
		})
	}
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	s := randomSample(seeded(), *findLayout(rgba, 8), 9, 20, 0, false)
	z := storeOnly(s.rows)
	data, end, text := chunk("IDAT", z...), chunk("IEND"), chunk("tEXt", []byte("Title\x00x")...)
	for _, c := range []struct {
		name  string
		file  []byte
		quirk string
	}{
		{"empty IDAT chunks", join(s.head, chunk("IDAT"), data, chunk("IDAT"), text, end), ""},
		{"a long chunk", join(s.head, chunk("iCCP", make([]byte, 3*inputBytes)...), data, end), ""},
		{"junk after IEND", join(s.head, data, end, []byte("junk")), "after IEND"},
		{"no IEND", join(s.head, data), "IEND chunk is missing"},
		{"zeros for IEND", join(s.head, data, make([]byte, 12)), "IEND chunk is missing"},
		{"a cut in a late comment", join(s.head, data, text[:10]), "IEND chunk is missing"},
		{"a bad CRC in a comment", join(s.head, spoil(text), data, end), "bad CRC"},
		{"a bad CRC in IEND", join(s.head, data, spoil(end)), "bad CRC"},
		{"a comment inside the data", join(s.head, chunk("IDAT", z[:50]...), text, chunk("IDAT", z[50:]...), end), "between the IDAT"},
		{"surplus rows", join(s.head, chunk("IDAT", storeOnly(append(s.rows, make([]byte, 3*bandBytes)...))...), end), "after the last row"},
		{"padding in IDAT", join(s.head, data, chunk("IDAT", 0, 0), end), "after the compressed data"},
		{"no Adler-32", join(s.head, chunk("IDAT", z[:len(z)-4]...), end), "no Adler-32"},
		{"no final block", join(s.head, chunk("IDAT", z[:len(z)-9]...), end), "no Adler-32"},
		{"tRNS beside alpha", join(s.head, chunk("tRNS", make([]byte, 6)...), data, end), "tRNS"},
		{"a late tRNS", join(s.head, data, chunk("tRNS", 0, 0), end), "tRNS"},
		{"an animation", join(s.head, chunk("acTL", 0, 0, 0, 1, 0, 0, 0, 0), data, chunk("fdAT", z...), end), "animation"},
	} {
		got, quirks, err := decode(c.file)
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
			continue
		}
		checkAgainstStandard(t, c.name, s.file(99), got)
		if len(quirks) != min(len(c.quirk), 1) || !strings.Contains(strings.Join(quirks, ""), c.quirk) {
			t.Errorf("%s: quirks %q, want %q", c.name, quirks, c.quirk)
		}
	}
}

func TestAppleVariant(t *testing.T) {
	z := storeOnly([]byte{0, 10, 20, 30, 40})
	got, _, err := decode(join(chunk("CgBI", 0x50, 0, 0x20, 2), ihdr(1, 1, rgba, 8, 0), chunk("IDAT", z[2:len(z)-4]...), chunk("IEND")))
	if err != nil {
		t.Fatal(err)
	}
	if got.Format != pixel.BGRA8 || !got.Premultiplied || !bytes.Equal(got.Data, []byte{10, 20, 30, 40}) {
		t.Errorf("got %+v", got)
	}
}

func TestShortPalette(t *testing.T) {
	s := sample{slices.Concat(ihdr(2, 1, indexed, 8, 0), chunk("PLTE", 1, 2, 3)), []byte{0, 0, 200}}
	got, _, err := decode(s.file(99))
	if err != nil || got.Palette[0] != [4]byte{1, 2, 3, 255} || got.Palette[got.Data[1]] != [4]byte{255, 255, 255, 255} {
		t.Errorf("a missing entry is not opaque white (error %v)", err)
	}
}

func TestSRGB(t *testing.T) {
	for _, c := range []struct {
		chunk []byte
		want  bool
	}{
		{nil, false}, {chunk("sRGB", 0), true}, {spoil(chunk("sRGB", 0)), false},
		{chunk("gAMA", 0, 0, 0xB1, 0x8F), true}, {chunk("gAMA", 0, 1, 0x86, 0xA0), false},
	} {
		r, err := open(sample{append(ihdr(1, 1, grey, 8, 0), c.chunk...), []byte{0, 0}}.file(99), texture.ReadOptions{})
		if err != nil || r.SRGB() != c.want {
			t.Errorf("with %q SRGB is not %v (error %v)", c.chunk, c.want, err)
		}
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	s := randomSample(seeded(), *findLayout(indexed, 2), 30, 30, 1, true)
	file := s.file(50)
	for n := len(signature); n < len(file)-len(endChunk); n++ {
		if _, _, err := decode(file[:n]); !errors.Is(err, texture.ErrInvalid) || !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("cut to %d of %d bytes: error %v", n, len(file), err)
		}
	}
}

func TestRefusals(t *testing.T) {
	head, end := ihdr(2, 2, grey, 8, 0), chunk("IEND")
	rows := []byte{0, 1, 2, 0, 3, 4}
	z := storeOnly(rows)
	data := chunk("IDAT", z...)
	for _, c := range []struct {
		file []byte
		kind error
		text string
	}{
		{[]byte("\x89PNG\n\x1a\n\x00"), texture.ErrInvalid, "signature"},
		{join(data, end), texture.ErrInvalid, "before IHDR"},
		{join(head, head, data, end), texture.ErrInvalid, "once"},
		{join(head, end), texture.ErrInvalid, "no image data"},
		{join(spoil(head), data, end), texture.ErrInvalid, "IHDR is damaged"},
		{join(head, spoil(chunk("tRNS", 0, 1)), data, end), texture.ErrInvalid, "tRNS is damaged"},
		{join(head, spoil(data), end), texture.ErrInvalid, "IDAT is damaged"},
		{join(head, chunk("IDAT", spoil(z)...), end), texture.ErrInvalid, "Adler-32"},
		{join(head, chunk("IDAT", spoil(storeOnly(append(rows, 0)))...), end), texture.ErrInvalid, "Adler-32"},
		{join(head, chunk("IDAT", z[2:]...), end), texture.ErrInvalid, "zlib header"},
		{join(head, chunk("IDAT", 0x78, 1, 7, 7), end), texture.ErrInvalid, "cannot be inflated"},
		{sample{head, rows[:5]}.file(99), texture.ErrInvalid, "inflates to 5 bytes but the picture needs 6"},
		{sample{head, []byte{0, 1, 2, 5, 3, 4}}.file(99), texture.ErrInvalid, "filter type 5"},
		{join(head, chunk("NEWS"), data, end), texture.ErrUnsupported, "NEWS"},
		{join(ihdr(2, 2, rgb, 4, 0), data, end), texture.ErrInvalid, "colour type 2 with 4 bits"},
		{join(ihdr(2, 2, grey, 8, 2), data, end), texture.ErrUnsupported, "interlace method 2"},
		{join(ihdr(2, 2, indexed, 8, 0), data, end), texture.ErrInvalid, "no PLTE"},
		{join(ihdr(0, 2, grey, 8, 0), data, end), texture.ErrInvalid, "0x2"},
		{join(ihdr(-1, 2, grey, 8, 0), data, end), texture.ErrInvalid, "more than PNG allows"},
		{join(ihdr(40000, 2, grey, 8, 0), data, end), texture.ErrTooLarge, "limit"},
		{join(ihdr(16384, 16384, rgba, 8, 0), data, end), texture.ErrInvalid, "cannot inflate from"},
		{join(head, chunk("IDAT", deflate(make([]byte, 8*surplusBytes), zlib.BestSpeed)...), end), texture.ErrInvalid, "over twice"},
	} {
		if _, _, err := decode(c.file); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.text) {
			t.Errorf("got error %v, want %v with %q", err, c.kind, c.text)
		}
	}
}

// A large file that is cut short fails by the first row, before its pixels take memory.
func TestLargeTruncationFailsFirst(t *testing.T) {
	const edge = 4200
	head, z := ihdr(edge, edge, grey, 1, 0), storeOnly(make([]byte, edge*(1+edge/8)))
	first, second := chunk("IDAT", z[:len(z)/2]...), chunk("IDAT", z[len(z)/2:]...)
	const large = 6000 // enough to be doubted even with IEND
	short := chunk("IDAT", deflate(make([]byte, (large-1)*(1+large/8)), zlib.BestSpeed)...)
	for i, file := range [][]byte{
		join(head, first, second), join(head, first), join(head, first, second[:999]),
		join(ihdr(large, large, grey, 1, 0), short, chunk("IEND")),
	} {
		r, err := open(file, texture.ReadOptions{})
		if err == nil {
			err = r.ReadRows(t.Context(), 0, 0, 0, make([]byte, r.Describe().Width))
			r.Close()
		}
		if (err != nil) != (i > 0) {
			t.Errorf("file %d: error %v", i, err)
		}
	}
}

// A fuzzer cannot keep CRCs right, so one target builds the chunks around its bytes.
func FuzzChunks(f *testing.F) {
	for i, l := range layouts {
		s := randomSample(seeded(), l, 5, 19, byte(i%2), false)
		f.Add(s.head[chunkHeadBytes:][:13], []byte{1, 2, 3}, make([]byte, 2*l.channels), s.rows, false)
		f.Add(s.head[chunkHeadBytes:][:13], []byte{1, 2, 3}, []byte{}, deflate(s.rows, zlib.HuffmanOnly), true)
	}
	f.Fuzz(func(t *testing.T, head, palette, transparency, data []byte, compressed bool) {
		if !compressed {
			data = storeOnly(data)
		}
		file := join(chunk("IHDR", head...), chunk("PLTE", palette...), chunk("tRNS", transparency...), chunk("IDAT", data...), chunk("IEND"))
		aheadtest.AnyFile(t, file, NewReader)
	})
}

func FuzzReader(f *testing.F) {
	for i, l := range layouts {
		f.Add(randomSample(seeded(), l, 5, 4, byte(i%2), i%3 == 0).file(40))
	}
	for _, format := range stored {
		f.Add(encode(f, noiseTexture(f, format), Options{}))
	}
	f.Fuzz(func(t *testing.T, file []byte) { aheadtest.AnyFile(t, file, NewReader) })
}
