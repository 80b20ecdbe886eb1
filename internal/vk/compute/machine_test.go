package compute

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sync/errgroup"

	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/vk"
)

func openSample(t *testing.T, d Device) (*Machine, *Program) {
	t.Helper()
	m := open(t, d, Options{})
	p, err := newSample(m, 3000)
	must(t, err)
	return m, p
}

func TestJobsOfAnySizeAtOnce(t *testing.T) {
	d := newDevice(t)
	var allocations atomic.Int32
	driver := *d.Commands
	d.AllocateMemory = func(device vk.Device, info *vk.MemoryAllocateInfo, memory *vk.DeviceMemory) vk.Result {
		allocations.Add(1)
		return driver.AllocateMemory(device, info, memory)
	}
	d.FreeMemory = func(device vk.Device, memory vk.DeviceMemory) {
		if memory != 0 {
			allocations.Add(-1)
		}
		driver.FreeMemory(device, memory)
	}
	m, p := openSample(t, d)
	other, err := newSample(m, 500)
	must(t, err)
	var group errgroup.Group
	for _, n := range []int{4, 63, 64, 65, 1100, 3000, 3004, 10_000} {
		group.Go(func() error { return runSample(t.Context(), m, p, n) })
		group.Go(func() error { return runSample(t.Context(), m, other, n) })
	}
	must(t, group.Wait())
	if n := allocations.Load(); int(n) > 1+3*m.class.slots {
		t.Errorf("%d allocations are held", n)
	}
}

// While one job computes, the next must be able to fill its input and have it copied.
func TestJobsOverlap(t *testing.T) {
	m, p := openSample(t, newDevice(t))
	m.turn <- struct{}{}
	var submitted sync.WaitGroup
	submitted.Add(m.class.slots)
	submit := m.QueueSubmit
	var count atomic.Int32
	m.QueueSubmit = func(queue vk.Queue, n uint32, submits *vk.SubmitInfo, fence vk.Fence) vk.Result {
		if int(count.Add(1)) <= m.class.slots {
			submitted.Done()
		}
		return submit(queue, n, submits, fence)
	}
	var group errgroup.Group
	for range m.class.slots + 2 {
		group.Go(func() error { return runSample(t.Context(), m, p, 100) })
	}
	submitted.Wait()
	<-m.turn
	must(t, group.Wait())
}

// A saboteur lists the calls of the commands that can fail, and makes one of them do so.
type saboteur struct {
	mu     sync.Mutex
	calls  []string
	at     int // the number of the call that fails
	result vk.Result
}

func (s *saboteur) install(commands *vk.Commands) {
	fields := reflect.ValueOf(commands).Elem()
	for i := range fields.NumField() {
		field, name := fields.Field(i), fields.Type().Field(i).Name
		if field.Type().NumOut() == 0 || field.Type().Out(0) != reflect.TypeFor[vk.Result]() || field.IsNil() {
			continue
		}
		driver := reflect.ValueOf(field.Interface())
		field.Set(reflect.MakeFunc(field.Type(), func(args []reflect.Value) []reflect.Value {
			s.mu.Lock()
			s.calls = append(s.calls, name)
			fails := len(s.calls) == s.at
			s.mu.Unlock()
			if !fails {
				return driver.Call(args)
			}
			// The real device is not lost, so it must still end what it was given.
			if name == "WaitForFences" || name == "EndCommandBuffer" {
				driver.Call(args)
			}
			return []reflect.Value{reflect.ValueOf(s.result)}
		}))
	}
}

func TestEveryCommandMayFail(t *testing.T) {
	d, s := newDevice(t), new(saboteur)
	s.install(d.Commands)
	// try returns the errors of setting up and a job, and of another job.
	try := func(at int, result vk.Result) (err, later error) {
		s.calls, s.at, s.result = nil, at, result
		// This is New without the probe, whose compiling would take most of the time.
		m := newMachine(d)
		defer m.Close()
		if err := m.setUp(""); err != nil {
			return err, nil
		}
		p, err := newSample(m, 100)
		must(t, err)
		if err = runSample(t.Context(), m, p, 100); err != nil {
			later = runSample(t.Context(), m, p, 100)
		}
		return err, later
	}
	err, _ := try(0, 0)
	must(t, err)
	calls := s.calls
	for i, name := range calls {
		firstOrLast := !slices.Contains(calls[:i], name) || !slices.Contains(calls[i+1:], name)
		if firstOrLast || name == "AllocateMemory" {
			// Memory may be back, but after a failed wait nothing is safe.
			if err, later := try(i+1, vk.ErrorOutOfDeviceMemory); !errors.Is(err, gpu.ErrOutOfVideoMemory) || (later != nil) != (s.calls[i] == "WaitForFences") {
				t.Errorf("without memory in call %d, of %s: %v, and then %v", i, s.calls[i], err, later)
			}
		}
		if name == "QueueSubmit" || name == "WaitForFences" && firstOrLast {
			if err, later := try(i+1, vk.ErrorDeviceLost); !errors.Is(err, gpu.ErrDeviceLost) || !errors.Is(later, gpu.ErrDeviceLost) {
				t.Errorf("with the device lost in call %d, of %s: %v, and then %v", i, name, err, later)
			}
		}
	}
}

func TestWorkMemoryShrinksToWhatThereIs(t *testing.T) {
	m, p := openSample(t, newDevice(t))
	m.class.workBytes, p.WorkWords = 1<<30, 30_000
	refused, create := 0, m.CreateBuffer
	m.CreateBuffer = func(device vk.Device, info *vk.BufferCreateInfo, buffer *vk.Buffer) vk.Result {
		if info.Size > leastWorkBytes {
			refused++
			return vk.ErrorOutOfDeviceMemory
		}
		return create(device, info, buffer)
	}
	if must(t, runSample(t.Context(), m, p, 3000)); refused == 0 {
		t.Error("the job did not want more than the least")
	}
}

func TestCancellingStopsSubmitting(t *testing.T) {
	m, p := openSample(t, newDevice(t))
	must(t, runSample(t.Context(), m, p, 100))
	ctx, cancel := context.WithCancel(t.Context())
	submissions, submit := 0, m.QueueSubmit
	m.QueueSubmit = func(queue vk.Queue, n uint32, submits *vk.SubmitInfo, fence vk.Fence) vk.Result {
		if submissions++; submissions == 3 {
			cancel()
		}
		return submit(queue, n, submits, fence)
	}
	if err := runSample(ctx, m, p, 3000); !errors.Is(err, context.Canceled) || submissions != 3 {
		t.Errorf("got %v after %d submissions", err, submissions)
	}
	must(t, runSample(t.Context(), m, p, 100))
}

func TestCancellingDoesNotWaitForTheCompiler(t *testing.T) {
	m, p := openSample(t, newDevice(t))
	ctx, cancel := context.WithCancel(t.Context())
	returned, create := make(chan struct{}), m.CreateComputePipelines
	m.CreateComputePipelines = func(device vk.Device, cache vk.PipelineCache, n uint32, info *vk.ComputePipelineCreateInfo, made *vk.Pipeline) vk.Result {
		cancel()
		<-returned
		return create(device, cache, n, info, made)
	}
	if err := runSample(ctx, m, p, 100); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	close(returned)
	must(t, runSample(t.Context(), m, p, 100))
}

func TestClosingEndsJobs(t *testing.T) {
	m, p := openSample(t, newDevice(t))
	var group errgroup.Group
	started := make(chan struct{}, 1)
	for range 2 * m.class.slots {
		group.Go(func() error {
			for {
				if err := runSample(t.Context(), m, p, 5000); err != nil {
					return err
				}
				select {
				case started <- struct{}{}:
				default:
				}
			}
		})
	}
	<-started
	m.Close()
	if err := group.Wait(); !errors.Is(err, gpu.ErrInvalidCall) {
		t.Errorf("got %v", err)
	}
}

func TestPaceFollowsTheDevice(t *testing.T) {
	for _, perUnit := range []time.Duration{1, 100, 10_000, 100_000} {
		p := pace{firstUnits, 8 << 20, usualSubmissionTime}
		for range 20 {
			p.note(p.units, time.Duration(p.units)*perUnit)
		}
		took := time.Duration(p.units) * perUnit
		if took > p.time && p.batch() > leastUnits || took < p.time/2 && p.units < p.most {
			t.Errorf("at %v a unit, a submission has %d", perUnit, p.units)
		}
		// The end of a job is short, which says nothing of larger submissions.
		before := p.units
		if p.note(p.units/4, time.Microsecond); p.units != before {
			t.Errorf("a short submission changed the pace from %d to %d", before, p.units)
		}
	}
}

// By the host's clock, every submission here takes longer than it should.
func TestPaceGoesByTheDevicesClock(t *testing.T) {
	for _, bits := range []uint32{36, 0} {
		m := newMachine(newDevice(t))
		t.Cleanup(m.Close)
		if m.clockBits == 0 {
			t.Skip("the device has no timestamps")
		}
		m.submissionTime, m.clockBits, m.properties.Limits.TimestampPeriod = 100, bits, 4
		m.GetQueryPoolResults = func(_ vk.Device, _ vk.QueryPool, _, _ uint32, _ uintptr, data unsafe.Pointer, _ uint64, _ uint32) vk.Result {
			*(*[2]uint64)(data) = [2]uint64{1<<36 - 5, 5}
			return vk.Success
		}
		must(t, m.setUp(""))
		p, err := newSample(m, 3000)
		must(t, err)
		if must(t, runSample(t.Context(), m, p, 3000)); (p.pace.units > firstUnits) != (bits > 0) {
			t.Errorf("with timestamps of %d bits, the pace went from %d to %d", bits, firstUnits, p.pace.units)
		}
	}
}

func TestCacheFile(t *testing.T) {
	d, dir := newDevice(t), filepath.Join(t.TempDir(), "new")
	// Lavapipe keeps nothing in a pipeline cache, so this driver keeps a note.
	note, driver := []byte("what the driver compiled"), *d.Commands
	var given []byte
	d.GetPipelineCacheData = func(_ vk.Device, _ vk.PipelineCache, size *uintptr, data unsafe.Pointer) vk.Result {
		if *size = uintptr(len(note)); data != nil {
			copy(unsafe.Slice((*byte)(data), len(note)), note)
		}
		return vk.Success
	}
	d.CreatePipelineCache = func(device vk.Device, info *vk.PipelineCacheCreateInfo, cache *vk.PipelineCache) vk.Result {
		given = bytes.Clone(unsafe.Slice((*byte)(info.InitialData), info.InitialDataSize))
		return driver.CreatePipelineCache(device, vk.PipelineCacheCreateInfo{}.Typed(), cache)
	}
	start := func() []byte {
		open(t, d, Options{CacheDir: dir}).Close()
		return given
	}
	if first, second := start(), start(); len(first) > 0 || !bytes.Equal(second, note) {
		t.Fatalf("the driver was given %q and then %q", first, second)
	}
	files, err := filepath.Glob(filepath.Join(dir, "*"))
	if must(t, err); len(files) != 1 {
		t.Fatalf("the folder has %q", files)
	}
	good, err := os.ReadFile(files[0])
	must(t, err)
	for name, content := range map[string][]byte{
		"cut short":       good[:len(good)-1],
		"changed":         bytes.Replace(good, []byte("compiled"), []byte("compiles"), 1),
		"of a later kind": bytes.Replace(good, []byte("pipelines 1"), []byte("pipelines 2"), 1),
		"only a line":     good[:bytes.IndexByte(good, '\n')+1],
	} {
		must(t, os.WriteFile(files[0], content, 0o600))
		if got := start(); len(got) > 0 {
			t.Errorf("from a file that is %s the driver was given %q", name, got)
		}
		if now, err := os.ReadFile(files[0]); err != nil || !bytes.Equal(now, good) {
			t.Errorf("a file that is %s was not replaced (error: %v)", name, err)
		}
	}
	d.GetPhysicalDeviceProperties = func(physical vk.PhysicalDevice, p *vk.PhysicalDeviceProperties) {
		driver.GetPhysicalDeviceProperties(physical, p)
		p.DriverVersion++
	}
	if got := start(); len(got) > 0 {
		t.Errorf("another driver was given %q", got)
	}
	// A folder that cannot be made costs only time.
	open(t, d, Options{CacheDir: filepath.Join(files[0], "below")})
}

func TestMemoryTypes(t *testing.T) {
	const hostMemory = vk.MemoryPropertyHostVisible | vk.MemoryPropertyHostCoherent
	const local, cached, coherentOnAMD = vk.MemoryPropertyDeviceLocal, vk.MemoryPropertyHostCached, 0x40
	for _, c := range []struct {
		name  string
		types []uint32
		want  [3]int // for the device, for uploads and for reading back
	}{
		{"discrete", []uint32{0, local | coherentOnAMD, local | hostMemory, local, hostMemory, hostMemory | cached}, [3]int{3, 4, 5}},
		{"wholly cached", []uint32{local, local | hostMemory, hostMemory | cached}, [3]int{0, 2, 2}},
		{"integrated", []uint32{local, local | hostMemory, local | hostMemory | cached}, [3]int{0, 1, 2}},
	} {
		var m Machine
		for i, flags := range c.types {
			m.memory.MemoryTypes[i].PropertyFlags = flags
			m.memory.MemoryTypeCount++
		}
		const all = ^uint32(0)
		if got := [3]int{m.memoryType(all, vk.ForDevice), m.memoryType(all, vk.ForUpload), m.memoryType(all, vk.ForReadBack)}; got != c.want {
			t.Errorf("on the %s GPU the types are %v, want %v", c.name, got, c.want)
		}
	}
}
