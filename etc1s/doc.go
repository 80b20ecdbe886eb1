// Package etc1s compresses and decompresses ETC1S, the small format of Basis Universal.
//
// A block of [pixel.ETC1S] is two blocks of ETC1, one for colour and a grey one for alpha.
// Each has one endpoint, which is a base colour and a table of modifiers, and one selector,
// which picks a shade for each texel. A file holds a codebook of each, so its size depends on
// how well blocks share them. [Quantize] chooses them for a whole texture at once.
//
// Every function gives the same bytes on every processor, with any number of threads.
//
// All levels and items share the codebooks, each of at most 16,128 entries. Alpha is left out of a file if every texel
// is opaque. Alphas of 0 and 255 stay exact while the codebook has room for their patterns, for which an eighth of it
// is kept. Blocks that are all 0, or all 255, always do.
//
// [Transcode] copies ETC's colour, and makes BC7 and ASTC 4x4 straight from the blocks. [Encode] fits each block
// alone. If such blocks need larger codebooks than a file has, the KTX2 writer quantizes them again.
//
// # Method
//
// The encoder makes each block's error plus a price for each of its bits as small as it can, and counts the error of
// smooth blocks double. It fits an endpoint to each block, and grows the selectors on a sample of up to 1.5
// megapixels, on one thread. In each further pass, on all threads, entries move to suit their blocks and blocks choose
// again.
//
//	Quality  Further passes                               Against normal
//	fast     None, or 1 if there is more than the sample  6% larger, at twice the speed
//	normal   1
//	best     3, with wider searches                       2% smaller, at a third of the speed
//
// It holds the whole texture, at about 11 bytes a texel, or 16 with alpha.
package etc1s
