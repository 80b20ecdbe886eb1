// Package pnm reads and writes portable maps: PBM, PGM and PPM, as text or
// binary, and their floating-point relative PFM.
//
// P1 to P6 are read as L8, RGB8, L16 or RGBA16, scaled from any maximum value. Comments, CR LF and a byte order mark
// are fine, and a binary file that Windows wrote in text mode is repaired. PF and Pf are read as RGBA32F, and PH and
// Ph as RGBA16F, in either byte order. One channel of floats is data.
//
// A .ppm or .pnm is written as P6, or as P5 if the texture is luminance. A .pgm is always P5. Each has 8 or 16 bits. A
// .pbm is P4, black where luminance is under 128. A PFM is little-endian, and grey if the format is R32F. None has
// alpha.
package pnm
