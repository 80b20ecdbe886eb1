package rows

import (
	"github.com/texkiln/texkiln/internal/cpu"
	"github.com/texkiln/texkiln/pixel"
)

// A Rounding is what is added to each code of a row before it is truncated.
// It repeats every four texels.
type Rounding [4 + cpu.MaxLanes]float32

// Nearest returns the rounding to the nearest code, moved by nudge.
func Nearest(nudge float32) (r Rounding) {
	for i := range r {
		r[i] = 0.5 + nudge
	}
	return r
}

// thresholds is D3DX's ordered dither, in 32nds.
var thresholds = [4][4]float32{{31, 15, 27, 11}, {7, 23, 3, 19}, {25, 9, 29, 13}, {1, 17, 5, 21}}

// Ordered returns the dithered rounding of each row and slice, which repeats every four.
func Ordered() *[4][4]Rounding {
	var r [4][4]Rounding
	for y := range r {
		for z := range r[y] {
			for x := range r[y][z] {
				r[y][z][x] = thresholds[y][(x+z)%4] / 32
			}
		}
	}
	return &r
}

// A Diffuser spreads rounding errors as Floyd and Steinberg do, running back
// and forth over the rows of a slice.
type Diffuser struct {
	storage Storage
	// Each channel's lowest value, and its codes per unit or 0 if it is not rounded.
	floor, scale [4]float32
	below        [][4]float32 // the errors for the next row, with a spare texel at each end
}

// NewDiffuser returns a diffuser for rows of a width.
func NewDiffuser(s Storage, width int) *Diffuser {
	d := &Diffuser{storage: s, below: make([][4]float32, width+2)}
	info := s.Format.Info()
	if info.Class == pixel.Luminance {
		info.Channels[1], info.Channels[2] = info.Channels[0], info.Channels[0]
	}
	for c, ch := range info.Channels {
		switch ch.Kind {
		case pixel.Unorm:
			d.scale[c] = Largest(ch)
		case pixel.Snorm:
			d.floor[c], d.scale[c] = -1, Largest(ch)
		}
	}
	return d
}

// Largest returns the highest code of an integer or normalised channel.
func Largest(c pixel.Channel) float32 {
	if c.Kind.IsSigned() {
		c.Bits--
	}
	return float32(uint64(1)<<c.Bits - 1)
}

// Diffuse moves each value of row y to one that the format holds. Rows must come
// in order.
func (d *Diffuser) Diffuse(row Row, y int) {
	width := len(d.below) - 2
	if y == 0 {
		clear(d.below)
	}
	if d.storage.Format.Class() == pixel.Luminance {
		r, g, b := row.Plane(0), row.Plane(1), row.Plane(2)
		for x := range width {
			l := float32(0.2125*saturate(r[x], 0)) + float32(0.7154*saturate(g[x], 0)) + float32(0.0721*saturate(b[x], 0))
			r[x], g[x], b[x] = l, l, l
		}
	}
	x, step := 0, 1
	if y%2 == 1 {
		x, step = width-1, -1
	}
	// The channels advance together so that their chains of errors overlap in the processor.
	var ahead, under, diagonal [4]float32
	for range width {
		here, behind := &d.below[x+1], &d.below[x+1-step]
		for c, scale := range d.scale {
			if scale == 0 {
				continue
			}
			v := &row.Data[c*row.Pitch+x]
			want := float32(saturate(*v, d.floor[c])*scale) + here[c] + ahead[c]
			code := float32(want+wholeOnly) - wholeOnly
			miss := want - code
			*v = code / scale
			ahead[c] = float32(miss * (7.0 / 16))
			behind[c] = under[c] + float32(miss*(3.0/16))
			under[c] = diagonal[c] + float32(miss*(5.0/16))
			diagonal[c] = float32(miss * (1.0 / 16))
		}
		x += step
	}
	d.below[x+1-step] = under
}

// wholeOnly is so large that a float32 near it has no fraction.
const wholeOnly = 3 << 22

// saturate clamps to floor..1. NaN becomes 1, as it does in the kernels.
func saturate(v, floor float32) float32 {
	switch {
	case v < floor:
		return floor
	case v < 1:
		return v
	}
	return 1
}
