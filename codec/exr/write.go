package exr

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"io"
	"math"
	"sync"

	"github.com/klauspost/compress/zlib"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// deflateLevel is the last whose gain on predicted floats is worth its time.
const deflateLevel = 3

// Nearest returns the format that loses least of f among those that [Encode] takes:
// one, two or four halves or floats.
func Nearest(f pixel.Format) pixel.Format {
	l := layout{kind: half, sources: make([]int, 4)}
	// A half holds integers of 11 bits.
	if bits := f.MostBits(); bits > 16 || bits > 11 && !f.IsFloat() {
		l.kind = float
	}
	if info := f.Info(); f.IsFloat() && info.Channels[2].Kind == pixel.Absent && !f.HasAlpha() {
		l.sources = l.sources[:2]
		if info.Channels[1].Kind == pixel.Absent {
			l.sources = l.sources[:1]
		}
	}
	return l.format()
}

// Encode writes the first slice of level 0 of item 0. Alpha is left out if it is 1
// everywhere. OpenEXR has no straight alpha, so colour is multiplied by it unless it has been,
// or the texture's notes call it data or normals.
func Encode(w io.Writer, t *texture.Texture) error { return EncodeContext(context.Background(), w, t) }

// EncodeContext is [Encode] on the threads of a context, and fails soon after that ends.
func EncodeContext(ctx context.Context, w io.Writer, t *texture.Texture) error {
	s, err := raster.Top(t, "OpenEXR", Nearest)
	if err != nil {
		return err
	}
	// The fourth channel of data is no coverage, and multiplying by it would lose the other three.
	s.Premultiplied = s.Premultiplied || t.Notes.Kind == recipe.Data || t.Notes.Kind == recipe.NormalMap
	e := newEncoder(s)
	lines := schemes[zipCompression].lines
	// The table comes before the chunks and a stream cannot seek, so they are held.
	chunks := make([][]byte, (s.Height-1)/lines+1)
	err = work.Each(ctx, min(work.Threads(ctx, 0), len(chunks)), len(chunks), func(_ *work.Worker, i int) (err error) {
		chunks[i], err = e.chunk(i*lines, min(lines, s.Height-i*lines))
		return err
	})
	if err != nil {
		return err
	}
	head := e.header()
	offset := uint64(len(head) + 8*len(chunks))
	for _, chunk := range chunks {
		head, offset = le.AppendUint64(head, offset), offset+uint64(len(chunk))
	}
	return raster.WriteAll(w, append([][]byte{head}, chunks...)...)
}

type encoder struct {
	texture.Surface
	kind     sampleType
	perTexel int
	stored   []int // the channels of a texel, in the order of their names
}

func newEncoder(s texture.Surface) *encoder {
	e := &encoder{Surface: s, kind: half}
	if s.Format.MostBits() > 16 {
		e.kind = float
	}
	e.perTexel = s.Format.Pitch(1) / e.kind.size()
	if e.stored = []int{3, 2, 1, 0}[4-e.perTexel:]; e.perTexel == 4 && e.opaque() {
		e.stored = e.stored[1:]
	}
	return e
}

func (e *encoder) opaque() bool {
	one := ones[e.kind]
	for at := 3 * len(one); at < e.SlicePitch; at += 4 * len(one) {
		if string(e.Pix[at:at+len(one)]) != one {
			return false
		}
	}
	return true
}

func (e *encoder) header() []byte {
	words := func(values ...uint32) []byte {
		b, _ := binary.Append(nil, le, values)
		return b
	}
	var channels []byte
	for _, c := range e.stored {
		channels = append(append(channels, "RGBA"[c], 0), words(uint32(e.kind), 0, 1, 1)...)
	}
	box, one := words(0, 0, uint32(e.Width-1), uint32(e.Height-1)), words(math.Float32bits(1))
	head := le.AppendUint32([]byte(magic), fileVersion)
	for _, a := range []struct {
		name, kind string
		value      []byte
	}{
		{"channels", "chlist", append(channels, 0)},
		{"compression", "compression", []byte{zipCompression}},
		{"dataWindow", "box2i", box},
		{"displayWindow", "box2i", box},
		{"lineOrder", "lineOrder", []byte{0}},
		{"pixelAspectRatio", "float", one},
		{"screenWindowCenter", "v2f", words(0, 0)},
		{"screenWindowWidth", "float", one},
	} {
		head = append(head, a.name+"\x00"+a.kind+"\x00"...)
		head = append(le.AppendUint32(head, uint32(len(a.value))), a.value...)
	}
	return append(head, 0)
}

// A deflater is a compressor and its output.
type deflater struct {
	*zlib.Writer
	out bytes.Buffer
}

var deflaters sync.Pool

// chunk returns some rows as the file stores them, with the fields before them.
func (e *encoder) chunk(y, rows int) ([]byte, error) {
	pitch := e.Width * e.kind.size()
	size := rows * len(e.stored) * pitch
	scratch, err := alloc.Borrow(3*(size+slack) + 4*pitch)
	if err != nil {
		return nil, err
	}
	defer alloc.Return(scratch)
	plain, parted, predicted, planes := (*scratch)[:0], (*scratch)[size+slack:], (*scratch)[2*(size+slack):], (*scratch)[3*(size+slack):]
	for i := range rows {
		e.separate(planes, e.Row(y+i, 0))
		for _, c := range e.stored {
			plain = append(plain, planes[c*pitch:][:pitch]...)
		}
	}
	parted[0] = 128 // so that the first byte is stored as it is
	partBytes(parted[1:], parted[1+size/2:], plain, size/2)
	subtractBytes(predicted, parted[1:], parted, (size+3)/4)

	z, _ := deflaters.Get().(*deflater)
	if z == nil {
		z = new(deflater)
		if z.Writer, err = zlib.NewWriterLevel(nil, deflateLevel); err != nil {
			return nil, err
		}
	}
	defer deflaters.Put(z)
	data, err := z.deflate(predicted[:size])
	if err != nil {
		return nil, err
	}
	if len(data) >= size {
		data = plain
	}
	chunk, err := alloc.Dirty(8 + len(data))
	if err != nil {
		return nil, err
	}
	return append(le.AppendUint32(le.AppendUint32(chunk[:0], uint32(y)), uint32(len(data))), data...), nil
}

func (z *deflater) deflate(data []byte) ([]byte, error) {
	z.out.Reset()
	z.Reset(&z.out)
	_, err := z.Write(data)
	err = cmp.Or(err, z.Close())
	return z.out.Bytes(), err
}

// separate makes a plane of each channel of a row.
func (e *encoder) separate(planes, row []byte) {
	size := e.kind.size()
	pitch := e.Width * size
	if e.perTexel < 4 {
		for c := range e.perTexel {
			raster.Spread(planes[c*pitch:][:pitch], size, row[c*size:], e.perTexel*size, size)
		}
		return
	}
	separate, multiply := separateHalves, multiplyHalves
	if e.kind == float {
		separate, multiply = separateFloats, multiplyFloats
	}
	separate(planes, pitch, row, e.Width)
	for c := 0; c < 3 && len(e.stored) == 4 && !e.Premultiplied; c++ {
		multiply(planes[c*pitch:], planes[3*pitch:], e.Width)
	}
}
