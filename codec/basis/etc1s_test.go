package basis_test

import (
	"bytes"
	"path/filepath"
	"testing"

	"github.com/texkiln/texkiln/codec/basis"
	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/etc1s"
	"github.com/texkiln/texkiln/internal/basistest"
	codecs "github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/internal/devicetest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// film returns three frames of one block in an arrangement, each with its slice's flags. The ways are the frame
// before, or else the diagonal neighbour, and a distance. The frames move by one, keep, and move by none.
func film(arrangement int, flags ...int) []byte {
	const headerSize, sliceSize = 77, 23
	endpoints, selectors, tables := codectest.BasisLZ([2]int{2, 3})
	var body []byte
	place := func(part []byte) uint32 {
		body = append(body, part...)
		return uint32(headerSize + sliceSize*len(flags) + len(body) - len(part))
	}
	books := build(uint16(2), place(endpoints), len(endpoints), 0, 0, uint16(2), place(selectors), len(selectors), 0, 0, place(tables), uint32(len(tables)))
	var list []byte
	for i, fields := range [][]int{{7, 3}, {0, 1}, {1, 3}} {
		list = append(list, build(i, 0, 0, 0, flags[i], []uint16{4, 4, 1, 1}, place(codectest.Bits(fields)), uint32(1), uint16(0))...)
	}
	return codectest.SealBasis(build("sB", []uint16{0x13, headerSize}, [8]byte{}, 3, 0, 0, 3, 0, 0, 0, uint16(1), arrangement, [15]byte{},
		books, uint32(headerSize), [8]byte{}, list, body))
}

// filmCases follow sections 4.0 and 11.0: a film is arrangement 3, and an I-frame has the flag 2.
func filmCases() []codectest.Case {
	const desc = "4x4 ETC1S array of 3"
	frames := build(codectest.SecondPair, codectest.SecondPair, codectest.FirstPair)
	return []codectest.Case{
		{Name: "P-frames", File: film(3, 2, 0, 0), Desc: desc, Data: frames},
		{Name: "a later I-frame", File: film(3, 2, 0, 2), Desc: desc, Data: frames},
		{Name: "an I-frame keeps no block", File: film(3, 2, 2, 0), Error: "outside the picture"},
		{Name: "nor does an array", File: film(1, 0, 0, 0), Error: "outside the picture"},
	}
}

func TestFilms(t *testing.T) { codectest.Run(t, basis.NewReader, filmCases()) }

func TestETC1SIsReadAsTheTranscoderReadsIt(t *testing.T) {
	judge, err := basistest.Find()
	if err != nil {
		devicetest.Unavailable(t, err)
	}
	each := func(src *texture.Texture, format pixel.Format, f func(dst, src texture.Surface) error) *texture.Texture {
		d := src.Desc
		d.Format = format
		dst := codectest.Random(t, d)
		for level := range d.Levels {
			if err := f(dst.Surface(0, level), src.Surface(0, level)); err != nil {
				t.Fatal(err)
			}
		}
		return dst
	}
	for _, name := range []string{"basis_kodim01_mipmapped.basis", "ktx_alpha_simple.basis"} {
		path := filepath.Join(corpus.Dir(t), "more", "basis", name)
		got, _, err := codectest.Read(t, basis.NewReader, codectest.Contents(t, path), texture.ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		want, err := judge.Read(path, got.Desc, pixel.RGBA8, pixel.BC7, pixel.ASTC4x4)
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Equal(each(got, pixel.RGBA8, etc1s.Decode).Data, want[pixel.RGBA8].Data) {
			t.Errorf("%s has other texels", name)
		}
		errorOf := func(made *texture.Texture) (squared int) {
			for i, value := range each(made, pixel.RGBA8, codecs.CodecOf(made.Format).Decode).Data {
				miss := int(value) - int(want[pixel.RGBA8].Data[i])
				squared += miss * miss
			}
			return squared
		}
		for _, format := range []pixel.Format{pixel.BC7, pixel.ASTC4x4} {
			ours, theirs := errorOf(each(got, format, etc1s.Transcode)), errorOf(want[format])
			if t.Logf("%s as %v has an error of %d, and the transcoder's %d", name, format, ours, theirs); ours > theirs*4/3 { // about a decibel
				t.Fail()
			}
		}
	}
}
