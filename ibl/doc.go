// Package ibl turns a panorama or a cube into what an engine lights with: a cube that
// is prefiltered with GGX, the irradiance, and the table of the BRDF. The conventions
// are those of Khronos's glTF sample viewer.
//
// Results are in 32-bit floats and linear light. Pass one to [texkiln.Convert], with its
// own number of levels, for another format.
//
// # Method
//
// No samples are drawn. Every texel of the source is added to one patch of a quadtree on the cube, and a patch acts as
// one light at the centre of its energy. A tile of 16x16 results sums the whole hemisphere: small patches where the
// lobe is steep or the light is strong, and large ones elsewhere. So a small sun gives the lobe's own shape, with no
// speckles, and the faces have no seams. The result is the same on any number of threads, but its last bit may differ
// between x86 and Arm.
//
// With a sun of 50,000 times the sky's light, no texel that the tests check is 1% from the brute-force integral. Nine
// harmonics cannot hold such a sun, and ring on the side that faces away from it.
//
// The source's alpha is ignored. Negative values and NaN are zero, and infinity is 65504. A sun above 65504 is summed
// whole, and only a format of half floats limits the result.
package ibl
