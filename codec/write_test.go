package codec_test

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func encode(tb testing.TB, kind codec.Type, tex *texture.Texture, opts codec.WriteOptions) []byte {
	tb.Helper()
	var out bytes.Buffer
	if err := codec.Encode(&out, kind, tex, opts); err != nil {
		tb.Fatalf("%v as %v with %+v: %v", tex.Desc, kind, opts, err)
	}
	return out.Bytes()
}

// TestTexturesRoundTrip saves the nearest of every format, in every shape, with each choice of options.
func TestTexturesRoundTrip(t *testing.T) {
	shapes := []texture.Desc{
		{Width: 13, Height: 7, Levels: 4},
		{Width: 5, Height: 3, Items: 3, Levels: 2},
		{Width: 5, Height: 5, Shape: texture.Cube, Levels: 3},
		{Width: 4, Height: 4, Shape: texture.Cube, Items: 12},
		{Width: 6, Height: 5, Depth: 3, Shape: texture.Volume, Levels: 3},
		{Width: 3, Height: 1, Premultiplied: true},
	}
	// DXT2 and DXT4 may come back as their twins, or the other way round.
	straight := map[pixel.Format]pixel.Format{pixel.DXT2: pixel.BC2, pixel.DXT4: pixel.BC3}
	plain := func(d texture.Desc) texture.Desc {
		if twin, ok := straight[d.Format]; ok {
			d.Format, d.Premultiplied = twin, true
		}
		d.Premultiplied, d.Palette = d.Premultiplied && d.Format.HasAlpha(), nil
		return d
	}
	for _, c := range []struct {
		kind codec.Type
		opts codec.WriteOptions
	}{
		{codec.DDS, codec.WriteOptions{}},
		{codec.DDS, codec.WriteOptions{DDS: dds.Options{Header: dds.DX10}}},
		{codec.KTX2, codec.WriteOptions{}},
		{codec.KTX2, codec.WriteOptions{Zstd: 1}},
	} {
		for _, format := range pixel.Formats() {
			for _, desc := range shapes {
				if c.opts.Zstd > 0 && format%8 != 1 {
					continue
				}
				desc.Format = format
				desc.Format = c.opts.Nearest(c.kind, desc)
				want := codectest.Random(t, desc)
				// Each half of ETC1S is differential, with no differences and one table.
				for at := 0; desc.Format.WithSRGB(false) == pixel.ETC1S && at < len(want.Data); at += 8 {
					half := want.Data[at:]
					half[0], half[1], half[2], half[3] = half[0]&^7, half[1]&^7, half[2]&^7, half[3]&0xE0|half[3]>>5<<2|2
				}
				got, quirks, err := codectest.Read(t, codec.NewReader, encode(t, c.kind, want, c.opts), texture.ReadOptions{})
				if err != nil || len(quirks) > 0 {
					t.Fatalf("%v as %v: error %v, quirks %q", want.Desc, c, err, quirks)
				}
				if plain(got.Desc) != plain(want.Desc) || !bytes.Equal(got.Data, want.Data) || want.Palette != nil && *got.Palette != *want.Palette {
					t.Errorf("%v as %v came back as %v", want.Desc, c, got.Desc)
				}
			}
		}
	}
}

// lossless lists the kinds of picture file that store exactly the formats they name.
var lossless = []codec.Type{codec.BMP, codec.DIB, codec.TGA, codec.PNG, codec.PNM, codec.PFM}

func TestPicturesRoundTrip(t *testing.T) {
	for _, kind := range lossless {
		for _, format := range pixel.Formats() {
			stored := codec.Nearest(kind, format)
			if again := codec.Nearest(kind, stored); again != stored {
				t.Errorf("in %v, the nearest to %v is %v, but to that it is %v", kind, format, stored, again)
			}
			want := codectest.Random(t, texture.Desc{Format: stored, Width: 13, Height: 7, Items: 2, Levels: 2})
			got, quirks, err := codectest.Read(t, codec.NewReader, encode(t, kind, want, codec.WriteOptions{}), texture.ReadOptions{})
			if err != nil || len(quirks) > 0 {
				t.Fatalf("%v as %v: error %v, quirks %q", stored, kind, err, quirks)
			}
			var r rules
			r.ignored[3] = kind == codec.PNM || kind == codec.PFM
			r.ignored[1], r.ignored[2] = stored == pixel.R32F, stored == pixel.R32F
			if err := compare(pictureOf(t, got.Surface(0, 0)), pictureOf(t, want.Surface(0, 0)), r); err != nil {
				t.Errorf("%v as %v: %v", stored, kind, err)
			}
		}
	}
}

type fullDisk struct{ room int }

var errFull = errors.New("no space left")

func (d *fullDisk) Write(b []byte) (int, error) {
	if d.room -= len(b); d.room < 0 {
		return 0, errFull
	}
	return len(b), nil
}

func TestEncodeRefusals(t *testing.T) {
	for kind := range codec.Basis + 2 {
		if !kind.Writable() {
			if err := codec.Encode(io.Discard, kind, nil, codec.WriteOptions{}); !errors.Is(err, texture.ErrUnsupported) {
				t.Errorf("writing %v gives %v", kind, err)
			}
			continue
		}
		tex := sample(t, kind, 9, 9)
		size := len(encode(t, kind, tex, codec.WriteOptions{}))
		if err := codec.Encode(&fullDisk{size - 1}, kind, tex, codec.WriteOptions{}); !errors.Is(err, errFull) {
			t.Errorf("writing %v to a full disk gives %v", kind, err)
		}
		tex.Data = tex.Data[1:]
		if err := codec.Encode(io.Discard, kind, tex, codec.WriteOptions{}); !errors.Is(err, texture.ErrInvalid) {
			t.Errorf("writing too few bytes as %v gives %v", kind, err)
		}
		yuv := codectest.Random(t, texture.Desc{Format: pixel.YUY2, Width: 2, Height: 2})
		if err := codec.Encode(io.Discard, kind, yuv, codec.WriteOptions{}); kind != codec.DDS && !errors.Is(err, texture.ErrUnsupported) {
			t.Errorf("writing YUY2 as %v gives %v", kind, err)
		}
	}
}

// sample returns noise in the format in which a kind of file keeps RGBA8.
func sample(tb testing.TB, kind codec.Type, width, height int) *texture.Texture {
	return codectest.Random(tb, texture.Desc{Format: codec.Nearest(kind, pixel.RGBA8), Width: width, Height: height})
}

func TestGreyAndBitmapFiles(t *testing.T) {
	tex := codectest.Random(t, texture.Desc{Format: codec.Nearest(codec.PGM, pixel.RGBA8), Width: 9, Height: 1})
	copy(tex.Data, "\x00\x7F\x80\xFFabcde")
	for kind, want := range map[codec.Type]string{codec.PGM: "P5\n9 1\n255\n" + string(tex.Data), codec.PBM: "P4\n9 1\n\xCF\x80"} {
		if got := encode(t, kind, tex, codec.WriteOptions{}); string(got) != want {
			t.Errorf("%v is %q, want %q", kind, got, want)
		}
	}
}
