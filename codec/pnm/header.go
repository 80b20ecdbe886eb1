package pnm

//go:generate go run ./_generate

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"strconv"

	"github.com/texkiln/texkiln/codec/internal/raster"
	"github.com/texkiln/texkiln/texture"
)

// A variant is what the letter after the P stands for.
type variant struct {
	letter   byte
	channels int
	text     bool
	bitmap   bool // a sample is one bit, and 1 is black
	float    int  // the bytes in a sample, if it is a float
}

var variants = [...]variant{
	{letter: '1', channels: 1, text: true, bitmap: true},
	{letter: '2', channels: 1, text: true},
	{letter: '3', channels: 3, text: true},
	{letter: '4', channels: 1, bitmap: true},
	{letter: '5', channels: 1},
	{letter: '6', channels: 3},
	{letter: 'f', channels: 1, float: 4},
	{letter: 'F', channels: 3, float: 4},
	{letter: 'h', channels: 1, float: 2},
	{letter: 'H', channels: 3, float: 2},
}

// identify returns the variant of a file and the length of its signature, or zero.
// Text editors may have put a byte order mark first.
func identify(head []byte) (variant, int) {
	rest := bytes.TrimPrefix(head, []byte("\uFEFF"))
	for _, v := range variants {
		if len(rest) > 2 && rest[0] == 'P' && rest[1] == v.letter && (isSpace(rest[2]) || rest[2] == '#') {
			return v, len(head) - len(rest) + 2
		}
	}
	return variant{}, 0
}

// Match reports whether a file that starts with head is a PBM, PGM or PPM.
func Match(head []byte) bool {
	v, n := identify(head)
	return n > 0 && v.float == 0
}

// MatchFloat reports whether a file that starts with head is a PFM.
func MatchFloat(head []byte) bool {
	v, _ := identify(head)
	return v.float > 0
}

type header struct {
	variant
	width, height int
	maxValue      int
	bigEndian     bool
	crlf          bool // the signature's line ends so
}

// readHeader leaves in at the white space that ends the header.
func readHeader(in *raster.Window) (header, error) {
	in.Fill(8)
	v, n := identify(in.Data)
	if n == 0 {
		return header{}, cmp.Or(in.Err(), texture.Invalidf("this is not a portable map"))
	}
	in.Data = in.Data[n:]
	h := header{variant: v, maxValue: 1, bigEndian: true, crlf: bytes.HasPrefix(in.Data, []byte("\r\n"))}
	var err error
	if h.width, err = readNumber(in); err == nil {
		h.height, err = readNumber(in)
	}
	switch {
	case err != nil || v.bitmap:
	case v.float > 0:
		h.bigEndian, err = readScale(in)
	default:
		h.maxValue, err = readNumber(in)
	}
	if errors.Is(err, raster.ErrShort) || err == nil && !skipComment(in) {
		return h, cmp.Or(in.Err(), texture.Invalidf("the file is cut short: it ends inside the header"))
	}
	if err == nil && (h.maxValue < 1 || h.maxValue > math.MaxUint16) {
		return h, texture.Invalidf("the maximum value %d is outside 1 to 65535", h.maxValue)
	}
	return h, err
}

func isSpace(b byte) bool { return b == ' ' || b-'\t' <= '\r'-'\t' }

// skipComment passes over a comment, if one is next, up to its line's end. It
// reports whether anything is left.
func skipComment(in *raster.Window) bool {
	if in.Fill(1) && in.Data[0] != '#' {
		return true
	}
	for ; in.Fill(1); in.Data = nil {
		if end := bytes.IndexAny(in.Data, "\r\n"); end >= 0 {
			in.Data = in.Data[end:]
			return true
		}
	}
	return false
}

// skipSpace passes over white space and comments, and reports whether anything is left.
func skipSpace(in *raster.Window) bool {
	for ; skipComment(in); in.Data = in.Data[1:] {
		if !isSpace(in.Data[0]) {
			return true
		}
	}
	return false
}

// readWord returns what comes before the next white space or comment.
func readWord(in *raster.Window) ([]byte, error) {
	const longest = 64
	if !skipSpace(in) {
		return nil, raster.ErrShort
	}
	in.Fill(longest + 1)
	n := 0
	for ; n < len(in.Data) && !isSpace(in.Data[n]) && in.Data[n] != '#'; n++ {
		if n == longest {
			return nil, notNumber(in.Data)
		}
	}
	word := in.Data[:n]
	in.Data = in.Data[n:]
	return word, nil
}

func notNumber(word []byte) error {
	return texture.Invalidf("%+.16q stands where a number should be", word)
}

func readNumber(in *raster.Window) (int, error) {
	word, err := readWord(in)
	n := 0
	for _, digit := range word {
		if digit-'0' > 9 {
			return 0, notNumber(word)
		}
		n = raster.Count(int64(n)*10 + int64(digit-'0'))
	}
	return n, err
}

// readScale reads the number whose sign gives a PFM's byte order. Its size means nothing.
func readScale(in *raster.Window) (bigEndian bool, err error) {
	word, err := readWord(in)
	if err != nil {
		return false, err
	}
	// A program in a European locale writes a decimal comma.
	scale, err := strconv.ParseFloat(string(bytes.Replace(word, []byte(","), []byte("."), 1)), 64)
	if err != nil && in.Fill(1) {
		return false, notNumber(word)
	}
	return !math.Signbit(scale), nil
}
