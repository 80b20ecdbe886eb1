package basis

import (
	"context"
	"io"
	"sync"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/internal/alloc"
	"github.com/texkiln/texkiln/texture"
)

// A crc is the register of CRC-16/GENIBUS (section 5.0), which starts as all ones and is inverted at the end.
type crc uint16

const crcStart, crcPolynomial = 0xFFFF, 0x1021

// remainders has that of each byte when it is followed by so many zeros.
var remainders = sync.OnceValue(func() *[16][256]crc {
	tables := new([16][256]crc)
	for b := range 256 {
		c := crc(b << 8)
		for zeros := range tables {
			for range 8 {
				c = c<<1 ^ c>>15*crcPolynomial
			}
			tables[zeros][b] = c
		}
	}
	return tables
})

// add takes in more bytes. Only two in sixteen wait for the register, so the others are looked up side by side.
func (c crc) add(data []byte) crc {
	t := remainders()
	for ; len(data) >= 16; data = data[16:] {
		b := (*[16]byte)(data)
		rest := t[13][b[2]] ^ t[12][b[3]] ^ t[11][b[4]] ^ t[10][b[5]] ^ t[9][b[6]] ^ t[8][b[7]] ^ t[7][b[8]] ^
			t[6][b[9]] ^ t[5][b[10]] ^ t[4][b[11]] ^ t[3][b[12]] ^ t[2][b[13]] ^ t[1][b[14]] ^ t[0][b[15]]
		c = rest ^ t[15][b[0]^byte(c>>8)] ^ t[14][b[1]^byte(c)]
	}
	for _, b := range data {
		c = c<<8 ^ t[0][b^byte(c>>8)]
	}
	return c
}

// check compares the checksum of the bytes so far with the one that the file gives for a part.
func (c crc) check(part string, stated uint16) error {
	if sum := uint16(^c); sum != stated {
		return texture.Invalidf("%s is damaged: its CRC is %04x but should be %04x", part, sum, stated)
	}
	return nil
}

// A body is all that follows the header. One checksum covers it. Those of the slices add nothing.
type body struct {
	data   *io.SectionReader
	stated uint16

	mu     sync.Mutex
	intact bool
}

// verify reads the body, unless it has been seen to be intact.
func (b *body) verify(ctx context.Context) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.intact {
		return nil
	}
	const step = 128 << 10
	buffer, err := alloc.Borrow(step)
	if err != nil {
		return err
	}
	defer alloc.Return(buffer)
	sum := crc(crcStart)
	for at := int64(0); at < b.data.Size(); at += step {
		if err := ctx.Err(); err != nil {
			return err
		}
		piece := (*buffer)[:min(b.data.Size()-at, step)]
		if err := raster.ReadAt(b.data, piece, at); err != nil {
			return err
		}
		sum = sum.add(piece)
	}
	err = sum.check("the texture", b.stated)
	b.intact = err == nil
	return err
}
