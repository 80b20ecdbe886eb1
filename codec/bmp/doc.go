// Package bmp reads and writes Windows and OS/2 bitmaps, with their file header
// (BMP) or without it (DIB).
//
// OS/2 and Windows headers up to V5 are read: 1 to 32 bits, bit fields, RLE4, RLE8 and RLE24, top-down rows and short
// palettes. Plain 32-bit texels have alpha if any fourth byte is not zero. Texels that run-length coding skips get the
// first palette entry. Coding that skips texels and then goes on past the last row is refused as damaged. The DXT1,
// DXT3 and DXT5 bitmaps of flight simulators give their top level as BC1, BC2 or BC3, in the stored order, as in
// texconv. Colour profiles are not applied. A wrapped JPEG or PNG is read as that. Huffman coding and 64 bits are
// refused.
//
// Palettes, 16-bit and 10-bit formats, BGR8 and BGRA8 are written. A palette with alpha is written as BGRA8. A .dib
// gets a file header too, as it does from D3DX.
package bmp
