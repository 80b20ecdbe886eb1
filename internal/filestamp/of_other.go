//go:build !unix && !windows

package filestamp

import (
	"errors"
	"hash/crc64"
	"os"
	"path/filepath"
)

// Of returns the stamp of the file that a path leads to. An error does not name the path.
// These systems give no identity, so the path stands in for one.
func Of(path string) (Stamp, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return Stamp{}, errors.Unwrap(err)
	}
	path, err = filepath.Abs(path)
	return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Inode: crc64.Checksum([]byte(path), crc64.MakeTable(crc64.ISO))}, err
}
