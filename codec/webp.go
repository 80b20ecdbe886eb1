package codec

import (
	"cmp"
	"encoding/binary"
	"image"
	"image/color"
	"io"
	"math"

	"golang.org/x/image/webp"

	"github.com/texkiln/texkiln/codec/internal/ifd"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/colorspace"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// lossyDensity is more texels than a byte of a lossy picture's first partition can
// give modes to. A lossless picture has no such bound: one colour takes a few bytes at any size.
const lossyDensity = 1 << 11

func matchWebP(head []byte) bool { return hasPrefix(head, "RIFF????WEBP") }

func openWebP(r *io.SectionReader, opts texture.ReadOptions) (source, error) {
	src := &imageReader{file: r, orientation: 1, decode: webp.Decode, readRow: webpRow}
	modeBytes, err := src.readChunks()
	if err != nil {
		return nil, err
	}
	c, err := guard(r, webp.DecodeConfig)
	if err != nil {
		return nil, err
	}
	if src.desc = raster.Picture(pixel.RGBA8, c.Width, c.Height); c.ColorModel == color.YCbCrModel {
		src.desc.Format = pixel.RGBX8
	}
	if err := opts.Limits.Check(src.desc); err != nil {
		return nil, err
	}
	// Beside its texels, the decoder may hold half as much again in packed indices,
	// or in the planes of a lossy picture, and the file itself.
	src.memory = src.desc.Bytes()*7/4 + min(r.Size(), math.MaxUint32)
	if c.ColorModel == color.YCbCrModel && modeBytes != math.MaxInt64 {
		src.memory -= src.desc.Bytes()
	}
	return src, raster.CheckDensity(src.desc, modeBytes, lossyDensity)
}

// readChunks checks that a WebP is whole, and finds its orientation and profile. It returns
// the size of the first partition, which is endless if the picture is lossless.
func (src *imageReader) readChunks() (modeBytes int64, err error) {
	modeBytes = math.MaxInt64
	const headSize, firstAt, mostChunks = 8, 12, 64
	var head [headSize]byte
	sizeAt := func(at int64) (int64, error) {
		if err := raster.ReadPart(src.file, "a chunk's header", head[:], at); err != nil {
			return 0, err
		}
		size := int64(binary.LittleEndian.Uint32(head[4:]))
		return size, raster.Need(src.file, "the picture", at+headSize, size)
	}
	end, err := sizeAt(0)
	for at, n := int64(firstAt), 0; err == nil && at < end && n < mostChunks; n++ {
		var size int64
		size, err = sizeAt(at)
		switch at += headSize; string(head[:4]) {
		case "VP8 ":
			err = cmp.Or(err, raster.ReadPart(src.file, "the frame's header", head[:4], at))
			modeBytes = min(int64(binary.LittleEndian.Uint32(head[:])&0xFFFFFF>>5), size)
		case "ANIM":
			err = texture.Unsupportedf("an animated WebP is not supported")
		case "ICCP":
			if err == nil {
				src.profile = make([]byte, min(size, colorspace.MaxProfile))
				err = raster.ReadAt(src.file, src.profile, at)
			}
		case "EXIF":
			if err == nil && size >= headSize {
				src.orientation, err = exifOrientation(src.file, at, size)
			}
		}
		at += size + size%2
	}
	return modeBytes, err
}

func exifOrientation(r io.ReaderAt, at, size int64) (int, error) {
	// Some writers keep the prefix that the data has in a JPEG.
	var prefix [len("Exif\x00\x00")]byte
	if err := raster.ReadAt(r, prefix[:], at); err != nil {
		return 0, err
	}
	if hasPrefix(prefix[:], "Exif") {
		at, size = at+int64(len(prefix)), size-int64(len(prefix))
	}
	return ifd.Orientation(io.NewSectionReader(r, at, size))
}

func webpRow(dst []byte, img image.Image, y int) {
	switch img := img.(type) {
	case *image.NRGBA:
		copy(dst, img.Pix[img.PixOffset(0, y):])
	case *image.YCbCr:
		studioRow(dst, &image.NYCbCrA{YCbCr: *img}, y)
	case *image.NYCbCrA:
		studioRow(dst, img, y)
	}
}

// studioRow converts a row of a lossy WebP, whose black is at 16 and white at 235.
// Package image would take it for JPEG's 0 and 255, and wash the colours out.
func studioRow(dst []byte, img *image.NYCbCrA, y int) {
	// As in libwebp, chroma is 3/4 of the nearest sample and 1/4 of the next, on each axis.
	next := func(i, n int) int { return min(max(i/2+i%2*2-1, 0), (n-1)/2) }
	width := img.Rect.Dx()
	near, far := y/2*img.CStride, next(y, img.Rect.Dy())*img.CStride
	clamp := func(v int) byte { return byte(min(max(v>>16, 0), 255)) }
	for x, luma := range img.Y[y*img.YStride:][:width] {
		i, j := x/2, next(x, width)
		chroma := func(c []byte) int {
			return (9*int(c[near+i])+3*int(c[near+j])+3*int(c[far+i])+int(c[far+j])+8)>>4 - 128
		}
		l, u, v := 76309*(int(luma)-16)+1<<15, chroma(img.Cb), chroma(img.Cr)
		texel := [4]byte{clamp(l + 104597*v), clamp(l - 25675*u - 53279*v), clamp(l + 132201*u), 255}
		if img.A != nil {
			texel[3] = img.A[y*img.AStride+x]
		}
		*(*[4]byte)(dst[4*x:]) = texel
	}
}
