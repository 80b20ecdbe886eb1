package ledger

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// lockPlace is a byte far past the end, because Windows keeps every reader off what is locked.
func lockPlace() *windows.Overlapped { return &windows.Overlapped{OffsetHigh: 1 << 30} }

// lockedByOther takes the lock if it is free. Where the file system has no locks
// it never waits, and two runs at once may lose each other's entries.
func lockedByOther(f *os.File, exclusive bool) bool {
	flags := uint32(windows.LOCKFILE_FAIL_IMMEDIATELY)
	if exclusive {
		flags |= windows.LOCKFILE_EXCLUSIVE_LOCK
	}
	return errors.Is(windows.LockFileEx(windows.Handle(f.Fd()), flags, 0, 1, 0, lockPlace()), windows.ERROR_LOCK_VIOLATION)
}

// unlock is needed because closing the file may free the lock only after a while.
func unlock(f *os.File) { _ = windows.UnlockFileEx(windows.Handle(f.Fd()), 0, 1, 0, lockPlace()) }

func hide(path string) {
	if name, err := windows.UTF16PtrFromString(path); err == nil {
		_ = windows.SetFileAttributes(name, windows.FILE_ATTRIBUTE_HIDDEN)
	}
}
