// Package report measures a build's textures against their sources, and writes a page about them.
package report

import (
	"bytes"
	"cmp"
	"context"
	_ "embed" // for the page
	"encoding/json"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/internal/atomicfile"
)

// A Row is what the page shows of one output.
type Row struct {
	Input       string `json:"input"`
	Parts       int    `json:"parts"`
	Output      string `json:"output"`
	Target      string `json:"target,omitempty"`
	InputBytes  int64  `json:"inputBytes"`
	OutputBytes int64  `json:"outputBytes"`
	// CompressedBytes is the output's size after Zstandard.
	CompressedBytes int64 `json:"compressedBytes"`

	Source       string `json:"source,omitempty"`
	Result       string `json:"result,omitempty"`
	Format       string `json:"format,omitempty"`
	FormatReason string `json:"formatReason,omitempty"`
	Kind         string `json:"kind,omitempty"`
	KindReason   string `json:"kindReason,omitempty"`
	// PSNR is nil if nothing was lost, or if there is an Error.
	PSNR *float64 `json:"psnr,omitempty"`
	// Thumbnail is a JPEG.
	Thumbnail []byte   `json:"thumbnail,omitempty"`
	Warnings  []string `json:"warnings,omitempty"`
	Error     string   `json:"error,omitempty"`
}

// rank puts failures first, and then the greatest losses.
func (r Row) rank() float64 {
	switch {
	case r.Error != "":
		return math.Inf(-1)
	case r.PSNR == nil:
		return math.Inf(1)
	}
	return *r.PSNR
}

//go:embed page.html
var page string

// Replaceable reports whether a file starts as a report does.
func Replaceable(path string) bool {
	if stream, err := atomicfile.Check(path, true); stream || err != nil {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 200))
	return bytes.Contains(start, []byte(`<meta name="generator" content="texkiln build">`))
}

// Write makes the page. It replaces an earlier report, and with force any file.
func Write(ctx context.Context, path, project string, rows []Row, force bool) error {
	slices.SortFunc(rows, func(a, b Row) int { return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(a.Output, b.Output)) })
	if err := atomicfile.MakeFolders(path); err != nil {
		return err
	}
	// The encoder escapes "<", so no name can end the element that holds the data. The page
	// then shows each as a text node.
	before, after, _ := strings.Cut(page, "{{data}}")
	return atomicfile.Write(ctx, path, force || Replaceable(path), func(w io.Writer) error {
		data, err := json.Marshal(struct {
			Project string `json:"project"`
			Rows    []Row  `json:"rows,omitempty"`
		}{project, rows})
		if err == nil {
			_, err = w.Write(slices.Concat([]byte(before), data, []byte(after)))
		}
		return err
	})
}
