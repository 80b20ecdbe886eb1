// Package hdr reads and writes Radiance pictures, whose texels are three
// mantissas and an exponent (RGBE).
//
// Radiance pictures are read as RGBA32F: flat rows, old and new runs, any signature after #?, and either direction of
// each axis. A value is (mantissa + 0.5) x 2^(exponent - 136), divided by the header's EXPOSURE; an exponent of zero
// is black. XYZ colours are converted to RGB. A picture stored in columns is refused.
//
// Writing drops alpha, and makes negative values and NaN zero.
package hdr
