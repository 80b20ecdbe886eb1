package main

import (
	"path/filepath"
	"testing"

	"github.com/texkiln/texkiln"
)

func TestCommittedPicturesAreOurs(t *testing.T) {
	for name, want := range pictures {
		stored, err := texkiln.Open(filepath.Join("..", "..", "examples", "art", name))
		if err != nil {
			t.Fatal(err)
		}
		got, err := texkiln.Image(stored, 0, 0, 0)
		if err != nil {
			t.Fatal(err)
		}
		differ := 0
		for i := 0; i < want.size*want.size; i += 37 {
			if x, y := i%want.size, i/want.size; got.At(x, y) != want.At(x, y) {
				differ++
			}
		}
		// A processor that fuses multiplications may round a few texels the other way.
		if got.Bounds() != want.Bounds() || differ > 3 {
			t.Errorf("%s: %d texels differ from what the code draws", name, differ)
		}
	}
}
