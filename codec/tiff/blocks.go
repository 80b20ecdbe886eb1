package tiff

import (
	"bufio"
	"cmp"
	oldlzw "compress/lzw"
	"context"
	"errors"
	"io"

	"github.com/klauspost/compress/zlib"
	"golang.org/x/image/ccitt"
	"golang.org/x/image/tiff/lzw"

	"github.com/texkiln/texkiln/codec/internal/ifd"
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/jpeg"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/texture"
)

// A grid is the strips or tiles that hold a picture. Both are called blocks here.
type grid struct {
	file                 *io.SectionReader
	watched              raster.Watched // the same, for the decompressors
	name                 string         // of a block
	width, height        int            // of a block
	across, down, planes int
	pitch                int // the bytes in a row of a block
	lastHeight           int // the rows that count in the lowest blocks
	fullHeight           int // the rows that a block may hold, with its padding
	offsets, sizes       []int64
	header               *header
	jpegTables           []byte
	scheme               scheme
	fillOrder            ccitt.Order
}

// A scheme is a kind of compression.
type scheme struct {
	ratio    int64 // the most bytes that one can stand for
	open     func(s *stream, g *grid, rows int) (io.Reader, error)
	ending   ending
	predicts bool // the predictor field applies
	// decodesColour says that the scheme, which is JPEG, undoes YCbCr and its subsampling itself.
	decodesColour bool
}

// An ending is what a scheme puts after the rows of a block.
type ending uint8

const (
	unchecked ending = iota
	noBytes          // nothing may follow
	endCode
	checksum
)

const uncompressed, group3, group4 = 1, 3, 4

var schemes = map[int]scheme{
	uncompressed: {ratio: 1, open: openPlain},
	group3:       {ratio: 1 << 15, open: openFax(ccitt.Group3)},
	group4:       {ratio: 1 << 15, open: openFax(ccitt.Group4), ending: endCode},
	5:            {ratio: 1 << 12, open: openLZW, ending: endCode, predicts: true},
	7:            {ratio: 1 << 13, open: openJPEG, decodesColour: true},
	8:            {ratio: raster.DeflateRatio, open: openDeflate, ending: checksum, predicts: true},
	32773:        {ratio: 64, open: openPackBits, ending: noBytes},
	32946:        {ratio: raster.DeflateRatio, open: openDeflate, ending: checksum, predicts: true},
}

var otherSchemes = map[int]string{2: "modified Huffman", 6: "old-style JPEG", 34925: "LZMA", 50000: "Zstandard", 50001: "WebP"}

func findScheme(d *ifd.Directory) (scheme, error) {
	number := d.Value(tagCompression, uncompressed)
	s, known := schemes[number]
	switch fax := number == group3 || number == group4; {
	case otherSchemes[number] != "":
		return s, texture.Unsupportedf("a TIFF with %s compression is not supported", otherSchemes[number])
	case !known:
		return s, texture.Unsupportedf("TIFF compression %d is not supported", number)
	case number == group3 && d.Value(tagT4Options, 0) != 0:
		return s, texture.Unsupportedf("the options of Group 3 compression are not supported")
	case !fax && d.Value(tagFillOrder, 1) == 2:
		return s, texture.Unsupportedf("reversed bits are supported only with fax compression")
	}
	return s, nil
}

// readGrid finds the blocks of a picture that is within the limits, and checks that the file holds them.
func readGrid(r *io.SectionReader, d *ifd.Directory, h *header, s scheme) (*grid, error) {
	g := &grid{file: r, watched: raster.Watched{File: r}, header: h, scheme: s, name: "strip", width: h.width, planes: 1}
	g.fullHeight = cmp.Or(d.Value(tagRowsPerStrip, 0), h.height)
	g.height = min(g.fullHeight, h.height)
	offsets, sizes := tagStripOffsets, tagStripSizes
	if width := d.Value(tagTileWidth, 0); width > 0 {
		g.name, g.width, g.height = "tile", width, d.Value(tagTileHeight, 0)
		if d.Values(tagTileOffsets, 1) != nil { // before TIFF 6.0, tiles were listed as strips
			offsets, sizes = tagTileOffsets, tagTileSizes
		}
		g.fullHeight = g.height
		const least, usual = 8, 4096
		if min(g.width, g.height) < least || g.width > max(2*h.width, usual) {
			return nil, texture.Invalidf("tiles of %dx%d do not suit a picture of %dx%d", g.width, g.height, h.width, h.height)
		}
	}
	if h.planar {
		g.planes = h.samples
	}
	if d.Value(tagFillOrder, 1) != 2 {
		g.fillOrder = ccitt.MSB
	}
	g.across, g.down = (h.width-1)/g.width+1, (h.height-1)/g.height+1
	g.lastHeight = h.height - (g.down-1)*g.height
	g.pitch = raster.Count((int64(g.width)*int64(h.perTexel()*h.bits) + 7) / 8)
	count := raster.Count(int64(g.across) * int64(g.down) * int64(g.planes))
	if s.decodesColour {
		g.jpegTables = d.Bytes(tagJPEGTables, 1<<16)
	}
	if g.offsets, g.sizes = d.Values(offsets, count), d.Values(sizes, count); d.Err() != nil {
		return nil, d.Err()
	}
	if listed := min(len(g.offsets), len(g.sizes)); listed < count {
		return nil, texture.Invalidf("the picture needs %d %ss, but the directory lists %d", count, g.name, listed)
	}
	return g, g.checkSizes()
}

func (g *grid) checkSizes() error {
	var total int64
	for i := range g.offsets {
		size, need := g.sizes[i], g.storedBytes(g.rows(i))
		if remain := raster.Remain(g.file, g.offsets[i], size); size > remain {
			return texture.Invalidf("the file is cut short: %s %d needs %d bytes but %d remain", g.name, i, size, remain)
		}
		if (need-1)/g.scheme.ratio >= size {
			return texture.Invalidf("%s %d needs %d bytes, more than its %d stored ones can hold", g.name, i, need, size)
		}
		total += size
	}
	if total > g.file.Size() {
		return texture.Invalidf("the %ss overlap: they have %d bytes in a file of %d", g.name, total, g.file.Size())
	}
	return nil
}

// storedBytes returns the size of some rows of a block, before compression.
func (g *grid) storedBytes(rows int) int64 {
	if c := g.header.chroma; c.subsampled() {
		return c.storedBytes(g.width, rows)
	}
	return int64(g.pitch) * int64(rows)
}

// rows returns how many rows of a block lie in the picture.
func (g *grid) rows(block int) int {
	if block/g.across%g.down == g.down-1 {
		return g.lastHeight
	}
	return g.height
}

// A stream decompresses one block after another.
type stream struct {
	grid     *grid
	block    int
	left     int // rows
	in       bufio.Reader
	out      io.Reader
	inflater io.Reader
	picture  *jpeg.Reader
	whole    []byte // a block of JPEG, or a row of groups that share their chroma
	quirks   *quirk.List
}

func (s *stream) open(g *grid, block int) (err error) {
	s.grid, s.block, s.left = g, block, g.rows(block)
	s.in.Reset(io.NewSectionReader(&g.watched, g.offsets[block], g.sizes[block]))
	s.out, err = g.scheme.open(s, g, s.left)
	return s.explain(err)
}

// readRow fills dst with the next row. After a block's last, it checks the ending.
func (s *stream) readRow(ctx context.Context, dst []byte) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	var err error
	if s.grid.header.chroma.subsampled() {
		err = s.ungroup(dst)
	} else {
		_, err = io.ReadFull(s.out, dst)
	}
	if s.left--; err == nil && s.left == 0 && s.grid.scheme.ending != unchecked {
		return s.finish(ctx)
	}
	return s.explain(err)
}

// finish reads what follows the rows that count. Damage that still decompresses
// shows only there: in the checksum, or else in the length.
func (s *stream) finish(ctx context.Context) error {
	// Where an end code is missing, the bytes that align a block decompress to a few more.
	const step, stray = 1 << 20, 4
	g := s.grid
	padding := g.storedBytes(g.fullHeight) - g.storedBytes(g.rows(s.block))
	var surplus int64
	var err error
	for err == nil {
		if err := ctx.Err(); err != nil {
			return err
		}
		var n int64
		n, err = io.CopyN(io.Discard, s.out, step)
		surplus += n
	}
	ended, cut := errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF)
	if surplus >= padding {
		surplus -= padding
	}
	switch ending := g.scheme.ending; {
	case ending == checksum && !cut && !ended:
		return s.explain(err)
	case ended && (surplus == 0 || ending == checksum):
	case !ended && surplus <= stray:
		s.quirks.Add(quirk.NoEnding)
	default:
		return s.explain(errors.New("it does not decompress to the size of its rows"))
	}
	return s.explain(nil)
}

func (s *stream) explain(err error) error { return s.grid.watched.Explain(err, s.grid.name, s.block) }

func openPlain(s *stream, _ *grid, _ int) (io.Reader, error) { return &s.in, nil }

func openLZW(s *stream, _ *grid, _ int) (io.Reader, error) {
	// Every block starts with the code that clears the table. Before TIFF 5.0, codes were packed as in a GIF.
	if head, _ := s.in.Peek(2); len(head) == 2 && head[0] == 0 && head[1]&1 == 1 {
		return oldlzw.NewReader(&s.in, oldlzw.LSB, 8), nil
	}
	return lzw.NewReader(&s.in, lzw.MSB, 8), nil
}

func openPackBits(s *stream, _ *grid, _ int) (io.Reader, error) { return &packBits{in: &s.in}, nil }

func openDeflate(s *stream, _ *grid, _ int) (io.Reader, error) {
	if z, ok := s.inflater.(zlib.Resetter); ok {
		return s.inflater, z.Reset(&s.in, nil)
	}
	z, err := zlib.NewReader(&s.in)
	if err == nil {
		s.inflater = z
	}
	return z, err
}

func openFax(group ccitt.SubFormat) func(*stream, *grid, int) (io.Reader, error) {
	return func(s *stream, g *grid, rows int) (io.Reader, error) {
		if g.name == "tile" {
			rows = g.height
		}
		// TIFF stores the runs that a fax calls white as zeros.
		return ccitt.NewReader(&s.in, g.fillOrder, group, g.width, rows, &ccitt.Options{Invert: true}), nil
	}
}

// packBits expands packets. Each starts with a signed byte n: n+1 bytes follow
// it, or if it is negative, one that stands for 1-n.
type packBits struct {
	in     *bufio.Reader
	packet [128]byte
	left   []byte
}

func (p *packBits) Read(dst []byte) (int, error) {
	for len(p.left) == 0 {
		head, err := p.in.ReadByte()
		switch n := int(int8(head)); {
		case err != nil || n == -128:
		case n >= 0:
			p.left = p.packet[:n+1]
			_, err = io.ReadFull(p.in, p.left)
		default:
			p.left = p.packet[:1-n]
			p.left[0], err = p.in.ReadByte()
			raster.Repeat(p.left[1:], p.left[:1])
		}
		if err != nil {
			return 0, err
		}
	}
	n := copy(dst, p.left)
	p.left = p.left[n:]
	return n, nil
}
