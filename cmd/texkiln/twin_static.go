//go:build linux && novulkan

package main

import (
	"os"
	"path/filepath"
	"syscall"

	"github.com/texkiln/texkiln/internal/batch"
)

// twinName is that of the build with Vulkan, which needs glibc. A Linux archive has it beside this one.
const twinName = "texkiln-vulkan"

// needVulkan runs the same command line in the twin instead, if that is there and can start.
// So it must be called before anything is read from a pipe, printed or written.
func needVulkan() {
	self, err := os.Executable()
	twin := filepath.Join(filepath.Dir(self), twinName)
	if isSelf := (batch.Job{Input: self, Output: twin}).InPlace(); err == nil && !isSelf {
		_ = syscall.Exec(twin, os.Args, os.Environ()) // using Vulkan will say what is missing
	}
}
