package exr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A layer is those channels of a part whose names are the same up to the last dot.
type layer struct {
	part     *part
	prefix   string
	channels []int // of the part
}

// name is what the user calls the layer: that of its part, its own, or both.
func (l layer) name() string {
	if l.part.number < 0 || l.part.name == l.prefix || strings.HasPrefix(l.prefix, l.part.name+".") {
		return l.prefix
	}
	return strings.TrimSuffix(l.part.name+"."+l.prefix, ".")
}

func layersOf(parts []*part) (layers []layer) {
	for _, p := range parts {
		places := map[string]int{}
		for i := range p.channels {
			prefix, _ := p.channels[i].split()
			if _, seen := places[prefix]; !seen {
				places[prefix], layers = len(layers), append(layers, layer{part: p, prefix: prefix})
			}
			l := &layers[places[prefix]]
			l.channels = append(l.channels, i)
		}
	}
	return layers
}

// names lists layers for a message.
func names(layers []layer) string {
	const most = 40
	var quoted []string
	for _, l := range layers[:min(len(layers), most)] {
		quoted = append(quoted, fmt.Sprintf("%q", l.name()))
	}
	if len(layers) > most {
		quoted = append(quoted, "and more")
	}
	return strings.Join(quoted, ", ")
}

// pick returns the layer, the part or the single channel with a name. With none, it returns the main picture.
func pick(layers []layer, name string) (layer, error) {
	if name == "" {
		return likeliest(layers), nil
	}
	for _, matches := range []func(layer) bool{
		func(l layer) bool { return l.name() == name },
		func(l layer) bool { return l.part.name == name },
		func(l layer) bool { return l.prefix == name || strings.HasSuffix(l.prefix, "."+name) },
	} {
		if found := slices.DeleteFunc(slices.Clone(layers), func(l layer) bool { return !matches(l) }); len(found) > 0 {
			return likeliest(found), nil
		}
	}
	for _, l := range layers {
		for _, i := range l.channels {
			if _, last := l.part.channels[i].split(); l.part.channels[i].name == name || l.name()+"."+last == name {
				l.channels = []int{i}
				return l, nil
			}
		}
	}
	return layer{}, texture.Invalidf("there is no layer, part or channel %q; the layers are %s", name, names(layers))
}

// likeliest returns the first layer that looks most like a finished picture.
func likeliest(layers []layer) layer {
	rank := func(l layer) int {
		coloured := l.find("R", "G", "B") != nil || l.find("Y") != nil && l.find("X") == nil
		return slices.Index([]bool{
			!l.part.deep && coloured && (l.prefix == "" || strings.HasSuffix(l.prefix, "Combined")), // as Blender calls it
			!l.part.deep && coloured,
			!l.part.deep,
			true,
		}, true)
	}
	ranks := make([]int, len(layers))
	for i, l := range layers {
		ranks[i] = rank(l)
	}
	return layers[slices.Index(ranks, slices.Min(ranks))]
}

var longNames = map[string]string{"R": "red", "G": "green", "B": "blue", "A": "alpha"}

// find returns the channels with some names, or nil unless the layer has them all.
func (l layer) find(names ...string) (found []int) {
	for _, want := range names {
		i := slices.IndexFunc(l.channels, func(i int) bool {
			_, name := l.part.channels[i].split()
			return strings.EqualFold(name, want) || name != "" && strings.EqualFold(name, longNames[want])
		})
		if i < 0 {
			return nil
		}
		found = append(found, l.channels[i])
	}
	return found
}

// absent stands for a channel that is not in the file. It is zero, or one if it is alpha.
const absent = -1

// A layout says which channel of a part fills each of a texel's.
type layout struct {
	sources []int
	kind    sampleType // of the texel's channels
	chroma  bool       // the sources are RY, Y and BY, of which colour is still to be made
	isData  bool       // their names are not those of colour
}

// colours lists the names of red, green and blue, the likeliest first.
var colours = [][]string{
	{"R", "G", "B"}, {"RY", "Y", "BY"}, {"X", "Y", "Z"}, {"U", "V", "W"},
	{"R", "G"}, {"X", "Y"}, {"U", "V"}, {"Y", "Y", "Y"}, {"R"},
}

func (l layer) layout() (layout, error) {
	var out layout
	for _, names := range colours {
		if out.sources = l.find(names...); out.sources != nil {
			out.chroma, out.isData = names[0] == "RY", names[0] == "X" || names[0] == "U"
			break
		}
	}
	alpha := l.find("A")
	if out.sources == nil { // one channel of any name is grey
		others := slices.DeleteFunc(slices.Clone(l.channels), func(i int) bool { return slices.Contains(alpha, i) })
		out.sources = slices.Repeat(append(others, l.channels...)[:1], 3)
	}
	if len(l.channels) == 1 {
		alpha = nil
	}
	if isGrey := len(out.sources) == 3 && out.sources[0] == out.sources[1]; isGrey && alpha == nil {
		out.isData = true
	}
	if len(out.sources) == 3 || alpha != nil {
		out.sources = append(out.sources, absent, absent, absent)[:4]
		copy(out.sources[3:], alpha)
	}
	out.kind = l.part.channels[out.sources[0]].kind
	for place, i := range out.sources {
		if i == absent {
			continue
		}
		c := &l.part.channels[i]
		if c.kind != out.kind {
			out.kind = float
		}
		if isChroma := out.chroma && place%2 == 0; isChroma && c.step != chromaStep || !isChroma && c.subsampled() {
			return out, texture.Unsupportedf("the sampling %v of the channel %q is not supported", c.step, c.name)
		}
	}
	return out, nil
}

func (l layout) format() pixel.Format {
	return [...][5]pixel.Format{
		unsigned: {1: pixel.R32UI, 2: pixel.RG32UI, 4: pixel.RGBA32UI},
		half:     {1: pixel.R16F, 2: pixel.RG16F, 4: pixel.RGBA16F},
		float:    {1: pixel.R32F, 2: pixel.RG32F, 4: pixel.RGBA32F},
	}[l.kind][len(l.sources)]
}

func (l layout) hasAlpha() bool { return len(l.sources) == 4 && l.sources[3] != absent }
