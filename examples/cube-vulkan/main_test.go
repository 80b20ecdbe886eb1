package main

import (
	"errors"
	"testing"

	"github.com/texkiln/texkiln/examples/internal/scene"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/devicetest"
	"github.com/texkiln/texkiln/internal/vk/vktest"
)

func TestCube(t *testing.T) {
	picture, err := draw(vktest.Validation(t))
	if errors.Is(err, gpu.ErrNotAvailable) {
		devicetest.Unavailable(t, err)
	}
	if err != nil {
		t.Fatal(err)
	}
	if err := scene.Check(picture); err != nil {
		t.Error(err)
	}
}
