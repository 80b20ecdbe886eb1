package main

import (
	"testing"

	"github.com/texkiln/texkiln/examples/internal/scene"
	"github.com/texkiln/texkiln/internal/devicetest"
)

func TestCube(t *testing.T) {
	r, err := newRenderer()
	if err != nil {
		devicetest.Unavailable(t, err)
	}
	defer r.close()
	picture, err := render(r)
	if err != nil {
		t.Fatal(err)
	}
	if err := scene.Check(picture); err != nil {
		t.Error(err)
	}
}
