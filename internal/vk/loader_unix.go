//go:build (linux || darwin) && !android && !ios && (amd64 || arm64) && !novulkan

package vk

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"

	"github.com/ebitengine/purego"
)

// loaderNames returns what to give dlopen, best first. None makes it look in the
// working folder, where a library may have come along with somebody's art.
func loaderNames(system, program string) []string {
	if system != "darwin" {
		return []string{"libvulkan.so.1"} // ld.so searches only where it is told to.
	}
	// dyld does look there for a name that is not a full path. For a full one, it
	// still tries the folders of DYLD_LIBRARY_PATH first.
	var folders, names []string
	if filepath.IsAbs(program) {
		folders = []string{filepath.Dir(program), filepath.Join(filepath.Dir(program), "../Frameworks")}
	}
	folders = append(folders, "/opt/homebrew/lib", "/usr/local/lib")
	for _, library := range []string{"libvulkan.1.dylib", "libMoltenVK.dylib"} { // MoltenVK works with no loader.
		for _, folder := range folders {
			names = append(names, filepath.Join(folder, library))
		}
	}
	return names
}

func openLoader() (uintptr, error) {
	program, _ := os.Executable() // Without it, the system's folders remain.
	var first error
	for _, name := range loaderNames(runtime.GOOS, program) {
		library, err := purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
		if err == nil {
			return purego.Dlsym(library, "vkGetInstanceProcAddr")
		}
		first = cmp.Or(first, err)
	}
	return 0, first
}
