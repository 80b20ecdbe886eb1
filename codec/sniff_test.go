package codec_test

import (
	"testing"

	"github.com/texkiln/texkiln/codec"
)

func TestForeignKind(t *testing.T) {
	for extension, want := range map[string]string{
		".exr": "an OpenEXR file", "PSB": "a Photoshop file", ".Ktx": "a KTX 1 file",
		".ktx2": "", ".png": "", ".zip": "", ".pdf": "", ".html": "", "": "", ".": "",
	} {
		if name, ok := codec.ForeignKind(extension); name != want || ok != (want != "") {
			t.Errorf("ForeignKind(%q) = %q, %v, want %q", extension, name, ok, want)
		}
	}
}
