//go:build unix && !aix

package atomicfile

import (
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
