package etc

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/texkiln/texkiln/internal/cpu/cputest"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// A word is a block's 64 bits. Its methods follow the specification's text, a texel at
// a time, and share nothing with the kernels.
type word uint64

func (w word) bits(high, low int) int { return int(w >> low & (1<<(high-low+1) - 1)) }

func extend(code, bits int) int { return code<<(8-bits) | code>>(2*bits-8) }

func shaded(color [3]int, bits, by int) (t texel) {
	for c, code := range color {
		t[c] = min(max(extend(code, bits)+by, 0), 255)
	}
	t[3] = 255
	return t
}

// mode returns 'I' for individual, 'D' for differential, 'T', 'H' or 'P' for planar.
func (w word) mode(punch bool) byte {
	if !punch && w.bits(33, 33) == 0 {
		return 'I'
	}
	for c := range 3 {
		if sum := w.bits(63-8*c, 59-8*c) + w.delta(c); sum < 0 || sum > 31 {
			return "THP"[c]
		}
	}
	return 'D'
}

func (w word) delta(c int) int { return w.bits(57-8*c, 56-8*c) - 4*w.bits(58-8*c, 58-8*c) }

func (w word) planar(x, y int) texel {
	f := w.bits
	t := texel{3: 255}
	for c, corners := range [3][3]int{
		{f(62, 57), f(38, 34)<<1 | f(32, 32), f(18, 13)},
		{f(56, 56)<<6 | f(54, 49), f(31, 25), f(12, 6)},
		{f(48, 48)<<5 | f(44, 43)<<3 | f(41, 39), f(24, 19), f(5, 0)},
	} {
		o, h, v := extend(corners[0], 6+c%2), extend(corners[1], 6+c%2), extend(corners[2], 6+c%2)
		t[c] = min(max((x*(h-o)+y*(v-o)+4*o+2)>>2, 0), 255)
	}
	return t
}

func (w word) color(x, y int, punch bool) texel {
	f, mode := w.bits, w.mode(punch)
	index, holey := f(16+4*x+y, 16+4*x+y)<<1|f(4*x+y, 4*x+y), punch && f(33, 33) == 0
	distances := []int{3, 6, 11, 16, 23, 32, 41, 64}
	switch {
	case mode == 'P':
		return w.planar(x, y)
	case holey && index == 2:
		return texel{}
	case mode == 'T' && index == 0:
		return shaded([3]int{f(60, 59)<<2 | f(57, 56), f(55, 52), f(51, 48)}, 4, 0)
	case mode == 'T':
		return shaded([3]int{f(47, 44), f(43, 40), f(39, 36)}, 4, (2-index)*distances[f(35, 34)<<1|f(32, 32)])
	case mode == 'H':
		colors := [2][3]int{{f(62, 59), f(58, 56)<<1 | f(52, 52), f(51, 51)<<3 | f(49, 47)}, {f(46, 43), f(42, 39), f(38, 35)}}
		distance := f(34, 34)<<2 | f(32, 32)<<1
		if slices.Compare(colors[0][:], colors[1][:]) >= 0 {
			distance++
		}
		return shaded(colors[index/2], 4, (1-index%2*2)*distances[distance])
	}
	half := []int{x / 2, y / 2}[f(32, 32)]
	modifier := [8][2]int{{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}[f(39-3*half, 37-3*half)][index%2] * (1 - index/2*2)
	if holey && index == 0 {
		modifier = 0
	}
	if mode == 'I' {
		return shaded([3]int{f(63-4*half, 60-4*half), f(55-4*half, 52-4*half), f(47-4*half, 44-4*half)}, 4, modifier)
	}
	return shaded([3]int{f(63, 59) + half*w.delta(0), f(55, 51) + half*w.delta(1), f(47, 43) + half*w.delta(2)}, 5, modifier)
}

func (w word) modifier(x, y int) int {
	return [16][8]int{
		{-3, -6, -9, -15, 2, 5, 8, 14}, {-3, -7, -10, -13, 2, 6, 9, 12}, {-2, -5, -8, -13, 1, 4, 7, 12}, {-2, -4, -6, -13, 1, 3, 5, 12},
		{-3, -6, -8, -12, 2, 5, 7, 11}, {-3, -7, -9, -11, 2, 6, 8, 10}, {-4, -7, -8, -11, 3, 6, 7, 10}, {-3, -5, -8, -11, 2, 4, 7, 10},
		{-2, -6, -8, -10, 1, 5, 7, 9}, {-2, -5, -8, -10, 1, 4, 7, 9}, {-2, -4, -8, -10, 1, 3, 7, 9}, {-2, -5, -7, -10, 1, 4, 6, 9},
		{-3, -4, -7, -10, 2, 3, 6, 9}, {-1, -2, -3, -10, 0, 1, 2, 9}, {-4, -6, -8, -9, 3, 5, 7, 8}, {-3, -5, -7, -9, 2, 4, 6, 8},
	}[w.bits(51, 48)][w.bits(47-3*(4*x+y), 45-3*(4*x+y))]
}

func (w word) alpha(x, y int) int {
	return min(max(w.bits(63, 56)+w.modifier(x, y)*w.bits(55, 52), 0), 255)
}

// sixteen extends a level of 11 bits.
func sixteen(level int, signed bool) int {
	switch {
	case !signed:
		return level<<5 + level>>6
	case level < 0:
		return -sixteen(-level, true)
	}
	return level<<5 + level>>5
}

func (w word) channel(x, y int, signed bool) int {
	offset := w.modifier(x, y) * max(8*w.bits(55, 52), 1)
	if signed {
		return sixteen(min(max(8*max(int(int8(w>>56)), -127)+offset, -1023), 1023), true)
	}
	return sixteen(min(max(8*w.bits(63, 56)+4+offset, 0), 2047), false)
}

func wordsAt(s texture.Surface, x, y int) (words []word) {
	for part := range slices.Chunk(s.Pix[y/4*s.Pitch+x/4*s.Format.Pitch(4):][:s.Format.Pitch(4)], 8) {
		words = append(words, word(binary.BigEndian.Uint64(part)))
	}
	return words
}

func bySpecification(s texture.Surface, x, y int) (t texel) {
	words := wordsAt(s, x, y)
	if Texels(s.Format) != pixel.RGBA8 {
		for c, w := range words {
			t[c] = w.channel(x%4, y%4, s.Format.IsSigned())
		}
		return t
	}
	if t = words[len(words)-1].color(x%4, y%4, s.Format == pixel.ETC2RGBA1); len(words) == 2 {
		t[3] = words[0].alpha(x%4, y%4)
	}
	return t
}

func checkDecoding(t *testing.T, blocks texture.Surface) {
	t.Helper()
	got := decoded(t, blocks)
	for i := range blocks.Width * blocks.Height {
		x, y := i%blocks.Width, i/blocks.Width
		if want := bySpecification(blocks, x, y); at(got, x, y) != want {
			t.Fatalf("texel %d,%d of the %v block %x is %v, want %v", x%4, y%4, blocks.Format, wordsAt(blocks, x, y), at(got, x, y), want)
		}
	}
}

func TestRandomBlocksDecodeAsSpecified(t *testing.T) {
	eachFormat(t, allFormats, func(t *testing.T, format pixel.Format) {
		cputest.EachPath(t, func(t *testing.T) { checkDecoding(t, randomBlocks(format, 256, 256)) })
	})
}

func FuzzDecode(f *testing.F) {
	for i, format := range allFormats {
		f.Add(uint8(i), uint8(13), randomBlocks(format, 16, 8).Pix)
	}
	f.Fuzz(func(t *testing.T, which, width uint8, data []byte) {
		blocks := texture.NewSurface(allFormats[int(which)%len(allFormats)], 1+int(width), 1+len(data)%9, 1)
		copy(blocks.Pix, data)
		checkDecoding(t, blocks)
	})
}
