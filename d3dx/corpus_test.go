package d3dx_test

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/d3dx"
	"github.com/texkiln/texkiln/gpu/memory"
	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/texture"
)

// Whatever the codecs read must load on a device with only Direct3D 9's formats.
func TestCorpusLoads(t *testing.T) {
	dev := memory.New(must(memory.Lookup("desktop")))
	var loaded, refused int
	check(t, filepath.WalkDir(corpus.Dir(t), func(path string, _ fs.DirEntry, err error) error {
		if _, known := codec.TypeOf(filepath.Ext(path)); err != nil || !known || strings.Contains(path, ".want") {
			return err
		}
		tex, _, err := d3dx.CreateTextureFromFileEx(dev, path, params{ColorKey: 0xFFFF00FF})
		if err == nil {
			tex.Release()
			loaded++
			return nil
		}
		refused++
		t.Log(err)
		if r, openErr := codec.OpenFile(path, texture.ReadOptions{D3DX: true}); openErr == nil {
			defer r.Close()
			if _, readErr := texture.ReadAll(t.Context(), r); readErr == nil {
				t.Errorf("the codec reads what d3dx refuses: %v", err)
			}
		}
		return nil
	}))
	if t.Logf("%d files load and %d are refused", loaded, refused); loaded == 0 {
		t.Error("no file was found")
	}
}
