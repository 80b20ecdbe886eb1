package compute

import (
	"context"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/texkiln/texkiln/internal/lanes/spirv"
	"github.com/texkiln/texkiln/internal/vk"
)

// pipelines holds what a machine has unpacked and compiled.
type pipelines struct {
	cache vk.PipelineCache
	file  cacheFile

	mu        sync.Mutex
	libraries map[string]map[string]*spirv.Function // by their packed form
	made      map[*spirv.Function]vk.Pipeline
	// compiling is held through a whole compile, which may outlast a job that was cancelled.
	compiling sync.Mutex
}

func (m *Machine) library(packed string) map[string]*spirv.Function {
	p := &m.pipelines
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.libraries[packed] == nil {
		p.libraries[packed] = spirv.Unpack(packed)
	}
	return p.libraries[packed]
}

// compile gives a routine its pipelines. A driver cannot be interrupted, so it works on another goroutine.
func (m *Machine) compile(ctx context.Context, r *routine) error {
	if err := m.enter(); err != nil {
		return err
	}
	var made []vk.Pipeline
	done := make(chan error, 1)
	go func() {
		defer m.busy.Done()
		m.pipelines.compiling.Lock()
		defer m.pipelines.compiling.Unlock()
		before := len(m.pipelines.made)
		err := m.compileMissing(ctx, r.dispatches)
		for _, d := range r.dispatches {
			made = append(made, m.pipelines.made[d.kernel])
		}
		if done <- err; len(m.pipelines.made) > before {
			m.saveCache()
		}
	}()
	select {
	case err := <-done:
		if err == nil {
			r.pipelines = made
		}
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (m *Machine) compileMissing(ctx context.Context, dispatches []dispatch) error {
	p := &m.pipelines
	missing := map[*spirv.Function]bool{}
	for _, d := range dispatches {
		if p.made[d.kernel] == 0 {
			missing[d.kernel] = true
		}
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for kernel := range missing {
		group.Go(func() error {
			if err := m.usable(ctx); err != nil {
				return err
			}
			pipeline, err := m.newPipeline(kernel)
			if err == nil {
				p.mu.Lock()
				defer p.mu.Unlock()
				p.made[kernel] = pipeline
			}
			return err
		})
	}
	return group.Wait()
}

func (m *Machine) newPipeline(kernel *spirv.Function) (pipeline vk.Pipeline, err error) {
	code := spirv.Assemble(kernel.With(m.arithmetic.forms(m.library(shaders))).With(m.faults))
	stage := vk.PipelineShaderStageCreateInfo{Stage: vk.ShaderStageCompute, Name: vk.CString("main")}.Typed()
	module := vk.ShaderModuleCreateInfo{CodeSize: uintptr(4 * len(code)), Code: &code[0]}
	if err := create(m, m.CreateShaderModule, "vkCreateShaderModule", module.Typed(), &stage.Module); err != nil {
		return 0, err
	}
	defer m.DestroyShaderModule(m.Handle, stage.Module)
	info := vk.ComputePipelineCreateInfo{Stage: *stage, Layout: m.layout}
	err = m.check(m.CreateComputePipelines(m.Handle, m.pipelines.cache, 1, info.Typed(), &pipeline), "vkCreateComputePipelines")
	return pipeline, err
}

// dropPipelines destroys all pipelines. No job may be running.
func (m *Machine) dropPipelines() {
	m.pipelines.compiling.Lock()
	defer m.pipelines.compiling.Unlock()
	for _, pipeline := range m.pipelines.made {
		m.DestroyPipeline(m.Handle, pipeline)
	}
	clear(m.pipelines.made)
}
