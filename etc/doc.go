// Package etc compresses and decompresses the block formats ETC1, ETC2 and EAC.
//
// It works on whole surfaces of any size and pitch, in the caller's buffers. Each block's bytes depend on its own
// texels alone, so they are the same on every processor, and a surface can be cut into strips of whole blocks that
// separate goroutines work on.
//
// The colour formats are encoded from RGBA8 and decoded to it. EAC's texels are R16, R16S, RG16 or RG16S, and its
// unsigned formats are also encoded from RGBA8. An ETC1 block whose colours overflow, which that format leaves
// undefined, is read as ETC2.
//
// # Guarantees
//
//   - No block has a greater squared error at a higher quality. EAC's error is measured in 16 bits.
//   - A block of one colour gets the nearest colour that the format has. One of a single EAC value gets the nearest of
//     its 11-bit levels.
//   - A grey block stays exactly grey. The planar mode would tint it, so a grey gradient is a little coarser than one
//     in colour.
//   - An alpha of 0 or 255 is exact in every texel. In etc2-rgba colour does not depend on alpha, and in etc2-rgba1
//     the colour under a hole changes nothing.
//
// # What each quality does
//
// In colour, Fast fits two halves and a plane and keeps the better, and tries the T and H modes on strong edges
// between hues. Normal ranks base colours along each half's line of greys, in both orientations, and searches the
// plane, T and H where they may help. Best ranks more of those, and moves their codes one at a time while the exact
// error falls. Red, green and blue weigh the same.
//
// In EAC, Fast ranks 5 tables and ranges, or 2 for alpha. Normal ranks 124, or 34 for alpha, and moves the best one's
// base. Best ranks 256, and also moves the multiplier.
package etc
