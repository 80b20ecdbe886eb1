package texkiln_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"image/jpeg"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// sourceFiles saves a normal map and some noise as files of many kinds, one of them lying on its side.
func sourceFiles(t *testing.T) (paths []string) {
	t.Helper()
	dir := t.TempDir()
	opaque := convert(t, noise(40, 24), texkiln.Options{Format: pixel.BGR8, MipLevels: 1})
	indexed := &texture.Texture{Desc: opaque.Desc, Data: opaque.Data[:40*24]}
	indexed.Format, indexed.Palette = pixel.P8, &pixel.Palette{7: {9, 8, 7, 255}}
	for name, picture := range map[string]*texture.Texture{
		"normals.png": bumps(32), "normals.tga": bumps(32), "opaque.png": opaque, "opaque.bmp": opaque, "opaque.ppm": opaque,
		"opaque.dds": opaque, "indexed.png": indexed, "light.hdr": opaque, "blocks.ktx2": convert(t, noise(40, 24), texkiln.Options{Format: pixel.BC3}),
	} {
		paths = append(paths, filepath.Join(dir, name))
		if err := texkiln.Save(paths[len(paths)-1], picture); err != nil {
			t.Fatal(err)
		}
	}
	var upright bytes.Buffer
	m, err := texkiln.Image(opaque, 0, 0, 0)
	if err == nil {
		err = jpeg.Encode(&upright, m, nil)
	}
	const exif = "\xff\xe1\x00\x22Exif\x00\x00MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	turned := filepath.Join(dir, "turned.jpg")
	if err := errors.Join(err, os.WriteFile(turned, slices.Insert(upright.Bytes(), 2, []byte(exif)...), 0o666)); err != nil {
		t.Fatal(err)
	}
	return append(paths, turned)
}

var variedOptions = []texkiln.Options{
	{}, {MipLevels: 1}, {AutoFormat: true}, {Format: pixel.BC1, Width: 20}, {FlipX: true, MipLevels: 1}, {For: "png"}, {For: "ktx2"},
	{MipLevels: 1, InputCurve: texkiln.CurveSRGB}, {MipLevels: 1, OutputCurve: texkiln.CurveNone}, {MipLevels: 1, Format: pixel.RGBA16F},
	{AlphaCoverage: 0.5, Format: pixel.BC3}, {HeightMap: &texkiln.HeightMap{}}, {Alpha: texkiln.Premultiply, Format: pixel.RGBA8},
}

func TestLoadIsOpenAndThenConvert(t *testing.T) {
	for _, path := range sourceFiles(t) {
		opened, err := texkiln.Open(path)
		if err != nil || opened.Notes.Name != path {
			t.Fatalf("%s opens with the notes %+v (error %v)", path, opened.Notes, err)
		}
		for _, opts := range variedOptions {
			want, wantReport := reported(t, opened, opts)
			var report texkiln.Report
			opts.Report = func(r texkiln.Report) { report = r }
			if got, err := texkiln.Load(t.Context(), path, opts); err != nil || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(report, wantReport) {
				t.Errorf("%s with %q: Load differs, and reports %+v against %+v (error %v)", filepath.Base(path), opts.Recipe(), report, wantReport, err)
			}
		}
	}
}

func TestAReportChangesNothing(t *testing.T) {
	for _, opts := range variedOptions {
		with, report := reported(t, bumps(32), opts)
		if !reflect.DeepEqual(with, convert(t, bumps(32), opts)) || report.Kind != texkiln.NormalMap {
			t.Errorf("%q: the result differs, or the kind is %v", opts.Recipe(), report.Kind)
		}
	}
}

// Where nothing depends on the kind, it is not looked for.
func TestTwoChannelsComeOutAsNormalsWould(t *testing.T) {
	for _, from := range []pixel.Format{pixel.RG8, pixel.RG8S, pixel.RG16, pixel.BC5} {
		src := convert(t, bumps(32), texkiln.Options{Format: from, MipLevels: 1})
		src.Notes = texture.Notes{}
		for _, to := range []pixel.Format{pixel.BC5, pixel.BC5S, pixel.EACRG11, pixel.RG16, pixel.RGBA8, pixel.BC1} {
			found := convert(t, src, texkiln.Options{Format: to, MipLevels: 1})
			if told := convert(t, src, texkiln.Options{Format: to, MipLevels: 1, Kind: texkiln.NormalMap}); !bytes.Equal(found.Data, told.Data) {
				t.Errorf("%v to %v differs", from, to)
			}
		}
	}
}

func TestTwoChannelsKeepTheirKindAcrossIntegers(t *testing.T) {
	for _, c := range []struct {
		from, to pixel.Format
		want     texkiln.Kind
	}{{pixel.RG8, pixel.RG8UI, texkiln.NormalMap}, {pixel.RG8UI, pixel.RG8, texkiln.Data}} {
		src := convert(t, bumps(32), texkiln.Options{Format: c.from, MipLevels: 1})
		src.Notes = texture.Notes{}
		if got := convert(t, src, texkiln.Options{Format: c.to, MipLevels: 1}).Notes.Kind; got != c.want {
			t.Errorf("%v to %v is %v, want %v", c.from, c.to, got, c.want)
		}
	}
}

func TestConvertToIsConvertAndThenEncode(t *testing.T) {
	for _, write := range []codec.WriteOptions{{}, {DDS: dds.Options{Header: dds.DX10}}, {DDS: dds.Options{Header: dds.Legacy}}} {
		for _, opts := range append(variedOptions, texkiln.Options{Format: pixel.BGR8}) {
			var got, want bytes.Buffer
			src := noise(300, 260)
			kind, _ := codec.TypeOf(cmp.Or(opts.For, "dds"))
			if err := texkiln.Encode(t.Context(), &want, kind, convert(t, src, opts), texkiln.SaveOptions{WriteOptions: write}); err != nil {
				continue // such as BC7 in a legacy header
			}
			if _, err := texkiln.ConvertTo(t.Context(), &got, src, opts, write); err != nil || !bytes.Equal(got.Bytes(), want.Bytes()) {
				t.Errorf("%q as %+v: other bytes (error %v)", opts.Recipe(), write.DDS, err)
			}
		}
	}
}

func TestNotesKeepWhatIsKnownAndClaimNothingElse(t *testing.T) {
	data := convert(t, noise(8, 8), texkiln.Options{Kind: texkiln.Data})
	for name, c := range map[string]struct {
		of    *texture.Texture
		kind  texkiln.Kind
		curve texkiln.Curve
	}{
		"given":       {data, texkiln.Data, texkiln.CurveNone},
		"passed on":   {convert(t, data, texkiln.Options{Format: pixel.BC3}), texkiln.Data, texkiln.CurveNone},
		"swizzled":    {convert(t, data, texkiln.Options{Swizzle: "rrr1"}), texkiln.Data, texkiln.CurveNone},
		"recognised":  {convert(t, bumps(32), texkiln.Options{}), texkiln.NormalMap, texkiln.CurveNone},
		"colour":      {convert(t, noise(8, 8), texkiln.Options{Kind: texkiln.Color}), texkiln.Color, texkiln.CurveSRGB},
		"the default": {convert(t, noise(8, 8), texkiln.Options{}), texkiln.Auto, texkiln.CurveSRGB},
	} {
		if notes := c.of.Notes; notes.Kind != c.kind || notes.Curve != c.curve {
			t.Errorf("%s: got %+v", name, notes)
		}
	}
}

func TestAutoFormatKeepsAStencil(t *testing.T) {
	if got := convert(t, convert(t, noise(8, 8), texkiln.Options{Format: pixel.D24S8}), texkiln.Options{AutoFormat: true}); got.Format != pixel.D24S8 {
		t.Errorf("depth and stencil went into %v", got.Format)
	}
}

// A cancellingWriter fails, and ends a context as it does, as a closed connection may.
type cancellingWriter context.CancelFunc

func (cancel cancellingWriter) Write([]byte) (int, error) {
	cancel()
	return 0, io.ErrClosedPipe
}

func TestConvertToBlamesAWriterThatFailsAsTheContextEnds(t *testing.T) {
	for _, kind := range []string{"dds", "ktx2", "png", "tga"} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := texkiln.ConvertTo(ctx, cancellingWriter(cancel), noise(8, 8), texkiln.Options{For: kind}, codec.WriteOptions{})
		if blamed, ok := errors.AsType[*texkiln.WriteError](err); !ok || errors.Unwrap(blamed.Err) != nil || !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s gave %#v", kind, err)
		}
	}
}

func TestConvertToBlamesTheFileOnlyForItsOwnFaults(t *testing.T) {
	legacy := codec.WriteOptions{DDS: dds.Options{Header: dds.Legacy}}
	closed, full := io.Pipe()
	closed.Close()
	for i, c := range []struct {
		w    io.Writer
		opts texkiln.Options
	}{{io.Discard, texkiln.Options{Width: 40000}}, {io.Discard, texkiln.Options{Format: pixel.BC7}}, {full, texkiln.Options{}}, {full, texkiln.Options{For: "png"}}} {
		_, err := texkiln.ConvertTo(t.Context(), c.w, noise(300, 300), c.opts, legacy)
		if _, blamed := errors.AsType[*texkiln.WriteError](err); err == nil || blamed != (i > 0) {
			t.Errorf("case %d gave %#v", i, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	_, err := texkiln.ConvertTo(ctx, io.Discard, noise(8, 8), texkiln.Options{For: "png", Progress: func(float64) { cancel() }}, legacy)
	if _, blamed := errors.AsType[*texkiln.WriteError](err); blamed || !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %#v", err)
	}
}
