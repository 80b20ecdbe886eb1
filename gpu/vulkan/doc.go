// Package vulkan is a [gpu.Device] on Vulkan, without cgo: on Linux, Windows and,
// through MoltenVK, macOS.
//
// [Adopt] makes resources on a device that the caller has, and [Open] makes a
// device too. [BufferRange] and [TextureImage] give the native handles. A frame
// that uses them goes:
//
//	record commands
//	device.Flush()     // our uploads go first
//	vkQueueSubmit(...) // the caller's work
//	device.EndFrame()  // what was released or discarded may be reused after it
//
// Importing this package links a Linux program to the C library. The build tag
// novulkan prevents that, and makes Open and Adopt return [gpu.ErrNotAvailable].
//
// # Where the loader is looked for
//
//   - Linux: Where ld.so looks, LD_LIBRARY_PATH included.
//   - Windows: Beside the program, in folders that the program added to its search, then in System32.
//   - macOS: DYLD_LIBRARY_PATH, beside the program, its bundle's Frameworks, /opt/homebrew/lib, /usr/local/lib. Then
//     the same for MoltenVK alone.
//
// # Frames
//
//  1. Take handles, and record your commands.
//  2. dev.Flush(). Uploads and copies are batched, and this puts them on the queue ahead of your work.
//  3. Submit your commands.
//  4. dev.EndFrame(). This says that everything that uses the handles taken so far is submitted.
//
// Neither call waits. Once a handle has been taken, the memory behind it outlives Release and MapWriteDiscard until
// the GPU passes the next EndFrame. Flush does not free it, because your commands may not be submitted yet. If that
// memory grows to 512 MiB more than your resources ever took at once, making a resource and MapWriteDiscard give
// E_OUTOFMEMORY until you call EndFrame, and the message says so.
//
// A program that takes no handles needs neither call. A batch is submitted once it holds 32 MiB of commands and
// released memory, and creating or copying waits for the GPU while all batches hold more than 128 MiB.
//
// An update takes effect at the flush, so every draw of that frame sees it. For values that change between draws, map
// a dynamic buffer with MapWriteDiscard and take its range again, because the buffer moves.
//
// # Ownership, queues and threads
//
//   - You own the instance, the device and the queue, and keep them until Close, which waits for the queue to be idle.
//   - texkiln owns every handle that it gives you. Never destroy one, or map or free its memory.
//   - Many buffers share one VkBuffer, so always bind with the range's offset and size. Vulkan does not promise zeros
//     past the end of a range: keep what a shader reads inside its window.
//   - An image is in Image.Layout after every flush. If your commands change the layout, they must change it back.
//   - Use the resources on Queue, which must do graphics. Our batches begin and end with a full barrier, so you need
//     none.
//   - With Handles.TransferQueue, new textures and buffers of 1 MiB or more are filled on that queue, and handed to
//     Queue by the next flush. A frame waits for it only to use a resource whose copy is unfinished, which
//     LoadTextures never gives out. Open takes the adapter's copy queue, unless NoTransferQueue is set.
//   - Any call may submit. Hold QueueLock whenever you use the queue, and never while you call texkiln.
//   - A map that reads waits for all that you have submitted, if you took the buffer's handle. With MapDoNotWait, take
//     the handle again for each new use: the tries cover what was submitted before the first of them.
//
// # Memory types
//
//   - Textures, and default and immutable buffers: Device-local, filled through staging memory: at most 48 MiB for
//     loads, and 16 MiB for updates, which so never wait behind a file. Where all memory is visible, buffers are
//     written directly.
//   - Dynamic buffers: Device-local and visible, else system memory. Each keeps the ranges that MapWriteDiscard
//     replaced, until they go unused for 16 to 32 frames.
//   - Staging buffers: System memory, cached if they are read.
//
// Resources share blocks that grow from 1 to 128 MiB. One above half the largest block gets its own allocation. Up to
// 512 MiB of empty image blocks are kept for the next 16 calls of Flush or EndFrame, and one block for good.
//
// # Formats
//
// Supports asks the driver. Formats that Vulkan lacks are stored bit for bit in another, and Image.View has the
// swizzle.
//
//   - L8, L16; A8L8, A4L4. Stored as: R8, R16; R8G8, R4G4. Samples as: L, L, L, and 1 or A.
//   - A8. Stored as: R8. Samples as: 0, 0, 0, A.
//   - X8R8G8B8, X8B8G8R8, X1R5G5B5. Stored as: Their twin with alpha. Samples as: R, G, B, 1.
//   - A4R4G4B4, X4R4G4B4. Stored as: B4G4R4A4. Samples as: R, G, B, and A or 1.
//   - DXT2, DXT4. Stored as: BC2, BC3. Samples as: Premultiplied, as stored.
//   - G16R16, V8U8, V16U16, R16F, G16R16F, R32F, G32R32F. Stored as: Themselves. Samples as: Missing colour channels
//     are 1 through d3dx and 0 through d3d11.
//
// A depth format that the device lacks is kept in a wider one, as AMD's and Apple's GPUs need for D24S8. Read and
// Write still use the format that you asked for, and lose no bit. Give your render pass Image.Format; a float format
// also scales depth bias differently.
//
//	Format       Stand-in
//	D24S8, D32F  D32_SFLOAT_S8_UINT
//	D24X8        D32_SFLOAT
//
// A test samples each of these in a shader. Another compares the device's decoding of random blocks, in every format
// that it has, with ours. For BC it allows what the Direct3D 11.3 specification does.
//
// Open enables BC, ETC2, ASTC and ASTC's HDR extension where the adapter has them. That comparison runs on lavapipe
// for BC, and on SwiftShader for ETC, EAC and ASTC; HDR ASTC has not been sampled. SwiftShader decodes blocks only for
// a draw, so a compute shader there samples wrong values.
//
// # What it does not do
//
//   - Shared, tiled and protected resources give E_NOTIMPL.
//   - A stream output or render target buffer is a storage buffer, with no transform feedback usage.
//   - An array of cubes on an adopted device needs the feature imageCubeArray, and Handles.ImageCubeArray to say so.
//   - HDR ASTC on an adopted device needs the feature textureCompressionASTC_HDR, and Handles.ASTCHDR to say so.
//   - A texture in the scratch pool stays in ordinary memory, and has no handle.
package vulkan
