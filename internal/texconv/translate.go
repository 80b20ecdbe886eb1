package texconv

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/blocks"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// view is a file as texconv sees it.
type view struct {
	*codec.Reader
	desc texture.Desc
}

func (v view) Describe() texture.Desc { return v.desc }

// Notes leaves out the orientation, which texconv ignores, and the origin, since the
// format is always given. texconv knows no colour spaces and no kinds. It drops a TYPELESS format, as -tu or -tf has said what it holds.
func (v view) Notes() texture.Notes {
	notes := v.Reader.Notes()
	notes.Orientation, notes.Origin, notes.Space, notes.Kind = 1, texture.Made, texture.Space{}, texkiln.Auto
	notes.Quirks = slices.DeleteFunc(slices.Clone(notes.Quirks), func(q quirk.Quirk) bool { return q.Kind == quirk.Typeless })
	return notes
}

// translate returns the source and the options with which [texkiln.Convert]
// does to a file most of what texconv would.
func (c *Command) translate(r *codec.Reader) *job {
	in, o := r.Describe(), c.Base
	if r.Type() == codec.EXR {
		in.Premultiplied = false // texconv takes its values as they are
	}
	if in.IsPremultiplied() {
		in.Format, in.Premultiplied = in.Format.Unmarked(), true
	}
	if r.GuessedAlpha() {
		in.Format = pixel.BGRX8
	}
	if c.given["-ignoremips"] {
		in.Levels = 1
	}
	// The blocks are the same, and only more of them shows.
	cropped := c.given["-fixbc4x4"] && in.Format.Compressed() && !in.Format.IsASTC() && (in.Width%4 != 0 || in.Height%4 != 0)
	if cropped {
		in.Width, in.Height, in.Levels = (in.Width+3)&^3, (in.Height+3)&^3, 1
	}

	loaded := loadedAs(in.Format, r.Type(), o.Format)
	if !r.Type().HoldsTextures() {
		loaded = loaded.WithSRGB(r.SRGB() && !c.given["--ignore-srgb"])
	}
	if o.HeightMap != nil && o.Format == pixel.Unknown && loaded.Class() == pixel.Luminance {
		loaded = pixel.RGBA8
	}
	o.Format, o.AlphaThreshold = cmp.Or(o.Format, loaded), cmp.Or(o.AlphaThreshold, o.AlphaCoverage, 0.5)
	if c.Type == ".exr" && !o.Format.IsFloat() {
		o.Format = pixel.RGBA16F // so that sRGB becomes light
	}
	c.chooseSize(&o, in)
	c.chooseFilters(&o, in, loaded)
	c.chooseLevels(&o, in, r.Forgiven().Has(quirk.MissingLevels))
	c.chooseColor(&o, loaded)
	if in.Shape == texture.Volume {
		o.Kind = texkiln.Data // Windows has no filters for the mips of one
	}
	// texconv changes curves only with the format, and decompressing is no such change.
	if held := heldAs(loaded); o.Format == held && o.HeightMap == nil {
		o.InputCurve, o.OutputCurve = curve(held.Info().SRGB), curve(held.Info().SRGB)
	}
	if o.Alpha == texkiln.Premultiply && !o.Format.Compressed() && (!o.Format.HasAlpha() || o.Format == pixel.A8) {
		o.Alpha = texkiln.KeepAlpha // alpha is gone by then
	}
	if o.AlphaThreshold == anyAlpha && o.Format.Compressed() {
		o.AlphaThreshold = recipe.NoHoles // a block has holes below the threshold, and other formats at it too
	}
	j := &job{Command: c, src: view{r, in}, loaded: loaded, target: o.Format, swizzle: o.Swizzle, customAlpha: r.DDSHeader().Alpha == dds.CustomAlpha}
	if c.format.alias == "RXGB" {
		j.swizzle = swapRedAndAlpha(o.Swizzle) // which undoes the alias
	}
	if kind, _ := codec.TypeOf(c.Type); !kind.HoldsBlocks() && o.Format.Compressed() {
		o.Format = codec.Nearest(kind, o.Format) // so that no edit is compressed on its way to a picture
	}
	if marked := in.IsPremultiplied(); marked && c.given["-alpha"] {
		o.Alpha = texkiln.Unpremultiply
	} else if marked && c.Type == ".dds" {
		o.Alpha = texkiln.Premultiply
	}
	j.o = o
	return j
}

// checkTypeless refuses a file that our reader has not read as -tu or -tf says.
func (c *Command) checkTypeless(r *codec.Reader) error {
	if !r.Forgiven().Has(quirk.Typeless) {
		return nil
	}
	format := r.Describe().Format
	red := format.Info().Channels[0]
	switch {
	case !c.given["-tu"] && !c.given["-tf"]:
		return errors.New("the format is TYPELESS; say what it holds with -tu or -tf")
	case c.given["-tu"] != (red.Kind == pixel.Unorm):
		return fmt.Errorf("-tu or -tf is not supported here: texkiln reads this TYPELESS format only as %v", format)
	}
	return nil
}

// loadedAs returns the DXGI format, or its grey twin, that texconv loads a format as.
func loadedAs(f pixel.Format, kind codec.Type, target pixel.Format) pixel.Format {
	blueFirst := target.WithSRGB(false) == pixel.BGRA8 || target.WithSRGB(false) == pixel.BGRX8
	switch {
	case kind == codec.TGA && f == pixel.BGR8 && blueFirst:
		return pixel.BGRX8
	case kind == codec.TGA && f == pixel.BGRA8 && !blueFirst:
		return pixel.RGBA8
	case kind == codec.PNG && (f == pixel.RGBA8 || f == pixel.LA8):
		return pixel.BGRA8 // as Windows decodes it
	case f.Info().DXGI != 0, f == pixel.L8, f == pixel.L16, f == pixel.LA8 && kind.HoldsTextures():
		return f
	case f.Info().Channels[0].Bits > 8:
		return pixel.RGBA16
	}
	return pixel.RGBA8
}

// heldAs returns the format that texconv decompresses a format to, or f if it is not compressed.
func heldAs(f pixel.Format) pixel.Format {
	if f.Compressed() && f.IsFloat() {
		return pixel.RGBA32F
	}
	return blocks.Texels(f).WithSRGB(f.Info().SRGB)
}

func (c *Command) chooseSize(o *texkiln.Options, in texture.Desc) {
	o.Width, o.Height = cmp.Or(c.width, min(in.Width, c.maxEdge)), cmp.Or(c.height, min(in.Height, c.maxEdge))
	if c.given["-pow2"] && in.Width > in.Height {
		o.Width, o.Height = c.fitPowersOfTwo(o.Width, float64(in.Width)/float64(in.Height))
	} else if c.given["-pow2"] {
		o.Height, o.Width = c.fitPowersOfTwo(o.Height, float64(in.Height)/float64(in.Width))
	}
}

// fitPowersOfTwo rounds the longer side down, and picks the other that keeps the aspect best.
func (c *Command) fitPowersOfTwo(longer int, aspect float64) (int, int) {
	longer = 1 << (bits.Len(uint(min(longer, c.maxEdge))) - 1)
	miss := func(side int) float64 { return math.Abs(float64(longer)/float64(side) - aspect) }
	shorter := c.maxEdge
	for shorter > 1 && miss(shorter/2) < miss(shorter) {
		shorter /= 2
	}
	return longer, shorter
}

func (c *Command) chooseLevels(o *texkiln.Options, in texture.Desc, someMissing bool) {
	if o.MipLevels = c.levels; c.levels == 0 && in.Levels > 1 && !someMissing {
		o.MipLevels = in.Levels
	}
	o.RemakeMips = o.MipLevels != in.Levels || o.Width != in.Width || o.Height != in.Height || o.AlphaCoverage != 0
}

// chooseColor follows texconv in converting values if just one side is sRGB, and
// in filtering in linear light only if the format that it works in is tagged so.
func (c *Command) chooseColor(o *texkiln.Options, loaded pixel.Format) {
	in, out := c.sides(loaded, o.Format)
	working := filteredAs(loaded, o.Format)
	if in && out && !working.Info().SRGB || o.HeightMap != nil {
		in, out = false, false
	}
	o.InputCurve, o.OutputCurve = curve(in), curve(out)

	// Only Windows' filters weigh colour by alpha.
	if o.Kind = texkiln.Data; c.filtersWithWindows(working) && o.HeightMap == nil && !o.DXT5nm && o.Swizzle == "" {
		o.Kind = texkiln.Color
	}
}

// sides reports whether texconv takes the values to be sRGB before and after a change of format.
func (c *Command) sides(from, to pixel.Format) (in, out bool) {
	in = (from.Info().SRGB || c.given["-srgb"] || c.given["-srgbi"]) && from != pixel.A8
	out = (to.Info().SRGB || c.given["-srgb"] || c.given["-srgbo"]) && to != pixel.A8
	if in && out {
		return true, true
	}
	takesCurve := func(f pixel.Format) bool { return kindOf(f) == pixel.Unorm || f.IsFloat() }
	return in && takesCurve(from), out && takesCurve(to)
}

func curve(srgb bool) texkiln.Curve {
	if srgb {
		return texkiln.CurveSRGB
	}
	return texkiln.CurveNone
}
