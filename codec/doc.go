// Package codec reads and writes every kind of file that texkiln knows. The content of a file picks its reader, never
// its name.
//
// No error of this package names the file: the caller knows it and adds it.
//
// # Opening and writing
//
// [OpenFile], [NewReader] and [NewStreamReader] read a header and return a texture.Source. Rows come in the stored
// layout wherever package pixel has it: a 24-bit TGA is BGR8 and a palette is P8. Other channel masks are widened to
// RGBA8, RGBX8 or RGBA16. A caller that stops before the last row calls Reader.Finish, which reads on to the checksums
// that cover its rows.
//
// Reader.Forgiven lists the file's quirks, and Reader.Quirks gives their texts. The list is complete after the last
// row. Each has a kind from package codec/quirk. Where Kind.Doubtful says that texels may be wrong or missing,
// texkiln.Convert reports a warning.
//
// [Encode] converts nothing. [WriteOptions.Nearest] names the format to convert to first. [ForeignKind] names the kind
// of picture behind an extension that is not read, such as .xcf.
//
// Each of the three ways to open, and Encode, has a form whose name ends in Context. It fails soon after its context
// ends, as ReadRows does.
//
// With [texture.ReadOptions.D3DX], files are read as D3DX reads them: there is no TGA extension area, no XYZ
// conversion, and no marks of NVIDIA's tools or GIMP. A legacy DDS's shape comes from its flags alone. Every level
// that a DDS claims, and a colour map that a TGA's fields describe, must be there.
//
// # Streams
//
// A stream that can seek is read in place. Any other, such as a pipe, is read to the end of its picture when it is
// opened, and then treated as a file. Its first 16 MiB are held in memory. The rest goes to a temporary file that
// disappears with the process, or to memory if none can be written. On a tmpfs that file is memory too; TMPDIR moves
// it.
//
// Reading takes up to 128 KiB more if that has already arrived, and stops waiting here:
//
//   - PNG, JPEG, GIF, WebP: At the file's end marker or stated length.
//   - DDS, KTX2, KTX 1, PVR, Basis, OpenEXR, PSD, TIFF, BMP, binary PNM, PFM: With the last data that is used. One
//     byte later where the length decides a DDS's layout, and up to a picture's worth later in a PNM whose header ends
//     in CR LF.
//   - HDR, text PNM: Up to a row later.
//   - TGA: 4 MiB later, to look for the footer.
//
// So a program that writes much more than the picture into the pipe gets SIGPIPE. A stream is refused if it goes 16
// MiB past Limits.MaxBytes.
//
// # Bad files
//
// A refusal is texture.ErrInvalid, ErrUnsupported or ErrTooLarge, and names the cause. No picture is returned partly
// filled. A failure to read the file is returned as it is, and a lack of memory is texture.ErrOutOfMemory. A file of a
// kind that texkiln knows but does not read, such as GIMP's or a Git LFS pointer, is named as such. So is a pixel
// format that it lacks, such as ATC or PVRTC. That refusal is a texture.FormatError, which has the rest of the header
// for info --header-only.
//
// A file too short for what its header claims is refused before the picture is allocated. A compressed picture of more
// than 16 MiB needs more evidence first:
//
//   - Run-length coding, text, GIF: It is walked to its end.
//   - A KTX2 level that shrank more than 64 times: Its Zstandard block headers add up, and it is decompressed once as
//     a trial. That takes the frame's window in memory, up to 128 MiB.
//   - A TIFF or an OpenEXR file over 32 MiB that shrank more than 256 times: It is decompressed once as a trial.
//   - A BasisLZ level with under a bit for each block: It is decoded once as a trial.
//   - Any PSD or OpenEXR file: Its table of rows or chunks lies within the file, which has bytes enough for them.
//   - Lossy WebP: It has bytes enough for the modes of its blocks.
//   - Lossless WebP: None is possible, since one colour takes a few bytes at any size. The format's own limit is
//     16384x16384, or 1 GiB.
//
// Damage in the middle of a large file that has its ending is found only when decoding gets there.
//
// # WebP and GIF
//
// These go through golang.org/x/image and the standard library, which hold the whole picture in memory. A GIF gives
// its first frame, with a warning if it has more. Animated WebP is refused. When a context ends, ReadRows returns at
// once, and the decoder goes on alone until its next read or its end.
//
// Reader.Orientation gives the orientation tag of a TIFF, WebP or JPEG, and Reader.Notes its colour profile. Package
// texkiln applies both. Reader.Frames gives the later frames of a GIF and pages of a TIFF.
package codec
