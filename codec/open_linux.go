package codec

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// openPath is [os.Open] in fewer system calls. That tries to poll even a regular file, which
// takes five of the eleven calls that loading a small texture would make.
func openPath(path string) (fs.File, error) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return os.Open(path) // which tries again if it should, and words the error
	}
	file := os.NewFile(uintptr(fd), path)
	info, err := file.Stat()
	if err == nil && (info.Mode().IsRegular() || info.IsDir()) {
		return statted{file, info}, nil
	}
	// Only a file that does not block is polled, and so takes a deadline.
	defer file.Close()
	pipe, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	_ = syscall.SetNonblock(pipe, true) // If it cannot be, it is read without a deadline.
	return os.NewFile(uintptr(pipe), path), nil
}

// A statted is a file that has been asked about already.
type statted struct {
	*os.File
	info fs.FileInfo
}

func (s statted) Stat() (fs.FileInfo, error) { return s.info, nil }
