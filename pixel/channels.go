package pixel

// ColorChannels counts the channels of colour that a format stores. Grey has one,
// and so has depth, whose stencil is no colour. A palette and a unit vector have three.
func (f Format) ColorChannels() (n int) {
	switch f.Class() {
	case Indexed, UnitVector:
		return 3
	case Depth:
		return 1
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
