//go:build !linux && !darwin

package atomicfile

import "os"

func syncData(file *os.File) error { return file.Sync() }

func startWriteBack(*os.File, int64, int64) {}
