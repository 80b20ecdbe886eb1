package swizzle

import (
	"testing"

	"github.com/texkiln/texkiln/pixel"
)

func TestAStandInHasTheSameBlocks(t *testing.T) {
	for _, s := range standIns {
		if s.stored.Pitch(64) != s.format.Pitch(64) || s.stored.Rows(64) != s.format.Rows(64) {
			t.Errorf("%v cannot stand in for %v", s.stored, s.format)
		}
	}
}

func TestMoves(t *testing.T) {
	for _, c := range []struct {
		from          pixel.Format
		swizzle       pixel.Swizzle
		source, moved string
	}{
		{pixel.R8, "rrr1", "ab", "aaa\xffbbb\xff"},
		{pixel.BGRA8, "", "bgra", "rgba"},
		{pixel.RG8S, Direct3D9(pixel.RG8S), "xy", "xy\x7f\x7f"},
		{pixel.R16F, "0rga", "lh", "\x00\x00lh\x00\x00\x00\x3c"},
		{pixel.RGBA8, Then("grab", "rgb1"), "grab", "rgb\xff"},
	} {
		m, moved, back := NewMove(c.from, c.swizzle), make([]byte, len(c.moved)), []byte(c.source)
		m.Apply(moved, back)
		if m.Undo(moved, back); string(moved) != c.moved || string(back) != c.source {
			t.Errorf("%v through %q is %q, and comes back as %q", c.from, c.swizzle, moved, back)
		}
	}
	if NewMove(pixel.B5G6R5, "bgra") != nil {
		t.Error("fields of bits were moved as bytes")
	}
}
