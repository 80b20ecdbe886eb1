package pixel_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/pixel"
)

var update = flag.Bool("update", false, "rewrite the table in docs/pixel-formats.md")

func TestTheDocsListEveryFormat(t *testing.T) {
	const path, header = "../docs/pixel-formats.md", "| Name | Bits a texel | D3DFORMAT | DXGI_FORMAT |\n"
	table := header + "|---|---|---|---|\n"
	for _, f := range pixel.Formats() {
		info := f.Info()
		if info.SRGB {
			continue
		}
		if f.WithSRGB(true) != f {
			info.Name += `\*`
		}
		table += fmt.Sprintf("| %s | %.3g | %s | %s |\n", info.Name, float64(8*info.BlockBytes)/float64(info.BlockWidth*info.BlockHeight), info.D3DName, info.DXGIName)
	}
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	prose, _, _ := strings.Cut(string(page), header)
	if *update {
		page = []byte(prose + table)
		if err := os.WriteFile(path, page, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if string(page) != prose+table {
		t.Errorf("%s is out of date: run go test ./pixel -update", path)
	}
}
