// Package bc compresses and decompresses the block formats BC1 to BC7.
//
// It works on whole surfaces of any size and pitch, in the caller's buffers.
// Each block's bytes depend on its own texels alone, so they are the same on
// every processor, and a surface can be cut into strips of whole blocks that
// separate goroutines work on.
//
// [Texels] names the format that each is encoded from and decoded to. Values are compressed as they are stored, and
// all channels weigh the same, except in [EncodeAs]. DXT2 and DXT4 are the bytes of BC2 and BC3; the caller
// premultiplies. In BC1 a texel with alpha under 128 becomes transparent black, and BC2 rounds alpha to four bits.
// BC4S and BC5S read -128 as -127, since both mean -1. BC6H ignores alpha, and decodes it as 1.
//
// # Guarantees
//
// In every format, no block has a greater squared error at a higher quality. In BC6H that is the error of the half
// floats' bits, to within the last bit. A block that hangs over the edge is padded with its own texels: one or two
// rows or columns are repeated evenly, and of three the middle one counts twice.
//
// In BC1 to BC5:
//
//   - A flat block is exact in BC4, BC5 and BC3's alpha. A flat opaque colour becomes the nearest that any block can
//     hold.
//   - A grey block stays grey: red equals blue, and green is within 2 levels, which is how far apart the grids of 5
//     and 6 bits can be. On a grey picture this gives up a few tenths of a decibel.
//   - Every texel with alpha 0 or 255 keeps it. BC1 never uses its transparent index for opaque black.
//   - In BC2 and BC3 colour does not depend on alpha, so it survives under zero alpha. In BC1 transparent texels do
//     not affect the others.
//
// In BC7 and BC6H:
//
//   - A block of one colour is exact, and in a grey one red, green and blue stay equal.
//   - BC7's alpha is exact in a block that has no alphas but 0 and 255. Colour under zero alpha is encoded like any
//     other.
//   - BC6H takes NaN as 0, and infinity as 65504 with its sign. The unsigned format takes a negative value as 0.
//   - BC6H makes no fireflies: a channel decodes to at most about a stop above its largest value in the block, or
//     above 2^-14.
//
// # Limits
//
//   - In a BC7 block that has alphas between 0 and 255, [Encode] treats alpha like any channel, so a 0 or a 255 may
//     move. [EncodeColor] keeps both exact: it pins the ends of alpha in modes 4 and 5, and bars modes 6 and 7 there.
//   - Exact alpha has a price. An opaque block in mode 6 has only odd endpoints, and a cut-out may use only modes 4
//     and 5.
//   - BC6H interpolates on a scale close to a logarithm. A channel comes out coarse in a block where it crosses zero,
//     as in a normal map, or where it is exactly zero beside bright texels.
//   - In BC7 and BC6H, Fast and Normal spend their time on the blocks with the most error, so noisy pictures take
//     longer than smooth ones.
//
// # Decoding
//
// Any bytes are a valid block. In BC1 to BC5 an endpoint's code is a fraction of its greatest value, such as 17/31.
// The decoder interpolates the fractions exactly and rounds once, to nearest, and the encoders minimise the error
// under that decoding. GPUs, and decoders that widen the codes to 8 bits first, can differ from it by a level or two.
//
// BC7 and BC6H are exact to the bit in every mode. A block in a reserved mode decodes as in Direct3D: to transparent
// black in BC7, and to opaque black in BC6H. Each lane of the BC7 decoder looks up the layout of its own mode, so
// mixed modes cost no more than one. The BC6H decoder unscrambles the endpoints once for each mode that is present in
// a vector.
//
// # How BC1 to BC5 are encoded
//
// The kernels are in _generate, and have one block in each lane. All five formats store a ramp: two endpoints, with
// evenly spaced values between them. One fitter, in ramp.go, serves three channels or one, and ramps of 2, 3, 5 or 7
// steps.
//
//  1. It projects the texels on a direction, at first the principal axis of their covariance.
//  2. It rounds each place to a position on a guessed ramp.
//  3. It refits the endpoints to those positions by least squares. It quantises one and then solves the other again,
//     so that the second makes up for the first's rounding. The same sums predict the error.
//  4. It measures: it positions the texels between two endpoints, decodes them, and sums the exact squared error.
//
// Fast fits colour once, from a ramp that ends slightly inside the texels. For one channel it takes the least and the
// greatest value. Normal and Best start from there and run down a list of rounds. A round proposes one pair of
// endpoints, measures it, and keeps it if it is better. The proposal is the most promising of several guessed ramps,
// or the best pair so far, refitted or moved by one code. Normal's list is the beginning of Best's.
//
//	Ramp                   Fast               Normal                           Best adds
//	Four colours           One fit            4 guesses                        24 guesses, 24 moves, 2 refits
//	Three colours (BC1)    Blocks with holes  Those, with 3 guesses            Every block; 8 guesses, 1 refit
//	Eight values           The extremes       5 guesses                        28 guesses, 8 moves, 1 refit
//	Six values, 0 and 255  Not used           Blocks near 0 or 255; 2 guesses  Every block; 8 guesses, 8 moves, 1 refit
//
// Flat colour needs no search. With neighbouring codes as endpoints, the first step reaches every third of a code, or
// in BC1's mode of three colours every half, so the nearest is found by rounding.
//
// # How BC7 and BC6H are encoded
//
// A quality is a list of stages in bc7.go or bc6h.go, run after those of the quality below. A stage does four things.
//
//  1. It gathers the blocks whose error so far is above its threshold, so that every lane has work.
//  2. It ranks the partitions. It predicts each one's error from its subsets' covariances: what lies off the principal
//     axis, and a share of what lies along it. It visits them in an order in which few texels change sides, and
//     carries the sums along. BC7's rotations are ranked from the whole block's covariance.
//  3. It searches the best-ranked choices. It starts from the principal axis, assigns indices, and refits the
//     endpoints by least squares. It rounds one endpoint, lets the other make up for that, and picks the p-bits that
//     cost least. Further starts stretch the best line so far, which escapes local minima.
//  4. It replaces a block only if the error falls.
//
// In BC7, Fast tries mode 6, and then mode 1 with 16 partitions and mode 4 for the blocks that need them. Normal tries
// every mode with its best-ranked partition or rotation, and searches modes 5 and 6 further in blocks that are nearly
// exact. Best tries the best 3 to 8 of all partitions and rotations, makes up to 24 starts on each mode's winner, and
// polishes: it tries each endpoint's neighbours, and the two indices nearest to each texel, against exactly decoded
// values. BC7 is fitted in 16-bit integers, two texels to a lane, and its errors are those of the decoded texels.
//
// In BC6H, Fast tries one subset, and then 16 partitions for the worst blocks. Normal tries the best 2 of all 32, and
// Best the best 8, with 24 starts on the winner. BC6H is fitted in floats. Its mode is not searched for: it is the
// most precise one whose differences reach the endpoints. Every other start also tries a mode that falls a little
// short.
//
// # Working on it
//
// In _generate, bc7.go and bc6h.go have the modes, as tables that both the encoder and the decoder read. The files
// bptc_*.go have what the two formats share: partitions, strings of bits, ranking and trials. In this folder, with
// TEXKILN_CORPUS set for the tests:
//
//	GOPACKAGE=bc go run ./_generate bc1         # regenerates one format's files, but no shaders
//	go generate                                 # regenerates everything
//	go test -v -run QualityOnTheCorpus          # prints each quality's PSNR
//	go test -run - -bench 'Ramps|BC7|BC6H'      # gives the speed on each CPU path
package bc
