package ktx2

import (
	"io"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/etc1s"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
	"github.com/texkiln/texkiln/uastc"
)

// Basis Universal's formats have no VkFormat. The descriptor's colour model names them.
const (
	modelETC1S, modelUASTC            = 163, 166
	channelUASTCRGB, channelUASTCRGBA = 0, 3
	channelETC1SRGB                   = 0
	// Each sample of ETC1S is a plane of its own, with blocks of so many bytes.
	etc1sPlaneBytes = 8
)

// basisModels gives the format of each model, or the name of a variant that Khronos has not specified.
var basisModels = map[byte]struct {
	format  pixel.Format
	lacking string
}{
	modelETC1S: {format: pixel.ETC1S},
	modelUASTC: {format: pixel.UASTC},
	167:        {lacking: "Basis Universal UASTC HDR 4x4"},
	168:        {lacking: "Basis Universal UASTC HDR 6x6"},
	169:        {lacking: "Basis Universal XUASTC"},
}

// findBasis returns the Basis format that a file's descriptor names, or [pixel.Unknown] if it names none.
func findBasis(r *io.SectionReader, h *header) (pixel.Format, error) {
	var block [transferAt + 1]byte
	if h.DescriptorSize < uint32(len(block)) {
		return pixel.Unknown, nil
	}
	if err := raster.ReadPart(r, "the data format descriptor", block[:], int64(h.DescriptorOffset)); err != nil {
		return pixel.Unknown, err
	}
	switch row := basisModels[block[modelAt]]; {
	case row.lacking != "":
		return pixel.Unknown, &texture.FormatError{Format: row.lacking}
	case row.format != pixel.Unknown && h.VkFormat == 0:
		return row.format.WithSRGB(block[transferAt] == transferSRGB), nil
	}
	return pixel.Unknown, nil
}

// basisModelOf describes a texture in a Basis format. A loader picks a format with alpha only if a channel's id says so.
func basisModelOf(t *texture.Texture) blockModel {
	switch blocks, isETC1S := t.Data[:t.Bytes()], t.Format.WithSRGB(false) == pixel.ETC1S; {
	case isETC1S && etc1s.IsOpaque(blocks):
		return blockModel{modelETC1S, []byte{channelETC1SRGB}}
	case isETC1S:
		return blockModel{modelETC1S, []byte{channelETC1SRGB, channelAlpha}}
	case uastc.HasAlpha(blocks):
		return blockModel{modelUASTC, []byte{channelUASTCRGBA}}
	}
	return blockModel{modelUASTC, []byte{channelUASTCRGB}}
}
