//go:build (linux || darwin) && !android && !ios && (amd64 || arm64) && !novulkan

package vk

import (
	"cmp"
	"runtime"

	"github.com/ebitengine/purego"
)

func openLoader() (uintptr, error) {
	names := []string{"libvulkan.so.1"}
	if runtime.GOOS == "darwin" {
		// dyld searches neither Homebrew's folder nor the SDK's. MoltenVK works with no loader.
		names = nil
		for _, name := range []string{"libvulkan.1.dylib", "libMoltenVK.dylib"} {
			names = append(names, name, "/opt/homebrew/lib/"+name, "/usr/local/lib/"+name)
		}
	}
	var first error
	for _, name := range names {
		library, err := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
		if err == nil {
			return purego.Dlsym(library, "vkGetInstanceProcAddr")
		}
		first = cmp.Or(first, err)
	}
	return 0, first
}
