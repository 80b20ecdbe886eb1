package vulkan

//go:generate glslangValidator --quiet -V testdata/fetch.comp -o testdata/fetch.comp.spv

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

//go:embed testdata/fetch.comp.spv
var fetchShader []byte

// A sampler reads textures in a shader, using the native handles as a renderer would.
type sampler struct {
	device   *Device
	pipeline vk.Pipeline
	layout   vk.PipelineLayout
	set      vk.DescriptorSet
	sampler  vk.Sampler
	pool     vk.CommandPool
}

func newSampler(t *testing.T, d *Device) *sampler {
	s, c := &sampler{device: d}, d.vk
	ok := func(r vk.Result) { t.Helper(); must(t, r.Err("a command")) }
	var bindings []vk.DescriptorSetLayoutBinding
	var sizes []vk.DescriptorPoolSize
	for i, kind := range []uint32{vk.DescriptorTypeCombinedImageSampler, vk.DescriptorTypeStorageBuffer, vk.DescriptorTypeUniformBuffer} {
		bindings = append(bindings, vk.DescriptorSetLayoutBinding{Binding: uint32(i), DescriptorType: kind, DescriptorCount: 1, StageFlags: vk.ShaderStageCompute})
		sizes = append(sizes, vk.DescriptorPoolSize{Type: kind, DescriptorCount: 1})
	}
	var setLayout vk.DescriptorSetLayout
	var descriptors vk.DescriptorPool
	var module vk.ShaderModule
	ok(c.CreateShaderModule(d.handle, vk.ShaderInfo(fetchShader), &module))
	ok(c.CreateDescriptorSetLayout(d.handle, vk.DescriptorSetLayoutCreateInfo{BindingCount: 3, Bindings: &bindings[0]}.Typed(), &setLayout))
	ok(c.CreateDescriptorPool(d.handle, vk.DescriptorPoolCreateInfo{MaxSets: 1, PoolSizeCount: 3, PoolSizes: &sizes[0]}.Typed(), &descriptors))
	ok(c.AllocateDescriptorSets(d.handle, vk.DescriptorSetAllocateInfo{DescriptorPool: descriptors, DescriptorSetCount: 1, SetLayouts: &setLayout}.Typed(), &s.set))
	ok(c.CreatePipelineLayout(d.handle, vk.PipelineLayoutCreateInfo{SetLayoutCount: 1, SetLayouts: &setLayout}.Typed(), &s.layout))
	stage := vk.PipelineShaderStageCreateInfo{Stage: vk.ShaderStageCompute, Module: module, Name: vk.CString("main")}.Typed()
	ok(c.CreateComputePipelines(d.handle, 0, 1, vk.ComputePipelineCreateInfo{Stage: *stage, Layout: s.layout}.Typed(), &s.pipeline))
	ok(c.CreateSampler(d.handle, vk.SamplerCreateInfo{MaxLod: 16}.Typed(), &s.sampler))
	ok(c.CreateCommandPool(d.handle, vk.CommandPoolCreateInfo{QueueFamilyIndex: d.handles.QueueFamily}.Typed(), &s.pool))
	t.Cleanup(func() {
		c.DestroyCommandPool(d.handle, s.pool)
		c.DestroySampler(d.handle, s.sampler)
		c.DestroyPipeline(d.handle, s.pipeline)
		c.DestroyPipelineLayout(d.handle, s.layout)
		c.DestroyDescriptorPool(d.handle, descriptors)
		c.DestroyDescriptorSetLayout(d.handle, setLayout)
		c.DestroyShaderModule(d.handle, module)
	})
	return s
}

// fetch makes a texture and returns the texels of one level. Level 0 is given to the
// shader as an empty window of a constant buffer, which must read as zero.
func (s *sampler) fetch(t *testing.T, desc gpu.TextureDesc, data []byte, level int) [][4]float32 {
	d, c := s.device, s.device.vk
	tex, err := d.NewTexture(desc, data)
	must(t, err)
	width, height, _ := desc.Size(level)
	texels := make([][4]float32, width*height)
	out := newBuffer(t, d, d3d11.BufferDesc{ByteWidth: uint32(16 * len(texels)), BindFlags: d3d11.BindUnorderedAccess}, nil)
	constants := newBuffer(t, d, d3d11.BufferDesc{ByteWidth: 16, BindFlags: d3d11.BindConstantBuffer}, []byte{0: byte(max(level, 1)), 15: 0})
	defer out.Release()

	image, err := TextureImage(tex)
	must(t, err)
	outRange, err := BufferRange(out.Resource())
	must(t, err)
	constantRange, err := ConstantRange(constants.Resource(), 0, uint32(16*min(level, 1)))
	must(t, err)
	info := func(r Range) *vk.DescriptorBufferInfo {
		return &vk.DescriptorBufferInfo{Buffer: vk.Buffer(r.Buffer), Offset: r.Offset, Range: r.Size}
	}
	for i, write := range []vk.WriteDescriptorSet{
		{DescriptorType: vk.DescriptorTypeCombinedImageSampler, ImageInfo: &vk.DescriptorImageInfo{Sampler: s.sampler, ImageView: vk.ImageView(image.View), ImageLayout: image.Layout}},
		{DescriptorType: vk.DescriptorTypeStorageBuffer, BufferInfo: info(outRange)},
		{DescriptorType: vk.DescriptorTypeUniformBuffer, BufferInfo: info(constantRange)},
	} {
		write.DstSet, write.DstBinding, write.DescriptorCount = s.set, uint32(i), 1
		c.UpdateDescriptorSets(d.handle, 1, write.Typed(), 0, nil)
	}
	ok := func(r vk.Result) { t.Helper(); must(t, r.Err("a command")) }
	var commands vk.CommandBuffer
	ok(c.AllocateCommandBuffers(d.handle, vk.CommandBufferAllocateInfo{CommandPool: s.pool, CommandBufferCount: 1}.Typed(), &commands))
	ok(c.BeginCommandBuffer(commands, beginOnce))
	c.CmdBindPipeline(commands, vk.PipelineBindPointCompute, s.pipeline)
	c.CmdBindDescriptorSets(commands, vk.PipelineBindPointCompute, s.layout, 0, 1, &s.set, 0, nil)
	c.CmdDispatch(commands, uint32(width), uint32(height), 1)
	ok(c.EndCommandBuffer(commands))

	// What is recorded must survive a release, and a flush, before it is submitted.
	tex.Release()
	constants.Release()
	must(t, d.Flush())
	ok(c.QueueSubmit(vk.Queue(d.handles.Queue), 1, vk.SubmitInfo{CommandBufferCount: 1, CommandBuffers: &commands}.Typed(), 0))
	must(t, d.EndFrame())
	result, err := d3d11.Bytes(texels)
	must(t, err)
	must(t, out.Read(0, result))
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
