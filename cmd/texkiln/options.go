package main

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var (
	qualities = choices{texkiln.Fast: "fast", texkiln.Normal: "normal", texkiln.Best: "best"}
	kinds     = choices{texkiln.Auto: "auto", texkiln.Color: "color", texkiln.NormalMap: "normal", texkiln.Data: "data"}
	filters   = choices{
		texkiln.Point: "point", texkiln.Linear: "linear", texkiln.Triangle: "triangle", texkiln.Box: "box",
		texkiln.Cubic: "cubic", texkiln.Mitchell: "mitchell", texkiln.Lanczos: "lanczos", texkiln.Kaiser: "kaiser",
	}
	edges     = choices{texkiln.Clamp: "clamp", texkiln.Wrap: "wrap", texkiln.Mirror: "mirror"}
	roundings = choices{texkiln.RoundNearest: "nearest", texkiln.RoundUp: "up", texkiln.RoundDown: "down"}
	curves    = choices{texkiln.CurveAuto: "auto", texkiln.CurveNone: "none", texkiln.CurveSRGB: "srgb"}
	toneMaps  = choices{texkiln.Clip: "clip", texkiln.Reinhard: "reinhard", texkiln.Filmic: "filmic"}
	alphas    = choices{texkiln.KeepAlpha: "keep", texkiln.Premultiply: "premultiply", texkiln.Unpremultiply: "unpremultiply"}
	dithers   = choices{texkiln.NoDither: "none", texkiln.Ordered: "ordered", texkiln.Diffusion: "diffusion"}
	headers   = choices{"auto", "legacy", "dx10"}
	dialects  = choices{"standard", "d3dx", "texconv"}
)

// optionFlags declares a flag for each of the options of a conversion.
func optionFlags(cmd *cobra.Command, o *texkiln.Options) {
	f := cmd.Flags()
	formatFlag(cmd, o)
	choiceFlag(cmd, &o.Quality, "quality", "`EFFORT` of block compression: %s (default normal)", qualities)
	choiceFlag(cmd, &o.Kind, "kind", "`KIND` of the values: %s (default auto)", kinds)

	parsedFlag(cmd, &o.Width, "width", "width in `TEXELS`; alone, it keeps the aspect", natural)
	parsedFlag(cmd, &o.Height, "height", "height in `TEXELS`; alone, it keeps the aspect", natural)
	f.Float64Var(&o.Scale, "scale", 0, "multiply the size by a `FACTOR`")
	parsedFlag(cmd, &o.MaxSize, "max-size", "shrink the longer side to so many `TEXELS`", natural)
	choiceFlag(cmd, &o.Pow2, "pow2", "round each side to a power of two; --pow2=`WAY` is %s", roundings)
	f.Lookup("pow2").NoOptDefVal = roundings[texkiln.RoundNearest]
	f.BoolVar(&o.WholeBlocks, "whole-blocks", false, "stretch a compressed texture to multiples of 4, as Direct3D demands")
	choiceFlag(cmd, &o.Filter, "filter", "`FILTER` for resizing: %s (default triangle)", filters)
	choiceFlag(cmd, &o.Edge, "edge", "`RULE` beyond the edge: %s (default clamp; wrap is for tiles)", edges)

	parsedFlag(cmd, &o.MipLevels, "mip-levels,m", "number of `LEVELS`, 1 for no mips (default all)", natural)
	funcFlag(cmd, "mip-filter", "`FILTER` for mips (default box)", func(text string) error {
		at, err := filters.index(text)
		o.MipFilter = texkiln.Filter(at)
		return err
	}, filters.names()...)
	f.BoolVar(&o.RemakeMips, "remake-mips", false, "make mips anew even if the source has them")

	f.Float64Var(&o.AlphaCoverage, "alpha-coverage", 0, "keep the share of texels that pass an alpha test at a `THRESHOLD`, such as 0.5")
	f.Float64Var(&o.AlphaThreshold, "alpha-threshold", 0, "`THRESHOLD` for formats with one bit of alpha (default 0.5)")
	choiceFlag(cmd, &o.Alpha, "alpha", "`ACTION` on colour by alpha: %s", alphas)
	f.BoolVar(&o.SeparateAlpha, "separate-alpha", false, "filter colour without weighting it by alpha")
	f.BoolVar(&o.KeepZeroAlpha, "keep-zero-alpha", false, "keep a TGA's alpha even if it is zero everywhere")
	parsedFlag(cmd, &o.ColorKey, "color-key", "colour, as `AARRGGBB`, that becomes transparent", parseColorKey)

	f.StringVar(&o.Swizzle, "swizzle", "", "sources of red, green, blue and alpha: `CHANNELS` from rgba01, such as bgr1")
	f.BoolVar(&o.FlipX, "flip-x", false, "mirror left and right")
	f.BoolVar(&o.FlipY, "flip-y", false, "mirror top and bottom")
	choiceFlag(cmd, &o.Dither, "dither", "`DITHER` for uncompressed formats: %s", dithers)
	choiceFlag(cmd, &o.InputCurve, "input-curve", "`CURVE` of the source's colour: %s", curves)
	choiceFlag(cmd, &o.OutputCurve, "output-curve", "`CURVE` of the result's colour: %s", curves)
	toneFlags(cmd, &o.Exposure, &o.ToneMap)

	normalMapFlags(cmd, o)
	resourceFlags(cmd, &o.Threads, &o.Limits)
}

func toneFlags(cmd *cobra.Command, exposure *float64, toneMap *texkiln.ToneMap) {
	cmd.Flags().Float64Var(exposure, "exposure", 0, "brighten by so many `STOPS`")
	choiceFlag(cmd, toneMap, "tone-map", "`CURVE` that brings HDR into range: %s (default clip)", toneMaps)
}

func formatFlag(cmd *cobra.Command, o *texkiln.Options) {
	funcFlag(cmd, "format,f", "pixel `FORMAT`, such as bc1, bc7, bc7-srgb, rgba8 or dxt5nm; auto picks one (default the source's)",
		func(text string) (err error) {
			o.Format, o.AutoFormat = pixel.Unknown, false
			switch strings.ToLower(text) {
			case "auto":
				o.AutoFormat = true
			case "dxt5nm", "bc3n":
				o.DXT5nm = true
			default:
				o.Format, err = pixel.Parse(text)
			}
			return err
		})
	_ = cmd.RegisterFlagCompletionFunc("format", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		names := []string{"auto", "dxt5nm"}
		for _, format := range pixel.Formats() {
			names = append(names, strings.ToLower(format.String()))
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	})
}

func normalMapFlags(cmd *cobra.Command, o *texkiln.Options) {
	f := cmd.Flags()
	f.BoolVar(&o.FlipGreen, "flip-green", false, "turn a normal map from Direct3D's convention to OpenGL's, or back")
	f.BoolVar(&o.RebuildZ, "rebuild-z", false, "compute a normal map's blue from its red and green")
	f.BoolVar(&o.DXT5nm, "dxt5nm", false, "store a normal's X in alpha and Y in green, in any format")

	heights := func() *texkiln.HeightMap {
		if o.HeightMap == nil {
			o.HeightMap = &texkiln.HeightMap{}
		}
		return o.HeightMap
	}
	toggle := func(name, usage string, set func(*texkiln.HeightMap)) {
		f.BoolFunc(name, usage, func(text string) error {
			on, err := strconv.ParseBool(text)
			if on {
				set(heights())
			}
			return err
		})
	}
	toggle("height-map", "read the source as heights and make a normal map; implied by the next four", func(*texkiln.HeightMap) {})
	funcFlag(cmd, "height-amplitude", "height of white, in `TEXELS` (default 1)", func(text string) error {
		amplitude, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return fmt.Errorf("%q is not a number", text)
		}
		heights().Amplitude = cmp.Or(amplitude, math.SmallestNonzeroFloat64) // the library takes zero for its default
		return nil
	})
	channels := choices{"r", "g", "b", "a", "l"}
	funcFlag(cmd, "height-channel", "`CHANNEL` of the heights: r, g, b, a or l (default l, luminance)", func(text string) error {
		at, err := channels.index(text)
		heights().Channel = channels[at][0]
		return err
	}, channels...)
	toggle("height-invert", "negate the normals", func(h *texkiln.HeightMap) { h.Invert = true })
	toggle("height-occlusion", "put ambient occlusion in alpha", func(h *texkiln.HeightMap) { h.Occlusion = true })
}

func resourceFlags(cmd *cobra.Command, threads *int, limits *texture.Limits) {
	parsedFlag(cmd, threads, "threads", "use at most `N` cores (default all); the result is the same", between(0, 4096))
	parsedFlag(cmd, &limits.MaxEdge, "limit-edge", "refuse an edge above so many `TEXELS` (default 32768)", natural)
	parsedFlag(cmd, &limits.MaxBytes, "limit-bytes", "refuse a texture above a `SIZE`, decoded (default 8G)", parseBytes)
}

// writeFlags declares a flag for each of the options of a file.
func writeFlags(cmd *cobra.Command, o *codec.WriteOptions) {
	f := cmd.Flags()
	choiceFlag(cmd, &o.DDS.Header, "header", "`HEADER` of a DDS: %s (default auto: legacy where it says the same)", headers)
	choiceFlag(cmd, &o.DDS.Dialect, "dialect", "`PROGRAM` whose DDS headers are imitated: %s", dialects)
	f.BoolVar(&o.DDS.RXGB, "rxgb", false, "write Doom 3's RXGB: BC3 with red in alpha, in a legacy header")
	parsedFlag(cmd, &o.Zstd, "zstd", "compress a KTX2 at a `LEVEL` from 1 to 22", between(0, 22))
	parsedFlag(cmd, &o.JPEGQuality, "jpeg-quality", "`QUALITY` of a JPEG, from 1 to 100", between(1, 100))
	f.BoolVar(&o.TGA20, "tga20", false, "add the extension area of TGA 2.0")
	f.BoolVar(&o.PNG.KeepOpaqueAlpha, "keep-opaque-alpha", false, "store a PNG's alpha even if it is opaque everywhere")
}

// reconcile settles the flags that bear on both the texels and the file.
func reconcile(file *codec.WriteOptions, o *texkiln.Options) error {
	file.DDS.Unmarked = o.Alpha == texkiln.Premultiply
	if o.RXGB = file.DDS.RXGB; !o.RXGB {
		return nil
	}
	if file.DDS.Header == dds.DX10 {
		return usagef("--rxgb needs a legacy header, so it cannot go with --header dx10")
	}
	// A swizzle may spell the move out. RXGB makes it after filtering, which must still see red as red.
	if o.Swizzle != "" && !strings.EqualFold(o.Swizzle[1:], "gbr") {
		return usagef("--rxgb moves red to alpha, so it cannot go with --swizzle %s", o.Swizzle)
	}
	o.Swizzle = ""
	return nil
}
