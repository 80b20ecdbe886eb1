package compute

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"time"
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/lanes/spirv"
	"github.com/texkiln/texkiln/internal/vk"
)

// A run records the dispatches of one chunk, a batch of items after another, and submits them at its program's pace.
type run struct {
	*Machine
	slot     *slot
	program  *Program
	launch   spirv.Launch
	commands vk.CommandBuffer
	units    int // in the submission that is being recorded
}

// compute runs a program on the first n items of a slot.
func (m *Machine) compute(ctx context.Context, s *slot, p *Program, n int) error {
	if err := take(ctx, m.turn); err != nil {
		return err
	}
	defer func() { <-m.turn }()
	r := &run{Machine: m, slot: s, program: p, launch: spirv.Launch{WorkWords: uint32(p.WorkWords)}}
	err := cmp.Or(r.batches(ctx, n), s.work.finish())
	if err != nil {
		s.program = nil // the constants may not have been sent
	}
	return err
}

// makeWork gives work memory to a batch of up to n items, and returns how many it holds.
func (r *run) makeWork(n int) (int, error) {
	// Each way of a sorting may end in a group that is not full.
	laneBytes, spare := 4*max(r.program.WorkWords, 1), spirv.GroupLanes*max(r.program.Ways, 1)
	for {
		n = min(n, r.class.workBytes/laneBytes-spare)
		size := (n + spare) * laneBytes
		made, err := r.grow(&r.work, size, vk.ForDevice)
		if made {
			r.bind(r.workSet, 1, &r.work)
		}
		if size <= leastWorkBytes || !errors.Is(err, gpu.ErrOutOfVideoMemory) {
			return n, err
		}
		r.class.workBytes = max(size/2, leastWorkBytes)
	}
}

func (r *run) batches(ctx context.Context, n int) error {
	p := r.program
	most, err := r.makeWork(min(n, r.class.batch))
	if err != nil {
		return err
	}
	for first := 0; first < n; first += int(r.launch.Count) {
		// Batches of equal size leave no small one at the end.
		batches := (n-first-1)/min(most, p.pace.batch()) + 1
		r.launch.First, r.launch.Count = uint32(first), uint32((n-first-1)/batches+1)
		for _, routine := range p.routines {
			if err := r.routine(ctx, routine); err != nil {
				return err
			}
		}
	}
	return r.submit()
}

// These are what any command of a run may do.
const (
	everyStage  = vk.PipelineStageComputeShader | vk.PipelineStageDrawIndirect | vk.PipelineStageTransfer
	everyWrite  = vk.AccessShaderWrite | vk.AccessTransferWrite
	everyAccess = everyWrite | vk.AccessShaderRead | vk.AccessIndirectCommandRead | vk.AccessTransferRead
)

var (
	// Between dispatches, copies are left out, so that those of other jobs on the queue need not wait.
	betweenDispatches = vk.MemoryBarrier{
		SrcAccessMask: vk.AccessShaderWrite, DstAccessMask: vk.AccessShaderRead | vk.AccessShaderWrite | vk.AccessIndirectCommandRead,
	}.Typed()
	aroundTransfers = vk.MemoryBarrier{SrcAccessMask: everyWrite, DstAccessMask: everyAccess}.Typed()
)

// begin starts a submission, unless one is being recorded.
func (r *run) begin(ctx context.Context) (err error) {
	if r.slot.work.recording {
		return nil
	}
	if r.commands, err = r.slot.work.begin(); err != nil {
		return err
	}
	r.CmdBindDescriptorSets(r.commands, vk.PipelineBindPointCompute, r.layout, 0, 2, &[]vk.DescriptorSet{r.workSet, r.slot.set}[0], 0, nil)
	return r.usable(ctx)
}

func (r *run) submit() error {
	if !r.slot.work.recording {
		return nil
	}
	units := r.units
	r.units = 0
	return r.slot.work.submit(func(took time.Duration) { r.program.pace.note(units, took) })
}

// transfer records commands that are no dispatches.
func (r *run) transfer(ctx context.Context, record func()) error {
	if err := r.begin(ctx); err != nil {
		return err
	}
	r.CmdPipelineBarrier(r.commands, everyStage, everyStage, 0, 1, aroundTransfers, 0, nil, 0, nil)
	record()
	r.CmdPipelineBarrier(r.commands, everyStage, everyStage, 0, 1, aroundTransfers, 0, nil, 0, nil)
	return nil
}

// reset sends the constants that the slot lacks, and clears a routine's counters.
func (r *run) reset(ctx context.Context, counters uint32) error {
	s, p := r.slot, r.program
	if s.program != p {
		s.program, s.constants = p, 0
	}
	if s.constants == len(p.Constants) && counters == 0 {
		return nil
	}
	return r.transfer(ctx, func() {
		const mostUpdated = 1 << 14 // words, by Vulkan's rule
		for words := range slices.Chunk(p.Constants[s.constants:], mostUpdated) {
			r.CmdUpdateBuffer(r.commands, s.data.handle, 4*uint64(s.constants), 4*uint64(len(words)), unsafe.Pointer(&words[0]))
			s.constants += len(words)
		}
		if counters > 0 {
			r.CmdFillBuffer(r.commands, s.data.handle, 4*uint64(p.counters), 4*uint64(counters), 0)
		}
	})
}

func (r *run) routine(ctx context.Context, routine *routine) error {
	if routine.pipelines == nil {
		// Compiling must not count as the time of what was submitted before.
		if err := cmp.Or(r.submit(), r.slot.work.finish(), r.compile(ctx, routine)); err != nil {
			return err
		}
	}
	if err := r.reset(ctx, routine.counters); err != nil {
		return err
	}
	for i, d := range routine.dispatches {
		if err := r.begin(ctx); err != nil {
			return err
		}
		r.dispatch(d, routine.pipelines[i])
		if r.units += max(int(r.launch.Count), leastUnits); r.units >= r.program.pace.units {
			if err := r.submit(); err != nil {
				return err
			}
		}
	}
	if routine.fork != nil {
		return r.fork(ctx, routine)
	}
	return nil
}

func (r *run) dispatch(d dispatch, pipeline vk.Pipeline) {
	list := r.program.lists[d.depth]
	r.launch.Ways, r.launch.Groups, r.launch.List, r.launch.Lanes = d.ways, list.groups, list.items, 0
	if d.keepsWork {
		r.launch.Lanes = list.lanes
	}
	r.CmdBindPipeline(r.commands, vk.PipelineBindPointCompute, pipeline)
	r.CmdPushConstants(r.commands, r.layout, vk.ShaderStageCompute, 0, uint32(unsafe.Sizeof(r.launch)), unsafe.Pointer(&r.launch))
	if d.depth == 0 {
		r.CmdDispatch(r.commands, (r.launch.Count+spirv.GroupLanes-1)/spirv.GroupLanes, 1, 1)
	} else {
		r.CmdDispatchIndirect(r.commands, r.slot.data.handle, 4*uint64(d.size))
	}
	const stages = vk.PipelineStageComputeShader | vk.PipelineStageDrawIndirect
	r.CmdPipelineBarrier(r.commands, stages, stages, 0, 1, betweenDispatches, 0, nil, 0, nil)
}

// fork waits for a routine's counts, and goes the ways that any item wants.
func (r *run) fork(ctx context.Context, from *routine) error {
	s, ways := r.slot, len(from.fork.ways)
	counts := newMove(&s.readBack, 0, &s.data, 4*(int(r.program.counters+from.counters)-ways), 4*ways)
	if err := r.transfer(ctx, func() { r.recordMove(r.commands, counts) }); err != nil {
		return err
	}
	if err := cmp.Or(r.submit(), s.work.finish()); err != nil {
		return err
	}
	for i := range ways {
		if binary.LittleEndian.Uint32(s.readBack.mapped[4*i:]) == 0 {
			continue
		}
		way, err := r.program.way(from.fork, i+1)
		if err == nil {
			err = r.routine(ctx, way)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
