// Package astc compresses and decompresses ASTC, at every 2D footprint.
//
// It works on whole surfaces of any size and pitch, in the caller's buffers.
// Each block's bytes depend on its own texels alone, so they are the same on
// every processor, and a surface can be cut into strips of whole blocks that
// separate goroutines work on.
//
// It follows Khronos's Data Format Specification. It decodes all 14 footprints, from 4x4 to 12x12, in LDR, sRGB and
// HDR, and encodes them in LDR and sRGB. There is no encoder for HDR, and 3D blocks are neither read nor written. An
// .astc file, or one labelled UNORM, may hold HDR blocks; [HasHDR] tells.
//
// # Decoding
//
//	Format         Operation mode             Result
//	astc-6x6       Linear LDR, decode_unorm8  The top byte of the 16-bit result
//	astc-6x6-srgb  sRGB                       Exact bytes
//	astc-6x6-hdr   HDR, decode_float16        Exact half floats
//
// Decoders that reach linear bytes by way of half floats differ by up to 1. An illegal block is opaque magenta in all
// three modes. So is an HDR partition, or an HDR constant, in the first two.
//
// Each lane reads its own block mode, but a vector takes as long as its most demanding block. So blocks are first
// sorted by their number of weights, their planes, their packing and whether they have partitions.
//
// # Guarantees of the encoder
//
//   - No whole block has a greater squared error at a higher quality, as [Decode] gives it.
//   - A block of one colour is exact, and in a grey one red, green and blue stay equal.
//   - Alpha is exact in a block where every alpha is 255, or every one is 0.
//   - [EncodeColor] keeps every alpha of 0 or 255 exact at 4x4 and 5x4.
//
// # Limits
//
//   - From 5x5 up, a 0 or a 255 beside other alphas may move: such a block has too few bits for exact alpha and usable
//     colour. Use 4x4 for cut-outs.
//   - All channels weigh the same, except that grey counts once against alpha. So a normal map stored as rrrg has both
//     of its components equally precise, and is far better than as RGB.
//   - Blocks have up to three partitions, or two planes, but not both.
//   - sRGB and linear blocks round differently, so encode to the format whose tag the file will have.
//   - Fast and Normal spend their time on the blocks with the most error, so noisy pictures take longer than smooth
//     ones.
//   - Small text is the weakest case from 8x8 up, where it can be a few tenths of a decibel behind astcenc's -medium.
//
// # How blocks are encoded
//
// Every kernel has one block in each lane, and takes the footprint at run time. A footprint's tables are made when it
// is first used. A quality is a list of stages in plan.go, run after those of the quality below. A stage has one
// shape: one plane, two planes, two partitions or three. It takes the blocks whose error is above its threshold
// through four steps.
//
//  1. It chooses. The channel for a second plane comes from the covariance. Partition patterns are sifted by how far
//     apart their partitions' means lie, and the survivors are ranked by their covariances.
//  2. It predicts the error of each option: a grid, a range of weights, and a number and range of endpoint values.
//     That is the sum of what lies off the lines, what the grid cannot follow, what a cheaper endpoint mode loses, and
//     the noise of rounding. One pass over the texels gives the loss of every grid.
//  3. It tries the best options, which wait by grid so that a vector shares one. A trial fits the grid by least
//     squares, searches for the weights' range, and rounds each weight given the others. It then refits the endpoints,
//     stores them directly, as offsets or with blue contraction, and fits the weights again.
//  4. It replaces a block only if the error of the decoded texels falls.
//
// # Working on it
//
//   - The format. Kernels, in _generate: sequence.go, values.go, header.go, pattern.go, endpoints.go, hdr.go. Here:
//     ../internal/astcspec.
//   - Decoding. Kernels, in _generate: unpack.go, paint.go. Here: decode.go.
//   - Choosing and predicting. Kernels, in _generate: rank.go, predict.go, search.go. Here: search.go, menu.go,
//     patterns.go.
//   - Trials. Kernels, in _generate: texels.go, weights.go, quantize.go, pin.go, pack.go. Here: trial.go, grid.go.
//
// The tests need astcenc on the path, and TEXKILN_CORPUS. This prints some PSNRs:
//
//	go test ./astc -run CorpusQuality -v
package astc
