package blocks

import (
	"testing"

	"github.com/texkiln/texkiln/pixel"
)

func TestEveryBlockFormatAndNoOtherHasACodec(t *testing.T) {
	for _, f := range pixel.Formats() {
		if has := CodecOf(f) != nil; has != f.Compressed() {
			t.Errorf("%v has a codec: %v", f, has)
		} else if Texels(f).Compressed() {
			t.Errorf("%v decodes to %v", f, Texels(f))
		}
	}
}
