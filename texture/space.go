package texture

// A Space is a colour space, as a file declares it. The zero value is sRGB, which
// for floats means its primaries and linear light.
type Space struct {
	// Profile holds the bytes of an ICC profile. If there is one, it alone counts.
	Profile string
	// Primaries are those of BT.709 if they are zero.
	Primaries Primaries
	// Transfer is the curve's number in table 3 of ITU-T H.273. Zero is the usual one for the format.
	Transfer uint8
	// Black and White are the stored values, from 0 to 1, at the ends of video's narrow range.
	// With a White of zero, the range is full.
	Black, White float32
}

// Primaries are the CIE x and y of red, green, blue and white.
type Primaries [4][2]float32
