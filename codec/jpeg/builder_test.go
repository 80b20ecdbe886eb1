package jpeg

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// A picture is a set of coefficients, which the tests write in every way that
// T.81 allows. The standard encoder has only one.
type picture struct {
	width, height int
	sampling      [][2]int
	blocks        [][]block // by component, padded to whole MCUs
	quant         block
}

// A pass describes one scan.
type pass struct {
	components          []int
	first, last, hi, lo int
}

type encoding struct {
	frame   marker
	passes  []pass
	restart int
	prefix  []byte // segments after SOI
}

func (p *picture) maxSampling() (h, v int) {
	for _, s := range p.sampling {
		h, v = max(h, s[0]), max(v, s[1])
	}
	return h, v
}

func (p *picture) mcus() (wide, high int) {
	h, v := p.maxSampling()
	return ceilDiv(p.width, 8*h), ceilDiv(p.height, 8*v)
}

func (p *picture) size(c int) (width, height int) {
	h, v := p.maxSampling()
	return ceilDiv(p.width*p.sampling[c][0], h), ceilDiv(p.height*p.sampling[c][1], v)
}

func (p *picture) block(c, x, y int) *block {
	wide, _ := p.mcus()
	return &p.blocks[c][y*wide*p.sampling[c][0]+x]
}

// randomPicture mixes empty, sparse and full blocks.
func randomPicture(rng *rand.Rand, width, height int, sampling ...[2]int) *picture {
	p := &picture{width: width, height: height, sampling: sampling}
	for k := range p.quant {
		p.quant[k] = int16(1 + rng.IntN(3))
	}
	wide, high := p.mcus()
	for _, s := range sampling {
		blocks := make([]block, wide*high*s[0]*s[1])
		for i := range blocks {
			blocks[i][0] = int16(rng.IntN(600) - 300)
			density := [...]int{0, 0, 2, 10, 64}[rng.IntN(5)]
			for k := 1; k < blockSize; k++ {
				if size := 1 << rng.IntN(7); rng.IntN(64) < density {
					blocks[i][k] = int16(size+rng.IntN(size)) * int16(2*rng.IntN(2)-1)
				}
			}
		}
		p.blocks = append(p.blocks, blocks)
	}
	return p
}

func (p *picture) all() []int { return []int{0, 1, 2, 3}[:len(p.sampling)] }

func (p *picture) baseline() encoding {
	return encoding{frame: sof0, passes: []pass{{p.all(), 0, 63, 0, 0}}}
}

func (p *picture) planar() encoding {
	e := encoding{frame: sof1}
	for c := range p.sampling {
		e.passes = append(e.passes, pass{[]int{c}, 0, 63, 0, 0})
	}
	return e
}

func (p *picture) progressive(split int) encoding {
	e := encoding{frame: sof2, passes: []pass{{p.all(), 0, 0, 0, 1}}}
	for c := range p.sampling {
		one := []int{c}
		e.passes = append(e.passes, pass{one, split + 1, 63, 0, 2}, pass{one, 1, split, 0, 2},
			pass{one, 1, 63, 2, 1}, pass{one, 0, 0, 1, 0}, pass{one, 1, 63, 1, 0})
	}
	return e
}

func segment(m marker, data ...byte) []byte {
	return append([]byte{0xFF, byte(m), byte((len(data) + 2) >> 8), byte(len(data) + 2)}, data...)
}

// A bitWriter writes entropy-coded data with one Huffman code that has lengths
// from 2 to 16, and a code for every symbol but 0xFF.
type bitWriter struct {
	out         []byte
	bits, count int
	codes       [256][2]int

	endRun      int
	corrections []int
}

func (w *bitWriter) huffmanSpec() []byte {
	spec := []byte{0, 1, 1, 1, 4, 4, 4, 4, 20, 20, 30, 30, 30, 30, 36, 40}
	code := 0
	for length := 1; length <= 16; length++ {
		for range spec[length-1] {
			symbol := len(spec) - 16
			w.codes[symbol] = [2]int{code, length}
			spec, code = append(spec, byte(symbol)), code+1
		}
		code *= 2
	}
	return spec
}

func (w *bitWriter) put(value, n int) {
	for i := n - 1; i >= 0; i-- {
		if w.bits, w.count = w.bits<<1|value>>i&1, w.count+1; w.count == 8 {
			if w.out = append(w.out, byte(w.bits)); w.bits == 0xFF {
				w.out = append(w.out, 0)
			}
			w.bits, w.count = 0, 0
		}
	}
}

func (w *bitWriter) symbol(s int) { w.put(w.codes[s][0], w.codes[s][1]) }

func (w *bitWriter) coefficient(run, v int) {
	size := bits.Len(uint(max(v, -v)))
	w.symbol(run<<4 | size)
	if v < 0 {
		v--
	}
	w.put(v, size)
}

func (w *bitWriter) putEach(list []int) {
	for _, b := range list {
		w.put(b, 1)
	}
}

func (w *bitWriter) flushRun() {
	if w.endRun > 0 {
		n := bits.Len(uint(w.endRun)) - 1
		w.symbol(n << 4)
		w.put(w.endRun, n)
		w.putEach(w.corrections)
		w.endRun, w.corrections = 0, nil
	}
}

func (w *bitWriter) pad() {
	w.flushRun()
	w.put(-1, -w.count&7)
}

// band writes a block's AC coefficients (T.81, figures F.2, G.3 and G.7).
func (w *bitWriter) band(b *block, s pass) {
	value := func(k int) int { return int(b[k]) / (1 << s.lo) }
	isNew := func(k int) bool { return value(k) != 0 && (s.hi == 0 || value(k)/2 == 0) }
	first, lastNew := max(s.first, 1), s.last
	for lastNew >= first && !isNew(lastNew) {
		lastNew--
	}
	run, pending := 0, []int(nil)
	for k := first; k <= s.last; k++ {
		if value(k) == 0 {
			run++
			continue
		}
		for ; run > 15 && k <= lastNew; run -= 16 {
			w.flushRun()
			w.symbol(0xF0)
			w.putEach(pending)
			pending = nil
		}
		if !isNew(k) {
			pending = append(pending, value(k)&1)
			continue
		}
		w.flushRun()
		w.coefficient(run, value(k))
		w.putEach(pending)
		run, pending = 0, nil
	}
	if lastNew < s.last {
		w.endRun, w.corrections = w.endRun+1, append(w.corrections, pending...)
	}
	if s.first == 0 || w.endRun == math.MaxInt16 {
		w.flushRun()
	}
}

func (p *picture) encode(e encoding) []byte {
	w := &bitWriter{out: append([]byte{0xFF, byte(soi)}, e.prefix...)}
	quant := []byte{0}
	if e.frame == sof1 {
		quant[0] = 0x10
	}
	for _, q := range p.quant {
		if e.frame == sof1 {
			quant = append(quant, byte(q>>8))
		}
		quant = append(quant, byte(q))
	}
	frame := []byte{8, byte(p.height >> 8), byte(p.height), byte(p.width >> 8), byte(p.width), byte(len(p.sampling))}
	for c, s := range p.sampling {
		frame = append(frame, byte(c+1), byte(s[0]<<4|s[1]), 0)
	}
	spec := w.huffmanSpec()
	for _, s := range [][]byte{
		segment(dqt, quant...), segment(e.frame, frame...), segment(dri, byte(e.restart>>8), byte(e.restart)),
		segment(dht, append([]byte{0x00}, spec...)...), segment(dht, append([]byte{0x10}, spec...)...),
	} {
		w.out = append(w.out, s...)
	}
	for _, s := range e.passes {
		p.encodeScan(w, s, e.restart)
	}
	return append(w.out, 0xFF, byte(eoi))
}

func (p *picture) encodeScan(w *bitWriter, s pass, restart int) {
	head := []byte{byte(len(s.components))}
	for _, c := range s.components {
		head = append(head, byte(c+1), 0)
	}
	w.out = append(w.out, segment(sos, append(head, byte(s.first), byte(s.last), byte(s.hi<<4|s.lo))...)...)
	wide, high := p.mcus()
	if len(s.components) == 1 {
		width, height := p.size(s.components[0])
		wide, high = ceilDiv(width, 8), ceilDiv(height, 8)
	}
	var prediction [4]int
	for mcu := range wide * high {
		if restart > 0 && mcu > 0 && mcu%restart == 0 {
			w.pad()
			w.out, prediction = append(w.out, 0xFF, byte(rst0)+byte((mcu/restart-1)%8)), [4]int{}
		}
		for _, c := range s.components {
			h, v := p.sampling[c][0], p.sampling[c][1]
			if len(s.components) == 1 {
				h, v = 1, 1
			}
			for i := range h * v {
				b := p.block(c, mcu%wide*h+i%h, mcu/wide*v+i/h)
				if dc := int(b[0]) >> s.lo; s.first == 0 && s.hi == 0 {
					w.coefficient(0, dc-prediction[c])
					prediction[c] = dc
				} else if s.first == 0 {
					w.put(dc, 1)
				}
				if s.last > 0 {
					w.band(b, s)
				}
			}
		}
	}
	w.pad()
}
