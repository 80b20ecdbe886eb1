// Package imageformat teaches [image.Decode] and [image.DecodeConfig] to read
// DDS, KTX2, KTX, Basis, PVR, ASTC, HDR, EXR, PSD, PFM, PNM, BMP and TGA:
//
//	import _ "github.com/texkiln/texkiln/imageformat"
//
// The image is the first picture of the top level, as [texkiln.Image] gives it,
// and the format's name is one of those above in lower case. The default
// [texture.Limits] apply.
//
// A TGA has no signature, and is known by its second and third bytes. A Windows
// cursor has the same ones, so register a decoder for those first.
package imageformat

import (
	"bytes"
	"context"
	"errors"
	"image"
	"io"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/texture"
)

func init() {
	for _, format := range [...]struct {
		name   string
		magics []string
	}{
		{"dds", []string{"DDS "}},
		{"ktx2", []string{"\xABKTX 20\xBB"}},
		{"ktx", []string{"\xABKTX 11\xBB"}},
		{"basis", []string{"sB??M\x00"}},
		{"pvr", []string{"PVR\x03"}},
		{"astc", []string{"\x13\xAB\xA1\x5C"}},
		{"hdr", []string{"#?RADIANCE", "#?RGBE"}},
		{"exr", []string{"\x76\x2F\x31\x01"}},
		{"psd", []string{"8BPS"}},
		{"pfm", []string{"PF", "Pf", "PH", "Ph"}},
		{"pnm", []string{"P1", "P2", "P3", "P4", "P5", "P6"}},
		{"bmp", []string{"BM"}},
		{"tga", []string{
			"?\x00\x02", "?\x00\x03", "?\x00\x0A", "?\x00\x0B",
			"?\x01\x01", "?\x01\x02", "?\x01\x03", "?\x01\x09", "?\x01\x0A", "?\x01\x0B",
		}},
	} {
		for _, magic := range format.magics {
			image.RegisterFormat(format.name, magic, decode, decodeConfig)
		}
	}
}

func decode(stream io.Reader) (image.Image, error) {
	r, err := codec.NewStreamReader(stream, texture.ReadOptions{})
	if err != nil {
		return nil, err
	}
	defer r.Close()
	t, err := texture.ReadAll(context.Background(), firstPicture{r})
	if err == nil {
		err = r.Finish(context.Background())
	}
	if err != nil {
		return nil, err
	}
	return texkiln.Image(t, 0, 0, 0)
}

// firstPicture is a source without its other levels, items and slices.
type firstPicture struct{ texture.Source }

func (s firstPicture) Describe() texture.Desc {
	desc := s.Source.Describe()
	desc.Shape, desc.Depth, desc.Items, desc.Levels = texture.Flat, 1, 1, 1
	return desc
}

func decodeConfig(stream io.Reader) (image.Config, error) {
	const headSize = 128 << 10
	head, err := io.ReadAll(io.LimitReader(stream, headSize))
	if err != nil {
		return image.Config{}, err
	}
	// Readers check a header against the file's length, which a stream does not tell.
	// Most are content with the head of an endless file; the others get all of it.
	var r *codec.Reader
	if len(head) == headSize {
		r, _ = codec.NewReader(io.NewSectionReader(endless(head), 0, 1<<40), texture.ReadOptions{})
	}
	if r == nil {
		if r, err = codec.NewStreamReader(io.MultiReader(bytes.NewReader(head), stream), texture.ReadOptions{}); err != nil {
			return image.Config{}, err
		}
	}
	defer r.Close()
	desc := r.Describe()
	return image.Config{ColorModel: texkiln.ColorModel(desc.Format), Width: desc.Width, Height: desc.Height}, nil
}

// endless is the head of a file whose rest has not been read.
type endless []byte

func (e endless) ReadAt(p []byte, offset int64) (int, error) {
	n := copy(p, e[min(offset, int64(len(e))):])
	if n < len(p) {
		return n, errors.ErrUnsupported
	}
	return n, nil
}
