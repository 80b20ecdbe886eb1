// Package rdo rewrites compressed blocks so that Zstandard and Deflate find more in them to repeat, where the bits
// saved are worth the error.
//
// Every format here can store a ramp: two endpoints in its first bytes, and each texel's position between them in its
// last. A block keeps its bytes, or becomes a ramp that takes its endpoints, its positions or both from earlier
// blocks.
//
// # Guarantees
//
//   - Alphas of 0 and 255 stay exact, and so do BC1's holes. Flat blocks do not change, and smooth ones, however
//     steep, change little.
//   - Equal blocks stay equal, up to 524,288 blocks apart, so a picture that repeats itself does not grow.
//   - A source that has the format already is not encoded again: its blocks are rewritten. Each run adds error.
//   - The quality also sets how far back it looks. At normal, UASTC from strength 2 and BC7 from 4 start from the fast
//     encoding, since most of it is replaced.
//   - Noisy pictures save little at low strengths, and so does soft alpha in BC7 and UASTC.
//
// # Method
//
// It runs after the encoder, on bands of about 256K texels. The modes that are one ramp are BC1's four colours, BC4's
// eight values, BC7's mode 6, and UASTC's modes 0 and 12. A block keeps its bytes or becomes such a ramp, whichever
// has the least error plus a price for each bit.
//
//	Candidate                                                      New bytes
//	An earlier ramp                                                None
//	Earlier endpoints, with the positions of another earlier ramp  None
//	Earlier endpoints, with the texels placed between them         Positions
//	Earlier positions, with endpoints fitted to them               Endpoints
//	A ramp of its own, which later blocks can repeat               All
//
// A kernel predicts the error with a hundred or so recent ramps, one to a lane, from the block's mean and principal
// axis. It measures only the 16 most promising.
package rdo
