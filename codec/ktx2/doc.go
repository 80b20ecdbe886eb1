// Package ktx2 reads and writes Khronos's KTX 2.0 files, plain or compressed with Zstandard. It also reads those
// compressed with zlib.
//
// Every format that has a Vulkan identity is read and written, except D24S8, with its data format descriptor and
// premultiplied flag. Blocks pass between DDS and KTX2 untouched, unless they hold premultiplied colour. A file may
// also hold UASTC, or ETC1S with BasisLZ. Basis Universal's HDR and XUASTC variants, PVRTC and ASTC with 3D blocks are
// refused by name.
//
// # Writing
//
//   - Luminance, A8, and formats with unused bits are written as red, red-green or the form with alpha, with a
//     KTXswizzle, and are read back as they were.
//   - The transfer function and the primaries are true to what the texture holds. Normals and data have unspecified
//     primaries, unless a source KTX2 names others than BT.709.
//   - [Nearest] gives RGBA8, RGBA16 or RGBA16S for palettes, YUV and Direct3D 9's bump formats. ETC1's blocks are
//     stored as ETC2 RGB.
//   - DXT2 and DXT4 become BC2 and BC3 with the premultiplied flag. Colour is compressed again, since under an sRGB
//     tag it is premultiplied in linear light.
//
// # Reading
//
//   - Our files have the KTXwriter "texkiln v2". Those of version 1 say "texkiln", and linear whatever they hold, so
//     that tag counts as unknown.
//   - Any other KTXswizzle, and a KTXorientation other than rdi, is applied, and blocks are decoded for that. A
//     swizzle of a packed format is refused.
//   - Three 16-bit channels are given opaque alpha.
//   - BC1_RGB is read as BC1, unless a texel takes the black of a three-colour block. That would be transparent in a
//     DDS, so the file is decoded.
package ktx2
