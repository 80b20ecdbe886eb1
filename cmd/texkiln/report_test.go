package main

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/internal/report"
)

func TestTheReportWeighsColourByAlpha(t *testing.T) {
	s := start(t)
	s.flat("art/faint.png", 8, 8, color.NRGBA{255, 255, 255, 8})
	s.project(`format = "bgra4"`)
	s.run(0, "build --report report.html")
	// Alpha becomes 0, so what shows of each channel falls from 8 to 0.
	if row, want := s.reportRows("report.html")[0], 20*math.Log10(255.0/8); row.PSNR == nil || math.Abs(*row.PSNR-want) > 0.01 {
		t.Errorf("got %+v, want %.2f dB", row, want)
	}
}

func (s *shell) reportRows(path string) []report.Row {
	var page struct{ Rows []report.Row }
	s.must(json.Unmarshal(regexp.MustCompile(`application/json">(.*)</script>`).FindSubmatch(s.read(path))[1], &page))
	return page.Rows
}

func TestTheReportMeasuresWhatWasLost(t *testing.T) {
	s := start(t)
	s.flat("art/exact.png", 200, 100, grey(8))
	s.flat("art/coarse.png", 8, 8, grey(8))
	s.flat("art/wall_n.png", 8, 8, color.NRGBA{128, 128, 255, 255})
	s.paint("art/holes.png", 8, 8, func(x, _ int) color.NRGBA { return color.NRGBA{255, 255, 255, uint8(x % 2 * 255)} })
	s.write("art/broken.png", nil)
	s.project(`scale = 0.5`, `[[rule]]`, `match = "coarse.png"`, `format = "bgra4"`, `[[rule]]`, `match = "holes.png"`, `format = "bc1"`, `scale = 1`)
	s.write("mine.html", []byte("mine"))
	s.run(1, "build --report mine.html", "the file exists")

	// The second build finds the outputs current, and replaces its own report.
	for range 2 {
		s.run(1, "build --report build/report.html", "1 failed")
		rows := s.reportRows("build/report.html")
		if len(rows) != 5 {
			t.Fatalf("the rows are %+v", rows)
		}
		broken, coarse, exact, holes, normals := rows[0], rows[1], rows[2], rows[3], rows[4]
		// In four bits, 8 becomes 0 in three of the four channels.
		if want := 10 * math.Log10(255*255/(0.75*8*8)); coarse.PSNR == nil || math.Abs(*coarse.PSNR-want) > 0.01 {
			t.Errorf("got %+v, want %.2f dB", coarse, want)
		}
		if !strings.Contains(broken.Error, "broken.png") || exact.PSNR != nil || holes.PSNR != nil || holes.Format != "BC1" {
			t.Errorf("got %+v, %+v and %+v", broken, exact, holes)
		}
		if normals.Kind != "normal" || !strings.Contains(normals.KindReason, "name") || exact.OutputBytes != int64(len(s.read(exact.Output))) {
			t.Errorf("got %+v and %+v", normals, exact)
		}
		if picture, err := jpeg.Decode(bytes.NewReader(exact.Thumbnail)); err != nil || picture.Bounds().Size() != image.Pt(96, 48) {
			t.Errorf("the thumbnail: %v", err)
		}
	}
}
