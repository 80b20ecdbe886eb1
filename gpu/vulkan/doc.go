// Package vulkan is a [gpu.Device] on Vulkan, without cgo: on 64-bit Linux, Windows
// and, through MoltenVK, macOS.
//
// [Adopt] makes resources on a device that the caller has, and [Open] makes a
// device too. [BufferRange], [ConstantRange] and [TextureImage] give the native handles.
//
// # Frames
//
//	take handles, and record commands
//	device.Flush()     // our uploads and copies go on the queue first
//	vkQueueSubmit(...) // the caller's work
//	device.EndFrame()  // all that uses the handles taken so far is submitted
//
// Neither call waits. Once a handle has been taken, the memory behind it outlives
// Release and a map with DISCARD until the GPU passes the next EndFrame. Flush does not
// free it, because your commands may not be submitted yet. If that memory grows to
// 512 MiB more than your resources ever took at once, making a resource and mapping
// with DISCARD give [gpu.ErrOutOfMemory] until you call EndFrame.
//
// A program that takes no handles needs neither call. A batch of our commands is
// submitted once it holds 32 MiB of commands and released memory, and creating or
// copying waits for the GPU while a queue's batches hold more than 128 MiB.
//
// An update goes ahead of the commands that you have not yet submitted, so every draw
// of that frame sees it. For values that change between draws, map a dynamic buffer
// with DISCARD and take its range again, because the buffer moves.
//
// # Ownership, queues and threads
//
//   - Keep an adopted instance, device and queues until Close, which waits for the
//     queues to be idle.
//   - Every handle that this package gives is still its own. Never destroy one, or map
//     or free its memory.
//   - Many buffers share one VkBuffer, so always bind with the range's offset and size.
//     Vulkan does not promise zeros past the end of a range, so keep a shader's reads inside it.
//   - An image is in [Image].Layout after every flush. If your commands change the
//     layout, they must change it back.
//   - Use the resources on [Handles].Queue. Our batches there begin and end with a full
//     barrier, so you need none.
//   - Any call may submit. Hold QueueLock whenever you use the queue, and never while
//     you call this package.
//   - If you took a buffer's handle, a map that reads it waits for all that you have
//     submitted. With DO_NOT_WAIT, take the handle again for each new use: the tries
//     cover what was submitted before the first of them.
//
// A transfer queue fills new colour textures, and new buffers of 1 MiB or more that
// the CPU cannot see. The next flush hands them to the graphics queue, which waits if
// one of those copies is unfinished. That of a texture from texkiln.LoadTextures never is.
// Open takes the adapter's copy queue, if it has one and [Options] allow.
//
// # Memory
//
// Textures, and default and immutable buffers, are device-local. They are filled
// through staging memory: at most 48 MiB for loads, and 16 MiB more for updates, so that
// an update never waits for room behind a file. Where all memory is visible to the
// CPU, buffers are written directly.
//
// A dynamic buffer is device-local and visible if it can be, and otherwise in system
// memory. It keeps the ranges that DISCARD replaced until they have gone unused for 16
// to 32 frames. A staging buffer is in system memory, which is cached if it is read.
//
// Resources share blocks that grow from 1 to 128 MiB, and one above half the largest
// block gets its own allocation. Up to 512 MiB of empty blocks for images are kept for
// the next 16 calls of Flush or EndFrame, and one block for good.
//
// # Formats
//
// Supports asks the driver. Open enables BC, ETC2, ASTC and ASTC's HDR extension where
// the adapter has them. A format that Vulkan lacks is stored bit for bit in another,
// and [Image].View has the swizzle:
//
//	Format                        Stored as            Samples as
//	L8, L16                       R8, R16              L, L, L, 1
//	A8L8, A4L4                    R8G8, R4G4           L, L, L, A
//	A8                            R8                   0, 0, 0, A
//	X8R8G8B8, X8B8G8R8, X1R5G5B5  the twin with alpha  R, G, B, 1
//	A4R4G4B4, X4R4G4B4            B4G4R4A4             R, G, B, and A or 1
//	DXT2, DXT4                    BC2, BC3             premultiplied, as stored
//	ETC1                          ETC2 RGB             R, G, B, 1
//
// The colour channels that G16R16, V8U8, V16U16, R16F, G16R16F, R32F and G32R32F lack
// sample as 1 in a texture from package d3dx, and as 0 in any other.
//
// A depth format that the device lacks is kept in a wider one, as AMD's and Apple's GPUs
// need for D24S8. D24S8 and D32F then become D32_SFLOAT_S8_UINT, and D24X8 becomes
// D32_SFLOAT. Read and Write still use the format that you asked for, and lose no bit.
// Give your render pass [Image].Format, and note that floats scale depth bias differently.
//
// SwiftShader decodes blocks only for a draw, so a compute shader there samples wrong values.
//
// # Limits
//
//   - Shared, tiled and protected resources give [gpu.ErrNotImplemented].
//   - A stream output or render target buffer is a storage buffer, with no transform
//     feedback usage.
//   - On an adopted device, an array of cubes and HDR ASTC each need their feature
//     enabled, and [Handles] to say so.
//   - A texture in the scratch pool stays in ordinary memory, and has no handle.
//
// # The loader
//
// Importing this package links a Linux program to the C library, but only Open, Adopt
// and [Adapters] load Vulkan. The build tag novulkan prevents the link, and makes those
// three return [gpu.ErrNotAvailable].
//
// The loader is never looked for in the working folder. On Linux it is where ld.so looks,
// LD_LIBRARY_PATH included. On Windows it is beside the program, in a folder that the
// program added to its search, or in System32. On macOS it is on DYLD_LIBRARY_PATH, beside
// the program, in its bundle's Frameworks, in /opt/homebrew/lib or in /usr/local/lib;
// failing that, MoltenVK alone is looked for in the same places.
package vulkan
