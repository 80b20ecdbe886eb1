package texkiln_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A standIn is a compressor that runs on the CPU. Once it has had so many calls, it spoils what it is given and fails.
type standIn struct {
	lasts         int64
	calls, texels atomic.Int64
}

func (*standIn) Name() string              { return "stand-in" }
func (*standIn) Takes(f pixel.Format) bool { return !f.IsETC() }

func (s *standIn) Compress(_ context.Context, dst, src texture.Surface, how texture.Encoding) error {
	if s.calls.Add(1) > s.lasts {
		dst.Row(0, 0)[0]++
		return errors.New("it was lost")
	}
	s.texels.Add(int64(src.Width * src.Height * src.Depth))
	return blocks.CodecOf(dst.Format).Compress(dst, src, how)
}

func TestACompressorChangesNoByte(t *testing.T) {
	large, cube := noise(1030, 2100), noise(128, 6*128)
	cube.Shape, cube.Height, cube.Items = texture.Cube, 128, 6
	volume := noise(100, 300)
	volume.Shape, volume.Height, volume.Depth = texture.Volume, 100, 3
	for name, c := range map[string]struct {
		src  *texture.Texture
		opts texkiln.Options
	}{
		"several bands": {large, texkiln.Options{Format: pixel.BC1, Kind: texkiln.Data}},
		"converted":     {large, texkiln.Options{Format: pixel.BC4}},
		"6x6":           {noise(301, 200), texkiln.Options{Format: pixel.ASTC6x6, Width: 200}},
		"exact alpha":   {noise(200, 200), texkiln.Options{Format: pixel.BC7SRGB, AlphaCoverage: 0.5}},
		"weights":       {noise(200, 200), texkiln.Options{Format: pixel.BC3, ChannelWeights: "3,6,1", RDO: 1}},
		"cube":          {cube, texkiln.Options{Format: pixel.BC6H, MipFilter: texkiln.Kaiser}},
		"volume":        {volume, texkiln.Options{Format: pixel.BC5}},
	} {
		c.opts.Quality = texkiln.Fast
		want := convert(t, c.src, c.opts)
		var wantTexels int64
		for level := range want.Levels {
			if w, h, d := want.Size(level); level == 0 || w*h > 64*64 {
				wantTexels += int64(w * h * d * want.Items)
			}
		}
		for _, lasts := range []int64{0, 1, 1000} {
			t.Run(fmt.Sprint(name, " ", lasts), func(t *testing.T) {
				compressor, opts := &standIn{lasts: lasts}, c.opts
				opts.Compressor = compressor
				got, report := reported(t, c.src, opts)
				if !bytes.Equal(got.Data, want.Data) {
					t.Error("the bytes differ from the CPU's")
				}
				warned := slices.ContainsFunc(report.Warnings, func(w texkiln.Warning) bool {
					return w.Cause == texkiln.CompressorFailed && strings.Contains(w.Text, "it was lost")
				})
				failed := compressor.calls.Load() > lasts
				if warned != failed || (report.Compressor == "stand-in") == failed {
					t.Errorf("it failed: %v, but the report is %+v", failed, report)
				}
				if texels := compressor.texels.Load(); !failed && texels != wantTexels {
					t.Errorf("it was given %d texels, want %d", texels, wantTexels)
				}
			})
		}
	}
}

func TestACompressorFeedsAStream(t *testing.T) {
	var files [2]bytes.Buffer
	compressor := &standIn{lasts: 1000}
	for i, with := range []texture.Compressor{nil, compressor} {
		opts := texkiln.Options{Format: pixel.BC3, Quality: texkiln.Fast, Width: 1024, Height: 2200, Compressor: with}
		if _, err := texkiln.ConvertTo(t.Context(), &files[i], noise(64, 64), opts, codec.WriteOptions{}); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(files[0].Bytes(), files[1].Bytes()) || compressor.calls.Load() == 0 {
		t.Errorf("the files differ, after %d calls", compressor.calls.Load())
	}
}

func TestACompressorIsGivenOnlyWhatItTakes(t *testing.T) {
	compressor := &standIn{}
	_, report := reported(t, noise(64, 64), texkiln.Options{Format: pixel.ETC2RGBA, Compressor: compressor})
	if compressor.calls.Load() != 0 || report.Compressor != "" || len(report.Warnings) != 0 {
		t.Errorf("%d calls, and the report is %+v", compressor.calls.Load(), report)
	}
}
