package remap

// An Encoding is a way to hold a colour in four channels of eight bits.
type Encoding uint8

// The encodings. The two with YCoCg are from van Waveren and Castaño's "Real-Time
// YCoCg-DXT Compression": Co is in red, Cg in green and Y in alpha.
const (
	RGBA          Encoding = iota
	YCoCg                  // blue holds alpha
	ScaledYCoCg            // blue holds 8 * (n - 1), where Co and Cg have been multiplied by n
	AlphaExponent          // alpha holds the largest channel, by which all three have been divided
)

// decode turns a row of texels into RGBA8, in place.
func (e Encoding) decode(row []byte) {
	for ; e != RGBA && len(row) >= 4; row = row[4:] {
		texel := (*[4]byte)(row)
		r, g, b, a := int(texel[0]), int(texel[1]), int(texel[2]), int(texel[3])
		switch e {
		case YCoCg:
			*texel = fromYCoCg(a, r-128, g-128, 1, texel[2])
		case ScaledYCoCg:
			*texel = fromYCoCg(a, r-128, g-128, b/8+1, 255)
		default:
			*texel = [4]byte{quotient(r*a, 255), quotient(g*a, 255), quotient(b*a, 255), 255}
		}
	}
}

func fromYCoCg(y, co, cg, scale int, alpha byte) [4]byte {
	y *= scale
	return [4]byte{quotient(y+co-cg, scale), quotient(y+cg, scale), quotient(y-co-cg, scale), alpha}
}

// quotient returns the byte that is nearest to n/d.
func quotient(n, d int) byte { return byte(min((max(n, 0)+d/2)/d, 255)) }
