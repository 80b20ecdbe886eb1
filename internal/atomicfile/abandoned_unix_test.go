//go:build unix && !aix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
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

func TestADraftThatCannotBeSyncedIsWhollyClosedBeforeItReplaces(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("a pipe stands for the file system, and only Linux's error for it is known")
	}
	path := filepath.Join(t.TempDir(), "a")
	check(t, os.WriteFile(path, []byte("old"), 0o666))
	draft, err := Prepare(t.Context(), path, text("new"))
	check(t, err)
	defer draft.Discard()
	r, w, err := os.Pipe()
	check(t, err)
	defer r.Close()
	check(t, draft.file.Close())
	draft.file = w
	_, err = draft.Close()
	check(t, err)
	if draft.held != nil {
		t.Error("the last close is still to come")
	}
}
