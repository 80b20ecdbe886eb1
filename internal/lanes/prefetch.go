package lanes

import "github.com/texkiln/texkiln/internal/cpu"

// Prefetch asks an x86 processor to bring n bytes from p on into its cache. They
// need not exist. It helps where reads come in bursts too far apart for the
// processor to foresee.
func (p Ptr) Prefetch(n int) {
	if p.k.path != cpu.AVX2 && p.k.path != cpu.AVX512 {
		return
	}
	for at := 0; at < n; at += 64 {
		text, args := p.Plus(at).address(forms{avx512: "PREFETCHT0 @", avx2: same}, nil)
		p.k.effect(text, args...)
	}
}
