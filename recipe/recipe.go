// Package recipe declares what can be asked of a conversion. A [Recipe] is plain
// data: it can be written as text, read back and hashed, and with a source it settles
// every byte of the result.
//
// Each option is one field here. The field of texkiln.Options, the command's flag and
// its help, the key in a text and the check of its range all follow from that.
package recipe

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/texkiln/texkiln/internal/option"
	"github.com/texkiln/texkiln/pixel"
)

// A Recipe says what to make of a source. The zero value keeps the size and the
// format, and completes the chain of mip levels.
type Recipe struct {
	// Format is the result's. Unset, it is the source's or the nearest that loses nothing.
	Format pixel.Format `option:"format,f" help:"pixel 'FORMAT', such as bc1, bc7, bc7-srgb, rgba8 or dxt5nm; auto picks one (default the source's)"`
	// AutoFormat picks a block format from the content, in place of Format.
	AutoFormat bool `option:"auto-format"`
	// Target is where the texture is going. It gives the kind of file, the formats
	// that are picked from, the tag, the direction of green and the sizes. It implies
	// AutoFormat, unless Format is given.
	Target Target `option:"target" help:"'PLACE' where the texture will be used, which picks the file type, formats, tags and sizes: %s"`
	// Tag says whether the result is labelled as sRGB. It changes no value.
	Tag Tag `option:"tag" help:"'LABEL' of the result, which changes no value: %s (default auto)"`
	// FormatTag stands in for a Tag that is not set. [Recipe.Set] takes it from a format's
	// name: "bc7" gives only a layout and so [TagAuto], and "BC7_UNORM" is exact.
	FormatTag Tag     `option:"format-tag"`
	Quality   Quality `option:"quality" help:"'EFFORT' of block compression: %s (default normal)"`
	// ChannelWeights says how much the squared errors of red, green and blue count in
	// BC1 to BC3: three numbers such as "3,6,1", or "perceptual". Unset, they count equally.
	ChannelWeights string `option:"channel-weights" help:"'WEIGHTS' of the errors in red, green and blue for BC1 to BC3, such as 3,6,1, or perceptual"`
	// AlphaWeight says how much the squared error of alpha counts in BC7, against that of one colour channel. Zero means 1.
	AlphaWeight float64 `option:"alpha-weight" range:"0 256" help:"'WEIGHT' of the error in alpha for BC7, against a colour channel (default 1)"`
	// RDO trades error for size, from 0 to 10. At 1 the error is hard to see.
	RDO  float64 `option:"rdo" range:"0 10" help:"trade error for a smaller download, with a 'STRENGTH' from 0 (off) to 10; 1 is hard to see"`
	Kind Kind    `option:"kind" help:"'KIND' of the values: %s (default auto)"`
	// For is the name or the extension of the file that the result will be saved
	// as. It fits the default Format and MipLevels to that kind of file.
	For string `option:"for"`

	// Width and Height are the result's. With only one given, the aspect is kept.
	Width  int `option:"width" help:"width in 'TEXELS'; alone, it keeps the aspect"`
	Height int `option:"height" help:"height in 'TEXELS'; alone, it keeps the aspect"`
	// Scale multiplies the size, in place of Width and Height.
	Scale float64 `option:"scale" help:"multiply the size by a 'FACTOR'"`
	// MaxSize then shrinks the longer side to fit, keeping the aspect.
	MaxSize int `option:"max-size" help:"shrink the longer side to so many 'TEXELS'"`
	// Pow2 then rounds each side to a power of two, never past MaxSize.
	Pow2 Rounding `option:"pow2" bare:"nearest" help:"round each side to a power of two; --pow2='WAY' is %s"`
	// WholeBlocks then stretches each side to a multiple of the format's block,
	// which Direct3D demands of the top level.
	WholeBlocks bool `option:"whole-blocks" help:"stretch a compressed texture to multiples of 4, as Direct3D demands"`
	// Filter resizes, by default with [Triangle].
	Filter Filter `option:"filter" help:"'FILTER' for resizing: %s (default triangle)"`
	Edge   Edge   `option:"edge" help:"'RULE' beyond the edge: %s (default clamp; wrap is for tiles)"`

	// MipLevels is the number of levels, the top one included. Zero is a full chain.
	MipLevels int `option:"mip-levels,m" help:"number of 'LEVELS', 1 for no mips (default all)"`
	// MipFilter makes levels, by default with [Box].
	MipFilter Filter `option:"mip-filter" help:"'FILTER' for mips (default box)"`
	// RemakeMips makes every level from the top one. Otherwise levels that the
	// source has are kept, unless it is resized or keyed.
	RemakeMips bool `option:"remake-mips" help:"make mips anew even if the source has them"`
	// WeldEdges gives the texels that meet at a cube's edges one colour, in each level that is made.
	// That is for samplers which do not filter across faces, as Direct3D 9's do not.
	WeldEdges bool `option:"weld-edges" help:"make the edges of a cube's mips match, for samplers that keep to one face"`

	// AlphaCoverage is the threshold of an alpha test. If it is set, each level's
	// alpha is scaled so that the same share of its texels passes.
	AlphaCoverage float64 `option:"alpha-coverage" range:"0 1" help:"keep the share of texels that pass an alpha test at a 'THRESHOLD', such as 0.5"`
	// AlphaThreshold is the alpha from which a texel is opaque in a format with
	// one bit of it. Zero means AlphaCoverage, or else a half.
	AlphaThreshold float64 `option:"alpha-threshold" range:"0 1" help:"'THRESHOLD' for formats with one bit of alpha (default 0.5)"`
	Alpha          Alpha   `option:"alpha" help:"'ACTION' on colour by alpha: %s"`
	// SeparateAlpha filters colour without weighting it by alpha.
	SeparateAlpha bool `option:"separate-alpha" help:"filter colour without weighting it by alpha"`
	// KeepZeroAlpha keeps a TGA's alpha even if it is zero everywhere. It counts
	// only where the conversion opens the file.
	KeepZeroAlpha bool `option:"keep-zero-alpha" help:"keep a TGA's alpha even if it is zero everywhere"`
	// Layer names the layer, part or channel of an OpenEXR file that is read, in place of
	// its main picture. Like KeepZeroAlpha, it counts only where the conversion opens the file.
	Layer string `option:"layer" help:"'NAME' of the layer, part or channel of an OpenEXR file to read"`
	// ColorKey is a colour, as 0xAARRGGBB, that becomes transparent black. Zero is none.
	ColorKey uint32 `option:"color-key" form:"color" help:"colour, as 'AARRGGBB', that becomes transparent"`

	// Swizzle gives the source of red, green, blue and alpha: one to four of
	// "rgbaxyzw01". The last fills the rest of the colour; only a fourth changes alpha.
	Swizzle string `option:"swizzle" help:"sources of red, green, blue and alpha: 'CHANNELS' from rgba01, such as bgr1"`
	FlipX   bool   `option:"flip-x" help:"mirror left and right"`
	FlipY   bool   `option:"flip-y" help:"mirror top and bottom"`
	Dither  Dither `option:"dither" help:"'DITHER' for uncompressed formats: %s"`
	// InputCurve and OutputCurve overrule what Kind and the formats imply. Values
	// are converted if the two differ, and filtered as stored if both are [CurveNone].
	InputCurve  Curve `option:"input-curve" help:"'CURVE' of the source's colour: %s"`
	OutputCurve Curve `option:"output-curve" help:"'CURVE' of the result's colour: %s"`
	// Exposure brightens by a number of stops, before ToneMap.
	Exposure float64 `option:"exposure" range:"-64 64" help:"brighten by so many 'STOPS'"`
	ToneMap  ToneMap `option:"tone-map" help:"'CURVE' that brings HDR into range: %s (default clip)"`

	// FlipGreen turns a normal map from Direct3D's convention to OpenGL's, or back.
	FlipGreen bool `option:"flip-green" help:"turn a normal map from Direct3D's convention to OpenGL's, or back"`
	// RebuildZ computes a normal map's blue from its red and green.
	RebuildZ bool `option:"rebuild-z" help:"compute a normal map's blue from its red and green"`
	// DXT5nm stores a normal's X in alpha and Y in green, by default in BC3.
	DXT5nm bool `option:"dxt5nm" help:"store a normal's X in alpha and Y in green, in any format"`
	// RXGB makes BC3 with red and alpha exchanged after filtering, as Doom 3 has it.
	// Save it with [github.com/texkiln/texkiln/codec/dds.Options.RXGB], which marks it so.
	RXGB bool `option:"rxgb"`
	// HeightMap, if not nil, reads the source as heights and makes a normal map.
	HeightMap *HeightMap `option:"height-map" help:"read the source as heights and make a normal map; implied by the next four"`
}

// A HeightMap says how heights become normals. Green points down the picture,
// as in Direct3D, unless FlipGreen is set.
type HeightMap struct {
	// Amplitude is the height, in texels, of a value of 1. Zero means 1.
	Amplitude float64 `option:"height-amplitude" range:"-1e9 1e9" help:"height of white, in 'TEXELS' (default 1)"`
	// Channel is 'r', 'g', 'b' or 'a'. Zero, or 'l', is luminance.
	Channel byte `option:"height-channel" letters:"rgbal" help:"'CHANNEL' of the heights: %s (default l, luminance)"`
	// Invert negates the normals.
	Invert bool `option:"height-invert" help:"negate the normals"`
	// Occlusion lowers alpha where a texel's neighbours rise above it.
	Occlusion bool `option:"height-occlusion" help:"put ambient occlusion in alpha"`
}

func options() option.Table[Recipe] { return option.Of[Recipe]() }

// Set gives an option a value. The key and the text are as in the command's long flags.
// A failure leaves the recipe as it was.
func (r *Recipe) Set(key, text string) error {
	changed := *r
	if r.HeightMap != nil {
		changed.HeightMap = new(*r.HeightMap) // copies of the recipe share the old one
	}
	if err := options().Set(&changed, key, text); err != nil {
		return invalid(err)
	}
	*r = changed
	return nil
}

// String has a line such as `format = "BC7"` for each option that is set.
func (r Recipe) String() string {
	text := options().Text(&r)
	if r.Format != pixel.Unknown && r.FormatTag == TagOfFormat {
		text += "format-tag = \"format\"\n" // or else the format's name would set it
	}
	return text
}

// Parse reads what [Recipe.String] writes.
func Parse(text string) (r Recipe, err error) {
	if err := options().Parse(&r, text); err != nil {
		return Recipe{}, invalid(err)
	}
	return r, r.Validate()
}

// Hash is the same for two recipes with the same options.
func (r Recipe) Hash() [32]byte { return sha256.Sum256([]byte(r.String())) }

// NoHoles is the AlphaThreshold that is spelled as zero: every texel is opaque.
const NoHoles = math.SmallestNonzeroFloat64

// SetSpecial serves [Recipe.Set], for the options whose text says more than their type can.
func (r *Recipe) SetSpecial(key, text string) (special bool, err error) {
	switch key {
	case "format":
		return true, r.setFormat(text)
	case "alpha-threshold":
		if threshold, err := option.ParseNumber(text); err == nil && threshold == 0 {
			r.AlphaThreshold = NoHoles
			return true, nil
		}
	}
	return false, nil
}

// setFormat also takes "auto" and "dxt5nm". It undoes all that an earlier format said.
func (r *Recipe) setFormat(text string) (err error) {
	if r.Format == pixel.BC3 && r.FormatTag == TagLinear && r.DXT5nm {
		r.DXT5nm = false
	}
	r.Format, r.AutoFormat, r.FormatTag = pixel.Unknown, false, TagOfFormat
	switch name := strings.ToLower(text); name {
	case "auto":
		r.AutoFormat = true
	case "dxt5nm", "bc3n":
		r.Format, r.FormatTag, r.DXT5nm = pixel.BC3, TagLinear, true
	default:
		r.Format, err = pixel.Parse(text)
		switch exact := strings.Contains(name, "unorm") || strings.HasPrefix(name, "dxgi"); {
		case !exact:
			r.FormatTag = TagAuto
		case r.Format.Info().SRGB:
			r.FormatTag = TagSRGB
		default:
			r.FormatTag = TagLinear
		}
	}
	return err
}

// SetSpecial serves [Recipe.Set]. An amplitude that is spelled as zero is flat, and not the default.
func (h *HeightMap) SetSpecial(key, text string) (special bool, err error) {
	if key != "height-amplitude" {
		return false, nil
	}
	h.Amplitude, err = option.ParseNumber(text)
	h.Amplitude = cmp.Or(h.Amplitude, math.SmallestNonzeroFloat64)
	return true, err
}

// ErrInvalid is matched by every error about the options themselves.
var ErrInvalid = errors.New("invalid options")

func invalid(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrInvalid, cause)
}

// Validate reports an option that is out of range, or that contradicts another.
func (r *Recipe) Validate() error {
	_, swizzleOK := pixel.ParseSwizzle(r.Swizzle)
	_, weightsOK := ParseWeights(r.ChannelWeights)
	bc3 := r.Format.WithSRGB(false) == pixel.BC3 || r.Format == pixel.Unknown && !r.AutoFormat
	for _, rule := range [...]struct {
		holds bool
		text  string
	}{
		{r.Format == pixel.Unknown || r.Format.Valid(), "the format is not one of package pixel's"},
		{r.Format.Class() != pixel.Indexed, "a palette format cannot be asked for, because no palette is made"},
		{r.Format == pixel.Unknown || !r.AutoFormat, "a format is given, and also to be picked"},
		{r.Scale == 0 || r.Width == 0 && r.Height == 0, "a scale is given, and also a width or a height"},
		{weightsOK, `channel weights are "perceptual", or three numbers that are at least 0 and not all 0`},
		{swizzleOK, `a swizzle is one to four of "rgbaxyzw01"`},
		{!r.DXT5nm || r.Format == pixel.Unknown || r.Format.Info().Channels[3].Bits > 1, "DXT5nm needs a format with more than one bit of alpha"},
		{!r.RXGB || bc3 && !r.DXT5nm && r.Alpha != Premultiply, "RXGB is BC3, and cannot be DXT5nm or premultiplied"},
		{r.Alpha != Unpremultiply || !r.Format.Info().Premultiplied, "DXT2 and DXT4 are always premultiplied"},
	} {
		if !rule.holds {
			return invalid(errors.New(rule.text))
		}
	}
	return invalid(options().Check(r))
}
