package texture_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func ExampleNew() {
	sky, err := texture.New(texture.Desc{Format: pixel.BC1, Shape: texture.Cube, Width: 64, Height: 64, Levels: 7})
	if err != nil {
		panic(err)
	}
	up := sky.Surface(2, 1)
	fmt.Println(sky.Desc)
	fmt.Println(up.Width, up.Pitch, len(up.Pix))
	// Output:
	// 64x64 BC1 cube, 7 levels
	// 32 64 512
}

func flat(f pixel.Format, width, height, levels int) texture.Desc {
	return texture.Desc{Format: f, Width: width, Height: height, Depth: 1, Items: 1, Levels: levels}
}

// The sizes are those that D3DX demands of a DDS file.
func TestBytes(t *testing.T) {
	for desc, want := range map[texture.Desc]int64{
		flat(pixel.BGR8, 256, 256, 1): 196608, flat(pixel.BGR8, 256, 256, 9): 262143, flat(pixel.BGR8, 256, 256, 20): 262176,
		flat(pixel.BC1, 256, 256, 9): 43704, flat(pixel.BC1, 256, 256, 20): 43792, flat(pixel.YUY2, 3, 3, 1): 24,
		flat(pixel.RGBA32F, math.MaxInt32, math.MaxInt32, 3): math.MaxInt64,
	} {
		if got := desc.Bytes(); got != want {
			t.Errorf("%v takes %d bytes, want %d", desc, got, want)
		}
	}
}

func TestSurfacesTileTheData(t *testing.T) {
	for _, desc := range []texture.Desc{
		{Format: pixel.BC3, Shape: texture.Cube, Width: 10, Height: 10, Items: 12, Levels: 4},
		{Format: pixel.BGR8, Shape: texture.Volume, Width: 5, Height: 3, Depth: 9, Levels: 4},
	} {
		tex, err := texture.New(desc)
		if err != nil {
			t.Fatal(err)
		}
		for i := range tex.Data {
			tex.Data[i] = byte(i % 251)
		}
		var joined []byte
		for item := range tex.Items {
			for level := range tex.Levels {
				joined = append(joined, tex.Surface(item, level).Pix...)
			}
		}
		read, err := texture.ReadAll(t.Context(), tex)
		if err != nil || !bytes.Equal(joined, tex.Data) || !bytes.Equal(read.Data, tex.Data) {
			t.Errorf("the surfaces of %v are not its data (error: %v)", tex.Desc, err)
		}
	}
}

func TestLimitsNameWhatIsWrong(t *testing.T) {
	cube := flat(pixel.R8, 4, 4, 1)
	cube.Shape = texture.Cube
	for _, c := range []struct {
		limits texture.Limits
		desc   texture.Desc
		kind   error
		text   string
	}{
		{texture.Limits{}, flat(pixel.R8, 32769, 1, 1), texture.ErrTooLarge, "32768 texels"},
		{texture.Limits{MaxEdge: 8}, flat(pixel.R8, 1, 9, 1), texture.ErrTooLarge, "8 texels"},
		{texture.Limits{}, flat(pixel.RGBA32F, 32768, 32768, 1), texture.ErrTooLarge, "17179869184 bytes"},
		{texture.Limits{MaxBytes: 15}, flat(pixel.R8, 4, 4, 1), texture.ErrTooLarge, "limit of 15"},
		{texture.Limits{}, flat(pixel.R8, 0, 4, 1), texture.ErrInvalid, "0x4"},
		{texture.Limits{}, flat(pixel.Unknown, 4, 4, 1), texture.ErrInvalid, "format"},
		{texture.Limits{}, flat(pixel.R8, 4, 4, 65), texture.ErrInvalid, "65 levels"},
		{texture.Limits{}, cube, texture.ErrInvalid, "1 items"},
	} {
		if err := c.limits.Check(c.desc); !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.text) {
			t.Errorf("%v: got %v, want %v with %q", c.desc, err, c.kind, c.text)
		}
	}
	if err := (texture.Limits{MaxEdge: 4, MaxBytes: 16}).Check(flat(pixel.R8, 4, 4, 1)); err != nil {
		t.Errorf("a texture at the limits: %v", err)
	}
}

func TestBoxesCopyOnlyThemselves(t *testing.T) {
	src, dst := texture.NewSurface(pixel.R8, 4, 2, 2), texture.NewSurface(pixel.R8, 3, 2, 1)
	copy(src.Pix, "abcdefghijklmnop")
	copy(dst.Pix, "......")
	dst.Box(1, 0, 0, 2, 2, 1).CopyFrom(src.Box(2, 0, 1, 2, 2, 1))
	if string(dst.Pix) != ".kl.op" {
		t.Errorf("got %q", dst.Pix)
	}
	if box := src.Box(2, 0, 1, 2, 2, 1); box.Validate() != nil {
		t.Errorf("a box that ends with the bytes: %v", box.Validate())
	}
	if src.Box(2, 0, 1, 3, 2, 1).Validate() == nil {
		t.Error("a box past the bytes is valid")
	}
}

func TestReadingTooLittleData(t *testing.T) {
	desc := texture.Desc{Format: pixel.R8, Width: 2, Height: 2, Depth: 1, Items: 1, Levels: 1}
	short, whole := &texture.Texture{Desc: desc, Data: make([]byte, 3)}, &texture.Texture{Desc: desc, Data: make([]byte, 4)}
	type wrapped struct{ texture.Source }
	for i, src := range []texture.Source{short, wrapped{short}, wrapped{&texture.Texture{}}, (*texture.Texture)(nil), nil} {
		if _, err := texture.ReadAll(t.Context(), src); !errors.Is(err, texture.ErrInvalid) {
			t.Errorf("source %d gives %v", i, err)
		}
	}
	for _, at := range [][3]int{{1, 0, 0}, {0, 1, 0}, {0, 0, 2}, {0, 0, -1}} {
		if err := whole.ReadRows(t.Context(), at[0], at[1], at[2], make([]byte, 2)); !errors.Is(err, texture.ErrInvalid) {
			t.Errorf("item, level and row %v give %v", at, err)
		}
	}
}
