package ktx2

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"strings"

	"github.com/texkiln/texkiln/codec/internal/gpufile"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/internal/remap"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/swizzle"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// A Reader is a [texture.Source] for a KTX 2.0 file. It reads only the levels that
// it is asked for, and applies the file's orientation and swizzle.
type Reader struct {
	source  texture.Source
	levels  levels
	tags    tags
	noColor bool
	quirks  quirk.List
}

// NewReader reads the header, and checks it against the limits and the file's length.
func NewReader(r *io.SectionReader, opts texture.ReadOptions) (*Reader, error) {
	var b [headerSize]byte
	var h header
	if err := raster.ReadPart(r, "the header", b[:], 0); err != nil {
		return nil, err
	}
	if _, err := binary.Decode(b[:], le, &h); err != nil || !Match(b[:]) {
		return nil, texture.Invalidf("this is not a KTX 2.0 file")
	}
	k := &Reader{levels: levels{file: r, scheme: h.Scheme}}
	l := &k.levels
	var err error
	if l.desc.Format, err = findBasis(r, &h); err == nil && l.desc.Format == pixel.Unknown {
		l.desc.Format, l.rows.Convert, l.texel, err = findStorage(h.VkFormat)
	}
	if err != nil {
		if lacking, ok := errors.AsType[*texture.FormatError](err); ok {
			lacking.Desc, _ = h.Describe(pixel.Unknown) // as far as it goes
		}
		return nil, err
	}
	if (h.Scheme == schemeBasisLZ) != (l.desc.Format.WithSRGB(false) == pixel.ETC1S) || h.Scheme > schemeZlib {
		return nil, texture.Unsupportedf("supercompression scheme %d is not supported for %v", h.Scheme, l.desc.Format)
	}
	if l.desc, err = h.Describe(l.desc.Format); err != nil {
		return nil, err
	}
	if err := opts.Limits.Check(l.desc); err != nil {
		return nil, err
	}
	if err := l.readIndex(); err != nil {
		return nil, err
	}
	m, err := k.readMetadata(r, &h)
	if err != nil {
		return nil, err
	}
	if k.source = l; h.Scheme == schemeBasisLZ {
		if k.source, err = l.openBasisLZ(&h); err != nil {
			return nil, err
		}
	}
	if m != (remap.Map{}) {
		if k.source, err = remap.New(k.source, m, opts.Limits); err != nil {
			return nil, err
		}
	}
	return k, nil
}

// readMetadata takes in the descriptor and the keys, and returns what remains to be applied.
func (k *Reader) readMetadata(r *io.SectionReader, h *header) (remap.Map, error) {
	d := &k.levels.desc
	var block [flagsAt + 1]byte
	if h.DescriptorSize < uint32(len(block)) {
		k.quirks.Add(quirk.NoDescriptor)
	} else if err := raster.ReadPart(r, "the data format descriptor", block[:], int64(h.DescriptorOffset)); err != nil {
		return remap.Map{}, err
	}
	k.tags, d.Premultiplied = tags{block[primariesAt], block[transferAt]}, block[flagsAt]&flagPremultiplied != 0

	keys, err := gpufile.ReadKeys(r, int64(h.KeysOffset), h.KeysSize)
	if err != nil {
		return remap.Map{}, err
	}
	switch gpufile.FindKey(keys, le, writerKey) {
	case firstWriter:
		k.migrate()
	case writer:
		// Floats are linear whatever they hold, but we give primaries to colour alone.
		k.noColor = d.Format.IsFloat() && k.tags.primaries == 0
	}
	var m remap.Map
	// Ours is "rdi": rightward, downward and inward.
	orientation := gpufile.FindKey(keys, le, orientationKey)
	for axis, size := range [...]int{d.Width, d.Height, d.Depth} {
		m.Flip[axis] = axis < len(orientation) && orientation[axis] == "luo"[axis] && size > 1
	}
	letters := gpufile.FindKey(keys, le, swizzleKey)
	if letters != "" && (len(letters) != 4 || strings.Trim(letters, "rgba01") != "") {
		return m, texture.Invalidf("the swizzle %+.16q is not four of r, g, b, a, 0 and 1", letters)
	}
	if h.VkFormat == vkBC1RGB || h.VkFormat == vkBC1RGB+1 {
		// Our BC1 has alpha. It means the same unless a block picks black, which would be transparent.
		black, err := k.levels.anyBlack()
		if err != nil {
			return m, err
		}
		if black {
			letters = strings.ReplaceAll(cmp.Or(letters, "rgba"), "a", "1")
		} else if letters == "rgb1" {
			letters = ""
		}
	}
	d.Format, m.Swizzle = swizzle.Meant(d.Format, simplify(letters, d.Format))
	if m != (remap.Map{}) && d.Format.Compressed() {
		k.quirks.Add(quirk.DecodedBlocks, d.Format)
	}
	return m, nil
}

// simplify puts constants for the channels that a format lacks. It returns "" for
// a swizzle that changes nothing.
func simplify(letters string, f pixel.Format) pixel.Swizzle {
	channels := f.Info().Channels
	resolve := func(letter rune) rune {
		if c := strings.IndexRune("rgba", letter); c >= 0 && channels[c].Kind == pixel.Absent {
			return rune("0001"[c])
		}
		return letter
	}
	if letters = strings.Map(resolve, letters); letters == strings.Map(resolve, "rgba") {
		return ""
	}
	return pixel.Swizzle(letters)
}

// Describe returns what the file holds.
func (k *Reader) Describe() texture.Desc { return k.source.Describe() }

// ReadRows delivers rows, as [texture.Source] describes.
func (k *Reader) ReadRows(ctx context.Context, item, level, row int, dst []byte) error {
	return k.source.ReadRows(ctx, item, level, row, dst)
}

// Locate says where a level lies in the file, as that of package codec does.
func (k *Reader) Locate(item, level int) (offset, size int64) {
	if l, isPlain := k.source.(*levels); isPlain && l.scheme == schemeNone {
		return l.find(item, level).Locate(gpufile.Rows(l.desc, level))
	}
	return 0, 0
}

// Finish reads to the end of each compressed level that has been begun, to check its checksum.
func (k *Reader) Finish(ctx context.Context) error {
	for _, in := range k.levels.inflaters {
		if err := in.finish(ctx); err != nil {
			return err
		}
	}
	return nil
}

// SRGB reports whether the descriptor gives the sRGB curve, which it may do for a
// format that has no such tag.
func (k *Reader) SRGB() bool { return k.tags.transfer == transferSRGB }

// Supercompressed reports whether the file's levels are compressed as a whole, as [Options.Zstd] does.
func (k *Reader) Supercompressed() bool { return k.levels.scheme != schemeNone }

// Annotate notes the descriptor's curve and primaries, and floats that they mark as data.
func (k *Reader) Annotate(notes *texture.Notes) {
	if k.tags.annotate(notes); k.noColor {
		notes.Kind = recipe.Data
	}
}

// RandomAccess is as [texture.IsRandomAccess] describes.
func (k *Reader) RandomAccess() bool { return texture.IsRandomAccess(k.source) }

// Forgiven says what the reader forgave.
func (k *Reader) Forgiven() quirk.List { return k.quirks }

// Quirks is [Reader.Forgiven] in words.
func (k *Reader) Quirks() []string { return k.quirks.Texts() }

// Close frees the decompressors.
func (k *Reader) Close() error {
	for _, in := range k.levels.inflaters {
		in.close()
	}
	return nil
}
