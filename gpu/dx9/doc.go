// Package dx9 is the Direct3D 9 and 9Ex back end. It needs no cgo. It builds on
// every system, and off Windows [Open] and [Adopt] return an error.
//
// # Ownership
//
// A [Device] holds one reference to the IDirect3DDevice9, and each resource
// holds one to its native object. The Native methods lend those references:
// call AddRef, or [Texture.Detach], to keep an object past Release or Close.
//
// # Threads
//
// Every call does its work on the caller's thread, and none changes the device's state.
// Unless an adopted device was made with D3DCREATE_MULTITHREADED, call this package
// from the thread that draws, or give Adopt the lock that it draws under.
//
// # Lost devices
//
// A lost device drops uploads to the default pool in silence, so here they give
// [gpu.ErrDeviceLost]. On an adopted device that is not 9Ex, Direct3D tells of the loss
// reliably only on the thread that made it. Before a Reset, release the textures that are
// in the default pool, and dynamic buffers. A device from Open is never reset: close it,
// and open another.
//
// # Textures
//
// A texture that is managed, in system memory, scratch or dynamic is written and read
// by locking it. Any other is in the default pool, and is written with UpdateTexture and
// UpdateSurface. How it is read depends on what it is:
//
//   - A render target is read with GetRenderTargetData.
//   - A texture whose format can be a render target's is first copied to one, with StretchRect.
//   - A volume, or a format such as DXT, keeps a twin in system memory to be read from.
//     The twin does not see what you write natively, and Detach frees it.
//
// [Device.AdoptTexture], [Device.AdoptSurface] and [Device.AdoptVolume] wrap objects of
// your own. Those have no twin, so a compressed one in the default pool can be written,
// in whole blocks, but not read.
//
// A depth buffer is not cleared when it is made. ATI1 and ATI2 are not supported, because
// the runtime does not know their block size, so package d3dx picks another format. A 9Ex
// device has no managed pool, so d3dx's functions without Ex give [gpu.ErrInvalidCall]
// there, as D3DX's do.
//
// # Buffers
//
// A default or immutable buffer of vertices or indices is in the managed pool. On 9Ex it
// is in the default pool, write-only, with a copy in system memory. A dynamic one is in
// the default pool, without WRITEONLY so that it can be read and copied. Indices have 32
// bits if StructureByteStride is 4, as d3d11.CreateBufferFrom makes it for a []uint32, and
// otherwise 16.
//
// Constant and staging buffers are in system memory, and d3d11.Window.Read gives the values
// for SetVertexShaderConstantF. A structured, raw or indirect buffer, or one for shader
// resources or stream output, is [gpu.ErrNotAvailable].
package dx9
