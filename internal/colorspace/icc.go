package colorspace

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode/utf16"

	"github.com/texkiln/texkiln/texture"
)

// MaxProfile is the most bytes that a reader keeps of a profile. Those of curves and a matrix are far shorter.
const MaxProfile = 4 << 20

// Damaged stands for a profile that a file has, but that cannot be read. A conversion warns of it.
const Damaged = "damaged"

// A field is part of an ICC profile. Past its end it reads as zeros.
type field string

func (f field) from(at int) field { return f[min(at, len(f)):] }

func (f field) number(at, size int) (n uint32) {
	for i := at; i < at+size; i++ {
		if n <<= 8; i < len(f) {
			n |= uint32(f[i])
		}
	}
	return n
}

func (f field) fixed(at int) float64 { return float64(int32(f.number(at, 4))) / 65536 }

func (f field) is(at int, signature string) bool {
	return strings.HasPrefix(string(f.from(at)), signature)
}

// part returns the bytes whose offset and size stand at two places, or none if they do not fit.
func (f field) part(offsetAt, sizeAt int) field {
	offset, size := int64(f.number(offsetAt, 4)), int64(f.number(sizeAt, 4))
	if offset+size > int64(len(f)) {
		return ""
	}
	return f[offset : offset+size]
}

// tag looks a signature up in the tag table (ICC.1:2022, 7.3).
func (f field) tag(signature string) field {
	for at, left := 132, f.number(128, 4); left > 0 && at+12 <= len(f); at, left = at+12, left-1 {
		if f.is(at, signature) {
			return f.part(at+4, at+8)
		}
	}
	return ""
}

func describeByProfile(space texture.Space) (d description, err error) {
	profile := field(space.Profile)
	if !profile.is(36, "acsp") {
		return d, errors.New("a damaged colour profile")
	}
	d.name, d.grey = profile.tag("desc").text(), profile.is(16, "GRAY")
	if !d.grey && !profile.is(16, "RGB ") {
		return d, fmt.Errorf("the %s profile %q", strings.TrimSpace(string(profile[16:20])), d.name)
	}
	var columns matrix
	whole := true
	for c, letter := range [...]string{"r", "g", "b"} {
		column := profile.tag(letter + "XYZ")
		if d.grey {
			letter = "k"
		} else {
			whole = whole && column.is(0, "XYZ ") && len(column) >= 20
		}
		columns[c] = [3]float64{column.fixed(8), column.fixed(12), column.fixed(16)}
		d.curves[c] = profile.tag(letter + "TRC").curve()
		whole = whole && d.curves[c] != nil
	}
	if !whole {
		return d, fmt.Errorf("the profile %q, which is not a matrix and curves", d.name)
	}
	if d.toXYZ = columns.transposed(); d.grey {
		d.toXYZ = toXYZ(bt709)
	}
	return d, nil
}

// text reads the description of version 2, or the first language of that of version 4 (10.15).
func (f field) text() string {
	const longest = 80
	if !f.is(0, "mluc") {
		text, _, _ := strings.Cut(string(f.from(12)), "\x00")
		return text[:min(len(text), longest)]
	}
	var units []uint16
	for text := f.part(24, 20); len(units) < longest && text.number(0, 2) != 0; text = text.from(2) {
		units = append(units, uint16(text.number(0, 2)))
	}
	return string(utf16.Decode(units))
}

// curve reads a table (10.6) or a parametric curve (10.18). It is nil for anything else.
func (f field) curve() curve {
	if f.is(0, "para") {
		return f.parametric()
	}
	count := int64(f.number(8, 4))
	switch {
	case !f.is(0, "curv") || int64(len(f)) < 12+2*count:
		return nil
	case count == 0:
		return gamma(1)
	case count == 1:
		return gamma(float64(f.number(12, 2)) / 256)
	}
	return func(x float64) float64 {
		step, share := math.Modf(x * float64(count-1))
		low, high := float64(f.number(12+2*int(step), 2)), float64(f.number(14+2*int(step), 2))
		return (low + float64(share*(high-low))) / 65535
	}
}

func (f field) parametric() curve {
	counts := [...]int{1, 3, 4, 5, 7}
	kind := f.number(8, 2)
	if int(kind) >= len(counts) || len(f) < 12+4*counts[kind] {
		return nil
	}
	// Every kind is a case of the last: (ax+b)^g + top from the knee up, and slope*x + bottom below it.
	p := [7]float64{1: 1}
	for i := range counts[kind] {
		p[i] = f.fixed(12 + 4*i)
	}
	g, a, b, slope, knee, top, bottom := p[0], p[1], p[2], p[3], p[4], p[5], p[6]
	if kind == 2 {
		top = p[3] // its base is clamped, which gives it its foot
	}
	return func(x float64) float64 {
		y := float64(slope*x) + bottom
		if x >= knee {
			y = math.Pow(max(float64(a*x)+b, 0), g) + top
		}
		return min(max(y, 0), 1)
	}
}
