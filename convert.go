package texkiln

//go:generate go run ./_generate

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/planner"
	"github.com/texkiln/texkiln/internal/target"
	"github.com/texkiln/texkiln/internal/work"
	"github.com/texkiln/texkiln/recipe"
	"github.com/texkiln/texkiln/texture"
)

// Convert makes a new texture from src, which is a [*texture.Texture], or a
// [*codec.Reader] that has not been read from. It never changes src, and the
// result shares no memory with it.
func Convert(ctx context.Context, src texture.Source, opts Options) (*texture.Texture, error) {
	ctx = work.Share(ctx, opts.Threads)
	plan, err := opts.plan(ctx, src)
	if err != nil {
		return nil, err
	}
	return opts.run(ctx, src, plan)
}

func (o *Options) run(ctx context.Context, src texture.Source, plan *planner.Plan) (*texture.Texture, error) {
	t, err := plan.Run(ctx)
	if err == nil {
		err = o.finish(ctx, src, plan)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// ConvertTo is [Convert] and then [Encode], to the kind of file that opts.For names. It
// describes the texture as the file holds it. A DDS is written while it is made, unless its
// format or its alpha must be changed to fit the file. A failure may leave part of a file,
// and is a [*WriteError] if the file is its cause. w is called from any goroutine, but one call at a time.
func ConvertTo(ctx context.Context, w io.Writer, src texture.Source, opts Options, file codec.WriteOptions) (texture.Desc, error) {
	ctx = work.Share(ctx, opts.Threads)
	plan, err := opts.plan(ctx, src)
	if err != nil {
		return texture.Desc{}, err
	}
	stored := file.Stored(plan.File, plan.Out)
	if plan.File == codec.DDS && stored == plan.Out {
		err = streamDDS(ctx, w, plan, file)
	} else {
		var t *texture.Texture
		if t, err = plan.Run(ctx); err == nil {
			err = writeError(ctx, Encode(ctx, blamedWriter{w}, plan.File, t, SaveOptions{WriteOptions: file, Threads: opts.Threads}))
		}
	}
	if err == nil {
		err = opts.finish(ctx, src, plan)
	}
	return stored, err
}

// ErrOptions is matched by every error about the options themselves.
var ErrOptions = recipe.ErrInvalid

// Validate reports an option that no source could be converted with.
func (o *Options) Validate() error {
	_, err := o.request()
	return err
}

func (o *Options) request() (planner.Request, error) {
	r := planner.Request{Recipe: o.Recipe(), Threads: o.Threads, Limits: o.Limits, Progress: o.Progress, Supports: o.Supports, Explain: o.Report != nil}
	if o.Compressor != nil {
		r.Offload = &pipeline.Offload{Compressor: o.Compressor}
	}
	if err := r.Validate(); err != nil {
		return r, err
	}
	var err error
	switch r.File, err = fileType(cmp.Or(o.For, target.Of(o.Target).File)); {
	case err != nil:
		return r, fmt.Errorf("%w: %w", ErrOptions, err)
	case o.RXGB && r.File != codec.DDS:
		return r, fmt.Errorf("%w: RXGB can be written only to a DDS", ErrOptions)
	case o.Threads < 0:
		return r, fmt.Errorf("%w: the number of threads is negative", ErrOptions)
	}
	return r, nil
}

func (o *Options) requestFor(src texture.Source) (planner.Request, error) {
	request, err := o.request()
	if t, inMemory := src.(*texture.Texture); err == nil && (inMemory || src == nil) {
		err = t.Validate()
	}
	return request, err
}

func (o *Options) plan(ctx context.Context, src texture.Source) (*planner.Plan, error) {
	request, err := o.requestFor(src)
	if err != nil {
		return nil, err
	}
	return planner.New(ctx, src, request)
}
