package codec

import (
	"cmp"
	"encoding/binary"
	"image"
	"image/color"
	"image/gif"
	"io"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// gifDensity is more texels to a byte than LZW reaches.
const gifDensity = 1 << 12

func matchGIF(head []byte) bool { return hasPrefix(head, "GIF8?a") }

func openGIF(r *io.SectionReader, opts texture.ReadOptions) (source, error) {
	if raster.IsArriving(r) {
		r = io.NewSectionReader(r, 0, findGIFEnd(r))
	}
	c, err := guard(r, gif.DecodeConfig)
	if err != nil {
		return nil, err
	}
	desc := raster.Picture(pixel.RGBA8, c.Width, c.Height)
	if err := opts.Limits.Check(desc); err != nil {
		return nil, err
	}
	if err := raster.CheckDensity(desc, r.Size(), gifDensity); err != nil {
		return nil, err
	}
	if desc.Bytes() > raster.Trusted {
		err = checkFirstFrame(raster.NewWindow(r, 0))
	}
	// An interlaced frame is held twice.
	src := &imageReader{desc: desc, orientation: 1, file: r, memory: int64(c.Width) * int64(c.Height) * 2, decode: gif.Decode, readRow: gifRows()}
	in := raster.NewWindow(r, 0)
	if skipWithPalette(in, screenSize, screenFlags); skipGIFFrame(in) && nextGIFFrame(in) {
		src.quirks.Add(quirk.Animation)
	}
	return gifReader{src}, cmp.Or(err, in.Err())
}

type gifReader struct{ *imageReader }

// following yields a reader for each later frame, which is not drawn over those before it.
func (g gifReader) following(yield func(source, error) bool) {
	in := raster.NewWindow(g.file, 0)
	skipWithPalette(in, screenSize, screenFlags)
	screenEnd := in.Offset()
	skipGIFFrame(in)
	for start := in.Offset(); skipGIFFrame(in); start = in.Offset() {
		frame := &imageReader{desc: g.desc, orientation: 1, file: g.file, memory: g.memory, readRow: gifRows()}
		// The decoder is shown a file that lacks the frames before this one.
		frame.decode = func(r io.Reader) (image.Image, error) {
			file := r.(*io.SectionReader)
			return gif.Decode(io.MultiReader(io.NewSectionReader(file, 0, screenEnd), io.NewSectionReader(file, start, file.Size()-start)))
		}
		if !yield(frame, nil) {
			return
		}
	}
	if err := in.Err(); err != nil {
		yield(nil, err)
	}
}

// The sizes of the descriptors of the screen and of a frame, and where their flags are.
const screenSize, screenFlags, frameSize, frameFlags = 13, 10, 10, 9

// skipWithPalette passes over a descriptor, and the palette that it may have.
func skipWithPalette(in *raster.Window, size, flagsAt int) {
	if in.Fill(size) && in.Data[flagsAt]&0x80 != 0 {
		size += 6 << (in.Data[flagsAt] & 7)
	}
	in.Skip(int64(size))
}

// nextGIFFrame passes over extensions, and reports whether a frame's descriptor follows.
func nextGIFFrame(in *raster.Window) bool {
	const extensionMark, frameMark = '!', ','
	for in.Fill(1) && in.Data[0] == extensionMark {
		in.Skip(2) // the mark and a label
		eachGIFBlock(in, func([]byte) {})
	}
	return in.Fill(1) && in.Data[0] == frameMark && in.Fill(frameSize)
}

// skipGIFFrame passes over the next frame, and reports whether there is a whole one.
func skipGIFFrame(in *raster.Window) bool {
	if !nextGIFFrame(in) {
		return false
	}
	skipWithPalette(in, frameSize, frameFlags)
	in.Skip(1) // the size of a literal
	return eachGIFBlock(in, func([]byte) {})
}

// findGIFEnd returns the length of a file that is arriving, up to the byte after its last frame.
func findGIFEnd(r *io.SectionReader) int64 {
	in := raster.NewWindow(r, 0)
	for skipWithPalette(in, screenSize, screenFlags); nextGIFFrame(in); {
		skipGIFFrame(in)
	}
	return raster.Length(r, in.Offset()+1)
}

// checkFirstFrame counts the texels of a GIF's first frame. Package gif would fill
// a picture before it found some missing.
func checkFirstFrame(in *raster.Window) error {
	if skipWithPalette(in, screenSize, screenFlags); nextGIFFrame(in) {
		need := int64(binary.LittleEndian.Uint16(in.Data[5:])) * int64(binary.LittleEndian.Uint16(in.Data[7:]))
		if skipWithPalette(in, frameSize, frameFlags); in.Fill(1) {
			codes := &lzwCounter{literalBits: min(uint(in.Data[0]), 8)}
			codes.reset()
			in.Skip(1)
			if eachGIFBlock(in, codes.count) && codes.total == need {
				return nil
			} else if codes.total > need {
				return texture.Invalidf("the first frame holds more than its %d texels", need)
			}
		}
	}
	return cmp.Or(in.Err(), texture.Invalidf("the file is cut short: its first frame lacks some texels"))
}

// eachGIFBlock passes over blocks that each start with their length, and reports
// whether an empty one ends them.
func eachGIFBlock(in *raster.Window, use func([]byte)) bool {
	for in.Fill(1) && in.Fill(1+int(in.Data[0])) {
		block := in.Data[1:][:in.Data[0]]
		if in.Skip(1 + int64(len(block))); len(block) == 0 {
			return true
		}
		use(block)
	}
	return false
}

// An lzwCounter adds up the lengths of the strings that codes stand for, which
// takes one step for a code however long its string is.
type lzwCounter struct {
	literalBits, width uint
	bits, held         uint
	next               uint            // the code that the string before this one will get
	extra              [1 << 12]uint16 // each string's length, less one
	total              int64
	ended              bool
}

func (c *lzwCounter) reset() { c.width, c.next = c.literalBits+1, 1<<c.literalBits+1 }

func (c *lzwCounter) count(data []byte) {
	restart := uint(1) << c.literalBits
	for _, b := range data {
		for c.bits, c.held = c.bits|uint(b)<<c.held, c.held+8; c.held >= c.width; {
			code := c.bits & (1<<c.width - 1)
			c.bits, c.held = c.bits>>c.width, c.held-c.width
			if c.ended = c.ended || code == restart+1 || code > c.next; c.ended {
				return
			}
			if code == restart {
				c.reset()
				continue
			}
			c.total += int64(c.extra[code]) + 1
			if c.next+1 < uint(len(c.extra)) {
				c.next++
				c.extra[c.next] = c.extra[code] + 1
				c.width += c.next >> c.width
			}
		}
	}
}

// gifRows returns the way to the rows of one frame, which may not cover the picture.
func gifRows() func([]byte, image.Image, int) {
	var lookup raster.Convert
	return func(dst []byte, img image.Image, y int) {
		frame := img.(*image.Paletted)
		if lookup == nil {
			colors := make([][4]byte, 256)
			for i, c := range frame.Palette {
				n := color.NRGBAModel.Convert(c).(color.NRGBA)
				colors[i] = [4]byte{n.R, n.G, n.B, n.A}
			}
			lookup = raster.Lookup(1, colors)
		}
		clear(dst)
		if r := frame.Rect; y >= r.Min.Y && y < r.Max.Y {
			lookup(dst[4*r.Min.X:4*r.Max.X], frame.Pix[frame.PixOffset(r.Min.X, y):])
		}
	}
}
