package texkiln

import (
	"context"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/gpu"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/planner"
	"github.com/texkiln/texkiln/internal/upload"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// LoadTexture is [Load] into a texture that a device's shaders sample.
//
// A format that is not given is one that the device has, and is sRGB for colour where
// the device has that too. A size that is not given is fitted to the device's limits.
func LoadTexture(ctx context.Context, device gpu.Device, path string, opts Options) (t gpu.Texture, err error) {
	err = opts.withFile(ctx, nil, path, func(r *codec.Reader) (err error) {
		t, err = Upload(ctx, device, r, opts)
		return err
	})
	return t, err
}

// Upload is [LoadTexture] for any source that [Convert] takes.
func Upload(ctx context.Context, device gpu.Device, src texture.Source, opts Options) (gpu.Texture, error) {
	filled, err := fill(ctx, device, src, &opts)
	if err != nil {
		return nil, err
	}
	return filled.Finish()
}

// fill is [Upload] without its last step.
func fill(ctx context.Context, device gpu.Device, src texture.Source, opts *Options) (upload.Filled, error) {
	if device == nil {
		return nil, errNoDevice()
	}
	ctx = work.Share(ctx, opts.Threads)
	request, err := opts.requestFor(src)
	if err != nil {
		return nil, err
	}
	shape := src.Describe().Shape
	request.File, request.Device = codec.DDS, new(device.Caps())
	request.Supports = func(f pixel.Format) bool {
		return device.Supports(f, shape, 0) && (opts.Supports == nil || opts.Supports(f))
	}
	plan, err := planner.New(ctx, src, request)
	if err != nil {
		return nil, err
	}
	if !device.Supports(plan.Out.Format, plan.Out.Shape, 0) {
		return nil, gpu.ErrNotAvailable.Errorf("the device has no %v %v textures", plan.Out.Shape, plan.Out.Format)
	}
	if err := request.Device.Check(plan.Out); err != nil {
		return nil, err
	}
	desc := gpu.TextureDesc{Desc: plan.Out, AnyPool: true, Sampling: gpu.MissingIsZero}
	return upload.Fill(ctx, device, desc, func(sink pipeline.Sink) error {
		keepBlocksOn(device, sink, plan.Offload)
		if err := plan.RunInto(ctx, sink); err != nil {
			return err
		}
		return opts.finish(ctx, src, plan)
	})
}

func errNoDevice() error { return gpu.ErrInvalidCall.Errorf("the device is nil") }

// keepBlocksOn has a compressor fill the upload itself, if it works on the same device.
func keepBlocksOn(device gpu.Device, sink pipeline.Sink, offload *pipeline.Offload) {
	staged, isStaged := sink.(pipeline.Staged)
	if offload == nil || !isStaged {
		return
	}
	up, isUpload := staged.To.(gpu.Upload)
	if c, ok := offload.Compressor.(gpu.Compressor); ok && isUpload && c.Device() == device {
		offload.Fill = func(ctx context.Context, offset int64, format pixel.Format, src texture.Surface, how texture.Encoding) error {
			return c.CompressInto(ctx, up, offset, format, src, how)
		}
	}
}
