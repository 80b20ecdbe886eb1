package atomicfile

import (
	"os"

	"golang.org/x/sys/windows"
)

// claim has nothing to do: a draft is open from the moment that it exists.
func claim(*os.File) bool { return true }

// hold returns a second handle of a draft. Unlike the first, it lets the draft be renamed.
func hold(draft *os.File) *os.File {
	return openSharing(draft.Name(), windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE|windows.FILE_SHARE_DELETE)
}

func refusedAsHeld(error) bool { return false }

// RemoveAbandoned removes a draft unless a process has it open.
func RemoveAbandoned(path string) {
	if alone := openSharing(path, 0); alone != nil {
		alone.Close()
		os.Remove(path)
	}
}

// openSharing opens a file for reading, or returns nil.
func openSharing(path string, share uint32) *os.File {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil
	}
	handle, err := windows.CreateFile(name, windows.GENERIC_READ, share, nil, windows.OPEN_EXISTING, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if err != nil {
		return nil
	}
	return os.NewFile(uintptr(handle), path)
}
