// Package dds reads and writes DirectDraw Surface files: legacy and DX10 headers, any channel masks, palettes, cubes,
// volumes and arrays.
//
// Every format of package pixel that Direct3D names is read. Luminance is grey. Levels that are skipped are not read
// from disk. A partial cube and an array of volumes are refused.
//
// # Imperfect files
//
//   - Wrong size fields or pitch, missing flags and a bit count of zero are read as if they were right.
//   - Junk in masks that the flags do not call for, and an alpha mask outside the texel, count as zero.
//   - Levels past 1x1 are read if they are there. If levels are missing, those that every item has whole are read,
//     with a warning, and a conversion makes the others.
//   - A DX10 array size of zero is one element, and a dimension of zero is the legacy header's shape.
//   - A cube may be marked in one header only, or have no face bits. Its array size may count faces, if the file's
//     length says so. A volume may be marked only in its caps.
//   - Rows may be padded to four bytes, if the pitch and the file's length say so.
//   - DXT levels under 4x4 that are less than a block are copied from the level above, if the file's length fits
//     exactly and the header is that of the early exporters: one 2D picture, a depth of 0, and no tool's signature.
//   - Luminance with the bit count of RGB, from Pillow 9, is L8 or LA8 if the file's length fits exactly.
//
// Where the length decides, a file that was cut at exactly that length is read the same way, and the quirk says so. So
// a cube or an array that is too short is taken to have fewer levels in every item if its length fits that exactly,
// and otherwise to be cut in its last item.
//
// # Other programs' codes
//
//   - ATI1, BC4U and BC4S are BC4. ATI2, BC5U, BC5S and A2XY are BC5. The FourCCs BC6H, BC7 and BC7L are read too.
//   - ETC1 and "ETC " are ETC1, ETC2 is ETC2 RGB, and ET2A is ETC2 RGBA.
//   - AS44 to AS<< are ASTC, with : for 10 and < for 12. So are DXGI formats 133 to 187, which Direct3D dropped.
//   - RXGB, xGBR, xGxR, RxBG, RBxG, xRBG and RGxB are BC3, and are decoded to RGBA8 with the channels put back.
//   - GIMP's marks YCG1, YCG2 and AEXP are decoded to RGBA8 from YCoCg, scaled YCoCg and alpha exponent.
//   - BC5 from GIMP's plug-in up to 3.9.90 exchanges red and green. It is read as a GPU reads it, with a warning.
//   - 10:10:10:2 masks have red and blue swapped, as D3DX writes them, unless NVIDIA's tools signed the file.
//   - NVIDIA's sRGB flag gives the sRGB format.
//   - TYPELESS is float if channels have 16 or 32 bits, and otherwise unsigned.
//   - R1_UNORM is delivered as L8, NV12 as YUY2, and P010, P016 and Y210 as Y216.
//
// # Writing
//
//   - [Auto] gives a legacy header wherever that says the same. Arrays, sRGB, 1D, RGB10A2, formats that Direct3D 9
//     lacks, and premultiplied alpha other than DXT2 and DXT4 get a DX10 header.
//   - [Legacy] drops the sRGB tag, and marks premultiplied alpha only as DXT2 and DXT4. In other formats but BC1,
//     [Encode] refuses such alpha unless [Options.Unmarked] is set, and texkiln.Save undoes it.
//   - With [DX10], Nearest widens formats that DXGI lacks, such as L8 and BGR8.
//   - [Options.RXGB] writes Doom 3's FourCC, for BC3 that was made with texkiln.Options.RXGB.
//   - The dialect [D3DX] has the flags, caps and zero pitch of D3DXSaveTextureToFile. [Texconv] has BC4U and BC5U, R8
//     as luminance, and an alpha mode only under [DX10].
//
// ASTC, ETC1, ETC2 RGB and ETC2 RGBA are written under the codes above, which bgfx reads and Direct3D does not. Those
// of ETC have no DX10 header, so no sRGB tag and no arrays. Asking for another format of ETC or EAC in a DDS is an
// error; one that a source merely has is decoded.
package dds
