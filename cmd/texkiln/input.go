package main

import (
	"context"

	"github.com/texkiln/texkiln"
	"github.com/texkiln/texkiln/codec"
	"github.com/texkiln/texkiln/internal/bake"
	"github.com/texkiln/texkiln/internal/batch"
	"github.com/texkiln/texkiln/texture"
)

// pictureFinder returns a finder that takes from folders what is, or is named as, a picture.
func pictureFinder() batch.Finder {
	return batch.Finder{Known: bake.IsPicture, Foreign: codec.ForeignKind}
}

// The command names files in errors as a conversion does.
var inFile, inInput = bake.InFile, bake.InInput

// files opens files, and standard input.
func (c *console) files() bake.Files { return bake.Files{Stream: c.in} }

// read returns a whole file, upright and in the format that it is stored in.
func (c *console) read(ctx context.Context, path string, opts texture.ReadOptions) (*texture.Texture, error) {
	r, err := c.files().Reader(ctx, path, opts)
	if err != nil {
		return nil, inInput(path, err)
	}
	defer r.Close()
	t, err := texkiln.Read(ctx, r)
	for _, q := range r.Forgiven() {
		if err == nil && q.Kind.Doubtful() {
			c.warn(path, q.Text)
		}
	}
	return t, inInput(path, err)
}

// load opens a job's input as the options say, and has use convert it.
func (c *console) load(ctx context.Context, job batch.Job, opts texkiln.Options, use func(*codec.Reader) error) error {
	return bake.Opener(c.files().Open).With(ctx, job.Input, bake.ReadOptions(opts), func(src texture.Source) error {
		return use(src.(*codec.Reader))
	})
}
