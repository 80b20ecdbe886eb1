package texkiln

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/atomicfile"
	"github.com/texkiln/texkiln/internal/planner"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/texture"
)

// SaveOptions control the writing of a file. The zero value is the default.
type SaveOptions struct {
	codec.WriteOptions
	// KeepExisting makes it an error, matching [io/fs.ErrExist], if the file exists.
	KeepExisting bool
	// Threads is as in [Options].
	Threads int
}

// Save writes a texture to the kind of file that the path's extension names,
// replacing any that is there. The file appears whole or not at all.
//
// A format that the file cannot hold is converted to the nearest that it can,
// and premultiplied alpha that it cannot mark is undone. A KTX2 is tagged by what the
// texture holds, unless a program made the texture and left its notes empty.
// Only DDS, KTX2 and KTX hold more than the first slice of the first level and item.
func Save(path string, t *texture.Texture) error {
	return SaveWith(context.Background(), path, t, SaveOptions{})
}

// SaveWith is [Save] with a context and options.
func SaveWith(ctx context.Context, path string, t *texture.Texture, opts SaveOptions) error {
	kind, err := writableType(filepath.Ext(path))
	if err == nil {
		err = atomicfile.Write(ctx, path, !opts.KeepExisting, func(w io.Writer) error { return Encode(ctx, w, kind, t, opts) })
	}
	return fileError(path, err)
}

// Encode is [SaveWith] for a stream, in which a failure or an ended context leaves part of a file.
// w is called from any goroutine, but one call at a time.
func Encode(ctx context.Context, w io.Writer, kind codec.Type, t *texture.Texture, opts SaveOptions) error {
	if err := t.Validate(); err != nil {
		return err
	}
	if !kind.Writable() {
		return texture.Unsupportedf("%v files can be read but not written", kind)
	}
	t, err := fitted(ctx, t, kind, opts)
	if err != nil {
		return err
	}
	opts.PNG.Threads = opts.Threads
	return codec.EncodeContext(work.Share(ctx, opts.Threads), w, kind, t, opts.WriteOptions)
}

// fitted returns t, or a copy that a kind of file can hold and tag truly.
func fitted(ctx context.Context, t *texture.Texture, kind codec.Type, opts SaveOptions) (*texture.Texture, error) {
	fit := Options{MipLevels: t.Levels, For: kind.Extension(), Threads: max(opts.Threads, 0), Limits: noLimits, AlphaThreshold: 0.5}
	notes := t.Notes
	notes.Orientation = 0 // any turn that the notes ask for is left undone
	if kind.HoldsTextures() {
		t = &texture.Texture{Desc: t.Desc, Data: t.Data}
	} else {
		t, fit.MipLevels = picture(t.Surface(0, 0).Slice(0)), 1
	}
	t.Notes = notes
	if !kind.HoldsPremultiplied() && t.IsPremultiplied() || kind == codec.DDS && opts.DDS.NeedsStraightAlpha(t.Desc) {
		fit.Alpha = Unpremultiply
	}
	fit.Format = opts.Nearest(kind, t.Desc)
	needsTag := false
	if kind.TagsTruly() && notes.Origin != texture.Made {
		if notes.Origin == texture.PictureFile {
			fit.Format = planner.Portable(fit.Format)
		}
		// The writer tags by the notes. But they may not know, and the tag says how colour is premultiplied.
		unknown := notes.Kind == Auto && notes.Curve == CurveAuto
		if needsTag = unknown || t.IsPremultiplied() && notes.Curve == CurveSRGB && !t.Format.Info().SRGB; needsTag {
			fit.Tag = TagAuto
		}
	}
	if fit.Format == t.Format && fit.Alpha == KeepAlpha && !needsTag && notes.Space == (texture.Space{}) {
		return t, nil
	}
	return Convert(ctx, t, fit)
}

// noLimits is for a change of format in a texture that already exists.
var noLimits = texture.Limits{MaxEdge: 1<<31 - 1, MaxBytes: 1<<63 - 1}

// picture returns a texture that shares the bytes of an unpadded slice.
func picture(s texture.Surface) *texture.Texture {
	return &texture.Texture{Data: s.Pix[:s.SlicePitch], Desc: texture.Desc{
		Format: s.Format, Width: s.Width, Height: s.Height, Depth: 1, Items: 1, Levels: 1,
		Premultiplied: s.Premultiplied, Palette: s.Palette,
	}}
}

func writableType(extension string) (codec.Type, error) {
	kind, known := codec.TypeOf(extension)
	if !known || !kind.Writable() {
		return kind, fmt.Errorf("cannot write a file with the extension %q; use .dds, .ktx2, .ktx, .astc, .png, .tga, .bmp, .jpg, .exr, .hdr, .pfm or .ppm", extension)
	}
	return kind, nil
}

// fileType returns the kind of file that [Options.For] names.
func fileType(name string) (codec.Type, error) {
	return writableType(cmp.Or(filepath.Ext(name), name))
}
