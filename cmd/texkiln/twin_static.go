//go:build linux && novulkan

package main

import (
	"os"
	"path/filepath"
	"syscall"
)

// twinName is that of the build with Vulkan, which needs glibc. A Linux archive has it beside this one.
const twinName = "texkiln-vulkan"

// needVulkan runs the same command line in the twin instead, if that is there and can start.
// So it must be called before anything is read from a pipe, printed or written.
func needVulkan() {
	if self, err := os.Executable(); err == nil && filepath.Base(self) != twinName {
		_ = syscall.Exec(filepath.Join(filepath.Dir(self), twinName), os.Args, os.Environ()) // using Vulkan will say what is missing
	}
}
