package cpu

import "testing"

func TestChoose(t *testing.T) {
	available := []Path{Portable, AVX2}
	for name, want := range map[string]Path{
		"": AVX2, "portable": Portable, "PORTABLE": Portable, "avx2": AVX2,
		"avx512": AVX2, "neon": AVX2, "nonsense": AVX2,
	} {
		if got := choose(name, available); got != want {
			t.Errorf("choose(%q) = %v, want %v", name, got, want)
		}
	}
}

func TestUseRestores(t *testing.T) {
	before := Active()
	restore := Use(Portable)
	if Active() != Portable || Lanes() != 1 {
		t.Errorf("path %v with %d lanes after Use(Portable)", Active(), Lanes())
	}
	if restore(); Active() != before {
		t.Errorf("path %v after restoring %v", Active(), before)
	}
}
