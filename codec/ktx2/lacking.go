package ktx2

import (
	"fmt"
	"strings"
)

// The endings of Vulkan's names, in the order of their numbers.
const (
	integers = "UNORM SNORM USCALED SSCALED UINT SINT"
	ofBytes  = integers + " SRGB"
	ofShorts = integers + " SFLOAT"
	ofLongs  = "UINT SINT SFLOAT"
)

// layouts names the VkFormats from a number on: one for each ending, or else so many alike.
var layouts = [...]struct {
	first         uint32
	name, endings string
	alike         uint32
}{
	{first: 0, name: "a format that has no VkFormat", alike: 1},
	{1, "R4G4", "UNORM_PACK8", 0},
	{9, "R8", ofBytes, 0}, {16, "R8G8", ofBytes, 0}, {23, "R8G8B8", ofBytes, 0}, {30, "B8G8R8", ofBytes, 0},
	{37, "R8G8B8A8", ofBytes, 0}, {44, "B8G8R8A8", ofBytes, 0}, {51, "A8B8G8R8", ofBytes, 0},
	{58, "A2R10G10B10", integers, 0}, {64, "A2B10G10R10", integers, 0},
	{70, "R16", ofShorts, 0}, {77, "R16G16", ofShorts, 0}, {84, "R16G16B16", ofShorts, 0}, {91, "R16G16B16A16", ofShorts, 0},
	{110, "R64", ofLongs, 0}, {113, "R64G64", ofLongs, 0}, {116, "R64G64B64", ofLongs, 0}, {119, "R64G64B64A64", ofLongs, 0},
	{125, "X8_D24", "UNORM_PACK32", 0}, {127, "S8", "UINT", 0}, {128, "D16", "UNORM_S8_UINT", 0}, {129, "D24", "UNORM_S8_UINT", 0}, {130, "D32", "SFLOAT_S8_UINT", 0},
	{first: 1000054000, name: "PVRTC", alike: 2}, {first: 1000054002, name: "PVRTC2", alike: 2},
	{first: 1000054004, name: "PVRTC", alike: 2}, {first: 1000054006, name: "PVRTC2", alike: 2},
	{first: 1000156000, name: "one of Vulkan's formats for video", alike: 34},
	{first: 1000288000, name: "ASTC with 3D blocks", alike: 30},
	{1000340000, "A4R4G4B4", "UNORM_PACK16", 0}, {1000340001, "A4B4G4R4", "UNORM_PACK16", 0},
	{1000470000, "A1B5G5R5", "UNORM_PACK16", 0}, {1000470001, "A8", "UNORM", 0},
}

// nameOf names a VkFormat that is not read.
func nameOf(vulkan uint32) string {
	for _, l := range layouts {
		switch endings, i := strings.Fields(l.endings), vulkan-l.first; {
		case i < l.alike:
			return l.name
		case i < uint32(len(endings)):
			return l.name + "_" + endings[i]
		}
	}
	return fmt.Sprint("VkFormat ", vulkan)
}
