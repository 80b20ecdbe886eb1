package atomicfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// plainFolder returns a folder for one file, "a". Under Wine, t.TempDir cannot clean up.
func plainFolder(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "") //nolint:usetesting // as said above
	check(t, err)
	t.Cleanup(func() {
		os.Remove(filepath.Join(dir, "a"))
		os.Remove(dir)
	})
	return dir
}

// wantFolder compares a folder with "name=content" pairs.
func wantFolder(t *testing.T, dir, want string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	check(t, err)
	var got []string
	for _, e := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, e.Name()))
		got = append(got, e.Name()+"="+string(data))
	}
	if strings.Join(got, " ") != want {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestReplacesOnlyWhenAsked(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a")
	vacant := func() error { _, err := Check(path, false); return err }
	check(t, vacant())
	check(t, Write(t.Context(), path, false, text("one")))
	for _, err := range []error{vacant(), Write(t.Context(), path, false, text("two"))} {
		if !errors.Is(err, fs.ErrExist) {
			t.Errorf("got %v, want fs.ErrExist", err)
		}
	}
	wantFolder(t, dir, "a=one")
	check(t, Write(t.Context(), path, true, text("three")))
	wantFolder(t, dir, "a=three")
}

func TestAFileThatAppearsMeanwhileIsKept(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a")
	err := Write(t.Context(), path, false, func(io.Writer) error { return os.WriteFile(path, []byte("theirs"), 0o600) })
	if !errors.Is(err, fs.ErrExist) || strings.Contains(err.Error(), ".tmp") {
		t.Errorf("got %v, want fs.ErrExist for the target", err)
	}
	wantFolder(t, dir, "a=theirs")
}

func TestWithoutHardLinks(t *testing.T) {
	dir := t.TempDir()
	temp, path := filepath.Join(dir, "temp"), filepath.Join(dir, "a")
	noLinks := func(_, _ string) error { return errors.ErrUnsupported }
	check(t, os.WriteFile(temp, []byte("one"), 0o600))
	check(t, publish(temp, path, noLinks))
	check(t, os.WriteFile(temp, []byte("two"), 0o600))
	if err := publish(temp, path, noLinks); !errors.Is(err, fs.ErrExist) {
		t.Errorf("got %v, want fs.ErrExist", err)
	}
	wantFolder(t, dir, "a=one temp=two")
}

func TestFailureLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a")
	check(t, os.WriteFile(path, []byte("old"), 0o600))
	err := Write(t.Context(), path, true, func(w io.Writer) error { return errors.Join(text("half")(w), io.ErrShortWrite) })
	if !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v, want the filler's error", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	err = Write(ctx, path, true, func(w io.Writer) error {
		defer cancel()
		return text("whole")(w)
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
	func() {
		defer func() { _ = recover() }()
		check(t, Write(t.Context(), path, true, func(io.Writer) error { panic("in the filler") }))
	}()
	for _, bad := range []string{"", dir, filepath.Join(dir, "missing", "a"), filepath.Join(path, "a")} {
		if err, ok := errors.AsType[*fs.PathError](Write(t.Context(), bad, true, text("x"))); !ok || err.Path != bad {
			t.Errorf("%q gave %v, want an error that names it", bad, err)
		}
	}
	wantFolder(t, dir, "a=old")
}

func TestPermissions(t *testing.T) {
	path, plain := filepath.Join(t.TempDir(), strings.Repeat("n", 250)), filepath.Join(t.TempDir(), "plain")
	check(t, os.WriteFile(plain, nil, 0o666))
	for _, mode := range []fs.FileMode{0, 0o600, 0o777} {
		if mode != 0 {
			check(t, errors.Join(os.Chmod(path, mode), os.Chmod(plain, mode)))
		}
		check(t, Write(t.Context(), path, true, text("x")))
		got, err := os.Stat(path)
		want, plainErr := os.Stat(plain)
		check(t, errors.Join(err, plainErr))
		if got.Mode() != want.Mode() {
			t.Errorf("the mode is %v, want %v", got.Mode(), want.Mode())
		}
	}
}

func TestLinksStay(t *testing.T) {
	dir := t.TempDir()
	link := filepath.Join(dir, "link")
	if err := os.Symlink("real", link); err != nil {
		t.Skip(err)
	}
	if _, err := os.Readlink(link); err != nil {
		t.Skip(err)
	}
	check(t, Write(t.Context(), link, false, text("dangling")))
	check(t, Write(t.Context(), link, true, text("new")))
	wantFolder(t, dir, "link=new real=new")
}

func TestStreamsAreWrittenInPlace(t *testing.T) {
	if runtime.GOOS == "js" {
		t.Skip("there are no devices")
	}
	check(t, Write(t.Context(), os.DevNull, false, text("x")))
	if runtime.GOOS == "windows" {
		return
	}
	// As after the shell's "3>>log".
	dir := t.TempDir()
	log, err := os.OpenFile(filepath.Join(dir, "log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	check(t, err)
	defer log.Close()
	check(t, text("before,")(log))
	check(t, Write(t.Context(), fmt.Sprint("/dev/fd/", log.Fd()), false, text("ours,")))
	check(t, text("after")(log))
	wantFolder(t, dir, "log=before,ours,after")
}

func TestOnlyAFileThatReplacesAnotherIsSynced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a")
	large := strings.Repeat("0123456", 3<<20) // of several pieces
	for _, replaces := range []bool{false, true} {
		draft, err := Prepare(t.Context(), path, text(large))
		check(t, err)
		check(t, draft.Replace())
		if data, _ := os.ReadFile(path); draft.synced != replaces || string(data) != large {
			t.Errorf("synced is %v, and %d bytes were written", draft.synced, len(data))
		}
	}
}

func TestOnlyAnAbandonedDraftIsRemoved(t *testing.T) {
	if runtime.GOOS == "js" {
		t.Skip("there are no locks")
	}
	dir := plainFolder(t)
	for _, name := range []func(*Draft) error{(*Draft).Create, (*Draft).Replace} {
		draft, err := Prepare(t.Context(), filepath.Join(dir, "a"), text("one"))
		check(t, err)
		RemoveAbandoned(draft.temp)
		temp, err := draft.Close()
		check(t, err)
		RemoveAbandoned(temp)
		check(t, name(draft))
		wantFolder(t, dir, "a=one")
	}

	draft, err := Prepare(t.Context(), filepath.Join(dir, "a"), text("two"))
	check(t, err)
	check(t, draft.file.Close()) // as a kill does
	if !IsDraft(filepath.Base(draft.temp)) {
		t.Errorf("%s is not taken for a draft", draft.temp)
	}
	RemoveAbandoned(draft.temp)
	wantFolder(t, dir, "a=one")
}
