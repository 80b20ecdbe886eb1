//go:build !unix || aix

package atomicfile

import (
	"os"
	"runtime"
)

func claim(*os.File) bool { return true }

// RemoveAbandoned removes a draft unless a process has it open, which only Windows can tell.
func RemoveAbandoned(path string) {
	if runtime.GOOS == "windows" {
		os.Remove(path)
	}
}
