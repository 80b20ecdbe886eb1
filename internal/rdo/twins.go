package rdo

import (
	"math/bits"

	"github.com/texkiln/texkiln/texture"
)

// Twins has for each block of a band how many blocks ago an equal one was, or zero.
//
// A picture that repeats itself compresses well as it is. Its equal blocks would come
// to differ if each were optimised, so only the first is, and the others are copies.
type Twins []int32

// reach is the most blocks between twins. At 16 bytes each it is the window of Zstandard's level 19.
const reach = 1 << 19

// ringSize returns how many of a surface's blocks to remember: a power of two.
func ringSize(whole texture.Surface) int {
	blocks := int64((whole.Width+3)/4) * int64((whole.Height+3)/4) * int64(whole.Depth)
	return 1 << bits.Len64(uint64(min(blocks, reach)-1))
}

// A Finder finds the twins in the bands of a surface.
type Finder struct {
	ring     []fingerprint
	latest   []uint32 // the last place of each hash
	place    uint32
	distance uint32 // of the last twin
}

// A fingerprint has the bytes too, so that a false twin is one that looks the same.
type fingerprint struct {
	texels uint64
	bytes  [16]byte
}

// NewFinder returns a Finder for a surface, of which it needs only the size.
func NewFinder(whole texture.Surface) *Finder {
	return &Finder{ring: make([]fingerprint, ringSize(whole)), latest: make([]uint32, 2*ringSize(whole))}
}

// Find returns the twins of the next band.
func (f *Finder) Find(encoded, texels texture.Surface) Twins {
	across, blockBytes, rowBytes := (encoded.Width+3)/4, encoded.Format.Pitch(1), texels.Format.Pitch(4)
	twins, width := make(Twins, 0, across*encoded.Format.Rows(encoded.Height)), texels.Format.Pitch(texels.Width)
	for y := 0; y < encoded.Height; y += 4 {
		for x := range across {
			var block fingerprint
			copy(block.bytes[:], encoded.Pix[y/4*encoded.Pitch+x*blockBytes:][:blockBytes])
			for row := y; row < min(y+4, texels.Height); row++ {
				block.texels = hashBytes(block.texels, texels.Pix[row*texels.Pitch:][x*rowBytes:min((x+1)*rowBytes, width)])
			}
			twins = append(twins, int32(f.add(&block)))
		}
	}
	return twins
}

func hashBytes(hash uint64, b []byte) uint64 {
	for ; len(b) >= 8; b = b[8:] {
		hash = mix(hash, le.Uint64(b))
	}
	for _, x := range b {
		hash = mix(hash, uint64(x))
	}
	return hash
}

// add returns the distance to the next block's twin. That of the last twin is tried first, since it makes a match longer.
func (f *Finder) add(block *fingerprint) (found uint32) {
	mask := uint32(len(f.ring) - 1)
	latest := &f.latest[uint32(block.texels>>32)&uint32(len(f.latest)-1)]
	for _, distance := range [...]uint32{f.distance, f.place - *latest} {
		if distance != 0 && distance <= mask && f.ring[(f.place-distance)&mask] == *block {
			found, f.distance = distance, distance
			break
		}
	}
	f.ring[f.place&mask], *latest = *block, f.place
	f.place++
	return found
}

// A Copier gives each twin the bytes that its first has come to have.
type Copier struct {
	ring  [][16]byte
	place uint32
}

// NewCopier returns a Copier for a surface, of which it needs only the size.
func NewCopier(whole texture.Surface) *Copier {
	return &Copier{ring: make([][16]byte, ringSize(whole))}
}

// Copy finishes the next band, which has been through [Optimize].
func (c *Copier) Copy(encoded texture.Surface, twins Twins) {
	across, size, mask := (encoded.Width+3)/4, encoded.Format.Pitch(1), uint32(len(c.ring)-1)
	for i, distance := range twins {
		block := encoded.Pix[i/across*encoded.Pitch+i%across*size:][:size]
		if distance != 0 {
			copy(block, c.ring[(c.place-uint32(distance))&mask][:])
		}
		copy(c.ring[c.place&mask][:], block)
		c.place++
	}
}
