// Package basis reads Basis Universal's own kind of file, .basis, as version 1.01 of its specification describes it.
//
// A .basis file holds UASTC or ETC1S. Newer variants are refused by name. The checksum of the header is verified when
// the file is opened, and that of the rest before the first rows.
//
//   - Several pictures, or the frames of a film, are an array. If separate pictures differ in size or levels, only the
//     first is read, with a warning.
//   - A volume gives only its top level, since the smaller ones keep every layer.
//   - The flag for upside down is applied, and blocks are decoded for that.
//   - The flag for sRGB gives the sRGB format. Older files never set it, so without it the kind is found as for a DDS.
//   - A file whose codebooks are in another file is refused.
package basis
