package texkiln_test

import (
	"context"
	"errors"
	"io"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

func TestEncodeFailsWithAnEndedContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	tex, _ := texture.New(texture.Desc{Format: pixel.RGBA8, Width: 1, Height: 1})
	if err := texkiln.Encode(ctx, io.Discard, codec.DDS, tex, texkiln.SaveOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got the error %v", err)
	}
}
