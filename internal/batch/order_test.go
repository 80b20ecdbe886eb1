package batch

import (
	"strings"
	"testing"
)

func TestOrderFaces(t *testing.T) {
	for _, c := range []struct {
		given string
		found bool
		want  string // empty for a refusal
	}{
		{"back bottom front left right top", true, "right left top bottom front back"},
		{"sBack sDown sFront sLeft sRight sUp", false, "sRight sLeft sUp sDown sFront sBack"},
		{"left right top bottom back front", false, "left right top bottom back front"},
		{"0right 1left 2top 3bottom 4back 5front", true, "0right 1left 2top 3bottom 4back 5front"},
		{"10 5 6 7 8 9", true, "5 6 7 8 9 10"},
		{"bnx bny bnz bpx bpy bpz anx any anz apx apy apz", true, "bpx bnx bpy bny bpz bnz apx anx apy any apz anz"},
		{"a b c d e f", false, "a b c d e f"},
		{"1a 1b 1c 1d 1e 1f", true, ""},
		{"bk dn ft lf rt up", false, ""},
		{"ft bk up dn rt lf", false, "ft bk up dn rt lf"},
	} {
		names := strings.Fields(c.given)
		err := OrderFaces(names, c.found)
		if got := strings.Join(names, " "); (err != nil) != (c.want == "") || err == nil && got != c.want {
			t.Errorf("%s: got %s and %v, want %q", c.given, got, err, c.want)
		}
	}
}
