// Package d3dx has the texture functions of D3DX9, with Microsoft's names,
// values, defaults and results, for any [gpu.Device].
//
//	tex, info, err := d3dx.CreateTextureFromFileEx(dev, "rock.png", d3dx.TextureParams{ColorKey: 0xFFFF00FF})
//
// The defaults are D3DX's: sizes are rounded up to powers of two, colour is
// filtered as it is stored, and edges wrap. Package texkiln has better ones for
// new programs.
//
// Every error matches its HRESULT under [errors.Is], and says which value broke
// which rule. Every function may be called from many goroutines at once. Calls
// to a device, a texture, a [Surface] or a fill function are made on the
// goroutine of the caller.
//
// docs/porting.md maps each C name to its Go name and lists the differences.
//
// # Results
//
// errors.Is(err, d3dx.ErrNotAvailable) tests for one, and gpu.ResultOf(err) gives the HRESULT. The text names the
// file, the value and the rule:
//
//		rock.png: Width is FROM_FILE, but the file's 100 would become 128 in a texture of L8 on this device (D3DERR_NOTAVAILABLE)
//
//	  - ErrInvalidCall. C: D3DERR_INVALIDCALL. Cause: A nil argument; a bad filter, usage, pool or rectangle; a volume
//	    in the default pool that is not dynamic, when loaded into, filled, filtered or saved.
//	  - ErrNotAvailable. C: D3DERR_NOTAVAILABLE. Cause: The device cannot give a FromFile value, the shape, or any
//	    format like the one asked for.
//	  - ErrInvalidData. C: D3DXERR_INVALIDDATA. Cause: The file is missing or damaged. A missing one also matches
//	    fs.ErrNotExist.
//	  - ErrOutOfVideoMemory, ErrDeviceLost. C: D3DERR_OUTOFVIDEOMEMORY, D3DERR_DEVICELOST. Cause: The device says so.
//	  - ErrOutOfMemory. C: E_OUTOFMEMORY. Cause: The system has no room, or the file or the texture is past
//	    Options.Limits.
//	  - ErrFail. C: E_FAIL. Cause: The cube form on another kind of file; an empty rectangle or an unknown source
//	    format; a failed write; an ended context.
//	  - ErrNotImplemented. C: E_NOTIMPL. Cause: A load between a depth format and a colour format.
//
// gpu/memory takes a budget and a set of capabilities, so a program can test its handling of old or full devices.
//
// # The closest format
//
// A format that the device lacks is replaced by a Direct3D 9 format that has all its channels, and that is not a
// FourCC, palette or 24-bit format. If there is none, the result is ErrNotAvailable. Among several, the first of these
// criteria that tells them apart decides.
//
//   - The same kind of number: unsigned, signed or float. Failing that, floats: L16 becomes A2R10G10B10 sooner than
//     A32B32G32R32F.
//   - The least share of any one channel's bits lost, and then the fewest bits in all: A8R3G3B2 becomes A8R8G8B8, not
//     A4R4G4B4.
//   - The fewest channels added: X1R5G5B5 becomes R5G6B5, not A1R5G5B5.
//   - The fewest spare bits of colour, and then the fewest bytes: R3G3B2 becomes X4R4G4B4 sooner than X1R5G5B5.
//   - The same order of red and blue: X8B8G8R8 becomes A8B8G8R8 sooner than A8R8G8B8.
//
// Luminance counts as red, green and blue, and the colour of DXTn and palettes as 8 bits a channel. CxV8U8 first tries
// X8L8V8U8. An sRGB format first tries the same bytes without the tag; any other replacement keeps the tag if the
// device has it so.
//
// # Rules that rest on inference
//
// No test of Microsoft's DLL pins these down. They follow Wine's implementation (W), DirectXTex (D) or our own
// reasoning (R), and may differ from D3DX.
//
//   - Order of checks. Rule: Null arguments, the file's existence, the filter, the file's content, then the device.
//     From: W.
//   - FromFile. Rule: The result when it cannot be kept is D3DERR_NOTAVAILABLE. From: W.
//   - Levels. Rule: The file's levels use Filter and the key. Each later one comes from the stored level above, by
//     MipFilter. A bad MipFilter is BOX. From: W.
//   - Sizes. Rule: Pair formats round the width up to 2. SQUAREONLY takes the larger side. From: W.
//   - Sizes. Rule: NONPOW2CONDITIONAL allows any size for one uncompressed level. An aspect limit enlarges the short
//     side. SCRATCH ignores the device's limits. From: R.
//   - Closest format. Rule: The order of the criteria. From: R.
//   - Filters. Rule: Channels are filtered alone. Surfaces of one size are not filtered. BOX leaves out the last row
//     or column of an odd size. With both sRGB flags, filtering is in linear light. From: R.
//   - Filters. Rule: TRIANGLE blurs an axis whose size stays while another changes. MIRROR repeats the edge texel.
//     From: D.
//   - Dither. Rule: The 4x4 matrix beyond its first 3x3. DITHER_DIFFUSION is Floyd-Steinberg, and wins over DITHER.
//     From: D.
//   - Colour key. Rule: It acts before filtering. Channels over 8 bits are rounded to 8 first. X8R8G8B8, X8B8G8R8 and
//     X4R4G4B4 gain alpha. From: W.
//   - Colour key. Rule: R5G6B5 becomes A1R5G5B5, and other formats the closest with alpha. From: R.
//   - Palettes. Rule: Palette receives the file's. If that has none, a P8 texture gets every grey, or the colours of
//     R3G3B2, with a transparent entry if one is needed; any other gets opaque white. If the texture stays P8, the key
//     clears entries. With a nil Palette, FormatUnknown gives A8R8G8B8. Writing takes the nearest entry. From: R.
//   - Formats. Rule: The byte order of R8G8_B8G8 and G8R8_G8B8, BT.601 for YUV, and DXTn's interpolation. From: D.
//   - Formats. Rule: Halves have no infinity. L6V5U5 holds alpha in L. Outside 0 to 1 the sRGB flags use the power
//     above and 0 below. From: R.
//   - Files. Rule: Grey PNG is L8, L16, A8L8 or A16B16G16R16. Gamma chunks and Exif rotation are ignored. From: R.
//   - Rectangles. Rule: Saving an empty box, or an empty rectangle as anything but DDS or TGA, saves the whole
//     surface. From: R.
//   - ComputeNormalMap. Rule: The 3x3 slopes, the occlusion term, wrapping edges, and no bias in signed or float
//     formats. From: D.
//   - ComputeNormalMap. Rule: The sizes must match. Each level comes from the height map's own while it has one. From:
//     R.
package d3dx

import (
	"context"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/texture"
)

// Options are the settings that D3DX lacks. The zero value is the default.
type Options struct {
	// Limits bound the files that are read and the textures that are made.
	// Going past one is [ErrOutOfMemory].
	Limits texture.Limits
	// Threads bounds the goroutines at work. Zero means one a core.
	Threads int
	// Context, if not nil, ends the call when it is done. The error then
	// matches the context's, and [ErrFail].
	Context context.Context

	sampling gpu.Sampling // of the surfaces that are being worked on
}

func (o Options) context() context.Context {
	if o.Context == nil {
		return context.Background()
	}
	return o.Context
}
