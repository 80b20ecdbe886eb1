package gpu_test

import (
	"errors"
	"testing"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func TestBoxesOfATextureThatHasOnlyWholeLevels(t *testing.T) {
	desc := texture.Desc{Format: pixel.R8, Width: 3, Height: 3, Depth: 1, Items: 1, Levels: 1}
	inner, err := memory.New(memory.Options{}).NewTexture(gpu.TextureDesc{Desc: desc}, []byte("abcdefghi"))
	if err != nil {
		t.Fatal(err)
	}
	tex, box := struct{ gpu.Texture }{inner}, texture.NewSurface(pixel.R8, 2, 1, 1)
	copy(box.Pix, "XY")
	if err := errors.Join(gpu.WriteBox(tex, 0, 0, 1, 1, 0, box), gpu.ReadBox(tex, 0, 0, 0, 1, 0, box)); err != nil || string(box.Pix) != "dX" {
		t.Errorf("the box is %q (error: %v)", box.Pix, err)
	}
	if got := string(inner.(*memory.Texture).Pixels().Data); got != "abcdXYghi" {
		t.Errorf("the level is %q", got)
	}
	if err := gpu.WriteBox(tex, 0, 0, 2, 0, 0, box); !errors.Is(err, gpu.ErrInvalidCall) {
		t.Errorf("over the edge: %v", err)
	}
}
