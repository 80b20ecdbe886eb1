package ktx2

import (
	"cmp"

	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/internal/colorspace"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// Version 1 of our files did not name itself, and called every format that was not sRGB linear.
const writerKey, writer, firstWriter = "KTXwriter", "texkiln v2", "texkiln"

// tags are what a descriptor says of colour, by the numbers of the Khronos Data Format Specification.
type tags struct{ primaries, transfer byte }

// otherTransfers gives the number in H.273 of the curves that are neither linear nor sRGB.
var otherTransfers = map[byte]uint8{3: 1, 4: 6, 7: 1, 8: 18, 9: 18, 10: 16, 11: 16, 12: 17, 14: 5, 15: 7, 18: 4}

// annotate notes what the tags say. A curve that is unspecified says nothing.
func (t tags) annotate(notes *texture.Notes) {
	notes.Space.Primaries = colorspace.FromKhronos(t.primaries)
	switch {
	case t.transfer == transferSRGB:
		notes.Curve = recipe.CurveSRGB
	case t.transfer == transferLinear && notes.Curve == recipe.CurveAuto:
		notes.Curve = recipe.CurveNone
	case t.transfer > transferSRGB:
		notes.Space.Transfer = cmp.Or(otherTransfers[t.transfer], colorspace.UnknownTransfer)
	}
}

// migrate drops what version 1 of our files said without meaning it.
func (k *Reader) migrate() {
	if k.tags.transfer == transferLinear {
		k.tags.transfer = 0
	} else if k.tags.transfer == transferSRGB && k.levels.desc.Premultiplied {
		k.quirks.Add(quirk.PremultipliedAsStored)
	}
}

// tagsOf returns the tags of a texture that is stored in a format.
func tagsOf(notes *texture.Notes, stored pixel.Format) tags {
	red := stored.Info().Channels[0].Kind
	// Integers and depths are not colours, so KTX 2.0 demands that both stay unspecified, which is 0.
	if red.IsInteger() || stored.Class() == pixel.Depth {
		return tags{}
	}
	t := tags{colorspace.ToKhronos(notes.Space.Primaries), transferLinear}
	switch {
	case stored.Info().SRGB || notes.Curve == recipe.CurveSRGB && red == pixel.Unorm:
		t.transfer = transferSRGB
	case (notes.Kind == recipe.NormalMap || notes.Kind == recipe.Data) && notes.Space.Primaries == texture.Primaries{}:
		t.primaries = 0
	}
	return t
}

// vulkanFormat returns the VkFormat of a format, or of its sRGB form if the tags ask for that and there is one.
func (t tags) vulkanFormat(f pixel.Format) uint32 {
	switch srgb := t.transfer == transferSRGB; {
	case srgb && f == pixel.R8:
		return vkR8SRGB
	case srgb && f == pixel.RG8:
		return vkRG8SRGB
	default:
		return f.WithSRGB(srgb).Info().Vulkan
	}
}
