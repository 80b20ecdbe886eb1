//go:build (linux || darwin) && !android && !ios && (amd64 || arm64) && !novulkan

package vk

import (
	"path/filepath"
	"slices"
	"testing"
)

// By dlopen(3), macOS looks in the working folder for any name but a full path.
func TestMacOSIsGivenOnlyFullPaths(t *testing.T) {
	const bundled = "/Applications/Game.app/Contents/MacOS/game"
	for _, program := range []string{bundled, "./game", ""} {
		names := loaderNames("darwin", program)
		if slices.ContainsFunc(names, func(name string) bool { return !filepath.IsAbs(name) }) || !slices.Contains(names, "/usr/local/lib/libvulkan.1.dylib") {
			t.Errorf("the program %q tries %q", program, names)
		}
	}
	if names := loaderNames("darwin", bundled); !slices.Contains(names, "/Applications/Game.app/Contents/Frameworks/libMoltenVK.dylib") {
		t.Errorf("a bundle's own library is not among %q", names)
	}
}
