package exr

import (
	"bytes"
	"errors"
	"image"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// A scheme is a kind of compression.
type scheme struct {
	name   string
	lines  int   // in a chunk that is not a tile
	ratio  int64 // the most bytes that one can stand for; zero if the scheme is not read
	expand func(d *decoder, src []byte) error
}

const zipCompression = 3

var schemes = [...]scheme{
	{"no", 1, 1, nil},
	{"RLE", 1, runRatio, (*decoder).expandRLE},
	{"ZIPS", 1, raster.DeflateRatio, (*decoder).expandZIP},
	zipCompression: {"ZIP", 16, raster.DeflateRatio, (*decoder).expandZIP},
	{"PIZ", 32, 512, (*decoder).expandPIZ},
	{"PXR24", 16, raster.DeflateRatio * 4 / 3, (*decoder).expandPXR24},
	{"B44", 32, 11, (*decoder).expandB44},
	{"B44A", 32, 11, (*decoder).expandB44},
	{"DWAA", 32, 1 << 17, (*decoder).expandDWA},
	{"DWAB", 256, 1 << 17, (*decoder).expandDWA},
	{name: "HTJ2K"}, {name: "HTJ2K"},
}

var (
	errShort = errors.New("it ends too soon")
	errSize  = errors.New("it does not decompress to the size of its rows")
)

// A plane is the values of one channel in a chunk.
type plane struct {
	*channel
	width, height int
	wanted        bool
	rows          [][]byte // which a scheme sets if the plane is wanted
}

func (p *plane) pitch() int { return p.width * p.kind.size() }
func (p *plane) bytes() int { return p.pitch() * p.height }

// take makes the first bytes of data the plane's rows, and returns the others.
func (p *plane) take(data []byte) []byte {
	for range p.height {
		p.rows, data = append(p.rows, data[:p.pitch()]), data[p.pitch():]
	}
	return data
}

// A decoder expands one chunk after another. It keeps its memory from one to the next.
type decoder struct {
	box    image.Rectangle
	planes []plane
	plain  int // the bytes in all planes

	borrowed []*[]byte
	deflated bytes.Reader
	inflater io.Reader
	huffman  *huffman
	values   *valueTable
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

// slack is the room after every buffer, for loops that go on to the end of a word or a vector.
const slack = 256

// buffer returns bytes that last until the chunk is done.
func (d *decoder) buffer(n int) ([]byte, error) {
	b, err := alloc.Borrow(n + slack)
	if err != nil {
		return nil, err
	}
	d.borrowed = append(d.borrowed, b)
	return (*b)[:n], nil
}

func (d *decoder) release() {
	for _, b := range d.borrowed {
		alloc.Return(b)
	}
	clear(d.borrowed)
	d.borrowed = d.borrowed[:0]
	decoders.Put(d)
}

// A picture is the channels that are wanted of a part.
type picture struct {
	*part
	layout
	file *io.SectionReader
}

// decode puts the texels of a chunk into dst, which starts at its corner, or is nil.
func (p *picture) decode(l *level, chunk int, dst []byte, pitch int) error {
	start, size, err := p.locate(p.file, l, chunk)
	if err != nil {
		return err
	}
	d := decoders.Get().(*decoder)
	defer d.release()
	d.begin(p, l.box(chunk))
	src, err := d.buffer(int(size))
	if err == nil {
		err = raster.ReadAt(p.file, src, start)
	}
	if err != nil {
		return err
	}
	if len(src) == d.plain { // compression would have gained nothing
		d.takeLines(src)
	} else if err = schemes[p.compression].expand(d, src); errors.Is(err, texture.ErrOutOfMemory) {
		return err
	} else if err != nil {
		return texture.Invalidf("chunk %d is damaged: %v", chunk, err)
	}
	if dst == nil {
		return nil
	}
	return d.deliver(p.layout, dst, pitch)
}

func (d *decoder) begin(p *picture, box image.Rectangle) {
	d.box, d.plain = box, 0
	d.planes = slices.Grow(d.planes[:0], len(p.channels))[:len(p.channels)]
	for i := range d.planes {
		size := p.channels[i].samples(box)
		d.planes[i] = plane{&p.channels[i], size.X, size.Y, slices.Contains(p.sources, i), d.planes[i].rows[:0]}
		d.plain += d.planes[i].bytes()
	}
}

// lines yields the planes in the order of an uncompressed chunk: a row of each in turn.
func (d *decoder) lines(yield func(*plane) bool) {
	for y := d.box.Min.Y; y < d.box.Max.Y; y++ {
		for i := range d.planes {
			if p := &d.planes[i]; (p.step.Y == 1 || y%p.step.Y == 0) && !yield(p) {
				return
			}
		}
	}
}

func (d *decoder) takeLines(data []byte) {
	for p := range d.lines {
		p.rows, data = append(p.rows, data[:p.pitch()]), data[p.pitch():]
	}
}

// ones has the value 1 in each type.
var ones = [...]string{unsigned: "\x01\x00\x00\x00", half: "\x00\x3C", float: "\x00\x00\x80\x3F"}

// deliver makes texels of the planes. Chroma, which has a value for each square of
// four texels, fills the left half of every second row.
func (d *decoder) deliver(l layout, dst []byte, pitch int) error {
	width, size := d.box.Dx(), l.kind.size()
	spare, err := d.buffer(4 * width * size)
	if err != nil {
		return err
	}
	clear(spare)
	var rows [4][]byte
	for c := range rows {
		rows[c] = spare[c*width*size:][:width*size]
	}
	raster.Repeat(rows[3], []byte(ones[l.kind]))
	for y := range d.box.Dy() {
		for c, i := range l.sources {
			if i == absent {
				continue
			}
			switch p := &d.planes[i]; {
			case !p.subsampled() && p.kind == l.kind:
				rows[c] = p.rows[y]
			case (d.box.Min.Y+y)%p.step.Y == 0:
				toFloats(rows[c], p.rows[y/p.step.Y], p.kind)
			}
		}
		if !interleave([2]int{len(l.sources), size}, dst[y*pitch:], rows[0], rows[1], rows[2], rows[3], width) {
			copy(dst[y*pitch:], rows[0])
		}
	}
	return nil
}

func toFloats(dst, src []byte, kind sampleType) {
	switch kind {
	case half:
		halvesToFloats(dst, src, len(src)/2)
	case float:
		copy(dst, src)
	case unsigned:
		for i := 0; i < len(src); i += 4 {
			le.PutUint32(dst[i:], math.Float32bits(float32(le.Uint32(src[i:]))))
		}
	}
}
