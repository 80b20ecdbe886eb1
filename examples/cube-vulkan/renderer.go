package main

//go:generate glslangValidator --quiet -V cube.vert -o cube.vert.spv
//go:generate glslangValidator --quiet -V cube.frag -o cube.frag.spv

import (
	_ "embed"
	"reflect"
	"slices"

	"github.com/texkiln/texkiln/examples/internal/scene"
	"github.com/texkiln/texkiln/gpu/vulkan"
	"github.com/texkiln/texkiln/internal/vk"
)

var (
	//go:embed cube.vert.spv
	vertexShader []byte
	//go:embed cube.frag.spv
	fragmentShader []byte
)

// A renderer is ordinary Vulkan code, which knows texkiln's resources only by their handles.
type renderer struct {
	*vk.Commands
	vk.Logical
	commands vk.CommandBuffer
	err      error // the first; once it is set, create does nothing
	cleanUps []func()
}

// create makes an object that close destroys.
func create[Info, Object any](r *renderer, build func(vk.Device, *Info, *Object) vk.Result, destroy func(vk.Device, Object), info *Info) (object Object) {
	if r.err == nil {
		r.err = build(r.Device, info, &object).Err("making a " + reflect.TypeOf(object).Name())
	}
	if r.err == nil && destroy != nil {
		r.cleanUps = append(r.cleanUps, func() { destroy(r.Device, object) })
	}
	return object
}

func (r *renderer) close() {
	r.QueueWaitIdle(r.Queue)
	for _, cleanUp := range slices.Backward(r.cleanUps) {
		cleanUp()
	}
}

var everything = vk.Rect2D{Extent: vk.Extent2D{Width: scene.Size, Height: scene.Size}}

func (r *renderer) record(in inputs) error {
	pass, framebuffer := r.newPass(in.target)
	layout, set := r.newDescriptors(in)
	pipeline := r.newPipeline(pass, layout)
	pool := create(r, r.CreateCommandPool, r.DestroyCommandPool, vk.CommandPoolCreateInfo{QueueFamilyIndex: r.QueueFamily}.Typed())
	r.commands = create(r, r.AllocateCommandBuffers, nil, vk.CommandBufferAllocateInfo{CommandPool: pool, CommandBufferCount: 1}.Typed())
	if r.err != nil {
		return r.err
	}

	c := r.commands
	if err := r.BeginCommandBuffer(c, vk.CommandBufferBeginInfo{}.Typed()).Err("vkBeginCommandBuffer"); err != nil {
		return err
	}
	begin := vk.RenderPassBeginInfo{RenderPass: pass, Framebuffer: framebuffer, RenderArea: everything, ClearValueCount: 1, ClearValues: new(scene.Background)}
	r.CmdBeginRenderPass(c, begin.Typed(), vk.SubpassContentsInline)
	r.CmdBindPipeline(c, vk.PipelineBindPointGraphics, pipeline)
	r.CmdBindDescriptorSets(c, vk.PipelineBindPointGraphics, layout, 0, 1, &set, 0, nil)
	r.CmdBindVertexBuffers(c, 0, 1, new(vk.Buffer(in.vertices.Buffer)), &in.vertices.Offset)
	r.CmdBindIndexBuffer(c, vk.Buffer(in.indices.Buffer), in.indices.Offset, vk.IndexTypeUINT16)
	r.CmdDrawIndexed(c, scene.IndexCount, 1, 0, 0, 0)
	r.CmdEndRenderPass(c)
	return r.EndCommandBuffer(c).Err("vkEndCommandBuffer")
}

func (r *renderer) submit() error {
	return r.QueueSubmit(r.Queue, 1, vk.SubmitInfo{CommandBufferCount: 1, CommandBuffers: &r.commands}.Typed(), 0).Err("vkQueueSubmit")
}

// newPass returns a pass that leaves the target in the layout in which it found it.
func (r *renderer) newPass(target vulkan.Image) (vk.RenderPass, vk.Framebuffer) {
	const output, write, external = vk.PipelineStageColorAttachmentOutput, vk.AccessColorAttachmentWrite, ^uint32(0)
	dependencies := []vk.SubpassDependency{
		{SrcSubpass: external, SrcStageMask: vk.PipelineStageAllCommands, DstStageMask: output, DstAccessMask: write},
		{DstSubpass: external, SrcStageMask: output, SrcAccessMask: write, DstStageMask: vk.PipelineStageAllCommands},
	}
	pass := create(r, r.CreateRenderPass, r.DestroyRenderPass, vk.RenderPassCreateInfo{
		AttachmentCount: 1,
		Attachments: &vk.AttachmentDescription{
			Format: target.Format, Samples: 1, LoadOp: vk.AttachmentLoadOpClear, StoreOp: vk.AttachmentStoreOpStore,
			InitialLayout: target.Layout, FinalLayout: target.Layout,
		},
		SubpassCount: 1,
		Subpasses: &vk.SubpassDescription{
			ColorAttachmentCount: 1, ColorAttachments: &vk.AttachmentReference{Layout: vk.ImageLayoutColorAttachmentOptimal},
		},
		DependencyCount: 2, Dependencies: &dependencies[0],
	}.Typed())
	// RGBA8 has no swizzle, so the view of this one level serves as an attachment.
	return pass, create(r, r.CreateFramebuffer, r.DestroyFramebuffer, vk.FramebufferCreateInfo{
		RenderPass: pass, AttachmentCount: 1, Attachments: new(vk.ImageView(target.View)), Width: scene.Size, Height: scene.Size, Layers: 1,
	}.Typed())
}

func (r *renderer) newDescriptors(in inputs) (vk.PipelineLayout, vk.DescriptorSet) {
	const uniform, sampled, clamp = vk.DescriptorTypeUniformBuffer, vk.DescriptorTypeCombinedImageSampler, vk.SamplerAddressModeClampToEdge
	sampler := create(r, r.CreateSampler, r.DestroySampler, vk.SamplerCreateInfo{
		MagFilter: vk.FilterLinear, MinFilter: vk.FilterLinear, MipmapMode: vk.SamplerMipmapModeLinear,
		AddressModeU: clamp, AddressModeV: clamp, MaxLod: float32(in.texture.Levels),
	}.Typed())
	bindings := []vk.DescriptorSetLayoutBinding{
		{Binding: 0, DescriptorType: uniform, DescriptorCount: 1, StageFlags: vk.ShaderStageVertex},
		{Binding: 1, DescriptorType: sampled, DescriptorCount: 1, StageFlags: vk.ShaderStageFragment},
	}
	sizes := []vk.DescriptorPoolSize{{Type: uniform, DescriptorCount: 1}, {Type: sampled, DescriptorCount: 1}}
	setLayout := create(r, r.CreateDescriptorSetLayout, r.DestroyDescriptorSetLayout, vk.DescriptorSetLayoutCreateInfo{BindingCount: 2, Bindings: &bindings[0]}.Typed())
	layout := create(r, r.CreatePipelineLayout, r.DestroyPipelineLayout, vk.PipelineLayoutCreateInfo{SetLayoutCount: 1, SetLayouts: &setLayout}.Typed())
	pool := create(r, r.CreateDescriptorPool, r.DestroyDescriptorPool, vk.DescriptorPoolCreateInfo{MaxSets: 1, PoolSizeCount: 2, PoolSizes: &sizes[0]}.Typed())
	set := create(r, r.AllocateDescriptorSets, nil, vk.DescriptorSetAllocateInfo{DescriptorPool: pool, DescriptorSetCount: 1, SetLayouts: &setLayout}.Typed())
	if r.err != nil {
		return 0, 0
	}
	writes := []vk.WriteDescriptorSet{
		*vk.WriteDescriptorSet{
			DstSet: set, DstBinding: 0, DescriptorCount: 1, DescriptorType: uniform,
			BufferInfo: &vk.DescriptorBufferInfo{Buffer: vk.Buffer(in.constants.Buffer), Offset: in.constants.Offset, Range: in.constants.Size},
		}.Typed(),
		*vk.WriteDescriptorSet{
			DstSet: set, DstBinding: 1, DescriptorCount: 1, DescriptorType: sampled,
			ImageInfo: &vk.DescriptorImageInfo{Sampler: sampler, ImageView: vk.ImageView(in.texture.View), ImageLayout: in.texture.Layout},
		}.Typed(),
	}
	r.UpdateDescriptorSets(r.Device, 2, &writes[0], 0, nil)
	return layout, set
}

func (r *renderer) newStage(stage uint32, code []byte) vk.PipelineShaderStageCreateInfo {
	module := create(r, r.CreateShaderModule, r.DestroyShaderModule, vk.ShaderInfo(code))
	return *vk.PipelineShaderStageCreateInfo{Stage: stage, Module: module, Name: vk.CString("main")}.Typed()
}

func (r *renderer) newPipeline(pass vk.RenderPass, layout vk.PipelineLayout) vk.Pipeline {
	stages := []vk.PipelineShaderStageCreateInfo{r.newStage(vk.ShaderStageVertex, vertexShader), r.newStage(vk.ShaderStageFragment, fragmentShader)}
	attributes := []vk.VertexInputAttributeDescription{
		{Location: 0, Format: vk.FormatR32G32B32Sfloat},
		{Location: 1, Format: vk.FormatR32G32B32Sfloat, Offset: scene.NormalOffset},
		{Location: 2, Format: vk.FormatR32G32Sfloat, Offset: scene.UVOffset},
	}
	build := func(device vk.Device, info *vk.GraphicsPipelineCreateInfo, pipeline *vk.Pipeline) vk.Result {
		return r.CreateGraphicsPipelines(device, 0, 1, info, pipeline)
	}
	return create(r, build, r.DestroyPipeline, vk.GraphicsPipelineCreateInfo{
		StageCount: 2, Stages: &stages[0],
		VertexInputState: vk.PipelineVertexInputStateCreateInfo{
			VertexBindingDescriptionCount: 1, VertexBindingDescriptions: &vk.VertexInputBindingDescription{Stride: scene.VertexStride},
			VertexAttributeDescriptionCount: 3, VertexAttributeDescriptions: &attributes[0],
		}.Typed(),
		InputAssemblyState: vk.PipelineInputAssemblyStateCreateInfo{Topology: vk.PrimitiveTopologyTriangleList}.Typed(),
		ViewportState: vk.PipelineViewportStateCreateInfo{
			ViewportCount: 1, Viewports: &vk.Viewport{Width: scene.Size, Height: scene.Size, MaxDepth: 1}, ScissorCount: 1, Scissors: &everything,
		}.Typed(),
		RasterizationState: vk.PipelineRasterizationStateCreateInfo{CullMode: vk.CullModeBack, FrontFace: vk.FrontFaceClockwise, LineWidth: 1}.Typed(),
		MultisampleState:   vk.PipelineMultisampleStateCreateInfo{RasterizationSamples: 1}.Typed(),
		ColorBlendState: vk.PipelineColorBlendStateCreateInfo{
			AttachmentCount: 1, Attachments: &vk.PipelineColorBlendAttachmentState{ColorWriteMask: 0xf},
		}.Typed(),
		Layout: layout, RenderPass: pass,
	}.Typed())
}
