// Package target is the table of the places where a texture may be going: what each
// one reads, and which of that suits each content.
package target

import (
	"slices"

	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
)

// A Content is what a texture holds, as far as that bears on its format.
type Content uint8

// The contents.
const (
	Opaque Content = iota
	Translucent
	Normals
	NormalsWithAlpha
	OneChannel
	TwoChannels
	Data
	DataWithAlpha
	HDR
	contentCount
)

// A Green is the way in which green points in a normal map.
type Green uint8

// The conventions.
const (
	AnyGreen  Green = iota
	GreenDown       // Direct3D's
	GreenUp         // OpenGL's and glTF's
)

// A Row is what one target needs.
type Row struct {
	// File is the extension of its files, without the dot.
	File string
	// Formats lists the block formats for each content, the best first. BC1 is passed
	// over if it would look poor, and a content with no format stays uncompressed.
	Formats [contentCount][]pixel.Format
	// Reads reports whether it can use a format, whatever the tag. Nil is any.
	Reads func(pixel.Format) bool
	// Tag is [recipe.TagSRGB] if colour is to be tagged, and [recipe.TagLinear] if nothing is.
	Tag   recipe.Tag
	Green Green
	// Pow2 says that sides are powers of two, and MaxSize how long they may be.
	Pow2    bool
	MaxSize int
	// WholeBlocks says that sides are stretched to whole blocks, sooner than left uncompressed.
	WholeBlocks bool
	// SamplesOneFace says that its samplers do not filter across the edges of a cube.
	SamplesOneFace bool
	// TwoChannelWords end the names of the data maps of which it reads only red and green.
	TwoChannelWords []string
	// Leaves lists, as patterns in lower case, the files that are not to be changed in place.
	Leaves []string
}

type formats = []pixel.Format

func among(list ...pixel.Format) func(pixel.Format) bool {
	return func(f pixel.Format) bool { return slices.Contains(list, f) }
}

// Cathedral Assets Optimizer, the modders' usual tool, neither compresses these nor gives them mips.
var bethesdaLeaves = []string{"**/interface/**"}

var table = [...]Row{
	// The formats after BC are for a device that lacks it.
	recipe.NoTarget: {File: "dds", Formats: [...]formats{
		Opaque:           {pixel.BC1, pixel.BC7, pixel.ASTC4x4, pixel.ETC2RGB},
		Translucent:      {pixel.BC7, pixel.BC3, pixel.ASTC4x4, pixel.ETC2RGBA},
		Normals:          {pixel.BC5, pixel.EACRG11, pixel.ASTC4x4},
		NormalsWithAlpha: {pixel.BC7, pixel.BC3, pixel.ASTC4x4, pixel.ETC2RGBA},
		OneChannel:       {pixel.BC4, pixel.EACR11, pixel.ASTC4x4},
		TwoChannels:      {pixel.BC5, pixel.EACRG11, pixel.ASTC4x4},
		Data:             {pixel.BC7, pixel.ASTC4x4, pixel.BC1, pixel.ETC2RGB},
		DataWithAlpha:    {pixel.BC7, pixel.BC3, pixel.ASTC4x4, pixel.ETC2RGBA},
		HDR:              {pixel.BC6H},
	}},
	recipe.Desktop: {
		File: "dds", Tag: recipe.TagSRGB, Green: GreenDown, MaxSize: 16384,
		Reads: func(f pixel.Format) bool {
			return f.Info().DXGI != 0 && f.Info().Vulkan != 0 && !f.IsASTC() && !f.IsETC()
		},
		Formats: [...]formats{
			Opaque: {pixel.BC1, pixel.BC7}, Translucent: {pixel.BC7}, Normals: {pixel.BC5}, NormalsWithAlpha: {pixel.BC7},
			OneChannel: {pixel.BC4}, TwoChannels: {pixel.BC5}, Data: {pixel.BC7}, DataWithAlpha: {pixel.BC7}, HDR: {pixel.BC6H},
		},
	},
	// Every format is sampled as its source would be, so shaders need no change.
	recipe.Mobile: {
		File: "ktx2", Tag: recipe.TagSRGB, Green: GreenUp, MaxSize: 4096,
		Reads: func(f pixel.Format) bool {
			return (f.IsASTC() || f.IsETC()) && !f.IsFloat() || slices.Contains(formats{
				pixel.RGBA8, pixel.RG8, pixel.R8, pixel.RGBA8S, pixel.RG8S, pixel.R8S, pixel.RGBA16, pixel.RG16, pixel.R16,
				pixel.RGBA16F, pixel.RG16F, pixel.R16F, pixel.RGBA32F, pixel.RG32F, pixel.R32F, pixel.RGB9E5, pixel.RG11B10F,
			}, f)
		},
		Formats: [...]formats{
			Opaque: {pixel.ASTC6x6}, Translucent: {pixel.ASTC4x4}, Normals: {pixel.ASTC4x4}, NormalsWithAlpha: {pixel.ASTC4x4},
			OneChannel: {pixel.ASTC6x6}, TwoChannels: {pixel.ASTC4x4}, Data: {pixel.ASTC4x4}, DataWithAlpha: {pixel.ASTC4x4}, HDR: nil,
		},
	},
	// ETC1S has one hue to a block, which would mix the channels of anything but colour.
	recipe.Web: {
		File: "ktx2", Tag: recipe.TagSRGB, Green: GreenUp, MaxSize: 4096, WholeBlocks: true,
		Reads: among(pixel.UASTC, pixel.ETC1S, pixel.RGBA8, pixel.RG8, pixel.R8,
			pixel.RGBA16F, pixel.RG16F, pixel.R16F, pixel.RGBA32F, pixel.RG32F, pixel.R32F),
		Formats: [...]formats{
			Opaque: {pixel.ETC1S}, Translucent: {pixel.ETC1S}, Normals: {pixel.UASTC}, NormalsWithAlpha: {pixel.UASTC},
			OneChannel: {pixel.UASTC}, TwoChannels: {pixel.UASTC}, Data: {pixel.UASTC}, DataWithAlpha: {pixel.UASTC}, HDR: nil,
		},
	},
	recipe.D3D9: {
		File: "dds", Tag: recipe.TagLinear, Green: GreenDown, Pow2: true, MaxSize: 4096, SamplesOneFace: true,
		Reads: among(pixel.BC1, pixel.BC2, pixel.BC3, pixel.DXT2, pixel.DXT4, pixel.BGRA8, pixel.BGRX8, pixel.B5G6R5, pixel.BGR5A1, pixel.BGRA4,
			pixel.L8, pixel.LA8, pixel.L16, pixel.A8, pixel.RG16, pixel.RGBA16, pixel.RG8S, pixel.RG16S, pixel.RGBA8S,
			pixel.R16F, pixel.RG16F, pixel.RGBA16F, pixel.R32F, pixel.RG32F, pixel.RGBA32F),
		Formats: [...]formats{
			Opaque: {pixel.BC1}, Translucent: {pixel.BC3}, Normals: {pixel.BC1}, NormalsWithAlpha: {pixel.BC3},
			Data: {pixel.BC1}, DataWithAlpha: {pixel.BC3}, HDR: nil,
		},
	},
	// Its shaders read all three parts of a normal, and gloss from its alpha.
	recipe.SkyrimSE: {
		File: "dds", Tag: recipe.TagLinear, Green: GreenDown, Pow2: true, MaxSize: 8192, Leaves: bethesdaLeaves,
		Reads: among(pixel.BC1, pixel.BC2, pixel.BC3, pixel.BC4, pixel.BC7, pixel.BGRA8, pixel.BGRX8, pixel.RGBA8),
		Formats: [...]formats{
			Opaque: {pixel.BC1, pixel.BC7}, Translucent: {pixel.BC7}, Normals: {pixel.BC7}, NormalsWithAlpha: {pixel.BC7},
			OneChannel: {pixel.BC1, pixel.BC7}, TwoChannels: {pixel.BC7}, Data: {pixel.BC7}, DataWithAlpha: {pixel.BC7}, HDR: nil,
		},
	},
	// Its shaders read two channels of a normal map, and two of a specular map.
	recipe.Fallout4: {
		File: "dds", Tag: recipe.TagLinear, Green: GreenDown, Pow2: true, MaxSize: 8192, Leaves: bethesdaLeaves,
		TwoChannelWords: []string{"s"},
		Reads:           among(pixel.BC1, pixel.BC2, pixel.BC3, pixel.BC4, pixel.BC5, pixel.BC7, pixel.BGRA8, pixel.BGRX8, pixel.RGBA8),
		Formats: [...]formats{
			Opaque: {pixel.BC1, pixel.BC7}, Translucent: {pixel.BC3}, Normals: {pixel.BC5}, NormalsWithAlpha: {pixel.BC5},
			OneChannel: {pixel.BC1, pixel.BC7}, TwoChannels: {pixel.BC5}, Data: {pixel.BC7}, DataWithAlpha: {pixel.BC7}, HDR: nil,
		},
	},
}

// Of returns the row of a valid target.
func Of(t recipe.Target) *Row { return &table[t] }
