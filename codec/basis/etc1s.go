package basis

import (
	"io"

	"github.com/texkiln/texkiln/codec/internal/basislz"
	"github.com/texkiln/texkiln/texture"
)

// film is the arrangement whose slices are P-frames, unless they have the flag of an I-frame.
const film, flagIFrame = 3, 2

// flagSharedCodebooks says that the codebooks are in another file.
const flagSharedCodebooks = 8

func (c codebook) span() basislz.Span {
	return basislz.Span{Offset: int64(c.Offset), Size: int64(c.Size.int())}
}

func openETC1S(r *io.SectionReader, h *header, c *contents) (texture.Source, error) {
	if h.Flags&flagSharedCodebooks != 0 {
		return nil, texture.Unsupportedf("ETC1S whose codebooks are in another file is not supported")
	}
	images := make([][]basislz.Image, c.desc.Levels)
	for level := range images {
		images[level] = make([]basislz.Image, len(c.images))
		for i := range images[level] {
			image := &images[level][i]
			for part, s := range c.at(i, level) {
				image.Slices[part] = basislz.Span{Offset: int64(s.Offset), Size: int64(s.Size)}
				image.PFrame = h.Arrangement == film && i > 0 && s.Flags&flagIFrame == 0
			}
		}
	}
	return basislz.NewSource(r, c.desc, basislz.Global{
		EndpointCount: int(h.Endpoints.Entries), SelectorCount: int(h.Selectors.Entries),
		Endpoints: h.Endpoints.span(), Selectors: h.Selectors.span(),
		Tables: basislz.Span{Offset: int64(h.TablesOffset), Size: int64(h.TablesSize)},
	}, images)
}
