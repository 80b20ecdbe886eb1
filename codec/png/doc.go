// Package png reads and writes PNG files.
//
// Samples are delivered as they are stored: gamma and colour profiles never change them. Every CRC and the Adler-32
// checksum are verified by the call that delivers the last row, if not before.
//
// # Reading
//
//	Stored                                Delivered                             With a transparent colour (tRNS)
//	Grey, 1 to 8 bits                     L8                                    LA8
//	Grey, 16 bits                         L16                                   RGBA16
//	Grey and alpha, 8 bits                LA8
//	RGB, 8 bits                           RGBX8, X = 255                        RGBA8
//	RGBA, 8 bits                          RGBA8
//	Grey and alpha, RGB or RGBA, 16 bits  RGBA16                                RGBA16
//	Palette, 1 to 8 bits                  P8; missing entries are opaque white  P8, with alpha in the palette
//	Apple's CgBI, 8 bits                  BGRX8, or premultiplied BGRA8
//
// Interlaced files load. The reader notes a profile or a cICP chunk, for a conversion. Reader.SRGB is true for an sRGB
// chunk or a gAMA of 45455. An animated PNG gives its still picture, which is normally its first frame, with a warning
// if it has other frames.
//
// A caller that stops before the last row calls [Reader.Finish] to check the rows that it got.
//
// # Imperfect files
//
// These load, with a quirk: no IEND, or bytes after it; a bad CRC in an optional chunk; chunks between IDATs; surplus
// image data; no Adler-32 after the last row; a tRNS that is late or does not fit, which is doubtful.
//
// These are refused: missing rows; a bad CRC in IHDR, PLTE, tRNS or IDAT; a bad Adler-32; an unknown critical chunk;
// surplus data larger than the picture plus 1 MiB.
//
// A header that claims more pixels than the file's length can hold is refused at once. A picture over 16 MiB whose
// file lacks its ending, or over 32 MiB and 256 times the size of its file, is first decoded without being kept. So if
// it is cut short, it fails before its first row and takes little memory.
//
// # Writing
//
// L8, L16, P8, RGBX8, RGBA8 and RGBA16 are stored exactly, with colour under zero alpha. [Nearest] names the stored
// format for any other. Rows are filtered by a kernel, and deflated in pieces of 512 KiB on all cores.
//
// # Method
//
// A serial stage checks the chunks and inflates them into bands, of which a few MiB exist at once; an interlaced
// picture also keeps its even rows. It runs ahead on another goroutine, unless Threads is 1 or the picture is small.
// Kernels then sum, unfilter and widen the rows.
//
// PNG's filters depend on the pixels to the left and above. The kernel takes one row to a lane, each a pixel behind
// the row above it, so all five filters run together in one loop. Nearly all of the time left is inflate's.
package png
