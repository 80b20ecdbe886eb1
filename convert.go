package texkiln

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/resample"
	"github.com/texkiln/texkiln/internal/rows"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Convert makes a new texture from src, which is a [*texture.Texture], or a
// [*codec.Reader] that has not been read from. It never changes src, and the
// result shares no memory with it.
func Convert(ctx context.Context, src texture.Source, opts Options) (*texture.Texture, error) {
	if err := opts.Validate(); err != nil {
		return nil, err
	}
	if t, ok := src.(*texture.Texture); ok || src == nil {
		if err := t.Validate(); err != nil {
			return nil, err
		}
	}
	return convert(ctx, src, &opts)
}

// A conversion turns options into a plan, one choice after another.
type conversion struct {
	*Options
	report Report
	file   codec.Type
	// fromPicture says that the source is a file whose format was not made for a GPU.
	fromPicture bool

	src          texture.Source
	in, out      texture.Desc
	signedFloats bool
}

func convert(ctx context.Context, src texture.Source, opts *Options) (*texture.Texture, error) {
	c := conversion{Options: opts, src: src, in: src.Describe()}
	c.report.Source = c.in
	c.file, _ = opts.fileType()
	reader, _ := src.(*codec.Reader)
	c.fromPicture = reader != nil && !reader.Type().HoldsTextures()

	for _, step := range [...]func(*conversion, context.Context) error{
		(*conversion).turn, (*conversion).chooseShape, (*conversion).heightsToNormals, (*conversion).recognise, (*conversion).chooseFormat,
	} {
		if err := step(&c, ctx); err != nil {
			return nil, err
		}
	}
	if err := c.Limits.Check(c.out); err != nil {
		return nil, fmt.Errorf("the result: %w", err)
	}

	if c.Alpha == Unpremultiply {
		c.src = markPremultiplied(c.src)
	}
	run := pipeline.Run
	if c.keepsCoverage() {
		run = c.runKeepingCoverage
	}
	out, err := run(ctx, c.src, c.plan())
	if err != nil {
		return nil, err
	}
	// A picture file has no mark for it, and saving would undo what is marked.
	out.Premultiplied = out.Premultiplied && c.file.HoldsTextures()
	if err := c.finish(ctx, src); err != nil {
		return nil, err
	}
	return out, nil
}

// whole returns the source in memory.
func (c *conversion) whole(ctx context.Context) (*texture.Texture, error) {
	t, inMemory := c.src.(*texture.Texture)
	if inMemory {
		return t, nil
	}
	t, err := texture.ReadAll(ctx, c.src)
	if err == nil {
		c.src = t
	}
	return t, err
}

// plan says how the source becomes the result.
func (c *conversion) plan() pipeline.Plan {
	plan := pipeline.Plan{Out: c.out, Kept: 1, Load: c.pass(), Threads: c.Threads}
	plan.Mip = pipeline.Pass{Filter: filters[cmp.Or(c.MipFilter, Box)], Edges: plan.Load.Edges}

	// A level of the source that has the right size is better than one made anew.
	for level := range c.in.Levels {
		if w, h, d := c.in.Size(level); w == c.out.Width && h == c.out.Height && d == c.out.Depth {
			switch {
			case c.RemakeMips:
			case c.ColorKey != 0:
				// In a smaller level the key is blended with its neighbours, and matches no more.
			case c.keepsCoverage() && (level > 0 || c.in.Format.Info().Channels[3].Bits <= 1):
				// Coverage is that of the top level, and one bit of alpha cannot be scaled.
			case level == 0 || c.Filter == DefaultFilter:
				plan.Skip, plan.Kept = level, min(c.in.Levels-level, c.out.Levels)
			}
			break
		}
	}

	// Bytes that are filtered as they are lose less than a step by being rounded at
	// each level, and need no unpacking.
	load, info := &plan.Load, c.out.Format.Info()
	plan.MipsFromStored = plan.Mip.Filter == resample.Area && load.Out == pipeline.Linear && !load.WeighAlpha && !load.Normalize &&
		load.Dither == pipeline.NoDither && info.Class == pixel.Plain && info.BlockBytes == 4 && info.Channels[0].Bits == 8

	if c.Progress != nil {
		plan.Progress = func(done, total int) { c.Progress(float64(done) / float64(total)) }
	}
	return plan
}

var filters = [...]resample.Filter{
	Point: resample.Nearest, Linear: resample.Linear, Triangle: resample.Triangle, Box: resample.Area,
	Cubic: resample.CatmullRom, Mitchell: resample.Mitchell, Lanczos: resample.Lanczos, Kaiser: resample.Kaiser,
}

// pass says what happens to each texel.
func (c *conversion) pass() pipeline.Pass {
	kind, edge := c.report.Kind, resample.Edge(c.Edge)
	pass := pipeline.Pass{
		Key: c.ColorKey, Swizzle: c.looking().Swizzle,
		In: c.InputCurve.of(c.in.Format, kind), Out: c.OutputCurve.of(c.out.Format, kind),
		FlipGreen: c.FlipGreen, RebuildZ: c.RebuildZ, SignedFloats: c.signedFloats,
		Filter: filters[cmp.Or(c.Filter, Triangle)], Edges: [3]resample.Edge{edge, edge, edge},
		WeighAlpha: kind == Color && !c.SeparateAlpha, Normalize: kind == NormalMap,
		ToneMap: pipeline.ToneMap(c.ToneMap), Dither: pipeline.Dither(c.Dither), Quality: c.Quality,
	}
	if c.Exposure != 0 {
		pass.Gain = float32(math.Exp2(c.Exposure))
	}
	// A normal cannot be given its length without its third part, but a format
	// that is only copied must not be decoded for it.
	if kind == NormalMap && colorChannels(c.in.Format) == 2 && pass.Swizzle == nil {
		pass.Normalize = pass.RebuildZ || colorChannels(c.out.Format) > 2
		pass.RebuildZ = pass.Normalize
	}
	switch threshold := cmp.Or(c.AlphaThreshold, c.AlphaCoverage); {
	case c.DXT5nm:
		layout, _ := parseSwizzle("1g0r")
		pass.Store = &layout
	case c.RXGB:
		layout, _ := parseSwizzle("agbr")
		pass.Store = &layout
	case threshold != 0 && c.out.Format.Info().Channels[3].Bits == 1:
		shift := rows.Identity()
		shift[3].Bias = float32(0.5 - min(threshold, 0.999))
		pass.Store = &shift
	}
	return pass
}

// of returns the curve of a format that holds a kind of values.
func (curve Curve) of(format pixel.Format, kind Kind) pipeline.Curve {
	if curve == CurveSRGB || curve == CurveAuto && kind == Color && !isFloat(format) && !isInteger(format) && !isSigned(format) {
		return pipeline.SRGB
	}
	return pipeline.Linear
}

func parseSwizzle(text string) (swizzle rows.Remap, ok bool) {
	swizzle = rows.Identity()
	if text == "" || len(text) > 4 {
		return swizzle, text == ""
	}
	for c := range max(len(text), 3) {
		switch at := strings.IndexByte("rgbaxyzwRGBAXYZW01", text[min(c, len(text)-1)]); {
		case at < 0:
			return swizzle, false
		case at < 16:
			swizzle[c].From = at % 4
		default:
			swizzle[c].Scale, swizzle[c].Bias = 0, float32(at-16)
		}
	}
	return swizzle, true
}

// premultipliedSource is a source that is premultiplied, whatever it says.
type premultipliedSource struct{ texture.Source }

func (s premultipliedSource) Describe() texture.Desc {
	desc := s.Source.Describe()
	desc.Premultiplied = true
	return desc
}

func markPremultiplied(src texture.Source) texture.Source {
	if t, inMemory := src.(*texture.Texture); inMemory {
		return &texture.Texture{Desc: premultipliedSource{t}.Describe(), Data: t.Data}
	}
	return premultipliedSource{src}
}
