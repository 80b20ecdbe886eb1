package texkiln_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/gpu/memory"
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
	large, cube := noise(1030, 4200), noise(128, 6*128)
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
		opts := texkiln.Options{Format: pixel.BC3, Quality: texkiln.Fast, Width: 1024, Height: 4200, Compressor: with}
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

// A resident is a standIn that fills uploads. Its device wraps one in memory.
type resident struct {
	standIn
	gpu.Device
	readBacks atomic.Int64
}

type residentCompressor struct{ *resident }

func (r residentCompressor) Device() gpu.Device { return r.resident }

func (r residentCompressor) Compress(ctx context.Context, dst, src texture.Surface, how texture.Encoding) error {
	r.readBacks.Add(1)
	return r.standIn.Compress(ctx, dst, src, how)
}

func (r residentCompressor) CompressInto(ctx context.Context, up gpu.Upload, offset int64, format pixel.Format, src texture.Surface, how texture.Encoding) error {
	made := texture.NewSurface(format, src.Width, src.Height, 1)
	if err := r.standIn.Compress(ctx, made, src, how); err != nil {
		return err
	}
	return up.Fill(offset, int64(len(made.Pix)), bytes.NewReader(append(make([]byte, offset), made.Pix...)))
}

func (r *resident) BeginTexture(desc gpu.TextureDesc) (gpu.Upload, error) {
	return &gathered{device: r.Device, desc: desc, data: make([]byte, desc.Bytes())}, nil
}

type gathered struct {
	device gpu.Device
	desc   gpu.TextureDesc
	data   []byte
}

func (g *gathered) Fill(offset, size int64, src io.ReaderAt) error {
	return errors.Join(g.desc.CheckFill(offset, size), gpu.ReadFull(src, g.data[offset:][:size], offset))
}
func (g *gathered) Finish() (gpu.Texture, error) { return g.device.NewTexture(g.desc, g.data) }
func (*gathered) Wait() error                    { return nil }
func (*gathered) Cancel()                        {}

func TestBlocksStayOnTheDeviceThatMakesThem(t *testing.T) {
	src, opts := noise(1030, 4200), texkiln.Options{Format: pixel.BC3, Quality: texkiln.Fast}
	want := convert(t, src, opts)
	for _, c := range []struct {
		lasts       int64
		otherDevice bool
	}{{1000, false}, {1, false}, {1000, true}} {
		own := &resident{standIn: standIn{lasts: c.lasts}, Device: memory.New(memory.Options{})}
		device := own
		if opts.Compressor = (residentCompressor{own}); c.otherDevice {
			device = &resident{Device: own.Device}
		}
		loaded, err := texkiln.Upload(t.Context(), device, src, opts)
		if err != nil {
			t.Fatal(err)
		}
		got, err := gpu.ReadBack(loaded)
		if err != nil || !bytes.Equal(got.Data, want.Data) {
			t.Errorf("%+v: the bytes differ from the CPU's (error: %v)", c, err)
		}
		if own.calls.Load() < 2 || (own.readBacks.Load() > 0) != c.otherDevice {
			t.Errorf("%+v: %d of %d calls read blocks back", c, own.readBacks.Load(), own.calls.Load())
		}
	}
}
