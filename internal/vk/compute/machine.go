package compute

//go:generate go run ./_generate

import (
	"context"
	_ "embed"
	"errors"
	"sync"
	"time"
	"unsafe"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/lanes/spirv"
	"github.com/texkiln/texkiln/internal/vk"
)

//go:embed shaders_gen.bin
var shaders string

// A Queue is a VkQueue, and the lock that is held to submit to it.
type Queue struct {
	Handle vk.Queue
	Family uint32
	Lock   sync.Locker
}

// A Device is what a machine runs on.
type Device struct {
	*vk.Commands
	Physical vk.PhysicalDevice
	Handle   vk.Device
	// Transfer, if it has a handle, does the copies while Compute works.
	Compute, Transfer Queue
}

// Options are those of a [Machine].
type Options struct {
	CacheDir string // or empty to keep no pipelines on disk
	// Exact does all floating-point operations in integers.
	Exact bool
	// SubmissionTime is what a submission aims to stay under, or 0 for the usual. Cancelling waits for up to two.
	SubmissionTime time.Duration
}

// A Machine runs programs. Its methods may be called from several goroutines at once.
type Machine struct {
	Device
	properties vk.PhysicalDeviceProperties
	memory     vk.PhysicalDeviceMemoryProperties
	class      deviceClass

	submissionTime time.Duration
	clockBits      uint32 // of the compute queue's timestamps

	setLayouts [2]vk.DescriptorSetLayout
	layout     vk.PipelineLayout
	pool       vk.DescriptorPool
	pipelines  pipelines
	arithmetic arithmetic
	faults     map[spirv.Op]*spirv.Function // forms by which a test imitates another device

	// Only the chunk that holds the token in turn computes, so all share the work memory.
	turn    chan struct{}
	work    buffer
	workSet vk.DescriptorSet

	places chan struct{} // a token for each chunk that has a slot
	busy   sync.WaitGroup

	mu    sync.Mutex
	err   error // why no more work is possible
	slots []*slot
	close sync.Once
}

// New returns a machine, after probing the device's arithmetic.
func New(d Device, opts Options) (*Machine, error) {
	if d.QueueFamilies(d.Physical)[d.Compute.Family].QueueFlags&vk.QueueCompute == 0 {
		return nil, gpu.ErrNotAvailable.Errorf("queue family %d cannot compute", d.Compute.Family)
	}
	m := newMachine(d)
	if opts.SubmissionTime > 0 {
		m.submissionTime = opts.SubmissionTime
	}
	err := m.setUp(opts.CacheDir)
	if err == nil {
		err = m.chooseForms(opts.Exact)
	}
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

func newMachine(d Device) *Machine {
	if d.Transfer.Handle == 0 {
		d.Transfer = d.Compute
	}
	m := &Machine{Device: d, submissionTime: usualSubmissionTime, turn: make(chan struct{}, 1)}
	m.pipelines.libraries, m.pipelines.made = map[string]map[string]*spirv.Function{}, map[*spirv.Function]vk.Pipeline{}
	d.GetPhysicalDeviceProperties(d.Physical, &m.properties)
	d.GetPhysicalDeviceMemoryProperties(d.Physical, &m.memory)
	m.class, m.clockBits = m.classify(), d.QueueFamilies(d.Physical)[d.Compute.Family].TimestampValidBits
	m.places = make(chan struct{}, m.class.slots)
	return m
}

// setUp makes the objects that all jobs share.
func (m *Machine) setUp(cacheDir string) error {
	for i := range m.setLayouts {
		bindings := make([]vk.DescriptorSetLayoutBinding, i+1)
		for j := range bindings {
			bindings[j] = vk.DescriptorSetLayoutBinding{
				Binding: uint32(j), DescriptorType: vk.DescriptorTypeStorageBuffer, DescriptorCount: 1, StageFlags: vk.ShaderStageCompute,
			}
		}
		info := vk.DescriptorSetLayoutCreateInfo{BindingCount: uint32(len(bindings)), Bindings: &bindings[0]}
		if err := create(m, m.CreateDescriptorSetLayout, "vkCreateDescriptorSetLayout", info.Typed(), &m.setLayouts[i]); err != nil {
			return err
		}
	}
	layout := vk.PipelineLayoutCreateInfo{
		SetLayoutCount: uint32(len(m.setLayouts)), SetLayouts: &m.setLayouts[0], PushConstantRangeCount: 1,
		PushConstantRanges: &vk.PushConstantRange{StageFlags: vk.ShaderStageCompute, Size: uint32(unsafe.Sizeof(spirv.Launch{}))},
	}
	if err := create(m, m.CreatePipelineLayout, "vkCreatePipelineLayout", layout.Typed(), &m.layout); err != nil {
		return err
	}
	pool := vk.DescriptorPoolCreateInfo{
		MaxSets: uint32(1 + m.class.slots), PoolSizeCount: 1,
		PoolSizes: &vk.DescriptorPoolSize{Type: vk.DescriptorTypeStorageBuffer, DescriptorCount: uint32(1 + 2*m.class.slots)},
	}
	if err := create(m, m.CreateDescriptorPool, "vkCreateDescriptorPool", pool.Typed(), &m.pool); err != nil {
		return err
	}
	for i := range 1 + m.class.slots {
		set := &m.workSet
		if i > 0 {
			m.slots = append(m.slots, new(slot))
			set = &m.slots[i-1].set
		}
		info := vk.DescriptorSetAllocateInfo{DescriptorPool: m.pool, DescriptorSetCount: 1, SetLayouts: &m.setLayouts[min(i, 1)]}
		if err := create(m, m.AllocateDescriptorSets, "vkAllocateDescriptorSets", info.Typed(), set); err != nil {
			return err
		}
	}
	return m.openCache(cacheDir)
}

// create makes an object. If that fails, Vulkan may leave anything in its result, so handle is not given to it.
func create[Info, Handle any](m *Machine, command func(vk.Device, *Info, *Handle) vk.Result, name string, info *Info, handle *Handle) error {
	var made Handle
	err := m.check(command(m.Handle, info, &made), name)
	if err == nil {
		*handle = made
	}
	return err
}

// check turns a result into an error, and remembers a lost device.
func (m *Machine) check(r vk.Result, command string) error {
	err := r.Err(command)
	if errors.Is(err, gpu.ErrDeviceLost) {
		m.fail(err)
	}
	return err
}

func (m *Machine) fail(err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.err == nil {
		m.err = err
	}
}

// enter counts a goroutine that Close must wait for, unless no more work is possible.
func (m *Machine) enter() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.err == nil {
		m.busy.Add(1)
	}
	return m.err
}

// usable returns why a job must stop, if it must.
func (m *Machine) usable(ctx context.Context) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.err != nil {
		return m.err
	}
	return ctx.Err()
}

// take waits for a token, which is given back by receiving.
func take(ctx context.Context, tokens chan<- struct{}) error {
	select {
	case tokens <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Close stops the jobs in progress, and frees everything.
func (m *Machine) Close() {
	m.close.Do(func() {
		m.fail(gpu.ErrInvalidCall.Errorf("the compressor is closed"))
		m.busy.Wait()
		for _, s := range m.slots {
			m.freeSlot(s)
		}
		m.free(&m.work)
		m.dropPipelines()
		m.DestroyPipelineCache(m.Handle, m.pipelines.cache)
		m.DestroyDescriptorPool(m.Handle, m.pool)
		m.DestroyPipelineLayout(m.Handle, m.layout)
		for _, layout := range m.setLayouts {
			m.DestroyDescriptorSetLayout(m.Handle, layout)
		}
	})
}
