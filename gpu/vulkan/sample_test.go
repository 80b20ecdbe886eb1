package vulkan

//go:generate glslangValidator --quiet -V testdata/fetch.vert -o testdata/fetch.vert.spv
//go:generate glslangValidator --quiet -V testdata/fetch.frag -o testdata/fetch.frag.spv

import (
	_ "embed"
	"encoding/binary"
	"math"
	"testing"

	"github.com/texkiln/texkiln/d3d11"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/vk"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

var (
	//go:embed testdata/fetch.vert.spv
	vertexShader []byte
	//go:embed testdata/fetch.frag.spv
	fragmentShader []byte
)

// A sampler reads textures in a shader, using the native handles as a renderer would. It
// draws, because SwiftShader decodes a compressed image only for a draw: a compute
// shader there samples whatever the memory held before.
type sampler struct {
	device   *Device
	target   gpu.Texture
	begin    *vk.RenderPassBeginInfo
	pipeline vk.Pipeline
	layout   vk.PipelineLayout
	set      vk.DescriptorSet
	sampler  vk.Sampler
	pool     vk.CommandPool
}

// sampledEdge is the size of the largest level that a sampler reads.
const sampledEdge = 256

// object makes a Vulkan object that lasts as long as the test.
func object[Info, Object any](t testing.TB, d *Device, create func(vk.Device, *Info, *Object) vk.Result, destroy func(vk.Device, Object), info *Info) (o Object) {
	t.Helper()
	must(t, create(d.handle, info, &o).Err("a command"))
	if destroy != nil {
		t.Cleanup(func() { destroy(d.handle, o) })
	}
	return o
}

func newSampler(t *testing.T, d *Device) *sampler {
	s, c := &sampler{device: d}, d.vk
	var bindings []vk.DescriptorSetLayoutBinding
	var sizes []vk.DescriptorPoolSize
	for i, kind := range []uint32{vk.DescriptorTypeCombinedImageSampler, vk.DescriptorTypeUniformBuffer} {
		bindings = append(bindings, vk.DescriptorSetLayoutBinding{Binding: uint32(i), DescriptorType: kind, DescriptorCount: 1, StageFlags: vk.ShaderStageFragment})
		sizes = append(sizes, vk.DescriptorPoolSize{Type: kind, DescriptorCount: 1})
	}
	setLayout := object(t, d, c.CreateDescriptorSetLayout, c.DestroyDescriptorSetLayout, vk.DescriptorSetLayoutCreateInfo{BindingCount: 2, Bindings: &bindings[0]}.Typed())
	descriptors := object(t, d, c.CreateDescriptorPool, c.DestroyDescriptorPool, vk.DescriptorPoolCreateInfo{MaxSets: 1, PoolSizeCount: 2, PoolSizes: &sizes[0]}.Typed())
	s.set = object(t, d, c.AllocateDescriptorSets, nil, vk.DescriptorSetAllocateInfo{DescriptorPool: descriptors, DescriptorSetCount: 1, SetLayouts: &setLayout}.Typed())
	s.layout = object(t, d, c.CreatePipelineLayout, c.DestroyPipelineLayout, vk.PipelineLayoutCreateInfo{SetLayoutCount: 1, SetLayouts: &setLayout}.Typed())
	s.sampler = object(t, d, c.CreateSampler, c.DestroySampler, vk.SamplerCreateInfo{MaxLod: 16}.Typed())
	s.pool = object(t, d, c.CreateCommandPool, c.DestroyCommandPool, vk.CommandPoolCreateInfo{QueueFamilyIndex: d.handles.QueueFamily}.Typed())
	s.makePass(t)
	s.makePipeline(t)
	return s
}

func (s *sampler) makePass(t *testing.T) {
	d, c := s.device, s.device.vk
	desc := flat(pixel.RGBA32F, sampledEdge, sampledEdge)
	desc.Usage = gpu.UsageRenderTarget
	var err error
	s.target, err = d.NewTexture(desc, nil)
	must(t, err)
	target, err := TextureImage(s.target)
	must(t, err)

	const output, write, external = vk.PipelineStageColorAttachmentOutput, vk.AccessColorAttachmentWrite, ^uint32(0)
	dependencies := []vk.SubpassDependency{
		{SrcSubpass: external, SrcStageMask: vk.PipelineStageAllCommands, DstStageMask: output, DstAccessMask: write},
		{DstSubpass: external, SrcStageMask: output, SrcAccessMask: write, DstStageMask: vk.PipelineStageAllCommands},
	}
	pass := object(t, d, c.CreateRenderPass, c.DestroyRenderPass, vk.RenderPassCreateInfo{
		AttachmentCount: 1,
		Attachments: &vk.AttachmentDescription{
			Format: target.Format, Samples: 1, LoadOp: vk.AttachmentLoadOpClear, InitialLayout: target.Layout, FinalLayout: target.Layout,
		},
		SubpassCount:    1,
		Subpasses:       &vk.SubpassDescription{ColorAttachmentCount: 1, ColorAttachments: &vk.AttachmentReference{Layout: vk.ImageLayoutColorAttachmentOptimal}},
		DependencyCount: 2, Dependencies: &dependencies[0],
	}.Typed())
	framebuffer := object(t, d, c.CreateFramebuffer, c.DestroyFramebuffer, vk.FramebufferCreateInfo{
		RenderPass: pass, AttachmentCount: 1, Attachments: new(vk.ImageView(target.View)), Width: sampledEdge, Height: sampledEdge, Layers: 1,
	}.Typed())
	s.begin = vk.RenderPassBeginInfo{
		RenderPass: pass, Framebuffer: framebuffer, RenderArea: vk.Rect2D{Extent: vk.Extent2D{Width: sampledEdge, Height: sampledEdge}},
		ClearValueCount: 1, ClearValues: new([4]float32),
	}.Typed()
}

func (s *sampler) makePipeline(t *testing.T) {
	d, c := s.device, s.device.vk
	stage := func(stage uint32, code []byte) vk.PipelineShaderStageCreateInfo {
		module := object(t, d, c.CreateShaderModule, c.DestroyShaderModule, vk.ShaderInfo(code))
		return *vk.PipelineShaderStageCreateInfo{Stage: stage, Module: module, Name: vk.CString("main")}.Typed()
	}
	stages := []vk.PipelineShaderStageCreateInfo{stage(vk.ShaderStageVertex, vertexShader), stage(vk.ShaderStageFragment, fragmentShader)}
	create := func(device vk.Device, info *vk.GraphicsPipelineCreateInfo, pipeline *vk.Pipeline) vk.Result {
		return c.CreateGraphicsPipelines(device, 0, 1, info, pipeline)
	}
	s.pipeline = object(t, d, create, c.DestroyPipeline, vk.GraphicsPipelineCreateInfo{
		StageCount: 2, Stages: &stages[0], Layout: s.layout, RenderPass: s.begin.RenderPass,
		VertexInputState:   vk.PipelineVertexInputStateCreateInfo{}.Typed(),
		InputAssemblyState: vk.PipelineInputAssemblyStateCreateInfo{Topology: vk.PrimitiveTopologyTriangleList}.Typed(),
		ViewportState: vk.PipelineViewportStateCreateInfo{
			ViewportCount: 1, Viewports: &vk.Viewport{Width: sampledEdge, Height: sampledEdge, MaxDepth: 1}, ScissorCount: 1, Scissors: &s.begin.RenderArea,
		}.Typed(),
		RasterizationState: vk.PipelineRasterizationStateCreateInfo{LineWidth: 1}.Typed(),
		MultisampleState:   vk.PipelineMultisampleStateCreateInfo{RasterizationSamples: 1}.Typed(),
		ColorBlendState:    vk.PipelineColorBlendStateCreateInfo{AttachmentCount: 1, Attachments: &vk.PipelineColorBlendAttachmentState{ColorWriteMask: 0xf}}.Typed(),
	}.Typed())
}

// fetch makes a texture and returns the texels of one level.
func (s *sampler) fetch(t *testing.T, desc gpu.TextureDesc, data []byte, level int) [][4]float32 {
	tex, err := s.device.NewTexture(desc, data)
	must(t, err)
	return s.sample(t, tex, level)
}

// sample returns the texels of one level, and releases the texture. Level 0 is given
// to the shader as an empty window of a constant buffer, which must read as zero.
func (s *sampler) sample(t *testing.T, tex gpu.Texture, level int) [][4]float32 {
	d, c := s.device, s.device.vk
	constants := newBuffer(t, d, d3d11.BufferDesc{ByteWidth: 16, BindFlags: d3d11.BindConstantBuffer}, []byte{0: byte(max(level, 1)), 15: 0})
	image, err := TextureImage(tex)
	must(t, err)
	r, err := ConstantRange(constants.Resource(), 0, uint32(16*min(level, 1)))
	must(t, err)
	for i, write := range []vk.WriteDescriptorSet{
		{DescriptorType: vk.DescriptorTypeCombinedImageSampler, ImageInfo: &vk.DescriptorImageInfo{Sampler: s.sampler, ImageView: vk.ImageView(image.View), ImageLayout: image.Layout}},
		{DescriptorType: vk.DescriptorTypeUniformBuffer, BufferInfo: &vk.DescriptorBufferInfo{Buffer: vk.Buffer(r.Buffer), Offset: r.Offset, Range: r.Size}},
	} {
		write.DstSet, write.DstBinding, write.DescriptorCount = s.set, uint32(i), 1
		c.UpdateDescriptorSets(d.handle, 1, write.Typed(), 0, nil)
	}
	ok := func(r vk.Result) { t.Helper(); must(t, r.Err("a command")) }
	commands := object(t, d, c.AllocateCommandBuffers, nil, vk.CommandBufferAllocateInfo{CommandPool: s.pool, CommandBufferCount: 1}.Typed())
	ok(c.BeginCommandBuffer(commands, beginOnce))
	c.CmdBeginRenderPass(commands, s.begin, vk.SubpassContentsInline)
	c.CmdBindPipeline(commands, vk.PipelineBindPointGraphics, s.pipeline)
	c.CmdBindDescriptorSets(commands, vk.PipelineBindPointGraphics, s.layout, 0, 1, &s.set, 0, nil)
	c.CmdDraw(commands, 3, 1, 0, 0)
	c.CmdEndRenderPass(commands)
	ok(c.EndCommandBuffer(commands))

	// What is recorded must survive a release, and a flush, before it is submitted.
	tex.Release()
	constants.Release()
	must(t, d.Flush())
	ok(c.QueueSubmit(vk.Queue(d.handles.Queue), 1, vk.SubmitInfo{CommandBufferCount: 1, CommandBuffers: &commands}.Typed(), 0))
	must(t, d.EndFrame())

	width, height, _ := tex.Desc().Size(level)
	texels, drawn := make([][4]float32, width*height), flat(pixel.RGBA32F, width, height).Layout(0)
	drawn.Pix, err = d3d11.Bytes(texels)
	must(t, err)
	must(t, gpu.ReadBox(s.target, 0, 0, 0, 0, 0, drawn))
	return texels
}

// channelValue decodes a field of a texel by the arithmetic of its kind.
func channelValue(texel []byte, c pixel.Channel) float64 {
	var padded [24]byte
	copy(padded[:], texel)
	code := binary.LittleEndian.Uint64(padded[c.Shift/8:]) >> (c.Shift % 8) & (1<<c.Bits - 1)
	switch {
	case c.Kind == pixel.Unorm:
		return float64(code) / float64(uint64(1)<<c.Bits-1)
	case c.Kind == pixel.Snorm:
		return max(float64(int64(code<<(64-c.Bits))>>(64-c.Bits))/float64(uint64(1)<<(c.Bits-1)-1), -1)
	case c.Bits == 32:
		return float64(math.Float32frombits(uint32(code)))
	}
	exponent, mantissa := int(code>>10&31), float64(code&1023)
	if exponent > 0 {
		mantissa += 1024
	}
	return math.Ldexp(mantissa, max(exponent, 1)-25) * (1 - 2*float64(code>>15))
}

// A tolerance gives the error that is allowed in a channel of a texel.
type tolerance func(texel, channel int) float64

func within(limit float64) tolerance { return func(int, int) float64 { return limit } }

// wantSamples compares samples with a surface. missing is what absent red, green and blue read as.
func wantSamples(t *testing.T, got [][4]float32, want texture.Surface, missing float64, allowed tolerance) {
	t.Helper()
	info, worst := want.Format.Info(), 0.0
	for i, sample := range got {
		for channel, c := range info.Channels {
			if info.Class == pixel.Luminance && channel < 3 {
				c = info.Channels[0]
			}
			value := [4]float64{missing, missing, missing, 1}[channel]
			if c.Kind != pixel.Absent {
				value = channelValue(want.Pix[i*info.BlockBytes:][:info.BlockBytes], c)
			}
			difference := math.Abs(float64(sample[channel])-value) / max(math.Abs(value), 1)
			if worst = max(worst, difference); !(difference <= allowed(i, channel)) {
				t.Fatalf("channel %d of texel %d samples as %v, want %v", channel, i, sample[channel], value)
			}
		}
	}
	t.Logf("the largest difference is %.3f/255", worst*255)
}

func TestFormatsSampleAsDirect3DDoes(t *testing.T) {
	s := newSampler(t, open(t))
	for _, format := range pixel.Formats() {
		info := format.Info()
		if info.D3D == 0 || info.Class > pixel.Luminance || !s.device.Supports(format, texture.Flat, 0) {
			continue
		}
		t.Run(info.D3DName, func(t *testing.T) {
			desc, want := flat(format, 8, 8), texture.NewSurface(format, 8, 8, 1)
			copy(want.Pix, noise(1, len(want.Pix)))
			for i := 1; i < len(want.Pix) && info.Channels[0].Kind == pixel.Float; i += 2 {
				want.Pix[i] &^= 0x40 // no infinities or NaNs
			}
			missing := 1.0
			if format == pixel.A8 {
				missing = 0
			}
			// Some GPUs widen narrow channels to eight bits first.
			wantSamples(t, s.fetch(t, desc, want.Pix, 0), want, missing, within(1.0/255))
			if format == pixel.RG16 || format == pixel.R32F || format == pixel.LA8 {
				desc.Sampling = gpu.MissingIsZero // as package d3d11 makes it
				wantSamples(t, s.fetch(t, desc, want.Pix, 0), want, 0, within(1.0/255))
			}
		})
	}
}

func TestGeneratedLevelsAreAverages(t *testing.T) {
	desc := flat(pixel.RGBA8, 8, 8)
	desc.Usage = gpu.UsageAutoGenMipmap
	data, mean := noise(3, 8*8*4), texture.NewSurface(pixel.RGBA8, 1, 1, 1)
	for channel := range mean.Pix {
		sum := 0
		for i := channel; i < len(data); i += 4 {
			sum += int(data[i])
		}
		mean.Pix[channel] = byte((sum + 32) / 64)
	}
	// Each of the three steps rounds.
	wantSamples(t, newSampler(t, open(t)).fetch(t, desc, data, 3), mean, 0, within(2.5/255))
}
