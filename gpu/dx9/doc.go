// Package dx9 is the Direct3D 9 and 9Ex back end. It needs no cgo. It builds on
// every system, and off Windows [Open] and [Adopt] return an error.
//
// # Ownership
//
// A [Device] holds one reference to the IDirect3DDevice9, and each resource
// holds one to its native object. The Native methods lend those references:
// call AddRef to keep an object past Release or Close. As always in Direct3D 9,
// release what is in the default pool before a Reset. That includes dynamic buffers.
//
// # Threads
//
// Every call does its work on the caller's thread, one call at a time. Unless
// an adopted device was made with D3DCREATE_MULTITHREADED, call this package
// from the thread that draws, or give [Adopt] the lock that it draws under.
// No call changes the device's state.
//
// # Textures and buffers
//
//   - Managed, system memory, scratch, or dynamic. Written by: Locking. Read by: Locking.
//
//   - Render target. Written by: UpdateTexture, UpdateSurface. Read by: GetRenderTargetData.
//
//   - Default pool, in a format that can be a render target. Written by: The same. Read by: StretchRect to a render
//     target.
//
//   - Default pool, other formats (DXT) and volumes. Written by: The same. Read by: A twin in system memory, which
//     Detach frees. It does not see what you write natively.
//
//   - Vertex or index, default or immutable: The managed pool. On 9Ex, the default pool, write-only, with a copy in
//     system memory.
//
//   - Vertex or index, dynamic: The default pool, without WRITEONLY so that it can be read and copied.
//
//   - Constant or staging: System memory. d3d11.Window.Read gives the values for SetVertexShaderConstantF.
//
//   - Structured, raw, indirect, shader resource, stream output: Nowhere: an error that says so.
//
//   - A depth buffer is not cleared when it is made.
//
//   - An index buffer has 32-bit indices if its StructureByteStride is 4, as CreateBufferFrom makes it for []uint32,
//     and otherwise 16-bit ones.
//
//   - A 9Ex device has no managed pool, so the d3dx functions without Ex give D3DERR_INVALIDCALL there, as D3DX's do.
//
//   - A lost device drops uploads to the default pool in silence, so these give D3DERR_DEVICELOST. On an adopted
//     device that is not 9Ex, Direct3D answers reliably only on the thread that made it. Release textures in the
//     default pool and dynamic buffers before Reset. A device from Open is never reset: close it and open another.
//
//   - ATI1 and ATI2 are not supported, because the runtime does not know their block size. d3dx picks another format.
//
//   - AdoptTexture, AdoptSurface and AdoptVolume wrap objects of your own. One in the default pool that is compressed
//     can be written, in whole blocks, but not read.
package dx9
