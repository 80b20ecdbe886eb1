package uastc_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/internal/uastcspec"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
	"github.com/texkiln/texkiln/uastc"
)

var qualities = []texkiln.Quality{texkiln.Fast, texkiln.Normal, texkiln.Best}

// What the reference makes of our blocks, led by our hints, is judged by what an encoder of that format makes of the picture.
func TestTheReferenceTranscodesWhatWeWrite(t *testing.T) {
	for _, translucent := range []bool{false, true} {
		src, before := painting(126, 66, translucent), 0.0
		for _, quality := range qualities {
			blocks := as(t, pixel.UASTC, src, quality)
			got := reference(t, blocks, pixel.RGBA8, pixel.BC7, pixel.BC1, pixel.ETC1, pixel.ETC2RGBA)
			if !bytes.Equal(got[pixel.RGBA8].Data, texels(t, blocks)) {
				t.Errorf("%v: the reference decodes other texels", quality)
			}
			own := decibels(got[pixel.RGBA8].Data, src.Data, 0, 3)
			if own <= before {
				t.Errorf("%v gives %.2f dB, after %.2f", quality, own, before)
			}
			before = own
			// The hints for alpha are about the texels that the blocks have.
			decoded := got[pixel.RGBA8]
			have, want := texels(t, got[pixel.ETC2RGBA]), texels(t, as(t, pixel.ETC2RGBA, decoded, texkiln.Fast))
			if have, want := decibels(have, decoded.Data, 3, 3), decibels(want, decoded.Data, 3, 3); have < want {
				t.Errorf("%v: alpha has %.2f dB in ETC2, and %.2f from its fast encoder", quality, have, want)
			}
			for _, c := range []struct {
				format, judge pixel.Format
				first, last   int
				slack         float64
			}{
				{pixel.RGBA8, pixel.BC7, 0, 3, 3.5}, {pixel.BC7, pixel.BC7, 0, 3, 4}, {pixel.BC1, pixel.BC3, 0, 2, 2},
				{pixel.ETC1, pixel.ETC1, 0, 2, 1.2},
			} {
				have := decibels(texels(t, got[c.format]), src.Data, c.first, c.last)
				want := decibels(texels(t, as(t, c.judge, src, texkiln.Normal)), src.Data, c.first, c.last)
				if t.Logf("%v, as %v: %.2f dB, and %v has %.2f", quality, c.format, have, c.judge, want); have < want-c.slack {
					t.Fail()
				}
			}
		}
	}
}

func TestFlatBlocksAreExactAndNearInETC1(t *testing.T) {
	src, r := blank(pixel.RGBA8, 4*500, 4), seeded(1)
	for i := range 500 {
		texel := []byte{byte(r.Uint32()), byte(r.Uint32()), byte(r.Uint32()), byte(r.Uint32())}
		if i < 2 {
			texel = bytes.Repeat([]byte{byte(255 * i)}, 4)
		}
		for y := range 4 {
			copy(src.Surface(0, 0).Row(y, 0)[16*i:], bytes.Repeat(texel, 4))
		}
	}
	got := reference(t, as(t, pixel.UASTC, src, texkiln.Fast), pixel.RGBA8, pixel.ETC1)
	if !bytes.Equal(got[pixel.RGBA8].Data, src.Data) {
		t.Error("a flat block has changed")
	}
	// Five bits alone would give 40.7 dB.
	etc1 := texels(t, got[pixel.ETC1])
	if near := decibels(etc1, src.Data, 0, 2); near < 44 || etc1[0] != 0 || etc1[16] != 255 {
		t.Errorf("ETC1 has %.2f dB, %d for black and %d for white", near, etc1[0], etc1[16])
	}
}

// A picture that a mode holds exactly can only be matched by finding that mode and its pattern, or one as good.
func TestEveryModeIsFound(t *testing.T) {
	const n = 1900
	blocks := randomBlocks(n)
	src := as(t, pixel.RGBA8, blocks, 0)
	got := texels(t, as(t, pixel.UASTC, src, texkiln.Best))
	var found, wanted [uastcspec.Reserved][]byte
	for i := range n {
		mode := uastcspec.ModeOf(blocks.Data[16*i])
		found[mode], wanted[mode] = append(found[mode], texelsOfBlock(got, i)...), append(wanted[mode], texelsOfBlock(src.Data, i)...)
	}
	for mode := range found {
		if near := decibels(found[mode], wanted[mode], 0, 3); near < 37 {
			t.Errorf("the blocks of mode %d come back at %.1f dB", mode, near)
		}
	}
}

// noise has blocks that are opaque, grey, cut out and soft, side by side.
func noise() *texture.Texture {
	tex, r := blank(pixel.RGBA8, 77, 38), seeded(2)
	for i, texel := range slices.Collect(slices.Chunk(tex.Data, 4)) {
		block := i%tex.Width/4 + i/tex.Width/4*3
		for c := range texel {
			texel[c] = byte(r.IntN(1 << (2 + block%7)))
		}
		if block%3 == 0 {
			texel[0], texel[2] = texel[1], texel[1]
		}
		texel[3] = []byte{255, 0, byte(r.Uint32()), 1, 254}[r.IntN(1+block%5)]
	}
	return tex
}

func TestColourKeepsClearOpaqueAndGreyTexels(t *testing.T) {
	for _, src := range []*texture.Texture{noise(), painting(64, 64, true)} {
		for _, quality := range qualities {
			blocks := must(texkiln.Convert(t.Context(), src, texkiln.Options{Format: pixel.UASTC, MipLevels: 1, Kind: texkiln.Color, Quality: quality}))
			for _, got := range [][]byte{texels(t, blocks), texels(t, as(t, pixel.BC7, blocks, 0))} {
				for at := 0; at < len(got); at += 4 {
					x, y := at/4%src.Width, at/4/src.Width
					if want := src.Data[at+3]; (want == 0 || want == 255) && got[at+3] != want {
						t.Fatalf("%v: the alpha at %d,%d is %d, not %d", quality, x, y, got[at+3], want)
					}
					if grey := src.Width == 77 && (x/4+y/4*3)%3 == 0; grey && (got[at] != got[at+1] || got[at] != got[at+2]) {
						t.Fatalf("%v: grey at %d,%d is %v", quality, x, y, got[at:at+3])
					}
				}
			}
		}
	}
}

func TestEveryPathGivesTheSameBlocks(t *testing.T) {
	for _, src := range []*texture.Texture{noise(), painting(40, 64, true), painting(40, 64, false)} {
		var first []byte
		cputest.EachPath(t, func(t *testing.T) {
			var all []byte
			for _, quality := range qualities {
				for _, encode := range []func(dst, src texture.Surface, quality texkiln.Quality) error{uastc.Encode, uastc.EncodeColor} {
					blocks := blank(pixel.UASTC, src.Width, src.Height)
					if err := encode(blocks.Surface(0, 0), src.Surface(0, 0), quality); err != nil {
						t.Fatal(err)
					}
					all = append(all, blocks.Data...)
				}
			}
			if first == nil {
				first = all
			}
			if !bytes.Equal(all, first) {
				t.Error("the bytes differ from those of the first path")
			}
		})
	}
}

func TestTheFourthByteOfRGBXIsIgnored(t *testing.T) {
	src, blocks := noise(), blank(pixel.UASTC, 77, 38)
	for _, src.Format = range []pixel.Format{pixel.RGBA8, pixel.RGBX8} {
		err := uastc.Encode(blocks.Surface(0, 0), src.Surface(0, 0), texkiln.Fast)
		if has := uastc.HasAlpha(blocks.Data); err != nil || has != src.Format.HasAlpha() {
			t.Errorf("%v: has alpha is %v, and the error %v", src.Format, has, err)
		}
	}
}
