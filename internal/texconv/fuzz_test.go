package texconv

import (
	"strings"
	"testing"
)

func FuzzParse(f *testing.F) {
	f.Add("-f BC7_UNORM -y -o out a.png")
	f.Add("/r:keep --swizzle=rg1 -f RXGB -dx9 -nmap lmo -nmapamp 2 -if BOX_DITHER -bc qu -at 0.3 -- -a.png")
	f.Fuzz(func(t *testing.T, line string) {
		if c, err := Parse(strings.Split(line, " ")); err == nil && c.Base.Validate() != nil {
			t.Errorf("%q was accepted, with invalid options", line)
		}
	})
}
