package png

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"math/rand/v2"
	"slices"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(2083, 1996)) }

func chunk(kind string, data ...byte) []byte {
	b := append(append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), kind...), data...)
	return binary.BigEndian.AppendUint32(b, crc32.ChecksumIEEE(b[4:]))
}

func ihdr(width, height int, colour, depth, interlace byte) []byte {
	size := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(width)), uint32(height))
	return chunk("IHDR", append(size, depth, colour, 0, 0, interlace)...)
}

func deflate(data []byte, level int) []byte {
	var b bytes.Buffer
	w, _ := zlib.NewWriterLevel(&b, level)
	_, _ = w.Write(data) // a Buffer does not fail
	_ = w.Close()
	return b.Bytes()
}

func join(chunks ...[]byte) []byte { return append([]byte(signature), slices.Concat(chunks...)...) }

// A sample is a file in parts.
type sample struct {
	head []byte // the chunks before IDAT
	rows []byte
}

// randomSample makes rows of noise under random filters. Any bytes are a valid
// picture, and an independent decoder says which.
func randomSample(rng *rand.Rand, l layout, width, height int, interlace byte, transparent bool) sample {
	noise := func(n int) []byte {
		b := make([]byte, n)
		for i := range b {
			b[i] = byte(rng.Uint32())
		}
		return b
	}
	s := sample{head: ihdr(width, height, l.colour, l.depth, interlace)}
	if l.colour == indexed {
		s.head = append(s.head, chunk("PLTE", noise(3<<l.depth)...)...)
	}
	filters := []int{1, 5, 5}[rng.IntN(3)]
	h := header{width: width, height: height, interlaced: interlace == 1}
	for _, p := range h.passes() {
		for range p.height {
			s.rows = append(append(s.rows, byte(rng.IntN(filters))), noise(int(l.rowBytes(p.width)))...)
		}
	}
	if transparent && l.colour == indexed {
		s.head = append(s.head, chunk("tRNS", noise(1+rng.IntN(1<<l.depth))...)...)
	} else if transparent && l.channels%2 == 1 {
		key := s.rows[1:][:l.unit()] // the first pixel, which no filter changes
		if l.depth <= 8 {
			key = nil
			for _, v := range s.rows[1:][:l.channels] {
				key = append(key, 0, v>>(8-l.depth))
			}
		}
		s.head = append(s.head, chunk("tRNS", key...)...)
	}
	return s
}

// file splits the data over IDAT chunks of a size.
func (s sample) file(chunkBytes int) []byte {
	chunks := [][]byte{s.head}
	for part := range slices.Chunk(storeOnly(s.rows), chunkBytes) {
		chunks = append(chunks, chunk("IDAT", part...))
	}
	return join(append(chunks, chunk("IEND"))...)
}

// storeOnly wraps data in zlib's stored blocks, without the cost of making a compressor.
func storeOnly(data []byte) []byte {
	b := []byte{0x78, 0x01}
	for part := range slices.Chunk(data, 0xFFFF) {
		n := uint32(len(part))
		b = append(binary.LittleEndian.AppendUint32(append(b, 0), n|^n<<16), part...)
	}
	return binary.BigEndian.AppendUint32(append(b, 1, 0, 0, 0xFF, 0xFF), adler32.Checksum(data))
}
