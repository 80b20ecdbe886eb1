// Package exr reads and writes OpenEXR files. It reads one layer of one part, in scan lines or tiles, and decodes its
// chunks on all threads. It writes scan lines with ZIP.
//
// Scan lines and tiles are read, in any line order, with no compression, RLE, ZIPS, ZIP, PIZ, PXR24, B44, B44A, DWAA
// or DWAB. Deep parts and HTJ2K are refused by name. DWA can differ from OpenEXR's own result by one step of a half
// before its curve, as that library's CPU paths do from each other.
//
//   - The size is that of the display window. Data outside it is cut off, and the rest of it is black, and clear if
//     there is alpha.
//   - Mip maps, and the diagonal of rip maps, are read as far as they have a GPU's sizes. If the two windows differ,
//     only the first level is.
//   - Alpha is marked as premultiplied, and chromaticities are noted for a conversion.
//   - An environment map is a picture like any other.
//
// # Layers and channels
//
// [texture.ReadOptions.Layer] names a layer (ViewLayer.Normal, or just Normal), a part, or one channel (Z). Without
// it, the main picture is read: the first colour that has no layer or is called Combined, or else the first colour.
// Channels, in either letter case, are delivered like this:
//
//   - R, G, B, and perhaps A; or red, green, blue, alpha: RGBA16F, RGBA32F or RGBA32UI. Mixed types become floats.
//   - Y, RY, BY, with chroma at half the size: RGBA16F, filtered as OpenEXR does.
//   - X, Y, Z; U, V, W: The same as colour, marked as data.
//   - R and G; X and Y; U and V; R: A format of two channels, or of one.
//   - Y, or one channel of any other name: Grey in four channels. Without alpha it is marked as data, such as heights.
//
// # Writing
//
// One, two or four channels of halves or floats are written as scan lines with ZIP, on all threads. Integers of more
// than 11 bits become floats. Alpha is left out if it is 1 everywhere. Otherwise straight colour is multiplied by it,
// but data and normals are not.
package exr
