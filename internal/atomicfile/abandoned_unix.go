//go:build unix && !aix

package atomicfile

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// claim locks a new draft for as long as it is open, which tells it from one that a kill has
// left. It reports false if the draft was taken for such a one before it had the lock.
func claim(draft *os.File) bool {
	_ = unix.Flock(int(draft.Fd()), unix.LOCK_EX) // where there are no locks, no draft is removed
	var info unix.Stat_t
	if unix.Fstat(int(draft.Fd()), &info) != nil || info.Nlink > 0 {
		return true
	}
	_, err := os.Lstat(draft.Name()) // some file systems count no links
	return err == nil
}

// hold returns a second descriptor of a draft, which keeps the lock when the first is closed.
func hold(draft *os.File) *os.File {
	fd, err := unix.FcntlInt(draft.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	return os.NewFile(uintptr(fd), draft.Name())
}

// refusedAsHeld reports whether a rename failed because the file is open, as in a virtual machine's shared folder.
func refusedAsHeld(err error) bool { return errors.Is(err, unix.ETXTBSY) }

// RemoveAbandoned removes a draft unless a process has it open.
func RemoveAbandoned(path string) {
	draft, err := os.Open(path)
	if err != nil {
		return
	}
	defer draft.Close()
	if unix.Flock(int(draft.Fd()), unix.LOCK_SH|unix.LOCK_NB) == nil {
		os.Remove(path)
	}
}
