package filestamp

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// basicInfo is FILE_BASIC_INFO.
type basicInfo struct {
	_       [3]int64 // the times of creation, access and writing
	changed windows.Filetime
	_       [2]uint32 // the attributes, and padding
}

// Of returns the stamp of the file that a path leads to. An error does not name the path.
func Of(path string) (Stamp, error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return Stamp{}, errors.Unwrap(err)
	}
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return Stamp{}, err
	}
	// A handle for attributes alone is granted whoever else has the file open.
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, shareAll, nil, windows.OPEN_EXISTING, 0, 0)
	if err != nil {
		return Stamp{}, err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var file windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(handle, &file); err != nil {
		return Stamp{}, err
	}
	stamp := Stamp{
		Size: int64(file.FileSizeHigh)<<32 | int64(file.FileSizeLow), Modified: file.LastWriteTime.Nanoseconds(),
		Device: uint64(file.VolumeSerialNumber), Inode: uint64(file.FileIndexHigh)<<32 | uint64(file.FileIndexLow),
	}
	basic := new(basicInfo)
	err = windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(basic)), uint32(unsafe.Sizeof(*basic)))
	if err == nil && basic.changed != (windows.Filetime{}) {
		stamp.Changed = basic.changed.Nanoseconds()
	}
	return stamp, nil
}
