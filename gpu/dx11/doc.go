// Package dx11 is the Direct3D 11 back end. It needs no cgo. It builds on every
// system, and off Windows [Open] and [Adopt] return an error.
//
// # Ownership
//
// A [Device] holds one reference to the ID3D11Device and one to its immediate
// context, and each resource holds one to its native object. The Native methods
// lend those references: call AddRef to keep an object past Release or Close.
//
// # Threads
//
// Every call does its work on the caller's thread. Making a resource does not
// touch the immediate context, so it can overlap with drawing, unless the
// texture has automatic mips, the device is single-threaded, or as
// [Device.BeginTexture] says. Everything else
// uses the context, Release too. A program that draws on one thread while it calls this
// package on another must give [Adopt] the lock that it draws under, or turn on
// ID3D11Multithread protection. No call changes the pipeline's state.
//
// Wine without its command thread (csmt=0) can loop for ever in releasing a device, if several threads have used
// several devices. So there, from the second dx11.Open on, texkiln makes all of its calls on one thread. Keep your own
// calls to one thread too.
//
// # Formats and limits
//
// Open takes the default adapter at its highest feature level, or WARP if there is none. Pools are all alike, except
// that a scratch texture stays in Go's memory and has no native object.
//
// Direct3D 11's views have no swizzle, so Direct3D 9's formats are stored in a way that samples the same. Read and
// Write still use the format that you asked for, exactly; Texture.NativeFormat gives the stored one.
//
//   - L8, A8L8. Stored as: R8G8B8A8_UNORM. Samples as: L, L, L, and 1 or A.
//
//   - L16. Stored as: R16G16B16A16_UNORM. Samples as: L, L, L, 1.
//
//   - X8B8G8R8. Stored as: B8G8R8X8_UNORM. Samples as: R, G, B, 1.
//
//   - DXT2, DXT4. Stored as: BC2, BC3. Samples as: Premultiplied, as stored.
//
//   - D16_LOCKABLE; D24X8. Stored as: D16_UNORM; D24_UNORM_S8_UINT. Samples as: Depth, in red.
//
//   - G16R16, V8U8, V16U16, R16F, G16R16F, R32F, G32R32F, through d3dx. Stored as: The four-channel format of the same
//     kind. Samples as: Missing channels are 1.
//
//   - The same, through d3d11. Stored as: Their DXGI twin. Samples as: Missing colour channels are 0.
//
//   - Other formats that DXGI lacks, and YUV. Stored as: Not supported, so d3dx picks the nearest.
//
//   - UsageDynamic gives a DYNAMIC texture if it has one level and one face, and otherwise a DEFAULT one.
//
//   - UsageDepthStencil gives a texture that cannot be sampled. For one that can, give d3d11.CreateTexture2D both
//     BindDepthStencil and BindShaderResource.
//
//   - A depth texture that is a shader resource is typeless, as Direct3D demands, so each view must name its format.
//     Texture.ViewFormats gives those of the depth-stencil view, the depth and the stencil.
//
//   - Below feature level 10_0, Direct3D cannot read back a shader resource, a depth buffer or a volume, and below
//     10_1 it cannot write a depth buffer: DXGI_ERROR_UNSUPPORTED.
//
//   - Direct3D copies only whole levels of a depth buffer, so writing a box of one reads the level back.
//
//   - Direct3D may keep a released resource until the context is flushed, so texkiln flushes after each 64 MiB that it
//     releases.
//
//   - A device that is removed, hung or reset gives DXGI_ERROR_DEVICE_REMOVED, with the cause, also from updates and
//     copies.
//
// BenchmarkCreateBuffer compares d3d11.CreateBuffer and Release with the bare COM calls. On Linux:
//
//	.ci/wine env GOOS=windows go test -exec wine -run '^$' -bench . ./gpu/dx11
package dx11
