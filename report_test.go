package texkiln_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// convertFile converts the bytes of a file, and returns the report too.
func convertFile(t *testing.T, file []byte, opts texkiln.Options) (out *texture.Texture, report texkiln.Report, err error) {
	t.Helper()
	r, err := codec.NewStreamReader(bytes.NewReader(file), texture.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	opts.Report = func(r texkiln.Report) { report = r }
	out, err = texkiln.Convert(t.Context(), r, opts)
	return out, report, err
}

// greyFile returns a file in which every byte of every texel is 200.
func greyFile(t *testing.T, kind codec.Type, desc texture.Desc, opts codec.WriteOptions) []byte {
	t.Helper()
	tex, err := texture.New(desc)
	if err != nil {
		t.Fatal(err)
	}
	copy(tex.Data, bytes.Repeat([]byte{200}, len(tex.Data)))
	var file bytes.Buffer
	if err := codec.Encode(&file, kind, tex, opts); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestMissingLevelsAreMadeWithAWarning(t *testing.T) {
	file := greyFile(t, codec.DDS, texture.Desc{Format: pixel.L8, Width: 4, Height: 4, Levels: 3}, codec.WriteOptions{})
	for _, c := range []struct {
		opts texkiln.Options
		size int
	}{{texkiln.Options{}, 16 + 4 + 1}, {texkiln.Options{RemakeMips: true}, 16 + 4 + 1}, {texkiln.Options{MipLevels: 1}, 16}} {
		out, report, err := convertFile(t, file[:len(file)-2], c.opts)
		if err != nil || !bytes.Equal(out.Data, bytes.Repeat([]byte{200}, c.size)) {
			t.Fatalf("got %v and the error %v", out, err)
		}
		if len(report.Quirks) != 1 || len(report.Warnings) != 1 || report.Warnings[0].Cause != texkiln.DoubtfulSource {
			t.Errorf("got the report %+v", report)
		}
	}
}

func TestAHarmlessQuirkIsNoWarning(t *testing.T) {
	_, report, err := convertFile(t, []byte("P5\r\n2 1\r\n255\r\nab"), texkiln.Options{})
	if err != nil || len(report.Quirks) != 1 || len(report.Warnings) != 0 {
		t.Errorf("got the report %+v and the error %v", report, err)
	}
}

func TestOneFaceIsCheckedByTheChecksumOfAll(t *testing.T) {
	file := greyFile(t, codec.KTX2, texture.Desc{Format: pixel.L8, Width: 512, Height: 512, Shape: texture.Cube}, codec.WriteOptions{Zstd: 1})
	file[len(file)-1]++
	if _, _, err := convertFile(t, file, texkiln.Options{For: "face.png"}); !errors.Is(err, texture.ErrInvalid) {
		t.Errorf("got the error %v", err)
	}
}
