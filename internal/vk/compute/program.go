package compute

import (
	"fmt"
	"slices"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/lanes/lane"
	"github.com/texkiln/texkiln/internal/lanes/script"
	"github.com/texkiln/texkiln/internal/lanes/spirv"
	"github.com/texkiln/texkiln/internal/vk"
)

// A Program is a script as dispatches. Once it is made, only the job whose turn it is touches it.
type Program struct {
	*script.Script
	kernels, own map[string]*spirv.Function
	routines     []*routine
	pace         pace
	dataBytes    int

	// The places of what sorting needs.
	ranks    script.Place
	lists    [mostDepth + 1]list // by depth; the first is no list
	counters uint32
}

const (
	mostDepth    = 2
	mostWays     = 255
	mostCounters = 1 << 16
)

// A list is where the items of a dispatch are, as in a [spirv.Launch].
type list struct{ groups, items, lanes uint32 }

// A dispatch runs a kernel.
type dispatch struct {
	kernel *spirv.Function
	ways   uint32
	selection
}

// A selection is the items that a sorting chose, or if it is zero, all of a batch.
type selection struct {
	depth     int
	keepsWork bool
	size      uint32 // the place of its numbers of groups, for an indirect dispatch
}

// A routine is dispatches that need nothing of the host.
type routine struct {
	dispatches []dispatch
	pipelines  []vk.Pipeline // for each dispatch, once they are compiled
	counters   uint32        // how many it needs, at zero
	// If it has a fork, its last counters say how many items have each key.
	fork *fork
}

// A fork has the routine for each key of [script.Script.IfAny] that has been met.
type fork struct {
	record func(key int) []script.Step
	ways   []*routine
}

// NewProgram takes over a script.
func (m *Machine) NewProgram(s *script.Script) (*Program, error) {
	p := &Program{Script: s, kernels: m.library(s.Shaders), own: m.library(shaders), pace: pace{firstUnits, m.class.units, m.submissionTime}}
	if slices.ContainsFunc(s.Steps, func(step script.Step) bool { return step.Ways != nil }) {
		reserve := func(words int) uint32 {
			s.Words += words
			return uint32(s.Words - words)
		}
		p.ranks = s.Array(nil, 4, 1).Place
		groups := s.Items/spirv.GroupLanes + 1 + mostWays
		for depth := range mostDepth {
			p.lists[1+depth] = list{items: reserve(groups * spirv.GroupLanes), lanes: reserve(groups * spirv.GroupLanes), groups: reserve((groups + 63) &^ 63)}
		}
		p.counters = reserve(mostCounters)
	}
	p.dataBytes = 4 * s.Words
	for steps := s.Steps; len(steps) > 0; {
		n := 1 + slices.IndexFunc(steps, func(step script.Step) bool { return step.Record != nil })
		if n == 0 {
			n = len(steps)
		}
		r, err := p.newRoutine(steps[:n])
		if err != nil {
			return nil, err
		}
		p.routines, steps = append(p.routines, r), steps[n:]
	}
	return p, nil
}

func (p *Program) newRoutine(steps []script.Step) (*routine, error) {
	r := new(routine)
	p.add(r, steps, selection{})
	if len(p.Constants) > script.ConstantWords || r.counters > mostCounters {
		return nil, gpu.ErrOutOfVideoMemory.Errorf("a program needs %d constants and %d counters", len(p.Constants), r.counters)
	}
	return r, nil
}

// way returns the routine for the items with a key.
func (p *Program) way(f *fork, key int) (r *routine, err error) {
	if f.ways[key-1] == nil {
		f.ways[key-1], err = p.newRoutine(f.record(key))
	}
	return f.ways[key-1], err
}

func (p *Program) constant(words ...uint32) uint32 { return p.Constant(lane.Bytes(words)) }

// arguments returns the place of a kernel's arguments.
func (p *Program) arguments(kernel *spirv.Function, args ...uint32) uint32 {
	return p.constant(append([]uint32{p.constant(kernel.Tables...)}, args...)...)
}

func (p *Program) kernelOf(step *script.Step) *spirv.Function {
	if step.Case == script.NoCase {
		return p.kernels[step.Kernel]
	}
	return p.kernels[fmt.Sprint(step.Kernel, step.Case)]
}

func (p *Program) add(r *routine, steps []script.Step, among selection) {
	call := func(kernel *spirv.Function, args ...uint32) {
		r.dispatches = append(r.dispatches, dispatch{kernel, p.constant(p.arguments(kernel, args...)), among})
	}
	for i := range steps {
		step := &steps[i]
		if step.Ways == nil {
			call(p.kernelOf(step), step.Args...)
			continue
		}
		ways, size := uint32(len(step.Ways)), p.counters+r.counters
		r.counters += 3 + ways
		sorting := []uint32{step.Keys.Start, step.Keys.Step, ways, p.ranks.Start, p.ranks.Step, size + 3, 0}
		call(p.own["count"], sorting...)
		if step.Record != nil {
			r.fork = &fork{step.Record, make([]*routine, ways)}
			continue
		}
		chosen, list := selection{among.depth + 1, step.KeepsWork, size}, p.lists[among.depth+1]
		call(p.own["deal"], append(sorting, list.items, 0, list.lanes, 0, list.groups, 0, size, 0)...)
		if ways == 1 {
			p.add(r, step.Ways[0], chosen)
		} else {
			p.addWays(r, step.Ways, chosen)
		}
	}
}

// addWays lets the ways share a dispatch wherever they call the same kernel in the same order.
func (p *Program) addWays(r *routine, ways [][]script.Step, among selection) {
	type shared struct {
		kernel *spirv.Function
		args   []uint32 // for each way
	}
	var merged []shared
	for way, steps := range ways {
		at := 0
		for i := range steps {
			kernel := p.kernelOf(&steps[i])
			if ahead := slices.IndexFunc(merged[at:], func(s shared) bool { return s.kernel == kernel }); ahead >= 0 {
				at += ahead
			} else {
				merged = slices.Insert(merged, at, shared{kernel, make([]uint32, len(ways))})
			}
			merged[at].args[way] = p.arguments(kernel, steps[i].Args...)
			at++
		}
	}
	for _, s := range merged {
		r.dispatches = append(r.dispatches, dispatch{s.kernel, p.constant(s.args...), among})
	}
}
