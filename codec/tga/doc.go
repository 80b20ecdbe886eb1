// Package tga reads and writes Truevision TGA files: true colour, grey and colour-mapped, plain or run-length coded,
// from any of the four corners.
//
// True colour of 15, 16, 24 and 32 bits, grey with or without alpha, black and white, and colour maps with 8- or
// 16-bit indices are read. Runs may cross rows, and the footer may be missing. If the map type is 0, the fields of the
// colour map are ignored, unless the length of a plain file shows that the map is there.
//
// Alpha is kept even if the header declares no alpha bits. Alpha that is zero everywhere means opaque, unless
// KeepZeroAlpha is set or the extension area calls it straight or premultiplied alpha. The extension area gives the
// premultiplied flag, and the sRGB tag if its gamma is 2.2 or 2.4.
//
// BGR8, BGRA8, BGR5A1, L8 and P8 are written. WriteOptions.TGA20 adds the extension area; a premultiplied picture
// always has one. So has one whose alpha is zero everywhere, unless TGABareZeroAlpha is set, as it is by package d3dx
// and by texkiln texconv.
package tga
