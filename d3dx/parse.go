package d3dx

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/texkiln/texkiln/internal/d3dxcore"
	"github.com/texkiln/texkiln/pixel"
)

// A word is a name for a number.
type word struct {
	name  string
	value uint32
}

var (
	sizeWords   = []word{{"default", Default}, {"nonpow2", DefaultNonPow2}, {"default-nonpow2", DefaultNonPow2}, {"from-file", FromFile}}
	formatWords = []word{{"unknown", 0}, {"default", Default}, {"from-file", FromFile}}
	poolWords   = []word{{"default", 0}, {"managed", 1}, {"systemmem", 2}, {"scratch", 3}}
	usageWords  = []word{
		{"none", 0}, {"default", 0}, {"rendertarget", 0x1}, {"depthstencil", 0x2}, {"dynamic", 0x200}, {"autogenmipmap", 0x400},
		{"dmap", 0x4000}, {"writeonly", 0x8}, {"softwareprocessing", 0x10}, {"donotclip", 0x20}, {"points", 0x40},
		{"rtpatches", 0x80}, {"npatches", 0x100},
	}
	filterWords = []word{
		{"default", Default}, {"none", uint32(FilterNone)}, {"point", uint32(FilterPoint)}, {"linear", uint32(FilterLinear)},
		{"triangle", uint32(FilterTriangle)}, {"box", uint32(FilterBox)},
		{"mirror", uint32(FilterMirror)}, {"mirror-u", uint32(FilterMirrorU)}, {"mirror-v", uint32(FilterMirrorV)},
		{"mirror-w", uint32(FilterMirrorW)}, {"dither", uint32(FilterDither)}, {"dither-diffusion", uint32(FilterDitherDiffusion)},
		{"srgb", uint32(FilterSRGB)}, {"srgb-in", uint32(FilterSRGBIn)}, {"srgb-out", uint32(FilterSRGBOut)},
	}
)

// ParseSize reads a size or a level count: a number, "default", "nonpow2" or
// "from-file".
//
// In every Parse function a number is decimal, or hexadecimal after "0x".
// Letter case, hyphens, underscores and Microsoft's prefixes do not matter.
func ParseSize(text string) (uint32, error) { return parseWord("size", text, sizeWords) }

// ParsePool reads a pool: "default", "managed", "systemmem", "scratch" or a number.
func ParsePool(text string) (Pool, error) {
	value, err := parseWord("pool", text, poolWords)
	return Pool(value), err
}

// ParseUsage reads names and numbers joined by "," or "|", such as
// "dynamic,autogenmipmap".
func ParseUsage(text string) (Usage, error) {
	var usage Usage
	for _, part := range splitList(text) {
		value, err := parseWord("usage", part, usageWords)
		if err != nil {
			return 0, err
		}
		usage |= Usage(value)
	}
	return usage, nil
}

// ParseFormat reads "unknown", "default", "from-file", a D3DFORMAT number, or
// any name that [pixel.Parse] takes.
func ParseFormat(text string) (Format, error) {
	named, nameErr := pixel.Parse(strings.TrimSpace(text))
	if value, err := parseWord("format", text, formatWords); err == nil && !named.Valid() {
		return Format(value), nil
	}
	return FormatOf(named), nameErr
}

// ParseFilter reads a type and flags joined by "," or "|", such as
// "triangle,dither", or "default". A number means what it does in C, valid or
// not. A MipFilter may have "skip=N", as in [SkipDDSMipLevels].
func ParseFilter(text string) (Filter, error) {
	var filter Filter
	var skips, numeric bool
	var skip uint64
	for _, part := range splitList(text) {
		if count, ok := strings.CutPrefix(fold(part), "skip="); ok {
			var err error
			if skip, err = strconv.ParseUint(count, 10, 5); err != nil || strings.Contains(part, "=-") {
				return 0, fmt.Errorf("%q does not skip 0 to 31 levels", part)
			}
			skips = true
			continue
		}
		value, err := parseWord("filter", part, filterWords)
		if err != nil {
			return 0, err
		}
		// Types are numbers, not bits: "point,triangle" would quietly be neither.
		if filter&d3dxcore.TypeMask != 0 && Filter(value)&d3dxcore.TypeMask != 0 || filter != 0 && (filter == Default || value == Default) {
			return 0, fmt.Errorf("filter %q must be default, or one type with any flags", text)
		}
		_, isNumber := parseNumber(part)
		filter, numeric = filter|Filter(value), numeric || isNumber
	}
	switch {
	case skips:
		return SkipDDSMipLevels(uint32(skip), filter), nil
	case filter&d3dxcore.TypeMask == 0 && !numeric:
		return 0, fmt.Errorf("filter %q needs a type: none, point, linear, triangle or box", text)
	}
	return ExactFilter(uint32(filter)), nil
}

func splitList(text string) []string { return strings.Split(strings.ReplaceAll(text, "|", ","), ",") }

func parseWord(what, text string, words []word) (uint32, error) {
	if value, ok := parseNumber(text); ok {
		return value, nil
	}
	want := fold(text)
	for _, prefix := range [...]string{"d3dxfilter", "d3dx", "d3dusage", "d3dpool", "d3dfmt"} {
		want = strings.TrimPrefix(want, prefix)
	}
	names := make([]string, len(words))
	for i, w := range words {
		if fold(w.name) == want {
			return w.value, nil
		}
		names[i] = w.name
	}
	return 0, fmt.Errorf("%s %q is not a 32-bit number or one of %s", what, text, strings.Join(names, ", "))
}

func parseNumber(text string) (uint32, bool) {
	digits, hex := strings.CutPrefix(strings.ToLower(strings.TrimSpace(text)), "0x")
	base := 10
	if hex {
		base = 16
	}
	value, err := strconv.ParseUint(digits, base, 32)
	return uint32(value), err == nil
}

func fold(name string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-_ ", r) }), ""))
}
