package bake

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/atomicfile"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/internal/gltf"
	"github.com/texkiln/texkiln/pixel"
	"github.com/texkiln/texkiln/texture"
)

// An Outcome says what a conversion made.
type Outcome struct {
	// Stored describes the texture as the file holds it.
	Stored texture.Desc
	Report texkiln.Report
	// Asked is the format that the options named, if any.
	Asked pixel.Format
	// Images stand in for all of those in a model.
	Images []gltf.Image
}

// A Conversion makes one output. An error whose cause is an input is a [*texkiln.FileError].
type Conversion struct {
	Settings
	Open Opener
	// Inputs are one path, or those of the assembly's parts.
	Inputs []string
	Output string
	// Outcome is complete once the output has been written.
	Outcome

	in Input
}

// Begin does what can be done before the output is open, and returns the function that writes it.
func (c *Conversion) Begin(ctx context.Context) (fill func(io.Writer) error, err error) {
	if c.IsModel() {
		return c.model(ctx, false)
	}
	opts, err := c.open(ctx)
	if err != nil {
		return nil, err
	}
	if c.isWorthStreaming() {
		return func(w io.Writer) (err error) {
			c.Stored, err = texkiln.ConvertTo(ctx, w, c.in.Source, opts, c.File)
			if failure, ok := errors.AsType[*texkiln.WriteError](err); ok {
				return failure.Err
			}
			return c.in.Judge(err)
		}, nil
	}
	t, err := texkiln.Convert(ctx, c.in.Source, opts)
	if err = c.in.Judge(err); err != nil {
		return nil, err
	}
	c.Stored = c.File.Stored(c.fileType(), t.Desc)
	return func(w io.Writer) error {
		return texkiln.Encode(ctx, w, c.fileType(), t, texkiln.SaveOptions{WriteOptions: c.File, Threads: opts.Threads})
	}, nil
}

// Predict fills in the outcome without making the output.
func (c *Conversion) Predict(ctx context.Context) error {
	if c.IsModel() {
		_, err := c.model(ctx, true)
		return err
	}
	opts, err := c.open(ctx)
	if err != nil {
		return err
	}
	desc, err := texkiln.Predict(ctx, c.in.Source, opts)
	if err == nil {
		c.Stored = c.File.Stored(c.fileType(), desc)
	}
	return c.in.Judge(err)
}

// Texture makes the result in memory.
func (c *Conversion) Texture(ctx context.Context) (*texture.Texture, error) {
	opts, err := c.open(ctx)
	if err != nil {
		return nil, err
	}
	t, err := texkiln.Convert(ctx, c.in.Source, opts)
	return t, c.in.Judge(err)
}

// open opens or assembles the source, and returns the options to convert it with.
func (c *Conversion) open(ctx context.Context) (opts texkiln.Options, err error) {
	c.Close()
	if opts, c.Asked = c.Options, c.Options.Format; opts.Tag == texkiln.TagLinear {
		c.Asked = c.Asked.WithSRGB(false)
	}
	opts.Report = func(r texkiln.Report) { c.Report = r }
	if c.Assembly.What == Alone {
		c.in, err = c.Open(ctx, c.Inputs[0], ReadOptions(opts))
		return opts, err
	}
	t, err := c.Assembly.build(ctx, c.Open, c.Inputs, &opts)
	c.in = Input{Source: t, Judge: func(err error) error { return InFile(c.Output, err) }}
	return opts, err
}

// Close closes the input, if it is open.
func (c *Conversion) Close() {
	if c.in.Close != nil {
		c.in.Close()
	}
	c.in = Input{}
}

// isWorthStreaming reports whether to write the result while it is being made. A small
// one is written at once. If that fails, only a file in a folder that exists can be
// taken back without a trace.
func (c *Conversion) isWorthStreaming() bool {
	const leastTexels = 1 << 20
	src := c.in.Source.Describe()
	if c.fileType() != codec.DDS || int64(src.Width)*int64(src.Height) < leastTexels || c.Output == batch.Stream {
		return false
	}
	_, err := os.Stat(filepath.Dir(c.Output))
	stream, _ := atomicfile.Check(c.Output, true)
	return err == nil && !stream
}
