package pixel

import "strings"

// A Swizzle gives the source of red, green, blue and alpha, as four of the
// characters "rgba01". The empty one moves nothing. [ParseSwizzle] reads shorter forms.
type Swizzle string

// What [Swizzle.From] returns beside the channels 0 to 3.
const (
	FromZero = 4
	FromOne  = 5
)

const swizzleLetters = "rgba01"

// ParseSwizzle reads one to four of "rgbaxyzw01", in either case. The last fills
// the rest of the colour, and only a fourth changes alpha.
func ParseSwizzle(text string) (s Swizzle, ok bool) {
	if text == "" || len(text) > 4 {
		return "", text == ""
	}
	letters := []byte("rgba")
	for c := range max(len(text), 3) {
		at := strings.IndexByte("01rgbaxyzwRGBAXYZW", text[min(c, len(text)-1)])
		if at < 0 {
			return "", false
		}
		letters[c] = "01rgbargbargbargba"[at]
	}
	if string(letters) == "rgba" {
		return "", true
	}
	return Swizzle(letters), true
}

// From returns the channel that channel c comes from, or [FromZero] or [FromOne].
func (s Swizzle) From(c int) int {
	if s == "" {
		return c
	}
	return strings.IndexByte(swizzleLetters, s[c])
}
