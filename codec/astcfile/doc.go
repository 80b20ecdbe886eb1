// Package astcfile reads and writes Arm's .astc files: a header of 16 bytes, and the blocks of one picture.
//
// A file has no levels, and does not say what its values mean. It is read as the plain form of its footprint, or as
// the HDR form if any block is HDR. 3D blocks are refused by name. It is written in the ASTC format that is given, or
// that the source or the target has, or else in 4x4.
package astcfile
