// Package dx11 is the Direct3D 11 back end. It needs no cgo. It builds on every
// system, and off Windows [Open] and [Adopt] return an error.
//
// Open takes the default adapter at its highest feature level, or WARP if there is none.
//
// # Ownership
//
// A [Device] holds one reference to the ID3D11Device and one to its immediate
// context, and each resource holds one to its native object. The Native methods
// lend those references: call AddRef to keep an object past Release or Close.
//
// Direct3D may keep a released resource until the context is flushed, so this package
// flushes it after each 64 MiB that it releases.
//
// # Threads
//
// Every call does its work on the caller's thread, and none changes the pipeline's
// state. Making a resource does not touch the immediate context, so it can overlap with
// drawing. The exceptions are a texture with automatic mips, a single-threaded device,
// and the large loads that [Device.BeginTexture] describes.
//
// Everything else uses the context, Release too. A program that draws on one thread
// while it calls this package on another must give Adopt the lock that it draws under,
// or turn on ID3D11Multithread protection. Its own work sees ours without a Flush.
//
// Wine without its command thread (csmt=0) can loop for ever in releasing a device, if
// several threads have used several devices. So there, from the second Open on, here or in
// package dx9, all calls are made on one thread. Keep your own calls to one thread too.
//
// # Formats
//
// Direct3D 11's views have no swizzle, so Direct3D 9's formats are stored in a way that
// samples the same. Read and Write still use the format that you asked for, exactly,
// and [Texture.NativeFormat] gives the stored one.
//
//	Format        Stored as           Samples as
//	L8, A8L8      R8G8B8A8_UNORM      L, L, L, and 1 or A
//	L16           R16G16B16A16_UNORM  L, L, L, 1
//	X8B8G8R8      B8G8R8X8_UNORM      R, G, B, 1
//	DXT2, DXT4    BC2, BC3            premultiplied, as stored
//	D16_LOCKABLE  D16_UNORM           depth, in red
//	D24X8         D24_UNORM_S8_UINT   depth, in red
//
// In a texture from package d3dx, G16R16, V8U8, V16U16, R16F, G16R16F, R32F and G32R32F
// are stored with four channels, so that the missing ones sample as 1. In any other they
// are their DXGI twins, whose missing colour channels are 0. YUV and the other formats
// that DXGI lacks are not supported, so d3dx picks the closest.
//
// # Usages and limits
//
//   - Pools are all alike, except that a scratch texture stays in Go's memory and has no
//     native object.
//   - [gpu.UsageDynamic] gives a DYNAMIC texture if it has one level and one item and is no
//     target, and otherwise a DEFAULT one.
//   - [gpu.UsageDepthStencil] gives a texture that cannot be sampled. For one that can, give
//     package d3d11 both BindDepthStencil and BindShaderResource. It is then typeless, as
//     Direct3D demands, and [Texture.ViewFormats] gives the format for each of its views.
//   - Direct3D copies only whole levels of a depth buffer, so writing a box of one reads
//     the level back.
//   - Below feature level 10_0, a shader resource, a depth buffer or a volume cannot be read
//     back, and below 10_1 a depth buffer cannot be written. The error is [gpu.ErrUnsupported].
//   - A device that is removed, hung or reset gives [gpu.ErrDeviceRemoved] and the cause,
//     also from updates and copies.
package dx11
