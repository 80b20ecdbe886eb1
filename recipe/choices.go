package recipe

import "github.com/texkiln/texkiln/internal/option"

// A Quality trades the speed of block compression for accuracy.
type Quality uint8

// The qualities.
const (
	Normal Quality = iota
	Fast
	Best
)

// Names lists the values as a text spells them.
func (Quality) Names() []string { return []string{Normal: "normal", Fast: "fast", Best: "best"} }

// A Kind is what a texture's values mean.
type Kind uint8

// The kinds.
const (
	// Auto decides by the file's marks, its name and its content, in that order.
	Auto Kind = iota
	// Color is filtered in linear light and weighted by alpha. Floats hold linear
	// light and all else holds sRGB, so a change of format looks the same.
	Color
	// NormalMap is filtered as stored, and brought back to unit length.
	NormalMap
	// Data is filtered as stored, each channel alone.
	Data
)

// Names lists the values as a text spells them.
func (Kind) Names() []string {
	return []string{Auto: "auto", Color: "color", NormalMap: "normal", Data: "data"}
}

// String returns "auto", "color", "normal" or "data".
func (k Kind) String() string { return option.Names(k.Names()).Of(uint8(k)) }

// A Tag says whether a result is labelled as sRGB.
type Tag uint8

// The tags.
const (
	// TagOfFormat leaves a Format that is given as it is. Without one, it is TagAuto.
	TagOfFormat Tag = iota
	// TagAuto labels colour, and nothing else, where the kind of file, the target, the
	// source's own format or an sRGB Format asks for that.
	TagAuto
	TagSRGB
	TagLinear
)

// Names lists the values as a text spells them.
func (Tag) Names() []string {
	return []string{TagOfFormat: "format", TagAuto: "auto", TagSRGB: "srgb", TagLinear: "linear"}
}

// A Target is a platform or a game.
type Target uint8

// The targets.
const (
	NoTarget Target = iota
	Desktop         // Direct3D 11 and later, and Vulkan and OpenGL on a computer
	Mobile          // phones, and Apple's GPUs
	D3D9
	SkyrimSE
	Fallout4
	Web // browsers and glTF, through Basis Universal
)

// Names lists the values as a text spells them.
func (Target) Names() []string {
	return []string{NoTarget: "none", Desktop: "desktop", Mobile: "mobile", D3D9: "d3d9", SkyrimSE: "skyrim-se", Fallout4: "fallout4", Web: "web"}
}

// String returns the target's name, such as "skyrim-se".
func (t Target) String() string { return option.Names(t.Names()).Of(uint8(t)) }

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
	Corner               // the texel at the top left
	Lagrange             // the cubic through the four nearest texels, however strong the reduction
)

// Names lists the values as a text spells them.
func (Filter) Names() []string {
	return []string{
		Point: "point", Linear: "linear", Triangle: "triangle", Box: "box",
		Cubic: "cubic", Mitchell: "mitchell", Lanczos: "lanczos", Kaiser: "kaiser", Corner: "corner", Lagrange: "lagrange",
	}
}

// An Edge says what a filter finds beyond the picture.
type Edge uint8

// The edge rules.
const (
	Clamp Edge = iota
	Wrap       // for textures that tile
	Mirror
)

// Names lists the values as a text spells them.
func (Edge) Names() []string { return []string{Clamp: "clamp", Wrap: "wrap", Mirror: "mirror"} }

// A Rounding picks a power of two.
type Rounding uint8

// The roundings.
const (
	NoRounding Rounding = iota
	RoundNearest
	RoundUp
	RoundDown
)

// Names lists the values as a text spells them.
func (Rounding) Names() []string {
	return []string{RoundNearest: "nearest", RoundUp: "up", RoundDown: "down"}
}

// A Curve relates stored colour to light.
type Curve uint8

// The curves.
const (
	CurveAuto Curve = iota
	CurveNone
	CurveSRGB
)

// Names lists the values as a text spells them.
func (Curve) Names() []string {
	return []string{CurveAuto: "auto", CurveNone: "none", CurveSRGB: "srgb"}
}

// A ToneMap brings any brightness into 0 to 1.
type ToneMap uint8

// The tone maps.
const (
	Clip     ToneMap = iota
	Reinhard         // compresses luminance and keeps hue
	Filmic           // a fit to the ACES curve
)

// Names lists the values as a text spells them.
func (ToneMap) Names() []string {
	return []string{Clip: "clip", Reinhard: "reinhard", Filmic: "filmic"}
}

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

// Names lists the values as a text spells them.
func (Alpha) Names() []string {
	return []string{KeepAlpha: "keep", Premultiply: "premultiply", Unpremultiply: "unpremultiply"}
}

// A Dither hides the steps of an uncompressed format with few bits.
type Dither uint8

// The kinds of dither.
const (
	NoDither Dither = iota
	Ordered
	Diffusion // Floyd-Steinberg
)

// Names lists the values as a text spells them.
func (Dither) Names() []string {
	return []string{NoDither: "none", Ordered: "ordered", Diffusion: "diffusion"}
}
