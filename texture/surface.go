package texture

import "github.com/texkiln/texkiln/pixel"

// A Surface is a view of one level of one item, or of any box of texels in
// memory. A row is a row of blocks, so four rows of texels in BC1.
type Surface struct {
	Format               pixel.Format
	Width, Height, Depth int
	Pix                  []byte
	Pitch, SlicePitch    int // the bytes from one row, or slice, to the next

	// Premultiplied and Palette are as in [Desc].
	Premultiplied bool
	Palette       *pixel.Palette
}

// NewSurface returns an unpadded surface in which every byte is zero.
func NewSurface(format pixel.Format, width, height, depth int) Surface {
	s := Desc{Format: format, Width: width, Height: height, Depth: depth}.Layout(0)
	s.Pix = make([]byte, s.SlicePitch*s.Depth)
	return s
}

// Validate reports why the surface's size and pitches do not fit its bytes.
func (s Surface) Validate() error {
	if !s.Format.Valid() || s.Width < 1 || s.Height < 1 || s.Depth < 1 || s.Pitch < 0 || s.SlicePitch < 0 {
		return Invalidf("a %v surface of %dx%dx%d with pitches %d and %d is impossible",
			s.Format, s.Width, s.Height, s.Depth, s.Pitch, s.SlicePitch)
	}
	need := Desc{Format: s.Format, Width: s.Width, Height: 1, Depth: 1, Items: 1, Levels: 1}.Bytes()
	need = sum(need, product(int64((s.Height-1)/s.Format.Info().BlockHeight), int64(s.Pitch)))
	need = sum(need, product(int64(s.Depth-1), int64(s.SlicePitch)))
	if int64(len(s.Pix)) < need {
		return Invalidf("a %v surface of %dx%dx%d needs %d bytes but has %d",
			s.Format, s.Width, s.Height, s.Depth, need, len(s.Pix))
	}
	return nil
}

// IsPremultiplied is as in [Desc].
func (s Surface) IsPremultiplied() bool {
	return Desc{Format: s.Format, Premultiplied: s.Premultiplied}.IsPremultiplied()
}

// Row returns a row of slice z, without its padding.
func (s Surface) Row(row, z int) []byte {
	return s.Pix[z*s.SlicePitch+row*s.Pitch:][:s.Format.Pitch(s.Width)]
}

// Box returns a view of the texels from a corner, which must be that of a block.
func (s Surface) Box(x, y, z, width, height, depth int) Surface {
	s.Pix = s.Pix[z*s.SlicePitch+s.Format.Rows(y)*s.Pitch+s.Format.Pitch(x):]
	s.Width, s.Height, s.Depth = width, height, depth
	return s
}

// Slice returns a view of one slice.
func (s Surface) Slice(z int) Surface { return s.Box(0, 0, z, s.Width, s.Height, 1) }

// CopyFrom copies the bytes of a surface that has the same format and size.
func (s Surface) CopyFrom(src Surface) {
	rows, n := s.Format.Rows(s.Height), s.Format.Pitch(s.Width)
	if s.Pitch == n && src.Pitch == n {
		rows, n = 1, n*rows
	}
	for z := range s.Depth {
		for row := range rows {
			copy(s.Pix[z*s.SlicePitch+row*s.Pitch:][:n], src.Pix[z*src.SlicePitch+row*src.Pitch:][:n])
		}
	}
}
