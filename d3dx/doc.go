// Package d3dx has the texture functions of D3DX9, with Microsoft's names,
// values, defaults and results, for any [gpu.Device].
//
//	tex, info, err := d3dx.CreateTextureFromFileEx(dev, "rock.png", d3dx.TextureParams{ColorKey: 0xFFFF00FF})
//
// The defaults are D3DX's: sizes are rounded up to powers of two, colour is
// filtered as it is stored, and edges wrap. Package texkiln has better ones for
// new programs.
//
// Every function may be called from many goroutines at once. Calls to a device, a
// texture, a [Surface] or a fill function are made on the goroutine of the caller.
// Only the Fill of a [gpu.Upload] may be called on others.
//
// docs/porting.md maps each C name to its Go name and lists the differences.
//
// # Results
//
// Every error matches its HRESULT under [errors.Is], and [gpu.ResultOf] gives the number.
// Its text names the file, the value and the rule.
//
//   - [ErrInvalidCall] is a nil argument, or a bad filter, usage, pool or rectangle. So is
//     loading into, filling, filtering or saving a volume in the default pool that is not dynamic.
//   - [ErrNotAvailable] says that the device cannot give a [FromFile] value, the shape, or
//     any format like the one asked for.
//   - [ErrInvalidData] is a file that is damaged or missing. A missing one also matches
//     [io/fs.ErrNotExist].
//   - [ErrOutOfMemory] says that the system has no room, or that the file or the texture is
//     past [Options].Limits.
//   - [ErrFail] is a cube asked of another kind of file, an empty rectangle, an unknown
//     source format, a failed write or an ended context.
//   - [ErrNotImplemented] is a load between a depth format and a colour format.
//   - [ErrOutOfVideoMemory] and [ErrDeviceLost] come from the device.
//
// # The closest format
//
// A format that the device lacks is replaced by a Direct3D 9 format that has all its
// channels, and that is not a FourCC, palette or 24-bit format. If there is none, the result
// is ErrNotAvailable. Among several, the first of these criteria that tells them apart decides:
//
//  1. The same kind of number (unsigned, signed or float), or failing that floats.
//     L16 becomes A2R10G10B10 sooner than A32B32G32R32F.
//  2. The least share of any one channel's bits lost, and then the fewest bits lost in all.
//     A8R3G3B2 becomes A8R8G8B8, not A4R4G4B4.
//  3. The fewest channels added. X1R5G5B5 becomes R5G6B5, not A1R5G5B5.
//  4. The fewest spare bits of colour, and then the fewest bytes. R3G3B2 becomes X4R4G4B4
//     sooner than X1R5G5B5.
//  5. The same order of red and blue. X8B8G8R8 becomes A8B8G8R8 sooner than A8R8G8B8.
//
// Luminance counts as red, green and blue, and the colour of DXTn and palettes as 8 bits a
// channel. CxV8U8 first tries X8L8V8U8, and ETC1 first tries ETC2. An sRGB format first tries
// the same bytes without the tag; any other replacement keeps the tag if the device has it so.
// D32, D32_LOCKABLE, D15S1, D24X4S4 and D24FS8 become a depth format that texkiln knows.
//
// # Rules that rest on inference
//
// What is known of Microsoft's DLL leaves the rules below open, so they may differ from it.
//
// These follow Wine's implementation:
//
//   - The checks go in this order: null arguments, the file's existence, the filter, the
//     file's content, the device.
//   - A FromFile value that cannot be kept is ErrNotAvailable.
//   - The file's levels go through Filter and the colour key. Each later one is made from the
//     stored level above, by MipFilter. A bad MipFilter means BOX.
//   - Formats of pairs round the width up to 2, and SQUAREONLY takes the larger side.
//   - The colour key acts before filtering, on channels that are first rounded to 8 bits if
//     they have more. With a key, X8R8G8B8, X8B8G8R8 and X4R4G4B4 gain alpha.
//
// These follow DirectXTex:
//
//   - TRIANGLE blurs an axis whose size stays while another changes, and MIRROR repeats the
//     edge texel.
//   - The dither matrix beyond its first 3x3 is DirectXTex's 4x4. DITHER_DIFFUSION is
//     Floyd-Steinberg, and wins over DITHER.
//   - R8G8_B8G8 and G8R8_G8B8 have its byte order, DXTn has its interpolation, and YUV is BT.601.
//   - [ComputeNormalMap] has its 3x3 slopes and its occlusion term. Edges wrap, and signed
//     and float formats get no bias.
//
// These are our own reasoning:
//
//   - The closest format's criteria have the order above.
//   - NONPOW2CONDITIONAL allows any size for one uncompressed level. An aspect limit enlarges
//     the short side. SCRATCH ignores the device's limits.
//   - Channels are filtered alone, and surfaces of one size are not filtered. BOX leaves out
//     the last row or column of an odd size.
//   - With both sRGB flags, filtering is in linear light. They use the same power above 1,
//     and give 0 below 0.
//   - With a colour key, R5G6B5 becomes A1R5G5B5, and other formats the closest with alpha.
//   - [TextureParams].Palette receives the file's palette. If the file has none, a P8 texture
//     gets every grey, or the colours of R3G3B2, with a transparent entry if one is needed,
//     and any other texture gets opaque white. With a nil Palette, FormatUnknown gives A8R8G8B8.
//   - If a texture stays P8, the key clears entries of its palette. Writing to a palette
//     format takes the nearest entry.
//   - Half floats have no infinity, and L6V5U5 holds alpha in L.
//   - A grey PNG is L8, L16, A8L8 or A16B16G16R16. Gamma chunks and Exif rotation are ignored.
//   - Saving an empty box, or an empty rectangle as anything but DDS or TGA, saves the whole surface.
//   - ComputeNormalMap needs two textures of one size. Each level comes from the height
//     map's own while it has one.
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
