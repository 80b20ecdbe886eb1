package texkiln_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// A layer is an entry of the table of packages in docs/architecture.md.
type layer struct {
	name string
	row  int
}

func readLayers(t *testing.T) map[string]layer {
	t.Helper()
	page, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	layers := map[string]layer{}
	for row, cell := range regexp.MustCompile("(?m)^\\| `(.*?)` \\|").FindAllStringSubmatch(string(page), -1) {
		for name := range strings.SplitSeq(cell[1], "`, `") {
			layers[name] = layer{name, row}
		}
	}
	return layers
}

func TestImportsPointDown(t *testing.T) {
	layers := readLayers(t)
	layerOf := func(dir string) layer {
		at := dir
		for layers[at].name == "" && strings.Contains(at, "/") {
			at = path.Dir(at)
		}
		if layers[at].name == "" {
			t.Fatalf("%s is not in docs/architecture.md", dir)
		}
		return layers[at]
	}
	imports := 0
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || name[0] == '.' || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		from := layerOf(path.Dir(name))
		for _, spec := range file.Imports {
			if rest, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "github.com/texkiln/texkiln"); ours {
				if to := layerOf(path.Clean("./" + rest)); to != from && to.row <= from.row {
					t.Errorf("%s imports %s, which is not below it", name, spec.Path.Value)
				}
				imports++
			}
		}
		return nil
	})
	if err != nil || imports < 100 {
		t.Errorf("checked %d imports (error: %v)", imports, err)
	}
}
