// Package ktx reads and writes Khronos's KTX 1.1 files, which name their formats as OpenGL does.
//
// Files of either byte order are read, in every format of package pixel that OpenGL names. Other orders of channels
// are widened to four. Blocks pass to and from DDS and KTX2 untouched.
//
//   - KTXorientation is applied, and blocks are decoded for that. Without it, the first row is the top one.
//   - Rows that are not padded, a depth of 1, no faces and no glType are read as their writers mean them.
//   - DXT1 without alpha is read as BC1_RGB is in a KTX2. LATC and 3Dc are BC4 and BC5, as bgfx means them. ASTC gets
//     the HDR format if any block needs it.
//   - Colour is written with an sRGB format. A format without that tag counts as linear only in texkiln's own files.
//   - ETC1 is always written as GL_ETC1_RGB8_OES, which has no sRGB tag, so that OpenGL ES 2 loads it.
//   - Premultiplied alpha cannot be marked, so texkiln.Save undoes it.
//   - [Nearest] gives RGBA8, or a wider format, for BGRA8 and others that OpenGL lacks.
package ktx
