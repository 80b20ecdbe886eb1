package atomicfile

import (
	"os"

	"golang.org/x/sys/unix"
)

func syncData(file *os.File) error { return file.Sync() }

// startWriteBack sends a range to the disk without waiting for it. The sync reports any failure.
func startWriteBack(file *os.File, offset, length int64) {
	_ = unix.SyncFileRange(int(file.Fd()), offset, length, unix.SYNC_FILE_RANGE_WRITE)
}
