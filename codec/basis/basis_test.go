package basis_test

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/texkiln/texkiln/codec/basis"
	"github.com/texkiln/texkiln/codec/internal/codectest"
	"github.com/texkiln/texkiln/texture"
)

var build = codectest.Build

// A file is in UASTC unless it says otherwise.
type file struct {
	format, arrangement int
	flags               uint16
	overlap             bool // every slice has the bytes of the first
}

type slice struct {
	image, level  int
	width, height uint16
	data          string
}

func (f file) with(slices ...slice) []byte {
	const headerSize, sliceSize = 77, 23
	var list, data []byte
	for _, s := range slices {
		if f.overlap {
			data = nil
		}
		list = append(list, build(s.image, 0, 0, s.level, 0, s.width, s.height, (s.width+3)/4, (s.height+3)/4,
			uint32(headerSize+sliceSize*len(slices)+len(data)), uint32(len(s.data)), uint16(0))...)
		data = append(data, s.data...)
	}
	return codectest.SealBasis(build("sB", []uint16{0x13, headerSize}, [8]byte{}, len(slices), 0, 0, len(slices), 0, 0,
		max(f.format, 1), f.flags, f.arrangement, [41]byte{}, uint32(headerSize), [8]byte{}, list, data))
}

// blocks returns one for each letter.
func blocks(letters string) (all string) {
	for _, letter := range letters {
		all += strings.Repeat(string(letter), 16)
	}
	return all
}

// images returns one of 4x4 for each letter.
func images(letters string) (all []slice) {
	for i, letter := range letters {
		all = append(all, slice{i, 0, 4, 4, blocks(string(letter))})
	}
	return all
}

// flat returns a block of one colour, which follows the five bits of its mode.
func flat(color uint64) string { return string(build(0x17|color<<5, uint64(0))) }

func cases() []codectest.Case {
	levels := []slice{{0, 0, 5, 2, blocks("ab")}, {0, 1, 2, 1, blocks("c")}, {1, 0, 5, 2, blocks("AB")}, {1, 1, 2, 1, blocks("C")}}
	large := blocks(strings.Repeat("a", 16))
	return []codectest.Case{
		{Name: "plain", File: file{}.with(images("a")...), Desc: "4x4 UASTC", Data: []byte(blocks("a"))},
		{Name: "sRGB", File: file{flags: 16 | 4}.with(images("a")...), Desc: "4x4 UASTC-sRGB"},
		{Name: "array", File: file{arrangement: 1}.with(levels...), Desc: "5x2 UASTC array of 2, 2 levels", Data: []byte(blocks("abcABC"))},
		{Name: "cube", File: file{arrangement: 2}.with(images("abcdef")...), Desc: "4x4 UASTC cube", Data: []byte(blocks("abcdef"))},
		{Name: "volume", File: file{arrangement: 4}.with(levels...), Desc: "5x2x2 UASTC", Data: []byte(blocks("abAB"))},
		{Name: "upward", File: file{flags: 2}.with(slice{0, 0, 1, 5, flat(0x04030201) + flat(0x08070605)}), Desc: "1x5 RGBA8", Quirk: "decoded",
			Data: append([]byte{5, 6, 7, 8}, bytes.Repeat([]byte{1, 2, 3, 4}, 4)...)},
		{Name: "unlike pictures", File: file{}.with(levels[:3]...), Desc: "5x2 UASTC, 2 levels", Quirk: "first of 2"},

		{Name: "unlike layers", File: file{arrangement: 1}.with(levels[:3]...), Error: "differ"},
		{Name: "five faces", File: file{arrangement: 2}.with(images("abcde")...), Error: "5 images"},
		{Name: "no slices", File: file{}.with(), Error: "no slices"},
		{Name: "out of order", File: file{}.with(levels[1:]...), Error: "out of order"},
		{Name: "wrong level", File: file{}.with(levels[0], slice{0, 1, 3, 1, blocks("c")}), Error: "3x1, not 2x1"},
		{Name: "short slice", File: file{}.with(slice{0, 0, 16000, 16000, blocks("a")}), Error: "its slice has 16"},
		{Name: "shared bytes", File: file{overlap: true}.with(slice{0, 0, 16, 16, large}, slice{1, 0, 16, 16, large}), Error: "cut short"},
		{Name: "cut", File: file{}.with(levels...)[:200], Error: "cut short"},
		{Name: "limit", File: file{}.with(slice{0, 0, 40000, 4, ""}), Error: "limit"},
		{Name: "HDR", File: file{format: 2}.with(images("a")...), Error: "UASTC HDR 4x4"},
		{Name: "XUASTC", File: file{format: 5}.with(images("a")...), Error: "XUASTC"},
	}
}

func TestCases(t *testing.T) { codectest.Run(t, basis.NewReader, cases()) }

func TestDamageToAnyByteIsRefused(t *testing.T) {
	for _, intact := range [][]byte{file{}.with(images("ab")...), film(3, 2, 0, 0)} {
		for i := range intact {
			damaged := bytes.Clone(intact)
			damaged[i] ^= 4
			const versionAt = 2 // no checksum covers it, and it changes nothing
			if _, _, err := codectest.Read(t, basis.NewReader, damaged, texture.ReadOptions{}); err == nil && i&^1 != versionAt {
				t.Errorf("damage to byte %d of %d passes", i, len(intact))
			}
		}
	}
}

func FuzzReader(f *testing.F) {
	// The checksums are put right, or they would stop nearly every file at the door.
	open := func(r *io.SectionReader, opts texture.ReadOptions) (*basis.Reader, error) {
		data, err := io.ReadAll(r)
		if err != nil {
			return nil, err
		}
		return basis.NewReader(codectest.File(codectest.SealBasis(data)), opts)
	}
	codectest.Fuzz(f, open, append(cases(), filmCases()...))
}
