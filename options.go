package texkiln

import (
	"errors"
	"fmt"
	"math"

	"github.com/texkiln/texkiln/bc"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Options say what [Convert] and [Load] make. The zero value keeps the size and
// the format, and completes the chain of mip levels.
type Options struct {
	// Format is the result's. Unset, it is the source's or the nearest that loses nothing.
	Format pixel.Format
	// AutoFormat picks a block format from the content, in place of Format.
	AutoFormat bool
	Quality    Quality
	Dither     Dither
	// For is the name or the extension of the file that the result will be saved
	// as. It fits the default Format and MipLevels to that kind of file.
	For string

	// Width and Height are the result's. With only one given, the aspect is kept.
	Width, Height int
	// Scale multiplies the size, in place of Width and Height.
	Scale float64
	// MaxSize then shrinks the longer side to fit, keeping the aspect.
	MaxSize int
	// Pow2 then rounds each side to a power of two, never past MaxSize.
	Pow2 Rounding
	// WholeBlocks then stretches each side to a multiple of the format's block,
	// which Direct3D demands of the top level.
	WholeBlocks bool

	// MipLevels is the number of levels, the top one included. Zero is a full chain.
	MipLevels int
	// RemakeMips makes every level from the top one. Otherwise levels that the
	// source has are kept, unless it is resized or keyed.
	RemakeMips bool
	// Filter resizes, by default with [Triangle]. MipFilter makes levels, by default with [Box].
	Filter, MipFilter Filter
	Edge              Edge

	Kind Kind
	// InputCurve and OutputCurve overrule what Kind and the formats imply. Values
	// are converted if the two differ, and filtered as stored if both are [CurveNone].
	InputCurve, OutputCurve Curve
	// Exposure brightens by a number of stops, before ToneMap.
	Exposure float64
	ToneMap  ToneMap

	Alpha Alpha
	// SeparateAlpha filters colour without weighting it by alpha.
	SeparateAlpha bool
	// ColorKey is a colour, as 0xAARRGGBB, that becomes transparent black. Zero is none.
	ColorKey uint32
	// AlphaCoverage is the threshold of an alpha test. If it is set, each level's
	// alpha is scaled so that the same share of its texels passes.
	AlphaCoverage float64
	// AlphaThreshold is the alpha from which a texel is opaque in a format with
	// one bit of it. Zero means AlphaCoverage, or else a half.
	AlphaThreshold float64

	// Swizzle gives the source of red, green, blue and alpha: one to four of
	// "rgbaxyzw01". The last fills the rest of the colour; only a fourth changes alpha.
	Swizzle      string
	FlipX, FlipY bool

	// FlipGreen turns a normal map from Direct3D's convention to OpenGL's, or back.
	FlipGreen bool
	// RebuildZ computes a normal map's blue from its red and green.
	RebuildZ bool
	// DXT5nm stores a normal's X in alpha and Y in green, by default in BC3.
	DXT5nm bool
	// RXGB makes BC3 with red and alpha exchanged after filtering, as Doom 3 has it.
	// Save it with [github.com/texkiln/texkiln/codec/dds.Options.RXGB], which marks it so.
	RXGB bool
	// HeightMap, if not nil, reads the source as heights and makes a normal map.
	HeightMap *HeightMap

	// Threads bounds the goroutines at work. Zero means one a core. The result is
	// the same for any number.
	Threads int
	Limits  texture.Limits
	// KeepZeroAlpha makes [Load] keep a TGA's alpha even if it is zero everywhere.
	KeepZeroAlpha bool

	// Progress, if not nil, is called with the share of the work that is done, from
	// any goroutine but one call at a time.
	Progress func(share float64)
	// Report, if not nil, is called once a conversion has succeeded.
	Report func(Report)
}

// A HeightMap says how heights become normals. Green points down the picture,
// as in Direct3D, unless [Options.FlipGreen] is set.
type HeightMap struct {
	// Channel is 'r', 'g', 'b' or 'a'. Zero, or 'l', is luminance.
	Channel byte
	// Amplitude is the height, in texels, of a value of 1. Zero means 1.
	Amplitude float64
	// Invert negates the normals.
	Invert bool
	// Occlusion lowers alpha where a texel's neighbours rise above it.
	Occlusion bool
}

// A Quality trades the speed of block compression for accuracy.
type Quality = bc.Quality

// The qualities.
const (
	Normal = bc.Normal
	Fast   = bc.Fast
	Best   = bc.Best
)

// A Kind is what a texture's values mean.
type Kind uint8

// The kinds.
const (
	// Auto recognises a tangent-space normal map by its content. Otherwise signed,
	// integer, one- and two-channel formats are data, and the rest is colour.
	Auto Kind = iota
	// Color is filtered in linear light and weighted by alpha. Floats hold linear
	// light and all else holds sRGB, so a change of format looks the same.
	Color
	// NormalMap is filtered as stored, and brought back to unit length.
	NormalMap
	// Data is filtered as stored, each channel alone.
	Data
)

// String returns "auto", "color", "normal" or "data".
func (k Kind) String() string {
	if k > Data {
		return fmt.Sprintf("Kind(%d)", uint8(k))
	}
	return [...]string{"auto", "color", "normal", "data"}[k]
}

// A Filter says which source texels make a destination texel.
type Filter uint8

// The filters.
const (
	DefaultFilter Filter = iota
	Point                // the texel under the centre
	Linear               // the two nearest texels, however strong the reduction
	Triangle             // the mean of the straight lines through the texels' centres
	Box                  // each texel in proportion to the area that it covers
	Cubic                // Catmull-Rom
	Mitchell             // a softer cubic
	Lanczos              // three lobes
	Kaiser               // a sinc of three lobes under a Kaiser window
)

// An Edge says what a filter finds beyond the picture.
type Edge uint8

// The edge rules.
const (
	Clamp Edge = iota
	Wrap       // for textures that tile
	Mirror
)

// A Rounding picks a power of two.
type Rounding uint8

// The roundings.
const (
	NoRounding Rounding = iota
	RoundNearest
	RoundUp
	RoundDown
)

// A Curve relates stored colour to light.
type Curve uint8

// The curves.
const (
	CurveAuto Curve = iota
	CurveNone
	CurveSRGB
)

// A ToneMap brings any brightness into 0 to 1.
type ToneMap uint8

// The tone maps.
const (
	Clip     ToneMap = iota
	Reinhard         // compresses luminance and keeps hue
	Filmic           // a fit to the ACES curve
)

// Alpha says whether the result's colour is multiplied by its alpha.
type Alpha uint8

// The choices for alpha.
const (
	// KeepAlpha leaves colour premultiplied if the source is marked so, but undoes
	// it on the way out of DXT2 and DXT4, and for a picture file.
	KeepAlpha Alpha = iota
	// Premultiply multiplies by alpha, and marks the result so, unless it is for a picture file.
	Premultiply
	// Unpremultiply divides by alpha, whether or not the source is marked.
	Unpremultiply
)

// A Dither hides the steps of an uncompressed format with few bits.
type Dither uint8

// The kinds of dither.
const (
	NoDither Dither = iota
	Ordered
	Diffusion // Floyd-Steinberg
)

// ErrOptions is matched by every error about the options themselves.
var ErrOptions = errors.New("invalid options")

// Validate reports an option that no source could be converted with.
func (o *Options) Validate() error {
	within := func(v, lo, hi float64) bool { return v >= lo && v <= hi }
	_, swizzleOK := parseSwizzle(o.Swizzle)
	_, channelOK := heightChannel(o.HeightMap)
	_, forErr := o.fileType()
	for _, rule := range [...]struct {
		holds bool
		text  string
	}{
		{o.Format == pixel.Unknown || o.Format.Valid(), "the format is not one of package pixel's"},
		{o.Format.Class() != pixel.Indexed, "a palette format cannot be asked for, because no palette is made"},
		{o.Format == pixel.Unknown || !o.AutoFormat, "a format is given, and also to be picked"},
		{o.Width >= 0 && o.Height >= 0 && o.MaxSize >= 0, "a size is negative"},
		{within(o.Scale, 0, math.MaxFloat32), "the scale is negative or not a number"},
		{o.Scale == 0 || o.Width == 0 && o.Height == 0, "a scale is given, and also a width or a height"},
		{o.MipLevels >= 0, "the number of mip levels is negative"},
		{o.Threads >= 0, "the number of threads is negative"},
		{within(o.Exposure, -64, 64), "the exposure is outside -64 to 64 stops"},
		{within(o.AlphaCoverage, 0, 1) && within(o.AlphaThreshold, 0, 1), "an alpha threshold is outside 0 to 1"},
		{swizzleOK, `a swizzle is one to four of "rgbaxyzw01"`},
		{channelOK, `a height map's channel is one of "rgbal"`},
		{o.HeightMap == nil || within(o.HeightMap.Amplitude, -1e9, 1e9), "a height map's amplitude is huge or not a number"},
		{!o.DXT5nm || o.Format == pixel.Unknown || o.Format.Info().Channels[3].Bits > 1, "DXT5nm needs a format with more than one bit of alpha"},
		{!o.RXGB || o.fitsRXGB(), "RXGB is BC3 in a DDS, and cannot be DXT5nm or premultiplied"},
		{o.Alpha != Unpremultiply || !o.Format.Info().Premultiplied, "DXT2 and DXT4 are always premultiplied"},
		{o.Quality <= Best && o.Dither <= Diffusion && o.Pow2 <= RoundDown && max(o.Filter, o.MipFilter) <= Kaiser && o.Edge <= Mirror &&
			o.Kind <= Data && max(o.InputCurve, o.OutputCurve) <= CurveSRGB && o.ToneMap <= Filmic && o.Alpha <= Unpremultiply,
			"an option has a value that is not one of its constants"},
	} {
		if !rule.holds {
			return fmt.Errorf("%w: %s", ErrOptions, rule.text)
		}
	}
	if forErr != nil {
		return fmt.Errorf("%w: %w", ErrOptions, forErr)
	}
	return nil
}

func (o *Options) fitsRXGB() bool {
	file, _ := o.fileType()
	bc3 := o.Format.WithSRGB(false) == pixel.BC3 || o.Format == pixel.Unknown && !o.AutoFormat
	return bc3 && file == codec.DDS && !o.DXT5nm && o.Alpha != Premultiply
}
