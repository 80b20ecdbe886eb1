package builder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/fsnotify/fsnotify"

	"github.com/texkiln/texkiln/internal/batch"
)

// watched is a set of folders. The system watches a folder and not a path, and names its events
// after the first path that it was given, so each is given by its real one.
type watched struct {
	*fsnotify.Watcher
	folders map[string]*folder // by real path
	fault   error              // the first failure to watch one
}

type folder struct {
	identity  fs.FileInfo
	spellings []string
}

func (w *watched) add(path string) {
	path, dir := filepath.Clean(path), batch.RealPath(path)
	identity, err := os.Stat(dir)
	if err == nil {
		err = w.Add(dir)
	}
	switch f := w.folders[dir]; {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission): // the search will report it
	case err != nil && w.fault == nil:
		w.fault = fmt.Errorf("cannot watch %s: %w; raise the system's limit on watches or open files, or exclude some folders", path, err)
	case f == nil:
		w.folders[dir] = &folder{identity, []string{path}}
	case !slices.Contains(f.spellings, path):
		f.spellings = append(f.spellings, path)
	}
}

// forgetMoved drops the folders that no longer have their paths, so that they can be added under the new ones.
func (w *watched) forgetMoved() {
	for dir, f := range w.folders {
		if now, err := os.Stat(dir); err != nil || !os.SameFile(now, f.identity) {
			_ = w.Remove(dir) // the system may have done that
			delete(w.folders, dir)
		}
	}
}

// paths returns an event's file under each name that its folder was added by.
func (w *watched) paths(event fsnotify.Event) (paths []string) {
	if f := w.folders[filepath.Dir(event.Name)]; f != nil {
		for _, spelling := range f.spellings {
			paths = append(paths, filepath.Join(spelling, filepath.Base(event.Name)))
		}
	}
	return paths
}
