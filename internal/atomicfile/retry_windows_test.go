package atomicfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFileThatAViewerHasOpen(t *testing.T) {
	dir := plainFolder(t)
	path := filepath.Join(dir, "a")
	check(t, os.WriteFile(path, []byte("old"), 0o666))
	viewer, err := os.Open(path)
	check(t, err)
	defer viewer.Close()
	if err := Write(t.Context(), path, true, text("new")); err == nil || !strings.Contains(err.Error(), "another program has the file open") {
		t.Errorf("got %v", err)
	}
	wantFolder(t, dir, "a=old")

	draft, err := Prepare(t.Context(), path, text("new"))
	check(t, err)
	tries := 0
	check(t, Retry(t.Context(), func() error {
		if tries++; tries == 3 {
			viewer.Close()
		}
		RemoveAbandoned(draft.temp)
		return draft.Replace()
	}))
	if wantFolder(t, dir, "a=new"); tries < 3 {
		t.Errorf("the file was replaced while it was open, at try %d", tries)
	}
}
