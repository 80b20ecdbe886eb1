package pixel

// ColorChannels counts the channels other than alpha that a format stores. Grey has
// one, a palette and a unit vector have three, and depth with a stencil has two.
func (f Format) ColorChannels() (n int) {
	if f.Class() == Indexed || f.Class() == UnitVector {
		return 3
	}
	for _, ch := range f.row().Channels[:3] {
		if ch.Kind != Absent {
			n++
		}
	}
	return n
}

// MostBits returns the size of the format's widest channel.
func (f Format) MostBits() (bits uint8) {
	for _, ch := range f.row().Channels {
		bits = max(bits, ch.Bits)
	}
	return bits
}

// IsFloat reports whether the format's colour is in floats.
func (f Format) IsFloat() bool { return f.row().Channels[0].Kind.IsFloat() }

// IsSigned reports whether the format's colour is in two's complement.
func (f Format) IsSigned() bool { return f.row().Channels[0].Kind.IsSigned() }

// IsInteger reports whether the format's colour is in whole numbers. That of a palette is not.
func (f Format) IsInteger() bool { return f.row().Channels[0].Kind.IsInteger() && f.Class() != Indexed }
