package pixel

// The formats.
const (
	Unknown Format = iota

	// Eight bits a channel. X is a byte that is ignored.
	RGBA8
	RGBA8SRGB
	BGRA8
	BGRA8SRGB
	RGBX8
	BGRX8
	BGRX8SRGB
	RGB8
	RGB8SRGB
	BGR8
	BGR8SRGB
	RG8
	R8
	A8

	// Sixteen bits a channel.
	RGBA16
	RG16
	R16

	// Channels packed into one word.
	B5G6R5
	BGR5A1
	BGR5X1
	BGRA4
	BGRX4
	ABGR4
	B2G3R3
	B2G3R3A8
	RGB10A2
	BGR10A2
	RGB10A2XR

	// Luminance and palettes.
	L8
	LA8
	LA4
	L16
	P8
	PA8

	// Floating point.
	RGBA16F
	RG16F
	R16F
	RGBA32F
	RGB32F
	RG32F
	R32F
	RG11B10F
	RGB9E5

	// Signed. Direct3D 9 calls the channels U, V, W and Q; its unsigned L is alpha.
	RGBA8S
	RG8S
	R8S
	RGBA16S
	RG16S
	R16S
	UV8Cx
	UVLX8
	U5V5L6
	UVW10A2

	// Integers, unsigned (UI) and signed (I).
	RGBA8UI
	RGBA8I
	RG8UI
	RG8I
	R8UI
	R8I
	RGBA16UI
	RGBA16I
	RG16UI
	RG16I
	R16UI
	R16I
	RGBA32UI
	RGBA32I
	RGB32UI
	RGB32I
	RG32UI
	RG32I
	R32UI
	R32I
	RGB10A2UI

	// Video formats, and pairs of texels that share channels.
	AYUV
	Y410
	Y416
	YUY2
	UYVY
	Y216
	RGBG8
	GRGB8

	// Block compression. DXT2 and DXT4 are BC2 and BC3 with premultiplied alpha.
	BC1
	BC1SRGB
	BC2
	BC2SRGB
	BC3
	BC3SRGB
	DXT2
	DXT4
	BC4
	BC4S
	BC5
	BC5S
	BC6H
	BC6HS
	BC7
	BC7SRGB

	// Depth and stencil.
	D16
	D16Lockable
	D24S8
	D24X8
	D32F

	// Ericsson's block compression. ETC1 is a subset of ETC2RGB, and ETC2RGBA1 has punch-through alpha.
	ETC1
	ETC1SRGB
	ETC2RGB
	ETC2RGBSRGB
	ETC2RGBA1
	ETC2RGBA1SRGB
	ETC2RGBA
	ETC2RGBASRGB
	EACR11
	EACR11S
	EACRG11
	EACRG11S

	// ASTC, by footprint. An HDR form has the same blocks, and is sampled as half floats.
	ASTC4x4
	ASTC4x4SRGB
	ASTC4x4HDR
	ASTC5x4
	ASTC5x4SRGB
	ASTC5x4HDR
	ASTC5x5
	ASTC5x5SRGB
	ASTC5x5HDR
	ASTC6x5
	ASTC6x5SRGB
	ASTC6x5HDR
	ASTC6x6
	ASTC6x6SRGB
	ASTC6x6HDR
	ASTC8x5
	ASTC8x5SRGB
	ASTC8x5HDR
	ASTC8x6
	ASTC8x6SRGB
	ASTC8x6HDR
	ASTC8x8
	ASTC8x8SRGB
	ASTC8x8HDR
	ASTC10x5
	ASTC10x5SRGB
	ASTC10x5HDR
	ASTC10x6
	ASTC10x6SRGB
	ASTC10x6HDR
	ASTC10x8
	ASTC10x8SRGB
	ASTC10x8HDR
	ASTC10x10
	ASTC10x10SRGB
	ASTC10x10HDR
	ASTC12x10
	ASTC12x10SRGB
	ASTC12x10HDR
	ASTC12x12
	ASTC12x12SRGB
	ASTC12x12HDR

	// Basis Universal, which no GPU samples: a loader transcodes it to a format that its GPU does.
	// A block of ETC1S is two of ETC1, the first for colour and the second, in grey, for alpha.
	UASTC
	UASTCSRGB
	ETC1S
	ETC1SSRGB

	formatCount
)

var table = [formatCount]Info{
	Unknown: {Name: "unknown", BlockWidth: 1, BlockHeight: 1},

	RGBA8: {Name: "RGBA8", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 8, 8}, {Unorm, 16, 8}, {Unorm, 24, 8}},
		D3D: 32, D3DName: "A8B8G8R8", DXGI: 28, DXGIName: "R8G8B8A8_UNORM", Vulkan: 37, GL: 0x8058},
	RGBA8SRGB: {Name: "RGBA8-sRGB", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, SRGB: true, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 8, 8}, {Unorm, 16, 8}, {Unorm, 24, 8}},
		DXGI: 29, DXGIName: "R8G8B8A8_UNORM_SRGB", Vulkan: 43, GL: 0x8C43},
	BGRA8: {Name: "BGRA8", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Unorm, 16, 8}, {Unorm, 8, 8}, {Unorm, 0, 8}, {Unorm, 24, 8}},
		D3D: 21, D3DName: "A8R8G8B8", DXGI: 87, DXGIName: "B8G8R8A8_UNORM", Vulkan: 44, GL: 0x93A1},
	BGRA8SRGB: {Name: "BGRA8-sRGB", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, SRGB: true, Channels: [4]Channel{{Unorm, 16, 8}, {Unorm, 8, 8}, {Unorm, 0, 8}, {Unorm, 24, 8}},
		DXGI: 91, DXGIName: "B8G8R8A8_UNORM_SRGB", Vulkan: 50},
	RGBX8: {Name: "RGBX8", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 8, 8}, {Unorm, 16, 8}},
		D3D: 33, D3DName: "X8B8G8R8"},
	BGRX8: {Name: "BGRX8", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Unorm, 16, 8}, {Unorm, 8, 8}, {Unorm, 0, 8}},
		D3D: 22, D3DName: "X8R8G8B8", DXGI: 88, DXGIName: "B8G8R8X8_UNORM"},
	BGRX8SRGB: {Name: "BGRX8-sRGB", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, SRGB: true, Channels: [4]Channel{{Unorm, 16, 8}, {Unorm, 8, 8}, {Unorm, 0, 8}},
		DXGI: 93, DXGIName: "B8G8R8X8_UNORM_SRGB"},
	RGB8: {Name: "RGB8", BlockWidth: 1, BlockHeight: 1, BlockBytes: 3, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 8, 8}, {Unorm, 16, 8}},
		Vulkan: 23, GL: 0x8051},
	RGB8SRGB: {Name: "RGB8-sRGB", BlockWidth: 1, BlockHeight: 1, BlockBytes: 3, SRGB: true, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 8, 8}, {Unorm, 16, 8}},
		Vulkan: 29, GL: 0x8C41},
	BGR8: {Name: "BGR8", BlockWidth: 1, BlockHeight: 1, BlockBytes: 3, Channels: [4]Channel{{Unorm, 16, 8}, {Unorm, 8, 8}, {Unorm, 0, 8}},
		D3D: 20, D3DName: "R8G8B8", Vulkan: 30},
	BGR8SRGB: {Name: "BGR8-sRGB", BlockWidth: 1, BlockHeight: 1, BlockBytes: 3, SRGB: true, Channels: [4]Channel{{Unorm, 16, 8}, {Unorm, 8, 8}, {Unorm, 0, 8}},
		Vulkan: 36},
	RG8: {Name: "RG8", BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 8, 8}},
		DXGI: 49, DXGIName: "R8G8_UNORM", Vulkan: 16, GL: 0x822B},
	R8: {Name: "R8", BlockWidth: 1, BlockHeight: 1, BlockBytes: 1, Channels: [4]Channel{{Unorm, 0, 8}},
		DXGI: 61, DXGIName: "R8_UNORM", Vulkan: 9, GL: 0x8229},
	A8: {Name: "A8", BlockWidth: 1, BlockHeight: 1, BlockBytes: 1, Channels: [4]Channel{{}, {}, {}, {Unorm, 0, 8}},
		D3D: 28, D3DName: "A8", DXGI: 65, DXGIName: "A8_UNORM", Vulkan: 1000470001, GL: 0x803C},

	RGBA16: {Name: "RGBA16", BlockWidth: 1, BlockHeight: 1, BlockBytes: 8, Channels: [4]Channel{{Unorm, 0, 16}, {Unorm, 16, 16}, {Unorm, 32, 16}, {Unorm, 48, 16}},
		D3D: 36, D3DName: "A16B16G16R16", DXGI: 11, DXGIName: "R16G16B16A16_UNORM", Vulkan: 91, GL: 0x805B},
	RG16: {Name: "RG16", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Unorm, 0, 16}, {Unorm, 16, 16}},
		D3D: 34, D3DName: "G16R16", DXGI: 35, DXGIName: "R16G16_UNORM", Vulkan: 77, GL: 0x822C},
	R16: {Name: "R16", BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Unorm, 0, 16}},
		DXGI: 56, DXGIName: "R16_UNORM", Vulkan: 70, GL: 0x822A},

	B5G6R5: {Name: "B5G6R5", BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Unorm, 11, 5}, {Unorm, 5, 6}, {Unorm, 0, 5}},
		D3D: 23, D3DName: "R5G6B5", DXGI: 85, DXGIName: "B5G6R5_UNORM", Vulkan: 4, GL: 0x8D62},
	BGR5A1: {Name: "BGR5A1", BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Unorm, 10, 5}, {Unorm, 5, 5}, {Unorm, 0, 5}, {Unorm, 15, 1}},
		D3D: 25, D3DName: "A1R5G5B5", DXGI: 86, DXGIName: "B5G5R5A1_UNORM", Vulkan: 8, GL: 0x8057},
	BGR5X1: {Name: "BGR5X1", BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Unorm, 10, 5}, {Unorm, 5, 5}, {Unorm, 0, 5}},
		D3D: 24, D3DName: "X1R5G5B5", GL: 0x8050},
	BGRA4: {Name: "BGRA4", BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Unorm, 8, 4}, {Unorm, 4, 4}, {Unorm, 0, 4}, {Unorm, 12, 4}},
		D3D: 26, D3DName: "A4R4G4B4", DXGI: 115, DXGIName: "B4G4R4A4_UNORM", Vulkan: 1000340000, GL: 0x8056},
	BGRX4: {Name: "BGRX4", BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Unorm, 8, 4}, {Unorm, 4, 4}, {Unorm, 0, 4}},
		D3D: 30, D3DName: "X4R4G4B4", GL: 0x804F},
	ABGR4: {Name: "ABGR4", BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Unorm, 12, 4}, {Unorm, 8, 4}, {Unorm, 4, 4}, {Unorm, 0, 4}},
		DXGI: 191, DXGIName: "A4B4G4R4_UNORM", Vulkan: 2, GL: 0x8056},
	B2G3R3: {Name: "B2G3R3", BlockWidth: 1, BlockHeight: 1, BlockBytes: 1, Channels: [4]Channel{{Unorm, 5, 3}, {Unorm, 2, 3}, {Unorm, 0, 2}},
		D3D: 27, D3DName: "R3G3B2", GL: 0x2A10},
	B2G3R3A8: {Name: "B2G3R3A8", BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Unorm, 5, 3}, {Unorm, 2, 3}, {Unorm, 0, 2}, {Unorm, 8, 8}},
		D3D: 29, D3DName: "A8R3G3B2"},
	RGB10A2: {Name: "RGB10A2", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Unorm, 0, 10}, {Unorm, 10, 10}, {Unorm, 20, 10}, {Unorm, 30, 2}},
		D3D: 31, D3DName: "A2B10G10R10", DXGI: 24, DXGIName: "R10G10B10A2_UNORM", Vulkan: 64, GL: 0x8059},
	BGR10A2: {Name: "BGR10A2", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Unorm, 20, 10}, {Unorm, 10, 10}, {Unorm, 0, 10}, {Unorm, 30, 2}},
		D3D: 35, D3DName: "A2R10G10B10", Vulkan: 58},
	RGB10A2XR: {Name: "RGB10A2XR", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Biased, 0, 10}, {Biased, 10, 10}, {Biased, 20, 10}, {Unorm, 30, 2}},
		D3D: 119, D3DName: "A2B10G10R10_XR_BIAS", DXGI: 89, DXGIName: "R10G10B10_XR_BIAS_A2_UNORM"},

	L8: {Name: "L8", Class: Luminance, BlockWidth: 1, BlockHeight: 1, BlockBytes: 1, Channels: [4]Channel{{Unorm, 0, 8}},
		D3D: 50, D3DName: "L8", GL: 0x8040},
	LA8: {Name: "LA8", Class: Luminance, BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Unorm, 0, 8}, {}, {}, {Unorm, 8, 8}},
		D3D: 51, D3DName: "A8L8", GL: 0x8045},
	LA4: {Name: "LA4", Class: Luminance, BlockWidth: 1, BlockHeight: 1, BlockBytes: 1, Channels: [4]Channel{{Unorm, 0, 4}, {}, {}, {Unorm, 4, 4}},
		D3D: 52, D3DName: "A4L4", GL: 0x8043},
	L16: {Name: "L16", Class: Luminance, BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Unorm, 0, 16}},
		D3D: 81, D3DName: "L16", GL: 0x8042},
	P8: {Name: "P8", Class: Indexed, BlockWidth: 1, BlockHeight: 1, BlockBytes: 1, Channels: [4]Channel{{Uint, 0, 8}},
		D3D: 41, D3DName: "P8"},
	PA8: {Name: "PA8", Class: Indexed, BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Uint, 0, 8}, {}, {}, {Unorm, 8, 8}},
		D3D: 40, D3DName: "A8P8"},

	RGBA16F: {Name: "RGBA16F", BlockWidth: 1, BlockHeight: 1, BlockBytes: 8, Channels: [4]Channel{{Float, 0, 16}, {Float, 16, 16}, {Float, 32, 16}, {Float, 48, 16}},
		D3D: 113, D3DName: "A16B16G16R16F", DXGI: 10, DXGIName: "R16G16B16A16_FLOAT", Vulkan: 97, GL: 0x881A},
	RG16F: {Name: "RG16F", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Float, 0, 16}, {Float, 16, 16}},
		D3D: 112, D3DName: "G16R16F", DXGI: 34, DXGIName: "R16G16_FLOAT", Vulkan: 83, GL: 0x822F},
	R16F: {Name: "R16F", BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Float, 0, 16}},
		D3D: 111, D3DName: "R16F", DXGI: 54, DXGIName: "R16_FLOAT", Vulkan: 76, GL: 0x822D},
	RGBA32F: {Name: "RGBA32F", BlockWidth: 1, BlockHeight: 1, BlockBytes: 16, Channels: [4]Channel{{Float, 0, 32}, {Float, 32, 32}, {Float, 64, 32}, {Float, 96, 32}},
		D3D: 116, D3DName: "A32B32G32R32F", DXGI: 2, DXGIName: "R32G32B32A32_FLOAT", Vulkan: 109, GL: 0x8814},
	RGB32F: {Name: "RGB32F", BlockWidth: 1, BlockHeight: 1, BlockBytes: 12, Channels: [4]Channel{{Float, 0, 32}, {Float, 32, 32}, {Float, 64, 32}},
		DXGI: 6, DXGIName: "R32G32B32_FLOAT", Vulkan: 106, GL: 0x8815},
	RG32F: {Name: "RG32F", BlockWidth: 1, BlockHeight: 1, BlockBytes: 8, Channels: [4]Channel{{Float, 0, 32}, {Float, 32, 32}},
		D3D: 115, D3DName: "G32R32F", DXGI: 16, DXGIName: "R32G32_FLOAT", Vulkan: 103, GL: 0x8230},
	R32F: {Name: "R32F", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Float, 0, 32}},
		D3D: 114, D3DName: "R32F", DXGI: 41, DXGIName: "R32_FLOAT", Vulkan: 100, GL: 0x822E},
	RG11B10F: {Name: "RG11B10F", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Ufloat, 0, 11}, {Ufloat, 11, 11}, {Ufloat, 22, 10}},
		DXGI: 26, DXGIName: "R11G11B10_FLOAT", Vulkan: 122, GL: 0x8C3A},
	RGB9E5: {Name: "RGB9E5", Class: SharedExponent, BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Ufloat, 0, 9}, {Ufloat, 9, 9}, {Ufloat, 18, 9}},
		DXGI: 67, DXGIName: "R9G9B9E5_SHAREDEXP", Vulkan: 123, GL: 0x8C3D},

	RGBA8S: {Name: "RGBA8S", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Snorm, 0, 8}, {Snorm, 8, 8}, {Snorm, 16, 8}, {Snorm, 24, 8}},
		D3D: 63, D3DName: "Q8W8V8U8", DXGI: 31, DXGIName: "R8G8B8A8_SNORM", Vulkan: 38, GL: 0x8F97},
	RG8S: {Name: "RG8S", BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Snorm, 0, 8}, {Snorm, 8, 8}},
		D3D: 60, D3DName: "V8U8", DXGI: 51, DXGIName: "R8G8_SNORM", Vulkan: 17, GL: 0x8F95},
	R8S: {Name: "R8S", BlockWidth: 1, BlockHeight: 1, BlockBytes: 1, Channels: [4]Channel{{Snorm, 0, 8}},
		DXGI: 63, DXGIName: "R8_SNORM", Vulkan: 10, GL: 0x8F94},
	RGBA16S: {Name: "RGBA16S", BlockWidth: 1, BlockHeight: 1, BlockBytes: 8, Channels: [4]Channel{{Snorm, 0, 16}, {Snorm, 16, 16}, {Snorm, 32, 16}, {Snorm, 48, 16}},
		D3D: 110, D3DName: "Q16W16V16U16", DXGI: 13, DXGIName: "R16G16B16A16_SNORM", Vulkan: 92, GL: 0x8F9B},
	RG16S: {Name: "RG16S", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Snorm, 0, 16}, {Snorm, 16, 16}},
		D3D: 64, D3DName: "V16U16", DXGI: 37, DXGIName: "R16G16_SNORM", Vulkan: 78, GL: 0x8F99},
	R16S: {Name: "R16S", BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Snorm, 0, 16}},
		DXGI: 58, DXGIName: "R16_SNORM", Vulkan: 71, GL: 0x8F98},
	UV8Cx: {Name: "UV8Cx", Class: UnitVector, BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Snorm, 0, 8}, {Snorm, 8, 8}},
		D3D: 117, D3DName: "CxV8U8"},
	UVLX8: {Name: "UVLX8", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Snorm, 0, 8}, {Snorm, 8, 8}, {}, {Unorm, 16, 8}},
		D3D: 62, D3DName: "X8L8V8U8"},
	U5V5L6: {Name: "U5V5L6", BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Snorm, 0, 5}, {Snorm, 5, 5}, {}, {Unorm, 10, 6}},
		D3D: 61, D3DName: "L6V5U5"},
	UVW10A2: {Name: "UVW10A2", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Snorm, 0, 10}, {Snorm, 10, 10}, {Snorm, 20, 10}, {Unorm, 30, 2}},
		D3D: 67, D3DName: "A2W10V10U10"},

	RGBA8UI: {Name: "RGBA8UI", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Uint, 0, 8}, {Uint, 8, 8}, {Uint, 16, 8}, {Uint, 24, 8}},
		DXGI: 30, DXGIName: "R8G8B8A8_UINT", Vulkan: 41, GL: 0x8D7C},
	RGBA8I: {Name: "RGBA8I", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Sint, 0, 8}, {Sint, 8, 8}, {Sint, 16, 8}, {Sint, 24, 8}},
		DXGI: 32, DXGIName: "R8G8B8A8_SINT", Vulkan: 42, GL: 0x8D8E},
	RG8UI: {Name: "RG8UI", BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Uint, 0, 8}, {Uint, 8, 8}},
		DXGI: 50, DXGIName: "R8G8_UINT", Vulkan: 20, GL: 0x8238},
	RG8I: {Name: "RG8I", BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Sint, 0, 8}, {Sint, 8, 8}},
		DXGI: 52, DXGIName: "R8G8_SINT", Vulkan: 21, GL: 0x8237},
	R8UI: {Name: "R8UI", BlockWidth: 1, BlockHeight: 1, BlockBytes: 1, Channels: [4]Channel{{Uint, 0, 8}},
		DXGI: 62, DXGIName: "R8_UINT", Vulkan: 13, GL: 0x8232},
	R8I: {Name: "R8I", BlockWidth: 1, BlockHeight: 1, BlockBytes: 1, Channels: [4]Channel{{Sint, 0, 8}},
		DXGI: 64, DXGIName: "R8_SINT", Vulkan: 14, GL: 0x8231},
	RGBA16UI: {Name: "RGBA16UI", BlockWidth: 1, BlockHeight: 1, BlockBytes: 8, Channels: [4]Channel{{Uint, 0, 16}, {Uint, 16, 16}, {Uint, 32, 16}, {Uint, 48, 16}},
		DXGI: 12, DXGIName: "R16G16B16A16_UINT", Vulkan: 95, GL: 0x8D76},
	RGBA16I: {Name: "RGBA16I", BlockWidth: 1, BlockHeight: 1, BlockBytes: 8, Channels: [4]Channel{{Sint, 0, 16}, {Sint, 16, 16}, {Sint, 32, 16}, {Sint, 48, 16}},
		DXGI: 14, DXGIName: "R16G16B16A16_SINT", Vulkan: 96, GL: 0x8D88},
	RG16UI: {Name: "RG16UI", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Uint, 0, 16}, {Uint, 16, 16}},
		DXGI: 36, DXGIName: "R16G16_UINT", Vulkan: 81, GL: 0x823A},
	RG16I: {Name: "RG16I", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Sint, 0, 16}, {Sint, 16, 16}},
		DXGI: 38, DXGIName: "R16G16_SINT", Vulkan: 82, GL: 0x8239},
	R16UI: {Name: "R16UI", BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Uint, 0, 16}},
		DXGI: 57, DXGIName: "R16_UINT", Vulkan: 74, GL: 0x8234},
	R16I: {Name: "R16I", BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Sint, 0, 16}},
		DXGI: 59, DXGIName: "R16_SINT", Vulkan: 75, GL: 0x8233},
	RGBA32UI: {Name: "RGBA32UI", BlockWidth: 1, BlockHeight: 1, BlockBytes: 16, Channels: [4]Channel{{Uint, 0, 32}, {Uint, 32, 32}, {Uint, 64, 32}, {Uint, 96, 32}},
		DXGI: 3, DXGIName: "R32G32B32A32_UINT", Vulkan: 107, GL: 0x8D70},
	RGBA32I: {Name: "RGBA32I", BlockWidth: 1, BlockHeight: 1, BlockBytes: 16, Channels: [4]Channel{{Sint, 0, 32}, {Sint, 32, 32}, {Sint, 64, 32}, {Sint, 96, 32}},
		DXGI: 4, DXGIName: "R32G32B32A32_SINT", Vulkan: 108, GL: 0x8D82},
	RGB32UI: {Name: "RGB32UI", BlockWidth: 1, BlockHeight: 1, BlockBytes: 12, Channels: [4]Channel{{Uint, 0, 32}, {Uint, 32, 32}, {Uint, 64, 32}},
		DXGI: 7, DXGIName: "R32G32B32_UINT", Vulkan: 104, GL: 0x8D71},
	RGB32I: {Name: "RGB32I", BlockWidth: 1, BlockHeight: 1, BlockBytes: 12, Channels: [4]Channel{{Sint, 0, 32}, {Sint, 32, 32}, {Sint, 64, 32}},
		DXGI: 8, DXGIName: "R32G32B32_SINT", Vulkan: 105, GL: 0x8D83},
	RG32UI: {Name: "RG32UI", BlockWidth: 1, BlockHeight: 1, BlockBytes: 8, Channels: [4]Channel{{Uint, 0, 32}, {Uint, 32, 32}},
		DXGI: 17, DXGIName: "R32G32_UINT", Vulkan: 101, GL: 0x823C},
	RG32I: {Name: "RG32I", BlockWidth: 1, BlockHeight: 1, BlockBytes: 8, Channels: [4]Channel{{Sint, 0, 32}, {Sint, 32, 32}},
		DXGI: 18, DXGIName: "R32G32_SINT", Vulkan: 102, GL: 0x823B},
	R32UI: {Name: "R32UI", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Uint, 0, 32}},
		DXGI: 42, DXGIName: "R32_UINT", Vulkan: 98, GL: 0x8236},
	R32I: {Name: "R32I", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Sint, 0, 32}},
		DXGI: 43, DXGIName: "R32_SINT", Vulkan: 99, GL: 0x8235},
	RGB10A2UI: {Name: "RGB10A2UI", BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Uint, 0, 10}, {Uint, 10, 10}, {Uint, 20, 10}, {Uint, 30, 2}},
		DXGI: 25, DXGIName: "R10G10B10A2_UINT", Vulkan: 68, GL: 0x906F},

	AYUV: {Name: "AYUV", Class: YUV, BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Unorm, 16, 8}, {Unorm, 8, 8}, {Unorm, 0, 8}, {Unorm, 24, 8}},
		DXGI: 100, DXGIName: "AYUV"},
	Y410: {Name: "Y410", Class: YUV, BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Unorm, 10, 10}, {Unorm, 0, 10}, {Unorm, 20, 10}, {Unorm, 30, 2}},
		DXGI: 101, DXGIName: "Y410"},
	Y416: {Name: "Y416", Class: YUV, BlockWidth: 1, BlockHeight: 1, BlockBytes: 8, Channels: [4]Channel{{Unorm, 16, 16}, {Unorm, 0, 16}, {Unorm, 32, 16}, {Unorm, 48, 16}},
		DXGI: 102, DXGIName: "Y416"},
	YUY2: {Name: "YUY2", Class: PairYUV, BlockWidth: 2, BlockHeight: 1, BlockBytes: 4, Second: 16, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 8, 8}, {Unorm, 24, 8}},
		D3D: 0x32595559, D3DName: "YUY2", DXGI: 107, DXGIName: "YUY2"},
	UYVY: {Name: "UYVY", Class: PairYUV, BlockWidth: 2, BlockHeight: 1, BlockBytes: 4, Second: 24, Channels: [4]Channel{{Unorm, 8, 8}, {Unorm, 0, 8}, {Unorm, 16, 8}},
		D3D: 0x59565955, D3DName: "UYVY"},
	Y216: {Name: "Y216", Class: PairYUV, BlockWidth: 2, BlockHeight: 1, BlockBytes: 8, Second: 32, Channels: [4]Channel{{Unorm, 0, 16}, {Unorm, 16, 16}, {Unorm, 48, 16}},
		DXGI: 109, DXGIName: "Y216"},
	RGBG8: {Name: "RGBG8", Class: PairRGB, BlockWidth: 2, BlockHeight: 1, BlockBytes: 4, Second: 24, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 8, 8}, {Unorm, 16, 8}},
		D3D: 0x47424752, D3DName: "R8G8_B8G8", DXGI: 68, DXGIName: "R8G8_B8G8_UNORM"},
	GRGB8: {Name: "GRGB8", Class: PairRGB, BlockWidth: 2, BlockHeight: 1, BlockBytes: 4, Second: 16, Channels: [4]Channel{{Unorm, 8, 8}, {Unorm, 0, 8}, {Unorm, 24, 8}},
		D3D: 0x42475247, D3DName: "G8R8_G8B8", DXGI: 69, DXGIName: "G8R8_G8B8_UNORM"},

	BC1: {Name: "BC1", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 8, Channels: [4]Channel{{Unorm, 0, 5}, {Unorm, 0, 6}, {Unorm, 0, 5}, {Unorm, 0, 1}},
		D3D: 0x31545844, D3DName: "DXT1", DXGI: 71, DXGIName: "BC1_UNORM", Vulkan: 133, GL: 0x83F1},
	BC1SRGB: {Name: "BC1-sRGB", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 8, SRGB: true, Channels: [4]Channel{{Unorm, 0, 5}, {Unorm, 0, 6}, {Unorm, 0, 5}, {Unorm, 0, 1}},
		DXGI: 72, DXGIName: "BC1_UNORM_SRGB", Vulkan: 134, GL: 0x8C4D},
	BC2: {Name: "BC2", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 5}, {Unorm, 0, 6}, {Unorm, 0, 5}, {Unorm, 0, 4}},
		D3D: 0x33545844, D3DName: "DXT3", DXGI: 74, DXGIName: "BC2_UNORM", Vulkan: 135, GL: 0x83F2},
	BC2SRGB: {Name: "BC2-sRGB", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, SRGB: true, Channels: [4]Channel{{Unorm, 0, 5}, {Unorm, 0, 6}, {Unorm, 0, 5}, {Unorm, 0, 4}},
		DXGI: 75, DXGIName: "BC2_UNORM_SRGB", Vulkan: 136, GL: 0x8C4E},
	BC3: {Name: "BC3", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 5}, {Unorm, 0, 6}, {Unorm, 0, 5}, {Unorm, 0, 8}},
		D3D: 0x35545844, D3DName: "DXT5", DXGI: 77, DXGIName: "BC3_UNORM", Vulkan: 137, GL: 0x83F3},
	BC3SRGB: {Name: "BC3-sRGB", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, SRGB: true, Channels: [4]Channel{{Unorm, 0, 5}, {Unorm, 0, 6}, {Unorm, 0, 5}, {Unorm, 0, 8}},
		DXGI: 78, DXGIName: "BC3_UNORM_SRGB", Vulkan: 138, GL: 0x8C4F},
	DXT2: {Name: "DXT2", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, Premultiplied: true, Channels: [4]Channel{{Unorm, 0, 5}, {Unorm, 0, 6}, {Unorm, 0, 5}, {Unorm, 0, 4}},
		D3D: 0x32545844, D3DName: "DXT2"},
	DXT4: {Name: "DXT4", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, Premultiplied: true, Channels: [4]Channel{{Unorm, 0, 5}, {Unorm, 0, 6}, {Unorm, 0, 5}, {Unorm, 0, 8}},
		D3D: 0x34545844, D3DName: "DXT4"},
	BC4: {Name: "BC4", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 8, Channels: [4]Channel{{Unorm, 0, 8}},
		D3D: 0x31495441, D3DName: "ATI1", DXGI: 80, DXGIName: "BC4_UNORM", Vulkan: 139, GL: 0x8DBB},
	BC4S: {Name: "BC4S", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 8, Channels: [4]Channel{{Snorm, 0, 8}},
		DXGI: 81, DXGIName: "BC4_SNORM", Vulkan: 140, GL: 0x8DBC},
	BC5: {Name: "BC5", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}},
		D3D: 0x32495441, D3DName: "ATI2", DXGI: 83, DXGIName: "BC5_UNORM", Vulkan: 141, GL: 0x8DBD},
	BC5S: {Name: "BC5S", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, Channels: [4]Channel{{Snorm, 0, 8}, {Snorm, 0, 8}},
		DXGI: 84, DXGIName: "BC5_SNORM", Vulkan: 142, GL: 0x8DBE},
	BC6H: {Name: "BC6H", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, Channels: [4]Channel{{Ufloat, 0, 16}, {Ufloat, 0, 16}, {Ufloat, 0, 16}},
		DXGI: 95, DXGIName: "BC6H_UF16", Vulkan: 143, GL: 0x8E8F},
	BC6HS: {Name: "BC6HS", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, Channels: [4]Channel{{Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}},
		DXGI: 96, DXGIName: "BC6H_SF16", Vulkan: 144, GL: 0x8E8E},
	BC7: {Name: "BC7", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		DXGI: 98, DXGIName: "BC7_UNORM", Vulkan: 145, GL: 0x8E8C},
	BC7SRGB: {Name: "BC7-sRGB", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, SRGB: true, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		DXGI: 99, DXGIName: "BC7_UNORM_SRGB", Vulkan: 146, GL: 0x8E8D},

	D16: {Name: "D16", Class: Depth, BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Unorm, 0, 16}},
		D3D: 80, D3DName: "D16", DXGI: 55, DXGIName: "D16_UNORM", Vulkan: 124, GL: 0x81A5},
	D16Lockable: {Name: "D16Lockable", Class: Depth, BlockWidth: 1, BlockHeight: 1, BlockBytes: 2, Channels: [4]Channel{{Unorm, 0, 16}},
		D3D: 70, D3DName: "D16_LOCKABLE"},
	D24S8: {Name: "D24S8", Class: Depth, BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Unorm, 0, 24}, {Uint, 24, 8}},
		D3D: 75, D3DName: "D24S8", DXGI: 45, DXGIName: "D24_UNORM_S8_UINT", Vulkan: 129, GL: 0x88F0},
	D24X8: {Name: "D24X8", Class: Depth, BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Unorm, 0, 24}},
		D3D: 77, D3DName: "D24X8", Vulkan: 125, GL: 0x81A6},
	D32F: {Name: "D32F", Class: Depth, BlockWidth: 1, BlockHeight: 1, BlockBytes: 4, Channels: [4]Channel{{Float, 0, 32}},
		D3D: 82, D3DName: "D32F_LOCKABLE", DXGI: 40, DXGIName: "D32_FLOAT", Vulkan: 126, GL: 0x8CAC},

	ETC1: {Name: "ETC1", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 8, Channels: [4]Channel{{Unorm, 0, 5}, {Unorm, 0, 5}, {Unorm, 0, 5}},
		GL: 0x8D64},
	ETC1SRGB: {Name: "ETC1-sRGB", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 8, SRGB: true, Channels: [4]Channel{{Unorm, 0, 5}, {Unorm, 0, 5}, {Unorm, 0, 5}},
		GL: 0x88EE},
	ETC2RGB: {Name: "ETC2-RGB", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 8, Channels: [4]Channel{{Unorm, 0, 6}, {Unorm, 0, 7}, {Unorm, 0, 6}},
		Vulkan: 147, GL: 0x9274},
	ETC2RGBSRGB: {Name: "ETC2-RGB-sRGB", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 8, SRGB: true, Channels: [4]Channel{{Unorm, 0, 6}, {Unorm, 0, 7}, {Unorm, 0, 6}},
		Vulkan: 148, GL: 0x9275},
	ETC2RGBA1: {Name: "ETC2-RGBA1", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 8, Channels: [4]Channel{{Unorm, 0, 6}, {Unorm, 0, 7}, {Unorm, 0, 6}, {Unorm, 0, 1}},
		Vulkan: 149, GL: 0x9276},
	ETC2RGBA1SRGB: {Name: "ETC2-RGBA1-sRGB", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 8, SRGB: true, Channels: [4]Channel{{Unorm, 0, 6}, {Unorm, 0, 7}, {Unorm, 0, 6}, {Unorm, 0, 1}},
		Vulkan: 150, GL: 0x9277},
	ETC2RGBA: {Name: "ETC2-RGBA", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 6}, {Unorm, 0, 7}, {Unorm, 0, 6}, {Unorm, 0, 8}},
		Vulkan: 151, GL: 0x9278},
	ETC2RGBASRGB: {Name: "ETC2-RGBA-sRGB", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, SRGB: true, Channels: [4]Channel{{Unorm, 0, 6}, {Unorm, 0, 7}, {Unorm, 0, 6}, {Unorm, 0, 8}},
		Vulkan: 152, GL: 0x9279},
	EACR11: {Name: "EAC-R11", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 8, Channels: [4]Channel{{Unorm, 0, 11}},
		Vulkan: 153, GL: 0x9270},
	EACR11S: {Name: "EAC-R11S", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 8, Channels: [4]Channel{{Snorm, 0, 11}},
		Vulkan: 154, GL: 0x9271},
	EACRG11: {Name: "EAC-RG11", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 11}, {Unorm, 0, 11}},
		Vulkan: 155, GL: 0x9272},
	EACRG11S: {Name: "EAC-RG11S", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, Channels: [4]Channel{{Snorm, 0, 11}, {Snorm, 0, 11}},
		Vulkan: 156, GL: 0x9273},

	ASTC4x4: {Name: "ASTC-4x4", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 157, GL: 0x93B0},
	ASTC4x4SRGB: {Name: "ASTC-4x4-sRGB", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, SRGB: true, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 158, GL: 0x93D0},
	ASTC4x4HDR: {Name: "ASTC-4x4-HDR", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, Channels: [4]Channel{{Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}},
		Vulkan: 1000066000, GL: 0x93B0},
	ASTC5x4: {Name: "ASTC-5x4", Class: Block, BlockWidth: 5, BlockHeight: 4, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 159, GL: 0x93B1},
	ASTC5x4SRGB: {Name: "ASTC-5x4-sRGB", Class: Block, BlockWidth: 5, BlockHeight: 4, BlockBytes: 16, SRGB: true, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 160, GL: 0x93D1},
	ASTC5x4HDR: {Name: "ASTC-5x4-HDR", Class: Block, BlockWidth: 5, BlockHeight: 4, BlockBytes: 16, Channels: [4]Channel{{Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}},
		Vulkan: 1000066001, GL: 0x93B1},
	ASTC5x5: {Name: "ASTC-5x5", Class: Block, BlockWidth: 5, BlockHeight: 5, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 161, GL: 0x93B2},
	ASTC5x5SRGB: {Name: "ASTC-5x5-sRGB", Class: Block, BlockWidth: 5, BlockHeight: 5, BlockBytes: 16, SRGB: true, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 162, GL: 0x93D2},
	ASTC5x5HDR: {Name: "ASTC-5x5-HDR", Class: Block, BlockWidth: 5, BlockHeight: 5, BlockBytes: 16, Channels: [4]Channel{{Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}},
		Vulkan: 1000066002, GL: 0x93B2},
	ASTC6x5: {Name: "ASTC-6x5", Class: Block, BlockWidth: 6, BlockHeight: 5, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 163, GL: 0x93B3},
	ASTC6x5SRGB: {Name: "ASTC-6x5-sRGB", Class: Block, BlockWidth: 6, BlockHeight: 5, BlockBytes: 16, SRGB: true, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 164, GL: 0x93D3},
	ASTC6x5HDR: {Name: "ASTC-6x5-HDR", Class: Block, BlockWidth: 6, BlockHeight: 5, BlockBytes: 16, Channels: [4]Channel{{Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}},
		Vulkan: 1000066003, GL: 0x93B3},
	ASTC6x6: {Name: "ASTC-6x6", Class: Block, BlockWidth: 6, BlockHeight: 6, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 165, GL: 0x93B4},
	ASTC6x6SRGB: {Name: "ASTC-6x6-sRGB", Class: Block, BlockWidth: 6, BlockHeight: 6, BlockBytes: 16, SRGB: true, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 166, GL: 0x93D4},
	ASTC6x6HDR: {Name: "ASTC-6x6-HDR", Class: Block, BlockWidth: 6, BlockHeight: 6, BlockBytes: 16, Channels: [4]Channel{{Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}},
		Vulkan: 1000066004, GL: 0x93B4},
	ASTC8x5: {Name: "ASTC-8x5", Class: Block, BlockWidth: 8, BlockHeight: 5, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 167, GL: 0x93B5},
	ASTC8x5SRGB: {Name: "ASTC-8x5-sRGB", Class: Block, BlockWidth: 8, BlockHeight: 5, BlockBytes: 16, SRGB: true, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 168, GL: 0x93D5},
	ASTC8x5HDR: {Name: "ASTC-8x5-HDR", Class: Block, BlockWidth: 8, BlockHeight: 5, BlockBytes: 16, Channels: [4]Channel{{Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}},
		Vulkan: 1000066005, GL: 0x93B5},
	ASTC8x6: {Name: "ASTC-8x6", Class: Block, BlockWidth: 8, BlockHeight: 6, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 169, GL: 0x93B6},
	ASTC8x6SRGB: {Name: "ASTC-8x6-sRGB", Class: Block, BlockWidth: 8, BlockHeight: 6, BlockBytes: 16, SRGB: true, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 170, GL: 0x93D6},
	ASTC8x6HDR: {Name: "ASTC-8x6-HDR", Class: Block, BlockWidth: 8, BlockHeight: 6, BlockBytes: 16, Channels: [4]Channel{{Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}},
		Vulkan: 1000066006, GL: 0x93B6},
	ASTC8x8: {Name: "ASTC-8x8", Class: Block, BlockWidth: 8, BlockHeight: 8, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 171, GL: 0x93B7},
	ASTC8x8SRGB: {Name: "ASTC-8x8-sRGB", Class: Block, BlockWidth: 8, BlockHeight: 8, BlockBytes: 16, SRGB: true, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 172, GL: 0x93D7},
	ASTC8x8HDR: {Name: "ASTC-8x8-HDR", Class: Block, BlockWidth: 8, BlockHeight: 8, BlockBytes: 16, Channels: [4]Channel{{Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}},
		Vulkan: 1000066007, GL: 0x93B7},
	ASTC10x5: {Name: "ASTC-10x5", Class: Block, BlockWidth: 10, BlockHeight: 5, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 173, GL: 0x93B8},
	ASTC10x5SRGB: {Name: "ASTC-10x5-sRGB", Class: Block, BlockWidth: 10, BlockHeight: 5, BlockBytes: 16, SRGB: true, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 174, GL: 0x93D8},
	ASTC10x5HDR: {Name: "ASTC-10x5-HDR", Class: Block, BlockWidth: 10, BlockHeight: 5, BlockBytes: 16, Channels: [4]Channel{{Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}},
		Vulkan: 1000066008, GL: 0x93B8},
	ASTC10x6: {Name: "ASTC-10x6", Class: Block, BlockWidth: 10, BlockHeight: 6, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 175, GL: 0x93B9},
	ASTC10x6SRGB: {Name: "ASTC-10x6-sRGB", Class: Block, BlockWidth: 10, BlockHeight: 6, BlockBytes: 16, SRGB: true, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 176, GL: 0x93D9},
	ASTC10x6HDR: {Name: "ASTC-10x6-HDR", Class: Block, BlockWidth: 10, BlockHeight: 6, BlockBytes: 16, Channels: [4]Channel{{Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}},
		Vulkan: 1000066009, GL: 0x93B9},
	ASTC10x8: {Name: "ASTC-10x8", Class: Block, BlockWidth: 10, BlockHeight: 8, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 177, GL: 0x93BA},
	ASTC10x8SRGB: {Name: "ASTC-10x8-sRGB", Class: Block, BlockWidth: 10, BlockHeight: 8, BlockBytes: 16, SRGB: true, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 178, GL: 0x93DA},
	ASTC10x8HDR: {Name: "ASTC-10x8-HDR", Class: Block, BlockWidth: 10, BlockHeight: 8, BlockBytes: 16, Channels: [4]Channel{{Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}},
		Vulkan: 1000066010, GL: 0x93BA},
	ASTC10x10: {Name: "ASTC-10x10", Class: Block, BlockWidth: 10, BlockHeight: 10, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 179, GL: 0x93BB},
	ASTC10x10SRGB: {Name: "ASTC-10x10-sRGB", Class: Block, BlockWidth: 10, BlockHeight: 10, BlockBytes: 16, SRGB: true, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 180, GL: 0x93DB},
	ASTC10x10HDR: {Name: "ASTC-10x10-HDR", Class: Block, BlockWidth: 10, BlockHeight: 10, BlockBytes: 16, Channels: [4]Channel{{Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}},
		Vulkan: 1000066011, GL: 0x93BB},
	ASTC12x10: {Name: "ASTC-12x10", Class: Block, BlockWidth: 12, BlockHeight: 10, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 181, GL: 0x93BC},
	ASTC12x10SRGB: {Name: "ASTC-12x10-sRGB", Class: Block, BlockWidth: 12, BlockHeight: 10, BlockBytes: 16, SRGB: true, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 182, GL: 0x93DC},
	ASTC12x10HDR: {Name: "ASTC-12x10-HDR", Class: Block, BlockWidth: 12, BlockHeight: 10, BlockBytes: 16, Channels: [4]Channel{{Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}},
		Vulkan: 1000066012, GL: 0x93BC},
	ASTC12x12: {Name: "ASTC-12x12", Class: Block, BlockWidth: 12, BlockHeight: 12, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 183, GL: 0x93BD},
	ASTC12x12SRGB: {Name: "ASTC-12x12-sRGB", Class: Block, BlockWidth: 12, BlockHeight: 12, BlockBytes: 16, SRGB: true, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}},
		Vulkan: 184, GL: 0x93DD},
	ASTC12x12HDR: {Name: "ASTC-12x12-HDR", Class: Block, BlockWidth: 12, BlockHeight: 12, BlockBytes: 16, Channels: [4]Channel{{Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}, {Float, 0, 16}},
		Vulkan: 1000066013, GL: 0x93BD},

	UASTC:     {Name: "UASTC", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}}},
	UASTCSRGB: {Name: "UASTC-sRGB", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, SRGB: true, Channels: [4]Channel{{Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}, {Unorm, 0, 8}}},
	ETC1S:     {Name: "ETC1S", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, Channels: [4]Channel{{Unorm, 0, 5}, {Unorm, 0, 5}, {Unorm, 0, 5}, {Unorm, 0, 5}}},
	ETC1SSRGB: {Name: "ETC1S-sRGB", Class: Block, BlockWidth: 4, BlockHeight: 4, BlockBytes: 16, SRGB: true, Channels: [4]Channel{{Unorm, 0, 5}, {Unorm, 0, 5}, {Unorm, 0, 5}, {Unorm, 0, 5}}},
}
