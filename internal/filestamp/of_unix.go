//go:build unix

package filestamp

import (
	"errors"

	"golang.org/x/sys/unix"
)

// Of returns the stamp of the file that a path leads to. An error does not name the path.
func Of(path string) (Stamp, error) {
	var info unix.Stat_t
	err := unix.Stat(path, &info)
	for errors.Is(err, unix.EINTR) {
		err = unix.Stat(path, &info)
	}
	if err != nil || info.Mode&unix.S_IFMT != unix.S_IFREG {
		return Stamp{}, err
	}
	return Stamp{
		Size: info.Size, Modified: info.Mtim.Nano(), Changed: info.Ctim.Nano(),
		Device: uint64(info.Dev), Inode: info.Ino, //nolint:unconvert // the device's type varies by system
	}, nil
}
