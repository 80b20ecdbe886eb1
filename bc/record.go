package bc

import (
	_ "embed"

	"github.com/texkiln/texkiln/internal/blockwalk"
	"github.com/texkiln/texkiln/internal/lanes/lane"
	"github.com/texkiln/texkiln/internal/lanes/script"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// Only a program that calls Record links these.
//
//go:embed shaders_gen.bin
var shaders string

// Record returns an encoder as a GPU runs it. It is for package gpu/vulkan/compress, and of no use to others.
func Record(format, texels pixel.Format, how texture.Encoding) (blockwalk.Recording, error) {
	t, err := taskOf(format, how)
	if err != nil {
		return blockwalk.Recording{}, err
	}
	if t, err = t.encoding(format, texels); err != nil {
		return blockwalk.Recording{}, err
	}
	rowBytes := Texels(format).Pitch(4)
	s := script.New(shaders, blockwalk.RecordedTexelBytes/max(4*rowBytes, 64), 0)
	t.format, t.record = format.WithSRGB(false), s
	s.Input, s.Output = s.Array(make([]byte, rowBytes), rowBytes, 4), s.Array(make([]byte, 16), format.Pitch(1), 1)
	r := run{s.Output.StandIn, s.Input.StandIn, s.Items * rowBytes, 1}
	if t.hasStages() {
		(&bptcEncoder{task: t}).recordPlan(r)
	} else {
		t.do(r)
	}
	return blockwalk.Recording{Script: s, Stage: func(input []byte, src texture.Surface, first, n int) {
		blockwalk.StageRows(input, r.pitch, src, first, n)
	}}, nil
}

// recordPlan is encodeBatch for a GPU, whose lanes reach the blocks that a stage wants where they lie.
func (e *bptcEncoder) recordPlan(r run) {
	s, p := e.record, e.plan()
	s.WorkWords = workWords
	v := vector{r, e.errors[:], e.losses[:]}
	// Starting a block again only fills its work record. What else that gives is dropped.
	restart := vector{run{make([]byte, 16), r.texels, r.pitch, 1}, make([]float32, 1), v.losses}
	s.Array(restart.blocks, 16, 1)
	for _, words := range [][]byte{lane.Bytes(v.errors), lane.Bytes(restart.errors), lane.Bytes(e.wanted[:])} {
		s.Array(words, 4, 1)
	}
	if e.format == pixel.BC7 { // in BC6H they stay zero
		s.Array(lane.Bytes(v.losses), 4, 1)
	}

	e.start(&v)
	e.runStage(&p.fast[0], &v)
	for _, stages := range p.stages(e.quality) {
		for i := range stages {
			e.want(&stages[i], 1)
			s.Select(lane.Bytes(e.wanted[:]), func() {
				e.start(&restart)
				e.recordStage(&stages[i], &v)
			})
		}
	}
}

// recordStage is runStage, but packs the blocks anew for the longest trials, which many of them pass over.
func (e *bptcEncoder) recordStage(s *stage, v *vector) {
	e.rank(s, v)
	for i := range s.trials {
		t := &s.trials[i]
		if t.tries != again {
			e.try(s, t, v)
			continue
		}
		wantAgain(e.record, e.work(), e.wanted[:], v.errors, t.trust, t.margin, 1)
		e.record.Narrow(lane.Bytes(e.wanted[:]), func() { e.try(s, t, v) })
	}
}
