// Package d3d11 makes buffers and textures as ID3D11Device does, on any
// [gpu.Device], with Direct3D 11's names, values and validation.
//
// Every error matches a [gpu.Result] under [errors.Is], and says which value
// broke which rule. Calls that fail silently in Direct3D return errors here.
// A back end's lack of video memory becomes [gpu.ErrOutOfMemory], and its lost device
// [gpu.ErrDeviceRemoved]. Everything may be used from many goroutines.
//
// # Usages of a buffer
//
//   - DEFAULT takes any bind flags but DEPTH_STENCIL and the video ones, or none. It has no
//     CPU access, unless the driver allows that on shader resources and unordered buffers,
//     as it may from runtime 11.2 and feature level 11_0.
//   - IMMUTABLE takes at least one of the vertex, index, constant and shader resource flags,
//     and no other. It has no CPU access, and it alone needs initial data.
//   - DYNAMIC takes the same bind flags, and exactly WRITE access.
//   - STAGING takes no bind flag, and READ access, WRITE or both.
//
// # Kinds of buffer
//
//   - A constant buffer has no other bind flag, and a multiple of 16 bytes. It has at most
//     65536 on runtime 11.0, or on a driver of level 10_0 to 11_0 without offsetting.
//   - A structured buffer's stride is a multiple of 4, up to 2048, that divides ByteWidth.
//     It is bound only as a shader resource or for unordered access, and is neither raw nor indirect.
//   - A raw buffer needs one of those two bind flags.
//   - Indirect arguments need 12 bytes or more, and level 11_0.
//   - At levels 9_1 to 9_3, a buffer holds exactly one of vertices, indices and constants,
//     unless it is for staging.
//   - At 10_0 and 10_1, unordered, raw and structured buffers need the driver's compute
//     option, and an unordered one must be raw or structured.
//
// The full table is in rules.go. It follows Microsoft's documents, what Wine's tests hold
// Windows to, and published messages of the debug layer; it has not been compared with
// Windows itself. The rules on unknown bits, on flags that only textures have, and on
// indirect arguments below 11_0 are inferred from those sources.
//
// # Mapping, updating and copying
//
// [MapRead], [MapWrite] and [MapReadWrite] are for a STAGING or DEFAULT buffer with that CPU
// access, and wait for the GPU unless [MapDoNotWait] is given. [MapWriteDiscard] and
// [MapWriteNoOverwrite] are for a DYNAMIC one, and never wait. The first loses the old
// bytes. The second needs runtime 11.1 on a constant buffer or a shader resource. A mapped
// slice is valid until Unmap, Release or the back end's Close.
//
// [Buffer.UpdateSubresource] works on DEFAULT and STAGING buffers, and on a constant buffer
// only as a whole. [Buffer.UpdateSubresource1] also takes a part of one, on multiples of 16
// and with a copy flag.
//
// [Buffer.CopyResource] and [Buffer.CopySubresourceRegion] take any destination but an
// IMMUTABLE one, and neither side may be mapped. From runtime 11.1 a region may be copied
// within one buffer, even with overlap. A structured buffer is updated and copied only in
// whole elements.
//
// # Textures
//
// Sizes and formats are held to the feature level, and the top level of a block format
// must be whole blocks. A texture cannot be mapped or multisampled.
package d3d11
