package gltf

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/internal/fault"
	"github.com/texkiln/texkiln/texture"
)

func isData(uri string) bool { return len(uri) > 5 && strings.EqualFold(uri[:5], "data:") }

// locate returns the path that a URI names below the model's folder. Nothing else may be read.
func (m *Model) locate(uri string) (string, error) {
	// Some exporters write Windows' slashes, and do not escape a percent sign.
	literal := filepath.FromSlash(strings.ReplaceAll(uri, `\`, "/"))
	path, err := url.PathUnescape(literal)
	if err != nil {
		path = literal
	}
	first, _, _ := strings.Cut(filepath.ToSlash(literal), "/")
	if hasScheme := strings.Contains(first, ":"); hasScheme || !filepath.IsLocal(path) {
		return "", texture.Unsupportedf("%.200q is not a file in the model's folder, or below it; copy it there, and name it by a relative path", uri)
	}
	if _, err := os.Lstat(filepath.Join(m.folder, path)); errors.Is(err, fs.ErrNotExist) && filepath.IsLocal(literal) {
		if _, err := os.Lstat(filepath.Join(m.folder, literal)); err == nil {
			return literal, nil
		}
	}
	return path, nil
}

// Files returns the paths of the other files that a model is made of. Of a GLB it reads only the JSON.
func Files(path string) (paths []string, err error) {
	m, err := open(path, true)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(m.folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	for _, o := range slices.Concat(objects(m.root, "buffers"), objects(m.root, "images")) {
		if uri, has := get[string](o, "uri"); has && !isData(uri) {
			path, err := m.locate(uri)
			if err != nil {
				return nil, err
			}
			if _, err := root.Stat(path); err != nil { // it may be a link that leads out
				return nil, fmt.Errorf("%.200q: %w", uri, fault.WithoutPath(err))
			}
			paths = append(paths, filepath.Join(m.folder, path))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// fetch returns the bytes that a URI stands for. A file that has fewer than are needed is not read.
func (m *Model) fetch(uri string, need int) ([]byte, error) {
	if isData(uri) {
		kind, text, _ := strings.Cut(uri, ",")
		data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
		if err != nil || !strings.HasSuffix(kind, ";base64") {
			return nil, texture.Invalidf("its data URI is not base64")
		}
		return data, nil
	}
	path, err := m.locate(uri)
	if err != nil {
		return nil, err
	}
	data, err := m.readBelow(path, need)
	if err != nil {
		return nil, fmt.Errorf("%.200q: %w", uri, fault.WithoutPath(err))
	}
	return data, nil
}

// readBelow follows no link out of the model's folder, and does not wait for a pipe.
func (m *Model) readBelow(path string, need int) ([]byte, error) {
	if data, known := m.files[path]; known {
		return data, m.spend(int64(len(data)))
	}
	root, err := os.OpenRoot(m.folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if info, err := root.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errNoFile
	}
	file, err := root.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if int64(need) > info.Size() {
		return nil, tooShort(need, info.Size())
	}
	data, err := m.read(io.NewSectionReader(file, 0, info.Size()))
	if m.files == nil {
		m.files = map[string][]byte{}
	}
	m.files[path] = data
	return data, err
}
