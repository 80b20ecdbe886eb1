package atomicfile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"syscall"
	"time"
)

// patience is how long a busy file is waited for. Go's own tools wait as long.
const patience = 2 * time.Second

// Retry calls try until it no longer fails on a file that another program has
// open, as viewers, indexers and virus scanners have on Windows.
func Retry(ctx context.Context, try func() error) error {
	deadline := time.Now().Add(patience)
	for pause := time.Millisecond; ctx.Err() == nil; pause = min(2*pause, patience/10) {
		err := try()
		failure, ok := errors.AsType[*fs.PathError](err)
		if !ok || !isBusy(err) {
			return err
		}
		if time.Now().After(deadline) {
			failure.Err = fmt.Errorf("another program has the file open, or you may not change it (%w)", failure.Err)
			return err
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
	return ctx.Err()
}

func isBusy(err error) bool {
	const accessDenied, sharingViolation = syscall.Errno(5), syscall.Errno(32)
	return runtime.GOOS == "windows" && (errors.Is(err, accessDenied) || errors.Is(err, sharingViolation))
}
