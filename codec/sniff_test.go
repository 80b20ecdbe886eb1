package codec_test

import (
	"testing"

	"github.com/texkiln/texkiln/codec"
)

func TestForeignKind(t *testing.T) {
	for extension, want := range map[string]string{
		".xcf": "a GIMP file", "J2K": "a JPEG 2000 file", ".Vtf": "a Valve texture", ".exr": "",
		".ktx2": "", ".png": "", ".zip": "", ".pdf": "", ".html": "", "": "", ".": "",
	} {
		if name, ok := codec.ForeignKind(extension); name != want || ok != (want != "") {
			t.Errorf("ForeignKind(%q) = %q, %v, want %q", extension, name, ok, want)
		}
	}
}
