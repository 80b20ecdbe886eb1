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
