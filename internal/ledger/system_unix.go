//go:build unix && !aix

package ledger

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// lockedByOther takes the lock if it is free. Where the file system has no locks
// it never waits, and two runs at once may lose each other's entries.
func lockedByOther(f *os.File, exclusive bool) bool {
	how := unix.LOCK_SH
	if exclusive {
		how = unix.LOCK_EX
	}
	err := unix.Flock(int(f.Fd()), how|unix.LOCK_NB)
	return errors.Is(err, unix.EWOULDBLOCK) || errors.Is(err, unix.EINTR)
}

// Closing the file unlocks it, and the dot in its name hides it.
func unlock(*os.File) {}
func hide(string)     {}
