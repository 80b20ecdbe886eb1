//go:build (!unix && !windows) || aix

package atomicfile

import "os"

func claim(*os.File) bool      { return true }
func hold(*os.File) *os.File   { return nil }
func refusedAsHeld(error) bool { return false }

// RemoveAbandoned removes nothing, since this system cannot tell whether a process has a draft open.
func RemoveAbandoned(string) {}
