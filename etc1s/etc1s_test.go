package etc1s_test

import (
	"bytes"
	"testing"

	"github.com/texkiln/texkiln/astc"
	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/etc"
	"github.com/texkiln/texkiln/etc1s"
	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func encode(dst, src texture.Surface) error { return etc1s.Encode(dst, src, 0) }

func TestEachHalfDecodesAsETC1(t *testing.T) {
	blocks := randomBlocks(150, 61)
	var halves [2]*texture.Texture
	for half := range halves {
		plain := blank(pixel.ETC1, blocks.Width, blocks.Height)
		for i := range len(plain.Data) / 8 {
			copy(plain.Data[8*i:][:8], blocks.Data[16*i+8*half:])
		}
		halves[half] = through(t, plain, pixel.RGBA8, etc.Decode)
	}
	for i := 0; i < len(halves[0].Data); i += 4 {
		halves[0].Data[i+3] = halves[1].Data[i+1]
	}
	cputest.EachPath(t, func(t *testing.T) {
		if !bytes.Equal(decode(t, blocks).Data, halves[0].Data) {
			t.Error("the texels differ")
		}
	})
}

func TestTranscodingKeepsThePicture(t *testing.T) {
	painted := through(t, leaves(150, 61, true), pixel.ETC1S, encode)
	// Four even steps miss a shade by a fiftieth of a block's range, and by more if it is clamped, as half of random blocks are.
	for name, c := range map[string]struct {
		blocks   *texture.Texture
		decibels float64
	}{"painted": {painted, 45}, "random": {randomBlocks(150, 61), 28}} {
		want := decode(t, c.blocks)
		for format, decoder := range map[pixel.Format]func(dst, src texture.Surface) error{
			pixel.ETC1: etc.Decode, pixel.ETC2RGBA: etc.Decode, pixel.BC7: bc.Decode, pixel.ASTC4x4: astc.Decode,
		} {
			t.Run(name+" to "+format.String(), func(t *testing.T) {
				made := through(t, c.blocks, format, etc1s.Transcode)
				got := through(t, made, pixel.RGBA8, decoder)
				color, alpha := psnr(want, got, 0, 2), psnr(want, got, 3, 3)
				if t.Logf("colour %.1f dB, alpha %.1f", color, alpha); color < c.decibels || format.IsETC() && color < 1000 {
					t.Error("colour is lost")
				}
				if n := changedExtremes(want, got); format.HasAlpha() && (alpha < 33 || n > 0) {
					t.Errorf("alpha is lost, and %d of 0 and 255", n)
				}
				cputest.EachPath(t, func(t *testing.T) {
					if !bytes.Equal(through(t, c.blocks, format, etc1s.Transcode).Data, made.Data) {
						t.Error("the bytes depend on the path")
					}
				})
			})
		}
	}
}

func TestFlatBlocksAreTranscodedExactly(t *testing.T) {
	blocks := blank(pixel.ETC1S, 4*32*4, 4*8)
	for i := range len(blocks.Data) / 8 {
		base, table, negative, large := byte(i/2%32<<3), byte(i/256), -byte(i/64&1), -byte(i/128&1)
		copy(blocks.Data[8*i:], []byte{base, base, base, table<<5 | table<<2 | 2, negative, negative, large, large})
	}
	for format, decoder := range map[pixel.Format]func(dst, src texture.Surface) error{pixel.BC7: bc.Decode, pixel.ASTC4x4: astc.Decode} {
		if got := through(t, through(t, blocks, format, etc1s.Transcode), pixel.RGBA8, decoder); !bytes.Equal(got.Data, decode(t, blocks).Data) {
			t.Errorf("%v changes them", format)
		}
	}
}

func TestEncodeFindsBlocksThatAreExact(t *testing.T) {
	blocks := randomBlocks(150, 61)
	for at := 0; at < len(blocks.Data); at += 8 { // with no clamping, and every shade
		block := blocks.Data[at:]
		block[0], block[1], block[2], block[3] = block[0]&63+96, block[1]&63+96, block[2]&63+96, block[3]&0x6F
		block[4], block[6] = 0x33, 0x55
	}
	want := decode(t, blocks)
	if decibels := psnr(want, decode(t, through(t, want, pixel.ETC1S, encode)), 0, 3); decibels < 48 {
		t.Errorf("%.1f dB is an error of more than a level", decibels)
	}
}

func TestIsOpaqueLooksAtTheShadesThatAreUsed(t *testing.T) {
	const color = "\x00\x00\x00\x02\x00\x00\x00\x00"
	for alpha, want := range map[string]bool{
		"\xF8\xF8\xF8\x02\x00\x00\x00\x00": true, "\x80\x80\x80\xFE\x00\x00\xFF\xFF": true,
		"\xF8\xF8\xF8\x02\x00\x10\x00\x00": false, "\x80\x80\x80\xFE\x00\x00\xFF\x7F": false,
	} {
		if got := etc1s.IsOpaque([]byte(color + "\xF8\xF8\xF8\x26\x00\x00\x00\x00" + color + alpha)); got != want {
			t.Errorf("%x is opaque: %v", alpha, got)
		}
	}
}
