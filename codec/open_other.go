//go:build !linux

package codec

import (
	"io/fs"
	"os"
)

func openPath(path string) (fs.File, error) { return os.Open(path) }
