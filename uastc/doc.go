// Package uastc compresses, decompresses and transcodes UASTC, the format of Basis Universal that keeps the most, as
// the Khronos Data Format Specification describes it.
//
// It works on whole surfaces of any size and pitch, in the caller's buffers and on the calling goroutine. Each block's
// bytes depend on its own texels alone, so they are the same on every processor.
//
// # Guarantees
//
//   - A block of one colour is exact, and a grey block stays grey.
//   - In colour, alphas of 0 and 255 are exact in every texel. They stay so in texkiln's BC7, where Basis Universal's
//     transcoder may give 254.
//   - A KTX2 file's descriptor says RGBA only if some texel is not opaque, so that loaders pick a format without alpha
//     for the rest.
//   - Every block has hints for BC1, ETC1 and ETC2's alpha.
//
// # Method
//
// The encoder predicts the error of each mode with each pattern, and fits the likeliest.
//
//	Quality  Patterns  Candidates that are fitted             Shifts of ETC1's colours that are tried
//	fast     30        2                                      None
//	normal   All 60    5, and the best again from 4 starts    18
//	best     All 60    20, and the best again from 12 starts  All 31
package uastc
