// Package d3d11 makes buffers and textures as ID3D11Device does, on any
// [gpu.Device], with Direct3D 11's names, values and validation.
//
// Every error matches a [gpu.Result] under [errors.Is], and says which value
// broke which rule. Calls that fail silently in Direct3D return errors here.
// Everything may be used from many goroutines.
//
// # Rules
//
// d3d11/rules.go is the full table. It follows Microsoft's documents, the expectations that Wine's tests hold Windows
// to, and published debug-layer messages; it has not been compared with Windows itself. The rules on unknown bits, on
// flags that only textures have, and on indirect arguments below 11_0 are inferred from those sources.
//
//   - DEFAULT. Bind flags: Any but DEPTH_STENCIL and the video flags, or none. CPU access: None. From runtime 11.2 and
//     level 11_0, a driver may allow it on shader resources and unordered buffers. Initial data: Optional.
//
//   - IMMUTABLE. Bind flags: At least one of vertex, index, constant and shader resource, and no other. CPU access:
//     None. Initial data: Required.
//
//   - DYNAMIC. Bind flags: The same. CPU access: WRITE. Initial data: Optional.
//
//   - STAGING. Bind flags: None. CPU access: READ, WRITE or both. Initial data: Optional.
//
//   - Constant: No other bind flag, and a multiple of 16 bytes. At most 65536 on runtime 11.0, or on a 10_0 to 11_0
//     driver without offsetting.
//
//   - Structured: A stride that is a multiple of 4 up to 2048 and divides ByteWidth. Only shader resource and
//     unordered binds. Not raw or indirect.
//
//   - Raw: A shader resource or unordered bind.
//
//   - Indirect arguments: 12 bytes or more, and level 11_0.
//
//   - Any, at 9_1 to 9_3: Exactly one of vertex, index and constant, unless it is staging.
//
//   - Unordered, raw or structured, at 10_0 and 10_1: The driver's compute option. No typed unordered buffers.
//
// # Mapping, updating and copying
//
//   - Map with MapRead, MapWrite, MapReadWrite: STAGING or DEFAULT, with that CPU access. It waits for the GPU, unless
//     MapDoNotWait is given.
//   - Map with MapWriteDiscard: DYNAMIC. It never waits, and the old bytes are lost.
//   - Map with MapWriteNoOverwrite: DYNAMIC. Constant buffers and shader resources need runtime 11.1.
//   - UpdateSubresource: DEFAULT and STAGING. A constant buffer only as a whole.
//   - UpdateSubresource1: Also part of a constant buffer, on multiples of 16, with a copy flag.
//   - CopyResource, CopySubresourceRegion: Any destination but IMMUTABLE. From runtime 11.1, also within one buffer,
//     with overlap.
//
// A mapped slice is valid until Unmap, Release or the device's Close. Neither side of a copy may be mapped, and a
// structured buffer takes only whole elements.
package d3d11
