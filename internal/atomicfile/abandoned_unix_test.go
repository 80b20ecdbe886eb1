//go:build unix && !aix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestWhereNoOpenFileIsRenamed(t *testing.T) {
	dir := t.TempDir()
	draft, err := Prepare(t.Context(), filepath.Join(dir, "a"), text("one"))
	check(t, err)
	_, err = draft.Close()
	check(t, err)
	check(t, draft.name(func(temp, path string) error {
		if draft.held != nil {
			return syscall.ETXTBSY
		}
		return os.Rename(temp, path)
	}))
	wantFolder(t, dir, "a=one")
}

func TestAFailureAtTheLastCloseLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	draft, err := Prepare(t.Context(), filepath.Join(dir, "a"), text("one"))
	check(t, err)
	_, err = draft.Close()
	check(t, err)
	check(t, draft.held.Close()) // so that closing it again fails
	if err := draft.Create(); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("got %v, want the error of the close", err)
	}
	draft.Discard()
	wantFolder(t, dir, "")
}
