package atomicfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// syncData asks only that the bytes reach the disk before the rename does.
// File.Sync empties the drive's whole cache, which takes far longer.
func syncData(file *os.File) error {
	if _, err := unix.FcntlInt(file.Fd(), unix.F_BARRIERFSYNC, 0); err != nil {
		return file.Sync()
	}
	return nil
}

func startWriteBack(*os.File, int64, int64) {}
