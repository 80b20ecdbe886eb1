package texconv

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/planner"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A Result is what became of one file.
type Result struct {
	Source   texture.Desc
	Texture  *texture.Texture
	Write    codec.WriteOptions // with which it is to be saved
	Warnings []string
}

// A job is one file on its way. Most need a single conversion. A step that our options
// cannot express replaces the source by a texture, and takes what it has done out of the options.
type job struct {
	*Command
	src texture.Source
	o   texkiln.Options
	// loaded is the format in which texconv would hold the source, and target the one that it would make.
	loaded, target pixel.Format
	// swizzle is the one that was asked for, while it is still to be done.
	swizzle string
	// customAlpha says that the source's header marks alpha as data.
	customAlpha bool
	warnings    []string
}

// Convert does to a file what texconv would, in the same order.
func (c *Command) Convert(ctx context.Context, r *codec.Reader) (Result, error) {
	if err := c.checkTypeless(r); err != nil {
		return Result{}, err
	}
	j := c.translate(r)
	if err := j.gatherFrames(ctx, r); err != nil {
		return Result{}, err
	}
	result := Result{Source: j.src.Describe(), Write: c.Write}
	result.Source.Format = j.loaded
	for _, step := range [...]func(*job, context.Context) error{
		(*job).unpremultiply, (*job).resize, (*job).rotate, (*job).toneMap, (*job).mix, (*job).keyOut, (*job).premultiply,
	} {
		if err := step(j, ctx); err != nil {
			return Result{}, err
		}
	}
	t, err := j.finish(ctx)
	if err != nil {
		return Result{}, err
	}
	if c.Type == ".exr" {
		t.Notes.Kind = texkiln.Data // or colour would be multiplied by alpha
	}
	if c.Write.DDS.Y210 && t.Format == pixel.Y216 {
		roundToTenBits(t.Data)
	}
	// Without these marks, the next run would take a picture for linear and lighten it.
	srgb := j.target.Info().SRGB
	result.Texture, result.Warnings, result.Write.PNG.SRGB, result.Write.ExifSRGB = t, j.warnings, srgb, srgb
	mode, err := j.alphaMode(ctx, t)
	if mode == dds.OpaqueAlpha || !t.Format.HasAlpha() {
		t.Format, t.Premultiplied = t.Format.Unmarked(), false // so that a legacy header says DXT5, and not DXT4
	}
	if c.given["-dx10"] {
		result.Write.DDS.Alpha = mode
	}
	return result, err
}

// roundToTenBits clears the low bits of 16-bit samples.
func roundToTenBits(samples []byte) {
	const step = 1 << 6
	for b := range slices.Chunk(samples, 2) {
		rounded := min(int(binary.LittleEndian.Uint16(b))+step/2, 0xFFFF) &^ (step - 1)
		binary.LittleEndian.PutUint16(b, uint16(rounded))
	}
}

// convert is [texkiln.Convert], and keeps its warnings. Like texconv, it is silent about losses.
func (j *job) convert(ctx context.Context, src texture.Source, o texkiln.Options) (*texture.Texture, error) {
	o.Report = func(r texkiln.Report) {
		for _, warning := range r.Warnings {
			if warning.Cause != texkiln.Loss && !slices.Contains(j.warnings, warning.Text) {
				j.warnings = append(j.warnings, warning.Text)
			}
		}
	}
	return texkiln.Convert(ctx, src, o)
}

// asStored returns the options that change only the format, and keep the levels that the result will use.
func (j *job) asStored(format pixel.Format) texkiln.Options {
	o := texkiln.Options{
		Format: format, Kind: texkiln.Data, InputCurve: texkiln.CurveNone, OutputCurve: texkiln.CurveNone,
		MipLevels: j.src.Describe().Levels, AlphaThreshold: j.o.AlphaThreshold, Threads: j.o.Threads, Compressor: j.o.Compressor,
		Quality: j.o.Quality, ChannelWeights: j.o.ChannelWeights, AlphaWeight: j.o.AlphaWeight,
	}
	if j.o.RemakeMips {
		o.MipLevels = 1
	}
	return o
}

// gatherFrames makes an array of a GIF's frames or a TIFF's pages, each fitted to the first.
func (j *job) gatherFrames(ctx context.Context, r *codec.Reader) error {
	saysMore := func(q quirk.Quirk) bool { return q.Kind == quirk.Animation || q.Kind == quirk.MorePages }
	if j.Type != ".dds" || !slices.ContainsFunc(r.Forgiven(), saysMore) {
		return nil
	}
	first, o := r.Describe(), j.asStored(j.loaded)
	o.Width, o.Height = first.Width, first.Height
	var array texture.Texture
	for frame, err := range r.Frames(texture.ReadOptions{Threads: o.Threads}) {
		if err != nil {
			return err
		}
		t, err := j.convert(ctx, quiet{view{frame, frame.Describe()}, saysMore}, o)
		if err != nil {
			return err
		}
		if array.Items == 0 {
			array.Desc = t.Desc
			if t.Premultiplied {
				o.Alpha = texkiln.Premultiply
			}
		} else {
			array.Items++
		}
		if err := o.Limits.Check(array.Desc); err != nil {
			return err
		}
		array.Data = append(array.Data, t.Data...)
	}
	j.src = &array
	return nil
}

// quiet is a view that does not tell of some quirks.
type quiet struct {
	view
	about func(quirk.Quirk) bool
}

func (q quiet) Notes() texture.Notes {
	notes := q.view.Notes()
	notes.Quirks = slices.DeleteFunc(notes.Quirks, q.about)
	return notes
}

// working returns a format of four channels that holds what texconv has loaded.
func (j *job) working() pixel.Format { return planner.FourChannels(j.loaded) }

// shaped returns the source flipped, resized and swizzled, which texconv does before it changes colours.
func (j *job) shaped(ctx context.Context) (*texture.Texture, error) {
	o, rest := j.asStored(j.working()), &j.o
	o.Width, o.Height, o.Filter, o.Edge, o.SeparateAlpha = rest.Width, rest.Height, rest.Filter, rest.Edge, rest.SeparateAlpha
	o.FlipX, o.FlipY, o.Swizzle, o.Kind = rest.FlipX, rest.FlipY, j.swizzle, rest.Kind
	o.InputCurve, o.OutputCurve = curve(j.loaded.Info().SRGB), curve(j.loaded.Info().SRGB)
	if rest.Alpha == texkiln.Unpremultiply {
		o.Alpha, rest.Alpha = texkiln.Unpremultiply, texkiln.KeepAlpha
	} else if j.src.Describe().IsPremultiplied() {
		o.Alpha = texkiln.Premultiply
	}
	if rest.FlipX, rest.FlipY, rest.Swizzle, j.swizzle = false, false, "", ""; j.format.alias == "RXGB" {
		rest.Swizzle = swapRedAndAlpha("")
	}
	return j.convert(ctx, j.src, o)
}

// alphaMode returns what texconv makes of alpha that is not coverage, where a header would show it.
func (j *job) alphaMode(ctx context.Context, t *texture.Texture) (dds.AlphaMode, error) {
	if !j.given["-dx10"] && !t.IsPremultiplied() || !t.Format.HasAlpha() || t.Format == pixel.A8 {
		return 0, nil
	}
	if j.Base.DXT5nm || j.format.alias == "RXGB" {
		return dds.CustomAlpha, nil
	}
	const nearlyOpaque = 0.997
	clearest, err := j.greatest(ctx, t, func(v texel) float64 { return 1 - v.a })
	switch {
	case clearest <= 1-nearlyOpaque:
		return dds.OpaqueAlpha, err
	case (j.Base.SeparateAlpha || j.customAlpha) && !t.IsPremultiplied():
		return dds.CustomAlpha, err
	}
	return 0, err
}

func decoding(srgb bool) pipeline.Curve {
	if srgb {
		return pipeline.SRGB
	}
	return pipeline.Linear
}
