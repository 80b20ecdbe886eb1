package exr

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"strings"
)

// A dwaHeader starts a chunk of DWA. Four sections follow it and its rules, in the order of their sizes here.
type dwaHeader struct {
	Version                                    uint64
	OtherBytes                                 uint64
	OtherStored, ACStored, DCStored, RunStored uint64
	PacketBytes, RunBytes                      uint64
	ACCount, DCCount                           uint64
	ACDeflated                                 uint64
}

// A treatment is how DWA stores a channel.
type treatment uint8

const (
	deflated treatment = iota
	lossy
	runs
)

// A rule gives a treatment to channels by their type and the end of their name.
type rule struct {
	name      string
	anyCase   bool
	kind      sampleType
	treatment treatment
	colour    int // 1, 2 or 3 for red, green and blue, which are stored together; or else 0
}

// oldRules are those of the versions whose chunks list none.
var oldRules = func() (rules []rule) {
	for colour, names := range []string{"y by ry", "r red", "g grn green", "b blu blue"} {
		for name := range strings.FieldsSeq(names) {
			rules = append(rules, rule{name, true, half, lossy, colour}, rule{name, true, float, lossy, colour})
		}
	}
	return append(rules, rule{"a", true, unsigned, runs, 0}, rule{"a", true, half, runs, 0}, rule{"a", true, float, runs, 0})
}()

// mostRules is far above the fifteen that OpenEXR has.
const mostRules = 128

var errRule = errors.New("its header or its rules are impossible")

func readRules(src []byte) (rules []rule, rest []byte, err error) {
	if len(src) < 2 || le.Uint16(src) < 2 || int(le.Uint16(src)) > len(src) {
		return nil, nil, errRule
	}
	for list := src[2:le.Uint16(src)]; len(list) > 0; {
		name, fields, _ := bytes.Cut(list, []byte{0})
		if len(fields) < 2 || len(rules) == mostRules {
			return nil, nil, errRule
		}
		r := rule{string(name), fields[0]&1 != 0, sampleType(fields[1]), treatment(fields[0] >> 2 & 3), int(fields[0] >> 4)}
		if r.treatment > runs || r.colour > 3 || r.treatment == lossy && r.kind == unsigned {
			return nil, nil, errRule
		}
		rules, list = append(rules, r), fields[2:]
	}
	return rules, src[le.Uint16(src):], nil
}

// classify sorts the planes by their treatment. The lossy ones are in groups, as
// they are stored: each layer's red, green and blue, and then the others one by one.
func (d *decoder) classify(rules []rule) (exact [runs + 1][]*plane, groups [][]*plane) {
	places, grouped := map[string]int{}, map[*plane]bool{}
	for i := range d.planes {
		p := &d.planes[i]
		layer, name := p.split()
		if _, seen := places[layer]; !seen {
			places[layer], groups = len(groups), append(groups, make([]*plane, 3))
		}
		var match rule
		for _, r := range rules {
			if r.kind == p.kind && (r.name == name || r.anyCase && strings.EqualFold(r.name, name)) {
				match = r
			}
		}
		if exact[match.treatment] = append(exact[match.treatment], p); match.treatment == lossy && match.colour > 0 {
			groups[places[layer]][match.colour-1] = p
		}
	}
	groups = slices.DeleteFunc(groups, func(g []*plane) bool {
		return slices.Contains(g, nil) || g[0].step != g[1].step || g[0].step != g[2].step
	})
	for _, p := range slices.Concat(groups...) {
		grouped[p] = true
	}
	for _, p := range exact[lossy] {
		if !grouped[p] {
			groups = append(groups, []*plane{p})
		}
	}
	return exact, groups
}

func (d *decoder) expandDWA(src []byte) error {
	var h dwaHeader
	n, err := binary.Decode(src, le, &h)
	if err != nil || h.Version > 2 || h.ACDeflated > 1 {
		return errRule
	}
	rules, src := oldRules, src[n:]
	if h.Version == 2 {
		if rules, src, err = readRules(src); err != nil {
			return err
		}
	}
	var sections [4][]byte
	for i, size := range [...]uint64{h.OtherStored, h.ACStored, h.DCStored, h.RunStored} {
		if size > uint64(len(src)) {
			return errShort
		}
		sections[i], src = src[:size], src[size:]
	}
	planes, groups := d.classify(rules)
	blocks := 0
	for _, p := range planes[lossy] {
		blocks += (p.width + 7) / 8 * ((p.height + 7) / 8)
	}
	if h.DCCount != uint64(blocks) || h.ACCount > min(63*h.DCCount, math.MaxInt32/2) || h.PacketBytes > 2*uint64(d.plain) {
		return errSize
	}
	if err := d.expandDeflated(planes[deflated], sections[0]); err != nil {
		return err
	}
	if err := d.expandPackets(planes[runs], sections[3], int(h.PacketBytes)); err != nil {
		return err
	}
	return d.expandLossy(groups, &h, sections[1], sections[2])
}

// sizeOf returns the bytes in some planes, or zero if none of them is wanted.
func sizeOf(planes []*plane) (size int) {
	if slices.ContainsFunc(planes, func(p *plane) bool { return p.wanted }) {
		for _, p := range planes {
			size += p.bytes()
		}
	}
	return size
}

func (d *decoder) expandDeflated(planes []*plane, src []byte) error {
	data, err := d.inflate(src, sizeOf(planes))
	for i := 0; err == nil && len(data) > 0; i++ {
		data = planes[i].take(data)
	}
	return err
}

// expandPackets reads deflated run-length packets. Each plane is split into one for each byte of its samples.
func (d *decoder) expandPackets(planes []*plane, src []byte, packetBytes int) error {
	size := sizeOf(planes)
	if size == 0 {
		return nil
	}
	if size/runRatio > packetBytes {
		return errSize
	}
	src, err := d.inflate(src, packetBytes)
	if err == nil {
		src, err = d.expandRuns(src, size)
	}
	if err != nil {
		return err
	}
	dst, err := d.buffer(size)
	if err != nil {
		return err
	}
	for _, p := range planes {
		if n := p.width * p.height; p.kind == half {
			weaveBytes(dst, src, src[n:], n)
		} else {
			for i := range n {
				*(*[4]byte)(dst[4*i:]) = [4]byte{src[i], src[n+i], src[2*n+i], src[3*n+i]}
			}
		}
		dst, src = p.take(dst), src[p.bytes():]
	}
	return nil
}
