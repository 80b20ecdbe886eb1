package png

import (
	"bytes"
	"io"

	"github.com/klauspost/compress/zlib"

	"github.com/texkiln/texkiln/internal/colorspace"
	"github.com/texkiln/texkiln/texture"
)

// Annotate notes the colour space that the file declares. As in section 4.3 of the
// third edition, cICP counts before iCCP. Lone gAMA and cHRM chunks are ignored.
func (d *Reader) Annotate(notes *texture.Notes) { notes.Space = d.space() }

func (h *header) readSpace() texture.Space {
	const unspecified = 2
	if len(h.coding) == 4 && h.coding[0] != unspecified && h.coding[1] != unspecified {
		space := texture.Space{Primaries: colorspace.FromH273(h.coding[0]), Transfer: h.coding[1]}
		if isNarrow := h.coding[3] == 0; isNarrow && h.layout.depth == 16 {
			space.Black, space.White = 16<<8/65535., 235<<8/65535.
		} else if isNarrow {
			space.Black, space.White = 16/255., 235/255.
		}
		return space
	}
	if h.profile == nil {
		return texture.Space{}
	}
	_, deflated, _ := bytes.Cut(h.profile, []byte{0, 0}) // the name's end, and the method
	var profile []byte
	r, err := zlib.NewReader(bytes.NewReader(deflated))
	if err == nil {
		profile, err = io.ReadAll(io.LimitReader(r, colorspace.MaxProfile))
	}
	if err != nil {
		profile = []byte(colorspace.Damaged)
	}
	return texture.Space{Profile: string(profile)}
}
