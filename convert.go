package texkiln

//go:generate go run ./_generate

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/codec/dds"
	"github.com/texkiln/texkiln/internal/pipeline"
	"github.com/texkiln/texkiln/internal/planner"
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
	t, err := plan.Run(ctx)
	if err == nil {
		err = opts.finish(ctx, src, plan)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// ConvertTo is [Convert] and then [Encode], to the kind of file that opts.For names.
// A DDS is written while it is made, so its top level is never held in memory.
// A failure leaves part of a file. It describes the texture as the file holds it.
func ConvertTo(ctx context.Context, w io.Writer, src texture.Source, opts Options, file codec.WriteOptions) (texture.Desc, error) {
	ctx = work.Share(ctx, opts.Threads)
	plan, err := opts.plan(ctx, src)
	if err != nil {
		return texture.Desc{}, err
	}
	stored := plan.Out
	stored.Format = file.Nearest(plan.File, plan.Out)
	if plan.File == codec.DDS && stored == plan.Out && !file.DDS.NeedsStraightAlpha(stored) {
		err = streamDDS(ctx, w, plan, file)
	} else if t, runErr := plan.Run(ctx); runErr != nil {
		err = runErr
	} else {
		stored.Premultiplied = t.Premultiplied
		err = Encode(ctx, w, plan.File, t, SaveOptions{WriteOptions: file, Threads: opts.Threads})
	}
	if err == nil {
		err = opts.finish(ctx, src, plan)
	}
	return stored, err
}

func streamDDS(ctx context.Context, w io.Writer, plan *planner.Plan, file codec.WriteOptions) error {
	// The smaller levels wait in memory until the first is written.
	if err := work.Hold(ctx, plan.Out.Bytes()-plan.Out.Offset(0, 1)); err != nil {
		return err
	}
	const writeSize = 256 << 10 // few calls, and still in the cache
	buffered := bufio.NewWriterSize(w, int(min(plan.Out.Bytes()+2048, writeSize)))
	if err := dds.EncodeHeader(buffered, plan.Out, file.DDS); err != nil {
		return err
	}
	if err := plan.RunInto(ctx, pipeline.NewStream(buffered, plan.Out)); err != nil {
		return err
	}
	return buffered.Flush()
}

// ErrOptions is matched by every error about the options themselves.
var ErrOptions = recipe.ErrInvalid

// Validate reports an option that no source could be converted with.
func (o *Options) Validate() error {
	_, err := o.request()
	return err
}

func (o *Options) request() (planner.Request, error) {
	r := planner.Request{Recipe: o.Recipe(), Threads: o.Threads, Limits: o.Limits, Progress: o.Progress}
	if err := r.Validate(); err != nil {
		return r, err
	}
	var err error
	switch r.File, err = fileType(o.For); {
	case err != nil:
		return r, fmt.Errorf("%w: %w", ErrOptions, err)
	case o.RXGB && r.File != codec.DDS:
		return r, fmt.Errorf("%w: RXGB is BC3 in a DDS", ErrOptions)
	case o.Threads < 0:
		return r, fmt.Errorf("%w: the number of threads is negative", ErrOptions)
	}
	return r, nil
}

func (o *Options) plan(ctx context.Context, src texture.Source) (*planner.Plan, error) {
	request, err := o.request()
	if t, inMemory := src.(*texture.Texture); err == nil && (inMemory || src == nil) {
		err = t.Validate()
	}
	if err != nil {
		return nil, err
	}
	request.Explain = o.Report != nil
	return planner.New(ctx, src, request)
}
