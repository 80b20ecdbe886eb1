package batch

import (
	"os"
	"path/filepath"
	"sync"
)

// Below joins two paths without cleaning them, which would cancel ".." against a link.
func Below(dir, relative string) string {
	switch {
	case relative == "":
		return dir
	case dir == "." || dir == "":
		return relative
	case os.IsPathSeparator(dir[len(dir)-1]):
		return dir + relative
	}
	return dir + string(filepath.Separator) + relative
}

// RealPath returns an absolute path with no links in the part of it that exists.
func RealPath(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if dir := filepath.Dir(path); err != nil && dir != path {
		return filepath.Join(RealPath(dir), filepath.Base(path))
	}
	if err != nil || filepath.IsAbs(resolved) {
		return filepath.Clean(resolved)
	}
	if here, err := filepath.Abs("."); err == nil {
		return filepath.Join(RealPath(here), resolved)
	}
	return resolved
}

// Folders remembers where folders really are. The zero value is ready, for any number of goroutines.
type Folders struct{ real sync.Map }

// Split returns the absolute path, free of links, of a file's folder, and the file's name.
func (f *Folders) Split(path string) (dir, name string) {
	dir, name = filepath.Split(path)
	known, ok := f.real.Load(dir)
	if !ok {
		known = RealPath(dir + ".")
		f.real.Store(dir, known)
	}
	return known.(string), name
}

// Real returns the two parts of [Folders.Split] as one path.
func (f *Folders) Real(path string) string { return Below(f.Split(path)) }

// Respell returns a real path as one that starts with the first of some folders that holds it.
func (f *Folders) Respell(path string, folders ...string) string {
	for _, folder := range folders {
		dir, _ := f.Split(Below(folder, "."))
		if relative, err := filepath.Rel(dir, path); err == nil && filepath.IsLocal(relative) {
			return Below(folder, relative)
		}
	}
	return path
}
