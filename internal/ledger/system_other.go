//go:build (!unix && !windows) || aix

package ledger

import "os"

// These systems have no lock, so two runs at once may lose each other's entries.
func lockedByOther(*os.File, bool) bool { return false }
func unlock(*os.File)                   {}
func hide(string)                       {}
