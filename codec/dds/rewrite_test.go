package dds_test

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/corpus"
	"github.com/texkiln/texkiln/texture"
)

func readBytes(t *testing.T, data []byte) (*dds.Reader, *texture.Texture, error) {
	r, err := dds.NewReader(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), texture.ReadOptions{})
	if err != nil {
		return nil, nil, err
	}
	whole, err := texture.ReadAll(t.Context(), r)
	return r, whole, err
}

func TestTheCorpusReadsAlikeWhenWrittenAgain(t *testing.T) {
	files := 0
	_ = filepath.WalkDir(corpus.Dir(t), func(path string, entry fs.DirEntry, _ error) error {
		if info, err := entry.Info(); err != nil || info.Size() > 1<<20 || !strings.EqualFold(filepath.Ext(path), ".dds") {
			return err
		}
		data, _ := os.ReadFile(path)
		r, want, _ := readBytes(t, data)
		if want == nil {
			return nil
		}
		files++
		check := func(what string, first int, file []byte) {
			_, got, err := readBytes(t, file)
			if err != nil || got.Levels != want.Levels-first || got.Items != want.Items || got.Format != want.Format {
				t.Errorf("%s, %s: %v", path, what, err)
				return
			}
			for i := range got.Items * got.Levels {
				if item, level := i/got.Levels, i%got.Levels; !bytes.Equal(got.Surface(item, level).Pix, want.Surface(item, first+level).Pix) {
					t.Errorf("%s, %s: level %d of item %d differs", path, what, level, item)
				}
			}
		}
		var trimmed, rewritten bytes.Buffer
		if first := min(1, want.Levels-1); !r.Forgiven().Has(quirk.PartialTails) {
			if err := r.Trim(&trimmed, first, want.Levels-first); err != nil {
				t.Errorf("%s: %v", path, err)
			}
			check("trimmed", first, trimmed.Bytes())
		}
		if err := r.Rewrite(&rewritten, want); err == nil {
			check("rewritten", 0, rewritten.Bytes())
		} else if r.StoresAsRead() {
			t.Errorf("%s: %v", path, err)
		}
		return nil
	})
	if files < 100 {
		t.Errorf("only %d files", files)
	}
}
