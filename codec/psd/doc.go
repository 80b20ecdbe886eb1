// Package psd reads the merged picture of a Photoshop file, PSD or PSB: grey, RGB, indexed or CMYK, at 8, 16 or 32
// bits. The layers are not read.
//
// A file that was saved without Maximize Compatibility is refused, with that advice. Lab, Bitmap and Multichannel are
// refused by name, and so is a merged picture with ZIP compression. Reader.Notes gives the colour profile.
//
//	Mode                                  8 bits        16 bits      32 bits
//	RGB                                   RGBX8, RGBA8  RGBA16       RGBA32F
//	Grayscale; Duotone, without its inks  L8, LA8       L16, RGBA16  RGBA32F
//	Indexed, with its transparent entry   P8, PA8
//	CMYK, as in a TIFF                    RGBX8, RGBA8  RGBA16
//
// Alpha is the first of these:
//
//  1. The layers' transparency, if any texel has some. Photoshop blends such texels with white, which is undone.
//  2. The first extra channel, such as "Alpha 1", unless it is black everywhere. Spot inks do not count.
package psd
