package pipeline

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A fillCounter is memory that counts the bytes which it gets straight from a source.
type fillCounter struct {
	data   []byte
	direct atomic.Int64
}

func (f *fillCounter) Fill(offset, size int64, src io.ReaderAt) error {
	if _, isDirect := src.(*stored); isDirect {
		f.direct.Add(size)
	}
	return memoryFiller(f.data).Fill(offset, size, src)
}

func randomTexture(desc texture.Desc) *texture.Texture {
	t := &texture.Texture{Desc: desc, Data: make([]byte, desc.Bytes())}
	_, _ = rand.NewChaCha8([32]byte{}).Read(t.Data)
	return t
}

func encoded(t *testing.T, kind codec.Type, tex *texture.Texture) []byte {
	var file bytes.Buffer
	if err := codec.Encode(&file, kind, tex, codec.WriteOptions{NoZstd: true}); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func reader(t *testing.T, file io.ReaderAt, size int) *codec.Reader {
	r, err := codec.NewReader(io.NewSectionReader(file, 0, int64(size)), texture.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestUnchangedLevelsAreReadWhereTheyLie(t *testing.T) {
	for _, desc := range []texture.Desc{
		{Format: pixel.BC3, Width: 1200, Height: 1100, Depth: 1, Items: 2, Levels: 11},
		{Format: pixel.RGBA8, Shape: texture.Cube, Width: 8, Height: 8, Depth: 1, Items: 6, Levels: 4},
		{Format: pixel.RGBA8, Shape: texture.Volume, Width: 100, Height: 90, Depth: 70, Items: 1, Levels: 4},
	} {
		tex := randomTexture(desc)
		sources := []texture.Source{tex}
		for _, kind := range []codec.Type{codec.DDS, codec.KTX2, codec.KTX} {
			file := encoded(t, kind, tex)
			sources = append(sources, reader(t, bytes.NewReader(file), len(file)))
		}
		for skip := range 2 {
			out := desc
			out.Width, out.Height, out.Depth = desc.Size(skip)
			out.Levels -= 2 * skip
			var want []byte
			for i := range out.Items * out.Levels {
				want = append(want, tex.Surface(i/out.Levels, skip+i%out.Levels).Pix...)
			}
			for i, src := range sources {
				to := &fillCounter{data: make([]byte, len(want))}
				err := RunInto(t.Context(), src, Plan{Out: out, Skip: skip, Kept: out.Levels}, Staged{to, out})
				if err != nil || !bytes.Equal(to.data, want) || to.direct.Load() != out.Bytes() {
					t.Errorf("%v from source %d: %d bytes came straight, or they differ (error: %v)", out, i, to.direct.Load(), err)
				}
			}
		}
	}
}

// inverted embeds a reader, but delivers other rows.
type inverted struct{ *codec.Reader }

func (s inverted) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	err := s.Reader.ReadRows(ctx, item, level, row, dst)
	for i := range dst {
		dst[i] = ^dst[i]
	}
	return err
}

func TestRowsThatAreNotStoredAsTheyAreGoInStrips(t *testing.T) {
	tex := randomTexture(texture.Desc{Format: pixel.R8, Width: 7, Height: 5, Depth: 1, Items: 1, Levels: 1})
	padded, plain := encoded(t, codec.KTX, tex), encoded(t, codec.KTX2, tex) // KTX pads rows to four bytes
	for src, want := range map[texture.Source]byte{
		reader(t, bytes.NewReader(padded), len(padded)):         tex.Data[34],
		inverted{reader(t, bytes.NewReader(plain), len(plain))}: ^tex.Data[34],
	} {
		to := &fillCounter{data: make([]byte, len(tex.Data))}
		if err := RunInto(t.Context(), src, Plan{Out: tex.Desc, Kept: 1}, Staged{to, tex.Desc}); err != nil || to.data[34] != want || to.direct.Load() != 0 {
			t.Errorf("from a %T, the last byte is %d, not %d (error: %v)", src, to.data[34], want, err)
		}
	}
}

func TestAFileThatShrinksIsRefused(t *testing.T) {
	tex := randomTexture(texture.Desc{Format: pixel.RGBA8, Width: 64, Height: 64, Depth: 1, Items: 1, Levels: 1})
	file := encoded(t, codec.DDS, tex)
	if _, err := Run(t.Context(), reader(t, bytes.NewReader(file[:1000]), len(file)), Plan{Out: tex.Desc, Kept: 1}); !errors.Is(err, texture.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}
