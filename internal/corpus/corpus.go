// Package corpus finds the public test files, which are not in the repository.
package corpus

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Dir returns the folder that TEXKILN_CORPUS names, or skips the test.
func Dir(tb testing.TB) string {
	tb.Helper()
	dir := os.Getenv("TEXKILN_CORPUS")
	if dir == "" {
		tb.Skip("TEXKILN_CORPUS is not set")
	}
	return dir
}

// Files returns the inputs that match a pattern such as "dds/*/*.dds", without
// the expected results that lie beside them. It fails the test if there are none.
func Files(tb testing.TB, pattern string) []string {
	tb.Helper()
	paths, err := filepath.Glob(filepath.Join(Dir(tb), filepath.FromSlash(pattern)))
	paths = slices.DeleteFunc(paths, func(path string) bool {
		name := filepath.Base(path)
		return strings.Contains(name, ".want") || name == "EXPECTED.tsv"
	})
	if err != nil || len(paths) == 0 {
		tb.Fatalf("no corpus file matches %s (error: %v)", pattern, err)
	}
	return paths
}
