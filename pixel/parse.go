package pixel

import (
	"fmt"
	"strings"
)

// aliases are names that other tools use, as fold returns them.
var aliases = [...]struct {
	name   string
	format Format
}{
	{"rgba", RGBA8}, {"bgra", BGRA8}, {"bgrx", BGRX8}, {"bgr", BGR8}, {"rgb", RGB8}, {"rgb24", BGR8},
	{"rgb565", B5G6R5}, {"565", B5G6R5}, {"argb1555", BGR5A1}, {"argb4444", BGRA4},
	{"fp16", RGBA16F}, {"fp32", RGBA32F}, {"r11g11b10f", RG11B10F}, {"r11g11b10", RG11B10F}, {"r9g9b9e5", RGB9E5},
	{"bc1a", BC1}, {"dxt1a", BC1}, {"bc4u", BC4}, {"bc5u", BC5}, {"3dc", BC5},
	{"bc6", BC6H}, {"bc6hu", BC6H}, {"bptcfloat", BC6H}, {"bptc", BC7},
	{"dxt1srgb", BC1SRGB}, {"dxt3srgb", BC2SRGB}, {"dxt5srgb", BC3SRGB},
	{"etc2", ETC2RGB}, {"etc2srgb", ETC2RGBSRGB}, {"eacr11snorm", EACR11S}, {"eacrg11snorm", EACRG11S},
}

// Parse returns the format with a name: its own ("bc7-srgb"), its D3DFORMAT
// name ("A8R8G8B8"), its DXGI name ("BC7_UNORM") or a usual alias ("rgb565").
// Letter case, hyphens, underscores and the prefixes "D3DFMT_" and
// "DXGI_FORMAT_" do not matter.
func Parse(name string) (Format, error) {
	want := fold(name)
	want = strings.TrimPrefix(strings.TrimPrefix(want, "d3dfmt"), "dxgiformat")
	nearest, least := Unknown, len(want)/3+1
	for known, f := range names {
		if known == want {
			return f, nil
		}
	}
	for known, f := range names {
		if len(want) < len(known)+least {
			if d := distance(known, want); d <= least && (d < least || nearest == Unknown) {
				nearest, least = f, d
			}
		}
	}
	if nearest == Unknown {
		return Unknown, fmt.Errorf("unknown pixel format %q", name)
	}
	return Unknown, fmt.Errorf("unknown pixel format %q; did you mean %s?", name, nearest)
}

// names yields every folded name. Where two formats have the same one, the
// first counts.
func names(yield func(string, Format) bool) {
	for _, name := range [...]func(*Info) string{
		func(r *Info) string { return r.Name },
		func(r *Info) string { return r.D3DName },
		func(r *Info) string { return r.DXGIName },
		func(r *Info) string { return strings.Replace(r.DXGIName, "_UNORM", "", 1) },
	} {
		for f := Unknown + 1; f < formatCount; f++ {
			if s := name(&table[f]); s != "" && !yield(fold(s), f) {
				return
			}
		}
	}
	for _, a := range aliases {
		if !yield(a.name, a.format) {
			return
		}
	}
}

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// distance counts the insertions, deletions and replacements that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
