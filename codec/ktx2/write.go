package ktx2

import (
	"bufio"
	"context"
	"encoding/binary"
	"io"

	"github.com/texkiln/texkiln/codec/internal/gpufile"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Options control the writing of a file. The zero value is the default.
type Options struct {
	// Zstd is the level of Zstandard compression, 1 to 22. Zero is none. ETC1S has BasisLZ instead.
	Zstd int
}

// Encode writes every level of every item, save any that repeat the 1x1 level,
// which the format does not allow. It tags the file sRGB if the format or the notes say so.
func Encode(w io.Writer, t *texture.Texture, opts Options) error {
	return EncodeContext(context.Background(), w, t, opts)
}

// EncodeContext is [Encode], but stops compressing when its context ends.
func EncodeContext(ctx context.Context, w io.Writer, t *texture.Texture, opts Options) error {
	if err := t.Validate(); err != nil {
		return err
	}
	switch {
	case Nearest(t.Format) != t.Format:
		return texture.Unsupportedf("KTX2 cannot store %v; the nearest format is %v", t.Format, Nearest(t.Format))
	case t.Shape == texture.Cube && t.Width != t.Height:
		return texture.Unsupportedf("KTX2 cannot store a cube whose faces are %dx%d, not square", t.Width, t.Height)
	case t.Shape == texture.Volume && t.Format.Class() == pixel.Depth:
		return texture.Unsupportedf("KTX2 cannot store a volume of depths; R32F holds the same values")
	case opts.Zstd < 0 || opts.Zstd > 22:
		return texture.Invalidf("the Zstandard level %d is outside 1 to 22", opts.Zstd)
	}
	var frames []frame
	var global []byte
	var err error
	scheme, levels := uint32(schemeNone), int(gpufile.SizeOf(t.Desc).Levels)
	if t.Format.WithSRGB(false) == pixel.ETC1S {
		scheme = schemeBasisLZ
		frames, global, err = codeBasisLZ(ctx, t, levels)
	} else if opts.Zstd > 0 {
		scheme = schemeZstd
		frames, err = compressLevels(ctx, t, levels, opts.Zstd)
	}
	if err != nil {
		return err
	}
	h, metadata := newHeader(t)
	if global != nil {
		metadata = append(metadata, make([]byte, -(int(h.DescriptorOffset)+len(metadata))&7)...)
		h.GlobalOffset, h.GlobalSize = uint64(h.DescriptorOffset)+uint64(len(metadata)), uint64(len(global))
		metadata = append(metadata, global...)
	}
	// Every level starts at a multiple of four bytes and of the block's size.
	alignment := t.Format.Pitch(1)
	for alignment%4 != 0 {
		alignment *= 2
	}
	if h.Scheme = scheme; scheme != schemeNone {
		alignment = 1
	}
	// The smallest level comes first in the file, and last in the index.
	index, parts := make([]level, h.Levels), [][]byte{nil, nil, metadata}
	offset := uint64(h.DescriptorOffset) + uint64(len(metadata))
	for i := len(index) - 1; i >= 0; i-- {
		items := itemsOf(t, i)
		padding := (uint64(alignment) - offset%uint64(alignment)) % uint64(alignment)
		size := uint64(len(items[0])) * uint64(t.Items)
		index[i] = level{Offset: offset + padding, Size: size, PlainSize: size}
		if frames != nil {
			items, index[i].Size = frames[i].parts, frames[i].size
		}
		if scheme == schemeBasisLZ {
			index[i].PlainSize = 0
		}
		parts, offset = append(append(parts, make([]byte, padding)), items...), index[i].Offset+index[i].Size
	}
	if parts[0], err = binary.Append(nil, le, h); err != nil {
		return err
	}
	if parts[1], err = binary.Append(nil, le, index); err != nil {
		return err
	}
	// A frame has a part for every block, and those may be tiny.
	out := bufio.NewWriter(w)
	if err := raster.WriteAll(out, parts...); err != nil {
		return err
	}
	return out.Flush()
}

// itemsOf returns the bytes of one level of each item.
func itemsOf(t *texture.Texture, level int) [][]byte {
	items := make([][]byte, t.Items)
	for item := range items {
		items[item] = t.Surface(item, level).Pix
	}
	return items
}

// newHeader returns the header, and the descriptor and keys that follow the index.
func newHeader(t *texture.Texture) (*header, []byte) {
	stored, swizzle := disguise(t.Format)
	tags := tagsOf(&t.Notes, stored)
	h := &header{
		Identifier: [len(identifier)]byte([]byte(identifier)),
		VkFormat:   tags.vulkanFormat(stored), TypeSize: typeSize(stored),
		Size: gpufile.SizeOf(t.Desc),
	}
	orientation := "rd"
	if h.Depth > 0 {
		orientation = "rdi"
	} else if h.Height == 0 {
		orientation = "r"
	}
	keys := gpufile.AppendKey(nil, orientationKey, orientation)
	if swizzle != "" {
		keys = gpufile.AppendKey(keys, swizzleKey, string(swizzle))
	}
	keys = gpufile.AppendKey(keys, writerKey, writer)
	block := descriptor(t, stored, tags)
	h.DescriptorOffset, h.DescriptorSize = headerSize+levelSize*h.Levels, uint32(len(block))
	h.KeysOffset, h.KeysSize = h.DescriptorOffset+h.DescriptorSize, uint32(len(keys))
	return h, append(block, keys...)
}
