// Package tiff reads the pages of a TIFF or BigTIFF file, and writes one plain picture.
//
// Strips and tiles are read, interleaved or in planes, and in either byte order: uncompressed, PackBits, LZW, deflate,
// JPEG or fax, with either predictor. So are the LZW of before TIFF 5.0, and tiles that are listed under the tags of
// strips. A deflated strip or tile must pass its checksum, and one in LZW or PackBits must decompress to exactly its
// size. One that has its rows but not its ending loads with a warning. A lone channel of floats is taken for data.
//
//	Stored                                   Delivered           With alpha
//	Grey, 1 to 8 bits                        L8                  LA8
//	Grey, 16 or 32 bits                      L16                 RGBA16
//	RGB, up to 8 bits                        RGB8                RGBA8
//	RGB, 16 or 32 bits                       RGBA16              RGBA16
//	YCbCr, with any weights and subsampling  RGB8                RGBA8
//	RGB or YCbCr in interleaved JPEG         RGBX8               RGBA8
//	CMYK, 8 or 16 bits                       RGBX8 or RGBA16     RGBA8 or RGBA16
//	Palette                                  P8                  PA8
//	Floats of 16 or 32 bits                  RGBA16F or RGBA32F  The same
//
// The first extra channel is alpha, also where the file gives it no meaning, as Photoshop does with "Alpha 1".
// Premultiplied integers are divided by alpha; floats keep the premultiplied flag. Lab, signed samples, and Zstandard,
// LZMA, WebP or old-style JPEG compression are refused. CMYK becomes RGB as if the inks were ideal. Its profile is not
// applied, so colours are stronger than in print. [NewReader] gives the first page, with a warning if there are more,
// and [Reader.Following] the others. Thumbnails and masks do not count as pages.
//
// A file is written uncompressed, as L8, L16, RGB8, RGBA8, RGBA16 or RGBA32F, with straight alpha.
package tiff
