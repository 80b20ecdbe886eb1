package compute

import (
	"cmp"
	"math"
	"time"
	"unsafe"

	"github.com/texkiln/texkiln/internal/vk"
)

// A stream submits to one queue. It has two submissions, so that one is recorded while the other runs.
// Waiting for a fence and then submitting makes all earlier writes visible, so streams need no semaphores.
type stream struct {
	m           *Machine
	queue       Queue
	pool        vk.CommandPool
	submissions [2]submission
	next        int
	recording   bool
	// clock, if it is not 0, has a timestamp for the start and the end of each submission.
	clock vk.QueryPool
}

type submission struct {
	commands   vk.CommandBuffer
	fence      vk.Fence
	pending    bool
	start      time.Time
	firstQuery uint32
	// timed, if not nil, is told how long it took.
	timed func(time.Duration)
}

// open makes what the stream lacks.
func (s *stream) open(m *Machine, q Queue) (err error) {
	s.m, s.queue = m, q
	if s.pool == 0 {
		info := vk.CommandPoolCreateInfo{Flags: vk.CommandPoolCreateTransient | vk.CommandPoolCreateResetCommandBuffer, QueueFamilyIndex: q.Family}
		err = create(m, m.CreateCommandPool, "vkCreateCommandPool", info.Typed(), &s.pool)
	}
	for i := range s.submissions {
		u := &s.submissions[i]
		u.firstQuery = uint32(2 * i)
		if err == nil && u.commands == 0 {
			info := vk.CommandBufferAllocateInfo{CommandPool: s.pool, CommandBufferCount: 1}
			err = create(m, m.AllocateCommandBuffers, "vkAllocateCommandBuffers", info.Typed(), &u.commands)
		}
		if err == nil && u.fence == 0 {
			err = create(m, m.CreateFence, "vkCreateFence", vk.FenceCreateInfo{}.Typed(), &u.fence)
		}
	}
	return err
}

// openClock has the device time the stream's submissions, if it can.
func (s *stream) openClock() error {
	if s.clock != 0 || s.m.clockBits == 0 {
		return nil
	}
	info := vk.QueryPoolCreateInfo{QueryType: vk.QueryTypeTimestamp, QueryCount: uint32(2 * len(s.submissions))}
	return create(s.m, s.m.CreateQueryPool, "vkCreateQueryPool", info.Typed(), &s.clock)
}

// took returns how long a finished submission ran. The host's clock also counts the wait for earlier work, such as a frame.
func (s *stream) took(u *submission) (time.Duration, error) {
	m, waited, ticks := s.m, time.Since(u.start), new([2]uint64)
	if s.clock == 0 {
		return waited, nil
	}
	if r := m.GetQueryPoolResults(m.Handle, s.clock, u.firstQuery, 2, 16, unsafe.Pointer(ticks), 8, vk.QueryResult64); r != vk.Success {
		return waited, m.check(r, "vkGetQueryPoolResults")
	}
	return time.Duration(float64((ticks[1]-ticks[0])&(1<<m.clockBits-1)) * float64(m.properties.Limits.TimestampPeriod)), nil
}

func (s *stream) destroy() {
	if s.m != nil {
		for _, u := range s.submissions {
			s.m.DestroyFence(s.m.Handle, u.fence)
		}
		s.m.DestroyQueryPool(s.m.Handle, s.clock)
		s.m.DestroyCommandPool(s.m.Handle, s.pool)
	}
}

var beginOnce = vk.CommandBufferBeginInfo{Flags: vk.CommandBufferUsageOneTimeSubmit}.Typed()

// begin returns the command buffer of the next submission.
func (s *stream) begin() (vk.CommandBuffer, error) {
	u := &s.submissions[s.next]
	if err := s.wait(u); err != nil {
		return 0, err
	}
	err := s.m.check(s.m.BeginCommandBuffer(u.commands, beginOnce), "vkBeginCommandBuffer")
	if s.recording = err == nil; s.recording && s.clock != 0 {
		s.m.CmdResetQueryPool(u.commands, s.clock, u.firstQuery, 2)
		s.m.CmdWriteTimestamp(u.commands, vk.PipelineStageBottomOfPipe, s.clock, u.firstQuery)
	}
	return u.commands, err
}

func (s *stream) end() error {
	s.recording = false
	return s.m.check(s.m.EndCommandBuffer(s.submissions[s.next].commands), "vkEndCommandBuffer")
}

func (s *stream) submit(timed func(time.Duration)) error {
	m, u := s.m, &s.submissions[s.next]
	if s.clock != 0 {
		m.CmdWriteTimestamp(u.commands, vk.PipelineStageBottomOfPipe, s.clock, u.firstQuery+1)
	}
	if err := cmp.Or(s.end(), m.check(m.ResetFences(m.Handle, 1, &u.fence), "vkResetFences")); err != nil {
		return err
	}
	start := time.Now()
	s.queue.Lock.Lock()
	r := m.QueueSubmit(s.queue.Handle, 1, vk.SubmitInfo{CommandBufferCount: 1, CommandBuffers: &u.commands}.Typed(), u.fence)
	s.queue.Lock.Unlock()
	if err := m.check(r, "vkQueueSubmit"); err != nil {
		return err
	}
	u.pending, u.start, u.timed, s.next = true, start, timed, 1-s.next
	return nil
}

func (s *stream) wait(u *submission) error {
	if !u.pending {
		return nil
	}
	u.pending = false
	if err := s.m.WaitForFences(s.m.Handle, 1, &u.fence, 1, math.MaxUint64).Err("vkWaitForFences"); err != nil {
		s.m.fail(err) // whatever the reason, nobody knows what the GPU is still using
		return err
	}
	if u.timed == nil {
		return nil
	}
	took, err := s.took(u)
	u.timed(took)
	return err
}

// finish drops what is being recorded, and waits for what has been submitted.
func (s *stream) finish() (err error) {
	if s.recording {
		err = s.end()
	}
	return cmp.Or(err, s.wait(&s.submissions[s.next]), s.wait(&s.submissions[1-s.next]))
}

var toHost = vk.MemoryBarrier{SrcAccessMask: vk.AccessTransferWrite, DstAccessMask: vk.AccessHostRead}.Typed()

// A move is a copy between buffers.
type move struct {
	to, from *buffer
	region   vk.BufferCopy
}

func newMove(to *buffer, toOffset int, from *buffer, fromOffset, size int) move {
	return move{to, from, vk.BufferCopy{SrcOffset: uint64(fromOffset), DstOffset: uint64(toOffset), Size: uint64(size)}}
}

func (m *Machine) recordMove(commands vk.CommandBuffer, v move) {
	m.CmdCopyBuffer(commands, v.from.handle, v.to.handle, 1, &v.region)
	if v.to.mapped != nil {
		m.CmdPipelineBarrier(commands, vk.PipelineStageTransfer, vk.PipelineStageHost, 0, 1, toHost, 0, nil, 0, nil)
	}
}

// copy returns when some moves are done.
func (s *stream) copy(moves []move) error {
	commands, err := s.begin()
	if err != nil {
		return err
	}
	for _, v := range moves {
		s.m.recordMove(commands, v)
	}
	return cmp.Or(s.submit(nil), s.finish())
}
