package texconv

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/internal/offload"
	"github.com/texkiln/texkiln/pixel"
)

type arity uint8

const (
	nothing arity = iota
	aValue
	maybeAValue // only after ":" or "="
)

// A flag is one of texconv's. With no set and no refusal, it acts by having been given.
type flag struct {
	names   string
	takes   arity
	set     func(value string) error
	refusal string
}

func (f *flag) name() string {
	name, _, _ := strings.Cut(f.names, " ")
	return name
}

func assign[T any](names string, into *T, value T) flag {
	return flag{names: names, set: func(string) error { *into = value; return nil }}
}

func valued(names string, set func(string) error) flag {
	return flag{names: names, takes: aValue, set: set}
}

func text(names string, into *string) flag {
	return valued(names, func(value string) error { *into = value; return nil })
}

func whole(names string, into *int) flag {
	return valued(names, func(value string) error {
		n, err := strconv.ParseUint(value, 10, 31)
		if *into = int(n); err != nil {
			return errors.New("the value must be a whole number")
		}
		return nil
	})
}

func number(names string, most float64, set func(float64) error) flag {
	return valued(names, func(value string) error {
		v, err := strconv.ParseFloat(value, 64)
		if err != nil || !(v >= 0 && v <= most) {
			return fmt.Errorf("the value must be a number from 0 to %g", most)
		}
		return set(v)
	})
}

// keyword returns what a table has for a value in any letter case.
func keyword[T any](table map[string]T, value string) (T, error) {
	found, ok := table[strings.ToLower(value)]
	if !ok {
		return found, fmt.Errorf("the value must be one of %s", strings.Join(slices.Sorted(maps.Keys(table)), ", "))
	}
	return found, nil
}

func (c *Command) flags() []flag {
	o := &c.Base
	return []flag{
		{names: "-r", takes: maybeAValue, set: c.setRecursion},
		valued("-flist --file-list", func(path string) error { c.lists = append(c.lists, path); return nil }),
		text("-o", &c.folder), text("-px --prefix", &c.prefix), text("-sx --suffix", &c.suffix),
		assign("-l --to-lowercase", &c.lowerCase, true), assign("-y --overwrite", &c.Overwrite, true),
		valued("-ft --file-type", c.setType), valued("-f --format", c.setFormat),

		whole("-w --width", &c.width), whole("-h --height", &c.height), whole("-m --mip-levels", &c.levels),
		{names: "-pow2 --fit-power-of-2"}, valued("-fl --feature-level", c.setFeatureLevel),
		valued("-if --image-filter", c.setFilter), {names: "-nowic"},
		assign("-wrap", &o.Edge, texkiln.Wrap), assign("-mirror", &o.Edge, texkiln.Mirror),
		{names: "-srgb"}, {names: "-srgbi --srgb-in"}, {names: "-srgbo --srgb-out"}, {names: "--ignore-srgb"},
		valued("-rotatecolor --rotate-color", c.setRotation), number("-nits --paper-white-nits", peakNits, c.setPaperWhite),
		{names: "-tonemap --tonemap"}, {names: "-x2bias --x2-bias"}, valued("-c --color-key", c.setKey),
		assign("-hflip --horizontal-flip", &o.FlipX, true), assign("-vflip --vertical-flip", &o.FlipY, true),

		assign("-sepalpha --separate-alpha", &o.SeparateAlpha, true),
		number("-keepcoverage --keep-coverage", 1, func(v float64) error { o.AlphaCoverage = v; return nil }),
		number("-at --alpha-threshold", 1, func(v float64) error { o.AlphaThreshold = max(v, anyAlpha); return nil }),
		assign("-pmalpha --premultiplied-alpha", &o.Alpha, texkiln.Premultiply), {names: "-alpha"},
		valued("-swizzle --swizzle", func(mask string) error {
			if o.Swizzle = mask; mask != "" && len(mask) < 4 {
				o.Swizzle += strings.Repeat(mask[len(mask)-1:], 4-len(mask)) // in texconv it fills alpha too
			}
			return (&texkiln.Options{Swizzle: mask}).Validate()
		}),
		valued("-nmap --normal-map", c.setNormalMap), number("-nmapamp --normal-map-amplitude", 1e9, c.setAmplitude),
		assign("-inverty --invert-y", &o.FlipGreen, true), assign("-reconstructz --reconstruct-z", &o.RebuildZ, true),

		valued("-bc --block-compress", c.setCompression),
		number("-aw --alpha-weight", math.MaxFloat32, func(weight float64) error { o.AlphaWeight = min(max(weight, 1./256), 256); return nil }),
		valued("-gpu", func(adapter string) error {
			c.Processor = offload.Choice{Device: offload.Vulkan, Adapter: adapter}
			return nil
		}),
		{names: "-nogpu"}, assign("-singleproc --single-proc", &o.Threads, 1),

		assign("-dx10", &c.Write.DDS.Header, dds.DX10), assign("-dx9", &c.Write.DDS.Header, dds.Legacy),
		{names: "-tu --typeless-unorm"}, {names: "-tf --typeless-float"},
		{names: "-ignoremips --ignore-mips"}, {names: "-fixbc4x4 --fix-bc-4x4"},
		assign("-tgazeroalpha --tga-zero-alpha", &o.KeepZeroAlpha, true), assign("-tga20", &c.Write.TGA20, true),
		number("-wicq --wic-quality", 1, func(q float64) error { c.Write.JPEGQuality = max(int(math.Round(100*q)), 1); return nil }),
		{names: "--wic-uncompressed"}, // every TIFF is
		// The DDS reader does what these four ask whenever a file calls for it.
		{names: "-dword --dword-alignment"}, {names: "-xlum --expand-luminance"},
		{names: "-badtails --bad-tails"}, {names: "-permissive --permissive"},

		assign("-nologo", &c.NoLogo, true), assign("-timing --timing", &c.Timing, true),
		assign("-? --help", &c.Help, true), assign("--version", &c.Version, true),

		{names: "-wiclossless --wic-lossless -wicmulti --wic-multiframe", refusal: "texkiln writes no JPEG XR or HEIF, and one picture to a file"},
		{names: "-xbox -xgmode --xbox-mode", refusal: "texkiln has no Xbox tiling"},
	}
}

func (c *Command) setRecursion(how string) (err error) {
	if c.recurse = true; how != "" {
		c.keepTree, err = keyword(map[string]bool{"flatten": false, "keep": true}, how)
	}
	return err
}

func (c *Command) setType(name string) (err error) {
	c.Extension, err = keyword(map[string]string{
		"dds": ".dds", "ddx": ".ddx", "bmp": ".bmp", "jpg": ".jpg", "jpeg": ".jpg", "png": ".png",
		"tga": ".tga", "hdr": ".hdr", "ppm": ".ppm", "pfm": ".pfm", "exr": ".exr", "tif": ".tif", "tiff": ".tif",
	}, name)
	c.Type = strings.Replace(c.Extension, "ddx", "dds", 1)
	return err
}

// A target is the value of -f. An alias may stand for more than its format.
type target struct {
	format pixel.Format
	alias  string
}

// anyAlpha stands for a threshold of zero, which to our options means the default.
const anyAlpha = 1e-6

const rgb24 = pixel.BGR8

func (c *Command) setFormat(name string) error {
	name = strings.ToUpper(name)
	aliased, ok := map[string]pixel.Format{
		"DXT1": pixel.BC1, "DXT2": pixel.BC2, "DXT3": pixel.BC2, "DXT4": pixel.BC3, "DXT5": pixel.BC3,
		"RGBA": pixel.RGBA8, "BGRA": pixel.BGRA8, "BGR": pixel.BGRX8, "RGB24": pixel.BGRX8, "FP16": pixel.RGBA16F, "FP32": pixel.RGBA32F,
		"BPTC": pixel.BC7, "BPTC_FLOAT": pixel.BC6H, "BC3N": pixel.BC3, "DXT5NM": pixel.BC3, "RXGB": pixel.BC3,
		"Y210": pixel.Y216,
	}[name]
	if ok {
		c.format = target{aliased, name}
		return nil
	}
	// Our other names would be taken here and refused by texconv, which is no service to a script.
	format, err := pixel.Parse(name)
	switch dxgi := format.Info().DXGIName; {
	case err != nil:
		return err
	case dxgi == "" || format.Class() == pixel.Depth:
		return fmt.Errorf("texconv cannot write %v; 'texkiln convert' can", format)
	case dxgi != name:
		return fmt.Errorf("texconv calls this format %s", dxgi)
	}
	c.format = target{format: format}
	return nil
}

func (c *Command) setFeatureLevel(level string) (err error) {
	c.maxEdge, err = keyword(map[string]int{
		"9.1": 2048, "9.2": 2048, "9.3": 4096, "10.0": 8192, "10.1": 8192,
		"11.0": 16384, "11.1": 16384, "12.0": 16384, "12.1": 16384, "12.2": 16384,
	}, level)
	return err
}

func (c *Command) setFilter(value string) (err error) {
	name, dither := strings.ToLower(value), texkiln.NoDither
	if rest, ok := strings.CutSuffix(name, "_dither"); ok {
		name, dither = rest, texkiln.Ordered
	} else if rest, ok := strings.CutSuffix(name, "_dither_diffusion"); ok {
		name, dither = rest, texkiln.Diffusion
	}
	c.Base.Filter, err = keyword(map[string]texkiln.Filter{
		"point": texkiln.Point, "linear": texkiln.Linear, "cubic": texkiln.Cubic,
		"fant": texkiln.Box, "box": texkiln.Box, "triangle": texkiln.Triangle,
	}, name)
	c.Base.MipFilter, c.Base.Dither = c.Base.Filter, dither
	return err
}

func (c *Command) setNormalMap(letters string) error {
	letters = strings.ToLower(letters)
	has := func(some string) bool { return strings.ContainsAny(letters, some) }
	const channels = "lrgba" // of which the first that is named counts
	at := strings.IndexAny(channels, letters)
	switch {
	case at < 0 || strings.Trim(letters, "lrgbamuvio") != "":
		return errors.New("the value is one of l, r, g, b and a, with any of m, u, v, i and o")
	case !has("m") && has("u") != has("v"):
		return errors.New("not supported: mirroring only one of u and v")
	}
	c.Base.HeightMap = &texkiln.HeightMap{Channel: channels[at], Invert: has("i"), Occlusion: has("o")}
	if c.heightEdge = texkiln.Wrap; has("muv") {
		c.heightEdge = texkiln.Mirror
	}
	return nil
}

func (c *Command) setAmplitude(amplitude float64) error {
	if c.Base.HeightMap == nil {
		return errors.New("it must come after -nmap")
	}
	c.Base.HeightMap.Amplitude = max(amplitude, 1e-30) // our zero means 1
	return nil
}

// perceptual is how texconv weighs channels unless it is told otherwise.
const perceptual = "perceptual"

func (c *Command) setCompression(letters string) error {
	letters = strings.ToLower(letters)
	quick, most := strings.Contains(letters, "q"), strings.Contains(letters, "x")
	switch {
	case letters == "" || strings.Trim(letters, "udqx") != "":
		return errors.New("the value is made of u, d, q and x")
	case quick && most:
		return errors.New("q and x exclude each other")
	case quick:
		c.Base.Quality = texkiln.Fast
	case most:
		c.Base.Quality = texkiln.Best
	}
	c.dithersBlocks = strings.Contains(letters, "d")
	if c.Base.ChannelWeights = perceptual; strings.Contains(letters, "u") {
		c.Base.ChannelWeights = ""
	}
	return nil
}

func (c *Command) setKey(digits string) error {
	key, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(digits), "0x"), 16, 32)
	if c.key = uint32(key); err != nil {
		return errors.New("the value must be a colour in hexadecimal, such as FF00FF")
	}
	return nil
}

func (c *Command) setRotation(name string) (err error) {
	c.rotation, err = keyword(rotations(), name)
	return err
}

func (c *Command) setPaperWhite(nits float64) error {
	if c.paperWhite = nits; nits == 0 {
		return errors.New("the value must be above 0")
	}
	return nil
}
