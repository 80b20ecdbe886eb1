package png

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
	"github.com/texkiln/texkiln/texture"
)

const (
	signature = "\x89PNG\r\n\x1a\n"
	endChunk  = "\x00\x00\x00\x00IEND\xae\x42\x60\x82"

	chunkHeadBytes = 8 // length and type
	crcBytes       = 4
)

// errNoChunk says that the file ends, or holds junk, where a chunk should start.
var errNoChunk = errors.New("no chunk")

// A chunkType is four letters.
type chunkType [4]byte

func (t chunkType) String() string      { return string(t[:]) }
func (t chunkType) is(name string) bool { return string(t[:]) == name }
func (t chunkType) ancillary() bool     { return t[0]&0x20 != 0 }

// parseChunkHead returns a chunk's type and length, if head can start one.
func parseChunkHead(head []byte) (kind chunkType, length int64, ok bool) {
	kind = chunkType(head[4:chunkHeadBytes])
	for _, c := range kind {
		if c|0x20 < 'a' || c|0x20 > 'z' {
			return kind, 0, false
		}
	}
	return kind, int64(binary.BigEndian.Uint32(head)), true
}

// checkChunkFits refuses a chunk that needs more than the bytes after its head.
func checkChunkFits(kind chunkType, length, remain int64) error {
	if length+crcBytes > remain {
		return texture.Invalidf("the file is cut short: chunk %v needs %d bytes but %d remain", kind, length+crcBytes, remain)
	}
	return nil
}

// A chunkReader walks through a file's chunks and checks their CRCs.
type chunkReader struct {
	in     *bufio.Reader
	remain int64 // bytes of the file not yet taken from in

	kind chunkType
	left int64 // bytes of this chunk's data not yet read
	crc  uint32

	quirks quirk.List
}

// take returns the next n bytes, which the file's length has promised. They
// last until the next call.
func (c *chunkReader) take(n int) ([]byte, error) {
	b, err := c.in.Peek(n)
	if errors.Is(err, io.EOF) {
		return nil, texture.Invalidf("the file is cut short: it ends %d bytes before its stated size", c.remain-int64(len(b)))
	} else if err != nil {
		return nil, err
	}
	c.remain -= int64(n)
	_, err = c.in.Discard(n)
	return b, err
}

// open starts the next chunk.
func (c *chunkReader) open() error {
	if c.remain < chunkHeadBytes {
		return errNoChunk
	}
	head, err := c.take(chunkHeadBytes)
	if err != nil {
		return err
	}
	var ok bool
	if c.kind, c.left, ok = parseChunkHead(head); !ok {
		return errNoChunk
	}
	c.crc = crc32.ChecksumIEEE(head[4:])
	err = checkChunkFits(c.kind, c.left, c.remain)
	if err != nil && !c.kind.is("IDAT") {
		return errNoChunk
	}
	return err
}

// read returns from 1 to limit bytes of the chunk's data, of which some must be left.
func (c *chunkReader) read(limit int) ([]byte, error) {
	ready := c.in.Buffered()
	if ready == 0 {
		ready = c.in.Size()
	}
	b, err := c.take(int(min(c.left, int64(limit), int64(ready))))
	c.left -= int64(len(b))
	c.crc = crc32.Update(c.crc, crc32.IEEETable, b)
	return b, err
}

// finish appends the rest of the chunk's data to dst, as far as its capacity
// goes, and checks the CRC. A bad one is an error only if the pixels depend on the chunk.
func (c *chunkReader) finish(dst []byte) (data []byte, intact bool, err error) {
	for c.left > 0 {
		b, err := c.read(c.in.Size())
		if err != nil {
			return nil, false, err
		}
		dst = append(dst, b[:min(len(b), cap(dst)-len(dst))]...)
	}
	b, err := c.take(crcBytes)
	if err != nil {
		return nil, false, err
	}
	switch stored := binary.BigEndian.Uint32(b); {
	case stored == c.crc:
		return dst, true, nil
	case c.kind.ancillary() && !c.kind.is("tRNS") || c.kind.is("IEND"):
		c.quirks.Add(quirk.DamagedOptionalChunk)
		return nil, false, nil
	default:
		return nil, false, texture.Invalidf("chunk %v is damaged: its CRC is %08x but should be %08x", c.kind, c.crc, stored)
	}
}

// nextImageChunk finishes an IDAT chunk and opens the next. If there is none it
// returns io.EOF, having read to the end of the file.
func (c *chunkReader) nextImageChunk() error {
	for between := false; ; between = true {
		if _, _, err := c.finish(nil); err != nil {
			return err
		}
		if c.kind.is("IEND") {
			if c.remain > 0 {
				c.quirks.Add(quirk.BytesAfterIEND)
			}
			return io.EOF
		}
		if err := c.open(); errors.Is(err, errNoChunk) {
			c.quirks.Add(quirk.NoIEND)
			return io.EOF
		} else if err != nil {
			return err
		}
		if c.kind.is("tRNS") {
			c.quirks.Add(quirk.LateTransparency)
		}
		if c.kind.is("IDAT") {
			if between {
				c.quirks.Add(quirk.ChunksBetweenData)
			}
			return nil
		}
	}
}

// checkEnd refuses a file that is cut inside an IDAT chunk, from the heads of
// the chunks at offset and after. It reports whether the file has an IEND.
func checkEnd(r *io.SectionReader, offset int64) (hasEnd bool, err error) {
	var buf [len(endChunk)]byte
	if n, _ := r.ReadAt(buf[:], r.Size()-int64(len(buf))); string(buf[:n]) == endChunk {
		return true, nil
	}
	// Small chunks share one read, and large ones are stepped over.
	heads := bufio.NewReaderSize(io.NewSectionReader(r, offset, r.Size()-offset), 1024)
	for {
		head, _ := heads.Peek(chunkHeadBytes) // reading the pixels meets any error again
		if len(head) < chunkHeadBytes {
			return false, nil
		}
		kind, length, ok := parseChunkHead(head)
		if !ok || kind.is("IEND") {
			return ok, nil
		}
		if err := checkChunkFits(kind, length, r.Size()-offset-chunkHeadBytes); err != nil && kind.is("IDAT") {
			return false, err
		}
		step := chunkHeadBytes + length + crcBytes
		if offset += step; step <= int64(heads.Buffered()) {
			_, _ = heads.Discard(int(step)) // cannot fail on buffered bytes
		} else {
			heads.Reset(io.NewSectionReader(r, offset, max(r.Size()-offset, 0)))
		}
	}
}

// findEnd returns the length of a file that is arriving: up to IEND, or to what is no chunk.
func findEnd(r *io.SectionReader) int64 {
	in := raster.NewWindow(r, int64(len(signature)))
	for in.Fill(chunkHeadBytes) {
		kind, length, ok := parseChunkHead(in.Data)
		if !ok {
			break
		}
		if in.Skip(chunkHeadBytes + length + crcBytes); kind.is("IEND") {
			break
		}
	}
	return raster.Length(r, in.Offset())
}
