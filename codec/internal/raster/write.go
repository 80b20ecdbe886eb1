package raster

import (
	"io"
	"slices"

	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Top returns the picture that a kind of file keeps of a texture: the first slice
// of level 0 of item 0. Its format has no sRGB tag, and is one that the file stores.
func Top(t *texture.Texture, kind string, nearest func(pixel.Format) pixel.Format, also ...pixel.Format) (texture.Surface, error) {
	if err := t.Validate(); err != nil {
		return texture.Surface{}, err
	}
	s := t.Surface(0, 0).Slice(0)
	s.Format = s.Format.WithSRGB(false)
	if nearest(s.Format) != s.Format && !slices.Contains(also, s.Format) {
		return s, texture.Unsupportedf("%s cannot store %v; the nearest format is %v", kind, t.Format, nearest(t.Format))
	}
	return s, nil
}

// Deep reports whether a format has a channel of more than eight bits.
func Deep(f pixel.Format) bool { return f.MostBits() > 8 }

// WriteRows writes a header, then what appendRow makes of each row of a picture.
func WriteRows(w io.Writer, header []byte, s texture.Surface, bottomUp bool, appendRow func(out, row []byte) []byte) error {
	out, err := alloc.Dirty(len(header) + min(s.Pitch*s.Height, bufferSize) + 4*s.Pitch)
	if err != nil {
		return err
	}
	out = append(out[:0], header...)
	for y := range s.Height {
		out = appendRow(out, s.Row(storedFirst(y, 1, s.Height, bottomUp), 0))
		if len(out) >= bufferSize || y == s.Height-1 {
			if _, err := w.Write(out); err != nil {
				return err
			}
			out = out[:0]
		}
	}
	return nil
}

// WritePlain writes a header, then rows of size bytes, padded with zeros to a
// pitch. They are made by convert, or copied if that is nil.
func WritePlain(w io.Writer, header []byte, s texture.Surface, bottomUp bool, size, pitch int, convert Convert) error {
	if convert == nil && !bottomUp && pitch == s.Pitch {
		return WriteAll(w, header, s.Pix[:pitch*s.Height])
	}
	return WriteRows(w, header, s, bottomUp, func(out, row []byte) []byte {
		out = slices.Grow(out, pitch)
		dst := out[len(out):][:pitch]
		if convert == nil {
			copy(dst, row)
		} else {
			convert(dst[:size], row)
		}
		clear(dst[size:])
		return out[:len(out)+pitch]
	})
}

// WriteAll writes several parts of a file.
func WriteAll(w io.Writer, parts ...[]byte) error {
	for _, part := range parts {
		if len(part) == 0 {
			continue
		}
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}
