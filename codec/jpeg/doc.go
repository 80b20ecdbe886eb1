// Package jpeg reads and writes JPEG files.
//
// It reads baseline, extended and progressive files of eight bits, with any sampling factors, in grey, YCbCr, RGB,
// CMYK or YCCK. Its arithmetic is that of libjpeg's accurate integer transform with smooth upsampling. Colour profiles
// and the Exif orientation are not applied.
//
// # Reading
//
// Files may have restart markers, or a height given by DNL. Grey is delivered as L8. YCbCr, RGB, CMYK and YCCK are
// delivered as RGBX8 with X = 255. Arithmetic-coded, lossless, hierarchical and 12-bit files are refused by name.
//
// The samples equal those of libjpeg-turbo's djpeg -dct int on every corpus file that has a reference. As there,
// chroma at half the resolution is interpolated and at other ratios repeated. CMYK is read as inverted, the way
// Adobe's programs write it, and converted without a profile.
//
// JPEG has no checksum. Damage is found if it makes a code impossible, loses a restart marker, ends the data early, or
// leaves data after the last block. That last sign gives only a warning if the block ends as a scan should, in a byte
// filled up with ones, or if fewer than eight bytes lie between it and a marker.
//
// # Imperfect files
//
// These load, with a quirk: no EOI; no Huffman tables, as in Motion JPEG; bytes between segments; and, as doubtful,
// bytes after a scan, or a progression that ends early with EOI.
//
// These are refused: missing blocks or components; zeros in place of the end of a scan; a progression that ends early
// without EOI; scans that repeat or skip bits; more than 256 scans.
//
// A large picture that may be cut short is first decoded without being kept, as in package png.
//
// # Writing
//
// L8 and RGBX8 are written by the standard library, on one core: baseline, 4:2:0, and by default at quality 95.
//
// # Method
//
// A serial stage decodes the Huffman codes into bands, and runs ahead on another goroutine unless Threads is 1 or the
// picture is small. It first finds every scan, and then reads them side by side, one row of MCUs at a time, so a
// progressive file too needs only a few MiB. Kernels do the inverse DCT, the upsampling and the colour. Blocks stay in
// zigzag order: the inverse DCT takes one block to a lane, where reordering is free.
package jpeg
