package tga

import (
	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/codec/quirk"
)

// A packet is what remains of one that crosses the end of a row.
type packet struct {
	left  int // in bytes of texels
	run   bool
	texel [4]byte
}

// A decoder expands packets. Each starts with a byte whose low seven bits are
// its texels less one, and whose top bit says that one texel stands for them all.
type decoder struct {
	texel, size int // the bytes in a stored texel, and in a row of them
	convert     raster.Convert
	stored      []byte
	quirks      *quirk.List
}

// slack is how far the fast loops may read and write past a packet.
const slack = 32

func (d *decoder) row(in *raster.Window, p *packet, dst []byte) error {
	if d.convert == nil || dst == nil {
		return d.expand(in, p, dst)
	}
	if d.stored == nil {
		d.stored = make([]byte, d.size)
	}
	err := d.expand(in, p, d.stored)
	d.convert(dst, d.stored)
	return err
}

func (d *decoder) expand(in *raster.Window, p *packet, dst []byte) error {
	in.Fill(d.size + d.size/d.texel) // the longest that a row can be; the file may end sooner
	src, at := in.Data, 0
	for at < d.size {
		if p.left == 0 {
			var used int
			if dst == nil {
				at, used = skipPackets(src, at, d.size, d.texel)
			} else {
				at, used = expandPackets(dst, src, at, d.texel)
			}
			if src = src[used:]; at == d.size {
				break
			}
			if len(src) <= d.texel {
				return raster.ErrShort
			}
			p.left, p.run, src = (int(src[0]&127)+1)*d.texel, src[0] > 127, src[1:]
			if p.run {
				src = src[copy(p.texel[:], src[:d.texel]):]
			}
		}
		n := min(p.left, d.size-at)
		switch {
		case p.run && dst != nil:
			raster.Repeat(dst[at:at+n], p.texel[:d.texel])
		case p.run:
		case len(src) < n:
			return raster.ErrShort
		case dst != nil:
			copy(dst[at:], src[:n])
			fallthrough
		default:
			src = src[n:]
		}
		at, p.left = at+n, p.left-n
	}
	if p.left > 0 {
		d.quirks.Add(quirk.PacketsCrossRows)
	}
	in.Data = src
	return nil
}

func (d *decoder) end(_ *raster.Window, p packet) error {
	if p.left > 0 {
		d.quirks.Add(quirk.PacketPastEnd)
	}
	return nil
}

// skipPackets passes over the packets that lie wholly in a row of size bytes,
// from the byte at. It returns how far it got in the row and in src.
func skipPackets(src []byte, at, size, texel int) (int, int) {
	i := 0
	for i < len(src) {
		n := (int(src[i]&127) + 1) * texel
		stored := n
		if src[i] > 127 {
			stored = texel
		}
		if at+n > size || i+stored >= len(src) {
			break
		}
		at, i = at+n, i+1+stored
	}
	return at, i
}

// expandPackets is skipPackets for a row that is wanted. It moves more bytes at
// a time than a short packet has, so it stops before the end of the row.
func expandPackets(dst, src []byte, at, texel int) (int, int) {
	// A run is a texel times spread, which fills a word but for step%texel bytes.
	spread := [...]uint64{1: 0x0101010101010101, 2: 0x0001000100010001, 3: 0x0001000001000001, 4: 0x100000001}[texel]
	mask, step := uint32(1<<(8*uint64(texel))-1), 8/texel*texel
	i := 0
	for i+1+slack <= len(src) {
		head := (*[1 + slack]byte)(src[i:])
		n := (int(head[0]&127) + 1) * texel
		if at+n+slack > len(dst) {
			break
		}
		out := dst[at : at+n+slack]
		switch {
		case head[0] > 127:
			word := uint64(le.Uint32(head[1:])&mask) * spread
			for j := 0; j < n; j += 4 * step {
				part := out[j : j+slack]
				le.PutUint64(part, word)
				le.PutUint64(part[step&15:], word)
				le.PutUint64(part[2*step&31:], word)
				le.PutUint64(part[3*step&31:], word)
			}
			i += 1 + texel
		case n <= slack:
			*(*[slack / 2]byte)(out) = [slack / 2]byte(head[1:])
			*(*[slack / 2]byte)(out[slack/2:]) = [slack / 2]byte(head[1+slack/2:])
			i += 1 + n
		case i+n >= len(src):
			return at, i
		default:
			i += 1 + copy(out[:n], src[i+1:])
		}
		at += n
	}
	return at, i
}
